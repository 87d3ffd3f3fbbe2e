/* Cascades for a long lens, or parallel rays. Such a frustum is far longer than it is wide, so maps
 * go only around the short slices of it in which there is ground, and their texels follow its
 * pixels. A level view has ground all along it, and then they go around the props, if that makes
 * them finer. A few coarser ones cover the rest of what is in view. */
#ifndef VULKAN_SHOT_SLICES_H
#define VULKAN_SHOT_SLICES_H

#include "vulkan/shot/cascades.h"

/* Its centre is on the optical axis. */
typedef struct axis_sphere {
    double depth, radius;
} axis_sphere;

/* Returns how many spheres it gives, the finest first. */
uint32_t slice_frustum(const drawing *drawn, shadow_receivers wanted,
                       axis_sphere spheres[MAX_CASCADES]);

#endif
