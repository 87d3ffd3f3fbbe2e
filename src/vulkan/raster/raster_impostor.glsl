// Drawing an impostor with the compute rasteriser.
#ifndef VULKAN_RASTER_RASTER_IMPOSTOR_GLSL
#define VULKAN_RASTER_RASTER_IMPOSTOR_GLSL

#include "vulkan/props/impostor.glsl"
#include "vulkan/raster/raster.glsl"

pixel_box impostor_box(rectangle covered, int piece) {
    return draws_curved() ? piece_of(covered, piece)
                          : pixel_box(ivec2(covered.low + 0.5), ivec2(covered.high + 0.5) - 1);
}

int impostor_pieces(rectangle covered) {
    return draws_curved() ? pieces_of(covered) : 1;
}

// A team of `lanes` threads shares its pixels, and this is thread `lane`. False, with nothing
// drawn, if it has more than `most_pixels`.
bool draw_impostor(uint part, instance i, uint view, uint id, int lane, int lanes,
                   int most_pixels) {
    impostor card = load_impostor(part, i);
    rectangle covered = cut_to_model(impostor_rectangle(part, i, view), card, part, i, view);
    gpu_atlas_place shape = PART(part).impostor_shape;
    pixel_box box = impostor_box(covered, 0);
    // The piece on the other side of a panorama carries on each row of the first.
    pixel_box other =
        impostor_pieces(covered) > 1 ? piece_of(covered, 1) : pixel_box(ivec2(0), ivec2(-1));
    ivec2 size = max(box.high - box.low + 1, 0);
    int row_length = size.x + max(other.high.x - other.low.x + 1, 0);
    int pixels = row_length * size.y;
    if (pixels > most_pixels)
        return false;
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

// ---- One that is too large for a team goes tile by tile, with the triangles that need clipping.

// An impostor's sphere under a curved lens, in the camera's axes.
vec4 sphere_from_eye(uint part, instance i) {
    return vec4(project(CAMERA_VIEW, place(i, PART(part).sphere_centre)).xyw,
                PART(part).sphere_radius * IMPOSTOR_MARGIN * largest_scale(i));
}

bool sphere_may_touch(vec4 sphere, vec4 cone) {
    const float WIDEST_SINE = 0.9;
    const float ROUNDING = 1e-5;
    float range = length(sphere.xyz);
    float sine = min(sphere.w / range, WIDEST_SINE);
    float chord = sine * sqrt(2.0 / (1.0 + sqrt(1.0 - sine * sine)));
    return cone.w >= 0.0 && (sine == WIDEST_SINE ||
                             distance(cone.xyz, sphere.xyz / range) <= cone.w + chord + ROUNDING);
}

bool sphere_may_show_in_tile(vec4 sphere, ivec2 tile) {
    if (!sphere_may_touch(sphere, lens_cone(tile)))
        return false;
    float nearest =
        (depth_is_range() ? length(sphere.xyz) : sphere.z) - sphere.w * IMPOSTOR_BOX_RADII;
    ivec2 last = min((tile + 1) * LENS_TILE, target_size) - 1;
    return push.occlusion == 0u || nearest <= NEAR_PLANE ||
           !is_occluded(CAMERA_VIEW, tile * LENS_TILE, last, NEAR_PLANE / nearest);
}

void queue_impostor(uint part, instance i, triangle_source source, int lane, int lanes) {
    uint view = view_in(source.index_and_view);
    rectangle covered =
        cut_to_model(impostor_rectangle(part, i, view), load_impostor(part, i), part, i, view);
    vec4 sphere = sphere_from_eye(part, i);
    for (int piece = impostor_pieces(covered) - 1; piece >= 0; piece--) {
        pixel_box box = impostor_box(covered, piece);
        ivec2 first = box.low / LARGE_TILE;
        ivec2 count = is_empty(box) ? ivec2(0) : box.high / LARGE_TILE - first + 1;
        for (int k = lane; k < count.x * count.y; k += lanes) {
            ivec2 tile = first + ivec2(k % count.x, k / count.x);
            if (!draws_curved() || sphere_may_show_in_tile(sphere, tile))
                queue_large(source, tile * LARGE_TILE, tile * LARGE_TILE, true);
        }
    }
}

// What raster_large.comp draws a tile of.
struct large_impostor {
    uint view, part, id;
    impostor card;
    vec4 sphere;   // under a curved lens
    pixel_box box; // under any other
};

large_impostor load_large_impostor(triangle_source source) {
    uint view = view_in(source.index_and_view);
    uint index = index_in(source.index_and_view);
    uint part = CLUSTER(source.owner).part;
    instance i = load_instance(source.owner, index);
    uint id = triangle_id(source.owner, index, source.triangle & ~IMPOSTOR_BIT);
    impostor card = load_impostor(part, i);
    rectangle covered = cut_to_model(impostor_rectangle(part, i, view), card, part, i, view);
    return large_impostor(view, part, id, card, sphere_from_eye(part, i), impostor_box(covered, 0));
}

void draw_large_impostor_at(large_impostor large, ivec2 pixel) {
    float depth = impostor_depth(large.card, PART(large.part).impostor_shape, large.view, pixel);
    if (depth > 0.0)
        plot(pixel_index(large.view, pixel), depth, large.id);
}

#endif
