#version 460
#include "vulkan/common.glsl"
#include "vulkan/hardware.glsl"
#include "vulkan/terrain.glsl"

layout(location = 0) out vec2 weights;
layout(location = 1) flat out uvec2 chunk_facts; // its first identity, and its slot plus 1 if it has holes

void main() {
    uint index = push.first + gl_InstanceIndex;
    gpu_chunk chunk = chunk_list(frame.chunks).at[index];
    gl_Position = to_clip(project(push.mode, chunk_vertex(chunk, gl_VertexIndex).xyz));
    weights = vertex_weights(gl_VertexIndex);
    chunk_facts = uvec2(index * CHUNK_ID_STRIDE, chunk_has_holes(chunk) ? chunk.slot + 1u : 0u);
}
