#version 460
// One workgroup draws one tile of a large triangle, clipped if it must be.
#include "vulkan/common.glsl"
#include "vulkan/raster.glsl"
#include "vulkan/terrain.glsl"
#include "vulkan/props.glsl"

#define THREADS 32
layout(local_size_x = THREADS) in;

bool is_terrain;
uint slot;
vec4 albedo;
float lod, threshold;

bool survives(vec2 uv) { return is_terrain || !HAS(FEATURE_PROPS) ? !in_hole(slot, uv) : sample_atlas(albedo, uv, lod).a >= threshold; }

// Five planes can add a corner each.
vec4 corners[8];
vec2 uvs[8];
int corner_count;

raster_target load_triangle(uvec3 source) {
    uint view = HAS(FEATURE_SHADOW_PASS) ? source.y >> 28u : 0u, index = source.y & 0xfffffffu;
    corner_count = 3;
    is_terrain = (source.x & TERRAIN_BIT) != 0u;
    if (is_terrain || !HAS(FEATURE_PROPS)) {
        gpu_chunk chunk = chunk_list(frame.chunks).at[source.x & ~TERRAIN_BIT];
        uvec3 v = triangle_corners(source.z);
        slot = chunk.slot;
        for (int k = 0; k < 3; k++) corners[k] = project(view, chunk_vertex(chunk, v[k]).xyz), uvs[k] = vertex_weights(v[k]);
        return raster_target(view, (source.x & ~TERRAIN_BIT) * CHUNK_ID_STRIDE + source.z, HAS(FEATURE_SHADOW_PASS) ? 0.0 : 1.0, chunk_has_holes(chunk));
    }
    uint part = CLUSTER(source.x).part;
    instance i = load_instance(source.x, index);
    uvec3 v = mesh_corners(PART(part).first_index, source.z);
    for (int k = 0; k < 3; k++) corners[k] = project(view, place(i, mesh_position(v[k]))), uvs[k] = mesh_uv(v[k]);
    albedo = PART(part).albedo, lod = cutout_lod(part, i, view), threshold = cutout_threshold(part);
    bool two_sided = HAS(FEATURE_SHADOW_PASS) || (PART(part).flags & PART_TWO_SIDED) != 0u;
    return raster_target(view, triangle_id(source.x, index, source.z), two_sided ? 0.0 : sign(determinant(i.axes)), threshold > 0.0);
}

// Sutherland and Hodgman. An edge is always cut from its inner end, so neighbours cut it alike.
void clip_against(vec4 plane) {
    vec4 kept[8];
    vec2 kept_uvs[8];
    int count = 0;
    for (int k = 0; k < corner_count; k++) {
        int next = k + 1 < corner_count ? k + 1 : 0;
        precise float here = dot(plane, corners[k]), there = dot(plane, corners[next]);
        if (here >= 0.0 && count < 8) kept[count] = corners[k], kept_uvs[count++] = uvs[k];
        if ((here >= 0.0) == (there >= 0.0) || count == 8) continue;
        int inner = here >= 0.0 ? k : next, outer = k + next - inner;
        precise float t = max(here, there) / (max(here, there) - min(here, there));
        precise vec4 cut = corners[inner] + t * (corners[outer] - corners[inner]);
        kept[count] = cut, kept_uvs[count++] = mix(uvs[inner], uvs[outer], t);
    }
    corners = kept, uvs = kept_uvs, corner_count = count;
}

void draw_piece(raster_target target, int second, ivec2 tile) {
    vec4 a = corners[0], b = corners[second], c = corners[second + 1];
    ivec2 p = snap(a), q = snap(b), r = snap(c);
    int64_t area = int64_t(q.x - p.x) * (r.y - p.y) - int64_t(q.y - p.y) * (r.x - p.x);
    if (area == 0l || float(area) * target.facing > 0.0) return;
    ivec2 low = max((min(p, min(q, r)) + 127) >> 8, tile);
    ivec2 size = min((max(p, max(q, r)) - 128) >> 8, min(tile + LARGE_TILE, ivec2(frame.views[target.view].size.xy)) - 1) - low + 1;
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
    vec3 weights = vec3(wide) * unit, weights_x = vec3(step_x) * (256.0 * unit), weights_y = vec3(step_y) * (256.0 * unit);
    vec3 over_w = 1.0 / vec3(a.w, b.w, c.w), depths = vec3(a.z, b.z, c.z) * over_w;
    mat3 texture_uvs = mat3(vec3(uvs[0], 1.0) * over_w.x, vec3(uvs[second], 1.0) * over_w.y, vec3(uvs[second + 1], 1.0) * over_w.z);
    float per_row = 1.0 / float(size.x);
    for (int k = int(gl_LocalInvocationIndex); k < size.x * size.y; k += THREADS) {
        int y = int((float(k) + 0.5) * per_row), x = k - y * size.x;
        ivec3 edges = first + step_x * x + step_y * y;
        if ((edges.x | edges.y | edges.z) >= 0)
            draw_pixel(target, low + ivec2(x, y), weights + weights_x * float(x) + weights_y * float(y), depths, texture_uvs);
    }
}

void main() {
    const vec4 planes[5] = vec4[](vec4(0.0, 0.0, -1.0, 1.0), vec4(1.0, 0.0, 0.0, GUARD_BAND), vec4(-1.0, 0.0, 0.0, GUARD_BAND),
                                  vec4(0.0, 1.0, 0.0, GUARD_BAND), vec4(0.0, -1.0, 0.0, GUARD_BAND));
    uint count = min(COUNTERS.large[push.phase].count, frame.large_capacity);
    for (uint k = gl_WorkGroupID.x; k < count; k += gl_NumWorkGroups.x) {
        uvec4 entry = quads(frame.large).at[k];
        raster_target target = load_triangle(entry.xyz);
        int plane = needs_clipping(corners[0]) || needs_clipping(corners[1]) || needs_clipping(corners[2]) ? 0 : 5;
        [[dont_unroll]] for (; plane < 5; plane++) clip_against(planes[plane]);
        for (int second = 1; second + 1 < corner_count; second++) draw_piece(target, second, ivec2(entry.w & 0xffffu, entry.w >> 16u) * LARGE_TILE);
    }
}
