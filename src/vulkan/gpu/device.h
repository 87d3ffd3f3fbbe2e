/* Finding a Vulkan device and opening it, or taking a host's. */
#ifndef VULKAN_DEVICE_H
#define VULKAN_DEVICE_H

#include "base/host.h"
#include "vulkan/gpu/features.h"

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
    const char *lacks_for_hardware; /* a feature of that rasteriser, or NULL */
    bool borrowed, timestamps;
    uint8_t cache_id[VK_UUID_SIZE];
    VkPhysicalDeviceLimits limits;
    uint64_t largest_buffer;
    VkPhysicalDeviceMemoryProperties memory;
} device;

/* `d` starts zeroed, and needs device_close even if these fail. */
trl_status device_open(device *d, const trl_host *host, const trl_renderer_desc *desc,
                       trl_error *error);
trl_status device_borrow(device *d, const trl_host *host, const trl_vulkan_device *lent,
                         const trl_renderer_desc *desc, trl_error *error);
void device_close(device *d);

trl_status vulkan_failure(VkResult result, const char *call, trl_error *error);

#define TRY_VULKAN(d, name, ...)                                                                   \
    do {                                                                                           \
        VkResult called = (d)->vk.name(__VA_ARGS__);                                               \
        if (called != VK_SUCCESS)                                                                  \
            return vulkan_failure(called, "vk" #name, error);                                      \
    } while (0)

#endif
