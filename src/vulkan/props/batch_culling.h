/* Culling whole batches of instances on the CPU. */
#ifndef VULKAN_PROPS_BATCH_CULLING_H
#define VULKAN_PROPS_BATCH_CULLING_H

#include "vulkan/props/cluster_lists.h"

/* Says for each batch which lists draw it, and whether the GPU is to keep it under a `cap` of so
 * many bytes (0 is none). Returns the bytes of those that are kept. Sets figures->overflowed if one
 * that should be drawn is not. */
uint64_t cull_batches(batch_array *batches, const cluster_lists *lists, const shot *s, uint64_t cap,
                      trl_picture *figures);

#endif
