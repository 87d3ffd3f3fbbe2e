// Shared by the hardware path's shaders. The includer first declares `push`, with its view.
#ifndef VULKAN_RASTER_HARDWARE_GLSL
#define VULKAN_RASTER_HARDWARE_GLSL

#include "vulkan/shot/common.glsl"

uint drawn_view() {
    return IS(VARIANT_SHADOW_PASS) ? push.view : CAMERA_VIEW;
}

// From what project() gives to Vulkan's clip space.
vec4 to_clip(vec4 projected) {
    return vec4(2.0 * projected.xy / VIEW(drawn_view()).size - projected.w, projected.zw);
}

#endif
