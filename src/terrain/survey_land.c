/* A chunk's land cover and tints, and the masks of its scatter. */
#include "terrain/survey.h"

#include "surface/land.h"

#define COVER_ATOP_THE_WALL 0.95
/* Crops are drawn as fields of about this size, which fade out as texels outgrow them. */
#define FIELD_METRES 150.0
#define FIELD_TEXELS 1.0, 0.25
/* Ground that is level comes out level to far better than this, in metres. */
#define AT_SEA_LEVEL 1e-4
#define DEEPEST_TINT 6000.0

static const uint8_t backdrop[3] = {150, 148, 143};
static const uint8_t shallows[3] = {96, 140, 168};
static const uint8_t deeps[3] = {26, 58, 108};

static uint32_t word_of_colour(const uint8_t colour[3]) {
    return colour[0] | (uint32_t)colour[1] << 8 | (uint32_t)colour[2] << 16;
}

static double height_of_sample(const survey *v, uint32_t k) {
    return v->has_heights ? v->scratch->heights[k] : v->job.site.w;
}

/* Sets the scratch's `lands`, and `tops` to the areas that they are of. False if none is known. */
static bool find_lands(survey *v) {
    const surface *ground = v->s->ground;
    survey_scratch *own = v->scratch;
    bool any = survey_tops(v, ground->sheets, ROLE_LAND);
    for (uint32_t k = 0; k < v->count; k++) {
        own->tops[k] = any ? own->tops[k] : NULL;
        own->lands[k] = own->tops[k] ? own->tops[k]->land : TRL_LAND_UNKNOWN;
    }
    for (size_t layer = 0; layer < ground->land_cover.count; layer++) {
        grid *g = ground->land_cover.items[layer];
        if (!discs_touch(g->extent, v->area))
            continue;
        any = true;
        survey_locate(v, g);
        uint32_t level = grid_level(g, v->spacing);
        for (uint32_t k = 0; k < v->count; k++) {
            trl_land land = grid_land(&v->s->reader, g, level, own->points[k]);
            own->lands[k] = land ? (uint8_t)land : own->lands[k];
            own->tops[k] = land ? NULL : own->tops[k];
        }
    }
    for (uint32_t k = 0; k < v->count && any; k++)
        own->lands[k] = (uint8_t)land_in_climate(&ground->body, own->lands[k], survey_sites(v)[k],
                                                 height_of_sample(v, k));
    return any;
}

/* Each area and each field has a shade of its own. */
static uint64_t patch_of(survey *v, uint32_t k, double *strength) {
    const shape *area = v->scratch->tops[k];
    bool is_one_field = area && area->closed && area->extent.radius < 2 * FIELD_METRES;
    *strength = area && area->closed;
    if (v->scratch->lands[k] != TRL_LAND_CROPS || is_one_field)
        return area ? hash64(area->order) : 0;
    *strength = smoothstep(FIELD_TEXELS, survey_texel(v) / FIELD_METRES);
    vector p = scaled(survey_sites(v)[k], 1 / FIELD_METRES);
    vector cell = {floor(0.8 * p.x + 0.6 * p.y), floor(0.45 * p.x - 0.6 * p.y), floor(0.7 * p.z)};
    return hash_pair(hash_pair((uint64_t)(int64_t)cell.x, (uint64_t)(int64_t)cell.y),
                     (uint64_t)(int64_t)cell.z);
}

static uint32_t word_of_land(survey *v, uint32_t k) {
    const land_look *look = look_of_land(v->scratch->lands[k]);
    double strength;
    uint64_t patch = patch_of(v, k, &strength);
    /* A riper field is lighter, and redder still. In sRGB a stop is about a third more. */
    double ripeness = strength * look->variety * ((double)(patch & 255) / 255 - 0.5) * 0.7;
    const double gains[3] = {1.3, 0.8, 0.9};
    uint8_t colour[3];
    for (int c = 0; c < 3; c++)
        colour[c] = (uint8_t)clamp(look->colour[c] * (1 + ripeness * gains[c]), 0, UINT8_MAX);
    return word_of_colour(colour) |
           (uint32_t)(look->grass * LAND_SHARE_MASK + 0.5f) << LAND_GRASS_SHIFT |
           (uint32_t)(look->rock * LAND_SHARE_MASK + 0.5f) << LAND_ROCK_SHIFT | LAND_KNOWN;
}

