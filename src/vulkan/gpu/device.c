#include "vulkan/gpu/device.h"

#include "base/maths.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define MAX_GPUS 64

trl_status vulkan_failure(VkResult result, const char *call, trl_error *error) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return FAIL(error, TRL_ERROR_MEMORY, "%s: the Vulkan driver is out of host memory", call);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return FAIL(error, TRL_ERROR_MEMORY, "%s: the GPU is out of memory", call);
    case VK_ERROR_DEVICE_LOST:
        return FAIL(error, TRL_ERROR_DEVICE_LOST, "%s: the GPU was lost", call);
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return FAIL(error, TRL_ERROR_DEVICE,
                    "no usable Vulkan device: no driver was found; install your GPU's, or "
                    "mesa-vulkan-drivers to draw in software");
    case VK_ERROR_LAYER_NOT_PRESENT:
        return FAIL(
            error, TRL_ERROR_DEVICE,
            "the Vulkan validation layer is not installed; install vulkan-validationlayers");
    default:
        return FAIL(error, TRL_ERROR_DEVICE, "%s failed with VkResult %d", call, result);
    }
}

static VkBool32 report(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                       VkDebugUtilsMessageTypeFlagsEXT type,
                       const VkDebugUtilsMessengerCallbackDataEXT *data, void *host) {
    (void)severity, (void)type;
    host_log(host, TRL_LOG_ERROR, "%s", data->pMessage);
    return VK_FALSE;
}

static void load_instance_functions(device *d, PFN_vkGetInstanceProcAddr find) {
#define LOAD(name) d->vk.name = (PFN_vk##name)find(d->instance, "vk" #name);
    INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
}

static void load_device_functions(device *d) {
#define LOAD(name) d->vk.name = (PFN_vk##name)d->vk.GetDeviceProcAddr(d->handle, "vk" #name);
    DEVICE_FUNCTIONS(LOAD)
#undef LOAD
}

static trl_status open_instance(device *d, bool validate, trl_error *error) {
    d->loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    void *symbol = d->loader ? dlsym(d->loader, "vkGetInstanceProcAddr") : NULL;
    if (!symbol)
        return FAIL(error, TRL_ERROR_DEVICE,
                    "no usable Vulkan device: libvulkan.so.1 cannot be loaded; install libvulkan1");
    PFN_vkGetInstanceProcAddr find;
    memcpy(&find, &symbol, sizeof find);

    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pEngineName = "Terrella",
                                     .apiVersion = VK_API_VERSION_1_3};
    VkValidationFeatureEnableEXT synchronisation =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                        .enabledValidationFeatureCount = 1,
                                        .pEnabledValidationFeatures = &synchronisation};
    const char *layer = "VK_LAYER_KHRONOS_validation",
               *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pNext = validate ? &features : NULL,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = validate,
                                 .ppEnabledLayerNames = &layer,
                                 .enabledExtensionCount = validate ? 2 : 0,
                                 .ppEnabledExtensionNames = extensions};
    VkResult result =
        ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &d->instance);
    if (result != VK_SUCCESS) {
        d->instance = NULL;
        return vulkan_failure(result, "vkCreateInstance", error);
    }
    load_instance_functions(d, find);
    if (!validate)
        return TRL_OK;
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = report,
        .pUserData = (void *)d->host};
    d->destroy_messenger =
        (PFN_vkDestroyDebugUtilsMessengerEXT)find(d->instance, "vkDestroyDebugUtilsMessengerEXT");
    result =
        ((PFN_vkCreateDebugUtilsMessengerEXT)find(d->instance, "vkCreateDebugUtilsMessengerEXT"))(
            d->instance, &messenger, NULL, &d->messenger);
    return result == VK_SUCCESS ? TRL_OK
                                : vulkan_failure(result, "vkCreateDebugUtilsMessengerEXT", error);
}

