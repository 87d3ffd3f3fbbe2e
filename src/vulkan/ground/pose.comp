#version 460
// Morphs each drawn chunk's vertices, hangs its skirts, and places it relative to the eye, once for
// the rasterisers and for shading.
#include "vulkan/shot/common.glsl"
#include "vulkan/ground/terrain.glsl"

layout(local_size_x = FLAT_THREADS) in;
layout(binding = BINDING_VERTEX_POOL, rgba32f) uniform readonly image2D vertex_pool;

// The offset from the chunk's anchor, and the height above it.
vec4 pool_vertex(uint slot, uint index) {
    uint texel = slot * CHUNK_VERTICES + index;
    return imageLoad(vertex_pool, ivec2(texel % VERTEX_POOL_WIDTH, texel / VERTEX_POOL_WIDTH));
}

void main() {
    uint at = min(flat_index(), push.count - 1u), number = at / CHUNK_VERTICES, index = at - number * CHUNK_VERTICES;
    gpu_chunk chunk = drawn_chunk(number);
    uint record = topology_word(index), edge = byte_of(record, 2u);
    uvec2 ij = uvec2(byte_of(record, 0u), byte_of(record, 1u));
    vec4 own = pool_vertex(chunk.slot, grid_index(CHUNK_RES, ij));
    precise vec4 p = vec4(chunk.anchor.xyz, chunk.skirts.w) + own;
    if (chunk.anchor.w < 1.0) {
        // It lies on one of the parent's vertices, or midway along one of its edges.
        uvec2 twice = uvec2(weights_in_parent(chunk, vec2(ij) / float(CHUNK_RES)) * float(2u * CHUNK_RES));
        uvec2 odd = twice & 1u;
        vec4 a = pool_vertex(chunk.parent_slot, grid_index(CHUNK_RES, twice / 2u + uvec2(odd.x, 0u)));
        vec4 b = pool_vertex(chunk.parent_slot, grid_index(CHUNK_RES, twice / 2u + uvec2(0u, odd.y)));
        p += (chunk.parent_anchor + 0.5 * (a + b) - p) * (1.0 - chunk.anchor.w);
    }
    if (edge != 0u) {
        // Skirts lean out a little, so that they also close cracks seen from straight above.
        vec3 down = pool_vertex(chunk.slot, index).xyz - own.xyz;
        vec3 outward = own.xyz - pool_vertex(chunk.slot, grid_index(CHUNK_RES, uvec2(5u))).xyz;
        float step_size = length(down), depth = edge == 1u ? chunk.skirts.x : edge == 2u ? chunk.skirts.y : chunk.skirts.z;
        down /= step_size;
        p.xyz += down * depth + normalize(outward - down * dot(outward, down)) * (0.03 * step_size);
    }
    if (at == flat_index()) vectors_out(frame.posed).at[at] = p;
}
