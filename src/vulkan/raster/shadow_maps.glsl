// Reading what either rasteriser drew for the cascades.
#ifndef VULKAN_RASTER_SHADOW_MAPS_GLSL
#define VULKAN_RASTER_SHADOW_MAPS_GLSL

#include "vulkan/shot/common.glsl"

layout(binding = BINDING_SHADOW_IMAGE) uniform sampler2DArray shadow_image;
layout(binding = BINDING_SHADOW_MAPS) uniform samplerBuffer shadow_maps;

// In texels. Every cascade has the same.
int shadow_map_side() {
    return int(VIEW(FIRST_CASCADE_VIEW).size.x);
}

// The depth of the caster that is nearest to the sun.
float shadow_texel(uint cascade, ivec2 texel) {
    int side = shadow_map_side();
    if (HAS(FEATURE_SHADOW_IMAGE))
        return texelFetch(shadow_image, ivec3(texel, cascade), 0).r;
    return texelFetch(shadow_maps, (int(cascade) * side + texel.y) * side + texel.x).r;
}

#endif
