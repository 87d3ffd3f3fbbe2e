/* The least of a Vulkan engine: a device, frames in flight, and a ball to draw. */
#ifndef ENGINE_H
#define ENGINE_H

#include <terrella/embed.h>

#define FRAMES_IN_FLIGHT 2

typedef struct engine {
    /* To present, name the window system's instance extensions before engine_open. */
    const char *const *window_extensions;
    uint32_t window_extension_count;

    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDeviceVulkan12Features features_12;
    VkPhysicalDeviceVulkan13Features features_13;
    VkDevice device;
    uint32_t family;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[FRAMES_IN_FLIGHT];
    VkFence fences[FRAMES_IN_FLIGHT];
    VkBuffer screen; /* stands in for a swapchain, unless `screen_bytes` is 0 */
    VkDeviceMemory screen_memory;
    void *pixels;
} engine;

/* These exit if Vulkan fails. */
void check(VkResult result);
void engine_open(engine *e, VkDeviceSize screen_bytes);
void engine_close(engine *e);

/* Waits for the frame that had this slot before. */
VkCommandBuffer engine_begin(engine *e, uint32_t slot);
void engine_submit(engine *e, uint32_t slot);
/* The frame waits for `acquired` and signals `drawn`. Give both semaphores, or neither. */
void engine_submit_synced(engine *e, uint32_t slot, VkSemaphore acquired, VkSemaphore drawn);
void engine_barrier(VkCommandBuffer commands);

typedef struct ball {
    double centre[3], radius;
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptors;
    VkDescriptorSet sets[FRAMES_IN_FLIGHT];
    VkPipelineLayout layout;
    VkPipeline caster, painter;
} ball;

void ball_open(ball *b, const engine *e);
void ball_close(ball *b, const engine *e);
void ball_cast(const ball *b, VkCommandBuffer commands, const trl_shadow_maps *shadows);

/* `matrix` takes a position less the eye's to clip space. */
void ball_paint(const ball *b, const engine *e, uint32_t slot, const float matrix[16],
                const trl_recorded *frame);

#endif
