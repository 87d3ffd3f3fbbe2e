/* Laying shapes and edits over a chunk's samples. A wide chunk may hold all that the world has, so
 * each visits only the samples that it is near. */
#include "terrain/survey.h"

#include <string.h>

/* On a wide chunk, samples lie up to this many texels apart. */
#define LONGEST_STEP 1.3

typedef struct sample_span {
    int first, last;
} sample_span;

/* The samples' numbers along one side, from -1, whose weights are within `half` of a weight. */
static sample_span samples_around(const survey *v, double weight, double half) {
    double end = v->res + 3.0;
    return (sample_span){(int)ceil(clamp((weight - half) * v->res, -1, end)),
                         (int)floor(clamp((weight + half) * v->res, -2, end - 1))};
}

sample_walk walk_samples(const survey *v, disc area) {
    weight_square around = chunk_weights_around(&v->s->ground->body, &v->plane, area);
    sample_span rows = samples_around(v, around.toward_1, around.half);
    sample_span columns = samples_around(v, around.toward_2, around.half);
    return (sample_walk){.res = (int)v->res,
                         .last_row = rows.last,
                         .first_column = columns.first,
                         .last_column = columns.last,
                         .i = rows.first - 1,
                         .j = columns.last,
                         .per_metre = 1 / (LONGEST_STEP * survey_texel(v))};
}

/* Lowers `outside` to the distance from each of its segments. False if none is near. */
static bool measure_edges(survey *v, const shape *s, double band) {
    const trl_body *body = &v->s->ground->body;
    const vector *sites = survey_sites(v);
    bool any = false;
    segment_search segments = shape_search(s, (disc){v->area.centre, v->area.radius + band});
    for (const shape_point *segment; (segment = segment_search_next(&segments));) {
        for (sample_walk w = walk_samples(v, around_segment(segment, band)); next_sample(&w);) {
            double away = length(offset_from(segment, sites[w.k], site_up(body, sites[w.k])).away);
            v->scratch->outside[w.k] = lesser(v->scratch->outside[w.k], away);
            skip_samples(&w, away - band);
        }
        any = true;
    }
    return any;
}

static bool is_inside(const survey *v, const shape *area, vector site) {
    if (!discs_touch(area->extent, (disc){site, 0}))
        return false;
    basis axes = site_axes(&v->s->ground->body, site);
    return shape_encloses(area, site, &axes);
}

sample_walk survey_outline(survey *v, const shape *area, double band) {
    const vector *sites = survey_sites(v);
    double *outside = v->scratch->outside;
    double step = LONGEST_STEP * survey_texel(v);
    band = greater(band, step);
    const sample_walk all =
        walk_samples(v, (disc){area->extent.centre, area->extent.radius + band});
    for (sample_walk w = all; next_sample(&w);)
        outside[w.k] = band;
    bool has_edges = measure_edges(v, area, band);

    /* No edge can lie between two neighbours that are a step from all edges, between them. */
    bool inside = false;
    bool is_first = true;
    double before = 0;
    for (sample_walk w = all; next_sample(&w); is_first = false) {
        if (is_first || (has_edges && (w.j == w.first_column || before + outside[w.k] <= step)))
            inside = is_inside(v, area, sites[w.k]);
        before = outside[w.k];
        outside[w.k] = inside ? -before : before;
    }
    return all;
}

static sample_walk survey_width(survey *v, const shape *line) {
    const sample_walk all = walk_samples(v, line->extent);
    for (sample_walk w = all; next_sample(&w);)
        v->scratch->outside[w.k] = INFINITY;
    measure_edges(v, line, line->half_width);
    for (sample_walk w = all; next_sample(&w);)
        v->scratch->outside[w.k] -= line->half_width;
    return all;
}

bool survey_tops(survey *v, const sheet *first, uint32_t roles) {
    const shape **tops = v->scratch->tops;
    bool any = false;
    for (const sheet *own = first; own; own = own->next) {
        disc_search shapes = sheet_search(own, v->area, roles, survey_texel(v) / 2);
        for (uint32_t k; disc_search_next(&shapes, &k);) {
            const shape *s = &own->shapes.items[k];
            for (uint32_t sample = 0; sample < v->count && !any; sample++)
                tops[sample] = NULL;
            any = true;
            for (sample_walk w = s->closed ? survey_outline(v, s, 0) : survey_width(v, s);
                 next_sample(&w);)
                if (v->scratch->outside[w.k] < 0 && (!tops[w.k] || s->order > tops[w.k]->order))
                    tops[w.k] = s;
        }
    }
    return any;
}

static void level_by_shape(survey *v, const shape *s) {
    const trl_body *body = &v->s->ground->body;
    const vector *sites = survey_sites(v);
    levelling *levels = v->scratch->levels;
    segment_search segments = shape_search(s, v->area);
    for (const shape_point *segment; (segment = segment_search_next(&segments));) {
        double reach = segment_reach(s, segment);
        for (sample_walk w = walk_samples(v, around_segment(segment, reach)); next_sample(&w);) {
            vector up = site_up(body, sites[w.k]);
            skip_samples(&w, level_by_segment(&levels[w.k], s, segment, sites[w.k], up) - reach);
        }
    }
    if (!s->closed)
        return;
    for (sample_walk w = survey_outline(v, s, SHORE_WIDTH); next_sample(&w);)
        level_by_area(&levels[w.k], s, v->scratch->outside[w.k]);
}

void survey_changes(survey *v) {
    edit_effect *effects = v->scratch->effects;
    if (v->is_levelled)
        memset(v->scratch->levels, 0, v->count * sizeof(levelling));
    for (const sheet *own = v->s->ground->sheets; own && v->is_levelled; own = own->next) {
        disc_search shapes = sheet_search(own, v->area, ROLE_LEVELS, survey_least_size(v));
        for (uint32_t k; disc_search_next(&shapes, &k);)
            level_by_shape(v, &own->shapes.items[k]);
    }
    for (uint32_t k = 0; k < v->count; k++) {
        effects[k] =
            v->is_levelled ? levelling_effect(&v->scratch->levels[k]) : (edit_effect){.keep = 1};
        /* Paint hides what they clear, and with sharper edges. */
        effects[k].cleared = false;
    }

    const near_edits *near = &v->s->near;
    const vector *sites = survey_sites(v);
    for (size_t k = 0; k < near->edits.count; k++) {
        const near_edit *item = &near->edits.items[k];
        for (sample_walk w = walk_samples(v, item->edit->extent); next_sample(&w);)
            edit_apply(near, item, sites[w.k], &effects[w.k]);
    }
}
