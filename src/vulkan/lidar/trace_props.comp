#version 460
// A lidar's rays against instances. It follows rays/triangles.c. It is apart from trace_ground.comp
// so that its few registers let many threads run, and first because its steps cost far less.
#include "vulkan/lidar/long_rays.glsl"

LIST_OF(triangle_list, gpu_trace_triangle, readonly);

bool is_solid(uint child, vec3 u, vec3 weights) {
    uvec4 mask = triangle_list(in_heap(child)).at[0].mask;
    if (mask.y == 0u)
        return true;
    vec3 v = triangle_list(in_heap(child)).at[0].v.xyz;
    uvec2 texel = min(uvec2(fract(vec2(dot(u, weights), dot(v, weights))) * mask.yz), mask.yz - 1u);
    uint bit = texel.y * mask.y + texel.x;
    return (word_list(in_heap(mask.x)).at[bit / 32u] >> bit % 32u & 1u) != 0u;
}

// Moller and Trumbore, 1997. It lowers `far`.
bool meets_triangle(uint child) {
    const float overlap = 1e-6;
    triangle_list triangle = triangle_list(in_heap(child));
    vec4 corner = triangle.at[0].corner;
    vec4 side_b = triangle.at[0].side_b;
    vec4 side_c = triangle.at[0].side_c;
    vec3 from = ray.origin - corner.xyz;
    vec3 p = cross(ray.direction, side_c.xyz);
    vec3 q = cross(from, side_b.xyz);
    float per_volume = 1.0 / dot(side_b.xyz, p);
    float b = dot(from, p) * per_volume;
    float c = dot(ray.direction, q) * per_volume;
    float along = ray.start + dot(side_c.xyz, q) * per_volume;
    bool is_inside = b >= -overlap && c >= -overlap && b + c <= 1.0 + overlap;
    if (!(is_inside && along >= 0.0 && along <= far) ||
        !is_solid(child, vec3(corner.w, side_b.w, side_c.w), vec3(1.0 - b - c, b, c)))
        return false;
    far = along;
    return true;
}

void describe_prop(uint instance, uint child, float distance, inout gpu_ray_result result) {
    gpu_trace_body body = body_list(in_heap(instance)).at[0];
    gpu_trace_triangle triangle = triangle_list(in_heap(child)).at[0];
    mat3 rows = mat3(uintBitsToFloat(body.row_x.xyz), uintBitsToFloat(body.row_y.xyz),
                     uintBitsToFloat(body.row_z.xyz));
    vec3 normal = normalize(rows * normalize(cross(triangle.side_b.xyz, triangle.side_c.xyz)));
    result = gpu_ray_result(double(distance), RAY_HIT_PROP, triangle.v.w,
                            uvec4(floatBitsToUint(normal), body.row_x.w),
                            uvec4(body.row_y.w, body.row_z.w, 0u, 0u));
}

// One step of any kind a round, so that no thread waits for another to reach an item. False
// if the ray has been left to a team.
bool trace_props(uint root, inout gpu_ray_result result) {
    ray_in_boxes in_frame = ray;
    uint instance = CHILD_EMPTY;
    uint met_instance = CHILD_EMPTY;
    uint met_triangle = CHILD_EMPTY;
    uint child = root;
    float entry = 0.0;
    float met_at = 0.0;
    for (uint steps = 0u; take_child(child, entry); steps++) {
        if (leave_to_team(steps))
            return false;
        if (child >> CHILD_SHIFT == CHILD_INSTANCE) {
            gpu_trace_body body = body_list(in_heap(child)).at[0];
            instance = child;
            ray = aim_at(body);
            put_waiting(CHILD_LEAVE, 0.0);
            child = body.root;
        }
        if (child >> CHILD_SHIFT == CHILD_NODE)
            child = enter_node(child, entry);
        if (child >> CHILD_SHIFT == CHILD_TRIANGLE) {
            if (meets_triangle(child)) {
                met_instance = instance;
                met_triangle = child;
                met_at = far;
            }
            child = CHILD_EMPTY;
        }
        if (child == CHILD_LEAVE) {
            ray = in_frame;
            child = CHILD_EMPTY;
        }
    }
    if (met_triangle != CHILD_EMPTY)
        describe_prop(met_instance, met_triangle, met_at, result);
    return true;
}

void main() {
    gpu_trace world;
    if (!take_ray(world))
        return;
    form_team();
    gpu_ray_result result = gpu_ray_result(double(far), RAY_MISSED, 0.0, uvec4(0u), uvec4(0u));
    bool is_done = trace_props(world.props, result);
    wait_for_team();
    bool is_nearest = float(result.distance) <= far;
    ask_for_missing_links(result);
    if (doubt <= far)
        result.outcome = RAY_FOR_CPU;
    uint rank = doubt <= far ? 0u : result.outcome == RAY_NEEDS_LINKS ? 1u : is_nearest ? 2u : 3u;
    if (has_best_of_team(rank) && is_done)
        result_list(push.results).at[ray_number] = result;
}
