// The compute rasteriser. Vertices snap to 1/256 pixel, and exact edge functions with the top-left
// rule decide coverage, as in graphics hardware (Pineda, 1988). A thread draws a small triangle
// itself, a span at a time. A large or clipped one is queued, a tile at a time, for
// raster_large.comp.
//
// The includer first declares `push`, with phase and occlusion, and later defines survives().
#ifndef VULKAN_RASTER_RASTER_GLSL
#define VULKAN_RASTER_RASTER_GLSL

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#include "vulkan/raster/counters.glsl"
#include "vulkan/raster/occlusion.glsl"
#include "vulkan/raster/queues.glsl"
#include "vulkan/shot/camera.glsl"

BUFFER(keys, uint64_t, 8, restrict);

const int SUBPIXEL_BITS = 8;
const int SUBPIXELS = 1 << SUBPIXEL_BITS;
const int HALF_PIXEL = SUBPIXELS / 2;
const float GUARD_BAND = 16384.0; // pixels from the origin, past which a triangle is clipped
// In pixels. Up to this side, floats hold the edge functions, and find the spans, exactly.
const int SMALL_SIDE = 64;
const int SMALL_AREA = 320;
// With an alpha test each pixel waits for a texel, and a GPU waits for its slowest thread.
#define SMALL_CUT_AREA (HAS(FEATURE_SOFTWARE) ? SMALL_AREA : 192)

// What is being drawn.
struct raster_target {
    uint view, id;
    float facing; // +1 draws front faces, -1 back faces, 0 both
    bool cut;     // it has an alpha test, or holes
};

// Whether a triangle that is `cut` covers the point with these texture coordinates.
bool survives(vec2 uv);

// Every cascade has the same size.
ivec2 target_size = ivec2(VIEW(IS(VARIANT_SHADOW_PASS) ? FIRST_CASCADE_VIEW : CAMERA_VIEW).size);
uvec2 target_address = IS(VARIANT_SHADOW_PASS) ? frame.raster.shadow_maps : frame.raster.visibility;

bool plots_ground = false; // which a shadow pass also keeps in maps of its own

uint pixel_index(uint view, ivec2 pixel) {
    int first_row = IS(VARIANT_SHADOW_PASS) ? int(view - FIRST_CASCADE_VIEW) * target_size.y : 0;
    return uint((first_row + pixel.y) * target_size.x + pixel.x);
}

// The greatest depth wins, and then the greatest identity.
void plot(uint index, float depth, uint id) {
    if (IS(VARIANT_SHADOW_PASS) && plots_ground)
        atomicMax(words_out(frame.raster.ground_maps).at[index], floatBitsToUint(depth));
    if (IS(VARIANT_SHADOW_PASS))
        atomicMax(words_out(target_address).at[index], floatBitsToUint(depth));
    else
        atomicMax(keys(target_address).at[index], pack64(uvec2(id, floatBitsToUint(depth))));
}

// What varies linearly on screen, in one vector so that it is stepped as one: u, v and 1, each over
// W, and then the depth.
vec4 varyings(vec4 clip, vec2 uv) {
    return vec4(uv, 1.0, clip.z) / clip.w;
}

float depth_of(vec4 varied) {
    return varied.w;
}

vec2 uv_of(vec4 varied) {
    return varied.xy / varied.z;
}

void draw_pixel(raster_target target, uint index, vec4 here) {
    bool drawn = depth_of(here) > 0.0;
    if (IS(VARIANT_CUTOUTS) && target.cut)
        drawn = drawn && survives(uv_of(here));
    if (drawn)
        plot(index, depth_of(here), target.id);
}

// In subpixels.
ivec2 snap(vec4 clip) {
    precise vec2 pixel = clip.xy / clip.w * float(SUBPIXELS);
    return ivec2(roundEven(pixel));
}

// The first pixel whose centre is not before a point, and the last whose centre is not after one.
ivec2 first_pixel_from(ivec2 subpixel) {
    return (subpixel + (HALF_PIXEL - 1)) >> SUBPIXEL_BITS;
}

ivec2 last_pixel_to(ivec2 subpixel) {
    return (subpixel - HALF_PIXEL) >> SUBPIXEL_BITS;
}

// Twice the area. With y down, that of a front face is negative.
int64_t signed_area(ivec2 p, ivec2 q, ivec2 r) {
    return int64_t(q.x - p.x) * (r.y - p.y) - int64_t(q.y - p.y) * (r.x - p.x);
}

