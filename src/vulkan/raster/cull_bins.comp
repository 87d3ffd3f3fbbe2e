#version 460
// Culls for the hardware rasteriser: counts each block's instances by LOD, and then, once bins.comp
// has turned the counts into places, lists them there in order.
#include "vulkan/shot/common.glsl"
#include "vulkan/raster/occlusion.glsl"
#include "vulkan/raster/cull.glsl"

shared uint members[MAX_LODS][BLOCK_INSTANCES / 32u];

uint members_before(uint lod, uint thread) {
    uint count = 0u;
    for (uint k = 0u; 32u * k < thread; k++)
        count += bitCount(thread >= 32u * k + 32u ? members[lod][k] : members[lod][k] << (32u - thread % 32u));
    return count;
}

void main() {
    if (group_index() >= push.count) return;
    uint thread = gl_LocalInvocationIndex, own_counts = group_index() * MAX_LODS;
    if (thread < MAX_LODS * 8u) members[thread / 8u][thread % 8u] = 0u;
    candidate c = cull_block();
    if (c.lod != CULLED) atomicOr(members[c.lod][thread / 32u], 1u << (thread % 32u));
    barrier();
    words_out counts = words_out(frame.block_counts);
    if (push.mode == CULL_COUNT) {
        tally(c);
        if (thread < MAX_LODS) counts.at[own_counts + thread] = members_before(thread, BLOCK_INSTANCES);
    } else if (c.lod != CULLED) {
        pairs_out(frame.runs).at[counts.at[own_counts + c.lod] + members_before(c.lod, thread)] = uvec2(c.cluster, c.index);
    }
}
