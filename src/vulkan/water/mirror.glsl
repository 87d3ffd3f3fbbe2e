// The land as water mirrors it. A ray follows the tiles that cast the ground's shadows, so it also
// finds land that is out of the picture. Props are not mirrored, but for the tint of their canopy.
#ifndef VULKAN_WATER_MIRROR_GLSL
#define VULKAN_WATER_MIRROR_GLSL

#include "vulkan/horizon/tile_surface.glsl"
#include "vulkan/weather/daylight.glsl"

const int MIRRORED_STEPS = 5;
const float STEEPEST_MIRRORED = 1.5;         // a tangent
const float FARTHEST_MIRRORED = 4e4;         // metres
const vec2 MIRROR_SHOWS = vec2(120.0, 60.0); // metres a pixel
const float LEAST_BLUR = 0.003;              // radians
const float MIRRORED_CLEARANCE = 0.3; // metres, and as many pixels: the ray starts above the water
const float MIRRORED_HAZE = 5e4;      // metres, over which land fades into the sky

// Without shadows.
vec3 light_of_land(uint node, vec4 point, daylight day) {
    surface land = tile_surface(node, point, day.up);
    return land.albedo * (day.sun * max(dot(land.normal, frame.shot.sun), 0.0) + day.sky);
}

// What is seen along a ray that leaves the water at `p`, and spreads by `blur` radians each way.
// `node` is a caster that holds `p`, or NO_NODE.
vec3 mirrored_light(vec3 p, uint node, vec3 along, float blur, float footprint, daylight day) {
    vec3 sky = sky_with_clouds(p, along, blur, day, MIRRORED_STEPS);
    float sine = dot(along, day.up);
    vec3 level = along - day.up * sine;
    float tangent = sine / max(length(level), 1e-6);
    if (!HAS(FEATURE_SHADOWS) || tangent > STEEPEST_MIRRORED || footprint > MIRROR_SHOWS.x)
        return sky;

    blur = min(blur + LEAST_BLUR, 0.9 * tangent);
    track t;
    t.start = point_under(p, day.up);
    t.toward = vec4(normalize(level), 0.0);
    t.height = precise_height(p, day.up) + MIRRORED_CLEARANCE * (1.0 + footprint);
    t.run = MIRRORED_CLEARANCE + footprint;
    t.horizon = tangent - blur;
    t.peak_node = NO_NODE;
    t.peak_run = 0.0;
    float lowest = t.horizon;
    follow(t, node != NO_NODE ? node : root_under(t.start), FARTHEST_MIRRORED, tangent + blur,
           frame.horizon.tolerance);
    if (t.peak_node == NO_NODE)
        return sky;
    float share = saturate((t.horizon - lowest) / (2.0 * blur)) * ramp(MIRROR_SHOWS, footprint);
    if (HAS(FEATURE_ATMOSPHERE))
        share *= exp(-t.peak_run / MIRRORED_HAZE);
    return mix(sky, light_of_land(t.peak_node, t.start + t.toward * t.peak_run, day), share);
}

#endif
