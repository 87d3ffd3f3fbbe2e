// Picking each instance's LOD, and culling it by distance, frustum and Hi-Z.
#include "vulkan/props/props.glsl"

layout(local_size_x = BLOCK_INSTANCES) in;

const uint CULLED = 255u;
const uint CULL_NONE = 2u; // as trl_cull

bool is_hidden(uint view, instance i, vec3 centre, vec3 half_size) {
    vec4 middle = project(view, place(i, centre));
    mat4x3 rows = mat4x3(frame.views[view].x.xyz, frame.views[view].y.xyz, frame.views[view].z.xyz, frame.views[view].w.xyz);
    mat3x4 edges = mat3x4(i.axes[0] * half_size.x * rows, i.axes[1] * half_size.y * rows, i.axes[2] * half_size.z * rows);
    vec2 size = frame.views[view].size.xy, low = vec2(1e30), high = vec2(-1e30);
    vec4 inside = vec4(-1.0);
    float least_w = 1e30, most_z = -1.0;
    [[unroll]] for (int k = 0; k < 8; k++) {
        vec4 corner = middle + edges * (vec3(k & 1, k >> 1 & 1, k >> 2) * 2.0 - 1.0);
        inside = max(inside, vec4(corner.xy, size * corner.w - corner.xy));
        low = min(low, corner.xy / corner.w), high = max(high, corner.xy / corner.w);
        least_w = min(least_w, corner.w), most_z = max(most_z, corner.z);
    }
    if (any(lessThan(inside, vec4(0.0))) || most_z < 0.0) return true;
    if (least_w < NEAR_PLANE || push.occlusion == 0u) return false;
    // The margins cover snapping and rounding.
    ivec2 first = ivec2(clamp(low + 0.48, vec2(0.0), size)), last = ivec2(clamp(high + 0.52, vec2(0.0), size)) - 1;
    return any(greaterThan(first, last)) || is_occluded(view, first, last, most_z / least_w);
}

// A phase takes the instances of its own sizes, in thousands of pixel errors of radius.
uint choose_lod(uint cluster, uint part, uint index, uint view) {
    uint lod = CLUSTER(cluster).first_lod, impostor_lod = PART(part).lod_count;
    float limit = CLUSTER(cluster).cull_distance;
    instance i = load_instance(cluster, index);
    vec3 eye = frame.views[CULL_VIEW].ray.xyz;
    if (limit > 0.0 && length(place(i, PART(part).box_centre.xyz) - eye) > limit) return CULLED;
    float range = limit < 0.0 ? -1.0 : length(i.foot - eye), scale = loaded(CLUSTER(cluster).origin).w;
    vec4 sphere = PART(part).sphere;
    float size = sphere.w * scale / max(range, 1e-6);
    if (size < push.smallest || size >= push.largest) return CULLED;
    if (view != 0u) range = max(range, frame.views[view].ray.w);
    while (lod < impostor_lod && range >= PART(part).switches[lod + 1u] * scale) lod++;
    if (PART(part).lod_starts[lod + 1u] == PART(part).lod_starts[lod]) return CULLED;
    if (limit < 0.0 || (frame.cull == CULL_NONE && view == 0u)) return lod;
    bool card = lod == impostor_lod;
    // An impostor's depth may lie a radius off a card that is itself a radius wide.
    vec3 half_size = card ? vec3(sphere.w * 1.45) : PART(part).box_half.xyz;
    return is_hidden(view == 0u ? CULL_VIEW : view, i, card ? sphere.xyz : PART(part).box_centre.xyz, half_size) ? CULLED : lod;
}

// A thread's instance, and the triangles of the LOD that it takes.
struct candidate {
    uint cluster, index, view, part, lod;
    uint first, triangles;
};

shared uint total_instances, total_triangles;

// A block is a cluster, and the first of its instances with the view above it. Every thread of the
// workgroup must call this, and pass a barrier before tally().
candidate cull_block() {
    if (gl_LocalInvocationIndex == 0u) total_instances = total_triangles = 0u;
    barrier();
    uvec2 block = pairs(frame.blocks).at[push.first + group_index()];
    candidate c = candidate(block.x, (block.y & 0xfffffffu) + gl_LocalInvocationIndex,
                            HAS(FEATURE_SHADOW_PASS) ? block.y >> 28u : 0u, CLUSTER(block.x).part, CULLED, 0u, 0u);
    if (c.index < CLUSTER(c.cluster).count) c.lod = choose_lod(c.cluster, c.part, c.index, c.view);
    if (c.lod == CULLED) return c;
    c.first = PART(c.part).lod_starts[c.lod];
    c.triangles = PART(c.part).lod_starts[c.lod + 1u] - c.first;
    if (!HAS(FEATURE_SHADOW_PASS)) atomicAdd(total_instances, 1u), atomicAdd(total_triangles, c.triangles);
    return c;
}

void tally(candidate c) {
    if (gl_LocalInvocationIndex != 0u || total_instances == 0u || frame.sample_index != 0u) return;
    if ((PART(c.part).flags & PART_FIRST) != 0u) atomicAdd(COUNTERS.instances, total_instances);
    if (atomicAdd(COUNTERS.triangles_low, total_triangles) > ~total_triangles) atomicAdd(COUNTERS.triangles_high, 1u);
}
