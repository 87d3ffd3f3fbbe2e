#version 460
// The last pass for props: what each voxel sees of the others. A thread takes one.
#include "vulkan/shot/common.glsl"

#include "vulkan/bounce/roof.glsl"
#include "vulkan/bounce/voxel_walk.glsl"

layout(local_size_x = IMAGE_GROUP_SIDE, local_size_y = IMAGE_GROUP_SIDE) in;
layout(binding = BINDING_VOXELS_STORAGE, rgba16f) uniform writeonly image3D voxels_out;

const int RAYS_UP = 10;
const int RAYS_DOWN = 4;
const float MARGIN_CELLS = 3.0;
const uint SLABS_OVER_PROPS = 2u; // that a point on one may read
const float NEARLY_HIDDEN = 0.03;

// Its radiance, and the share of it that props stop.
vec4 look_along(uint level, vec3 from, vec3 along, vec3 brightest) {
    vec3 light = vec3(0.0);
    float clear = 1.0;
    voxel_walk w = start_walk(level, from, along);
    for (; goes_on(w) && w.cells.z > 1.0 && clear > NEARLY_HIDDEN; step_on(w)) {
        vec4 own = voxel_value(VOXEL_LIGHT, w.level, among_props(w.cells));
        float stopped = clear * (1.0 - exp(-own.a * w.slabs));
        light += own.rgb * (stopped / max(own.a, 1e-6));
        clear -= stopped;
    }
    light *= 1.0 + dot(along, brightest);
    if (along.z < 0.0) {
        vec3 lands = voxel_place(frame.bounce.voxels[w.level], from - along * (from.z / along.z));
        light += clear * voxel_value(VOXEL_LIGHT, w.level, vec3(lands.xy, FLOOR_SLAB)).rgb;
    }
    return vec4(light, 1.0 - clear);
}

// Of the props in the columns around one.
uint highest_slab(uint level, uvec2 column) {
    uint highest = 0u;
    for (int k = 0; k < 25; k++) {
        ivec2 beside =
            clamp(ivec2(column) + ivec2(k % 5, k / 5) - 2, 0, int(frame.bounce.voxel_side) - 1);
        highest = max(highest, words(frame.bounce.sums).at[first_sum_of(level, uvec3(beside, 0u))]);
    }
    return highest;
}

void main() {
    uvec3 cell = uvec3(gl_GlobalInvocationID.xy, gl_GlobalInvocationID.z % VOXEL_SLABS);
    uint level = frame.bounce.first_voxels + gl_GlobalInvocationID.z / VOXEL_SLABS;
    if (cell == uvec3(0u) && level == ROOF_LEVEL)
        imageStore(voxels_out, roof_texel(), vec4(find_roof()));
    if (cell.z == 0u)
        return;
    gpu_grid grid = frame.bounce.voxels[level];
    vec3 from = own_place(grid, cell);
    bool is_read = outside_frustum(position_of(grid, from)) < MARGIN_CELLS * grid.cell &&
                   cell.z <= highest_slab(level, cell.xy) + SLABS_OVER_PROPS;

    // A voxel has the mean of all its faces, but a look with the sun behind it sees the lit ones.
    vec4 on_floor = voxel_value(VOXEL_LIGHT, level, vec3(vec2(cell.xy) + 0.5, FLOOR_SLAB));
    vec3 brightest = -frame.shot.sun * grid_axes() * on_floor.a;

    vec4 blocked = vec4(0.0);
    vec4 above = vec4(0.0);
    vec4 below = vec4(0.0);
    for (int k = 0; is_read && k < RAYS_UP + RAYS_DOWN; k++) {
        bool is_up = k < RAYS_UP;
        float rise = is_up ? (float(k) + 0.5) / float(RAYS_UP)
                           : -(float(k - RAYS_UP) + 1.0) / float(RAYS_DOWN + 1);
        vec3 along = unit_vector(rise, GOLDEN_TURN * float(k));
        vec4 found = look_along(level, from, along, brightest);
        if (is_up) {
            blocked += vec4(2.0 * along, 1.0) * (found.a / float(RAYS_UP));
            vec2 vector = 2.0 * along.xy * (luminance(found.rgb) / float(RAYS_UP));
            above += vec4(found.rgb / float(RAYS_UP), vector.x);
            below.a += vector.y;
        } else {
            below.rgb += found.rgb / float(RAYS_DOWN);
        }
    }
    if (!is_read)
        below.rgb = on_floor.rgb;
    imageStore(voxels_out, ivec3(cell.xy, first_slab_of(VOXEL_BLOCKED, level) + cell.z), blocked);
    imageStore(voxels_out, ivec3(cell.xy, first_slab_of(VOXEL_ABOVE, level) + cell.z), above);
    imageStore(voxels_out, ivec3(cell.xy, first_slab_of(VOXEL_BELOW, level) + cell.z), below);
}
