/* What the lidar's shaders are told, as C and GLSL both read it. */
#ifndef VULKAN_LIDAR_LIDAR_TYPES_H
#define VULKAN_LIDAR_LIDAR_TYPES_H

#include "lidar/trace_types.h"
#include "vulkan/gpu/shared.h"

#define TRACE_THREADS 64u
#define MOST_LONG_RAYS 8191u

STRUCT(trace_push) {
    ADDRESS heap, links, rays, results;
    ADDRESS long_rays; /* how many were offered, and then their numbers; see long_rays.glsl */
    uint constants;    /* the place of a gpu_trace in the heap */
    uint ray_count;
    uint patience; /* the steps after which a ray is long */
    uint in_teams; /* 1 in the run for the long rays */
};

#endif
