// Reading what either rasteriser drew for the camera.
#ifndef VULKAN_RASTER_VISIBILITY_GLSL
#define VULKAN_RASTER_VISIBILITY_GLSL

#include "vulkan/shot/common.glsl"

layout(binding = BINDING_HARDWARE_IDS) uniform usampler2D hardware_ids;
layout(binding = BINDING_HARDWARE_DEPTH) uniform sampler2D hardware_depth;
layout(binding = BINDING_VISIBILITY) uniform usamplerBuffer visibility;

// The identity, and then the depth's bits.
uvec2 key_at(ivec2 pixel) {
    return texelFetch(visibility, pixel.y * image_size().x + pixel.x).xy;
}

// NEAR_PLANE over the metres along the optical axis; 0 where nothing was drawn.
float depth_at(ivec2 pixel) {
    if (HAS(FEATURE_HARDWARE))
        return texelFetch(hardware_depth, pixel, 0).r;
    return uintBitsToFloat(key_at(pixel).y);
}

// Of the triangle.
uint id_at(ivec2 pixel) {
    if (HAS(FEATURE_HARDWARE))
        return texelFetch(hardware_ids, pixel, 0).r;
    return key_at(pixel).x;
}

#endif
