/* Props: follows the view's batches of instances, keeps them on the GPU, and lists the clusters
 * that each pass draws. Only this part knows which kind of instancing is in use. */
#ifndef VULKAN_PROPS_PROPS_H
#define VULKAN_PROPS_PROPS_H

#include "vulkan/gpu/list_buffer.h"
#include "vulkan/props/cluster_lists.h"

typedef struct props {
    batch_array batches;
    uint64_t batches_revision; /* as in `drawing` */
    instance_heap heap;
    cluster_lists lists;
    list_buffer listed; /* the clusters, and then each list's blocks, as the GPU has them */
} props;

void props_register(props *p, gpu_memory *memory, trl_instancing instancing);
void props_release(props *p, const trl_host *host);
uint32_t props_features(const appearance *world);

/* Metres from the eye, by the layers' cull distances; or infinity. */
double props_farthest_shadow(const appearance *world);

/* All the listed ones, and each scatter layer's over so many discs of its range. */
double props_likely_instances(const appearance *world, double discs);

/* A guess at how many more bytes of instances are yet to be loaded; at least 0. */
double props_bytes_to_come(const props *p, const appearance *world);

/* Culls the batches and makes the lists, once the shot has its cascades. The identities of props
 * start at `first_id`. */
trl_status props_need_lists(props *p, const models *m, uint32_t first_id, const shot *s, gpu *g,
                            trl_picture *figures, trl_error *error);

void props_describe(const props *p, gpu_props *constants);

/* It only copies, so it may go alongside other uploads. */
trl_status props_record_uploads(props *p, const shot *s, recorder *to, trl_error *error);

#endif
