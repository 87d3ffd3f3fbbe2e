/* Culling whole batches of instances on the CPU. */
#ifndef VULKAN_PROPS_BATCH_CULLING_H
#define VULKAN_PROPS_BATCH_CULLING_H

#include "vulkan/props/cluster_lists.h"

/* Lists the batches that some pass draws. False when out of memory. */
bool cull_batches(cluster_lists *lists, const instance_store *store, const shot *s,
                  const trl_host *host);

/* Under a `cap` of so many bytes (0 is none), or if the shot is short of memory, the store may have
 * to let some go. False if one of those should be drawn. */
bool keep_what_fits(cluster_lists *lists, instance_store *store, const shot *s, uint64_t cap);

#endif
