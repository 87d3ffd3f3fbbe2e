// The compute rasteriser. Vertices snap to 1/256 pixel, and exact edge functions with the top-left
// rule decide coverage, as in graphics hardware. A thread draws a small triangle itself, a span at
// a time; a large or clipped one is queued, a tile at a time, for raster_large.comp.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#include "vulkan/raster/occlusion.glsl"

BUFFER(keys, uint64_t, 8, restrict);

const uint TERRAIN_BIT = 0x80000000u;
const float GUARD_BAND = 16384.0;
// In pixels. Up to this side, floats hold the edge functions, and find the spans, exactly.
const int SMALL_SIDE = 64;
const int SMALL_AREA = 320;

// What is being drawn. The includer defines survives(uv), for triangles with `cut` set.
struct raster_target {
    uint view, id;
    float facing; // +1 draws front faces, -1 back faces, 0 both
    bool cut;
};
bool survives(vec2 uv);

// Every cascade has the same size.
ivec2 target_size = ivec2(frame.views[HAS(FEATURE_SHADOW_PASS) ? 1 : 0].size.xy);
uvec2 target_address = HAS(FEATURE_SHADOW_PASS) ? frame.shadows : frame.visibility;

uint pixel_index(uint view, ivec2 pixel) {
    return uint(((HAS(FEATURE_SHADOW_PASS) ? int(view - 1u) * target_size.y : 0) + pixel.y) * target_size.x + pixel.x);
}

void plot(uint index, float depth, uint id) {
    if (HAS(FEATURE_SHADOW_PASS)) atomicMax(words_out(target_address).at[index], floatBitsToUint(depth));
    else atomicMax(keys(target_address).at[index], pack64(uvec2(id, floatBitsToUint(depth))));
}

// What varies linearly on screen: (u, v, 1) / w, and the depth.
vec4 varyings(vec4 clip, vec2 uv) { return vec4(uv, 1.0, clip.z) / clip.w; }

void draw_pixel(raster_target target, uint index, vec4 here) {
    bool drawn = here.w > 0.0;
    if (HAS(FEATURE_CUTOUTS) && target.cut) drawn = drawn && survives(here.xy / here.z);
    if (drawn) plot(index, here.w, target.id);
}

ivec2 snap(vec4 clip) {
    precise vec2 pixel = clip.xy / clip.w * 256.0;
    return ivec2(roundEven(pixel));
}

// 0 for an edge that owns the pixels on it, else 1. The inside is to the right of `along`.
int edge_bias(ivec2 along) { return along.y < 0 || (along.y == 0 && along.x > 0) ? 0 : 1; }

bool needs_clipping(vec4 clip) { return clip.z > clip.w || max(abs(clip.x), abs(clip.y)) > GUARD_BAND * clip.w; }

uint large_queue(bool clipped) { return 2u * push.phase + uint(clipped); }

void queue_large(uvec3 source, ivec2 low, ivec2 high, bool clipped) {
    low /= LARGE_TILE, high /= LARGE_TILE;
    uint count = uint((high.x - low.x + 1) * (high.y - low.y + 1)), at = atomicAdd(COUNTERS.large[large_queue(clipped)].count, count), end = at + count;
    atomicMax(COUNTERS.large[large_queue(clipped)].groups_x, min(end, 65535u));
    if (end > frame.large_capacity) atomicMax(COUNTERS.large_needed, end);
    ivec2 tile = low;
    do {
        if (at < frame.large_capacity) quads_out(frame.large).at[2u * at + uint(clipped)] = uvec4(source, tile.x | tile.y << 16);
        tile = tile.x == high.x ? ivec2(low.x, tile.y + 1) : ivec2(tile.x + 1, tile.y);
    } while (++at < end);
}

