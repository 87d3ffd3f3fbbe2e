/* GLFW is loaded only when a window is wanted. It brings X11 with it, which would slow the start of
 * every other command. */
#ifndef CLI_VIEW_GLFW_H
#define CLI_VIEW_GLFW_H

#include "common/cli.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

/* clang-format off */
#define GLFW_FUNCTIONS(F) \
    F(CreateWindow) F(GetCursorPos) F(GetFramebufferSize) F(GetKey) F(GetMouseButton) \
    F(GetProcAddress) F(GetTime) F(GetWindowUserPointer) F(Init) F(MakeContextCurrent) \
    F(PollEvents) F(SetCursorPosCallback) F(SetInputMode) F(SetKeyCallback) F(SetScrollCallback) \
    F(SetWindowShouldClose) F(SetWindowUserPointer) F(SwapBuffers) F(SwapInterval) F(Terminate) \
    F(WaitEventsTimeout) F(WindowHint) F(WindowShouldClose)
/* clang-format on */

typedef struct glfw_functions {
#define DECLARE(name) __typeof__(glfw##name) *(name);
    GLFW_FUNCTIONS(DECLARE)
#undef DECLARE
} glfw_functions;

/* Filled in by load_glfw. */
extern glfw_functions glfw;

trl_status load_glfw(trl_error *error);

#endif
