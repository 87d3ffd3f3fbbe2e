// What covers the ground, at the scale of a tile's texels: soil, then grass, rock, sand and snow
// over it. Colours are linear albedos. A vec2 is the two edges of a ramp(), and the gains were
// chosen by eye. surface/cover.c names the same cover for queries.
#ifndef VULKAN_GROUND_GROUND_COLOUR_GLSL
#define VULKAN_GROUND_GROUND_COLOUR_GLSL

#include "vulkan/ground/canopy_colour.glsl"
#include "vulkan/ground/tile.glsl"
#include "vulkan/shot/spheres.glsl"

#include "surface/cover_limits.h"

// The uniforms that texels need. A software driver reads them fastest outside any loop.
vec4 texture_means[GROUND_MATERIALS]; // and their weights

void read_colours() {
    [[unroll]] for (uint k = 0u; k < GROUND_MATERIALS; k++) {
        texture_means[k] = vec4(frame.ground.textures[k].mean, frame.ground.textures[k].weight);
    }
}

// A user's texture replaces a material's own colour with its mean.
vec3 material(uint which, vec3 own) {
    return mix(own, texture_means[which].rgb, texture_means[which].a);
}

// ---- Noise ----

const vec2 SEEN_FROM_ORBIT = vec2(3e3, 2e4); // metres a texel
const float UNSEEN_HILL_SIZE = 4.5e4;        // metres
const float UNSEEN_RAIN_SIZE = 1.2e5;
const float STRATUM_THICKNESS = 23.0;
const float STRATUM_WIDTH = 900.0;
const uint UNSEEN_HILL_SEED = 5u;
const uint UNSEEN_RAIN_SEED = 6u;
const uint STRATA_SEED = 7u;

// No texel shows both of a pair, so each pair is found once.
struct ground_noise {
    float hills_or_strata; // from orbit, or from nearer
    float rain_or_mottle;  // with relief, from orbit; or with none
};

// It is a loop, since a software driver would run a branch that no lane takes.
ground_noise noise_at(ground_facts g) {
    bool from_orbit = g.texel > SEEN_FROM_ORBIT.x;
    vec3 in_strata = vec3(g.height / STRATUM_THICKNESS, g.site.xy / STRATUM_WIDTH);
    vec3 at = from_orbit ? g.site.yzx / UNSEEN_HILL_SIZE : in_strata;
    uint seed = from_orbit ? UNSEEN_HILL_SEED : STRATA_SEED;
    uint count = from_orbit || !HAS(FEATURE_RELIEF) ? 2u : 1u;
    vec2 values = vec2(0.0);
    uint k = 0u;
    do {
        values = mix(values, vec2(site_noise(at, seed)), equal(uvec2(k), uvec2(0u, 1u)));
        at = g.site / (HAS(FEATURE_RELIEF) ? UNSEEN_RAIN_SIZE : MOTTLE_SIZE);
        seed = HAS(FEATURE_RELIEF) ? UNSEEN_RAIN_SEED : MOTTLE_SEED;
        k++;
    } while (k < count);
    return ground_noise(values.x, values.y);
}

// ---- The climate, as it looks at this scale ----

const float PEAK_COOLING = 6.0;   // degrees Celsius
const float UNSEEN_NEUTRAL = 1.2; // the sum of the two noises that leaves moisture as it is
const float UNSEEN_MOISTURE = 0.13;

const vec2 MOTTLE_SHOWS = vec2(200.0, 50.0); // metres a texel

struct climate {
    float temperature; // degrees Celsius
    float wet;
    float peaks; // how much of a coarse texel is high mountains
    float cold;  // 1 in tundra
    float steep; // the slope, as far as it bares the rock
};

climate climate_at(ground_facts g, ground_noise noise) {
    climate c;
    c.temperature = climate_temperature(is_flat() ? FLAT_SINE_OF_LATITUDE : g.up.z, g.height);
    c.wet = g.moisture;

    // From orbit, noise stands in for the hills and valleys that a texel averages away.
    float from_orbit = ramp(SEEN_FROM_ORBIT, g.texel);
    float unseen = noise.hills_or_strata;
    c.peaks = max(g.crest, 0.0) * from_orbit;
    c.temperature -= c.peaks * PEAK_COOLING * unseen;
    if (HAS(FEATURE_RELIEF)) {
        c.wet += (unseen + noise.rain_or_mottle - UNSEEN_NEUTRAL) * UNSEEN_MOISTURE * from_orbit;
    } else {
        // Measured ground has no moisture of its own to vary it, so steep places are taken as
        // drier.
        float mottle = noise.rain_or_mottle - 0.5;
        c.wet += mottle * MOTTLE_MOISTURE * ramp(MOTTLE_SHOWS, g.texel) + LEVEL_MOISTURE -
                 g.slope * DRYING_BY_SLOPE;
    }
    c.cold = ramp(vec2(TUNDRA_TEMPERATURES),
                  c.temperature + c.wet * WARMTH_BY_MOISTURE - 0.5 * WARMTH_BY_MOISTURE);

    c.steep = g.slope * slope_gain(g.texel) + g.crest * STEEPER_ON_CRESTS +
              (MOISTURE_THAT_HOLDS_SOIL - c.wet) * STEEPER_WHEN_DRY;
    return c;
}

