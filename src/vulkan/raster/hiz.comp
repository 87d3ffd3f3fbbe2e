#version 460
// Makes the camera's pyramid, or every cascade's from its first level: the farthest depth under
// each texel. A workgroup takes one texel of the last level, and a thread one of the first.
#include "vulkan/shot/common.glsl"

#include "vulkan/raster/occlusion.glsl"
#include "vulkan/raster/visibility.glsl"

const int SIDE = 1 << HIZ_LEVEL_SHIFT; // of a texel, in those of the level before
layout(local_size_x = SIDE * SIDE, local_size_y = SIDE * SIDE) in;
PUSH_CONSTANTS(hiz_push);

shared uint middle_level[SIDE * SIDE]; // the bits of depths, which sort alike

void store(uint number, ivec2 texel, uint bits) {
    gpu_pyramid_level level = pyramid_level(push.of_cascades != 0u, number);
    if (all(lessThan(texel, ivec2(level.width, level.height))))
        words_out(frame.raster.pyramids).at[pyramid_index(level, gl_WorkGroupID.z, texel)] = bits;
}

float first_level_at(ivec2 texel) {
    if (push.of_cascades != 0u) {
        gpu_pyramid_level level = pyramid_level(true, 0u);
        texel = min(texel, ivec2(level.width, level.height) - 1);
        return floats(frame.raster.pyramids).at[pyramid_index(level, gl_WorkGroupID.z, texel)];
    }
    float farthest = 1.0;
    [[unroll]] for (int k = 0; k < SIDE * SIDE; k++) {
        ivec2 pixel = min(texel * SIDE + ivec2(k % SIDE, k / SIDE), image_size() - 1);
        farthest = min(farthest, depth_at(pixel));
    }
    store(0u, texel, floatBitsToUint(farthest));
    return farthest;
}

void main() {
    int thread = int(gl_LocalInvocationIndex);
    ivec2 group = ivec2(gl_WorkGroupID.xy);
    if (thread < SIDE * SIDE)
        middle_level[thread] = floatBitsToUint(1.0);
    barrier();
    ivec2 middle = ivec2(gl_LocalInvocationID.xy) / SIDE;
    float own = first_level_at(ivec2(gl_GlobalInvocationID.xy));
    atomicMin(middle_level[middle.y * SIDE + middle.x], floatBitsToUint(own));
    barrier();
    if (thread < SIDE * SIDE) {
        store(1u, group * SIDE + ivec2(thread % SIDE, thread / SIDE), middle_level[thread]);
        uint farthest = middle_level[0];
        [[unroll]] for (int k = 1; k < SIDE * SIDE; k++) {
            farthest = min(farthest, middle_level[k]);
        }
        if (thread == 0)
            store(2u, group, farthest);
    }
}
