/* Sampling sources across a chunk. */
#include "terrain/survey.h"

#include <string.h>

/* One sample in this many is compared with the columns that were merged for it. */
#define MERGE_CHECK_STRIDE 3

const double fold_points[FOLD_POINTS][2] = {{0, 0}, {1, 0}, {0, 1}, {0.5, 0}, {0.5, 0.5}, {0, 0.5}};

void *survey_reserve(survey *v, size_t count, uint32_t *offset) {
    word_array *words = v->words;
    count = (count + 3) & ~(size_t)3;
    if (!ARRAY_RESERVE(v->s->ground->host, words, words->count + count)) {
        (void)FAIL_MEMORY(&v->s->reader.error);
        return NULL;
    }
    *offset = (uint32_t)(words->count - v->start);
    words->count += count;
    return memset(words->items + words->count - count, 0, count * sizeof(uint32_t));
}

const vector *survey_sites(survey *v) {
    double step = 1.0 / v->res;
    if (!v->sites_made) {
        EACH_SAMPLE(v, k, i, j) {
            v->scratch->sites[k] = chunk_site(&v->s->ground->body, &v->plane, i * step, j * step);
        }
    }
    v->sites_made = true;
    return v->scratch->sites;
}

typedef struct parabola {
    double at, slope, bend;
} parabola;

/* The quadratic along a row, by the sample's number. */
static parabola row_of(const double values[FOLD_POINTS], double b, double step) {
    double at = quadratic(values, b, 0), ahead = quadratic(values, b, 1),
           behind = quadratic(values, b, -1);
    return (parabola){at, (ahead - behind) / 2 * step, ((ahead + behind) / 2 - at) * step * step};
}

/* Projects six points and interpolates, unless three more show that this would be off: near a pole,
 * a seam, or the edge of a projection. */
void survey_locate(survey *v, const grid *g) {
    enum { CHECKS = 3 };
    static const double checks[CHECKS][2] = {{0.2, 0}, {0.8, 0.2}, {0.2, 0.6}};
    vector sites[FOLD_POINTS + CHECKS];
    grid_point exact[FOLD_POINTS + CHECKS];
    memcpy(sites, v->fold_sites, sizeof v->fold_sites);
    for (size_t k = 0; k < CHECKS; k++)
        sites[FOLD_POINTS + k] =
            chunk_site(&v->s->ground->body, &v->plane, checks[k][0], checks[k][1]);
    grid_locate(&v->s->reader, g, COUNT_OF(sites), sites, exact);
    double us[FOLD_POINTS + CHECKS], vs[FOLD_POINTS + CHECKS];
    for (size_t k = 0; k < COUNT_OF(sites); k++) {
        us[k] = exact[k].u - exact[0].u;
        us[k] -= g->period ? g->period * round(us[k] / g->period) : 0;
        vs[k] = exact[k].v - exact[0].v;
    }
    double off = 0, step = 1.0 / v->res;
    for (size_t k = 0; k < CHECKS; k++)
        off += fabs(quadratic(us, checks[k][0], checks[k][1]) - us[FOLD_POINTS + k]) +
               fabs(quadratic(vs, checks[k][0], checks[k][1]) - vs[FOLD_POINTS + k]);
    if (!(off < 0.05 * v->spacing / g->cell_size)) {
        grid_locate(&v->s->reader, g, v->count, survey_sites(v), v->scratch->points);
        return;
    }
    grid_point *to = v->scratch->points;
    for (int i = -1, res = (int)v->res; i <= res + 2; i++) {
        parabola u = row_of(us, i * step, step), w = row_of(vs, i * step, step);
        for (int j = -1; i + j <= res + 1; j++)
            *to++ = (grid_point){exact[0].u + (u.at + j * (u.slope + j * u.bend)),
                                 exact[0].v + (w.at + j * (w.slope + j * w.bend))};
    }
}

/* Whether columns may be merged anywhere in the chunk. */
static bool is_polar(const survey *v, const grid *g, uint32_t level) {
    const trl_body *body = &g->body;
    if (body_is_flat(body))
        return false;
    double from_axis = hypot(v->area.centre.x, v->area.centre.y) - 2 * v->area.radius;
    return grid_merges(g, level, INFINITY, greater(0, from_axis) / body->radius) > 0;
}

/* How one layer is sampled across the chunk. */
typedef struct layer_detail {
    const grid *g;
    uint32_t level;
    bool polar;
    double width; /* metres, that columns are merged to; or infinity, for cells that are square */
} layer_detail;

static layer_detail layer_detail_of(const survey *v, const grid *g, double width) {
    uint32_t level = grid_level(g, v->spacing);
    return (layer_detail){g, level, is_polar(v, g, level), width};
}

static grid_detail detail_at(const layer_detail *d, grid_point p) {
    if (!d->polar)
        return (grid_detail){d->level, 0};
    return (grid_detail){d->level,
                         grid_merges(d->g, d->level, d->width, grid_angle_from_pole(d->g, p))};
}

/* Coarser levels have bounds on what they hide, and samples of skipped columns are true heights.
 * But level 0 is taken for the truth, so what its means hide must count toward the chunk's error.
 */
