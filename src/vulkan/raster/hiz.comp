#version 460
// One level of the camera's pyramid, or of every cascade's: the farthest depth under each texel. A
// thread takes one texel.
#include "vulkan/shot/common.glsl"

#include "vulkan/raster/occlusion.glsl"
#include "vulkan/raster/visibility.glsl"

layout(local_size_x = IMAGE_GROUP_SIDE, local_size_y = IMAGE_GROUP_SIDE) in;
PUSH_CONSTANTS(hiz_push);

const int SIDE = 1 << HIZ_LEVEL_SHIFT; // of a texel, in those of the level before

void main() {
    bool of_cascades = push.of_cascades != 0u;
    bool from_image = push.level == 0u;
    gpu_pyramid_level level = pyramid_level(of_cascades, push.level);
    gpu_pyramid_level finer = pyramid_level(of_cascades, max(push.level, 1u) - 1u);
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    uint cascade = gl_WorkGroupID.z;
    ivec2 last = (from_image ? image_size() : ivec2(finer.width, finer.height)) - 1;
    floats_out pyramids = floats_out(frame.raster.pyramids);

    float farthest = 1.0;
    [[unroll]] for (int k = 0; k < SIDE * SIDE; k++) {
        ivec2 p = min(texel * SIDE + ivec2(k % SIDE, k / SIDE), last);
        farthest =
            min(farthest, from_image ? depth_at(p) : pyramids.at[pyramid_index(finer, cascade, p)]);
    }
    if (all(lessThan(texel, ivec2(level.width, level.height))))
        pyramids.at[pyramid_index(level, cascade, texel)] = farthest;
}