static void find_dry(survey *v) {
    const surface *ground = v->s->ground;
    survey_scratch *own = v->scratch;
    bool has_mask = ground->dry_land && discs_touch(ground->dry_land->extent, v->area);
    bool has_shapes = survey_tops(v, ground->sheets, ROLE_DRY);
    v->has_dry = has_mask || has_shapes;
    if (has_mask)
        survey_mask_values(v, ground->dry_land, own->outside);
    for (uint32_t k = 0; k < v->count && v->has_dry; k++)
        own->dry[k] = (has_mask && own->outside[k] > 0.5) || (has_shapes && own->tops[k]);
}

/* 0 where the ground has no tint of the sea. */
static uint32_t word_of_sea(const survey *v, uint32_t k, uint32_t tints) {
    double depth = v->s->ground->tint_sea_level - v->scratch->heights[k];
    bool is_sea =
        fabs(depth) < AT_SEA_LEVEL ? tints & TRL_TINT_SEA : depth > 0 && tints & TRL_TINT_DEPTHS;
    if (!is_sea || (v->has_dry && v->scratch->dry[k]))
        return 0;
    uint8_t colour[3];
    for (int c = 0; c < 3; c++)
        colour[c] = (uint8_t)mix(shallows[c], deeps[c], sqrt(clamp(depth / DEEPEST_TINT, 0, 1)));
    return word_of_colour(colour) | LAND_KNOWN | LAND_PLAIN;
}

/* The wall at the data's edge is plain too. */
static bool is_on_backdrop(const survey *v, uint32_t k) {
    return !v->has_heights || v->scratch->found[k].cover < COVER_ATOP_THE_WALL;
}

void survey_land(survey *v) {
    const surface *ground = v->s->ground;
    uint32_t tints = ground->tints;
    if (surface_has_sea_map(ground))
        find_dry(v);
    bool tints_sea = v->has_heights && tints & (TRL_TINT_SEA | TRL_TINT_DEPTHS);
    bool has_backdrop = surface_has_backdrop(ground) && !v->range.covered;
    bool may_be_known = ground->land_cover.count || ground->roles & ROLE_LAND;
    if (!may_be_known && !tints_sea && !has_backdrop)
        return;
    v->has_lands = find_lands(v) || tints_sea || has_backdrop;
    uint32_t *words = v->has_lands ? survey_reserve(v, v->count, &v->job.cover) : NULL;
    for (uint32_t k = 0; words && k < v->count; k++) {
        if (has_backdrop && is_on_backdrop(v, k)) {
            v->scratch->lands[k] = LAND_OUTSIDE;
            words[k] = word_of_colour(backdrop) | LAND_KNOWN | LAND_PLAIN;
        } else if (tints_sea) {
            words[k] = word_of_sea(v, k, tints);
        }
        if (!words[k] && v->scratch->lands[k])
            words[k] = word_of_land(v, k);
    }
}

/* False if it is 0 everywhere. */
static bool find_mask(survey *v, const scatter_mask *mask, double *values) {
    if (mask->cells && !discs_touch(mask->cells->extent, v->area))
        return false;
    if (mask->shapes && !survey_tops(v, mask->shapes, ROLE_MASK))
        return false;
    if (mask->cells)
        survey_mask_values(v, mask->cells, values);
    for (uint32_t k = 0; k < v->count; k++) {
        uint8_t land = v->has_lands ? v->scratch->lands[k] : TRL_LAND_UNKNOWN;
        if (!mask->cells)
            values[k] = 1;
        if (land == LAND_OUTSIDE || (mask->shapes && !v->scratch->tops[k]))
            values[k] = 0;
        else if (mask->follows_land)
            values[k] *= mask->land[land];
    }
    return true;
}

void survey_masks(survey *v) {
    uint8_t *bytes = NULL;
    for (size_t slot = 0; slot < SURFACE_MASKS; slot++) {
        const scatter_mask *mask = v->s->ground->masks[slot];
        double *values = v->scratch->outside;
        if (!mask || !find_mask(v, mask, values))
            continue;
        bytes = bytes ? bytes : survey_reserve(v, v->count, &v->job.masks);
        for (size_t k = 0; bytes && k < v->count; k++)
            bytes[4 * k + slot] = byte_from_unit((float)values[k]);
    }
}