static void measure_merging(survey *v, grid *g, const layer_detail *d) {
    if (d->level > 0 || grid_skips_columns(g, 0))
        return;
    grid_reader *reader = &v->s->reader;
    for (uint32_t k = 0; k < v->count; k += MERGE_CHECK_STRIDE) {
        grid_point p = v->scratch->points[k];
        if (!(grid_inset(g, p) > -1))
            continue;
        double off =
            grid_height(reader, g, detail_at(d, p), p) - grid_height(reader, g, FULL_DETAIL, p);
        v->merged_away = greater(v->merged_away, fabs(off));
    }
}

/* The first layer has nothing under it to blend with. */
static void lay_first(survey *v, grid *g, uint32_t level) {
    survey_scratch *own = v->scratch;
    bool inside = true;
    for (uint32_t k = 0; k < v->count; k++)
        inside &= (own->points[k].u >= 0) & (own->points[k].u <= g->source.width) &
                  (own->points[k].v >= 0) & (own->points[k].v <= g->source.height);
    for (uint32_t k = 0; k < v->count && !inside; k++)
        if (grid_inset(g, own->points[k]) <= -1)
            own->points[k].u = NAN;
    for (uint32_t k = 0, end; k < v->count; k = end + 1) {
        for (end = inside ? v->count : k; end < v->count && !isnan(own->points[end].u);)
            end++;
        grid_heights(&v->s->reader, g, level, v->edge / v->res, end - k, own->points + k,
                     own->heights + k);
    }
    for (uint32_t k = 0; k < v->count; k++) {
        double cover = inside ? 1 : smoothstep(-1, 0, grid_inset(g, own->points[k]));
        own->found[k] = cover > 0
                            ? (measured){cover * own->heights[k], cover * g->log_cell_size, cover}
                            : (measured){0};
    }
}

void survey_heights(survey *v) {
    const surface *ground = v->s->ground;
    measured *found = v->scratch->found;
    bool any = false;
    for (size_t layer = v->range.lowest; layer < ground->elevation.count && v->range.any; layer++) {
        grid *g = ground->elevation.items[layer];
        if (!discs_touch(g->extent, v->area))
            continue;
        survey_locate(v, g);
        /* No wider than the samples are apart, so that finer chunks come ever closer to queries. */
        layer_detail d = layer_detail_of(v, g, v->edge / v->res);
        if (!any && !d.polar) {
            lay_first(v, g, d.level);
            any = true;
            continue;
        }
        if (!any)
            memset(found, 0, v->count * sizeof *found);
        for (uint32_t k = 0; k < v->count; k++) {
            grid_point p = v->scratch->points[k];
            surface_lay(v->s, g, detail_at(&d, p), p, &found[k]);
        }
        if (d.polar)
            measure_merging(v, g, &d);
        any = true;
    }
    if (!any)
        memset(found, 0, v->count * sizeof *found);
    surface_lay_on_bare(v->s, v->count, found);
}

static bool lay_colours(survey *v, grid *g, bool over_others) {
    bool any = false;
    survey_locate(v, g);
    layer_detail d = layer_detail_of(v, g, INFINITY);
    for (uint32_t k = 0; k < v->count; k++) {
        grid_point p = v->scratch->points[k];
        double inset = grid_inset(g, p);
        if (inset <= 0)
            continue;
        float own[4], *sum = v->scratch->colours[k];
        float share = (float)smoothstep(0, over_others ? mix(0.5, g->border, sum[3]) : 0.5, inset);
        grid_colour(&v->s->reader, g, detail_at(&d, p), p, own);
        for (int c = 0; c < 4; c++)
            sum[c] = sum[c] * (1 - own[3] * share) + own[c] * share;
        any = true;
    }
    return any;
}

/* Rivers that are narrower than a texel only tint it. */
static bool lay_river_tints(survey *v) {
    const layer_inputs *samples = v->scratch->layers.samples;
    bool any = false;
    for (uint32_t k = 0; k < v->count && v->has_rivers; k++)
        any |= samples[k].tint > 0;
    /* From afar, silt and the sky's light make a river far paler than its depths are. */
    static const uint8_t water[3] = {92, 104, 104};
    for (uint32_t k = 0; k < v->count && any; k++)
        for (int c = 0; c < 4; c++)
            v->scratch->colours[k][c] =
                samples[k].tint * (c < 3 ? v->s->ground->colour.linear[water[c]] : 1);
    return any;
}

void survey_colours(survey *v) {
    const surface *ground = v->s->ground;
    bool any = lay_river_tints(v);
    for (size_t layer = 0; layer < ground->imagery.count; layer++) {
        if (!discs_touch(ground->imagery.items[layer]->extent, v->area))
            continue;
        if (!any)
            memset(v->scratch->colours, 0, v->count * sizeof(float[4]));
        any |= lay_colours(v, ground->imagery.items[layer], any);
    }
    uint8_t *bytes = any ? survey_reserve(v, v->count, &v->job.colours) : NULL;
    for (uint32_t k = 0; bytes && k < v->count; k++, bytes += 4) {
        const float *sum = v->scratch->colours[k];
        for (int c = 0; c < 3 && sum[3] > 0; c++)
            bytes[c] = srgb_encode(&ground->colour, sum[c] / sum[3]);
        bytes[3] = byte_from_unit(sum[3]);
    }
}

void survey_mask_values(survey *v, grid *g, double *values) {
    survey_locate(v, g);
    layer_detail d = layer_detail_of(v, g, INFINITY);
    for (size_t k = 0; k < v->count; k++) {
        grid_point p = v->scratch->points[k];
        values[k] = grid_mask(&v->s->reader, g, detail_at(&d, p), p);
    }
}