// ---- Soil and grass ----

const vec3 RED_DESERT = vec3(0.3, 0.2, 0.115);
const vec3 PALE_DESERT = vec3(0.42, 0.32, 0.19);
const vec3 EARTH = vec3(0.2, 0.16, 0.08);
const float DESERT_MOISTURE = 0.15; // at which it is half red and half pale
const float PALER_WHEN_DRY = 2.0;
const float REDDER_ON_CRESTS = 0.1;
const vec2 EARTH_MOISTURES = vec2(0.16, 0.34);

vec3 soil_colour(ground_facts g, climate c) {
    float pale =
        saturate(0.5 - g.crest * REDDER_ON_CRESTS + (DESERT_MOISTURE - c.wet) * PALER_WHEN_DRY);
    vec3 desert = mix(RED_DESERT, PALE_DESERT, pale);
    return material(GROUND_SOIL, mix(desert, EARTH, ramp(EARTH_MOISTURES, c.wet)));
}

const vec3 DRY_GRASS = vec3(0.115, 0.13, 0.042);
const vec3 LUSH_GRASS = vec3(0.072, 0.112, 0.03);
const vec3 TUNDRA = vec3(0.115, 0.11, 0.055);
const vec2 LUSH_MOISTURES = vec2(0.5, 0.85);

vec3 grass_colour(climate c) {
    vec3 green = mix(DRY_GRASS, LUSH_GRASS, ramp(LUSH_MOISTURES, c.wet));
    return material(GROUND_GRASS, mix(green, TUNDRA, c.cold));
}

// ---- Rock ----

const float ROCK_ON_PEAKS = 0.5;
const float MOST_ROCK_ON_PEAKS = 0.7;

float rock_share(ground_facts g, climate c) {
    float cliff = ramp(vec2(CLIFF_SLOPES), c.steep + c.cold * STEEPER_WHEN_COLD);
    float barren = ramp(vec2(BARREN_TEMPERATURES), c.temperature - g.crest * CREST_COOLING);
    return max(cliff, max(barren, min(c.peaks * ROCK_ON_PEAKS, MOST_ROCK_ON_PEAKS)));
}

const vec3 DRY_ROCK = vec3(0.21, 0.15, 0.1);
const vec3 WET_ROCK = vec3(0.135, 0.13, 0.115);
const vec2 WET_ROCK_MOISTURES = vec2(0.25, 0.5);
const vec2 STRATA_SHOW = vec2(40.0, 8.0); // metres a texel
const float ROCK_TONE = 0.85;
const float STRATA_TONE = 0.35;
const float CREST_TONE = 0.1;

vec3 rock_colour(ground_facts g, climate c, ground_noise noise) {
    float strata = noise.hills_or_strata * ramp(STRATA_SHOW, g.texel);
    vec3 stone = mix(DRY_ROCK, WET_ROCK, ramp(WET_ROCK_MOISTURES, c.wet));
    return material(GROUND_ROCK, stone) * (ROCK_TONE + STRATA_TONE * strata + CREST_TONE * g.crest);
}

// ---- Beaches and snow ----

const vec3 SAND = vec3(0.42, 0.36, 0.25);
const float WET_SAND_DEPTH = 0.2;            // metres below the sea, where it is darkest
const vec2 WET_SAND_DRIES = vec2(0.1, 0.45); // metres from there
const float WET_SAND_TONE = 0.6;

float beach_share(climate c, float above_sea) {
    return ramp(vec2(BEACH_HEIGHTS),
                above_sea + (c.wet - MIDDLING_MOISTURE) * BEACH_LOWER_WHEN_WET);
}

vec3 sand_colour(float above_sea) {
    float dry = ramp(WET_SAND_DRIES, abs(above_sea + WET_SAND_DEPTH));
    return material(GROUND_SOIL, SAND) * mix(WET_SAND_TONE, 1.0, dry);
}

const vec3 SNOW = vec3(0.72, 0.75, 0.8);

// Snow lingers in damp hollows, and slides off cliffs.
float snow_share(ground_facts g, climate c) {
    float felt = c.temperature + g.crest * MELT_ON_CRESTS + g.slope * MELT_BY_SLOPE -
                 (c.wet - MIDDLING_MOISTURE) * SNOW_BY_MOISTURE;
    return ramp(vec2(SNOW_TEMPERATURES), felt) * ramp(vec2(SNOW_HOLDS), c.steep);
}

// ---- Land whose cover is known ----

// Patches of three sizes, in metres, and how much each lightens red, green and blue, in stops.
const vec3 PATCH_SIZES = vec3(9.0, 43.0, 210.0);
const mat3 PATCH_TONES = mat3(0.5, 0.35, 0.4, 0.55, 0.3, 0.35, 0.45, 0.25, 0.3);
const vec2 PATCH_SHOWS = vec2(0.8, 0.3); // its sizes to a texel
const uint PATCH_SEED = 11u;
const vec2 LAND_SNOW_BLUES = vec2(0.5, 0.6);

