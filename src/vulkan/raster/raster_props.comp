#version 460
// Thirty-two threads draw each run: up to push.mode triangles of one instance, or its impostor.
#include "vulkan/shot/common.glsl"
#include "vulkan/raster/raster.glsl"
#include "vulkan/props/props.glsl"

#include "vulkan/raster/raster_impostor.glsl"

#define LANES 32u
layout(local_size_x = LANES * RUNS_PER_GROUP) in;

atlas_view albedo;
float threshold;

bool survives(vec2 uv) { return sample_view(albedo, uv).a >= threshold; }

// A run is the cluster, the instance and view, the first triangle, and how many; 0 is an impostor.
void draw_run(uvec4 run, uint lane) {
    uint index = run.y & 0xfffffffu, view = HAS(FEATURE_SHADOW_PASS) ? run.y >> 28u : 0u, part = CLUSTER(run.x).part;
    instance i = load_instance(run.x, index);
    uint id = triangle_id(run.x, index, run.z);
    if (run.w == 0u) {
        draw_impostor(part, i, view, id, int(lane), int(LANES), 1 << 30);
        return;
    }
    bool two_sided = HAS(FEATURE_SHADOW_PASS) || (PART(part).flags & PART_TWO_SIDED) != 0u;
    raster_target target = raster_target(view, id, two_sided ? 0.0 : sign(determinant(i.axes)), HAS(FEATURE_CUTOUTS) && loaded(PART(part).emissive).w > 0.0);
    if (target.cut) albedo = view_atlas(PART(part).albedo, cutout_lod(part, i, view)), threshold = cutout_threshold(part);
    uint first_index = PART(part).first_index;
    uint k = lane;
    if (k < run.w) do {
        uvec3 v = mesh_corners(first_index, run.z + k);
        target.id = id + k;
        rasterise(target, project(view, place(i, mesh_position(v.x))), project(view, place(i, mesh_position(v.y))), project(view, place(i, mesh_position(v.z))),
                  target.cut ? mat3x2(mesh_uv(v.x), mesh_uv(v.y), mesh_uv(v.z)) : mat3x2(0.0), uvec3(run.xy, run.z + k));
    } while ((k += LANES) < run.w);
}

void main() {
    uint count = min(COUNTERS.runs[push.phase].count, frame.run_capacity);
    uint k = gl_GlobalInvocationID.x / LANES;
    if (k < count) do draw_run(quads(frame.runs).at[k], gl_LocalInvocationIndex % LANES);
    while ((k += gl_NumWorkGroups.x * RUNS_PER_GROUP) < count);
}
