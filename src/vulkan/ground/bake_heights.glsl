// The last step of realizing a chunk, if there are shadows: its tile's heights, and their bounds.
//
// The includer first defines `job`, THREADS, anchor_height, grid_place, grid_points,
// lattice_height, site_offset and is_hole.
#ifndef VULKAN_GROUND_BAKE_HEIGHTS_GLSL
#define VULKAN_GROUND_BAKE_HEIGHTS_GLSL

// A facet is at most this much steeper than the steepest of its edges.
const float FACET_OVER_EDGE = 1.25;

// As ordered_bits() gives them. The first is negated, so that all three only grow.
shared uint deepest, highest, steepest_rise;

void start_height_bounds() {
    if (gl_LocalInvocationIndex == 0u) {
        deepest = 0u;
        highest = 0u;
        steepest_rise = 0u;
    }
    barrier();
}

void find_height_bounds(uint texels) {
    vec3 most = vec3(-FAR_AWAY);
    for (uint texel = gl_LocalInvocationIndex; texel < texels; texel += THREADS) {
        ivec2 ij = ivec2(grid_place(job.samples, texel));
        vec3 heights = vec3(lattice_height(ij), lattice_height(ij + ivec2(1, 0)),
                            lattice_height(ij + ivec2(0, 1)));
        vec3 rises = abs(heights - heights.yzx);
        float rise = is_hole(ij) ? FAR_AWAY : max(rises.x, max(rises.y, rises.z));
        most = max(most, vec3(-heights.x, heights.x, rise));
    }
    atomicMax(deepest, ordered_bits(most.x));
    atomicMax(highest, ordered_bits(most.y));
    atomicMax(steepest_rise, ordered_bits(most.z));
    barrier();
}

float shortest_texel() {
    vec3 dn;
    vec3 u = site_offset(vec2(1.0, 0.0), dn);
    vec3 v = site_offset(vec2(0.0, 1.0), dn);
    return min(length(u), min(length(v), distance(u, v))) / float(job.samples);
}

uint height_value(uint texel, gpu_tile_heights range) {
    ivec2 ij = ivec2(grid_place(job.samples, texel));
    float share = (lattice_height(ij) - range.low) / max(range.range, 1e-20);
    return uint(saturate(share) * HEIGHT_STEPS + 0.5) << 1u | uint(is_hole(ij));
}

// Every thread of the workgroup must call this.
void bake_heights(uint slot) {
    uint texels = grid_points(job.samples);
    start_height_bounds();
    find_height_bounds(texels);
    float low = -float_of_ordered(deepest);
    float slope = float_of_ordered(steepest_rise) * FACET_OVER_EDGE / shortest_texel();
    gpu_tile_heights range =
        gpu_tile_heights(anchor_height, low, float_of_ordered(highest) - low, min(slope, FAR_AWAY));
    if (gl_LocalInvocationIndex == 0u)
        vectors_out(frame.ground.height_ranges).at[slot] =
            vec4(range.anchor, range.low, range.range, range.slope);
    for (uint pair = gl_LocalInvocationIndex; 2u * pair < texels; pair += THREADS) {
        uint second = height_value(min(2u * pair + 1u, texels - 1u), range);
        words_out(frame.ground.heights).at[slot * (HEIGHT_TEXELS / 2u) + pair] =
            height_value(2u * pair, range) | second << 16u;
    }
}

#endif
