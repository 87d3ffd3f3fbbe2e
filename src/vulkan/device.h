/* Finding a Vulkan device, and opening it. */
#ifndef VULKAN_DEVICE_H
#define VULKAN_DEVICE_H

#include "base/host.h"
#include "vulkan/functions.h"

#include <terrella/vulkan.h>

typedef struct device {
    const trl_host *host;
    void *loader;
    vulkan_functions vk;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    PFN_vkDestroyDebugUtilsMessengerEXT destroy_messenger;
    VkPhysicalDevice physical;
    VkDevice handle;
    VkQueue queue;
    uint32_t family;
    trl_gpu_info info;
    bool hardware_raster, timestamps;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
} device;

/* `d` starts zeroed, and needs device_close even if this fails. */
trl_status device_open(device *d, const trl_host *host, const trl_renderer_desc *desc,
                       trl_error *error);
void device_close(device *d);

trl_status vulkan_failure(VkResult result, const char *call, trl_error *error);

#define TRY_VULKAN(d, name, ...)                                                                   \
    do {                                                                                           \
        VkResult called = (d)->vk.name(__VA_ARGS__);                                               \
        if (called != VK_SUCCESS)                                                                  \
            return vulkan_failure(called, "vk" #name, error);                                      \
    } while (0)

#endif
