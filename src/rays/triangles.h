/* A model's triangles at LOD 0, as rays and spheres meet them. */
#ifndef RAYS_TRIANGLES_H
#define RAYS_TRIANGLES_H

#include "rays/cache.h"
#include "rays/placed.h"

/* Builds the trees that a layer's models lack, and leaves the props locked. False if the layer has
 * been removed, or the tracer has failed. */
bool prepare_triangles(tracer *t, const layer *l);

/* A model's triangles are numbered through its parts in turn, as its tree has them. */
size_t triangle_count(const model *m);

typedef struct triangle_hit {
    double distance; /* as in a probe's `far` */
    uint32_t part;
    vector position; /* for a sphere */
    vector normal;   /* toward the probe */
} triangle_hit;

/* Both say whether the probe meets the instance at or before its `far`. A ray passes through
 * cut-outs, and a sphere does not. */
bool ray_meets_instance(const model_pools *pools, const probe *ray, const placed *instance,
                        triangle_hit *hit);
bool sphere_meets_instance(const model_pools *pools, const probe *sphere, const placed *instance,
                           triangle_hit *hit);

#endif
