#version 460
// Copies the hardware's shadow maps while they hold only the ground. A thread takes one texel.
#include "vulkan/shot/common.glsl"

#include "vulkan/raster/shadow_maps.glsl"

layout(local_size_x = IMAGE_GROUP_SIDE, local_size_y = IMAGE_GROUP_SIDE) in;

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    floats_out(frame.raster.ground_maps).at[shadow_index(at.z, at.xy)] =
        texelFetch(shadow_image, at, 0).r;
}
