// Which ray a thread takes. A pass lasts as long as its slowest ray, and one that skims the ground
// takes twenty times the usual steps. So each shader runs twice: first with a thread for each ray,
// which puts a long one on a list, and then with a team of threads for each ray on that list. The
// result is the same either way.
#ifndef VULKAN_LIDAR_LONG_RAYS_GLSL
#define VULKAN_LIDAR_LONG_RAYS_GLSL

#include "vulkan/lidar/walk.glsl"

shared uint team_far; // the bits of the least `far` that any of the team has
shared uint team_best;

uint ray_number;

// False if there is none, which is then so for all of a team.
bool take_ray(out gpu_trace world) {
    ray_number = gl_GlobalInvocationID.x;
    if (push.in_teams != 0u) {
        if (gl_WorkGroupID.x >= long_list(push.long_rays).at[0])
            return false;
        ray_number = long_list(push.long_rays).at[1u + gl_WorkGroupID.x];
    }
    if (ray_number >= push.ray_count)
        return false;
    world = constants_list(in_heap(push.constants)).at[0];
    gpu_ray given = ray_list(push.rays).at[ray_number];
    ray_origin = dvec3(world.x, world.y, world.z) + dvec3(given.origin.xyz);
    ray_direction = given.direction.xyz;
    far = given.origin.w;
    mat3 axes = mat3(world.axis_x.xyz, world.axis_y.xyz, world.axis_z.xyz);
    vec3 eye = vec3(world.axis_x.w, world.axis_y.w, world.axis_z.w);
    ray = aim(eye + given.origin.xyz * axes, ray_direction * axes, 0.0);
    return true;
}

// Gives each thread of a team an equal stretch of the ray, up to `far`.
void form_team() {
    if (push.in_teams == 0u)
        return;
    uint member = gl_LocalInvocationID.x;
    float each = far / float(TRACE_THREADS);
    stretch.x = each * float(member);
    stretch.y = member + 1u < TRACE_THREADS ? each * float(member + 1u) : NEVER;
    if (member == 0u) {
        team_far = floatBitsToUint(far);
        team_best = 0xffffffffu;
    }
    barrier();
}

void share_far() {
    if (push.in_teams != 0u)
        far = min(far, uintBitsToFloat(atomicMin(team_far, floatBitsToUint(abs(far)))));
}

// For each step of a ray's work. True if it has now been put on the list.
bool leave_to_team(uint steps) {
    share_far();
    if (push.in_teams != 0u || steps != push.patience)
        return false;
    uint place = atomicAdd(long_list(push.long_rays).at[0], 1u);
    if (place >= MOST_LONG_RAYS)
        return false;
    long_list(push.long_rays).at[1u + place] = ray_number;
    return true;
}

// After it, all of a team have the same `far`.
void wait_for_team() {
    if (push.in_teams == 0u)
        return;
    share_far();
    barrier();
    share_far();
}

// Whether this thread's result is the ray's: that with the lowest rank, and of those the first.
bool has_best_of_team(uint rank) {
    if (push.in_teams == 0u)
        return true;
    uint key = rank * TRACE_THREADS + gl_LocalInvocationID.x;
    atomicMin(team_best, key);
    barrier();
    return team_best == key;
}

#endif
