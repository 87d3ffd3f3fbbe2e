// How much of the sky props hide over the eye, which the picture adapts to. It is the mean of some
// metres around, so that it changes slowly on a walk. One thread finds it for all.
#ifndef VULKAN_BOUNCE_ROOF_GLSL
#define VULKAN_BOUNCE_ROOF_GLSL

#include "vulkan/bounce/grids.glsl"

const uint ROOF_LEVEL = 2u;
const int ROOF_SAMPLES = 12;
const float ROOF_RADIUS = 12.0; // metres; props that near are in the voxels, whatever is in view

// It is otherwise unused.
ivec3 roof_texel() {
    return ivec3(0, 0, first_slab_of(VOXEL_BLOCKED, ROOF_LEVEL));
}

float find_roof() {
    gpu_grid grid = frame.bounce.voxels[ROOF_LEVEL];
    vec3 eye = frame.shot.cull_eye * grid_axes();
    if (is_parallel() || from_centre(eye.xy) > ROOF_RADIUS)
        return 0.0;
    eye.z -= ground_under(grid.ground, eye.xy);
    float depth = 0.0;
    for (int k = 0; k < ROOF_SAMPLES; k++) {
        float radius = ROOF_RADIUS * sqrt((float(k) + 0.5) / float(ROOF_SAMPLES));
        vec3 cells = voxel_place(grid, eye + radius * unit_vector(0.0, GOLDEN_TURN * float(k)));
        [[unroll]] for (uint slab = 1u; slab < VOXEL_SLABS; slab++) {
            vec3 middle = among_props(vec3(cells.xy, float(slab) + 0.5));
            depth += voxel_value(VOXEL_LIGHT, ROOF_LEVEL, middle).a *
                     saturate(float(slab + 1u) - cells.z);
        }
    }
    return 1.0 - exp(-depth / float(ROOF_SAMPLES));
}

// From 0 in the open to 1 under a closed roof.
float roof_over_eye() {
    bool is_found =
        HAS(FEATURE_BOUNCE) && HAS(FEATURE_PROPS) && frame.bounce.first_voxels <= ROOF_LEVEL;
    return is_found ? texelFetch(voxel_light, roof_texel(), 0).x : 0.0;
}

#endif