void draw_small(raster_target target, ivec2 p, ivec2 q, ivec2 r, mat3x4 at_corners, ivec2 low, ivec2 size) {
    int area = (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x), turn = area < 0 ? -1 : 1;
    ivec2 e0 = (r - q) * turn, e1 = (p - r) * turn, e2 = (q - p) * turn, start = low * 256 + 128;
    ivec3 step_x = -ivec3(e0.y, e1.y, e2.y), step_y = ivec3(e0.x, e1.x, e2.x);
    ivec3 wide = step_x * (start.x - ivec3(q.x, r.x, p.x)) + step_y * (start.y - ivec3(q.y, r.y, p.y));
    // The functions move by whole pixels, so their low eight bits cannot change a sign. With a half
    // added, no pixel's centre is near enough to a zero for rounding to move it across.
    ivec3 coarse = (wide - ivec3(edge_bias(e0), edge_bias(e1), edge_bias(e2))) >> 8;
    vec3 across = vec3(step_x), down = vec3(step_y), row = vec3(coarse) + 0.5, to_zero = -1.0 / mix(across, vec3(1e-4), equal(step_x, ivec3(0)));
    vec3 unless_right = mix(vec3(0.0), vec3(1e30), lessThan(to_zero, vec3(0.0))), unless_left = unless_right - 1e30;
    float unit = 256.0 / float(area * turn), last = float(size.x - 1), x = 1.0, end = 0.0;
    vec2 dropped = vec2(wide.yz - coarse.yz * 256) / 256.0 - 0.5, edges = vec2(0.0);
    mat2x4 slopes = mat2x4(at_corners[1] - at_corners[0], at_corners[2] - at_corners[0]) * unit;
    vec4 base = at_corners[0] + slopes * dropped;
    uint next_row = pixel_index(target.view, low), index = 0u;
    int rows = size.y;
    // One loop, not two, keeps the threads of a subgroup together.
    do {
        if (x > end) {
            vec3 left = row * to_zero + unless_left, right = row * to_zero + unless_right;
            x = ceil(max(max(left.x, left.y), max(left.z, 0.0))), end = min(min(right.x, right.y), min(right.z, last));
            edges = row.yz + across.yz * x, index = next_row + uint(x);
            row += down, next_row += uint(target_size.x), rows--;
        }
        if (x <= end) draw_pixel(target, index, base + slopes * edges);
        x += 1.0, edges += across.yz, index++;
    } while (x <= end || rows > 0);
}

// `source` lets raster_large.comp find the triangle again.
void rasterise(raster_target target, vec4 a, vec4 b, vec4 c, mat3x2 uv, uvec3 source) {
    ivec2 p = snap(a), q = snap(b), r = snap(c), least = min(p, min(q, r)), most = max(p, max(q, r));
    ivec2 low = max((least + 127) >> 8, 0), high = min((most - 128) >> 8, target_size - 1), size = high - low + 1;
    bool clipped = needs_clipping(a) || needs_clipping(b) || needs_clipping(c), drawn;
    mat3x4 at_corners = mat3x4(varyings(a, uv[0]), varyings(b, uv[1]), varyings(c, uv[2]));
    if (clipped) {
        vec3 x = vec3(a.x, b.x, c.x), y = vec3(a.y, b.y, c.y), w = vec3(a.w, b.w, c.w);
        drawn = !(all(greaterThan(vec3(a.z, b.z, c.z), w)) || all(lessThan(x, vec3(0.0))) || all(lessThan(y, vec3(0.0))) ||
                  all(greaterThan(x, w * float(target_size.x))) || all(greaterThan(y, w * float(target_size.y))));
        low = ivec2(0), high = target_size - 1;
    } else {
        // With y down, a front face runs the negative way.
        float area = float(int64_t(q.x - p.x) * (r.y - p.y) - int64_t(q.y - p.y) * (r.x - p.x));
        drawn = size.x > 0 && size.y > 0 && area != 0.0 && area * target.facing <= 0.0;
        if (HAS(FEATURE_PROPS) && drawn && push.occlusion != 0u)
            drawn = !is_occluded(target.view, low, high, max(at_corners[0].w, max(at_corners[1].w, at_corners[2].w)));
    }
    bool large = clipped || max(most.x - least.x, most.y - least.y) > SMALL_SIDE * 256 || size.x * size.y > SMALL_AREA;
    if (drawn && large) queue_large(source, low, high, clipped);
    if (drawn && !large) draw_small(target, p, q, r, at_corners, low, size);
}
