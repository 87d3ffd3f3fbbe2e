// The compute rasteriser. Vertices snap to 1/256 pixel, and integer edge functions with the
// top-left rule decide coverage, as in graphics hardware. A thread draws a small triangle itself;
// a large or clipped one is queued, a tile at a time, for raster_large.comp.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require

BUFFER(keys, uint64_t, 8, restrict);

const uint TERRAIN_BIT = 0x80000000u;
const float GUARD_BAND = 16384.0;

// What is being drawn. The includer defines survives(uv), for triangles with `cut` set.
struct raster_target {
    uint view, id;
    float facing; // +1 draws front faces, -1 back faces, 0 both
    bool cut;
};
bool survives(vec2 uv);

uint pixel_index(uint view, ivec2 pixel) {
    uint width = uint(frame.views[view].size.x);
    return ((HAS(FEATURE_SHADOW_PASS) ? (view - 1u) * width : 0u) + uint(pixel.y)) * width + uint(pixel.x);
}

bool is_covered(uint index, float depth) {
    uint held = HAS(FEATURE_SHADOW_PASS) ? words_out(frame.shadows).at[index] : words_out(frame.visibility).at[2u * index + 1u];
    return held > floatBitsToUint(depth);
}

void plot(uint index, float depth, uint id) {
    if (HAS(FEATURE_SHADOW_PASS)) atomicMax(words_out(frame.shadows).at[index], floatBitsToUint(depth));
    else atomicMax(keys(frame.visibility).at[index], pack64(uvec2(id, floatBitsToUint(depth))));
}

// `weights` are those of the corners on screen; each column of `uvs` is (u, v, 1) / w.
void draw_pixel(raster_target target, ivec2 pixel, vec3 weights, vec3 depths, mat3 uvs) {
    float depth = dot(weights, depths);
    uint index = pixel_index(target.view, pixel);
    if (depth <= 0.0) return;
    if (HAS(FEATURE_CUTOUTS) && target.cut) {
        vec3 uv = uvs * weights;
        if (is_covered(index, depth) || !survives(uv.xy / uv.z)) return;
    }
    plot(index, depth, target.id);
}

ivec2 snap(vec4 clip) {
    precise vec2 pixel = clip.xy / clip.w * 256.0;
    return ivec2(roundEven(pixel));
}

// 0 for an edge that owns the pixels on it, else 1. The inside is to the right of `along`.
int edge_bias(ivec2 along) { return along.y < 0 || (along.y == 0 && along.x > 0) ? 0 : 1; }

bool needs_clipping(vec4 clip) { return clip.z > clip.w || max(abs(clip.x), abs(clip.y)) > GUARD_BAND * clip.w; }

void queue_large(uvec3 source, ivec2 low, ivec2 high) {
    low /= LARGE_TILE, high /= LARGE_TILE;
    uint across = uint(high.x - low.x + 1), count = across * uint(high.y - low.y + 1);
    uint first = atomicAdd(COUNTERS.large[push.phase].count, count);
    atomicMax(COUNTERS.large[push.phase].groups_x, min(first + count, 65535u));
    if (first + count > frame.large_capacity) atomicMax(COUNTERS.large_needed, first + count);
    for (uint k = 0u; k < count && first + k < frame.large_capacity; k++)
        quads_out(frame.large).at[first + k] = uvec4(source, (uint(low.x) + k % across) | (uint(low.y) + k / across) << 16u);
}

// `source` lets raster_large.comp find the triangle again.
void rasterise(raster_target target, vec4 a, vec4 b, vec4 c, mat3x2 uv, uvec3 source) {
    ivec2 last = ivec2(frame.views[target.view].size.xy) - 1;
    if (needs_clipping(a) || needs_clipping(b) || needs_clipping(c)) {
        vec3 x = vec3(a.x, b.x, c.x), y = vec3(a.y, b.y, c.y), w = vec3(a.w, b.w, c.w);
        bool outside = all(greaterThan(vec3(a.z, b.z, c.z), w)) || all(lessThan(x, vec3(0.0))) || all(lessThan(y, vec3(0.0))) ||
                       all(greaterThan(x, w * float(last.x + 1))) || all(greaterThan(y, w * float(last.y + 1)));
        if (!outside) queue_large(source, ivec2(0), last);
        return;
    }
    ivec2 p = snap(a), q = snap(b), r = snap(c);
    ivec2 least = min(p, min(q, r)), most = max(p, max(q, r));
    ivec2 low = max((least + 127) >> 8, 0), high = min((most - 128) >> 8, last), size = high - low + 1;
    if (size.x <= 0 || size.y <= 0) return;
    ivec2 u = q - p, v = r - p;
    if (max(most.x - least.x, most.y - least.y) > 96 * 256 || size.x * size.y > 400) {
        if (float(int64_t(u.x) * v.y - int64_t(u.y) * v.x) * target.facing <= 0.0) queue_large(source, low, high);
        return;
    }
    // With y down, a front face runs the negative way.
    int area = u.x * v.y - u.y * v.x;
    if (area == 0 || float(area) * target.facing > 0.0) return;
    int turn = area < 0 ? -1 : 1;
    ivec2 e0 = (r - q) * turn, e1 = (p - r) * turn, e2 = u * turn, start = low * 256 + 128;
    ivec3 step_x = -ivec3(e0.y, e1.y, e2.y), step_y = ivec3(e0.x, e1.x, e2.x), bias = ivec3(edge_bias(e0), edge_bias(e1), edge_bias(e2));
    ivec3 row = step_x * (start.x - ivec3(q.x, r.x, p.x)) + step_y * (start.y - ivec3(q.y, r.y, p.y)) - bias, edges = row;
    vec3 over_w = 1.0 / vec3(a.w, b.w, c.w), depths = vec3(a.z, b.z, c.z) * over_w;
    mat3 uvs = mat3(vec3(uv[0], 1.0) * over_w.x, vec3(uv[1], 1.0) * over_w.y, vec3(uv[2], 1.0) * over_w.z);
    float unit = 1.0 / float(area * turn);
    // One loop, not two, keeps the threads of a subgroup together.
    for (ivec2 pixel = low; pixel.y <= high.y;) {
        if ((edges.x | edges.y | edges.z) >= 0) draw_pixel(target, pixel, vec3(edges + bias) * unit, depths, uvs);
        bool next_row = pixel.x == high.x;
        row += next_row ? step_y * 256 : ivec3(0);
        edges = next_row ? row : edges + step_x * 256;
        pixel = next_row ? ivec2(low.x, pixel.y + 1) : ivec2(pixel.x + 1, pixel.y);
    }
}