/* Takes the first queue family that will do, or only the host's. */
static bool find_queue(device *d, const trl_vulkan_device *lent) {
    VkQueueFamilyProperties families[16];
    uint32_t count = COUNT_OF(families), wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    d->vk.GetPhysicalDeviceQueueFamilyProperties(d->physical, &count, families);
    for (d->family = 0; d->family < count; d->family++) {
        d->timestamps = families[d->family].timestampValidBits > 0;
        if ((families[d->family].queueFlags & wanted) == wanted &&
            (!lent || lent->queue_family == d->family))
            return true;
    }
    return false;
}

/* Fills in what `d` knows of a device, and says how good a choice it is: 0 if it is of no use. One
 * that is `lent` has only the features that its host enabled. */
static int examine(device *d, VkPhysicalDevice physical, const trl_vulkan_device *lent) {
    VkPhysicalDeviceProperties properties;
    feature_chain supported;
    features_link(&supported);
    d->physical = physical;
    d->vk.GetPhysicalDeviceProperties(physical, &properties);
    d->vk.GetPhysicalDeviceMemoryProperties(physical, &d->memory);
    bool recent = properties.apiVersion >= VK_API_VERSION_1_3;
    if (recent && !lent)
        d->vk.GetPhysicalDeviceFeatures2(physical, &supported.core);
    const VkPhysicalDeviceFeatures2 *features = lent ? lent->features : &supported.core;
    const char *lacks = feature_missing(features, TRL_FEATURE_ALWAYS),
               *lacks_for_compute = feature_missing(features, TRL_FEATURE_COMPUTE_RASTER);
    d->lacks_for_hardware = feature_missing(features, TRL_FEATURE_HARDWARE_RASTER);
    d->limits = properties.limits;
    memcpy(d->cache_id, properties.pipelineCacheUUID, sizeof d->cache_id);
    d->info = (trl_gpu_info){.software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                             .compute_raster = !lacks_for_compute};
    for (uint32_t k = 0; k < d->memory.memoryHeapCount; k++)
        if (d->memory.memoryHeaps[k].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            d->info.memory_bytes = MAX(d->info.memory_bytes, d->memory.memoryHeaps[k].size);
    const char *missing = !recent                ? "Vulkan 1.3"
                          : lacks                ? lacks
                          : !find_queue(d, lent) ? "a graphics and compute queue"
                          : d->limits.maxComputeSharedMemorySize < 20480 ? "20 KiB of shared memory"
                          : d->limits.maxTexelBufferElements < 1u << 26
                              ? "texel buffers of 2^26 elements"
                              : "";
    snprintf(d->info.name, sizeof d->info.name, "%s", properties.deviceName);
    snprintf(d->info.missing, sizeof d->info.missing, "%s", missing);
    if (!*missing && lacks_for_compute && d->lacks_for_hardware)
        snprintf(d->info.missing, sizeof d->info.missing, "%s or %s", lacks_for_compute,
                 d->lacks_for_hardware);
    return *d->info.missing                                                ? 0
           : d->info.software                                              ? 1
           : properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3
                                                                           : 2;
}

static trl_status accept(device *d, VkPhysicalDevice physical, const trl_vulkan_device *lent,
                         const trl_renderer_desc *desc, trl_error *error) {
    const char *verb = lent ? "was made without" : "lacks";
    if (!examine(d, physical, lent))
        return FAIL(error, TRL_ERROR_DEVICE, "no usable Vulkan device: %s %s %s", d->info.name,
                    verb, d->info.missing);
    if (desc->raster == TRL_RASTER_HARDWARE && d->lacks_for_hardware)
        return FAIL(error, TRL_ERROR_DEVICE, "%s %s %s, which the hardware rasteriser needs",
                    d->info.name, verb, d->lacks_for_hardware);
    VkPhysicalDeviceVulkan11Properties v11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
    VkPhysicalDeviceVulkan13Properties v13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES, .pNext = &v11};
    if (!d->vk.GetPhysicalDeviceProperties2)
        return FAIL(error, TRL_ERROR_DEVICE, "the instance was made without Vulkan 1.3");
    d->vk.GetPhysicalDeviceProperties2(
        physical, &(VkPhysicalDeviceProperties2){
                      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &v13});
    d->largest_buffer = MIN(v11.maxMemoryAllocationSize, v13.maxBufferSize);
    return TRL_OK;
}

