/* How deep along an optical axis the things in view lie. */
#ifndef VULKAN_SHOT_DEPTHS_H
#define VULKAN_SHOT_DEPTHS_H

#include "world/drawing.h"

/* Metres from the eye. It is empty if `nearest` is the greater. */
typedef struct distance_range {
    double nearest, farthest;
} distance_range;

/* Of the ground that it most likely has. */
distance_range depths_of_chunk(const chunk_measures *m, vector eye, vector axis);

/* Of a sphere and the first `run` metres of its shadow, where those are in the frustum. */
distance_range depths_of_shadow(const sight *s, vector centre, double radius, double run);

/* Of the chunks and the batches that are seen. */
distance_range depths_in_view(const drawing *drawn, vector eye, vector axis);

#endif
