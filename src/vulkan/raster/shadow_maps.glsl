// Reading what either rasteriser drew for the cascades.
#ifndef VULKAN_RASTER_SHADOW_MAPS_GLSL
#define VULKAN_RASTER_SHADOW_MAPS_GLSL

#include "vulkan/shot/common.glsl"

layout(binding = BINDING_SHADOW_IMAGE) uniform sampler2DArray shadow_image;
layout(binding = BINDING_SHADOW_MAPS) uniform samplerBuffer shadow_maps;
layout(binding = BINDING_GROUND_MAPS) uniform samplerBuffer ground_maps;

// In texels. Every cascade has the same.
int shadow_map_side() {
    return int(VIEW(FIRST_CASCADE_VIEW).size.x);
}

int shadow_index(uint cascade, ivec2 texel) {
    return (int(cascade) * shadow_map_side() + texel.y) * shadow_map_side() + texel.x;
}

// The depth of the caster that is nearest to the sun, or 0. Ground that is there for a host does
// not count, since its own shadows are truer.
float shadow_texel(uint cascade, ivec2 texel) {
    if (!HAS(FEATURE_SHADOW_IMAGE))
        return texelFetch(shadow_maps, shadow_index(cascade, texel)).r;
    float depth = texelFetch(shadow_image, ivec3(texel, cascade), 0).r;
    if (HAS(FEATURE_GROUND_IN_MAPS) &&
        depth <= texelFetch(ground_maps, shadow_index(cascade, texel)).r)
        return 0.0;
    return depth;
}

#endif
