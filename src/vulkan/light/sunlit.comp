#version 460
// The share of the sun that each of a host's points sees. A thread takes one.
#include "vulkan/shot/common.glsl"

#include "vulkan/light/light_types.h"
#include "vulkan/light/shadows.glsl"

layout(local_size_x = FLAT_THREADS) in;
PUSH_CONSTANTS(sunlit_push);

void main() {
    uint index = flat_index();
    if (index >= push.count)
        return;
    vec4 position = vectors(push.points).at[2u * index];
    vec4 normal = vectors(push.points).at[2u * index + 1u];
    vec3 facet = normal.xyz != vec3(0.0) ? normalize(normal.xyz) : frame.shot.sun;
    bool is_turned_away = HAS(FEATURE_SHADOWS) && dot(facet, frame.shot.sun) <= 0.0;
    floats_out(push.shares).at[index] =
        is_turned_away ? 0.0 : sunlit_at(position.xyz + frame.shot.eye, NO_NODE, facet, 0.0, false);
}
