/* The view's batches of instances, as the renderer keeps them for all its cameras. */
#ifndef VULKAN_PROPS_INSTANCE_STORE_H
#define VULKAN_PROPS_INSTANCE_STORE_H

#include "vulkan/props/instance_heap.h"

/* Neighbours in the list mostly lie together, so a lone camera culls so many of them at once. */
#define BATCHES_PER_BUNCH 16u

typedef struct bunch {
    vector centre; /* of a sphere around them */
    double radius;
    double cull_distance; /* their longest, or infinity */
    uint64_t instances;
} bunch;

typedef struct instance_store {
    bool buckets; /* as in cluster_lists */
    batch_array batches, batches_before;
    ARRAY(bunch) bunches; /* none, unless they were listed for a lone camera */
    uint64_t all_bytes;
    bool keeps_all;
    bool keeps_motion; /* batches that move have their earlier rows, since a frame once needed them
                        */
    bool is_all_sent;  /* and so no frame need look at each batch */
    uint64_t revision; /* as in `drawing` */
    uint64_t kept_bytes; /* of the batches that the GPU is to keep */
    instance_heap heap;
} instance_store;

void store_register(instance_store *store, gpu_memory *memory, trl_instancing instancing);
void store_release(instance_store *store, const trl_host *host);

/* All the listed ones, and each scatter layer's over so many discs of its range. */
double likely_instances(const appearance *world, double discs);

/* A guess at how many more bytes of instances are yet to be loaded; at least 0. */
double store_bytes_to_come(const instance_store *store, const appearance *world);

/* Takes the view's batches, and keeps them all. A lone camera's lists may then let some go. */
trl_status store_follow_view(instance_store *store, const shot *s, gpu *g, trl_error *error);
void store_need(instance_store *store, const shot *s, const gpu *g);

/* It only copies, so it may go alongside other uploads. */
trl_status store_record_uploads(instance_store *store, const shot *s, recorder *to,
                                trl_error *error);

#endif
