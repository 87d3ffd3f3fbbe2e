#include "engine.h"

#include <stdio.h>
#include <stdlib.h>

void check(VkResult result) {
    if (result >= 0)
        return;
    fprintf(stderr, "Vulkan failed with %d\n", result);
    exit(1);
}

static VkBool32 *flag_of(void *chain, const trl_vulkan_feature *feature) {
    VkBaseOutStructure *link = chain;
    while (link && link->sType != feature->type)
        link = link->pNext;
    return link ? (VkBool32 *)((char *)link + feature->offset) : NULL;
}

/* Turns on every feature that Terrella lists and the GPU has. It names any that it then lacks. */
static void choose_features(engine *e) {
    e->features = (VkPhysicalDeviceFeatures2){.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                              .pNext = &e->features_12};
    e->features_12 = (VkPhysicalDeviceVulkan12Features){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &e->features_13};
    e->features_13 = (VkPhysicalDeviceVulkan13Features){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    engine supported = *e;
    supported.features.pNext = &supported.features_12,
    supported.features_12.pNext = &supported.features_13;
    vkGetPhysicalDeviceFeatures2(e->physical, &supported.features);
    const trl_vulkan_feature *feature;
    for (size_t k = 0; (feature = trl_vulkan_feature_at(k)); k++) {
        VkBool32 *wanted = flag_of(&e->features, feature),
                 *offered = flag_of(&supported.features, feature);
        if (wanted && offered)
            *wanted = *offered;
    }
    e->features_13.dynamicRendering = VK_TRUE; /* for the ball */
}

/* A discrete GPU if there is one, or else the first. */
static void choose_gpu(engine *e) {
    VkPhysicalDevice gpus[16];
    uint32_t count = 16;
    check(vkEnumeratePhysicalDevices(e->instance, &count, gpus));
    check(count ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER);
    e->physical = gpus[0];
    for (uint32_t k = 0; k < count; k++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(gpus[k], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) {
            e->physical = gpus[k];
            return;
        }
    }
}

static void make_screen(engine *e, VkDeviceSize bytes) {
    VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                 .size = bytes,
                                 .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    check(vkCreateBuffer(e->device, &buffer, NULL, &e->screen));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetBufferMemoryRequirements(e->device, e->screen, &needs);
    vkGetPhysicalDeviceMemoryProperties(e->physical, &kinds);
    VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> memory.memoryTypeIndex & 1 &&
             kinds.memoryTypes[memory.memoryTypeIndex].propertyFlags &
                 VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        memory.memoryTypeIndex++;
    check(vkAllocateMemory(e->device, &memory, NULL, &e->screen_memory));
    check(vkBindBufferMemory(e->device, e->screen, e->screen_memory, 0));
    check(vkMapMemory(e->device, e->screen_memory, 0, VK_WHOLE_SIZE, 0, &e->pixels));
}

void engine_open(engine *e, VkDeviceSize screen_bytes) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application,
                                     .enabledExtensionCount = e->window_extension_count,
                                     .ppEnabledExtensionNames = e->window_extensions};
    check(vkCreateInstance(&instance, NULL, &e->instance));
    choose_gpu(e);
    VkQueueFamilyProperties families[16];
    uint32_t count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(e->physical, &count, families);
    for (e->family = 0;
         e->family + 1 < count && !(families[e->family].queueFlags & VK_QUEUE_GRAPHICS_BIT);)
        e->family++;
    choose_features(e);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = e->family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    const char *swapchain = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .pNext = &e->features,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue,
                                 .enabledExtensionCount = e->window_extension_count ? 1 : 0,
                                 .ppEnabledExtensionNames = &swapchain};
    check(vkCreateDevice(e->physical, &device, NULL, &e->device));
    vkGetDeviceQueue(e->device, e->family, 0, &e->queue);
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = e->family};
    check(vkCreateCommandPool(e->device, &pool, NULL, &e->pool));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = e->pool,
                                            .commandBufferCount = FRAMES_IN_FLIGHT};
    check(vkAllocateCommandBuffers(e->device, &commands, e->commands));
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                               .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    for (int k = 0; k < FRAMES_IN_FLIGHT; k++)
        check(vkCreateFence(e->device, &fence, NULL, &e->fences[k]));
    if (screen_bytes)
        make_screen(e, screen_bytes);
}

void engine_close(engine *e) {
    for (int k = 0; k < FRAMES_IN_FLIGHT; k++)
        vkDestroyFence(e->device, e->fences[k], NULL);
    vkDestroyBuffer(e->device, e->screen, NULL);
    vkFreeMemory(e->device, e->screen_memory, NULL);
    vkDestroyCommandPool(e->device, e->pool, NULL);
    vkDestroyDevice(e->device, NULL);
    vkDestroyInstance(e->instance, NULL);
}

VkCommandBuffer engine_begin(engine *e, uint32_t slot) {
    check(vkWaitForFences(e->device, 1, &e->fences[slot], VK_TRUE, UINT64_MAX));
    check(vkResetFences(e->device, 1, &e->fences[slot]));
    check(vkBeginCommandBuffer(
        e->commands[slot],
        &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    return e->commands[slot];
}

void engine_barrier(VkCommandBuffer commands) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

void engine_submit(engine *e, uint32_t slot) {
    engine_submit_synced(e, slot, VK_NULL_HANDLE, VK_NULL_HANDLE);
}

void engine_submit_synced(engine *e, uint32_t slot, VkSemaphore acquired, VkSemaphore drawn) {
    engine_barrier(e->commands[slot]);
    check(vkEndCommandBuffer(e->commands[slot]));
    VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .waitSemaphoreCount = acquired ? 1 : 0,
                           .pWaitSemaphores = &acquired,
                           .pWaitDstStageMask = &stage,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &e->commands[slot],
                           .signalSemaphoreCount = drawn ? 1 : 0,
                           .pSignalSemaphores = &drawn};
    check(vkQueueSubmit(e->queue, 1, &submit, e->fences[slot]));
}
