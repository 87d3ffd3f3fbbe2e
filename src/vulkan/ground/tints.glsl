// Colours that stand for the ground's own: a map's, and those of the sea and the backdrop.
#ifndef VULKAN_GROUND_TINTS_GLSL
#define VULKAN_GROUND_TINTS_GLSL

#include "vulkan/ground/ground_facts.glsl"
#include "vulkan/ground/tile.glsl"

// In sRGB, evenly spaced from the lowest ground to the highest.
const uint MAP_STOPS = 6u;
const vec3 MAP_COLOURS[MAP_STOPS] = {vec3(0.38, 0.52, 0.35), vec3(0.56, 0.63, 0.41),
                                     vec3(0.72, 0.68, 0.46), vec3(0.67, 0.54, 0.39),
                                     vec3(0.6, 0.51, 0.46),  vec3(0.8, 0.79, 0.78)};

vec3 map_colour(float share) {
    vec3 colour = MAP_COLOURS[0];
    [[unroll]] for (uint k = 1u; k < MAP_STOPS; k++) {
        colour =
            mix(colour, MAP_COLOURS[k], saturate(share * float(MAP_STOPS - 1u) - float(k - 1u)));
    }
    return colour;
}

// `heights` are the ground's tint_heights.
void add_tints(inout ground_texel t, ground_facts g, vec2 heights) {
    bool is_plain = (g.land & LAND_PLAIN) != 0u;
    if (!is_plain && heights.x == heights.y)
        return;
    t.colour = is_plain ? unpackUnorm4x8(g.land).rgb
                        : map_colour((g.height - heights.x) / (heights.y - heights.x));
    t.kind = ground_kind(1.0, 1.0);
}

#endif
