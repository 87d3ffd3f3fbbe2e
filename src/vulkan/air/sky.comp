#version 460
// Fills one of the atmosphere's tables; each needs the ones before it.
#include "vulkan/shot/common.glsl"
#include "vulkan/air/air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = BINDING_SKY_STORAGE, rgba16f) uniform writeonly image2DArray table;

const float GROUND_ALBEDO = 0.15;

// A ray from `height`, with z up there.
struct path {
    vec3 origin, direction;
    float span;
    bool grounded;
};

path path_from(float height, vec3 direction) {
    float r = air_radius() + height, b = r * direction.z;
    float ground = b * b - height * (r + air_radius()), top = b * b + (air_top() - height) * (r + air_radius() + air_top());
    bool grounded = b < 0.0 && ground > 0.0;
    return path(vec3(0.0, 0.0, r), direction, grounded ? -b - sqrt(ground) : sqrt(max(top, 0.0)) - b, grounded);
}

// Step k of `count`, finest where the air is thickest. Gives the step's length.
float step_along(path p, int k, int count, vec3 sun, out float height, out float sun_cosine) {
    vec3 t = (float(k) + vec3(0.0, 0.5, 1.0)) / float(count);
    t = p.span * (p.grounded ? t * (2.0 - t) : t * t);
    vec3 position = p.origin + p.direction * t.y;
    height = length(position) - air_radius();
    sun_cosine = dot(normalize(position), sun);
    return t.z - t.x;
}

vec3 spiral(int k, int count, float z) {
    float angle = 2.39996323 * float(k);
    return vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z);
}

vec3 transmittance(float height, float cosine) {
    // The sun's disc sinks behind the horizon over about half a degree.
    float horizon = horizon_cosine(height), risen = smoothstep(-0.005, 0.005, cosine - horizon), at, unused;
    cosine = max(cosine, horizon + 1e-4);
    path p = path_from(height, vec3(sqrt(max(0.0, 1.0 - cosine * cosine)), 0.0, cosine));
    vec3 depth = vec3(0.0);
    for (int k = 0; k < 64; k++) {
        float span = step_along(p, k, 64, vec3(0.0), at, unused);
        depth += air_at(at).extinction * span;
    }
    return exp(-depth) * risen;
}

vec3 multiple_scattering(float height, vec3 sun) {
    const int DIRECTIONS = 20, STEPS = 10;
    vec3 second = vec3(0.0), returned = vec3(0.0);
    for (int d = 0; d < DIRECTIONS; d++) {
        path p = path_from(height, spiral(d, DIRECTIONS, 1.0 - (2.0 * float(d) + 1.0) / float(DIRECTIONS)));
        vec3 through = vec3(1.0);
        float at, sun_cosine;
        for (int k = 0; k < STEPS; k++) {
            float span = step_along(p, k, STEPS, sun, at, sun_cosine);
            air a = air_at(at);
            vec3 kept = exp(-a.extinction * span), scattered = through * (a.rayleigh + a.mie) * (1.0 - kept) / max(a.extinction, 1e-20);
            second += scattered * sky_table(SKY_TRANSMITTANCE, at, sun_cosine) / (4.0 * PI);
            returned += scattered;
            through *= kept;
        }
        if (p.grounded) second += through * sky_table(SKY_TRANSMITTANCE, 0.0, sun_cosine) * max(sun_cosine, 0.0) * (GROUND_ALBEDO / PI);
    }
    return second / max(float(DIRECTIONS) - returned, 0.5);
}

// The mean radiance of the sky over level ground, weighted by the cosine.
vec3 sky_light(float height, vec3 sun) {
    const int DIRECTIONS = 20, STEPS = 8;
    vec3 light = vec3(0.0);
    for (int d = 0; d < DIRECTIONS; d++) {
        path p = path_from(height, spiral(d, DIRECTIONS, sqrt((float(d) + 0.5) / float(DIRECTIONS))));
        // So few directions would sample the glow around the sun unevenly, so it is spread out.
        vec2 phase = vec2(phases(dot(p.direction, sun)).x, 0.13);
        vec3 through = vec3(1.0);
        float at, sun_cosine;
        for (int k = 0; k < STEPS; k++) {
            float span = step_along(p, k, STEPS, sun, at, sun_cosine);
            scatter_step(at, sun_cosine, phase, span, light, through);
        }
    }
    return light / float(DIRECTIONS);
}

void main() {
    float height, cosine;
    sky_table_place(gl_GlobalInvocationID.xy, height, cosine);
    vec3 sun = vec3(sqrt(max(0.0, 1.0 - cosine * cosine)), 0.0, cosine), value;
    if (push.first == SKY_TRANSMITTANCE) value = transmittance(height, cosine);
    else if (push.first == SKY_SCATTERING) value = multiple_scattering(height, sun);
    else value = sky_light(height, sun);
    imageStore(table, ivec3(gl_GlobalInvocationID.xy, push.first), vec4(value, 0.0));
}
