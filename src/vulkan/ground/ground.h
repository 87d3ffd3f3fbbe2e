/* The ground: lists the pool's chunks that each of a camera's views draws, and poses their vertices
 * for this frame. */
#ifndef VULKAN_GROUND_GROUND_H
#define VULKAN_GROUND_GROUND_H

#include "vulkan/gpu/list_buffer.h"
#include "vulkan/ground/chunk_lists.h"
#include "vulkan/ground/chunk_pool.h"
#include "vulkan/models/models.h"

typedef struct ground {
    const chunk_pool *pool;
    chunk_lists lists;
    list_buffer textures; /* of generator 2's rules */
    list_buffer listed;   /* all the lists, as the GPU has them */
    gpu_buffer posed;     /* the vertices of each of those chunks */
} ground;

void ground_register(ground *land, const chunk_pool *pool, gpu_memory *memory);
void ground_release(ground *land, const trl_host *host);
feature_set ground_features(const ground *land, const appearance *world);

/* Starts its shaders. The pool's size is the budget's to choose. */
trl_status ground_need(const shot *s, gpu *g, trl_error *error);

/* Once the lists are made. */
trl_status ground_need_lists(ground *land, const shot *s, gpu *g, trl_error *error);

void ground_describe(const ground *land, const atlas *textures, const shot *s,
                     gpu_ground *constants);

/* The first only copies, so it may go alongside other uploads. */
trl_status ground_record_uploads(ground *land, const atlas *textures, const shot *s, recorder *to,
                                 trl_error *error);
trl_status ground_record(const ground *land, recorder *to, trl_error *error);

#endif
