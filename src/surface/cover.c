/* This follows ground_colour.glsl, for a texel of no size. */
#include "surface/cover.h"

#include "surface/climate.h"
#include "surface/cover_limits.h"

static double moisture_at(const surface *ground, vector site, const ground_point *point,
                          double slope) {
    if (ground->land.count)
        return point->moisture;
    double mottle = clump_noise_at(scaled(site, 1 / MOTTLE_SIZE), MOTTLE_SEED) - 0.5;
    return point->moisture + mottle * MOTTLE_MOISTURE + LEVEL_MOISTURE - slope * DRYING_BY_SLOPE;
}

trl_surface cover_at(const cover_rules *rules, vector site, const ground_point *point,
                     vector normal) {
    const trl_body *body = &rules->ground->body;
    vector up = site_up(body, site);
    double slope = length(cross(up, normal)) / greater(dot(up, normal), 1e-9);
    if (rules->cover == TRL_COVER_REGOLITH)
        return smoothstep(BEDROCK_SLOPES, slope) > 0.5 ? TRL_SURFACE_ROCK : TRL_SURFACE_SOIL;

    double crest = point->crest;
    double wet = moisture_at(rules->ground, site, point, slope);
    double temperature =
        climate_temperature(body_is_flat(body) ? FLAT_SINE_OF_LATITUDE : up.z, point->height);
    double cold = smoothstep(TUNDRA_TEMPERATURES, temperature + (wet - 0.5) * WARMTH_BY_MOISTURE);
    double steep =
        slope + crest * STEEPER_ON_CRESTS + (MOISTURE_THAT_HOLDS_SOIL - wet) * STEEPER_WHEN_DRY;
    double felt = temperature + crest * MELT_ON_CRESTS + slope * MELT_BY_SLOPE -
                  (wet - MIDDLING_MOISTURE) * SNOW_BY_MOISTURE;
    double above_sea = point->height - rules->sea_level;

    /* Each lies over the ones after it. */
    double snow =
        above_sea >= 0 ? smoothstep(SNOW_TEMPERATURES, felt) * smoothstep(SNOW_HOLDS, steep) : 0;
    double rock = greater(smoothstep(CLIFF_SLOPES, steep + cold * STEEPER_WHEN_COLD),
                          smoothstep(BARREN_TEMPERATURES, temperature - crest * CREST_COOLING));
    double sand =
        smoothstep(BEACH_HEIGHTS, above_sea + (wet - MIDDLING_MOISTURE) * BEACH_LOWER_WHEN_WET);
    double grass = greater(smoothstep(GRASS_MOISTURES, wet), cold * TUNDRA_COVER);
    rock *= 1 - snow;
    grass *= (1 - sand) * (1 - snow - rock);
    double soil = 1 - snow - rock - grass;

    double largest = greater(greater(snow, rock), greater(grass, soil));
    if (snow == largest)
        return TRL_SURFACE_SNOW;
    if (rock == largest)
        return TRL_SURFACE_ROCK;
    return grass == largest ? TRL_SURFACE_GRASS : TRL_SURFACE_SOIL;
}

const char *trl_surface_name(trl_surface surface) {
    static const char *const names[] = {"none", "soil", "grass", "rock", "snow", "water", "prop"};
    return (unsigned)surface < COUNT_OF(names) ? names[surface] : NULL;
}
