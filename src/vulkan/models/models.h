/* The world's meshes, materials and textures on the GPU. They are all sent again whenever a model
 * or a layer comes or goes. */
#ifndef VULKAN_MODELS_MODELS_H
#define VULKAN_MODELS_MODELS_H

#include "vulkan/models/atlas.h"
#include "vulkan/shot/shot.h"

typedef struct models {
    uint64_t revision; /* changes whenever `parts` does; 0 before the first frame */
    ARRAY(gpu_part) parts;
    ARRAY(uint32_t) first_parts; /* by the model's index */
    bool cutouts;                /* some part has an alpha test */
    gpu_buffer vertices, indices, part_buffer;
    atlas atlas;
} models;

void models_register(models *m, gpu_memory *memory);
void models_release(models *m, const trl_host *host);

/* Brings `parts` and the atlas's places up to date. */
trl_status models_need(models *m, const shot *s, gpu *g, trl_error *error);
void models_describe(const models *m, gpu_models *constants);
trl_status models_record(models *m, const shot *s, recorder *to, trl_error *error);

/* 0 for the impostor of a part that does not draw one. */
static inline uint32_t lod_triangles(const gpu_part *part, uint32_t lod) {
    return part->lod_starts[lod + 1] - part->lod_starts[lod];
}

/* The LOD for something `distance` away, but no finer than `finest`. `scale` multiplies the switch
 * distances. */
static inline uint32_t lod_at(const gpu_part *part, uint32_t finest, float distance, float scale) {
    uint32_t lod = finest;
    while (lod < part->lod_count && distance >= part->switches[lod + 1] * scale)
        lod++;
    return lod;
}

#endif
