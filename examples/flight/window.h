/* A GLFW window, and a swapchain on the engine's device. These exit if anything fails. */
#ifndef WINDOW_H
#define WINDOW_H

#include "../host/engine.h"

#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>

#define MAX_SWAPCHAIN_IMAGES 16

typedef struct window {
    GLFWwindow *glfw;
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    VkExtent2D size;
    bool out_of_date;
    uint32_t image_index; /* of the image that was acquired last */
    VkImage images[MAX_SWAPCHAIN_IMAGES];
    VkSemaphore acquired[FRAMES_IN_FLIGHT], drawn[MAX_SWAPCHAIN_IMAGES];
} window;

/* Opens the engine too, with the extensions that the window needs. */
void window_open(window *w, engine *e, VkExtent2D size);
void window_close(window *w, const engine *e);

/* Call it after engine_begin. It gets an image to present, and may change `size`. */
void window_acquire(window *w, const engine *e, uint32_t slot);

/* Copies an image of that size to the window, and submits the frame. */
void window_present(window *w, engine *e, uint32_t slot, VkImage picture);

#endif
