// Walking the trees of lidar/trace_types.h from near to far, for one ray.
#ifndef VULKAN_LIDAR_WALK_GLSL
#define VULKAN_LIDAR_WALK_GLSL

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#define GLSL
#include "vulkan/lidar/lidar_types.h"

layout(local_size_x = TRACE_THREADS) in;
layout(push_constant) uniform push_block {
    trace_push push;
};

#define LIST_OF(name, type, access)                                                                \
    layout(buffer_reference, std430, buffer_reference_align = 16) access restrict buffer name {    \
        type at[];                                                                                 \
    }
LIST_OF(word_list, uint, readonly);
LIST_OF(node_list, gpu_trace_node, readonly);
LIST_OF(body_list, gpu_trace_body, readonly);
LIST_OF(constants_list, gpu_trace, readonly);
LIST_OF(ray_list, gpu_ray, readonly);
LIST_OF(result_list, gpu_ray_result, );
LIST_OF(long_list, uint, );

uvec2 in_heap(uint child) {
    uint carry;
    uint low = uaddCarry(push.heap.x, (child & CHILD_PLACE) * 16u, carry);
    return uvec2(low, push.heap.y + carry);
}

const uint STACK_SIZE = 64u;
const float NEVER = 3e38;
// On the stack, under the children of an instance's model.
const uint CHILD_LEAVE = 0xfffffffcu;

// The ray in the world, and how far along it the nearest hit so far is.
dvec3 ray_origin;
vec3 ray_direction;
float far;

// This thread looks only at the boxes that lie along this stretch of the ray.
vec2 stretch = vec2(0.0, NEVER);

// The ray in the axes of the boxes that are being walked. It is at `origin` after `start` metres.
struct ray_in_boxes {
    vec3 origin, direction, per_metre;
    float start;
};
ray_in_boxes ray;

uvec2 stack[STACK_SIZE]; // each is a child, and the bits of how far along the ray enters it
uint waiting = 0u;

// How far along the ray it first came to what only the CPU can trace.
float doubt = NEVER;

// The links that it came to which have not been made. The nearest is always among them.
uint missing_links[LINKS_PER_RAY];
float missing_entries[LINKS_PER_RAY];
uint missing_count = 0u;

ray_in_boxes aim(vec3 origin, vec3 direction, float start) {
    const float least = 1e-20;
    vec3 safe = mix(direction, vec3(least), lessThan(abs(direction), vec3(least)));
    return ray_in_boxes(origin, direction, 1.0 / safe, start);
}

// Floats count from the ray's nearest point to the body, which keeps them fine however far that is.
ray_in_boxes aim_at(gpu_trace_body body) {
    dvec3 offset = ray_origin - dvec3(body.x, body.y, body.z);
    float start = float(-dot(offset, dvec3(ray_direction)));
    vec3 nearest = vec3(offset + dvec3(ray_direction) * double(start));
    mat3 rows = mat3(uintBitsToFloat(body.row_x.xyz), uintBitsToFloat(body.row_y.xyz),
                     uintBitsToFloat(body.row_z.xyz));
    return aim(nearest * rows, ray_direction * rows, start);
}

void put_waiting(uint child, float entry) {
    if (waiting == STACK_SIZE) {
        doubt = 0.0;
        return;
    }
    stack[waiting] = uvec2(child, floatBitsToUint(entry));
    waiting++;
}

void note_missing(uint link, float entry) {
    uint slot = missing_count;
    if (missing_count == LINKS_PER_RAY) {
        slot = 0u;
        for (uint k = 1u; k < LINKS_PER_RAY; k++)
            slot = missing_entries[k] > missing_entries[slot] ? k : slot;
        if (missing_entries[slot] <= entry)
            return;
    } else {
        missing_count++;
    }
    missing_links[slot] = link;
    missing_entries[slot] = entry;
}

void order(inout uint nearer, inout uint farther) {
    uint least = min(nearer, farther);
    farther = max(nearer, farther);
    nearer = least;
}

// Gives the nearest child that the ray meets, or CHILD_EMPTY, and leaves the others waiting.
uint enter_node(uint child, out float entry) {
    gpu_trace_node node = node_list(in_heap(child)).at[0];
    bvec3 back = lessThan(ray.per_metre, vec3(0.0));
    vec4 in_x = ((back.x ? node.high_x : node.low_x) - ray.origin.x) * ray.per_metre.x;
    vec4 in_y = ((back.y ? node.high_y : node.low_y) - ray.origin.y) * ray.per_metre.y;
    vec4 in_z = ((back.z ? node.high_z : node.low_z) - ray.origin.z) * ray.per_metre.z;
    vec4 out_x = ((back.x ? node.low_x : node.high_x) - ray.origin.x) * ray.per_metre.x;
    vec4 out_y = ((back.y ? node.low_y : node.high_y) - ray.origin.y) * ray.per_metre.y;
    vec4 out_z = ((back.z ? node.low_z : node.high_z) - ray.origin.z) * ray.per_metre.z;
    vec4 entries = max(max(max(in_x, in_y), in_z) + ray.start, stretch.x);
    vec4 exits = min(min(min(out_x, out_y), out_z) + ray.start, min(far, stretch.y));

    // An entry's bits sort as it does, and its last two make room for the child's number.
    const uint missed = 0xffffffffu;
    uvec4 keys = floatBitsToUint(abs(entries)) & ~3u | uvec4(0u, 1u, 2u, 3u);
    keys = mix(uvec4(missed), keys, lessThanEqual(entries, exits));
    order(keys.x, keys.y);
    order(keys.z, keys.w);
    order(keys.x, keys.z);
    order(keys.y, keys.w);
    order(keys.y, keys.z);
    [[unroll]] for (uint k = 3u; k > 0u; k--) {
        if (keys[k] != missed)
            put_waiting(node.children[keys[k] & 3u], uintBitsToFloat(keys[k] & ~3u));
    }
    entry = uintBitsToFloat(keys.x & ~3u);
    return keys.x != missed ? node.children[keys.x & 3u] : CHILD_EMPTY;
}

// Takes the next child that is waiting, unless one is given, and follows it if it is a link. It may
// then be CHILD_EMPTY. False at the end of the walk.
bool take_child(inout uint child, inout float entry) {
    while (child == CHILD_EMPTY && waiting > 0u) {
        waiting--;
        entry = uintBitsToFloat(stack[waiting].y);
        child = entry <= far ? stack[waiting].x : CHILD_EMPTY;
    }
    if (child == CHILD_EMPTY)
        return false;
    if (child >> CHILD_SHIFT == CHILD_LINK) {
        uint link = child & CHILD_PLACE;
        child = word_list(push.links).at[link];
        if (child == CHILD_MISSING) {
            note_missing(link, entry);
            child = CHILD_EMPTY;
        }
    }
    if (child == CHILD_FOR_CPU) {
        doubt = min(doubt, entry);
        child = CHILD_EMPTY;
    }
    return true;
}

// Those that lie behind the hit do not matter.
void ask_for_missing_links(inout gpu_ray_result result) {
    uvec4 links[2] = {uvec4(CHILD_EMPTY), uvec4(CHILD_EMPTY)};
    float nearest = NEVER;
    [[unroll]] for (uint k = 0u; k < LINKS_PER_RAY; k++) {
        if (k < missing_count && missing_entries[k] <= far) {
            links[k / 4u][k % 4u] = missing_links[k];
            nearest = min(nearest, missing_entries[k]);
        }
    }
    if (nearest < NEVER)
        result = gpu_ray_result(double(far), RAY_NEEDS_LINKS, nearest, links[0], links[1]);
}

#endif
