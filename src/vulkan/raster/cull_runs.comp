#version 460
// Culls for the compute rasteriser, and queues what is left as runs. Most of a forest is impostors
// of a few pixels, and those are drawn here, where the instance is already at hand. push.mode is the
// length of a run.
#include "vulkan/shot/common.glsl"
#include "vulkan/raster/raster.glsl"
#include "vulkan/raster/cull.glsl"
#include "vulkan/raster/raster_impostor.glsl"

const int SMALL_IMPOSTOR = 36; // pixels

shared uint total_runs, first_run;

bool survives(vec2 uv) { return true; }

void main() {
    if (group_index() >= push.count) return;
    if (gl_LocalInvocationIndex == 0u) total_runs = 0u;
    candidate c = cull_block();
    bool card = c.lod == PART(c.part).lod_count;
    uint run_count = (c.triangles + push.mode - 1u) / push.mode;
    if (card) {
        uint id = triangle_id(c.cluster, c.index, c.first);
        if (draw_impostor(c.part, load_instance(c.cluster, c.index), c.view, id, 0, 1, SMALL_IMPOSTOR)) run_count = 0u;
    }
    uint at = run_count != 0u ? atomicAdd(total_runs, run_count) : 0u;
    barrier();
    tally(c);
    if (gl_LocalInvocationIndex == 0u && total_runs != 0u) {
        first_run = atomicAdd(COUNTERS.runs[push.phase].count, total_runs);
        uint end = first_run + total_runs;
        atomicMax(COUNTERS.runs[push.phase].groups_x, min((end + RUNS_PER_GROUP - 1u) / RUNS_PER_GROUP, 65535u));
        if (end > frame.run_capacity) atomicMax(COUNTERS.runs_needed, end);
    }
    barrier();
    at += first_run;
    for (uint k = 0u; k < run_count && at + k < frame.run_capacity; k++)
        quads_out(frame.runs).at[at + k] = uvec4(c.cluster, c.index | c.view << 28u, c.first + k * push.mode,
                                                 card ? 0u : min(c.triangles - k * push.mode, push.mode));
}
