/* Everything the renderer keeps in device memory, under one cap. A frame first says what it needs
 * of each, and then has them all fitted at once. */
#ifndef VULKAN_RESOURCES_H
#define VULKAN_RESOURCES_H

#include "vulkan/gpu/commands.h"

typedef enum resource {
    /* Buffers of an exact size. */
    FRAME_BLOCK,
    COUNTERS,
    TOPOLOGY,
    TILES,
    VERTICES,
    INDICES,
    PARTS,
    VISIBILITY,
    SHADOW_MAPS,
    HIZ,
    OUT_COLOUR,
    OUT_DEPTH,
    OUT_IDS,
    OUT_RADIANCE,
    OUT_MOTION,
    HALF_RADIANCE,
    HISTORY_0,
    HISTORY_1,
    /* Buffers that grow in steps. */
    REALIZE_INPUT,
    LISTS,
    POSED,
    INSTANCES,
    RUNS,
    LARGE,
    BLOCK_COUNTS,
    /* Images. */
    VERTEX_POOL,
    SKY,
    ATLAS,
    HARDWARE_IDS,
    HARDWARE_DEPTH,
    SHADOW_IMAGE,
    TARGET_COLOUR,
    TARGET_RADIANCE,
    TARGET_DEPTH,
    TARGET_MOTION,
    RESOURCE_COUNT
} resource;

typedef struct resource_set {
    command_ring *ring;
    uint64_t cap; /* or 0 */
    allocation held[RESOURCE_COUNT];
    uint64_t needed[RESOURCE_COUNT];
    image_shape shapes[RESOURCE_COUNT];
    /* Whether its contents are valid. Making it anew clears this, and whoever fills it sets it. */
    bool filled[RESOURCE_COUNT];
    bool in_layout[RESOURCE_COUNT];
    bool surely_in_layout[RESOURCE_COUNT]; /* even if the last submission was dropped */
} resource_set;

/* A buffer that is bound is never empty. */
void resources_need(resource_set *set, resource which, uint64_t bytes);

/* A shape of zeros is none. */
trl_status resources_need_image(resource_set *set, resource which, image_shape shape,
                                trl_error *error);

uint64_t resources_needed(const resource_set *set);
uint64_t resources_held(const resource_set *set);

/* The needs must be within the cap, and the open submission must not have used any resource yet. */
trl_status resources_fit(resource_set *set, trl_error *error);

/* After a submission was dropped, nothing that it would have written can be trusted. */
void resources_forget(resource_set *set);

/* What has been submitted is now known to run. */
void resources_commit(resource_set *set);
void resources_free(resource_set *set);

/* Both record into the open submission. */
trl_status resources_upload(resource_set *set, resource which, uint64_t offset, const void *bytes,
                            uint64_t size, trl_error *error);
void resources_copy(const resource_set *set, resource which, uint64_t offset, const staged *from,
                    uint64_t size);

#endif
