// What covers the ground, at the scale of a tile's texels. Colours are linear albedos.
#include "surface/climate.h"

struct ground_facts {
    vec3 site, up;
    float height, slope; // slope is rise over run
    float moisture, crest;
    float texel;         // metres
    vec4 masks;
    bool cleared;
};

float site_noise(vec3 p, uint seed) {
    vec3 cell = floor(p);
    uvec3 index = uvec3(ivec3(cell));
    return clump_noise(index.x, index.y, index.z, p.x - cell.x, p.y - cell.y, p.z - cell.z, seed);
}

float within(vec2 range, float spread, float value) {
    return saturate((value - range.x) / (2.0 * spread) + 0.5) * saturate((range.y - value) / (2.0 * spread) + 0.5);
}

// Scatter tints the ground under it, which carries a forest on past its last tree.
vec3 add_canopies(vec3 colour, ground_facts g, float temperature) {
    vec3 turned = g.site * mat3(CLUMP_TURN_X, CLUMP_TURN_Y, CLUMP_TURN_Z);
    float slope = degrees(atan(g.slope));
    for (uint k = 0u; k < frame.canopy_count; k++) {
        gpu_canopy c = frame.canopies[k];
        float density = within(c.terrain.xy, 0.02 * g.texel + 0.01, g.height) * within(c.terrain.zw, 3.0, slope) *
                        within(c.climate.xy, TEMPERATURE_SPREAD, temperature) * within(c.climate.zw, MOISTURE_SPREAD, saturate(g.moisture));
        density *= c.mask < 4u ? g.masks[c.mask & 3u] : 1.0;
        vec3 p = turned / c.clump_size;
        vec2 shown = smoothstep(1.5, 0.5, g.texel / (c.clump_size * vec2(CLUMP_BROAD, 1.0)));
        if (density > 0.0 && shown.x > 0.0 && c.clumping > 0.0)
            density *= clump_factor(mix(0.5, site_noise(p / CLUMP_BROAD, c.seed), shown.x), mix(0.5, site_noise(p, c.seed + 1u), shown.y), c.clumping);
        // Close up the instances themselves hide the ground, and only their litter darkens it.
        float far = smoothstep(0.5, 6.0, g.texel);
        colour = mix(colour, c.colour.rgb, (1.0 - exp(-density * c.colour.w)) * mix(0.45, 1.0, far));
    }
    return colour;
}

vec3 climate_colour(ground_facts g, out vec2 kind) {
    float temperature = climate_temperature(is_flat() ? FLAT_SINE_OF_LATITUDE : g.up.z, g.height), wet = g.moisture;
    vec3 desert = mix(vec3(0.30, 0.19, 0.105), vec3(0.43, 0.32, 0.19), saturate(0.5 - g.crest * 0.25 + (0.15 - wet) * 2.0));
    vec3 colour = mix(desert, vec3(0.2, 0.16, 0.075), smoothstep(0.18, 0.36, wet));
    colour = mix(colour, vec3(0.105, 0.125, 0.036), smoothstep(0.32, 0.52, wet));
    colour = mix(colour, vec3(0.058, 0.1, 0.024), smoothstep(0.5, 0.85, wet));
    float grass = smoothstep(0.2, 0.42, wet), cold = smoothstep(3.0, -4.0, temperature - wet * 2.0 + 1.0);
    colour = mix(colour, vec3(0.125, 0.11, 0.062), cold);

    // A coarse texel averages steep ground into a gentler slope.
    float steep = g.slope * (1.0 + 0.16 * log2(1.0 + g.texel / 40.0)) + g.crest * 0.05 + (0.55 - wet) * 0.25;
    float rock = max(smoothstep(0.72, 0.95, steep + cold * 0.22), smoothstep(-3.0, -7.0, temperature - g.crest * 1.5));
    float strata = site_noise(vec3(g.height / 23.0, g.site.xy / 900.0), 7u) * smoothstep(40.0, 8.0, g.texel);
    vec3 stone = mix(vec3(0.235, 0.165, 0.115), vec3(0.16, 0.152, 0.142), smoothstep(0.25, 0.5, wet));
    colour = mix(colour, stone * (0.85 + 0.35 * strata + 0.12 * g.crest), rock);

    float above = g.height - frame.body.w;
    float sand = HAS(FEATURE_OCEAN) ? smoothstep(2.2, 1.2, above + (wet - 0.6) * 3.0) * (1.0 - rock) : 0.0;
    colour = mix(colour, vec3(0.42, 0.36, 0.25) * mix(0.6, 1.0, smoothstep(0.1, 0.45, abs(above + 0.2))), sand);

    float snow = smoothstep(-4.2, -5.2, temperature + g.crest * 1.3 + g.slope * 2.5 - (wet - 0.6) * 5.0) * smoothstep(1.25, 0.95, steep);
    snow *= HAS(FEATURE_OCEAN) ? step(0.0, above) : 1.0;
    colour = mix(colour, vec3(0.82, 0.84, 0.87), snow);
    kind = vec2(rock, grass * (1.0 - rock) * (1.0 - sand)) * (1.0 - snow);
    return HAS(FEATURE_CANOPY) && !g.cleared ? add_canopies(colour, g, temperature) : colour;
}

// Here moisture is how pale the dust is, and crest is fresh ejecta.
vec3 regolith_colour(ground_facts g, out vec2 kind) {
    kind = vec2(smoothstep(0.55, 0.8, g.slope), 0.0);
    float pale = mix(0.075, 0.15, saturate(g.moisture)) * (1.0 + 0.8 * saturate(g.crest) + 0.4 * smoothstep(0.25, 0.7, g.slope));
    return pale * vec3(1.03, 1.0, 0.95);
}
