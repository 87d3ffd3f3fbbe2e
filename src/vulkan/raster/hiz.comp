#version 460
// One level of a pyramid: the farthest depth under each 4 by 4 of the level before. With mode 1 it
// is that of every cascade.
#include "vulkan/shot/common.glsl"
#include "vulkan/raster/occlusion.glsl"
#include "vulkan/raster/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    uvec4 level = pyramid_level(push.mode != 0u, push.first), finer = pyramid_level(push.mode != 0u, max(push.first, 1u) - 1u);
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy), last = (push.first == 0u ? ivec2(frame.views[0].size.xy) : ivec2(finer.yz)) - 1;
    floats_out pyramid = floats_out(frame.hiz);
    float farthest = 1.0;
    [[unroll]] for (int k = 0; k < 16; k++) {
        ivec2 p = min(texel * 4 + ivec2(k % 4, k / 4), last);
        farthest = min(farthest, push.first == 0u ? depth_at(p) : pyramid.at[pyramid_index(finer, gl_WorkGroupID.z, p)]);
    }
    if (all(lessThan(texel, ivec2(level.yz)))) pyramid.at[pyramid_index(level, gl_WorkGroupID.z, texel)] = farthest;
}
