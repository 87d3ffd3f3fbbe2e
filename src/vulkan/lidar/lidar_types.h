/* What the lidar's shaders are told, as C and GLSL both read it. */
#ifndef VULKAN_LIDAR_LIDAR_TYPES_H
#define VULKAN_LIDAR_LIDAR_TYPES_H

#include "lidar/trace_types.h"
#include "vulkan/gpu/shared.h"

#define TRACE_THREADS 64u

STRUCT(trace_push) {
    ADDRESS heap, links, rays, results;
    uint constants; /* the place of a gpu_trace in the heap */
    uint ray_count;
    uint threads_per_ray; /* of which only the first works */
    uint padding;
};

#endif
