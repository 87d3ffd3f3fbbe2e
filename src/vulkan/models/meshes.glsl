// Reading the models' parts, triangles and vertices.
#ifndef VULKAN_MODELS_MESHES_GLSL
#define VULKAN_MODELS_MESHES_GLSL

#include "vulkan/shot/common.glsl"

BUFFER(part_list, gpu_part, 16, readonly);
#define PART(index) part_list(frame.models.parts).at[index]

// The three vertices of a triangle.
uvec3 mesh_corners(uint first_index, uint triangle) {
    words indices = words(frame.models.indices);
    uint at = first_index + 3u * triangle;
    return uvec3(indices.at[at], indices.at[at + 1u], indices.at[at + 2u]);
}

// A trl_vertex is two quads: position and colour, then uv and normal.
struct stored_vertex {
    vec3 position;
    uint colour;
    vec2 uv;
    uvec2 normal;
};

// NVIDIA's driver loads part of a vector one component at a time, and a whole member at once.
BUFFER(vertex_list, stored_vertex, 16, readonly);

vec3 mesh_position(uint vertex) {
    return vertex_list(frame.models.vertices).at[vertex].position;
}

vec2 mesh_uv(uint vertex) {
    return vertex_list(frame.models.vertices).at[vertex].uv;
}

struct mesh_vertex {
    vec3 position, colour, normal;
    vec2 uv;
};

mesh_vertex load_vertex(uint vertex) {
    uvec4 first = quads(frame.models.vertices).at[2u * vertex];
    uvec4 second = quads(frame.models.vertices).at[2u * vertex + 1u];
    mesh_vertex v;
    v.position = uintBitsToFloat(first.xyz);
    v.colour = linear_from_srgb(unpackUnorm4x8(first.w).rgb);
    v.uv = uintBitsToFloat(second.xy);
    v.normal = vec3(unpackSnorm2x16(second.z), unpackSnorm2x16(second.w).x);
    return v;
}

// A texel of the albedo with less alpha than this is not drawn.
float cutout_threshold(uint part) {
    return PART(part).alpha_cutoff / PART(part).alpha;
}

#endif
