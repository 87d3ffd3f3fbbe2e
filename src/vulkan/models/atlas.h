/* All of a world's textures, on the pages of one array texture. That needs no descriptor indexing,
 * which Mesa 22.3 lacks. */
#ifndef VULKAN_MODELS_ATLAS_H
#define VULKAN_MODELS_ATLAS_H

#include "vulkan/gpu/recorder.h"
#include "vulkan/models/models_types.h"

typedef struct atlas {
    gpu_image image;
    uint32_t side;                 /* of a page, in texels */
    ARRAY(gpu_atlas_place) places; /* by texture slot */
} atlas;

/* Finds a place for each texture, and needs an image that holds them all. */
trl_status atlas_need(atlas *a, const trl_texture_pool *textures, gpu *g, trl_error *error);

/* Sends them all. */
trl_status atlas_record(const atlas *a, const trl_texture_pool *textures, recorder *to,
                        trl_error *error);

#endif
