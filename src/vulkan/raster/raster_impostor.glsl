// Drawing an impostor with the compute rasteriser.
#ifndef VULKAN_RASTER_RASTER_IMPOSTOR_GLSL
#define VULKAN_RASTER_RASTER_IMPOSTOR_GLSL

#include "vulkan/props/impostor.glsl"
#include "vulkan/raster/raster.glsl"

// A team of `lanes` threads shares its pixels, and this is thread `lane`. False, with nothing
// drawn, if it has more than `most_pixels`.
bool draw_impostor(uint part, instance i, uint view, uint id, int lane, int lanes,
                   int most_pixels) {
    rectangle covered = impostor_rectangle(part, i, view);
    gpu_atlas_place shape = PART(part).impostor_shape;
    ivec2 low = ivec2(covered.low + 0.5);
    ivec2 size = ivec2(covered.high + 0.5) - low;
    int pixels = size.x * size.y;
    if (pixels > most_pixels)
        return false;
    impostor card = load_impostor(part, i);
    float per_row = 1.0 / float(size.x);
    int k = lane;
    if (k < pixels) {
        do {
            int row = int((float(k) + 0.5) * per_row);
            ivec2 pixel = low + ivec2(k - row * size.x, row);
            float depth = impostor_depth(card, shape, view, vec2(pixel) + 0.5);
            if (depth > 0.0)
                plot(pixel_index(view, pixel), depth, id);
            k += lanes;
        } while (k < pixels);
    }
    return true;
}

#endif
