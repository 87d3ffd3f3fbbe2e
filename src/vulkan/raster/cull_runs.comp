#version 460
// Culls for the compute rasteriser, and queues what is left as runs. Most of a forest is impostors
// of a few pixels, and those are drawn here, where the instance is already at hand.
#include "vulkan/shot/common.glsl"

layout(local_size_x_id = CONSTANT_TUNING_0) in;
PUSH_CONSTANTS(cull_runs_push);
#include "vulkan/raster/cull.glsl"
#include "vulkan/raster/raster_impostor.glsl"

const int SMALL_IMPOSTOR = 36; // pixels

shared uint total_runs, first_run;

// It draws no triangle.
bool survives(vec2 uv) {
    return true;
}

// One thread takes room in the queue for the whole workgroup.
void claim_runs() {
    first_run = atomicAdd(COUNTERS.runs[push.phase].count, total_runs);
    uint end = first_run + total_runs;
    uint groups = (end + RUNS_PER_GROUP - 1u) / RUNS_PER_GROUP;
    atomicMax(COUNTERS.runs[push.phase].groups_x, min(groups, MAX_GROUPS));
    if (end > frame.raster.run_capacity)
        atomicMax(COUNTERS.runs_needed, end);
}

void main() {
    if (group_index() >= push.block_count)
        return;
    if (gl_LocalInvocationIndex == 0u)
        total_runs = 0u;
    candidate c = cull_block();
    bool is_impostor = c.lod == PART(c.part).lod_count;
    uint run_count = (c.triangles + push.run_length - 1u) / push.run_length;
    if (is_impostor) {
        uint id = triangle_id(c.cluster, c.index, c.first_triangle);
        if (draw_impostor(c.part, load_instance(c.cluster, c.index), c.view, id, 0, 1,
                          SMALL_IMPOSTOR))
            run_count = 0u;
    }
    uint at = run_count != 0u ? atomicAdd(total_runs, run_count) : 0u;
    barrier();
    tally(c);
    if (gl_LocalInvocationIndex == 0u && total_runs != 0u)
        claim_runs();
    barrier();

    at += first_run;
    for (uint k = 0u; k < run_count && at + k < frame.raster.run_capacity; k++) {
        uint done = k * push.run_length;
        uint triangles = is_impostor ? 0u : min(c.triangles - done, push.run_length);
        store_run(at + k,
                  run(c.cluster, with_view(c.index, c.view), c.first_triangle + done, triangles));
    }
}
