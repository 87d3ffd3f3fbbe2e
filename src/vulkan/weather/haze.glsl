// The air and the fog along a ray, under the clouds.
#ifndef VULKAN_WEATHER_HAZE_GLSL
#define VULKAN_WEATHER_HAZE_GLSL

#include "vulkan/weather/fog.glsl"

const float SHELTERED_AIR =
    3e4; // metres: the most of a ray under clouds that its shelter is judged by
const float GLOW_UNDER_CLOUD = 0.56; // the mean radiance there, over that of the undersides

// The part of a ray that is lower than the middle of the lowest clouds. It may be empty.
vec2 ranges_under_clouds(stretch ray) {
    gpu_cloud_layer layer = frame.weather.layers[0];
    crossing under =
        cross_sphere(ray.start, ray.along, power_against(layer.base + 0.3 * layer.depth));
    float start = max(under.enter, ray.near);
    return vec2(start, max(min(min(under.leave, ray.far), start + SHELTERED_AIR), start));
}

// `under` is what cloud_light_in_air() gives, and `sunlit` is the share of the haze that the sun
// reaches.
shelter shelter_of(vec4 under, float sunlit) {
    vec2 heights = frame.weather.layers[0].base + vec2(0.6, 0.1) * frame.weather.layers[0].depth;
    return shelter(heights, sunlit, under.a, under.rgb);
}

// The radiance that clouds add to the air under them, and the share of the clear sky that they
// leave.
vec4 cloud_light_in_air(stretch ray) {
    vec2 under = HAS(FEATURE_CLOUDS) ? ranges_under_clouds(ray) : vec2(0.0);
    if (under.y <= under.x)
        return vec4(0.0, 0.0, 0.0, 1.0);
    float base = frame.weather.layers[0].base;
    vec3 p = ray.start + ray.along * mix(under.x, under.y, 0.3);
    daylight day = daylight_at(p, base);
    vec3 own_glow = day.overcast;
    day = under_clouds(day, 0u, p, min(fine_height_at(p), base), 0,
                       max(footprint_of(p), 0.2 * (under.y - under.x)));
    return vec4(max(day.overcast - own_glow, 0.0) * GLOW_UNDER_CLOUD, day.clear);
}

// Puts a thin veil into a ray. `before` is the haze up to the veil, and `whole` is that of the
// whole ray without it.
haze with_veil(haze whole, haze before, vec3 light, float through) {
    return haze(before.through * light + (1.0 - through) * before.light + through * whole.light,
                whole.through * through);
}

haze haze_along(stretch ray, shelter over) {
    haze whole = air_along(ray, over);
    if (!HAS(FEATURE_FOG))
        return whole;
    // The two fogs are one veil, at their mean range.
    fog_sum both = fog_sum(vec3(0.0), 1.0, 0.0);
    float weights = 1e-9;
    for (uint k = 0u; k < FOGS; k++) {
        fog_sum one = fog_along(frame.weather.fogs[k], ray, over.sun);
        float weight = -log(max(one.through, 1e-6));
        both.light += one.light / max(1.0 - one.through, 1e-6) * weight;
        both.range += (one.range - ray.near) * weight;
        both.through *= one.through;
        weights += weight;
    }
    if (both.through == 1.0)
        return whole;
    ray.far = ray.near + both.range / weights;
    return with_veil(whole, air_along(ray, over), both.light / weights * (1.0 - both.through),
                     both.through);
}

// From the eye to a point.
stretch stretch_to(vec3 p) {
    vec3 along = is_parallel() ? frame.shot.ahead : normalize(p - frame.shot.eye + 1e-12);
    return stretch(p - along * dot(p, along), along, dot(frame.shot.eye, along), dot(p, along));
}

#endif
