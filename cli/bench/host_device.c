#include "bench/host_device.h"

#include "base/host.h"
#include "base/system.h"

#include <string.h>

#define MAX_GPUS 64
#define MAX_QUEUE_FAMILIES 16

/* clang-format off */
#define FUNCTIONS(X) \
    X(vkGetInstanceProcAddr) X(vkCreateInstance) X(vkDestroyInstance) \
    X(vkEnumeratePhysicalDevices) X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceFeatures2) \
    X(vkGetPhysicalDeviceQueueFamilyProperties) X(vkCreateDevice) X(vkDestroyDevice) \
    X(vkGetDeviceQueue) X(vkDeviceWaitIdle) X(vkCreateCommandPool) X(vkDestroyCommandPool) \
    X(vkAllocateCommandBuffers) X(vkBeginCommandBuffer) X(vkEndCommandBuffer) X(vkQueueSubmit) \
    X(vkCreateFence) X(vkDestroyFence) X(vkWaitForFences) X(vkResetFences)
/* clang-format on */

static struct { FUNCTIONS(LIBRARY_POINTER) } vulkan;

static const char *const function_names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
static shared_library loader = {.file = VULKAN_LIBRARY,
                                .purpose = "pictures",
                                .function_names = function_names,
                                .functions = &vulkan};

#define TRY_CALL(name, ...)                                                                        \
    do {                                                                                           \
        VkResult called = vulkan.name(__VA_ARGS__);                                                \
        if (called < 0)                                                                            \
            return FAIL(error, TRL_ERROR_DEVICE, #name " failed with %d", called);                 \
    } while (0)

static int rank_of(VkPhysicalDevice physical) {
    VkPhysicalDeviceProperties properties;
    vulkan.vkGetPhysicalDeviceProperties(physical, &properties);
    if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        return 0;
    return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 2 : 1;
}

static trl_status choose_gpu(trl_vulkan_device *lent, const trl_renderer_desc *desc,
                             trl_error *error) {
    VkPhysicalDevice all[MAX_GPUS];
    uint32_t count = MAX_GPUS;
    TRY_CALL(vkEnumeratePhysicalDevices, lent->instance, &count, all);
    uint32_t chosen = desc->choose_gpu ? desc->gpu : 0;
    if (chosen >= count)
        return FAIL(error, TRL_ERROR_DEVICE, "there is no GPU %u", chosen);
    for (uint32_t k = 1; k < count && !desc->choose_gpu; k++)
        if (rank_of(all[k]) > rank_of(all[chosen]))
            chosen = k;
    lent->physical_device = all[chosen];

    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    count = MAX_QUEUE_FAMILIES;
    vulkan.vkGetPhysicalDeviceQueueFamilyProperties(lent->physical_device, &count, families);
    for (lent->queue_family = 0; lent->queue_family < count; lent->queue_family++)
        if ((families[lent->queue_family].queueFlags & wanted) == wanted)
            return TRL_OK;
    return FAIL(error, TRL_ERROR_DEVICE, "GPU %u has no queue for graphics and compute", chosen);
}

static void link_features(feature_structs *f) {
    *f = (feature_structs){
        .core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &f->v12},
        .v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &f->v13},
        .v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES}};
}

static char *place_of(feature_structs *f, const trl_vulkan_feature *feature) {
    char *holder = (char *)&f->core;
    if (feature->type == f->v12.sType)
        holder = (char *)&f->v12;
    if (feature->type == f->v13.sType)
        holder = (char *)&f->v13;
    return holder + feature->offset;
}

/* Those that the renderer lists, as far as the GPU has them. */
static void choose_features(host_device *host) {
    feature_structs supported;
    link_features(&supported);
    link_features(&host->features);
    vulkan.vkGetPhysicalDeviceFeatures2(host->lent.physical_device, &supported.core);
    for (size_t k = 0; trl_vulkan_feature_at(k); k++) {
        const trl_vulkan_feature *feature = trl_vulkan_feature_at(k);
        memcpy(place_of(&host->features, feature), place_of(&supported, feature), sizeof(VkBool32));
    }
    host->lent.features = &host->features.core;
}

static trl_status make_device(host_device *host, trl_error *error) {
    trl_vulkan_device *lent = &host->lent;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = lent->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .pNext = lent->features,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
    TRY_CALL(vkCreateDevice, lent->physical_device, &device, NULL, &lent->device);
    vulkan.vkGetDeviceQueue(lent->device, lent->queue_family, 0, &host->queue);
    return TRL_OK;
}

static trl_status make_frames(host_device *host, trl_error *error) {
    VkDevice device = host->lent.device;
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = host->lent.queue_family};
    TRY_CALL(vkCreateCommandPool, device, &pool, NULL, &host->pool);
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = host->pool,
                                            .commandBufferCount = HOST_FRAMES};
    TRY_CALL(vkAllocateCommandBuffers, device, &commands, host->commands);
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                               .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    for (size_t k = 0; k < HOST_FRAMES; k++)
        TRY_CALL(vkCreateFence, device, &fence, NULL, &host->fences[k]);
    return TRL_OK;
}

trl_status host_device_open(host_device *host, const trl_renderer_desc *desc, trl_error *error) {
    TRY(library_load(&loader, error));
    host->lent = (trl_vulkan_device){.struct_size = sizeof host->lent,
                                     .get_instance_proc_addr = vulkan.vkGetInstanceProcAddr};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
    TRY_CALL(vkCreateInstance, &instance, NULL, &host->lent.instance);
    TRY(choose_gpu(&host->lent, desc, error));
    choose_features(host);
    TRY(make_device(host, error));
    return make_frames(host, error);
}

void host_device_wait(const host_device *host) {
    if (host->lent.device)
        vulkan.vkDeviceWaitIdle(host->lent.device);
}

void host_device_close(host_device *host) {
    VkDevice device = host->lent.device;
    host_device_wait(host);
    if (device) {
        for (size_t k = 0; k < HOST_FRAMES; k++)
            vulkan.vkDestroyFence(device, host->fences[k], NULL);
        vulkan.vkDestroyCommandPool(device, host->pool, NULL);
        vulkan.vkDestroyDevice(device, NULL);
    }
    if (host->lent.instance)
        vulkan.vkDestroyInstance(host->lent.instance, NULL);
}

trl_status host_device_begin(host_device *host, trl_recording *recording, trl_error *error) {
    uint32_t slot = host->frames % HOST_FRAMES;
    TRY_CALL(vkWaitForFences, host->lent.device, 1, &host->fences[slot], VK_TRUE, UINT64_MAX);
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TRY_CALL(vkBeginCommandBuffer, host->commands[slot], &begin);
    *recording = (trl_recording){
        .struct_size = sizeof *recording, .commands = host->commands[slot], .slot = slot};
    return TRL_OK;
}

trl_status host_device_submit(host_device *host, trl_error *error) {
    uint32_t slot = host->frames % HOST_FRAMES;
    TRY_CALL(vkEndCommandBuffer, host->commands[slot]);
    TRY_CALL(vkResetFences, host->lent.device, 1, &host->fences[slot]);
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &host->commands[slot]};
    TRY_CALL(vkQueueSubmit, host->queue, 1, &submit, host->fences[slot]);
    host->frames++;
    return TRL_OK;
}
