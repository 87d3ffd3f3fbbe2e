// Hi-Z pyramids of the farthest depth that matters. The camera's holds what is drawn already. A
// cascade's holds the points that the camera sees, and for a host the space before them too. A
// caster behind all that shades nothing.
#ifndef VULKAN_RASTER_OCCLUSION_GLSL
#define VULKAN_RASTER_OCCLUSION_GLSL

#include "vulkan/shot/common.glsl"

const float DEPTH_MARGIN = 1.0002; // covers rounding

gpu_pyramid_level pyramid_level(bool of_cascades, uint number) {
    return frame.raster.pyramid_levels[(of_cascades ? HIZ_LEVELS : 0u) + number];
}

// `cascade` is 0 for the camera.
uint pyramid_index(gpu_pyramid_level level, uint cascade, ivec2 texel) {
    return level.offset + (cascade * level.height + uint(texel.y)) * level.width + uint(texel.x);
}

// Whether nothing as near as `nearest` can matter in the pixels from `low` to `high`.
bool is_occluded(uint view, ivec2 low, ivec2 high, float nearest) {
    bool shadow = IS(VARIANT_SHADOW_PASS);
    uint cascade = shadow ? view - FIRST_CASCADE_VIEW : 0u;

    // The finest level at which the rectangle is only a few texels across.
    int extent = max(high.x - low.x, high.y - low.y);
    int first_shift = int(shadow ? RECEIVER_SHIFT : HIZ_SHIFT);
    uint number =
        min(uint(max(findMSB(extent) - first_shift, 0)) / HIZ_LEVEL_SHIFT, HIZ_LEVELS - 1u);
    gpu_pyramid_level level = pyramid_level(shadow, number);
    int shift = int(HIZ_LEVEL_SHIFT * number) + first_shift;
    low >>= shift;
    high >>= shift;

    ivec2 texel = low;
    bool occluded;
    do {
        float farthest = floats(frame.raster.pyramids).at[pyramid_index(level, cascade, texel)];
        occluded = farthest > nearest * DEPTH_MARGIN;
        texel = next_in_rectangle(texel, low, high);
    } while (occluded && texel.y <= high.y);
    return occluded;
}

#endif
