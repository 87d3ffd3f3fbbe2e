#version 460
// A thread draws one triangle of a chunk.
#include "vulkan/shot/common.glsl"
#include "vulkan/raster/raster.glsl"
#include "vulkan/ground/terrain.glsl"

layout(local_size_x = FLAT_THREADS) in;

uint slot;

bool survives(vec2 uv) { return !in_hole(slot, uv); }

void main() {
    // Skirts cast no shadow.
    uint each = HAS(FEATURE_SHADOW_PASS) ? CHUNK_GRID_TRIANGLES : CHUNK_TRIANGLES, at = min(flat_index(), push.count * each - 1u);
    uint index = push.first + at / each, triangle = at - at / each * each;
    gpu_chunk chunk = drawn_chunk(index);
    uint view = HAS(FEATURE_SHADOW_PASS) ? byte_of(chunk.flags, 1u) : 0u;
    slot = chunk.slot;
    mat3x4 corners = posed_triangle(index, triangle);
    vec4 a = project(view, corners[0].xyz), b = project(view, corners[1].xyz), c = project(view, corners[2].xyz);
    raster_target target = raster_target(view, index * CHUNK_ID_STRIDE + triangle, HAS(FEATURE_SHADOW_PASS) ? 0.0 : 1.0, chunk_has_holes(chunk));
    if (at == flat_index()) rasterise(target, a, b, c, triangle_weights(triangle), uvec3(index | TERRAIN_BIT, view << 28u, triangle));
}
