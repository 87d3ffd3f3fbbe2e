#version 460
// Culls for the hardware rasteriser: counts each block's instances by LOD, and then, once bins.comp
// has turned the counts into places, lists them there in order.
#include "vulkan/shot/common.glsl"

layout(local_size_x = BLOCK_INSTANCES) in;
PUSH_CONSTANTS(cull_bins_push);
#include "vulkan/raster/cull.glsl"

BUFFER(binned_list, gpu_binned_instance, 8, restrict);

// For each LOD, a bit for each thread whose instance takes it.
const uint WORD_BITS = 32u;
const uint MEMBER_WORDS = BLOCK_INSTANCES / WORD_BITS;
shared uint members[MAX_LODS][MEMBER_WORDS];

uint members_before(uint lod, uint thread) {
    uint count = 0u;
    for (uint k = 0u; WORD_BITS * k < thread; k++) {
        bool is_whole = thread >= WORD_BITS * (k + 1u);
        count += bitCount(is_whole ? members[lod][k]
                                   : members[lod][k] << (WORD_BITS - thread % WORD_BITS));
    }
    return count;
}

void main() {
    if (group_index() >= push.block_count)
        return;
    uint thread = gl_LocalInvocationIndex;
    if (thread < MAX_LODS * MEMBER_WORDS)
        members[thread / MEMBER_WORDS][thread % MEMBER_WORDS] = 0u;
    candidate c = cull_block();
    if (c.lod != CULLED)
        atomicOr(members[c.lod][thread / WORD_BITS], 1u << (thread % WORD_BITS));
    barrier();

    words_out counts = words_out(frame.raster.block_counts);
    uint own_counts = group_index() * MAX_LODS;
    if (push.step == CULL_STEP_COUNT) {
        tally(c);
        if (thread < MAX_LODS)
            counts.at[own_counts + thread] = members_before(thread, BLOCK_INSTANCES);
    } else if (c.lod != CULLED) {
        uint at = counts.at[own_counts + c.lod] + members_before(c.lod, thread);
        binned_list(frame.raster.binned).at[at] = gpu_binned_instance(c.cluster, c.index);
    }
}
