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
    rectangle covered = impostor_rectangle(part, i, view);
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

// ---- One that is too large for a team goes tile by tile, with the triangles that need clipping.

// Under a curved lens. The sphere is in the camera's axes.
bool sphere_may_show_in_tile(vec3 centre, float radius, ivec2 tile) {
    const float WIDEST_SINE = 0.9;
    vec4 cone = lens_cone(tile);
    float range = length(centre);
    float sine = radius / range;
    if (cone.w < 0.0 || sine > WIDEST_SINE)
        return cone.w >= 0.0;
    float chord = sine * sqrt(2.0 / (1.0 + sqrt(1.0 - sine * sine)));
    if (distance(cone.xyz, centre / range) > cone.w + chord)
        return false;
    float nearest = (depth_is_range() ? range : centre.z) - radius * IMPOSTOR_BOX_RADII;
    ivec2 last = min((tile + 1) * LENS_TILE, target_size) - 1;
    return push.occlusion == 0u || nearest <= NEAR_PLANE ||
           !is_occluded(CAMERA_VIEW, tile * LENS_TILE, last, NEAR_PLANE / nearest);
}

void queue_impostor(uint part, instance i, triangle_source source, int lane, int lanes) {
    uint view = view_in(source.index_and_view);
    rectangle covered = impostor_rectangle(part, i, view);
    vec3 centre = project(view, place(i, PART(part).sphere_centre)).xyw;
    float radius = PART(part).sphere_radius * IMPOSTOR_MARGIN * largest_scale(i);
    for (int piece = impostor_pieces(covered) - 1; piece >= 0; piece--) {
        pixel_box box = impostor_box(covered, piece);
        ivec2 first = box.low / LARGE_TILE;
        ivec2 count = is_empty(box) ? ivec2(0) : box.high / LARGE_TILE - first + 1;
        for (int k = lane; k < count.x * count.y; k += lanes) {
            ivec2 tile = first + ivec2(k % count.x, k / count.x);
            if (!draws_curved() || sphere_may_show_in_tile(centre, radius, tile))
                queue_large(source, tile * LARGE_TILE, tile * LARGE_TILE, true);
        }
    }
}

// `tile` is its first pixel.
void draw_impostor_tile(triangle_source source, ivec2 tile, int lane, int lanes) {
    uint view = view_in(source.index_and_view);
    uint index = index_in(source.index_and_view);
    uint part = CLUSTER(source.owner).part;
    uint id = triangle_id(source.owner, index, source.triangle & ~IMPOSTOR_BIT);
    instance i = load_instance(source.owner, index);
    rectangle covered = impostor_rectangle(part, i, view);
    pixel_box box = impostor_box(impostor_pieces(covered) > 1 ? whole_picture() : covered, 0);
    ivec2 low = max(box.low, tile);
    ivec2 size = max(min(box.high + 1, tile + LARGE_TILE) - low, 0);
    impostor card = load_impostor(part, i);
    for (int k = lane; k < size.x * size.y; k += lanes) {
        ivec2 pixel = low + ivec2(k % size.x, k / size.x);
        float depth = impostor_depth(card, PART(part).impostor_shape, view, pixel);
        if (depth > 0.0)
            plot(pixel_index(view, pixel), depth, id);
    }
}

#endif
