// The air along a pixel's ray, and the light that reaches the ground through it.
#ifndef VULKAN_AIR_SHADE_AIR_GLSL
#define VULKAN_AIR_SHADE_AIR_GLSL

#include "vulkan/air/air.glsl"
#include "vulkan/shot/surface.glsl"

// A ray's steps grow with the root of its length in Mie's scale heights.
const float STEP_GAIN = 1.1;
const int FEWEST_STEPS = 2;
const int MOST_STEPS = 14;
const float LONGEST_FLAT_RAY = 5e5; // metres

const int MIRRORED_STEPS = 5;
const float MIRRORED_AIR = 0.4; // the share of the air's height that a mirrored ray crosses
const float LONGEST_FLAT_MIRRORED_RAY = 3e5;
const float LEAST_MIRRORED_RISE = 1e-3;

const float STARLIGHT = 2e-5;

// With no air, a plain sky keeps shadows readable. On a moon only the lit ground fills them.
const vec3 PLAIN_SKY = vec3(0.11, 0.14, 0.19);
const vec3 MOON_FILL = vec3(0.012);
const float NIGHT_SHARE = 0.01;
const vec2 PLAIN_DAWN = vec2(-0.2, 0.4); // cosines of the sun's angle from the zenith
const vec2 PEAKS_CATCH_SUN = vec2(-0.12, -0.08);

// From `start` to `end` along a unit ray from `origin`, in steps that are finest at `lowest`.
void march(vec3 origin, vec3 along, float start, float lowest, float end, int steps,
           inout vec3 light, inout vec3 through) {
    phase_functions phase = phases(dot(along, frame.shot.sun));
    int falling; // the steps before the lowest point
    if (lowest <= start)
        falling = 0;
    else if (lowest >= end)
        falling = steps;
    else
        falling = clamp(int(float(steps) * (lowest - start) / (end - start) + 0.5), 1, steps - 1);
    int k = 0;
    do {
        // The step's start, middle and end.
        vec3 s = (float(k - falling) + vec3(0.0, 0.5, 1.0)) /
                 float(k < falling ? falling : steps - falling);
        vec3 t = lowest + s * s * (k < falling ? start - lowest : end - lowest);
        float sun_cosine;
        float height = height_and_sun_at(origin + along * t.y, sun_cosine);
        scatter_step(height, sun_cosine, phase, t.z - t.x, light, through);
        k++;
    } while (k < steps);
}

// Where the ray meets the true ground. From orbit a mesh may lie kilometres under it, in the
// thickest air, and its triangles would show in the haze.
float range_to_true_ground(seen s) {
    float cosine = abs(dot(s.along, up_at(s.point)));
    float root = sqrt(cosine * cosine + 2.0 * s.sag / air_radius());
    return s.range - 2.0 * s.sag / max(cosine + root, 1e-9);
}

// The light that reaches the eye from what it sees.
vec3 through_air(seen s) {
    if (!HAS(FEATURE_ATMOSPHERE))
        return s.light;
    crossing in_air = cross_sphere(s.ray.start, s.along, power_against(frame.air.top));
    float start = max(in_air.enter, s.eye_range);
    float end = min(in_air.leave, range_to_true_ground(s));
    // Of a long ray over flat ground, the part in the thickest air is kept.
    if (is_flat() && s.along.z < 0.0 && s.range < FAR_AWAY)
        start = max(start, end - LONGEST_FLAT_RAY);
    else if (is_flat())
        end = min(end, start + LONGEST_FLAT_RAY);
    if (end <= start)
        return s.light;
    float lowest_over_flat = s.along.z < 0.0 ? end : start;
    float lowest_over_globe = -dot(frame.shot.from_centre + s.ray.start, s.along);
    float lowest = clamp(is_flat() ? lowest_over_flat : lowest_over_globe, start, end);
    int steps = clamp(int(sqrt((end - start) / frame.air.mie_height) * STEP_GAIN), FEWEST_STEPS,
                      MOST_STEPS);
    vec3 light = vec3(0.0);
    vec3 through = vec3(1.0);
    march(s.ray.start, s.along, start, lowest, end, steps, light, through);
    return s.light * through + light;
}

// What falls on a point.
struct daylight {
    vec3 sun;
    vec3 sky; // its mean radiance
    vec3 up;
};

daylight daylight_at(vec3 p, float height) {
    vec3 up = up_at(p);
    float cosine = dot(up, frame.shot.sun);
    if (HAS(FEATURE_ATMOSPHERE))
        return daylight(sky_table(SKY_TRANSMITTANCE, height, cosine),
                        sky_table(SKY_IRRADIANCE, height, cosine) + STARLIGHT, up);
    float day = ramp(PLAIN_DAWN, cosine);
    float risen = is_flat() ? step(0.0, cosine) : ramp(PEAKS_CATCH_SUN, cosine);
    // Mesa 22.3 misreads a choice between two constant vectors.
    vec3 fill = mix(PLAIN_SKY, MOON_FILL, float(HAS(FEATURE_REGOLITH)));
    return daylight(vec3(risen), fill * (day + NIGHT_SHARE), up);
}

// The sky as mirrored at a point near the ground.
vec3 sky_toward(vec3 p, vec3 along, daylight day) {
    if (!HAS(FEATURE_ATMOSPHERE))
        return day.sky;
    float rise = max(dot(along, day.up), 0.0);
    float b = air_radius() * rise;
    float span;
    if (is_flat())
        span = min(frame.air.top * MIRRORED_AIR / (rise + LEAST_MIRRORED_RISE),
                   LONGEST_FLAT_MIRRORED_RAY);
    else
        span = sqrt(b * b + frame.air.top * (2.0 * MIRRORED_AIR) * air_radius()) - b;
    vec3 light = vec3(0.0);
    vec3 through = vec3(1.0);
    march(p, along, 0.0, 0.0, span, MIRRORED_STEPS, light, through);
    return light;
}

// The sun's radiance along a unit ray, above the air. It is spread over a pixel at least.
vec3 sun_disc(vec3 along) {
    float pixel = is_parallel() ? frame.shot.sun_radius : VIEW(CAMERA_VIEW).pixel_size;
    // A flat picture's pixels cover smaller angles off its axis.
    pixel *= depth_is_range() ? 1.0 : dot(along, frame.shot.ahead);
    float radius = max(frame.shot.sun_radius, pixel);
    return vec3(saturate((radius - length(along - frame.shot.sun)) / pixel + 0.5) /
                (radius * radius));
}

#endif
