#version 460
// Doubles the width and height of one output. A thread takes one pixel, and writes four. Light is
// interpolated, and all else is repeated, so that ids and depths stay true ones.
#include "vulkan/shot/common.glsl"

layout(local_size_x = IMAGE_GROUP_SIDE, local_size_y = IMAGE_GROUP_SIDE) in;
PUSH_CONSTANTS(enlarge_push);

// Of a parabola through three pixels, a quarter of a pixel before the middle one.
const vec3 WEIGHTS = vec3(5.0, 30.0, -3.0) / 32.0;

uint first_word_of(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), image_size() - 1);
    return uint(pixel.y * image_size().x + pixel.x) * push.words;
}

uvec3 load(ivec2 pixel) {
    uint first = first_word_of(pixel);
    uvec3 value;
    [[unroll]] for (uint k = 0u; k < 3u; k++) {
        value[k] = words(push.from).at[first + min(k, push.words - 1u)];
    }
    return value;
}

void store(ivec2 pixel, uvec3 value) {
    if (pixel.x >= int(push.width) || pixel.y >= int(push.height))
        return;
    uint first = (uint(pixel.y) * push.width + uint(pixel.x)) * push.words;
    [[unroll]] for (uint k = 0u; k < 3u; k++) {
        if (k < push.words)
            words_out(push.to).at[first + k] = value[k];
    }
}

// Light takes one word as bytes, two as halves, or three as floats.
vec3 light_at(ivec2 pixel) {
    uvec3 bits = load(pixel);
    if (push.words == 1u)
        return unpackUnorm4x8(bits.x).rgb;
    if (push.words == 2u)
        return vec3(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y).x);
    return uintBitsToFloat(bits);
}

uvec3 bits_of_light(vec3 light) {
    if (push.words == 1u)
        return uvec3(packUnorm4x8(vec4(light, 1.0)));
    if (push.words == 2u)
        return uvec3(packHalf2x16(light.rg), packHalf2x16(vec2(light.b, 1.0)), 0u);
    return floatBitsToUint(light);
}

void interpolate(ivec2 pixel) {
    mat3 rows[3];
    vec3 least = vec3(FAR_AWAY);
    vec3 most = vec3(0.0);
    [[unroll]] for (int k = 0; k < 9; k++) {
        vec3 light = light_at(pixel + ivec2(k % 3, k / 3) - 1);
        rows[k / 3][k % 3] = light;
        least = min(least, light);
        most = max(most, light);
    }
    [[unroll]] for (int k = 0; k < 4; k++) {
        ivec2 quarter = ivec2(k % 2, k / 2);
        vec3 across = quarter.x == 0 ? WEIGHTS : WEIGHTS.zyx;
        vec3 down = quarter.y == 0 ? WEIGHTS : WEIGHTS.zyx;
        vec3 light = mat3(rows[0] * across, rows[1] * across, rows[2] * across) * down;
        // The parabola overshoots at an edge.
        store(2 * pixel + quarter, bits_of_light(clamp(light, least, most)));
    }
}

void repeat(ivec2 pixel) {
    uvec3 value = load(pixel);
    if (push.holds == HOLDS_PIXELS)
        value = floatBitsToUint(2.0 * uintBitsToFloat(value));
    [[unroll]] for (int k = 0; k < 4; k++) {
        store(2 * pixel + ivec2(k % 2, k / 2), value);
    }
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (push.holds == HOLDS_LIGHT)
        interpolate(pixel);
    else
        repeat(pixel);
}