static trl_status enumerate(const device *d, VkPhysicalDevice *all, uint32_t *count,
                            trl_error *error) {
    *count = MAX_GPUS;
    VkResult result = d->vk.EnumeratePhysicalDevices(d->instance, count, all);
    if (result >= 0 && *count)
        return TRL_OK;
    *count = 0;
    return vulkan_failure(result >= 0 || result == VK_ERROR_INITIALIZATION_FAILED
                              ? VK_ERROR_INCOMPATIBLE_DRIVER
                              : result,
                          "vkEnumeratePhysicalDevices", error);
}

trl_status trl_list_gpus(trl_gpu_info *gpus, size_t capacity, size_t *count, trl_error *error) {
    device d = {0};
    VkPhysicalDevice all[MAX_GPUS];
    uint32_t found = 0;
    trl_status status = open_instance(&d, false, error);
    if (status == TRL_OK)
        status = enumerate(&d, all, &found, error);
    for (size_t k = 0; k < MIN(found, capacity); k++) {
        examine(&d, all[k], NULL);
        gpus[k] = d.info;
    }
    *count = found;
    device_close(&d);
    return status;
}

static trl_status choose(device *d, const trl_renderer_desc *desc, trl_error *error) {
    VkPhysicalDevice all[MAX_GPUS];
    uint32_t count, best = desc->choose_gpu ? desc->gpu : 0;
    TRY(enumerate(d, all, &count, error));
    if (best >= count)
        return FAIL(error, TRL_ERROR_DEVICE,
                    "there is no GPU %u; they are numbered from 0, and this machine has %u", best,
                    count);
    for (uint32_t k = 1; k < count && !desc->choose_gpu; k++) {
        int to_beat = examine(d, all[best], NULL);
        best = examine(d, all[k], NULL) > to_beat ? k : best;
    }
    return accept(d, all[best], NULL, desc, error);
}

trl_status device_open(device *d, const trl_host *host, const trl_renderer_desc *desc,
                       trl_error *error) {
    d->host = host;
    TRY(open_instance(d, desc->validate, error));
    TRY(choose(d, desc, error));
    feature_chain f;
    features_link(&f);
    features_enable(&f, TRL_FEATURE_ALWAYS);
    features_enable(&f, d->info.compute_raster && desc->raster == TRL_RASTER_AUTO
                            ? TRL_FEATURE_COMPUTE_RASTER
                            : TRL_FEATURE_HARDWARE_RASTER);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = d->family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &f.core,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    VkDevice handle;
    TRY_VULKAN(d, CreateDevice, d->physical, &info, NULL, &handle);
    d->handle = handle;
    load_device_functions(d);
    d->vk.GetDeviceQueue(handle, d->family, 0, &d->queue);
    return TRL_OK;
}

trl_status device_borrow(device *d, const trl_host *host, const trl_vulkan_device *lent,
                         const trl_renderer_desc *desc, trl_error *error) {
    d->host = host, d->borrowed = true;
    if (!lent->get_instance_proc_addr || !lent->instance || !lent->physical_device ||
        !lent->device || !lent->features)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "trl_vulkan_device needs its function, its three handles and its features");
    if (desc->choose_gpu || desc->validate)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "on a host's device, it is the host that chooses the GPU and validates");
    d->instance = lent->instance;
    load_instance_functions(d, lent->get_instance_proc_addr);
    TRY(accept(d, lent->physical_device, lent, desc, error));
    d->handle = lent->device;
    load_device_functions(d);
    if (d->vk.CmdBeginRendering)
        return TRL_OK;
    d->handle = VK_NULL_HANDLE;
    return FAIL(error, TRL_ERROR_DEVICE, "the host's instance was made without Vulkan 1.3");
}

void device_close(device *d) {
    if (d->borrowed)
        return;
    if (d->handle)
        d->vk.DestroyDevice(d->handle, NULL);
    if (d->messenger)
        d->destroy_messenger(d->instance, d->messenger, NULL);
    if (d->instance)
        d->vk.DestroyInstance(d->instance, NULL);
    if (d->loader)
        dlclose(d->loader);
}
