#version 460
// A workgroup draws a tile of a large triangle at a time. Clipping is rare and costly, so it has a
// queue and a variant of its own, which also draw large impostors.
#include "vulkan/shot/common.glsl"

PUSH_CONSTANTS(queue_push);
#include "vulkan/ground/terrain.glsl"
#include "vulkan/props/props.glsl"
#include "vulkan/raster/raster_curved.glsl"
#include "vulkan/raster/raster_impostor.glsl"

#define THREADS 32
layout(local_size_x = THREADS) in;

#include "vulkan/raster/raster_blocks.glsl"
#include "vulkan/raster/raster_pieces.glsl"

// ---- The triangle that is being drawn ----

mat3x4 corners; // as project() gives them
mat3x2 uvs;
bool is_terrain;
uint slot;         // if it is
atlas_view albedo; // if it is not
float threshold;

bool survives(vec2 uv) {
    return is_terrain || !HAS(FEATURE_PROPS) ? !in_hole(slot, uv)
                                             : sample_view(albedo, uv).a >= threshold;
}

bvec2 survives_at(vec2 uv, vec2 other_uv) {
    if (is_terrain || !HAS(FEATURE_PROPS))
        return bvec2(!in_hole(slot, uv), !in_hole(slot, other_uv));
    vec2 alphas = vec2(sample_view(albedo, uv).a, sample_view(albedo, other_uv).a);
    return greaterThanEqual(alphas, vec2(threshold));
}

raster_target load_terrain_triangle(uint view, uint number, uint triangle) {
    gpu_chunk chunk = drawn_chunk(number);
    mat3 placed = posed_triangle(number, triangle).corners;
    [[unroll]] for (int k = 0; k < 3; k++) {
        corners[k] = project(view, placed[k]);
    }
    uvs = triangle_weights(triangle);
    slot = chunk.slot;
    float facing = IS(VARIANT_SHADOW_PASS) ? 0.0 : 1.0;
    return raster_target(view, number * CHUNK_ID_STRIDE + triangle, facing, chunk_has_holes(chunk));
}

raster_target load_prop_triangle(uint view, uint cluster, uint index, uint triangle) {
    uint part = CLUSTER(cluster).part;
    instance i = load_instance(cluster, index);
    uvec3 v = mesh_corners(PART(part).first_index, triangle);
    [[unroll]] for (int k = 0; k < 3; k++) {
        corners[k] = project_vertex(view, i, v[k]);
        uvs[k] = mesh_uv(v[k]);
    }
    albedo = view_atlas(PART(part).albedo, cutout_lod(part, i, view));
    threshold = cutout_threshold(part);
    return raster_target(view, triangle_id(cluster, index, triangle), drawn_faces(part, i),
                         threshold > 0.0);
}

raster_target load_triangle(triangle_source source) {
    uint view = view_in(source.index_and_view);
    is_terrain = (source.owner & TERRAIN_BIT) != 0u;
    plots_ground = HAS(FEATURE_GROUND_IN_MAPS) && is_terrain;
    if (is_terrain || !HAS(FEATURE_PROPS))
        return load_terrain_triangle(view, source.owner & ~TERRAIN_BIT, source.triangle);
    return load_prop_triangle(view, source.owner, index_in(source.index_and_view), source.triangle);
}

// ---- Clipping, after Sutherland and Hodgman (1974) ----

const int CLIP_PLANES = 5; // the near plane, and the four of the guard band
const int MOST_CORNERS = 3 + CLIP_PLANES;

// A type of its own, since Debian 12's glslc gives a shared array the stride of any array of the
// same type in a buffer, which is not valid.
struct ring_corner {
    vec4 clip;
    vec2 uv;
};

// What is left of the triangle before and after a plane. The two swap at each.
shared ring_corner ring[2][MOST_CORNERS];
shared int ring_size;
const int LAST_RING = CLIP_PLANES % 2;

void add_corner(int to, inout int count, vec4 corner, vec2 uv) {
    ring[to][count] = ring_corner(corner, uv);
    count++;
}

// An edge is always cut from its inner end, so neighbours cut it alike. Returns the new size.
int clip_against(vec4 plane, int from, int size) {
    int to = 1 - from;
    int count = 0;
    for (int k = 0; k < size; k++) {
        int next = k + 1 < size ? k + 1 : 0;
        vec4 a = ring[from][k].clip;
        vec4 b = ring[from][next].clip;
        vec2 a_uv = ring[from][k].uv;
        vec2 b_uv = ring[from][next].uv;
        precise float here = dot(plane, a);
        precise float there = dot(plane, b);
        if (here >= 0.0 && count < MOST_CORNERS)
            add_corner(to, count, a, a_uv);
        precise float t = max(here, there) / (max(here, there) - min(here, there));
        precise vec4 cut = here >= 0.0 ? a + t * (b - a) : b + t * (a - b);
        if ((here >= 0.0) != (there >= 0.0) && count < MOST_CORNERS)
            add_corner(to, count, cut, mix(a_uv, b_uv, here >= 0.0 ? t : 1.0 - t));
    }
    return count;
}

vec4 clip_plane(int k) {
    const vec4 NEAR = vec4(0.0, 0.0, -1.0, 1.0);
    float x = float(k == 1) - float(k == 2);
    float y = float(k == 3) - float(k == 4);
    return k == 0 ? NEAR : vec4(x, y, 0.0, GUARD_BAND);
}

