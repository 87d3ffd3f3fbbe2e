#version 460
// One workgroup draws one chunk.
#include "vulkan/common.glsl"
#include "vulkan/raster.glsl"
#include "vulkan/terrain.glsl"

#define THREADS 128u
layout(local_size_x = THREADS) in;

shared vec4 corners[CHUNK_VERTICES];
uint slot;

bool survives(vec2 uv) { return !in_hole(slot, uv); }

void main() {
    if (group_index() >= push.count) return;
    uint index = push.first + group_index();
    gpu_chunk chunk = chunk_list(frame.chunks).at[index];
    uint view = HAS(FEATURE_SHADOW_PASS) ? byte_of(chunk.flags, 1u) : 0u;
    slot = chunk.slot;
    // Skirts cast no shadow.
    for (uint k = gl_LocalInvocationIndex; k < (HAS(FEATURE_SHADOW_PASS) ? CHUNK_GRID_VERTICES : CHUNK_VERTICES); k += THREADS)
        corners[k] = project(view, chunk_vertex(chunk, k).xyz);
    barrier();
    for (uint k = gl_LocalInvocationIndex; k < (HAS(FEATURE_SHADOW_PASS) ? CHUNK_GRID_TRIANGLES : CHUNK_TRIANGLES); k += THREADS) {
        uvec3 v = triangle_corners(k);
        mat3x2 uv = HAS(FEATURE_CUTOUTS) ? mat3x2(vertex_weights(v.x), vertex_weights(v.y), vertex_weights(v.z)) : mat3x2(0.0);
        raster_target target = raster_target(view, index * CHUNK_ID_STRIDE + k, HAS(FEATURE_SHADOW_PASS) ? 0.0 : 1.0, chunk_has_holes(chunk));
        rasterise(target, corners[v.x], corners[v.y], corners[v.z], uv, uvec3(index | TERRAIN_BIT, view << 28u, k));
    }
}
