// The part of a large triangle that lies in one tile, and how a workgroup draws it. Most of the box
// around a triangle is empty, so a few threads take each row, and keep to its span.
//
// The includer defines THREADS, and later survives_at().
#ifndef VULKAN_RASTER_RASTER_PIECES_GLSL
#define VULKAN_RASTER_RASTER_PIECES_GLSL

#include "vulkan/raster/raster.glsl"

const int ROW_THREADS = 4;

struct piece {
    vec4 first, across, down; // the varyings at the first pixel, and their steps
    ivec3 edges;              // the edge functions there; inside, none is negative
    uint first_index;
    ivec3 step_x;
    int last_column;
    ivec3 step_y;
    int rows; // 0 if there is nothing to draw
};

// As survives(), for two points. It is one call so that their texels are fetched together.
bvec2 survives_at(vec2 uv, vec2 other_uv);

// The corners are as project() gives them, and `tile` is the tile's first pixel.
piece piece_in_tile(raster_target target, mat3x4 corners, mat3x2 uvs, ivec2 tile) {
    const int SURE_OF_SIGN = 1 << 30;
    ivec2 p = snap(corners[0]);
    ivec2 q = snap(corners[1]);
    ivec2 r = snap(corners[2]);
    int64_t area = signed_area(p, q, r);
    ivec2 low = max(first_pixel_from(min(p, min(q, r))), tile);
    ivec2 high = min(last_pixel_to(max(p, max(q, r))), min(tile + LARGE_TILE, target_size) - 1);
    ivec2 last = high - low;

    int turn = area < 0l ? -1 : 1;
    edge_functions e = edges_of(p, q, r, turn, low);
    i64vec3 exact = i64vec3(e.step_x) * i64vec3(e.from_x) + i64vec3(e.step_y) * i64vec3(e.from_y);
    // Within a tile the functions move by whole pixels, so their low eight bits cannot change a
    // sign, and what is left fits 32 bits wherever the sign is in doubt.
    i64vec3 coarse = (exact - i64vec3(e.bias)) >> SUBPIXEL_BITS;
    piece made;
    made.edges = ivec3(clamp(coarse, i64vec3(-SURE_OF_SIGN), i64vec3(SURE_OF_SIGN)));
    made.step_x = e.step_x;
    made.step_y = e.step_y;
    made.first_index = pixel_index(target.view, low);
    made.last_column = last.x;

    float unit = 1.0 / float(area * turn);
    vec4 base = varyings(corners[0], uvs[0]);
    mat2x4 slopes =
        mat2x4(varyings(corners[1], uvs[1]) - base, varyings(corners[2], uvs[2]) - base);
    made.first = base + slopes * (vec2(exact.yz) * unit);
    made.across = slopes * (vec2(e.step_x.yz) * (float(SUBPIXELS) * unit));
    made.down = slopes * (vec2(e.step_y.yz) * (float(SUBPIXELS) * unit));

    ivec3 greatest = made.edges + max(e.step_x, 0) * last.x + max(e.step_y, 0) * last.y;
    bool drawn = area != 0l && float(area) * target.facing <= 0.0 && min(last.x, last.y) >= 0 &&
                 all(greaterThanEqual(greatest, ivec3(0)));
    float nearest = depth_of(base) + max(max(depth_of(slopes[0]), depth_of(slopes[1])), 0.0);
    if (HAS(FEATURE_PROPS) && drawn && push.occlusion != 0u)
        drawn = !is_occluded(target.view, low, high, nearest);
    made.rows = drawn ? last.y + 1 : 0;
    return made;
}

// The first and last columns that are inside. Floats find the pixel that is nearest to each edge,
// and integers then say which side of it that is on.
ivec2 span_of_row(piece drawn, int row) {
    const float NEARLY_LEVEL = 1e-4; // in place of a step of 0
    ivec3 edges = drawn.edges + drawn.step_y * row;
    vec3 across = mix(vec3(drawn.step_x), vec3(NEARLY_LEVEL), equal(drawn.step_x, ivec3(0)));
    ivec3 nearest = ivec3(roundEven(clamp(-vec3(edges) / across, -1.0, float(LARGE_TILE))));
    ivec3 outside = (edges + drawn.step_x * nearest) >> 31; // -1 if it is
    bvec3 is_right = lessThan(drawn.step_x, ivec3(0));
    ivec3 left = mix(nearest - outside, ivec3(0), is_right);
    ivec3 right = mix(ivec3(LARGE_TILE), nearest + outside, is_right);
    return ivec2(max(max(left.x, left.y), max(left.z, 0)),
                 min(min(right.x, right.y), min(right.z, drawn.last_column)));
}

// Draws a pixel, and the thread's next one if `both`.
void draw_pair(raster_target target, uint index, vec4 here, vec4 next, bool both) {
    bvec2 drawn = bvec2(depth_of(here) > 0.0, both && depth_of(next) > 0.0);
    if (IS(VARIANT_CUTOUTS) && target.cut) {
        bvec2 kept = survives_at(uv_of(here), uv_of(next));
        drawn = bvec2(drawn.x && kept.x, drawn.y && kept.y);
    }
    if (drawn.x)
        plot(index, depth_of(here), target.id);
    if (drawn.y)
        plot(index + uint(ROW_THREADS), depth_of(next), target.id);
}

void draw_row(raster_target target, piece drawn, int row) {
    ivec2 span = span_of_row(drawn, row);
    int x = span.x + int(gl_LocalInvocationIndex % uint(ROW_THREADS));
    vec4 start = drawn.first + drawn.down * float(row);
    uint row_index = drawn.first_index + uint(row * target_size.x);
    if (x <= span.y) {
        do {
            int next = x + ROW_THREADS;
            draw_pair(target, row_index + uint(x), start + drawn.across * float(x),
                      start + drawn.across * float(next), next <= span.y);
            x = next + ROW_THREADS;
        } while (x <= span.y);
    }
}

void draw_piece(raster_target target, piece drawn) {
    int row = int(gl_LocalInvocationIndex / uint(ROW_THREADS));
    if (row < drawn.rows) {
        do {
            draw_row(target, drawn, row);
            row += THREADS / ROW_THREADS;
        } while (row < drawn.rows);
    }
}

#endif
