/* Cascaded shadow maps for props, fitted to the view. Their sizes come from a fixed ladder and
 * their centres snap to whole texels, so that shadows hold still as the camera moves and turns. */
#ifndef VULKAN_SHOT_CASCADES_H
#define VULKAN_SHOT_CASCADES_H

#include "vulkan/shot/depths.h"
#include "vulkan/shot/shot_types.h"

typedef struct cascade {
    gpu_view view;
    gpu_sphere sphere; /* around the points that read it */
    vector centre;     /* of its map, from the camera that selects, in the light's axes */
    double reach;      /* metres from that centre to the map's edges */
    double texel;      /* metres */
} cascade;

typedef struct cascade_set {
    uint32_t side;               /* of each map, in texels */
    uint32_t count;              /* 0 with shadows off, or from far above */
    basis light;                 /* z is toward the sun */
    cascade items[MAX_CASCADES]; /* the finest first */
} cascade_set;

/* What the maps must serve. Distances are metres from the eye. */
typedef struct shadow_receivers {
    distance_range ground;  /* that is seen */
    double nearest_object;  /* of a host's; or infinity */
    double farthest_shadow; /* that a prop may cast; or infinity */
    bool for_host;          /* which may draw anywhere in view */
} shadow_receivers;

/* `camera` has the whole picture, so that all its windows get the same. `share` scales the
 * usual side. The cap may be 0. */
uint32_t cascade_side(const trl_camera *camera, double share, uint64_t memory_cap);

/* `set` has its side. Positions are from `origin`. */
void cascades_fit(cascade_set *set, const drawing *drawn, vector origin, shadow_receivers wanted);

#endif
