#version 460
#include "vulkan/shot/common.glsl"
#include "vulkan/ground/terrain.glsl"

layout(location = 0) in vec2 weights;
layout(location = 1) flat in uvec2 chunk_facts;
layout(location = 0) out uint id;

void main() {
    if (HAS(FEATURE_CUTOUTS) && chunk_facts.y != 0u && in_hole(chunk_facts.y - 1u, weights)) discard;
    id = chunk_facts.x + gl_PrimitiveID;
}
