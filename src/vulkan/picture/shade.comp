#version 460
// All shading, once a pixel, from the visibility buffer. Each stage is in its own part's folder.
#include "vulkan/shot/common.glsl"

#include "vulkan/bounce/ambient.glsl"
#include "vulkan/exact/traced.glsl"
#include "vulkan/glints/glints.glsl"
#include "vulkan/light/reflectance.glsl"
#include "vulkan/light/shadows.glsl"
#include "vulkan/night/night_map.glsl"
#include "vulkan/picture/develop.glsl"
#include "vulkan/picture/outputs.glsl"
#include "vulkan/picture/retouch.glsl"
#include "vulkan/picture/seen.glsl"
#include "vulkan/water/shade_water.glsl"
#include "vulkan/weather/veils.glsl"
#include "vulkan/weather/wet_or_white.glsl"

layout(local_size_x = SHADE_GROUP_WIDTH, local_size_y = SHADE_GROUP_HEIGHT) in;
#include "vulkan/lamps/shared_lamps.glsl"

// The light that leaves the ground or a prop toward the eye, and what the picture adds to it.
vec3 lit(ivec2 pixel, surface found, seen s, daylight day, out vec3 opening) {
    ambient around = HAS(FEATURE_EXACT) ? traced_ambient(pixel)
                                        : ambient_at(found, s.point, -s.along, day); // bounce
    vec3 light = reflected(found, -s.along, day, around, s.sunlit);                  // light
    opening = shade_opening(found, s.range, light, day, around.diffuse);
    return light + glow_of_cities(s, day.up); // night
}

void main() {
    // Threads past the edge shade its last pixel, and leave only before they write. That keeps the
    // uniforms outside any branch.
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), image_size() - 1);

    seen s = sky_at(pixel);
    surface found = matte_surface(vec3(0.0), vec3(0.0), NO_NODE, 0.0);
    if (is_covered(pixel))
        found = shown_surface_at(pixel, s); // ground, props
    if (HAS(FEATURE_WET_OR_WHITE) && s.ids.x != ID_SKY)
        found = wet_or_white(found, s, up_at(s.point)); // weather
    vec3 of_lamps = shared_lamplight(found, s);         // lamps
    float to_water = water_range(s);
    s.sunlit = sunlit_share(s, found, to_water); // horizon, light
    if (HAS(FEATURE_EXACT) && to_water == FAR_AWAY)
        s.sunlit *= traced_sun_past_props(pixel); // exact
    float past_ground_and_props = s.sunlit;
    s.sunlit = with_moon_shadows(s.sunlit);

    daylight day;
    if (min(s.range, to_water) < FAR_AWAY)
        day = daylight_on(s, to_water); // air, weather
    vec3 opening = vec3(0.0);
    if (s.ids.x != ID_SKY)
        s.light = lit(pixel, found, s, day, opening) + of_lamps;
    s = with_water(s, to_water, found.caster, day); // water

    float cloud_opacity = 0.0;
    vec3 retouch = vec3(0.0);
    vec3 light;
    if (eye_is_under_water()) {
        light = through_water(s);
    } else {
        weather_before weather = weather_at(pixel, s); // air, weather
        light = through_weather(s.light, weather);
        cloud_opacity = 1.0 - weather.clouds.through.x;
        retouch = retouch_of(s, opening, weather, day);
    }
    float unsteady = cloud_opacity;
    light = with_glints(pixel, light, unsteady); // glints

    bool is_by_moon = HAS(FEATURE_NIGHT) && frame.shot.moon_shadows > 0.0 && s.ids.x != ID_SKY;
    s.sunlit = is_by_moon || is_turned_from_sun(s, found) ? 0.0 : past_ground_and_props;
    if (!has_ray(s)) {
        s = nothing_at(pixel);
        light = vec3(0.0);
        retouch = vec3(0.0);
        cloud_opacity = 0.0;
    }

    if (pixel != ivec2(gl_GlobalInvocationID.xy))
        return;
    write_geometry(pixel, s, cloud_opacity);
    light = write_radiance(pixel, light);
    develop(pixel, max(light + mean_retouch(pixel, retouch), 0.0), unsteady);
}
