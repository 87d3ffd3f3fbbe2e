// A drawn chunk's vertices and tile.
layout(binding = BINDING_VERTEX_POOL, rgba32f) uniform readonly image2D vertex_pool;

#include "vulkan/tile.glsl"

// The offset from the chunk's anchor, and the height above it.
vec4 pool_vertex(uint slot, uint index) {
    uint texel = slot * CHUNK_VERTICES + index;
    return imageLoad(vertex_pool, ivec2(texel % VERTEX_POOL_WIDTH, texel / VERTEX_POOL_WIDTH));
}

// The topology buffer has a word for each vertex (i, j, and its edge plus 1 if it is a skirt's),
// then one for each triangle (its three vertices).
uint vertex_record(uint index) { return words(frame.topology).at[index]; }

uvec3 triangle_corners(uint triangle) {
    uint packed = words(frame.topology).at[CHUNK_VERTICES + triangle];
    return uvec3(byte_of(packed, 0u), byte_of(packed, 1u), byte_of(packed, 2u));
}

vec2 vertex_weights(uint index) {
    uint record = vertex_record(index);
    return vec2(byte_of(record, 0u), byte_of(record, 1u)) / float(CHUNK_RES);
}

vec2 weights_in_parent(gpu_chunk chunk, vec2 w) {
    uint child = byte_of(chunk.flags, 0u);
    return 0.5 * (child == 3u ? vec2(1.0 - w.y, w.x + w.y) : w + vec2(child == 1u, child == 2u));
}

// The morphed position, and the height.
vec4 chunk_vertex(gpu_chunk chunk, uint index) {
    uint record = vertex_record(index), edge = byte_of(record, 2u);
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
        float step_size = length(down);
        down /= step_size;
        p.xyz += down * chunk.skirts[edge - 1u] + normalize(outward - down * dot(outward, down)) * (0.03 * step_size);
    }
    return p;
}

bool chunk_has_holes(gpu_chunk chunk) { return byte_of(chunk.flags, 2u) != 0u; }

bool in_hole(uint slot, vec2 weights) {
    uvec2 ij = uvec2(clamp(weights, 0.0, 1.0) * float(CHUNK_TILE_RES) + 0.5);
    ij.y = min(ij.y, CHUNK_TILE_RES - ij.x);
    return (loaded(pairs(frame.tiles).at[slot * CHUNK_TILE_TEXELS + grid_index(CHUNK_TILE_RES, ij)]).x & TEXEL_HOLE) != 0u;
}
