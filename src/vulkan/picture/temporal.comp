#version 460
// Temporal antialiasing: blends in where each pixel was last frame, held to the colours around it
// now (Karis, "High Quality Temporal Supersampling", 2014). Mode 1 then copies the result out.
#include "vulkan/shot/common.glsl"
#include "vulkan/raster/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ivec2 size;

uint index_of(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), size - 1);
    return uint(pixel.y * size.x + pixel.x);
}

vec3 history_at(uvec2 buffer_address, ivec2 pixel) {
    uint packed = words_out(buffer_address).at[index_of(pixel)];
    return vec3(packed & 2047u, packed >> 11u & 2047u, packed >> 22u) / vec3(2047.0, 2047.0, 1023.0);
}

// Catmull-Rom, which keeps a moving picture sharp.
vec3 history_near(vec2 place) {
    vec2 cell = floor(place - 0.5), f = place - 0.5 - cell;
    vec2 weights[4] = vec2[](f * (f * (1.0 - 0.5 * f) - 0.5), f * f * (1.5 * f - 2.5) + 1.0, f * (f * (2.0 - 1.5 * f) + 0.5), f * f * (0.5 * f - 0.5));
    vec3 sum = vec3(0.0);
    [[unroll]] for (int k = 0; k < 16; k++) sum += weights[k % 4].x * weights[k / 4].y * history_at(frame.history, ivec2(cell) + ivec2(k % 4 - 1, k / 4 - 1));
    return sum;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    size = ivec2(frame.views[0].size.xy);
    if (any(greaterThanEqual(pixel, size))) return;
    if (push.mode == 1u) {
        words_out(frame.colour).at[index_of(pixel)] = packUnorm4x8(vec4(history_at(frame.next_history, pixel), 1.0));
        return;
    }
    vec3 colour = unpackUnorm4x8(words_out(frame.colour).at[index_of(pixel)]).rgb, low = colour, high = colour;
    float nearest = 0.0;
    [[unroll]] for (int k = 0; k < 9; k++) {
        ivec2 beside = clamp(pixel + ivec2(k % 3 - 1, k / 3 - 1), ivec2(0), size - 1);
        vec3 other = unpackUnorm4x8(words_out(frame.colour).at[index_of(beside)]).rgb;
        low = min(low, other), high = max(high, other), nearest = max(nearest, depth_at(beside));
    }
    vec3 before = place_before(vec2(pixel) + 0.5, nearest / NEAR_PLANE);
    if (frame.history_valid != 0u && before.z > 0.0 && before.xy == clamp(before.xy, vec2(0.0), vec2(size)))
        colour = mix(clamp(history_near(before.xy), low, high), colour, 0.12);
    uvec3 q = uvec3(colour * vec3(2047.0, 2047.0, 1023.0) + 0.5);
    words_out(frame.next_history).at[index_of(pixel)] = q.x | q.y << 11u | q.z << 22u;
}
