/* Cascaded shadow maps, fitted to the view. Their sizes come from a fixed ladder and their centres
 * snap to whole texels, so that shadows hold still as the camera moves and turns. */
#ifndef VULKAN_SHOT_CASCADES_H
#define VULKAN_SHOT_CASCADES_H

#include "vulkan/shot/shot_types.h"
#include "world/drawing.h"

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

/* Metres from the eye. */
typedef struct distance_range {
    double nearest, farthest;
} distance_range;

uint32_t cascade_side(const trl_camera *camera);

/* Fits `set`, which has its side, to the receivers that `s` sees. Positions are from `eye`. */
void cascades_fit(cascade_set *set, const sight *s, vector eye, distance_range receivers);

#endif
