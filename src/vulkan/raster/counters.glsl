// The queues' counts and the frame's statistics, which compute shaders add to.
#ifndef VULKAN_RASTER_COUNTERS_GLSL
#define VULKAN_RASTER_COUNTERS_GLSL

#include "vulkan/shot/common.glsl"

layout(buffer_reference, std430, buffer_reference_align = 16) buffer counter_block {
    gpu_counters at;
};
#define COUNTERS counter_block(frame.raster.counters).at

#endif
