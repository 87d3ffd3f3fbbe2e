#include "vulkan/gpu/device_choice.h"

#include "base/maths.h"

#include <stdio.h>
#include <string.h>

#define MAX_GPUS 64
#define MAX_QUEUE_FAMILIES 16
#define LEAST_SHARED_MEMORY (20u << 10)
#define LEAST_TEXEL_BUFFER (1u << 26)

/* From worst to best. */
typedef enum device_rank { RANK_UNUSABLE, RANK_SOFTWARE, RANK_OTHER, RANK_DISCRETE } device_rank;

/* Takes the first queue family that will do, or only the host's. */
static bool find_queue(device *d, const trl_vulkan_device *lent) {
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    d->vk.GetPhysicalDeviceQueueFamilyProperties(d->physical, &count, families);
    for (uint32_t k = 0; k < count; k++) {
        if ((families[k].queueFlags & wanted) != wanted || (lent && lent->queue_family != k))
            continue;
        d->family = k;
        d->timestamps = families[k].timestampValidBits > 0;
        return true;
    }
    return false;
}

/* The first thing that it lacks of what both rasterisers need, or NULL. */
static const char *find_lack(device *d, uint32_t version, const VkPhysicalDeviceFeatures2 *features,
                             const trl_vulkan_device *lent) {
    if (version < VK_API_VERSION_1_3)
        return "Vulkan 1.3";
    const char *feature = feature_missing(features, TRL_FEATURE_ALWAYS);
    if (feature)
        return feature;
    if (!find_queue(d, lent))
        return "a graphics and compute queue";
    if (d->limits.maxComputeSharedMemorySize < LEAST_SHARED_MEMORY)
        return "20 KiB of shared memory";
    if (d->limits.maxTexelBufferElements < LEAST_TEXEL_BUFFER)
        return "texel buffers of 2^26 elements";
    return NULL;
}

static uint64_t largest_local_heap(const VkPhysicalDeviceMemoryProperties *memory) {
    uint64_t bytes = 0;
    for (uint32_t k = 0; k < memory->memoryHeapCount; k++)
        if (memory->memoryHeaps[k].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            bytes = MAX(bytes, memory->memoryHeaps[k].size);
    return bytes;
}

/* Fills in what `d` knows of a device. One that is `lent` has only the features that its host
 * enabled. */
static device_rank examine(device *d, VkPhysicalDevice physical, const trl_vulkan_device *lent) {
    VkPhysicalDeviceProperties properties;
    d->physical = physical;
    d->vk.GetPhysicalDeviceProperties(physical, &properties);
    d->vk.GetPhysicalDeviceMemoryProperties(physical, &d->memory);
    d->limits = properties.limits;
    memcpy(d->cache_id, properties.pipelineCacheUUID, sizeof d->cache_id);

    feature_chain supported;
    features_link(&supported);
    if (!lent && properties.apiVersion >= VK_API_VERSION_1_3)
        d->vk.GetPhysicalDeviceFeatures2(physical, &supported.core);
    const VkPhysicalDeviceFeatures2 *features = lent ? lent->features : &supported.core;
    const char *lacks_for_compute = feature_missing(features, TRL_FEATURE_COMPUTE_RASTER);
    d->lacks_for_hardware = feature_missing(features, TRL_FEATURE_HARDWARE_RASTER);

    d->info = (trl_gpu_info){.memory_bytes = largest_local_heap(&d->memory),
                             .software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                             .compute_raster = !lacks_for_compute};
    snprintf(d->info.name, sizeof d->info.name, "%s", properties.deviceName);
    const char *lack = find_lack(d, properties.apiVersion, features, lent);
    if (lack)
        snprintf(d->info.missing, sizeof d->info.missing, "%s", lack);
    else if (lacks_for_compute && d->lacks_for_hardware)
        snprintf(d->info.missing, sizeof d->info.missing, "%s or %s", lacks_for_compute,
                 d->lacks_for_hardware);

    if (*d->info.missing)
        return RANK_UNUSABLE;
    if (d->info.software)
        return RANK_SOFTWARE;
    return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? RANK_DISCRETE
                                                                         : RANK_OTHER;
}

static uint64_t largest_buffer(const device *d) {
    VkPhysicalDeviceVulkan11Properties v11 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
    VkPhysicalDeviceVulkan13Properties v13 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES, .pNext = &v11};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &v13};
    d->vk.GetPhysicalDeviceProperties2(d->physical, &all);
    return MIN(v11.maxMemoryAllocationSize, v13.maxBufferSize);
}

