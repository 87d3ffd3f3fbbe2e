// A drawn chunk, its triangles, and its vertices as pose.comp left them.
#include "vulkan/ground/tile.glsl"

layout(binding = BINDING_LISTS) uniform usamplerBuffer lists;
layout(binding = BINDING_POSED) uniform samplerBuffer posed;

// Chunks come first in the lists.
gpu_chunk drawn_chunk(uint index) {
    int at = 4 * int(index);
    uvec4 last = texelFetch(lists, at + 3);
    return gpu_chunk(uintBitsToFloat(texelFetch(lists, at)), uintBitsToFloat(texelFetch(lists, at + 1)),
                     uintBitsToFloat(texelFetch(lists, at + 2)), last.x, last.y, last.z, last.w);
}

// The position, and the height.
vec4 posed_vertex(uint chunk, uint vertex) { return texelFetch(posed, int(chunk * CHUNK_VERTICES + vertex)); }

mat3x4 posed_triangle(uint chunk, uint triangle) {
    uint packed = topology_word(TOPOLOGY_CORNERS + triangle);
    return mat3x4(posed_vertex(chunk, byte_of(packed, 0u)), posed_vertex(chunk, byte_of(packed, 1u)), posed_vertex(chunk, byte_of(packed, 2u)));
}

// Where a triangle's corners lie in their chunk.
mat3x2 triangle_weights(uint triangle) {
    uint packed = topology_word(TOPOLOGY_PLACES + triangle);
    return mat3x2(uvec2(packed, packed >> 5u) & 31u, uvec2(packed >> 10u, packed >> 15u) & 31u, uvec2(packed >> 20u, packed >> 25u) & 31u) * (1.0 / float(CHUNK_RES));
}

vec2 weights_in_parent(gpu_chunk chunk, vec2 w) {
    uint child = byte_of(chunk.flags, 0u);
    return 0.5 * (child == 3u ? vec2(1.0 - w.y, w.x + w.y) : w + vec2(child == 1u, child == 2u));
}

bool chunk_has_holes(gpu_chunk chunk) { return byte_of(chunk.flags, 2u) != 0u; }

bool in_hole(uint slot, vec2 weights) {
    uvec2 ij = uvec2(clamp(weights, 0.0, 1.0) * float(CHUNK_TILE_RES) + 0.5);
    ij.y = min(ij.y, CHUNK_TILE_RES - ij.x);
    return (tile_texel(slot, CHUNK_TILE_RES, ij).x & TEXEL_HOLE) != 0u;
}
