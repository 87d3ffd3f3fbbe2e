#include "vulkan/gpu/device.h"

#include "base/system.h"
#include "vulkan/gpu/device_choice.h"

#include <stdatomic.h>

static PFN_vkGetInstanceProcAddr loader_entry;
static shared_library loader = {.file = VULKAN_LIBRARY,
                                .function_names =
                                    (const char *const[]){"vkGetInstanceProcAddr", NULL},
                                .functions = &loader_entry};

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

static void load_instance_functions(device *d) {
#define LOAD(name) d->vk.name = FIND(d, d->instance, vk##name);
    INSTANCE_FUNCTIONS(LOAD)
#undef LOAD
}

static void load_device_functions(device *d) {
#define LOAD(name) d->vk.name = (PFN_vk##name)d->vk.GetDeviceProcAddr(d->handle, "vk" #name);
    DEVICE_FUNCTIONS(LOAD)
#undef LOAD
}

static VkBool32 log_complaint(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                              VkDebugUtilsMessageTypeFlagsEXT type,
                              const VkDebugUtilsMessengerCallbackDataEXT *data, void *host) {
    (void)severity;
    (void)type;
    host_log(host, TRL_LOG_ERROR, "%s", data->pMessage);
    return VK_FALSE;
}

static trl_status listen_to_validation(device *d, trl_error *error) {
    VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = log_complaint,
        .pUserData = (void *)d->host};
    VkResult result = FIND(d, d->instance, vkCreateDebugUtilsMessengerEXT)(d->instance, &info, NULL,
                                                                           &d->messenger);
    if (result != VK_SUCCESS)
        return vulkan_failure(result, "vkCreateDebugUtilsMessengerEXT", error);
    return TRL_OK;
}

static trl_status open_instance(device *d, bool validate, trl_error *error) {
    if (library_load(&loader, NULL) != TRL_OK)
        return FAIL(error, TRL_ERROR_DEVICE,
                    "no usable Vulkan device: " VULKAN_LIBRARY " cannot be loaded; install %s",
                    LIBRARY_FILE("libvulkan1", "your GPU's driver"));
    d->find_function = loader_entry;

    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pEngineName = "Terrella",
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkValidationFeatureEnableEXT synchronisation =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT checks = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                      .enabledValidationFeatureCount = 1,
                                      .pEnabledValidationFeatures = &synchronisation};
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    if (validate) {
        info.pNext = &checks;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &layer;
        info.enabledExtensionCount = COUNT_OF(extensions);
        info.ppEnabledExtensionNames = extensions;
    }
    VkInstance instance;
    VkResult result = FIND(d, NULL, vkCreateInstance)(&info, NULL, &instance);
    if (result != VK_SUCCESS)
        return vulkan_failure(result, "vkCreateInstance", error);
    d->instance = instance;
    load_instance_functions(d);
    return validate ? listen_to_validation(d, error) : TRL_OK;
}

trl_status trl_list_gpus(trl_gpu_info *gpus, size_t capacity, size_t *count, trl_error *error) {
    device d = {0};
    *count = 0;
    trl_status status = open_instance(&d, false, error);
    if (status == TRL_OK)
        status = device_list(&d, gpus, capacity, count, error);
    device_close(&d);
    return status;
}

/* The loader unloads a driver with its last instance, and NVIDIA's fails at about its thirtieth
 * load. So a process that opens a second device keeps one instance until it ends. */
static void keep_driver_loaded(void) {
    static atomic_uint opened;
    static device kept;
    if (atomic_fetch_add(&opened, 1) == 1)
        (void)open_instance(&kept, false, NULL);
}

/* Only CUDA takes it, so only NVIDIA's devices are asked. */
static bool can_export_memory(const device *d) {
    const uint32_t nvidia = 0x10de;
    VkPhysicalDeviceProperties properties;
    d->vk.GetPhysicalDeviceProperties(d->physical, &properties);
    VkPhysicalDeviceExternalBufferInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    VkExternalBufferProperties found = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    if (properties.vendorID == nvidia)
        FIND(d, d->instance, vkGetPhysicalDeviceExternalBufferProperties)
    (d->physical, &buffer, &found);
    return found.externalMemoryProperties.externalMemoryFeatures &
           VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
}

trl_status device_open(device *d, const trl_host *host, const device_desc *desc, trl_error *error) {
    d->host = host;
    TRY(open_instance(d, desc->validate, error));
    TRY(device_choose(d, desc, error));
    if (!d->info.software)
        keep_driver_loaded();
    bool in_compute = d->info.compute_raster && desc->raster == TRL_RASTER_AUTO;
    feature_chain features;
    features_link(&features);
    if (desc->needs_doubles) {
        d->vk.GetPhysicalDeviceFeatures2(d->physical, &features.core);
        if (!features.core.features.shaderFloat64)
            return FAIL(error, TRL_ERROR_DEVICE, "%s has no doubles in its shaders", d->info.name);
        features_link(&features);
        features.core.features.shaderFloat64 = VK_TRUE;
    }
    features_enable(&features, TRL_FEATURE_ALWAYS);
    features_enable(&features,
                    in_compute ? TRL_FEATURE_COMPUTE_RASTER : TRL_FEATURE_HARDWARE_RASTER);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = d->family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features.core,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    const char *extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
    d->exports_memory = can_export_memory(d);
    if (d->exports_memory) {
        info.enabledExtensionCount = 1;
        info.ppEnabledExtensionNames = &extension;
    }
    VkDevice handle;
    TRY_VULKAN(d, CreateDevice, d->physical, &info, NULL, &handle);
    d->handle = handle;
    load_device_functions(d);
    d->vk.GetDeviceQueue(handle, d->family, 0, &d->queue);
    return TRL_OK;
}

trl_status device_borrow(device *d, const trl_host *host, const trl_vulkan_device *lent,
                         const device_desc *desc, trl_error *error) {
    d->host = host;
    d->borrowed = true;
    if (!lent->get_instance_proc_addr || !lent->instance || !lent->physical_device ||
        !lent->device || !lent->features)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "trl_vulkan_device needs its function, its three handles and its features");
    if (desc->choose_gpu || desc->validate)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "on a host's device, it is the host that chooses the GPU and validates");
    d->find_function = lent->get_instance_proc_addr;
    d->instance = lent->instance;
    load_instance_functions(d);
    TRY(device_accept_lent(d, lent, desc, error));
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
        FIND(d, d->instance, vkDestroyDebugUtilsMessengerEXT)(d->instance, d->messenger, NULL);
    if (d->instance)
        d->vk.DestroyInstance(d->instance, NULL);
}
