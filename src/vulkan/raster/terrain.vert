#version 460
// A posed vertex. Each chunk is one instance of the draw.
#include "vulkan/shot/common.glsl"

PUSH_CONSTANTS(draw_terrain_push);
#include "vulkan/ground/terrain.glsl"
#include "vulkan/raster/hardware.glsl"

layout(location = 0) out vec2 weights;
layout(location = 1, component = 0) flat out uint first_id;
layout(location = 1, component = 1) flat out uint slot;
layout(location = 1, component = 2) flat out uint has_holes;

void main() {
    uint number = push.first_chunk + gl_InstanceIndex;
    gl_Position = to_clip(project(drawn_view(), posed_vertex(number, gl_VertexIndex).position));
    first_id = number * CHUNK_ID_STRIDE;
    weights = vec2(0.0);
    slot = 0u;
    has_holes = 0u;
    if (IS(VARIANT_CUTOUTS)) {
        gpu_chunk chunk = drawn_chunk(number);
        weights = vec2(grid_vertex_at(gl_VertexIndex).ij) / float(CHUNK_RES);
        slot = chunk.slot;
        has_holes = uint(chunk_has_holes(chunk));
    }
}
