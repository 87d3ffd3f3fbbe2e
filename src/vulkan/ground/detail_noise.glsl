// Noise that is fixed to the world, for detail finer than a tile's texels. It is in three
// dimensions, so it neither repeats visibly nor stretches on cliffs.
#ifndef VULKAN_GROUND_DETAIL_NOISE_GLSL
#define VULKAN_GROUND_DETAIL_NOISE_GLSL

#include "vulkan/shot/common.glsl"

const mat3 DETAIL_TURN = mat3(DETAIL_TURN_ROWS);

struct noise_value {
    float value; // from -1 to 1
    vec3 gradient;
};

// From -1 to 1.
vec4 hash_to_unit(uvec4 keys) {
    const float TWO_TO_THE_31 = 2147483648.0;
    return vec4(ivec4((keys ^ keys >> 15u) * 0x2c1b3c6du)) / TWO_TO_THE_31;
}

// Value noise, whose lattice repeats every `period` cells.
noise_value lattice_noise(vec3 p, uint period) {
    const uvec3 PRIMES = uvec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    vec3 cell = floor(p);
    vec3 f = p - cell;
    vec3 w = f * f * (3.0 - 2.0 * f);
    vec3 slope = 6.0 * f * (1.0 - f);

    // A vec4 is the cell's four corners in x and y.
    uvec3 low = (uvec3(ivec3(cell)) % period) * PRIMES;
    uvec3 high = (uvec3(ivec3(cell) + 1) % period) * PRIMES;
    uvec4 plane = uvec4(low.x, high.x, low.x, high.x) ^ uvec4(low.yy, high.yy);
    vec4 below = hash_to_unit(plane ^ low.z);
    vec4 above = hash_to_unit(plane ^ high.z);
    vec4 level = mix(below, above, w.z);
    vec4 rise = above - below;

    vec2 row = mix(level.xy, level.zw, w.y);
    vec2 rise_row = mix(rise.xy, rise.zw, w.y);
    vec2 across = level.zw - level.xy;
    vec3 differences =
        vec3(row.y - row.x, mix(across.x, across.y, w.x), mix(rise_row.x, rise_row.y, w.x));
    return noise_value(mix(row.x, row.y, w.x), slope * differences);
}

// One of the octaves of detail. `turned` is a position times DETAIL_TURN, and the gradient is in
// those axes too.
noise_value detail_noise(gpu_lattice octave, vec3 turned) {
    return lattice_noise(octave.eye + turned * octave.scale, DETAIL_PERIOD);
}

#endif