// 0 for an edge that owns the pixels on it, else 1. The inside is to the right of `along`.
int edge_bias(ivec2 along) {
    return along.y < 0 || (along.y == 0 && along.x > 0) ? 0 : 1;
}

// Each ivec3 is for the edges opposite the corners p, q and r. An edge's function is positive
// inside, and is step_x * from_x + step_y * from_y at the centre of the first pixel.
struct edge_functions {
    ivec3 step_x, step_y;
    ivec3 from_x, from_y;
    ivec3 bias;
};

// `turn` is the sign of the triangle's area.
edge_functions edges_of(ivec2 p, ivec2 q, ivec2 r, int turn, ivec2 first_pixel) {
    ivec2 e0 = (r - q) * turn;
    ivec2 e1 = (p - r) * turn;
    ivec2 e2 = (q - p) * turn;
    ivec2 start = first_pixel * SUBPIXELS + HALF_PIXEL;
    edge_functions e;
    e.step_x = -ivec3(e0.y, e1.y, e2.y);
    e.step_y = ivec3(e0.x, e1.x, e2.x);
    e.from_x = start.x - ivec3(q.x, r.x, p.x);
    e.from_y = start.y - ivec3(q.y, r.y, p.y);
    e.bias = ivec3(edge_bias(e0), edge_bias(e1), edge_bias(e2));
    return e;
}

bool needs_clipping(vec4 clip) {
    return clip.z > clip.w || max(abs(clip.x), abs(clip.y)) > GUARD_BAND * clip.w;
}

uint large_queue(bool clipped) {
    return LARGE_QUEUES * push.phase + uint(clipped);
}

// Takes room for `count` entries, and returns the first.
uint claim_large(uint count, bool clipped) {
    uint at = atomicAdd(COUNTERS.large[large_queue(clipped)].count, count);
    uint end = at + count;
    if (at < MOST_LARGE_GROUPS)
        atomicMax(COUNTERS.large[large_queue(clipped)].groups_x, min(end, MOST_LARGE_GROUPS));
    if (end > frame.raster.large_capacity)
        atomicMax(COUNTERS.large_needed, end);
    return at;
}

// Queues the tiles that hold the pixels from `low` to `high`.
void queue_large(triangle_source source, ivec2 low, ivec2 high, bool clipped) {
    const uint FEW_TILES = 4u;
    low /= LARGE_TILE;
    high /= LARGE_TILE;
    uint count = uint((high.x - low.x + 1) * (high.y - low.y + 1));
    // Every thread waits on one counter. A driver joins a subgroup's claims if they are all alike.
    bool one_by_one = !clipped && count <= FEW_TILES;
    uint at = one_by_one ? 0u : claim_large(count, clipped);
    ivec2 tile = low;
    do {
        if (one_by_one)
            at = claim_large(1u, false);
        if (at < frame.raster.large_capacity)
            store_large(at, clipped, large_entry(source, tile));
        tile = next_in_rectangle(tile, low, high);
        at++;
    } while (tile.y <= high.y);
}

