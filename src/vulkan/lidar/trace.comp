#version 460
// Traces a lidar's rays: first against props, and then against the ground that is nearer.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require
#define GLSL
#include "vulkan/lidar/trace_ground.glsl"
#include "vulkan/lidar/trace_props.glsl"

layout(local_size_x = TRACE_THREADS) in;

LIST_OF(constants_list, gpu_trace, readonly);
LIST_OF(ray_list, gpu_ray, readonly);
LIST_OF(result_list, gpu_ray_result, writeonly);

// Those that lie behind the hit do not matter.
void ask_for_missing_links(inout gpu_ray_result result) {
    uvec4 links[2] = {uvec4(CHILD_EMPTY), uvec4(CHILD_EMPTY)};
    bool any_matters = false;
    [[unroll]] for (uint k = 0u; k < LINKS_PER_RAY; k++) {
        if (k < missing_count && missing_entries[k] <= far) {
            links[k / 4u][k % 4u] = missing_links[k];
            any_matters = true;
        }
    }
    if (any_matters)
        result = gpu_ray_result(double(far), RAY_NEEDS_LINKS, 0.0, links[0], links[1]);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= push.ray_count)
        return;
    gpu_trace world = constants_list(in_heap(push.constants)).at[0];
    gpu_ray given = ray_list(push.rays).at[index];
    ray_origin = dvec3(world.x, world.y, world.z) + dvec3(given.origin.xyz);
    ray_direction = given.direction.xyz;
    far = given.origin.w;
    mat3 axes = mat3(world.axis_x.xyz, world.axis_y.xyz, world.axis_z.xyz);
    vec3 eye = vec3(world.axis_x.w, world.axis_y.w, world.axis_z.w);
    ray_in_boxes in_frame = aim(eye + given.origin.xyz * axes, ray_direction * axes, 0.0);

    gpu_ray_result result = gpu_ray_result(0.0, RAY_MISSED, 0.0, uvec4(0u), uvec4(0u));
    trace_props(world.props, in_frame, result);
    if (doubt <= far) {
        result.outcome = RAY_FOR_CPU;
    } else {
        gpu_ray_result prop = result;
        trace_ground(world, in_frame, result);
        if (doubt <= far) {
            result = prop;
            result.outcome |= RAY_GROUND_FOR_CPU;
        }
        ask_for_missing_links(result);
    }
    result_list(push.results).at[index] = result;
}