// In stops, from the smallest `count` of them.
vec3 patchiness(ground_facts g, uint count) {
    vec3 stops = vec3(0.0);
    uint k = 0u;
    do {
        float shown = ramp(PATCH_SHOWS, g.texel / PATCH_SIZES[k]);
        vec3 turned = g.site * mat3(CLUMP_TURN_X, CLUMP_TURN_Y, CLUMP_TURN_Z);
        stops +=
            PATCH_TONES[k] * shown * (site_noise(turned / PATCH_SIZES[k], PATCH_SEED + k) - 0.5);
        k++;
    } while (k < count);
    return stops;
}

// As cover_of_land in surface/cover.c.
vec3 land_colour(ground_facts g, climate c, ground_noise noise, out ground_kind kind,
                 out vec4 cover) {
    vec3 own = linear_from_srgb(unpackUnorm4x8(g.land).rgb);
    vec2 shares =
        vec2((uvec2(g.land) >> uvec2(LAND_GRASS_SHIFT, LAND_ROCK_SHIFT)) & LAND_SHARE_MASK) /
        float(LAND_SHARE_MASK);
    float snow = ramp(LAND_SNOW_BLUES, own.b);
    float cliff = ramp(vec2(LAND_CLIFF_SLOPES), g.slope);
    float sand = HAS(FEATURE_OCEAN) ? ramp(vec2(BEACH_HEIGHTS), g.above_sea) : 0.0;
    float soft = (1.0 - cliff) * (1.0 - sand);
    kind = ground_kind(cliff + shares.y * soft, shares.x * soft);
    cover = vec4(1.0 - kind.rock - kind.grass - snow * soft, kind.grass, kind.rock, snow * soft);

    own = mix(own, material(GROUND_GRASS, own), shares.x);
    own *= exp2(patchiness(g, 3u) * (1.0 - snow) + CREST_TONE * g.crest);
    return mix(mix(own, sand_colour(g.above_sea), sand), rock_colour(g, c, noise), cliff);
}

// ---- The two kinds of cover ----

vec3 climate_colour(ground_facts g, ruled_cover ruled, out ground_kind kind, out vec4 cover) {
    ground_noise noise = noise_at(g);
    climate c = climate_at(g, noise);
    float above_sea = g.above_sea;
    float grass = ramp(vec2(GRASS_MOISTURES), c.wet);
    float rock = rock_share(g, c);
    float sand = HAS(FEATURE_OCEAN) ? beach_share(c, above_sea) * (1.0 - rock) : 0.0;
    float snow = snow_share(g, c) * (HAS(FEATURE_OCEAN) ? step(0.0, above_sea) : 1.0);
    kind.rock = rock * (1.0 - snow);
    kind.grass = grass * (1.0 - rock) * (1.0 - sand) * (1.0 - snow);
    float green = max(grass, c.cold * TUNDRA_COVER);
    float soft = 1.0 - snow - kind.rock;
    float green_share = green * (1.0 - sand) * soft;
    cover = vec4(soft - green_share, green_share, kind.rock, snow);

    vec3 colour = mix(soil_colour(g, c), grass_colour(c), green);
    colour = mix(colour, rock_colour(g, c, noise), rock);
    colour = mix(colour, sand_colour(above_sea), sand);
    colour = mix(colour, material(GROUND_SNOW, SNOW), snow);
    colour = with_materials(ruled, colour, kind, cover);
    if (is_land_known(g))
        colour = land_colour(g, c, noise, kind, cover);
    return g.cleared ? colour : add_canopies(colour, g, ruled, c.temperature);
}

const vec2 DUST_ALBEDOS = vec2(0.075, 0.15); // of maria and of highlands
const vec3 DUST_TINT = vec3(1.03, 1.0, 0.95);
const float EJECTA_GAIN = 0.8;
const float SCARP_GAIN = 0.4;
const vec2 SCARP_SLOPES = vec2(0.25, 0.7);

// Here moisture is how pale the dust is, and crest is fresh ejecta.
vec3 regolith_colour(ground_facts g, ruled_cover ruled, out ground_kind kind, out vec4 cover) {
    kind = ground_kind(ramp(vec2(BEDROCK_SLOPES), g.slope), 0.0);
    cover = vec4(1.0 - kind.rock, 0.0, kind.rock, 0.0);
    float fresh = 1.0 + EJECTA_GAIN * saturate(g.crest) + SCARP_GAIN * ramp(SCARP_SLOPES, g.slope);
    float albedo = between(DUST_ALBEDOS, saturate(g.moisture)) * fresh;
    vec3 colour = mix(material(GROUND_SOIL, albedo * DUST_TINT),
                      material(GROUND_ROCK, vec3(albedo)), kind.rock);
    return with_materials(ruled, colour, kind, cover);
}

#endif
