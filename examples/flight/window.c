/* Ordinary Vulkan: nothing here is particular to Terrella. */
#include "window.h"

#include <stdio.h>
#include <stdlib.h>

static void require(bool condition, const char *message) {
    if (condition)
        return;
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static VkExtent2D framebuffer_size(const window *w) {
    int width, height;
    glfwGetFramebufferSize(w->glfw, &width, &height);
    return (VkExtent2D){(uint32_t)width, (uint32_t)height};
}

static void make_swapchain(window *w, const engine *e) {
    check(vkDeviceWaitIdle(e->device));
    vkDestroySwapchainKHR(e->device, w->swapchain, NULL);
    VkSurfaceCapabilitiesKHR surface;
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(e->physical, w->surface, &surface));
    w->size =
        surface.currentExtent.width == UINT32_MAX ? framebuffer_size(w) : surface.currentExtent;
    VkSwapchainCreateInfoKHR swapchain = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                          .surface = w->surface,
                                          .minImageCount = surface.minImageCount,
                                          .imageFormat = VK_FORMAT_B8G8R8A8_SRGB,
                                          .imageExtent = w->size,
                                          .imageArrayLayers = 1,
                                          .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                          .preTransform = surface.currentTransform,
                                          .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                          .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    check(vkCreateSwapchainKHR(e->device, &swapchain, NULL, &w->swapchain));
    uint32_t count;
    check(vkGetSwapchainImagesKHR(e->device, w->swapchain, &count, NULL));
    require(count <= MAX_SWAPCHAIN_IMAGES, "The swapchain has too many images.");
    check(vkGetSwapchainImagesKHR(e->device, w->swapchain, &count, w->images));
    w->out_of_date = false;
}

void window_open(window *w, engine *e, VkExtent2D size) {
    require(glfwInit(), "There is no display. To fly without one, give --frames.");
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    w->glfw = glfwCreateWindow((int)size.width, (int)size.height, "Flight", NULL, NULL);
    require(w->glfw, "The window cannot be opened.");
    glfwSetInputMode(w->glfw, GLFW_STICKY_KEYS, GLFW_TRUE); /* so a slow frame misses no key */
    e->window_extensions = glfwGetRequiredInstanceExtensions(&e->window_extension_count);
    engine_open(e, 0);

    check(glfwCreateWindowSurface(e->instance, w->glfw, NULL, &w->surface));
    VkBool32 supported;
    check(vkGetPhysicalDeviceSurfaceSupportKHR(e->physical, e->family, w->surface, &supported));
    require(supported, "This GPU cannot present to the window.");
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (int k = 0; k < FRAMES_IN_FLIGHT; k++)
        check(vkCreateSemaphore(e->device, &semaphore, NULL, &w->acquired[k]));
    for (int k = 0; k < MAX_SWAPCHAIN_IMAGES; k++)
        check(vkCreateSemaphore(e->device, &semaphore, NULL, &w->drawn[k]));
}

void window_close(window *w, const engine *e) {
    for (int k = 0; k < FRAMES_IN_FLIGHT; k++)
        vkDestroySemaphore(e->device, w->acquired[k], NULL);
    for (int k = 0; k < MAX_SWAPCHAIN_IMAGES; k++)
        vkDestroySemaphore(e->device, w->drawn[k], NULL);
    vkDestroySwapchainKHR(e->device, w->swapchain, NULL);
    vkDestroySurfaceKHR(e->instance, w->surface, NULL);
    glfwTerminate();
}

void window_acquire(window *w, const engine *e, uint32_t slot) {
    VkExtent2D size = framebuffer_size(w);
    while (size.width == 0 || size.height == 0) { /* minimised */
        glfwWaitEvents();
        size = framebuffer_size(w);
    }
    w->out_of_date |= size.width != w->size.width || size.height != w->size.height;
    VkResult result;
    do {
        if (w->out_of_date)
            make_swapchain(w, e);
        result = vkAcquireNextImageKHR(e->device, w->swapchain, UINT64_MAX, w->acquired[slot],
                                       VK_NULL_HANDLE, &w->image_index);
        w->out_of_date = result == VK_ERROR_OUT_OF_DATE_KHR;
    } while (w->out_of_date);
    check(result);
}

static void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from,
                          VkImageLayout to) {
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .oldLayout = from,
                                    .newLayout = to,
                                    .image = image,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         0, 0, NULL, 0, NULL, 1, &barrier);
}

void window_present(window *w, engine *e, uint32_t slot, VkImage picture) {
    VkCommandBuffer commands = e->commands[slot];
    VkImage image = w->images[w->image_index];
    VkImageSubresourceLayers colour = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkOffset3D corner = {(int32_t)w->size.width, (int32_t)w->size.height, 1};
    VkImageBlit whole = {colour, {{0, 0, 0}, corner}, colour, {{0, 0, 0}, corner}};
    change_layout(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    /* A blit, unlike a copy, turns RGBA into the swapchain's BGRA. */
    vkCmdBlitImage(commands, picture, VK_IMAGE_LAYOUT_GENERAL, image, VK_IMAGE_LAYOUT_GENERAL, 1,
                   &whole, VK_FILTER_NEAREST);
    change_layout(commands, image, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    engine_submit_synced(e, slot, w->acquired[slot], w->drawn[w->image_index]);

    VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &w->drawn[w->image_index],
                                .swapchainCount = 1,
                                .pSwapchains = &w->swapchain,
                                .pImageIndices = &w->image_index};
    VkResult result = vkQueuePresentKHR(e->queue, &present);
    w->out_of_date = result == VK_ERROR_OUT_OF_DATE_KHR;
    if (!w->out_of_date)
        check(result);
}
