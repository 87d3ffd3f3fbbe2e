/* Finding a Vulkan device and opening it, or taking a host's. */
#ifndef VULKAN_GPU_DEVICE_H
#define VULKAN_GPU_DEVICE_H

#include "base/host.h"
#include "vulkan/gpu/features.h"

/* The fields mean what those of the public desc do. */
typedef struct device_desc {
    bool choose_gpu;
    uint32_t gpu;
    trl_raster raster;
    bool validate;
    bool needs_doubles; /* in shaders; only for a device of its own */
} device_desc;

typedef struct device {
    const trl_host *host;
    PFN_vkGetInstanceProcAddr find_function;
    vulkan_functions vk;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    VkDevice handle;
    VkQueue queue; /* null if it is borrowed */
    uint32_t family;
    bool borrowed; /* it is a host's */

    /* What it can do. */
    trl_gpu_info info;
    const char *lacks_for_hardware; /* a feature of that rasteriser, or NULL */
    bool timestamps;
    bool exports_memory, knows_cuda;
    int cuda_device;          /* once it is known */
    bool shaders_write_depth; /* to a storage image of VK_FORMAT_D32_SFLOAT */
    uint8_t cache_id[VK_UUID_SIZE];
    VkPhysicalDeviceLimits limits;
    uint64_t largest_buffer; /* bytes */
    VkPhysicalDeviceMemoryProperties memory;
} device;

/* `d` starts zeroed, and needs device_close even if these fail. */
trl_status device_open(device *d, const trl_host *host, const device_desc *desc, trl_error *error);
trl_status device_borrow(device *d, const trl_host *host, const trl_vulkan_device *lent,
                         const device_desc *desc, trl_error *error);
void device_close(device *d);

/* A function that is not in the table. `instance` is null for those that come before one. */
#define FIND(d, instance, name) ((PFN_##name)(d)->find_function(instance, #name))

/* Fills in `error` for a call that gave `result`, and returns its status. */
trl_status vulkan_failure(VkResult result, const char *call, trl_error *error);

/* Calls vkNAME, and returns from the calling function if that fails. It needs `error` in scope. */
#define TRY_VULKAN(d, name, ...)                                                                   \
    do {                                                                                           \
        VkResult called = (d)->vk.name(__VA_ARGS__);                                               \
        if (called != VK_SUCCESS)                                                                  \
            return vulkan_failure(called, "vk" #name, error);                                      \
    } while (0)

#endif
