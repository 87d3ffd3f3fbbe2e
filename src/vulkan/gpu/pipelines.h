/* Shaders, specialised and compiled on worker threads. All share one layout. */
#ifndef VULKAN_GPU_PIPELINES_H
#define VULKAN_GPU_PIPELINES_H

#include "base/jobs.h"
#include "vulkan/gpu/descriptors.h"
#include "vulkan/gpu/shared.h"

#define MAX_PUSH_BYTES 64u

typedef struct shader_code {
    const uint32_t *words; /* SPIR-V */
    size_t size;           /* bytes */
} shader_code;

/* For each shader, such as PART/blur.comp, the build makes a header "vulkan/PART/blur.comp.h" with
 * the array `blur_comp`. This makes its shader_code. */
#define SHADER_CODE(array)                                                                         \
    { array, sizeof(array) }

/* A part declares each of its programs once, as a static constant, which is known by its address.
 * It has either a compute shader, or a vertex shader and perhaps a fragment shader. One that draws
 * tests and writes a depth of VK_FORMAT_D32_SFLOAT, in which greater is nearer. */
typedef struct program {
    shader_code compute, vertex, fragment;
    /* Optional: the compute shader without the code of any but the PLAIN_FEATURES. The software
     * driver reads the whole of a shader at every start, even the code that it then removes. */
    shader_code plain_compute;
    VkFormat colour_format; /* that it draws into, if any */
    feature_set features;   /* those that its shaders test; it is not compiled again for others */
    uint32_t tuning[2];     /* the values of CONSTANT_TUNING_0 and CONSTANT_TUNING_1 */
} program;

/* A program with the bits that its shaders see in CONSTANT_VARIANT. Features are the same for a
 * whole frame, while the variant is chosen for each pass. */
typedef struct shader {
    const program *program;
    uint32_t variant;
} shader;

typedef struct pipelines {
    const device *d;
    job_pool *jobs;
    VkPipelineCache cache; /* not its own; may be null */
    VkPipelineLayout layout;
    ARRAY(struct compilation *) made;
} pipelines;

static inline shader_code compute_code_for(const program *source, feature_set features) {
    bool is_plain =
        source->plain_compute.words && !((features & source->features) >> PLAIN_FEATURES);
    return is_plain ? source->plain_compute : source->compute;
}

/* `p` starts zeroed, and needs pipelines_free even if this fails. */
trl_status pipelines_init(pipelines *p, const device *d, job_pool *jobs, VkPipelineCache cache,
                          VkDescriptorSetLayout set_layout, trl_error *error);
void pipelines_free(pipelines *p);

/* Starts compiling, unless that has been done. It never waits. */
trl_status pipelines_start(pipelines *p, shader which, feature_set features, trl_error *error);

/* Waits for the pipeline if it must. */
trl_status pipelines_get(pipelines *p, shader which, feature_set features, VkPipeline *pipeline,
                         trl_error *error);

#endif