// Draws the `size` pixels from `low` that the snapped triangle p, q, r covers.
void draw_small(raster_target target, ivec2 p, ivec2 q, ivec2 r, mat3x4 at_corners, ivec2 low,
                ivec2 size) {
    const float NEARLY_LEVEL = 1e-4; // in place of a step of 0
    int area = (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x);
    int turn = area < 0 ? -1 : 1;
    edge_functions e = edges_of(p, q, r, turn, low);
    ivec3 exact = e.step_x * e.from_x + e.step_y * e.from_y;

    // The functions move by whole pixels, so their low eight bits cannot change a sign. With a half
    // added, no pixel's centre is near enough to a zero for rounding to move it across.
    ivec3 coarse = (exact - e.bias) >> SUBPIXEL_BITS;
    vec3 row = vec3(coarse) + 0.5; // at the first pixel of the row

    // Each row takes a pass even if it is empty, so a tall triangle is drawn as if on its side.
    bool on_side = size.y > size.x;
    size = on_side ? size.yx : size;
    vec3 across = vec3(on_side ? e.step_y : e.step_x);
    vec3 down = vec3(on_side ? e.step_x : e.step_y);
    uint index_across = on_side ? uint(target_size.x) : 1u;
    uint index_down = on_side ? 1u : uint(target_size.x);

    // An edge crosses the row at x = row * to_zero. These push those on the other side out of
    // reach.
    vec3 to_zero = -1.0 / mix(across, vec3(NEARLY_LEVEL), equal(across, vec3(0.0)));
    bvec3 is_left = lessThan(to_zero, vec3(0.0));
    vec3 unless_right = mix(vec3(0.0), vec3(FAR_AWAY), is_left);
    vec3 unless_left = mix(vec3(-FAR_AWAY), vec3(0.0), is_left);

    // The varyings are base + slopes * the functions of the edges opposite q and r.
    float unit = float(SUBPIXELS) / float(area * turn);
    vec2 dropped = vec2(exact.yz - coarse.yz * SUBPIXELS) / float(SUBPIXELS) - 0.5;
    mat2x4 slopes = mat2x4(at_corners[1] - at_corners[0], at_corners[2] - at_corners[0]) * unit;
    vec4 base = at_corners[0] + slopes * dropped;

    float last_x = float(size.x - 1);
    int rows_left = size.y;
    uint next_row = pixel_index(target.view, low);
    float x = 1.0; // past the end of the span, so that the first pass starts a row
    float end = 0.0;
    vec2 edges = vec2(0.0);
    uint index = 0u;
    // One loop, not two, keeps the threads of a subgroup together.
    do {
        if (x > end) {
            vec3 left = row * to_zero + unless_left;
            vec3 right = row * to_zero + unless_right;
            x = ceil(max(max(left.x, left.y), max(left.z, 0.0)));
            end = min(min(right.x, right.y), min(right.z, last_x));
            edges = row.yz + across.yz * x;
            index = next_row + uint(x) * index_across;
            row += down;
            next_row += index_down;
            rows_left--;
        }
        if (x <= end)
            draw_pixel(target, index, base + slopes * edges);
        x += 1.0;
        edges += across.yz;
        index += index_across;
    } while (x <= end || rows_left > 0);
}

// Whether all three corners are before the near plane, or beyond one side of the frustum.
bool is_outside(vec4 a, vec4 b, vec4 c) {
    vec3 x = vec3(a.x, b.x, c.x);
    vec3 y = vec3(a.y, b.y, c.y);
    vec3 z = vec3(a.z, b.z, c.z);
    vec3 w = vec3(a.w, b.w, c.w);
    return all(greaterThan(z, w)) || all(lessThan(x, vec3(0.0))) || all(lessThan(y, vec3(0.0))) ||
           all(greaterThan(x, w * float(target_size.x))) ||
           all(greaterThan(y, w * float(target_size.y)));
}

// The corners are as project() gives them.
void rasterise_straight(raster_target target, vec4 a, vec4 b, vec4 c, mat3x2 uvs,
                        triangle_source source) {
    ivec2 p = snap(a);
    ivec2 q = snap(b);
    ivec2 r = snap(c);
    ivec2 least = min(p, min(q, r));
    ivec2 most = max(p, max(q, r));
    ivec2 low = max(first_pixel_from(least), 0);
    ivec2 high = min(last_pixel_to(most), target_size - 1);
    ivec2 size = high - low + 1;
    bool clipped = needs_clipping(a) || needs_clipping(b) || needs_clipping(c);
    mat3x4 at_corners = mat3x4(varyings(a, uvs[0]), varyings(b, uvs[1]), varyings(c, uvs[2]));

    bool drawn;
    if (clipped) {
        drawn = !is_outside(a, b, c);
        low = ivec2(0);
        high = target_size - 1;
    } else {
        float area = float(signed_area(p, q, r));
        drawn = size.x > 0 && size.y > 0 && area != 0.0 && area * target.facing <= 0.0;
        if (HAS(FEATURE_PROPS) && drawn && push.occlusion != 0u) {
            float nearest =
                max(depth_of(at_corners[0]), max(depth_of(at_corners[1]), depth_of(at_corners[2])));
            drawn = !is_occluded(target.view, low, high, nearest);
        }
    }

    int longest_side = max(most.x - least.x, most.y - least.y);
    int most_area = IS(VARIANT_CUTOUTS) && target.cut ? SMALL_CUT_AREA : SMALL_AREA;
    bool large = clipped || longest_side > SMALL_SIDE * SUBPIXELS || size.x * size.y > most_area;
    if (drawn && large)
        queue_large(source, low, high, clipped);
    if (drawn && !large)
        draw_small(target, p, q, r, at_corners, low, size);
}

#endif
