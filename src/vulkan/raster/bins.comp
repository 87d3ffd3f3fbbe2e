#version 460
// One workgroup for each mesh and LOD: sums the blocks' counts into its indirect draw. The prefix
// sum keeps instances in order, so that equal depths are settled the same way every time.
#include "vulkan/shot/common.glsl"

#define THREADS 128u
layout(local_size_x = THREADS) in;

BUFFER(bin_list, gpu_bin, 16, restrict);
#define BIN bin_list(frame.bins).at[gl_WorkGroupID.x]

shared uint starts[THREADS];

bool belongs(uint block) { return cluster_list(frame.clusters).at[loaded(pairs(frame.blocks).at[push.first + block]).x].part == BIN.part; }

void main() {
    words_out counts = words_out(frame.block_counts);
    uint thread = gl_LocalInvocationIndex, share = (push.count + THREADS - 1u) / THREADS, lod = BIN.lod;
    uint begin = thread * share, end = min(begin + share, push.count), sum = 0u;
    for (uint k = begin; k < end; k++) sum += belongs(k) ? counts.at[k * MAX_LODS + lod] : 0u;
    starts[thread] = sum;
    barrier();
    if (thread == 0u) {
        uint total = 0u;
        for (uint k = 0u; k < THREADS; k++) total += starts[k];
        uint next = atomicAdd(COUNTERS.listed, total);
        BIN.instance_count = total, BIN.start = next;
        for (uint k = 0u; k < THREADS; k++) {
            uint own = starts[k];
            starts[k] = next;
            next += own;
        }
    }
    barrier();
    for (uint k = begin, next = starts[thread]; k < end; k++) {
        if (!belongs(k)) continue;
        uint own = counts.at[k * MAX_LODS + lod];
        counts.at[k * MAX_LODS + lod] = next;
        next += own;
    }
}
