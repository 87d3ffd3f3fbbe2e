#version 460
// One level of the Hi-Z pyramid: the farthest depth under each 4 by 4 of the level before.
#include "vulkan/common.glsl"
#include "vulkan/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    uvec4 level = frame.hiz_levels[push.first], finer = frame.hiz_levels[max(push.first, 1u) - 1u];
    uvec2 texel = gl_GlobalInvocationID.xy, last = (push.first == 0u ? uvec2(frame.views[0].size.xy) : finer.yz) - 1u;
    if (texel.x >= level.y || texel.y >= level.z) return;
    float farthest = 1.0;
    for (uint k = 0u; k < 16u; k++) {
        uvec2 p = min(texel * 4u + uvec2(k % 4u, k / 4u), last);
        farthest = min(farthest, push.first == 0u ? depth_at(ivec2(p)) : floats_out(frame.hiz).at[finer.x + p.y * finer.y + p.x]);
    }
    floats_out(frame.hiz).at[level.x + texel.y * level.y + texel.x] = farthest;
}
