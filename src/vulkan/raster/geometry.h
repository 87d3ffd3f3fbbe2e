/* What the rasterisers are given to draw. */
#ifndef VULKAN_RASTER_GEOMETRY_H
#define VULKAN_RASTER_GEOMETRY_H

#include "vulkan/ground/ground.h"
#include "vulkan/props/cluster_lists.h"

typedef struct geometry {
    const models *models;
    const ground *ground;
    const cluster_lists *props;
} geometry;

/* The triangles of each chunk that a pass draws. Skirts cast no shadow. */
static inline uint32_t triangles_per_chunk(bool shadow) {
    return shadow ? CHUNK_GRID_TRIANGLES : CHUNK_TRIANGLES;
}

/* Of so many of a shot's cascades. */
static inline uint64_t shadow_map_bytes(const shot *s, uint32_t count) {
    return (uint64_t)count * s->cascades.side * s->cascades.side * sizeof(float);
}

/* The pass that a step's time is given to. */
static inline trl_pass timed_as(bool shadow, trl_pass for_camera) {
    return shadow ? TRL_PASS_SHADOWS : for_camera;
}

#endif