/* No qualifier in a shader names a format of depth, so it must be writable without one. */
static bool shaders_write_depth(const device *d) {
    const VkFormatFeatureFlags2 needed = VK_FORMAT_FEATURE_2_STORAGE_IMAGE_BIT |
                                         VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
    VkFormatProperties3 flags = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 all = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, .pNext = &flags};
    PFN_vkGetPhysicalDeviceFormatProperties2 describe_format =
        FIND(d, d->instance, vkGetPhysicalDeviceFormatProperties2);
    describe_format(d->physical, VK_FORMAT_D32_SFLOAT, &all);
    return (flags.optimalTilingFeatures & needed) == needed;
}

static trl_status accept(device *d, VkPhysicalDevice physical, const trl_vulkan_device *lent,
                         const device_desc *desc, trl_error *error) {
    const char *verb = lent ? "was made without" : "lacks";
    if (examine(d, physical, lent) == RANK_UNUSABLE)
        return FAIL(error, TRL_ERROR_DEVICE, "no usable Vulkan device: %s %s %s", d->info.name,
                    verb, d->info.missing);
    if (desc->raster == TRL_RASTER_HARDWARE && d->lacks_for_hardware)
        return FAIL(error, TRL_ERROR_DEVICE, "%s %s %s, which the hardware rasteriser needs",
                    d->info.name, verb, d->lacks_for_hardware);
    if (!d->vk.GetPhysicalDeviceProperties2)
        return FAIL(error, TRL_ERROR_DEVICE, "the instance was made without Vulkan 1.3");
    d->largest_buffer = largest_buffer(d);
    d->shaders_write_depth = shaders_write_depth(d);
    return TRL_OK;
}

static trl_status enumerate(const device *d, VkPhysicalDevice all[MAX_GPUS], uint32_t *count,
                            trl_error *error) {
    *count = MAX_GPUS;
    VkResult result = d->vk.EnumeratePhysicalDevices(d->instance, count, all);
    if (result >= 0 && *count)
        return TRL_OK;
    *count = 0;
    bool no_driver = result >= 0 || result == VK_ERROR_INITIALIZATION_FAILED;
    return vulkan_failure(no_driver ? VK_ERROR_INCOMPATIBLE_DRIVER : result,
                          "vkEnumeratePhysicalDevices", error);
}

/* The first of the best. */
static uint32_t best_of(device *d, const VkPhysicalDevice *all, uint32_t count) {
    uint32_t best = 0;
    device_rank best_rank = RANK_UNUSABLE;
    for (uint32_t k = 0; k < count; k++) {
        device_rank rank = examine(d, all[k], NULL);
        if (rank > best_rank) {
            best = k;
            best_rank = rank;
        }
    }
    return best;
}

/* Otherwise a user would wonder why drawing is so slow. */
static void warn_of_refused_gpus(device *d, const VkPhysicalDevice *all, uint32_t count,
                                 uint32_t chosen) {
    if (examine(d, all[chosen], NULL) != RANK_SOFTWARE)
        return;
    for (uint32_t k = 0; k < count; k++)
        if (examine(d, all[k], NULL) == RANK_UNUSABLE && !d->info.software)
            host_log(d->host, TRL_LOG_WARNING,
                     "%s lacks %s, so a software driver draws instead, far more slowly; a newer "
                     "driver for that GPU may have it",
                     d->info.name, d->info.missing);
}

trl_status device_choose(device *d, const device_desc *desc, trl_error *error) {
    VkPhysicalDevice all[MAX_GPUS];
    uint32_t count;
    TRY(enumerate(d, all, &count, error));
    uint32_t chosen = desc->choose_gpu ? desc->gpu : best_of(d, all, count);
    if (chosen >= count)
        return FAIL(error, TRL_ERROR_DEVICE,
                    "there is no GPU %u; they are numbered from 0, and this machine has %u", chosen,
                    count);
    if (!desc->choose_gpu)
        warn_of_refused_gpus(d, all, count, chosen);
    return accept(d, all[chosen], NULL, desc, error);
}

trl_status device_accept_lent(device *d, const trl_vulkan_device *lent, const device_desc *desc,
                              trl_error *error) {
    return accept(d, lent->physical_device, lent, desc, error);
}

trl_status device_list(device *d, trl_gpu_info *gpus, size_t capacity, size_t *count,
                       trl_error *error) {
    VkPhysicalDevice all[MAX_GPUS];
    uint32_t found;
    TRY(enumerate(d, all, &found, error));
    for (size_t k = 0; k < MIN(found, capacity); k++) {
        examine(d, all[k], NULL);
        gpus[k] = d->info;
    }
    *count = found;
    return TRL_OK;
}
