// What the picture shows differently from the radiance, as a photographer would: shade under trees
// is opened up, and haze is taken off land that is far below. Both give light to add to a
// pixel. The gains were chosen by eye.
#ifndef VULKAN_PICTURE_RETOUCH_GLSL
#define VULKAN_PICTURE_RETOUCH_GLSL

#include "vulkan/bounce/ambient.glsl"
#include "vulkan/bounce/roof.glsl"
#include "vulkan/picture/outputs.glsl"
#include "vulkan/weather/veils.glsl"

// Shade is raised by a power of the share of the open light that it lacks, so darker stays darker.
const float OPEN_SHADE = 0.7; // a share that needs no raising
const float DEEPEST_SHADE = 0.01;
const float SHADE_POWER = 0.45;
// An eye under trees adapts. What is near it gains this many times its light, and its shade more.
const float ADAPTED_GAIN = 1.5;
const float ADAPTED_SHADE_GAIN = 14.0;
const vec2 ADAPTING_ROOFS = vec2(0.1, 0.75);
const vec2 ADAPTED_RANGES = vec2(380.0, 80.0); // metres; the roof is unknown if all is farther
const float BRIGHTEST_SHADE = 2.5;             // as a share of the open light
// Past this much exposed light, what is added grows by a square root. Snow then keeps its form.
const float ADDED_KNEE = 0.06;
const vec3 SHADE_BALANCE = vec3(1.2, 1.0, 0.55); // the sky's blue is taken out of what is added

const vec2 DEHAZED_ALTITUDES = vec2(3e3, 6e4); // metres
const float DEHAZED_SHARE = 0.85;
// Clear air sends about as much light up as down, so more haze than this many skies is fog, or the
// planet's limb, and stays.
const float MOST_SKIES = 2.0;

// Written in its caller, this trips a fault in glslc 2023's optimiser.
bool opens_shade() {
    return (HAS(FEATURE_BOUNCE) || HAS(FEATURE_EXACT)) && !HAS(FEATURE_REGOLITH);
}

// The share of `added` that is kept.
float room_for(vec3 added) {
    return inversesqrt(1.0 + luminance(added) * frame.picture.exposure / ADDED_KNEE);
}

// At a surface that is `range` metres away, and sends `light` to the eye. `diffuse` is the ambient
// light there.
vec3 shade_opening(surface s, float range, vec3 light, daylight day, vec3 diffuse) {
    if (!opens_shade())
        return vec3(0.0);
    float share = luminance(diffuse) / max(luminance(open_ambient(s.normal, day)), 1e-20);
    float gain = pow(OPEN_SHADE / min(share + DEEPEST_SHADE, OPEN_SHADE), SHADE_POWER);
    float adapted = frame.picture.adapting_share * ramp(ADAPTING_ROOFS, roof_over_eye()) *
                    ramp(ADAPTED_RANGES, range);
    float more = ADAPTED_SHADE_GAIN * adapted;
    gain *= 1.0 + more / (1.0 + more * gain * share / BRIGHTEST_SHADE);
    vec3 to_shade = matte_albedo(s) * diffuse * (gain - 1.0);
    vec3 to_all = light * (ADAPTED_GAIN * adapted);
    float room = room_for(to_shade);
    return to_shade * mix(vec3(1.0), SHADE_BALANCE, room * room) * room + to_all * room_for(to_all);
}

// `light` is the surface's own, and `air` is what lies between.
vec3 dehazing(vec3 light, haze air, daylight day) {
    if (!HAS(FEATURE_ATMOSPHERE))
        return vec3(0.0);
    float share = DEHAZED_SHARE * ramp(log(DEHAZED_ALTITUDES), log(max(frame.shot.altitude, 1.0)));
    share *= min(MOST_SKIES * day.sky.b / max(air.light.b, 1e-20), 1.0) *
             ramp(vec2(0.25, 0.85), air.through.g);
    return share * (light * (1.0 - air.through) - air.light);
}

// All of it, at the eye. `opening` is what shade_opening() gave.
vec3 retouch_of(seen s, vec3 opening, weather_before weather, daylight day) {
    if (s.ids.x == ID_SKY)
        return vec3(0.0);
    vec3 opened = s.ids.x != ID_WATER ? opening * weather.air.through : vec3(0.0);
    return (opened + dehazing(s.light, weather.air, day)) * weather.clouds.through;
}

// Returns the mean of this sample and those before it.
vec3 mean_retouch(ivec2 pixel, vec3 retouch) {
    if (!HAS(FEATURE_RADIANCE) || frame.picture.keeps_retouch == 0u)
        return retouch;
    pairs_out means = pairs_out(frame.picture.retouch);
    uint index = output_index(pixel);
    uvec2 halves = frame.shot.sample_index > 0u ? means.at[index] : uvec2(0u);
    vec3 mean = vec3(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y).x);
    mean += (retouch * frame.shot.light_scale - mean) / float(frame.shot.sample_index + 1u);
    mean = clamp(mean, -LARGEST_HALF, LARGEST_HALF);
    means.at[index] = uvec2(packHalf2x16(mean.rg), packHalf2x16(vec2(mean.b, 0.0)));
    return mean / frame.shot.light_scale;
}

#endif
