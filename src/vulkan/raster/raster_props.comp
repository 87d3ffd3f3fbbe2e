#version 460
// Draws the queued runs. A team of threads takes each: some triangles of one instance, or its
// impostor.
#include "vulkan/shot/common.glsl"

PUSH_CONSTANTS(queue_push);
#include "vulkan/raster/raster_curved.glsl"
#include "vulkan/raster/raster_impostor.glsl"

#define LANES 32u // threads in a team
layout(local_size_x = LANES * RUNS_PER_GROUP) in;

const int LARGE_IMPOSTOR = LARGE_TILE * LARGE_TILE; // pixels

// Of the run that is being drawn.
atlas_view albedo;
float threshold;

bool survives(vec2 uv) {
    return sample_view(albedo, uv).a >= threshold;
}

void draw_run(run r, uint lane) {
    uint index = index_in(r.index_and_view);
    uint view = view_in(r.index_and_view);
    uint part = CLUSTER(r.cluster).part;
    instance i = load_instance(r.cluster, index);
    uint id = triangle_id(r.cluster, index, r.first_triangle);
    if (r.triangles == 0u) {
        triangle_source source =
            triangle_source(r.cluster, r.index_and_view, r.first_triangle | IMPOSTOR_BIT);
        if (!draw_impostor(part, i, view, id, int(lane), int(LANES), LARGE_IMPOSTOR))
            queue_impostor(part, i, source, int(lane), int(LANES));
        return;
    }

    bool cut = IS(VARIANT_CUTOUTS) && PART(part).alpha_cutoff > 0.0;
    raster_target target = raster_target(view, id, drawn_faces(part, i), cut);
    if (cut) {
        albedo = view_atlas(PART(part).albedo, cutout_lod(part, i, view));
        threshold = cutout_threshold(part);
    }
    uint first_index = PART(part).first_index;
    uint k = lane;
    if (k < r.triangles) {
        do {
            uint triangle = r.first_triangle + k;
            uvec3 v = mesh_corners(first_index, triangle);
            vec4 a = project_vertex(view, i, v.x);
            vec4 b = project_vertex(view, i, v.y);
            vec4 c = project_vertex(view, i, v.z);
            mat3x2 uvs = cut ? mat3x2(mesh_uv(v.x), mesh_uv(v.y), mesh_uv(v.z)) : mat3x2(0.0);
            target.id = id + k;
            rasterise(target, a, b, c, uvs, triangle_source(r.cluster, r.index_and_view, triangle));
            k += LANES;
        } while (k < r.triangles);
    }
}

void main() {
    uint count = min(COUNTERS.runs[push.phase].count, frame.raster.run_capacity);
    uint k = gl_GlobalInvocationID.x / LANES;
    if (k < count) {
        do {
            draw_run(load_run(k), gl_LocalInvocationIndex % LANES);
            k += gl_NumWorkGroups.x * RUNS_PER_GROUP;
        } while (k < count);
    }
}
