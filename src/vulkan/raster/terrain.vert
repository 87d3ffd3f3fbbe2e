#version 460
#include "vulkan/shot/common.glsl"
#include "vulkan/raster/hardware.glsl"
#include "vulkan/ground/terrain.glsl"

layout(location = 0) out vec2 weights;
layout(location = 1) flat out uvec2 chunk_facts; // its first identity, and its slot plus 1 if it has holes

void main() {
    uint index = push.first + gl_InstanceIndex;
    gl_Position = to_clip(project(drawn_view(), posed_vertex(index, gl_VertexIndex).xyz));
    weights = vec2(0.0), chunk_facts = uvec2(index * CHUNK_ID_STRIDE, 0u);
    if (!HAS(FEATURE_CUTOUTS)) return;
    gpu_chunk chunk = drawn_chunk(index);
    uint record = topology_word(gl_VertexIndex);
    weights = vec2(byte_of(record, 0u), byte_of(record, 1u)) / float(CHUNK_RES);
    chunk_facts.y = chunk_has_holes(chunk) ? chunk.slot + 1u : 0u;
}
