/* A Vulkan device of the bench's own, as a game would have: two frames in flight on one queue. */
#ifndef CLI_BENCH_HOST_DEVICE_H
#define CLI_BENCH_HOST_DEVICE_H

#include <terrella/embed.h>

#define HOST_FRAMES 2

typedef struct feature_structs {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
} feature_structs;

/* It points into itself, so it must not be copied. */
typedef struct host_device {
    trl_vulkan_device lent;
    feature_structs features;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[HOST_FRAMES];
    VkFence fences[HOST_FRAMES];
    uint32_t frames; /* that have been submitted */
} host_device;

/* `host` starts zeroed, and needs host_device_close even if this fails. Of the desc, only the
 * choice of GPU is read. */
trl_status host_device_open(host_device *host, const trl_renderer_desc *desc, trl_error *error);
void host_device_close(host_device *host);

/* Waits for the frame that had the next slot, and starts that slot's command buffer. */
trl_status host_device_begin(host_device *host, trl_recording *recording, trl_error *error);
trl_status host_device_submit(host_device *host, trl_error *error);

/* Waits for all that has been submitted. */
void host_device_wait(const host_device *host);

#endif
