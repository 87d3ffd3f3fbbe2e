/* This follows ground_colour.glsl, for a texel of no size. */
#include "surface/cover.h"

#include "base/colour.h"
#include "layers/climate.h"
#include "surface/cover_limits.h"
#include "surface/land.h"
#include "surface/layered.h"

static double moisture_at(const surface *ground, vector site, const ground_point *point,
                          double slope) {
    if (surface_has_relief(ground))
        return point->moisture;
    double mottle = clump_noise_at(scaled(site, 1 / MOTTLE_SIZE), MOTTLE_SEED) - 0.5;
    return point->moisture + mottle * MOTTLE_MOISTURE + LEVEL_MOISTURE - slope * DRYING_BY_SLOPE;
}

static double slope_at(const trl_body *body, vector site, vector normal) {
    vector up = site_up(body, site);
    return length(cross(up, normal)) / greater(dot(up, normal), 1e-9);
}

/* Shares of the ground. The rest is soil. */
typedef struct cover_shares {
    double snow, rock, grass;
} cover_shares;

static trl_class largest_of(double snow, double rock, double grass) {
    double soil = 1 - snow - rock - grass;
    double largest = greater(greater(snow, rock), greater(grass, soil));
    if (snow == largest)
        return TRL_CLASS_SNOW;
    if (rock == largest)
        return TRL_CLASS_ROCK;
    return grass == largest ? TRL_CLASS_GRASS : TRL_CLASS_SOIL;
}

static cover_shares built_in_cover(const cover_rules *rules, vector site, const ground_point *point,
                                   vector normal) {
    const trl_body *body = &rules->ground->body;
    vector up = site_up(body, site);
    double slope = slope_at(body, site, normal);
    if (rules->cover == TRL_COVER_REGOLITH)
        return (cover_shares){.rock = smoothstep(BEDROCK_SLOPES, slope)};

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
    return (cover_shares){snow, rock, grass};
}

trl_class cover_at(const cover_rules *rules, vector site, const ground_point *point,
                   vector normal) {
    cover_shares c = built_in_cover(rules, site, point, normal);
    return largest_of(c.snow, c.rock, c.grass);
}

/* Lays the materials of a world's rules over those shares, and over a linear colour. */
static void lay_materials(sampler *s, vector site, const ground_point *point, vector normal,
                          cover_shares *c, vector *colour) {
    const layered_ground *l = s->ground->layers;
    if (!l || !l->materials)
        return;
    site_block block;
    rule_run(s, l->materials, 1, &site, point, &normal, &block);
    for (const layer_step *m = l->outputs; m < l->outputs + l->material_count; m++) {
        double share = clamp(block.outputs[m->seed][0], 0, 1) * m->x.w;
        *c = (cover_shares){mix(c->snow, m->y.w, share), mix(c->rock, m->y.z, share),
                            mix(c->grass, m->y.y, share)};
        *colour = between(*colour, (vector){m->x.x, m->x.y, m->x.z}, share);
    }
}

static trl_class cover_of_land(const land_look *look, double slope, double above_sea) {
    double cliff = smoothstep(LAND_CLIFF_SLOPES, slope);
    double soft = (1 - cliff) * (1 - smoothstep(BEACH_HEIGHTS, above_sea));
    return largest_of(look->snow * soft, cliff + look->rock * soft, look->grass * soft);
}

/* NO_CLASS where there is no road or water. */
static trl_class painted_at(const surface *ground, vector site, const ground_point *point,
                            trl_land land) {
    const shape *top = shape_at(ground->sheets, &ground->body, site, ROLE_PAINTS, true);
    if (top)
        return top->paint_kind >= PAINT_LAKE ? TRL_CLASS_WATER : TRL_CLASS_ROAD;
    return land == TRL_LAND_WATER || point->shore < 0 ? TRL_CLASS_WATER : NO_CLASS;
}

trl_class surface_at(sampler *s, trl_cover cover, vector site, const ground_point *point,
                     vector normal) {
    trl_land land;
    land_at(s, 1, &site, point, &land);
    trl_class painted = painted_at(s->ground, site, point, land);
    if (painted)
        return painted;
    double sea_level = sea_level_at(s, site);
    if (land)
        return cover_of_land(look_of_land(land), slope_at(&s->ground->body, site, normal),
                             point->height - sea_level);
    cover_shares c =
        built_in_cover(&(cover_rules){s->ground, cover, sea_level}, site, point, normal);
    lay_materials(s, site, point, normal, &c, &(vector){0});
    return largest_of(c.snow, c.rock, c.grass);
}

/* It is linear. */
static vector bare_colour(sampler *s, trl_cover cover, vector site, const ground_point *point,
                          vector normal) {
    static const trl_land like[] = {
        [TRL_CLASS_SOIL] = TRL_LAND_SAND,   [TRL_CLASS_GRASS] = TRL_LAND_GRASS,
        [TRL_CLASS_ROCK] = TRL_LAND_ROCK,   [TRL_CLASS_SNOW] = TRL_LAND_SNOW,
        [TRL_CLASS_WATER] = TRL_LAND_WATER, [TRL_CLASS_ROAD] = TRL_LAND_INDUSTRY};
    trl_class found = surface_at(s, cover, site, point, normal);
    trl_land land;
    land_at(s, 1, &site, point, &land);
    bool follows_rules = !land && found != TRL_CLASS_WATER && found != TRL_CLASS_ROAD;
    if (!land || found == TRL_CLASS_ROCK)
        land = cover == TRL_COVER_REGOLITH ? TRL_LAND_ROCK : like[found];
    const uint8_t *own = look_of_land(land)->colour;
    vector colour = {linear_from_srgb(own[0]), linear_from_srgb(own[1]), linear_from_srgb(own[2])};
    if (follows_rules)
        lay_materials(s, site, point, normal, &(cover_shares){0}, &colour);
    return colour;
}

/* Its colour and opacity, as the palette packs them; or 0. */
static uint32_t topmost_paint(sampler *s, vector site) {
    const surface *ground = s->ground;
    const shape *top = shape_at(ground->sheets, &ground->body, site, ROLE_PAINTS, false);
    sampler_gather_edits(s, (disc){site, 0});
    for (size_t k = 0; k < s->near.edits.count; k++) {
        const shape *own =
            shape_at(s->near.edits.items[k].edit->paint, &ground->body, site, ROLE_PAINTS, false);
        top = own ? own : top;
    }
    uint32_t paint = top ? ground->paints.paints[top->paint][0] : 0;
    edits_done(&s->near);
    return paint;
}

void colour_at(sampler *s, trl_cover cover, vector site, const ground_point *point, vector normal,
               uint8_t colour[3]) {
    double bare[3];
    vector_store(bare_colour(s, cover, site, point, normal), bare);
    float imagery[4];
    imagery_at(s, 1, &site, &imagery);
    uint32_t paint = topmost_paint(s, site);
    for (int k = 0; k < 3; k++) {
        double under = mix(bare[k], imagery[k], imagery[3]);
        colour[k] = srgb_from_linear(
            mix(under, linear_from_srgb((uint8_t)(paint >> 8 * k)), (paint >> 24) / 255.0));
    }
}

bool is_inland_water(sampler *s, vector site, const ground_point *point) {
    trl_land land;
    land_at(s, 1, &site, point, &land);
    return painted_at(s->ground, site, point, land) == TRL_CLASS_WATER;
}
