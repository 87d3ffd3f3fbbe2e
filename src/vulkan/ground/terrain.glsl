// A drawn chunk, its triangles, and its vertices as pose.comp left them.
#ifndef VULKAN_GROUND_TERRAIN_GLSL
#define VULKAN_GROUND_TERRAIN_GLSL

#include "vulkan/ground/tile.glsl"

layout(binding = BINDING_CHUNKS) uniform usamplerBuffer listed_chunks;
layout(binding = BINDING_POSED) uniform samplerBuffer posed;

// A gpu_chunk is four texels.
gpu_chunk drawn_chunk(uint index) {
    int at = 4 * int(index);
    vec4 own = uintBitsToFloat(texelFetch(listed_chunks, at));
    vec4 parent = uintBitsToFloat(texelFetch(listed_chunks, at + 1));
    vec4 skirts = uintBitsToFloat(texelFetch(listed_chunks, at + 2));
    uvec4 last = texelFetch(listed_chunks, at + 3);
    return gpu_chunk(own.xyz, own.w, parent.xyz, parent.w, skirts.xyz, skirts.w, last.x, last.y,
                     last.z, last.w);
}

bool chunk_has_holes(gpu_chunk chunk) {
    return (chunk.flags & FLAGS_HOLES) != 0u;
}

uint child_number(gpu_chunk chunk) {
    return chunk.flags & FLAGS_CHILD_MASK;
}

struct ground_vertex {
    vec3 position;
    float height;
};

// Each is one texel.
ground_vertex posed_vertex(uint chunk, uint vertex) {
    vec4 texel = texelFetch(posed, int(chunk * CHUNK_VERTICES + vertex));
    return ground_vertex(texel.xyz, texel.w);
}

struct ground_triangle {
    mat3 corners;
    vec3 heights;
};

ground_triangle posed_triangle(uint chunk, uint triangle) {
    uint packed = topology_word(TOPOLOGY_CORNERS + triangle);
    ground_vertex a = posed_vertex(chunk, byte_of(packed, 0u));
    ground_vertex b = posed_vertex(chunk, byte_of(packed, 1u));
    ground_vertex c = posed_vertex(chunk, byte_of(packed, 2u));
    return ground_triangle(mat3(a.position, b.position, c.position),
                           vec3(a.height, b.height, c.height));
}

uvec2 corner_place(uint packed, uint corner) {
    const uint MASK = (1u << PLACE_BITS) - 1u;
    uint shift = 2u * PLACE_BITS * corner;
    return uvec2(packed >> shift, packed >> (shift + PLACE_BITS)) & MASK;
}

// Where a triangle's corners lie in their chunk, as the weights of its corners 1 and 2.
mat3x2 triangle_weights(uint triangle) {
    uint packed = topology_word(TOPOLOGY_PLACES + triangle);
    mat3x2 places =
        mat3x2(corner_place(packed, 0u), corner_place(packed, 1u), corner_place(packed, 2u));
    return places * (1.0 / float(CHUNK_RES));
}

// A chunk with holes always has the finest tile.
bool in_hole(uint slot, vec2 weights) {
    uvec2 ij = uvec2(clamp(weights, 0.0, 1.0) * float(CHUNK_TILE_RES) + 0.5);
    ij.y = min(ij.y, CHUNK_TILE_RES - ij.x);
    return (tile_texel(slot, CHUNK_TILE_RES, ij).x & TEXEL_HOLE) != 0u;
}

#endif
