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
    uint k = 0u;
    do {
        gpu_canopy c = frame.canopies[k];
        float density = within(c.terrain.xy, 0.02 * g.texel + 0.01, g.height) * within(c.terrain.zw, 3.0, slope) *
                        within(c.climate.xy, TEMPERATURE_SPREAD, temperature) * within(c.climate.zw, MOISTURE_SPREAD, saturate(g.moisture));
        density *= c.mask < 4u ? g.masks[c.mask & 3u] : 1.0;
        vec3 p = turned / c.clump_size;
        vec3 shown = smoothstep(1.5, 0.5, g.texel / (c.clump_size * vec3(CLUMP_BROAD, 1.0, CLUMP_FINE)));
        if (density > 0.0 && shown.x > 0.0 && c.clumping > 0.0) {
            vec3 n = mix(vec3(0.5), vec3(site_noise(p / CLUMP_BROAD, c.seed), site_noise(p.yzx, c.seed + 1u), site_noise(p / CLUMP_FINE, c.seed + 2u)), shown);
            density *= clump_factor(n.x, n.y, n.z, c.clumping);
        }
        // Close up the instances themselves hide the ground, and only their litter darkens it.
        float far = smoothstep(0.5, 6.0, g.texel);
        colour = mix(colour, c.colour.rgb, (1.0 - exp(-density * c.colour.w)) * mix(0.45, 1.0, far));
    } while (++k < frame.canopy_count);
    return colour;
}

// A user's texture replaces a material's own colour with its mean.
vec3 material(uint which, vec3 own) { return mix(own, frame.ground_textures[which].mean.rgb, frame.ground_textures[which].mean.w); }

vec3 climate_colour(ground_facts g, out vec2 kind) {
    float temperature = climate_temperature(is_flat() ? FLAT_SINE_OF_LATITUDE : g.up.z, g.height), wet = g.moisture;
    float peaks = max(g.crest, 0.0) * smoothstep(3e3, 2e4, g.texel);
    // From orbit, noise stands in for the hills and valleys that a texel averages away.
    float unseen = site_noise(g.site.yzx / 4.5e4, 5u);
    temperature -= peaks * 6.0 * unseen;
    wet += HAS(FEATURE_RELIEF) ? (unseen + site_noise(g.site / 1.2e5, 6u) - 1.2) * 0.13 * smoothstep(3e3, 2e4, g.texel) : 0.0;
    // Measured ground has no moisture of its own to vary it, so steep places are taken as drier.
    float mottle = HAS(FEATURE_RELIEF) ? 0.0 : site_noise(g.site / 170.0, 3u) - 0.5;
    wet += HAS(FEATURE_RELIEF) ? 0.0 : mottle * 0.07 * smoothstep(200.0, 50.0, g.texel) + 0.02 - g.slope * 0.17;
    vec3 soil = mix(vec3(0.3, 0.2, 0.115), vec3(0.42, 0.32, 0.19), saturate(0.5 - g.crest * 0.1 + (0.15 - wet) * 2.0));
    soil = material(GROUND_SOIL, mix(soil, vec3(0.2, 0.16, 0.08), smoothstep(0.16, 0.34, wet)));
    float grass = smoothstep(0.27, 0.5, wet), cold = smoothstep(1.5, -4.0, temperature + wet * 2.0 - 1.0);
    vec3 green = mix(vec3(0.115, 0.13, 0.042), vec3(0.072, 0.112, 0.03), smoothstep(0.5, 0.85, wet));
    vec3 colour = mix(soil, material(GROUND_GRASS, mix(green, vec3(0.115, 0.11, 0.055), cold)), max(grass, cold * 0.8));

    // A coarse texel averages steep ground into a gentler slope.
    float steep = g.slope * (1.0 + 0.16 * log2(1.0 + g.texel / 40.0)) + g.crest * 0.03 + (0.55 - wet) * 0.25;
    float rock = max(smoothstep(0.7, 1.05, steep + cold * 0.25), max(smoothstep(-3.0, -7.0, temperature - g.crest * 0.5), min(peaks * 0.5, 0.7)));
    float strata = site_noise(vec3(g.height / 23.0, g.site.xy / 900.0), 7u) * smoothstep(40.0, 8.0, g.texel);
    vec3 stone = mix(vec3(0.21, 0.15, 0.1), vec3(0.135, 0.13, 0.115), smoothstep(0.25, 0.5, wet));
    colour = mix(colour, material(GROUND_ROCK, stone) * (0.85 + 0.35 * strata + 0.1 * g.crest), rock);

    float above = g.height - frame.body.w;
    float sand = HAS(FEATURE_OCEAN) ? smoothstep(2.2, 1.2, above + (wet - 0.6) * 3.0) * (1.0 - rock) : 0.0;
    colour = mix(colour, material(GROUND_SOIL, vec3(0.42, 0.36, 0.25)) * mix(0.6, 1.0, smoothstep(0.1, 0.45, abs(above + 0.2))), sand);

    // Snow lingers in damp hollows, and slides off cliffs.
    float snow = smoothstep(-5.2, -6.2, temperature + g.crest * 0.25 + g.slope * 3.5 - (wet - 0.6) * 9.0) * smoothstep(1.0, 0.8, steep);
    snow *= HAS(FEATURE_OCEAN) ? step(0.0, above) : 1.0;
    colour = mix(colour, material(GROUND_SNOW, vec3(0.72, 0.75, 0.8)), snow);
    kind = vec2(rock, grass * (1.0 - rock) * (1.0 - sand)) * (1.0 - snow);
    return HAS(FEATURE_CANOPY) && !g.cleared ? add_canopies(colour, g, temperature) : colour;
}

// Here moisture is how pale the dust is, and crest is fresh ejecta.
vec3 regolith_colour(ground_facts g, out vec2 kind) {
    kind = vec2(smoothstep(0.55, 0.8, g.slope), 0.0);
    float pale = mix(0.075, 0.15, saturate(g.moisture)) * (1.0 + 0.8 * saturate(g.crest) + 0.4 * smoothstep(0.25, 0.7, g.slope));
    return mix(material(GROUND_SOIL, pale * vec3(1.03, 1.0, 0.95)), material(GROUND_ROCK, vec3(pale)), kind.x);
}
