#version 460
// One workgroup for each part and LOD: sums the blocks' counts into its indirect draw, and replaces
// each with the place of that block's instances. The prefix sum keeps instances in order, so that
// equal depths are settled the same way every time.
#include "vulkan/shot/common.glsl"

#include "vulkan/props/props.glsl"
#include "vulkan/raster/counters.glsl"

#define THREADS 128u
layout(local_size_x = THREADS) in;
PUSH_CONSTANTS(bins_push);

BUFFER(bin_list, gpu_bin, 16, restrict);
#define BIN bin_list(frame.raster.bins).at[group_index()]

shared uint starts[THREADS];

bool belongs(uint block) {
    return CLUSTER(BLOCK(push.first_block + block).cluster).part == BIN.part;
}

// Gives the bin its range, and turns each thread's sum into its start.
void claim_range() {
    uint total = 0u;
    for (uint k = 0u; k < THREADS; k++)
        total += starts[k];
    uint next = atomicAdd(COUNTERS.binned, total);
    BIN.instance_count = total;
    BIN.start = next;
    for (uint k = 0u; k < THREADS; k++) {
        uint own = starts[k];
        starts[k] = next;
        next += own;
    }
}

void main() {
    if (group_index() >= push.bin_count)
        return;
    words_out counts = words_out(frame.raster.block_counts);
    uint thread = gl_LocalInvocationIndex;
    uint lod = BIN.lod;
    uint share = (push.block_count + THREADS - 1u) / THREADS;
    uint begin = thread * share;
    uint end = min(begin + share, push.block_count);

    uint sum = 0u;
    for (uint k = begin; k < end; k++)
        sum += belongs(k) ? counts.at[k * MAX_LODS + lod] : 0u;
    starts[thread] = sum;
    barrier();
    if (thread == 0u)
        claim_range();
    barrier();

    uint next = starts[thread];
    for (uint k = begin; k < end; k++) {
        if (!belongs(k))
            continue;
        uint own = counts.at[k * MAX_LODS + lod];
        counts.at[k * MAX_LODS + lod] = next;
        next += own;
    }
}
