// Scatter tints the ground under it, by the rules that place it. That carries a forest on past its
// last tree.
#ifndef VULKAN_GROUND_CANOPY_COLOUR_GLSL
#define VULKAN_GROUND_CANOPY_COLOUR_GLSL

#include "vulkan/ground/ground_facts.glsl"
#include "vulkan/ground/ruled_cover.glsl"
#include "vulkan/ground/seasons.glsl"

// How far either way a layer's limits are blurred.
const float HEIGHT_SPREAD_TEXELS = 0.02;
const float LEAST_HEIGHT_SPREAD = 0.01; // metres
const float SLOPE_SPREAD = 3.0;         // degrees
// Clumps fade in as a texel shrinks between these, in their own sizes.
const vec2 CLUMP_SHOWS = vec2(1.5, 0.5);
// Close up the instances themselves hide the ground, and only their litter darkens it.
const vec2 CANOPY_TAKES_OVER = vec2(0.5, 6.0); // metres a texel
const float LITTER_STRENGTH = 0.45;

float within(vec2 range, float spread, float value) {
    return saturate((value - range.x) / (2.0 * spread) + 0.5) *
           saturate((range.y - value) / (2.0 * spread) + 0.5);
}

// The share of its full density that a layer has here. `turned` is the site in the clumps' axes.
float canopy_density(gpu_canopy c, ground_facts g, float degrees_of_slope, float temperature,
                     vec3 turned) {
    float density =
        within(c.height, HEIGHT_SPREAD_TEXELS * g.texel + LEAST_HEIGHT_SPREAD, g.height) *
        within(c.slope, SLOPE_SPREAD, degrees_of_slope);
    density *= (c.mask & CANOPY_NO_MASK) == 0u ? g.masks[c.mask % CANOPY_NO_MASK] : 1.0;
    if ((c.mask & CANOPY_FOLLOWS_LAND) != 0u && g.above_sea < 0.0)
        return 0.0;
    if (is_land_known(g) && (c.mask & CANOPY_FOLLOWS_LAND) != 0u)
        return density;
    density *= within(c.temperature, TEMPERATURE_SPREAD, temperature) *
               within(c.moisture, MOISTURE_SPREAD, saturate(g.moisture));

    // Each vector is for the broad, the middle and the fine clumps.
    vec3 p = turned / c.clump_size;
    vec3 sizes = c.clump_size * vec3(CLUMP_BROAD, 1.0, CLUMP_FINE);
    vec3 texels = g.texel / sizes;
    vec3 shown =
        vec3(ramp(CLUMP_SHOWS, texels.x), ramp(CLUMP_SHOWS, texels.y), ramp(CLUMP_SHOWS, texels.z));
    if (density > 0.0 && shown.x > 0.0 && c.clumping > 0.0) {
        vec3 noise = vec3(site_noise(p / CLUMP_BROAD, c.seed), site_noise(p.yzx, c.seed + 1u),
                          site_noise(p / CLUMP_FINE, c.seed + 2u));
        noise = mix(vec3(0.5), noise, shown);
        density *= clump_factor(noise.x, noise.y, noise.z, c.clumping);
    }
    return density;
}

vec3 add_canopy(vec3 colour, uint number, float share, ground_facts g, float temperature) {
    vec3 turned = g.site * mat3(CLUMP_TURN_X, CLUMP_TURN_Y, CLUMP_TURN_Z);
    gpu_canopy c = frame.ground.canopies[number];
    float density = share * canopy_density(c, g, degrees(atan(g.slope)), temperature, turned);
    if (HAS(FEATURE_SEASONS) && (c.mask & CANOPY_DECIDUOUS) != 0u)
        c.colour = in_season(c.colour, g.up, vec2(0.5, 0.6));
    float strength = mix(LITTER_STRENGTH, 1.0, ramp(CANOPY_TAKES_OVER, g.texel));
    return mix(colour, c.colour, (1.0 - exp(-density * c.cover)) * strength);
}

vec3 add_canopies(vec3 colour, ground_facts g, ruled_cover ruled, float temperature) {
    if (HAS(FEATURE_CANOPY)) {
        uint k = 0u;
        do {
            colour = add_canopy(colour, k, 1.0, g, temperature);
            k++;
        } while (k < frame.ground.canopy_count);
    }
    for (uint left = ruled.canopies; HAS(FEATURE_LAYERS) && left != 0u; left &= left - 1u) {
        uint slot = uint(findLSB(left));
        colour = add_canopy(colour, MAX_CANOPIES + slot, canopy_share(ruled, slot), g, temperature);
    }
    return colour;
}

#endif
