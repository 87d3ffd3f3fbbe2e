/* The shaders, specialised and compiled on the world's workers. All share one layout. */
#ifndef VULKAN_PIPELINES_H
#define VULKAN_PIPELINES_H

#include "base/jobs.h"
#include "vulkan/gpu/device.h"
#include "vulkan/gpu_types.h"

typedef enum program {
    PROGRAM_REALIZE,
    PROGRAM_SKY,
    PROGRAM_POSE,
    PROGRAM_RECEIVERS,
    PROGRAM_CULL_RUNS,
    PROGRAM_CULL_BINS,
    PROGRAM_BINS,
    PROGRAM_HIZ,
    PROGRAM_RASTER_TERRAIN,
    PROGRAM_RASTER_PROPS,
    PROGRAM_RASTER_LARGE,
    PROGRAM_SHADE,
    PROGRAM_TEMPORAL,
    PROGRAM_TERRAIN,
    PROGRAM_MESH,
    PROGRAM_IMPOSTOR
} program;

typedef struct compiled {
    job work;
    const struct pipelines *set;
    program which;
    uint32_t features;
    VkPipeline pipeline; /* null if it failed */
    trl_error error;
} compiled;

typedef struct pipelines {
    const device *d;
    job_pool *jobs;
    VkPipelineCache cache; /* not its own; may be null */
    VkSampler smooth, nearest;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    ARRAY(compiled *) made;
} pipelines;

trl_status pipelines_init(pipelines *p, const device *d, job_pool *jobs, VkPipelineCache cache,
                          trl_error *error);
void pipelines_free(pipelines *p);

/* The first starts compiling, and the second waits if it must. Features that a program does not
 * depend on are ignored. */
trl_status pipelines_start(pipelines *p, program which, uint32_t features, trl_error *error);
trl_status pipelines_get(pipelines *p, program which, uint32_t features, VkPipeline *pipeline,
                         trl_error *error);

static inline bool program_draws(program which) {
    return which >= PROGRAM_TERRAIN;
}

static inline VkDescriptorType binding_type(uint32_t binding) {
    return binding == BINDING_FRAME         ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
           : binding <= BINDING_SKY_STORAGE ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
           : binding < BINDING_LISTS        ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
                                            : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
}

#define ALL_STAGES                                                                                 \
    (VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

#endif
