#version 460
// Copies the compute rasteriser's shadow maps into the image that a host gets. A thread takes one
// texel.
#include "vulkan/shot/common.glsl"

#include "vulkan/raster/shadow_maps.glsl"

layout(local_size_x = LEND_GROUP_SIDE, local_size_y = LEND_GROUP_SIDE) in;
layout(binding = BINDING_SHADOW_STORAGE) uniform writeonly image2DArray lent_maps;

void main() {
    ivec3 at = ivec3(gl_GlobalInvocationID);
    imageStore(lent_maps, at, texelFetch(shadow_maps, shadow_index(at.z, at.xy)));
}
