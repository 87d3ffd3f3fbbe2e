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
    pixel_box box = pixel_box(ivec2(covered.low + 0.5), ivec2(covered.high + 0.5) - 1);
    // The piece on the other side of a panorama carries on each row of the first.
    pixel_box other = pixel_box(ivec2(0), ivec2(-1));
    if (draws_curved()) {
        box = piece_of(covered, 0);
        other = pieces_of(covered) > 1 ? piece_of(covered, 1) : other;
    }
    ivec2 size = max(box.high - box.low + 1, 0);
    int row_length = size.x + max(other.high.x - other.low.x + 1, 0);
    int pixels = row_length * size.y;
    if (pixels > most_pixels)
        return false;
    impostor card = load_impostor(part, i);
    float per_row = 1.0 / float(row_length);
    int k = lane;
    if (k < pixels) {
        do {
            int row = int((float(k) + 0.5) * per_row);
            ivec2 pixel = box.low + ivec2(k - row * row_length, row);
            if (draws_curved() && k - row * row_length >= size.x)
                pixel.x += other.low.x - box.low.x - size.x;
            float depth = impostor_depth(card, shape, view, pixel);
            if (depth > 0.0)
                plot(pixel_index(view, pixel), depth, id);
            k += lanes;
        } while (k < pixels);
    }
    return true;
}

#endif
