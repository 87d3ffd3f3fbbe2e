// Which fragments of a chunk are drawn. With VARIANT_CUTOUTS it leaves out the holes.
#ifndef VULKAN_RASTER_TERRAIN_FRAGMENT_GLSL
#define VULKAN_RASTER_TERRAIN_FRAGMENT_GLSL

#include "vulkan/shot/common.glsl"

#include "vulkan/ground/terrain.glsl"

layout(location = 0) in vec2 weights;
layout(location = 1, component = 0) flat in uint first_id;
layout(location = 1, component = 1) flat in uint slot;
layout(location = 1, component = 2) flat in uint has_holes;

void test_fragment() {
    if (IS(VARIANT_CUTOUTS) && has_holes != 0u && in_hole(slot, weights))
        discard;
}

#endif
