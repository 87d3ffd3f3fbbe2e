// Which shadow maps a point reads: the finest cascade whose sphere holds it, fading to the next at
// that sphere's rim.
#ifndef VULKAN_SHOT_CASCADES_GLSL
#define VULKAN_SHOT_CASCADES_GLSL

#include "vulkan/shot/common.glsl"

const float RIM_STEEPNESS = 8.0; // a cascade fades over an eighth of its radius

// How far a point is moved off its surface before it is looked up.
const float OFFSET_TEXELS = 0.55;
const float OFFSET_PIXEL_ERRORS = 0.6;

uint cascade_view(uint cascade) {
    return cascade + FIRST_CASCADE_VIEW;
}

// The share that a cascade takes of what finer ones left.
float cascade_share(uint cascade, vec3 p) {
    gpu_sphere sphere = frame.shot.cascade_spheres[min(cascade, MAX_CASCADES - 1u)];
    return saturate((1.0 - length(p - sphere.centre) / sphere.radius) * RIM_STEEPNESS);
}

// The number of cascades if there is none.
uint first_cascade(vec3 p) {
    uint first = frame.shot.cascade_count;
    [[unroll]] for (int k = int(MAX_CASCADES) - 1; k >= 0; k--) {
        gpu_sphere sphere = frame.shot.cascade_spheres[k];
        vec3 apart = p - sphere.centre;
        first = dot(apart, apart) < square(sphere.radius) ? min(uint(k), first) : first;
    }
    return first;
}

// In metres, as are the shadow map's texel and the camera's footprint.
float shadow_offset(float texel, float footprint) {
    return texel * OFFSET_TEXELS + footprint * frame.shot.pixel_error * OFFSET_PIXEL_ERRORS;
}

#endif
