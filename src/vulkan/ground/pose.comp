#version 460
// Morphs each drawn chunk's vertices, hangs its skirts, and places it relative to the eye, once for
// the rasterisers and for shading. A thread takes one vertex.
#include "vulkan/shot/common.glsl"

#include "vulkan/ground/terrain.glsl"

layout(local_size_x = FLAT_THREADS) in;
layout(binding = BINDING_VERTEX_POOL, rgba32f) uniform readonly image2D vertex_pool;
PUSH_CONSTANTS(pose_push);

// Skirts lean out by this share of a step, so that they also close cracks seen from straight above.
const float SKIRT_LEAN = 0.03;
const uvec2 MIDDLE_OF_CHUNK = uvec2(CHUNK_RES / 3u);

// A ground_vertex from the chunk's anchor. It stays one vector here, since its position and its
// height are morphed alike.
vec4 pool_vertex(uint slot, uint index) {
    return imageLoad(vertex_pool, pool_texel(slot, index));
}

vec4 grid_point(uint slot, uvec2 ij) {
    return pool_vertex(slot, grid_index(CHUNK_RES, ij));
}

void main() {
    uint at = min(flat_index(), push.vertex_count - 1u);
    uint number = at / CHUNK_VERTICES;
    uint index = at - number * CHUNK_VERTICES;
    gpu_chunk chunk = drawn_chunk(number);
    grid_vertex vertex = grid_vertex_at(index);
    vec4 own = grid_point(chunk.slot, vertex.ij);
    precise vec4 p = vec4(chunk.anchor, chunk.anchor_height) + own;

    if (chunk.morph < 1.0) {
        // It lies on one of the parent's vertices, or midway along one of its edges.
        vec2 in_parent = weights_in_parent(child_number(chunk), vec2(vertex.ij) / float(CHUNK_RES));
        uvec2 half_steps = uvec2(in_parent * float(2u * CHUNK_RES));
        uvec2 odd = half_steps & 1u;
        vec4 a = grid_point(chunk.parent_slot, half_steps / 2u + uvec2(odd.x, 0u));
        vec4 b = grid_point(chunk.parent_slot, half_steps / 2u + uvec2(0u, odd.y));
        vec4 on_parent = vec4(chunk.parent_anchor, chunk.parent_anchor_height) + 0.5 * (a + b);
        p += (on_parent - p) * (1.0 - chunk.morph);
    }

    if (vertex.skirt != 0u) {
        vec3 down = pool_vertex(chunk.slot, index).xyz - own.xyz;
        float step_size = length(down);
        down /= step_size;
        vec3 outward = own.xyz - grid_point(chunk.slot, MIDDLE_OF_CHUNK).xyz;
        float depth = vertex.skirt == 1u ? chunk.skirt_depths.x : chunk.skirt_depths.y;
        depth = vertex.skirt == 3u ? chunk.skirt_depths.z : depth;
        p.xyz += down * depth +
                 normalize(outward - down * dot(outward, down)) * (SKIRT_LEAN * step_size);
    }

    if (at == flat_index())
        vectors_out(frame.ground.posed).at[at] = p;
}
