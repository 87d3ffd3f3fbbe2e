#version 460
// One workgroup draws one tile of a large triangle. Clipping is rare and costly, so it has a queue
// and a pipeline of its own.
#include "vulkan/shot/common.glsl"
#include "vulkan/raster/raster.glsl"
#include "vulkan/ground/terrain.glsl"
#include "vulkan/props/props.glsl"

#define THREADS 32
layout(local_size_x = THREADS) in;

bool is_terrain;
uint slot;
atlas_view albedo;
float threshold;

bool survives(vec2 uv) { return is_terrain || !HAS(FEATURE_PROPS) ? !in_hole(slot, uv) : sample_view(albedo, uv).a >= threshold; }

mat3x4 corners;
mat3x2 uvs;

// What is left of the triangle before and after a plane. Five planes can add a corner each.
shared vec4 ring[2][8];
shared vec2 ring_uvs[2][8];
shared int ring_size;

raster_target load_triangle(uvec3 source) {
    uint view = HAS(FEATURE_SHADOW_PASS) ? source.y >> 28u : 0u, index = source.y & 0xfffffffu;
    is_terrain = (source.x & TERRAIN_BIT) != 0u;
    if (is_terrain || !HAS(FEATURE_PROPS)) {
        gpu_chunk chunk = drawn_chunk(source.x & ~TERRAIN_BIT);
        mat3x4 placed = posed_triangle(source.x & ~TERRAIN_BIT, source.z);
        mat3x2 weights = triangle_weights(source.z);
        slot = chunk.slot;
        [[unroll]] for (int k = 0; k < 3; k++) corners[k] = project(view, placed[k].xyz), uvs[k] = weights[k];
        return raster_target(view, (source.x & ~TERRAIN_BIT) * CHUNK_ID_STRIDE + source.z, HAS(FEATURE_SHADOW_PASS) ? 0.0 : 1.0, chunk_has_holes(chunk));
    }
    uint part = CLUSTER(source.x).part;
    instance i = load_instance(source.x, index);
    uvec3 v = mesh_corners(PART(part).first_index, source.z);
    [[unroll]] for (int k = 0; k < 3; k++) corners[k] = project(view, place(i, mesh_position(v[k]))), uvs[k] = mesh_uv(v[k]);
    albedo = view_atlas(PART(part).albedo, cutout_lod(part, i, view)), threshold = cutout_threshold(part);
    bool two_sided = HAS(FEATURE_SHADOW_PASS) || (PART(part).flags & PART_TWO_SIDED) != 0u;
    return raster_target(view, triangle_id(source.x, index, source.z), two_sided ? 0.0 : sign(determinant(i.axes)), threshold > 0.0);
}

// Sutherland and Hodgman. An edge is always cut from its inner end, so neighbours cut it alike.
int clip_against(vec4 plane, int from, int size) {
    int count = 0, to = 1 - from;
    for (int k = 0; k < size; k++) {
        int next = k + 1 < size ? k + 1 : 0;
        vec4 a = ring[from][k], b = ring[from][next];
        vec2 a_uv = ring_uvs[from][k], b_uv = ring_uvs[from][next];
        precise float here = dot(plane, a), there = dot(plane, b);
        if (here >= 0.0 && count < 8) ring[to][count] = a, ring_uvs[to][count++] = a_uv;
        precise float t = max(here, there) / (max(here, there) - min(here, there));
        precise vec4 cut = here >= 0.0 ? a + t * (b - a) : b + t * (a - b);
        if ((here >= 0.0) != (there >= 0.0) && count < 8) ring[to][count] = cut, ring_uvs[to][count++] = mix(a_uv, b_uv, here >= 0.0 ? t : 1.0 - t);
    }
    return count;
}

// Against the near plane and the guard band. The result is in ring[1].
void clip() {
    [[unroll]] for (int k = 0; k < 3; k++) ring[0][k] = corners[k], ring_uvs[0][k] = uvs[k];
    int size = 3;
    [[dont_unroll]] for (int k = 0; k < 5; k++)
        size = clip_against(k == 0 ? vec4(0.0, 0.0, -1.0, 1.0) : vec4(float(k == 1) - float(k == 2), float(k == 3) - float(k == 4), 0.0, GUARD_BAND), k & 1, size);
    ring_size = size;
}

