// Shared by the vertex shaders of meshes and of impostors.
#ifndef VULKAN_RASTER_HARDWARE_PROPS_GLSL
#define VULKAN_RASTER_HARDWARE_PROPS_GLSL

#include "vulkan/props/props.glsl"

PUSH_CONSTANTS(draw_props_push);
#include "vulkan/raster/hardware.glsl"

BUFFER(bin_list, gpu_bin, 16, readonly);
BUFFER(binned_list, gpu_binned_instance, 8, readonly);

gpu_binned_instance drawn_instance() {
    if (IS(VARIANT_BUCKET))
        return gpu_binned_instance(push.cluster, gl_InstanceIndex);
    uint start = bin_list(frame.raster.bins).at[push.bin].start;
    return binned_list(frame.raster.binned).at[start + gl_InstanceIndex];
}

#endif
