// The colour of deciduous leaves through the year. The gains were chosen by eye.
#ifndef VULKAN_GROUND_SEASONS_GLSL
#define VULKAN_GROUND_SEASONS_GLSL

#include "vulkan/shot/spheres.glsl"

#include "layers/climate.h"

const vec2 SEASONAL_LATITUDES = vec2(0.4, 0.62); // as sines
// In turns of the year from midsummer.
const vec2 LEAVES_TURN = vec2(0.16, 0.24);
const vec2 LEAVES_WITHER = vec2(0.28, 0.36);
const vec2 LEAVES_OPEN = vec2(0.69, 0.76);
const vec2 LEAVES_DARKEN = vec2(0.8, 0.92);
const float TREES_DIFFER = 0.07;
// Over the green that they have in summer.
const vec3 YELLOW_LEAF = vec3(2.9, 1.75, 0.2);
const vec3 RED_LEAF = vec3(2.3, 0.5, 0.16);
const vec3 WITHERED_LEAF = vec3(0.85, 0.6, 0.4);
const vec3 YOUNG_LEAF = vec3(1.0, 1.4, 0.25);

// Each of `own` is from 0 to 1, and differs from tree to tree.
vec3 in_season(vec3 albedo, vec3 up, vec2 own) {
    float sine = is_flat() ? FLAT_SINE_OF_LATITUDE : up.z;
    float year =
        fract(frame.ground.season + (sine < 0.0 ? 0.5 : 0.0) + (own.x - 0.5) * TREES_DIFFER);
    vec3 autumn = mix(YELLOW_LEAF, RED_LEAF, own.y * own.y);
    vec3 turned = mix(albedo, albedo.g * autumn, ramp(LEAVES_TURN, year));
    turned = mix(turned, albedo.g * WITHERED_LEAF, ramp(LEAVES_WITHER, year));
    turned = mix(turned, albedo.g * YOUNG_LEAF, ramp(LEAVES_OPEN, year));
    turned = mix(turned, albedo, ramp(LEAVES_DARKEN, year));
    return mix(albedo, min(turned, 1.0), ramp(SEASONAL_LATITUDES, abs(sine)));
}

#endif
