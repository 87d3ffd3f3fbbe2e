// Where generator 2's rivers and lakes lie at a pixel.
#ifndef VULKAN_GROUND_SHADE_RIVERS_GLSL
#define VULKAN_GROUND_SHADE_RIVERS_GLSL

#include "vulkan/ground/tile.glsl"
#include "vulkan/shot/surface.glsl"

const vec3 RIVER_COLOUR = vec3(0.02, 0.04, 0.036);
const float RIVER_WAVES = 0.04; // metres

// `pixel` is its size, in the tile's texels.
void flood_ground(uint slot, uint res, vec2 place, float pixel, inout seen at) {
    uvec2 corners[3];
    vec3 weights = lattice_triangle(res, place, corners[0], corners[1], corners[2]);
    float stored = 0.0;
    [[unroll]] for (int k = 0; k < 3; k++) {
        uint texel = grid_index(res, corners[k]);
        uint four = words(frame.ground.shores).at[slot * SHORE_WORDS + texel / 4u];
        stored += weights[k] * float(byte_of(four, texel % 4u));
    }
    float inside = (stored / 127.5 - 1.0) * SHORE_BAND;
    at.inland_water = saturate(0.5 + inside / min(pixel, SHORE_BAND));
    at.inland_colour = RIVER_COLOUR;
    at.inland_waves = RIVER_WAVES;
    if (inside > 0.0)
        at.class_number = CLASS_WATER;
}

#endif
