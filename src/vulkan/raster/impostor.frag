#version 460
#include "vulkan/shot/common.glsl"
#include "vulkan/props/props.glsl"

layout(location = 0) flat in uvec4 facts;
layout(location = 1) flat in vec3 centre;
layout(location = 2) flat in mat3 to_card;
layout(location = 0) out uint id;

void main() {
    float depth = impostor_depth(impostor(to_card, centre, ivec2(facts.zw)), PART(facts.y).impostor_shape, drawn_view(), gl_FragCoord.xy);
    if (depth == 0.0) discard;
    gl_FragDepth = depth;
    id = facts.x;
}
