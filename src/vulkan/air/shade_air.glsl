// The air along a pixel's ray, and the light that reaches the ground through it.
#include "vulkan/air/air.glsl"
#include "vulkan/shot/spheres.glsl"

// From `start` to `end` along a unit ray from `origin`, in steps that are finest at `lowest`.
void march(vec3 origin, vec3 along, float start, float lowest, float end, int steps, inout vec3 light, inout vec3 through) {
    vec2 phase = phases(dot(along, frame.sun.xyz));
    int before = lowest <= start ? 0 : lowest >= end ? steps : clamp(int(float(steps) * (lowest - start) / (end - start) + 0.5), 1, steps - 1);
    int k = 0;
    do {
        vec3 s = (float(k - before) + vec3(0.0, 0.5, 1.0)) / float(k < before ? before : steps - before);
        vec3 t = lowest + s * s * (k < before ? start - lowest : end - lowest);
        float sun_cosine, height = height_of(origin + along * t.y, sun_cosine);
        scatter_step(height, sun_cosine, phase, t.z - t.x, light, through);
    } while (++k < steps);
}

// `range` is infinite for the sky.
vec3 through_air(vec3 radiance, vec3 along, float range) {
    vec2 inside = cross_sphere(along, power_against(air_top()));
    float start = max(inside.x, 0.0), end = min(min(inside.y, range), is_flat() ? start + 5e5 : 1e30);
    if (end <= start) return radiance;
    float lowest = clamp(is_flat() ? (along.z < 0.0 ? end : start) : -dot(frame.eye.xyz, along), start, end);
    int steps = clamp(int(sqrt((end - start) / frame.mie.w) * 1.1), 2, 14);
    vec3 light = vec3(0.0), through = vec3(1.0);
    march(vec3(0.0), along, start, lowest, end, steps, light, through);
    return radiance * through + light;
}

// What falls on a point: the sun's light, and the sky's mean radiance.
struct daylight {
    vec3 sun, sky, up;
};

daylight daylight_at(vec3 p, float height) {
    vec3 up = up_at(p);
    float cosine = dot(up, frame.sun.xyz);
    if (HAS(FEATURE_ATMOSPHERE)) return daylight(sky_table(SKY_TRANSMITTANCE, height, cosine), sky_table(SKY_IRRADIANCE, height, cosine) + 2e-5, up);
    // With no air, a plain sky keeps shadows readable. On a moon only the lit ground fills them.
    float day = smoothstep(-0.2, 0.4, cosine), risen = is_flat() ? step(0.0, cosine) : smoothstep(-0.12, -0.08, cosine);
    return daylight(vec3(risen), (HAS(FEATURE_REGOLITH) ? vec3(0.012) : vec3(0.11, 0.14, 0.19)) * (day + 0.01), up);
}

// The sky as mirrored at a point near the ground.
vec3 sky_toward(vec3 p, vec3 along, daylight day) {
    if (!HAS(FEATURE_ATMOSPHERE)) return day.sky;
    float rise = max(dot(along, day.up), 0.0), b = air_radius() * rise;
    float span = is_flat() ? min(air_top() * 0.4 / (rise + 1e-3), 3e5) : sqrt(b * b + air_top() * 0.8 * air_radius()) - b;
    vec3 light = vec3(0.0), through = vec3(1.0);
    march(p, along, 0.0, 0.0, span, 5, light, through);
    return light;
}

vec3 sun_disc(vec3 along) {
    const float RADIUS = 0.00465;
    float pixel = frame.views[0].size.z, wide = max(RADIUS, pixel);
    return vec3(saturate((wide - length(along - frame.sun.xyz)) / pixel + 0.5) / (wide * wide));
}