void draw_piece(raster_target target, ivec2 tile) {
    vec4 a = corners[0], b = corners[1], c = corners[2];
    ivec2 p = snap(a), q = snap(b), r = snap(c);
    int64_t area = int64_t(q.x - p.x) * (r.y - p.y) - int64_t(q.y - p.y) * (r.x - p.x);
    if (area == 0l || float(area) * target.facing > 0.0) return;
    ivec2 low = max((min(p, min(q, r)) + 127) >> 8, tile);
    ivec2 size = min((max(p, max(q, r)) - 128) >> 8, min(tile + LARGE_TILE, target_size) - 1) - low + 1;
    if (size.x <= 0 || size.y <= 0) return;
    int turn = area < 0l ? -1 : 1;
    ivec2 e0 = (r - q) * turn, e1 = (p - r) * turn, e2 = (q - p) * turn, start = low * 256 + 128;
    ivec3 step_x = -ivec3(e0.y, e1.y, e2.y), step_y = ivec3(e0.x, e1.x, e2.x);
    i64vec3 wide = i64vec3(step_x) * i64vec3(start.x - ivec3(q.x, r.x, p.x)) + i64vec3(step_y) * i64vec3(start.y - ivec3(q.y, r.y, p.y));
    // Within a tile the functions move by whole pixels, so their low eight bits cannot change a
    // sign, and what is left fits 32 bits wherever the sign is in doubt.
    i64vec3 coarse = (wide - i64vec3(edge_bias(e0), edge_bias(e1), edge_bias(e2))) >> 8;
    ivec3 first = ivec3(clamp(coarse, i64vec3(-(1 << 30)), i64vec3(1 << 30)));
    if (any(lessThan(first + max(step_x, 0) * (size.x - 1) + max(step_y, 0) * (size.y - 1), ivec3(0)))) return;

    float unit = 1.0 / float(area * turn);
    vec2 weights = vec2(wide.yz) * unit, weights_x = vec2(step_x.yz) * (256.0 * unit), weights_y = vec2(step_y.yz) * (256.0 * unit);
    vec4 base = varyings(a, uvs[0]);
    mat2x4 slopes = mat2x4(varyings(b, uvs[1]) - base, varyings(c, uvs[2]) - base);
    float per_row = 1.0 / float(size.x);
    int k = int(gl_LocalInvocationIndex);
    if (k < size.x * size.y) do {
        int y = int((float(k) + 0.5) * per_row), x = k - y * size.x;
        ivec3 edges = first + step_x * x + step_y * y;
        if ((edges.x | edges.y | edges.z) >= 0)
            draw_pixel(target, pixel_index(target.view, low + ivec2(x, y)), base + slopes * (weights + weights_x * float(x) + weights_y * float(y)));
    } while ((k += THREADS) < size.x * size.y);
}

void draw_entry(uvec4 entry) {
    raster_target target = load_triangle(entry.xyz);
    ivec2 tile = ivec2(entry.w & 0xffffu, entry.w >> 16u) * LARGE_TILE;
    if (!HAS(FEATURE_CLIPPING)) {
        draw_piece(target, tile);
        return;
    }
    if (gl_LocalInvocationIndex == 0u) clip();
    barrier();
    for (int k = 2; k < ring_size; k++) {
        corners = mat3x4(ring[1][0], ring[1][k - 1], ring[1][k]), uvs = mat3x2(ring_uvs[1][0], ring_uvs[1][k - 1], ring_uvs[1][k]);
        draw_piece(target, tile);
    }
    barrier();
}

void main() {
    uint count = min(COUNTERS.large[large_queue(HAS(FEATURE_CLIPPING))].count, frame.large_capacity), k = gl_WorkGroupID.x;
    if (k < count) do draw_entry(quads(frame.large).at[2u * k + uint(HAS(FEATURE_CLIPPING))]);
    while ((k += gl_NumWorkGroups.x) < count);
}
