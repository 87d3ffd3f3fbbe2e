/* GLFW is loaded only when a window is wanted. It brings X11 with it, which would slow the start of
 * every other command. */
#ifndef CLI_VIEWER_GLFW_H
#define CLI_VIEWER_GLFW_H

#include "base/system.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#define GLFW_FUNCTIONS(F)                                                                          \
    F(glfwCreateWindow)                                                                            \
    F(glfwGetCursorPos)                                                                            \
    F(glfwGetFramebufferSize)                                                                      \
    F(glfwGetKey)                                                                                  \
    F(glfwGetMouseButton)                                                                          \
    F(glfwGetProcAddress)                                                                          \
    F(glfwGetTime)                                                                                 \
    F(glfwGetWindowUserPointer)                                                                    \
    F(glfwInit)                                                                                    \
    F(glfwMakeContextCurrent)                                                                      \
    F(glfwPollEvents)                                                                              \
    F(glfwSetCursorPosCallback)                                                                    \
    F(glfwSetInputMode)                                                                            \
    F(glfwSetKeyCallback)                                                                          \
    F(glfwSetMouseButtonCallback)                                                                  \
    F(glfwGetWindowSize)                                                                           \
    F(glfwSetScrollCallback)                                                                       \
    F(glfwSetWindowShouldClose)                                                                    \
    F(glfwSetWindowUserPointer)                                                                    \
    F(glfwSwapBuffers)                                                                             \
    F(glfwSwapInterval)                                                                            \
    F(glfwTerminate)                                                                               \
    F(glfwWaitEventsTimeout)                                                                       \
    F(glfwWindowHint)                                                                              \
    F(glfwWindowShouldClose)

typedef struct glfw_functions {
    GLFW_FUNCTIONS(LIBRARY_POINTER)
} glfw_functions;

/* Filled in by load_glfw. */
extern glfw_functions glfw;

trl_status load_glfw(trl_error *error);

#endif
