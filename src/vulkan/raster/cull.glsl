// Picking each instance's LOD, and culling it by distance, frustum and Hi-Z. A workgroup takes one
// block, and a thread one instance.
//
// The includer first declares `push`, with occlusion, first_block, smallest and largest.
#ifndef VULKAN_RASTER_CULL_GLSL
#define VULKAN_RASTER_CULL_GLSL

#include "vulkan/props/props.glsl"
#include "vulkan/raster/counters.glsl"
#include "vulkan/raster/occlusion.glsl"

const uint CULLED = 255u; // in place of a LOD

// A box covers the pixels whose centres it holds. These are a half, with a margin for snapping.
const float UNDER_HALF_PIXEL = 0.48;
const float OVER_HALF_PIXEL = 0.52;

// For a sphere in the model's space. The lens is the drawing camera's, so an observer culls
// nothing.
bool is_hidden_by_lens(instance i, vec3 centre, float radius) {
    if (frame.shot.cull_eye != frame.shot.eye || VIEW(CULL_VIEW).w != VIEW(CAMERA_VIEW).w)
        return false;
    vec3 middle = project(CAMERA_VIEW, place(i, centre)).xyw;
    radius *= largest_scale(i);
    rectangle covered = sphere_in_lens(middle, radius);
    float nearest = (depth_is_range() ? length(middle) : middle.z) - radius;
    bool may_be_occluded = push.occlusion != 0u && nearest > NEAR_PLANE;
    for (int piece = pieces_of(covered) - 1; piece >= 0; piece--) {
        pixel_box box = piece_of(covered, piece);
        if (!is_empty(box) &&
            !(may_be_occluded && is_occluded(CAMERA_VIEW, box.low, box.high, NEAR_PLANE / nearest)))
            return false;
    }
    return true;
}

// The distance that detail goes by.
float range_of(vec3 p) {
    return is_parallel() ? frame.shot.fixed_range : length(p - frame.shot.cull_eye);
}

// As in sight.h.
float stretched_range(vec3 p) {
    float range = range_of(p);
    float depth = dot(p - frame.shot.cull_eye, frame.shot.cull_ahead);
    return min(range, max(depth, frame.shot.least_cosine * range) * sqrt(2.0));
}

// For a box in the model's space.
bool is_hidden(uint view, instance i, vec3 centre, vec3 half_size) {
    vec4 middle = project(view, place(i, centre));
    mat4x3 rows = mat4x3(VIEW(view).x.xyz, VIEW(view).y.xyz, VIEW(view).z.xyz, VIEW(view).w.xyz);
    mat3x4 edges = mat3x4(i.axes[0] * half_size.x * rows, i.axes[1] * half_size.y * rows,
                          i.axes[2] * half_size.z * rows);
    vec2 size = VIEW(view).size;
    vec2 low = vec2(FAR_AWAY);
    vec2 high = vec2(-FAR_AWAY);
    vec4 inside = vec4(-1.0); // how far any corner is inside each side of the frustum
    float least_w = FAR_AWAY;
    float most_z = -1.0;
    [[unroll]] for (int k = 0; k < 8; k++) {
        vec4 corner = middle + edges * (vec3(k & 1, (k >> 1) & 1, k >> 2) * 2.0 - 1.0);
        inside = max(inside, vec4(corner.xy, size * corner.w - corner.xy));
        low = min(low, corner.xy / corner.w);
        high = max(high, corner.xy / corner.w);
        least_w = min(least_w, corner.w);
        most_z = max(most_z, corner.z);
    }
    if (any(lessThan(inside, vec4(0.0))) || most_z < 0.0)
        return true;
    if (least_w < NEAR_PLANE || push.occlusion == 0u)
        return false;
    ivec2 first = ivec2(clamp(low + UNDER_HALF_PIXEL, vec2(0.0), size));
    ivec2 last = ivec2(clamp(high + OVER_HALF_PIXEL, vec2(0.0), size)) - 1;
    return any(greaterThan(first, last)) || is_occluded(view, first, last, most_z / least_w);
}

