/* The renderer's own list of the view's batches. */
#ifndef VULKAN_PROPS_LISTED_BATCH_H
#define VULKAN_PROPS_LISTED_BATCH_H

#include "vulkan/shot/shot.h"

/* What culling needs of a batch, copied so that a frame reads thousands of them in order. */
typedef struct listed_batch {
    vector centre, origin; /* in the world */
    float half[3];         /* of its box */
    float radius, longest_arm, largest_scale, model_radius, cull_distance;
    uint64_t key, revision, id_base;
    uint64_t offset, bytes; /* of its block in the instance heap */
    uint32_t count, layer, model, part_count;
    uint32_t traits;    /* TRAIT_COLOURS and TRAIT_EARLIER_ROWS: what its block holds */
    uint64_t last_move; /* as batch_last_move gives it */
    bool mirrors, is_of_movers;
    struct heap_block *held; /* NULL unless the GPU has it as it is, at `offset` */
    bool kept;               /* on the GPU, in this frame */
} listed_batch;

/* Item k stands for drawing.batches[k]. */
typedef ARRAY(listed_batch) batch_array;

#endif