void clip() {
    [[unroll]] for (int k = 0; k < 3; k++) {
        ring[0][k] = ring_corner(corners[k], uvs[k]);
    }
    int size = 3;
    [[dont_unroll]] for (int k = 0; k < CLIP_PLANES; k++) {
        size = clip_against(clip_plane(k), k & 1, size);
    }
    ring_size = size;
}

// ---- Drawing ----

void draw_impostor_piece(large_impostor large, ivec2 tile) {
    ivec2 low = max(large.box.low, tile);
    ivec2 size = max(min(large.box.high + 1, tile + LARGE_TILE) - low, 0);
    for (int k = int(gl_LocalInvocationIndex); k < size.x * size.y; k += THREADS)
        draw_large_impostor_at(large, low + ivec2(k % size.x, k / size.x));
}

// ---- Under a curved lens, which clips no triangle: the clipping variant has only impostors ----

large_impostor shape_impostor;
curved_triangle shape_triangle;
raster_target shape_target;

bool shape_may_touch(vec4 cone) {
    return IS(VARIANT_CLIPPING) ? sphere_may_touch(shape_impostor.sphere, cone)
                                : may_touch(shape_triangle, cone);
}

void draw_shape_at(ivec2 pixel) {
    if (IS(VARIANT_CLIPPING))
        draw_large_impostor_at(shape_impostor, pixel);
    else
        draw_curved_pixel(shape_target, shape_triangle, uvs, pixel);
}

void draw_curved_entry(triangle_source source, ivec2 tile) {
    if (IS(VARIANT_CLIPPING)) {
        shape_impostor = load_large_impostor(source);
        draw_shape_in_blocks(tile);
        return;
    }
    shape_target = load_triangle(source);
    shape_triangle = curved_triangle_of(corners[0], corners[1], corners[2], shape_target.facing);
    if (!shape_triangle.is_bounded) {
        draw_shape_in_blocks(tile);
        return;
    }
    rectangle bounds = shape_triangle.drawn.bounds;
    for (int side = pieces_of(bounds) - 1; side >= 0; side--) {
        pixel_box box = piece_of(bounds, side);
        box = pixel_box(max(box.low, tile), min(box.high, tile + LARGE_TILE - 1));
        draw_curved_large(shape_target, shape_triangle, uvs, box, side,
                          int(gl_LocalInvocationIndex), THREADS);
    }
}

// ---- The queue ----

void draw_entry(large_entry entry) {
    ivec2 tile = entry.tile * LARGE_TILE;
    if (draws_curved()) {
        if (HAS(FEATURE_PROPS) || !IS(VARIANT_CLIPPING))
            draw_curved_entry(entry.source, tile);
        return;
    }
    bool may_be_impostor = HAS(FEATURE_PROPS) && IS(VARIANT_CLIPPING);
    if (may_be_impostor && (entry.source.triangle & IMPOSTOR_BIT) != 0u) {
        plots_ground = false;
        draw_impostor_piece(load_large_impostor(entry.source), tile);
        return;
    }
    raster_target target = load_triangle(entry.source);
    if (gl_LocalInvocationIndex == 0u)
        clip();
    barrier();
    // What is left is drawn as a fan.
    for (int k = 2; k < ring_size; k++) {
        ring_corner a = ring[LAST_RING][0];
        ring_corner b = ring[LAST_RING][k - 1];
        ring_corner c = ring[LAST_RING][k];
        corners = mat3x4(a.clip, b.clip, c.clip);
        uvs = mat3x2(a.uv, b.uv, c.uv);
        draw_piece(target, piece_in_tile(target, corners, uvs, tile));
    }
    barrier();
}

// ---- Whole triangles. Finding one takes as long as drawing it, so several are found at once. ----

const uint BATCH = 8u;

struct found_triangle {
    piece in_tile;
    atlas_view albedo;
    float threshold;
    uint id, slot;
    bool is_terrain, cut;
};

shared found_triangle batch[BATCH];

void find_triangle(uint place, large_entry entry) {
    raster_target target = load_triangle(entry.source);
    piece in_tile = piece_in_tile(target, corners, uvs, entry.tile * LARGE_TILE);
    batch[place] =
        found_triangle(in_tile, albedo, threshold, target.id, slot, is_terrain, target.cut);
}

void draw_found(found_triangle found) {
    albedo = found.albedo;
    threshold = found.threshold;
    slot = found.slot;
    is_terrain = found.is_terrain;
    plots_ground = HAS(FEATURE_GROUND_IN_MAPS) && is_terrain;
    draw_piece(raster_target(0u, found.id, 0.0, found.cut), found.in_tile);
}

// Neighbours in the queue are alike in size, so a batch takes entries that are far apart.
void draw_batch(uint first, uint count) {
    uint size = min((count - first - 1u) / gl_NumWorkGroups.x + 1u, BATCH);
    uint lane = gl_LocalInvocationIndex;
    if (lane < size)
        find_triangle(lane, load_large(first + lane * gl_NumWorkGroups.x, false));
    barrier();
    uint k = 0u;
    do {
        draw_found(batch[k]);
        k++;
    } while (k < size);
    barrier();
}

void main() {
    bool clipped = IS(VARIANT_CLIPPING);
    bool in_batches = !clipped && !draws_curved();
    uint count = min(COUNTERS.large[large_queue(clipped)].count, frame.raster.large_capacity);
    uint k = gl_WorkGroupID.x;
    if (k < count) {
        do {
            if (in_batches)
                draw_batch(k, count);
            else
                draw_entry(load_large(k, clipped));
            k += gl_NumWorkGroups.x * (in_batches ? BATCH : 1u);
        } while (k < count);
    }
}