// Gives CULLED for an instance that this pass does not draw. A phase takes those of its own sizes,
// which are radii in thousands of pixel errors.
uint choose_lod(uint cluster, uint part, uint index, uint view) {
    bool is_bucket = frame.props.buckets != 0u; // the CPU has culled it, and chosen its LOD
    instance i = load_instance(cluster, index);
    float limit = CLUSTER(cluster).cull_distance;
    if (limit > 0.0 && range_of(place(i, PART(part).box_centre)) > limit)
        return CULLED;

    float range = is_bucket ? -1.0 : stretched_range(i.foot);
    float scale = CLUSTER(cluster).lod_scale;
    float radius = PART(part).sphere_radius;
    float size = radius * scale / max(range, 1e-6);
    if (size < push.smallest || size >= push.largest)
        return CULLED;

    // A caster need be no finer than its cascade's texels.
    if (view != CAMERA_VIEW)
        range = max(range, VIEW(view).lod_distance);
    uint lod = CLUSTER(cluster).traits & TRAIT_FIRST_LOD;
    uint impostor_lod = PART(part).lod_count;
    while (lod < impostor_lod && range >= PART(part).switches[lod + 1u] * scale)
        lod++;
    if (PART(part).lod_starts[lod + 1u] == PART(part).lod_starts[lod])
        return CULLED;
    if (is_bucket || (frame.raster.cull == CULL_NONE && view == CAMERA_VIEW))
        return lod;

    bool is_impostor = lod == impostor_lod;
    radius *= is_impostor ? IMPOSTOR_BOX_RADII : 1.0;
    if (draws_curved())
        return is_hidden_by_lens(i, PART(part).sphere_centre, radius) ? CULLED : lod;
    vec3 centre = is_impostor ? PART(part).sphere_centre : PART(part).box_centre;
    vec3 half_size = is_impostor ? vec3(radius) : PART(part).box_half;
    return is_hidden(view == CAMERA_VIEW ? CULL_VIEW : view, i, centre, half_size) ? CULLED : lod;
}

// A thread's instance, and the triangles of the LOD that it takes.
struct candidate {
    uint cluster, index, view, part, lod;
    uint first_triangle, triangles;
};

shared uint total_instances, total_triangles;

// Every thread of the workgroup must call this, and pass a barrier before tally().
candidate cull_block() {
    if (gl_LocalInvocationIndex == 0u) {
        total_instances = 0u;
        total_triangles = 0u;
    }
    barrier();
    gpu_block block = BLOCK(push.first_block + group_index());
    candidate c;
    c.cluster = block.cluster;
    c.index = index_in(block.first_and_view) + gl_LocalInvocationIndex;
    c.view = view_in(block.first_and_view);
    c.part = CLUSTER(block.cluster).part;
    c.lod = CULLED;
    c.first_triangle = 0u;
    c.triangles = 0u;
    if (c.index < CLUSTER(c.cluster).count)
        c.lod = choose_lod(c.cluster, c.part, c.index, c.view);
    if (c.lod == CULLED)
        return c;

    c.first_triangle = PART(c.part).lod_starts[c.lod];
    c.triangles = PART(c.part).lod_starts[c.lod + 1u] - c.first_triangle;
    if (!IS(VARIANT_SHADOW_PASS)) {
        atomicAdd(total_instances, 1u);
        atomicAdd(total_triangles, c.triangles);
    }
    return c;
}

// Adds what the workgroup kept to the frame's statistics.
void tally(candidate c) {
    if (gl_LocalInvocationIndex != 0u || total_instances == 0u || frame.shot.sample_index != 0u)
        return;
    if ((PART(c.part).flags & PART_FIRST) != 0u)
        atomicAdd(COUNTERS.instances, total_instances);
    bool carries = atomicAdd(COUNTERS.triangles_low, total_triangles) > ~total_triangles;
    if (carries)
        atomicAdd(COUNTERS.triangles_high, 1u);
}

#endif
