// Reading the atlas. Textures share its pages, so each repeats by hand and keeps clear of its
// neighbours.
#ifndef VULKAN_MODELS_ATLAS_GLSL
#define VULKAN_MODELS_ATLAS_GLSL

#include "vulkan/shot/common.glsl"

layout(binding = BINDING_ATLAS) uniform sampler2DArray atlas;

const float STEPS_PER_TEXEL = 64.0;

// One texture at one mipmap.
struct atlas_view {
    vec2 corner;
    float page;
    float lod;
    float margin;    // in uv, that keeps the filter inside it
    float steps;     // across it
    float step_size; // in pages
};

// Texels a side.
float texture_side(gpu_atlas_place place) {
    return place.size * frame.models.atlas_side;
}

atlas_view view_atlas(gpu_atlas_place place, float lod) {
    float side = texture_side(place);
    lod = clamp(lod, 0.0, log2(side) - 1.0);
    float margin = 0.5 * exp2(ceil(lod)) / side;
    float step_size = 1.0 / (frame.models.atlas_side * STEPS_PER_TEXEL);
    return atlas_view(place.corner, place.page, lod, margin, side * STEPS_PER_TEXEL, step_size);
}

vec4 sample_view(atlas_view v, vec2 uv) {
    // Rounded so that the sum is exact, and the result the same wherever the texture lies.
    vec2 steps = round(clamp(fract(uv), v.margin, 1.0 - v.margin) * v.steps);
    return textureLod(atlas, vec3(v.corner + steps * v.step_size, v.page), v.lod);
}

vec4 sample_atlas(gpu_atlas_place place, vec2 uv, float lod) {
    return sample_view(view_atlas(place, lod), uv);
}

// From the finest mipmap, with no filter.
vec4 atlas_texel(gpu_atlas_place place, ivec2 texel) {
    ivec2 corner = ivec2(place.corner * frame.models.atlas_side + 0.5);
    return texelFetch(atlas, ivec3(corner + texel, int(place.page)), 0);
}

#endif
