#version 460
// A thread draws one triangle of a chunk.
#include "vulkan/shot/common.glsl"

PUSH_CONSTANTS(raster_terrain_push);
#include "vulkan/ground/terrain.glsl"
#include "vulkan/props/props.glsl"
#include "vulkan/raster/raster_curved.glsl"

layout(local_size_x = FLAT_THREADS) in;

uint slot; // of the chunk that is being drawn

bool survives(vec2 uv) {
    return !in_hole(slot, uv);
}

void main() {
    // Skirts cast no shadow, and shadows are cast by both faces.
    uint each = IS(VARIANT_SHADOW_PASS) ? CHUNK_GRID_TRIANGLES : CHUNK_TRIANGLES;
    float facing = IS(VARIANT_SHADOW_PASS) ? 0.0 : 1.0;
    uint at = min(flat_index(), push.chunk_count * each - 1u);
    uint number = push.first_chunk + at / each;
    uint triangle = at - at / each * each;
    gpu_chunk chunk = drawn_chunk(number);
    uint view =
        IS(VARIANT_SHADOW_PASS) ? (chunk.flags >> FLAGS_VIEW_SHIFT) & FLAGS_VIEW_MASK : CAMERA_VIEW;
    slot = chunk.slot;
    plots_ground = true;

    mat3 corners = posed_triangle(number, triangle).corners;
    vec4 a = project(view, corners[0]);
    vec4 b = project(view, corners[1]);
    vec4 c = project(view, corners[2]);
    uint id = number * CHUNK_ID_STRIDE + triangle;
    raster_target target = raster_target(view, id, facing, chunk_has_holes(chunk));
    triangle_source source = triangle_source(number | TERRAIN_BIT, with_view(0u, view), triangle);
    if (at == flat_index())
        rasterise(target, a, b, c, triangle_weights(triangle), source);
}
