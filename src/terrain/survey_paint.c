/* Finding, for each texel of a chunk, the line and the area that it is nearest to. surface/paint.h
 * says how they are kept. */
#include "terrain/survey.h"

#include "surface/land.h"

#include <string.h>

/* A line is looked for this many texels past its edges. One whose width is in pixels can cover many
 * texels, where the ground is seen at a slant. */
#define LINE_MARGIN 2.0
#define PIXEL_LINE_MARGIN 10.0
/* Within this many texels of its edge, a line wins over those that lie under it. */
#define ON_LINE 0.7
/* Two roads meet, and are not one, if the sine of the angle between them is over this. */
#define JUNCTION_SINE 0.45
/* A road that is thinner than this share of a texel is too faint to see. */
#define FAINTEST_LINE (1.0 / 40)

_Static_assert(TRL_MAX_FEATURE_PIXELS / 2 + (int)PIXEL_LINE_MARGIN <= (int)PAINT_REACH,
               "a texel can hold the distance");

typedef ARRAY(const shape *) shape_list;

static bool gather(survey *v, const sheet *first, shape_list *shapes) {
    disc near = {v->area.centre, v->area.radius + PAINT_REACH * survey_texel(v)};
    for (const sheet *own = first; own; own = own->next) {
        disc_search search = sheet_search(own, near, ROLE_PAINTS, v->spacing * FAINTEST_LINE);
        for (uint32_t k; disc_search_next(&search, &k);)
            if (!ARRAY_PUSH(v->s->ground->host, shapes, &own->shapes.items[k]))
                return false;
    }
    return true;
}

static int lowest_first(const void *a, const void *b) {
    const shape *one = *(const shape *const *)a;
    const shape *other = *(const shape *const *)b;
    return one->order != other->order ? COMPARE(one->order, other->order)
                                      : COMPARE(one->points, other->points);
}

/* `outside` is negative inside the area. */
static void lay_area(sample_paint *p, uint16_t paint, double outside) {
    if (outside < 0) {
        p->edge = (float)greater(-outside, p->area == paint ? p->edge : 0);
        p->area = paint;
    } else if (p->area != paint) {
        p->edge = (float)lesser(p->edge, outside);
    }
}

static bool is_junction(const shape_point *one, const shape_point *other) {
    vector a = subtract(one[1].site, one->site);
    vector b = subtract(other[1].site, other->site);
    vector across = cross(a, b);
    return dot(across, across) > square(JUNCTION_SINE) * dot(a, a) * dot(b, b);
}

/* Lines come from the lowest up. */
static void lay_line(sample_paint *p, const shape *s, const shape_point *segment, double away,
                     double gap) {
    bool wins = !p->line || gap < p->gap;
    if (p->line && gap == 0 && p->gap == 0) {
        bool is_higher = s->order >> ORDER_RANK_SHIFT > p->line->order >> ORDER_RANK_SHIFT;
        wins = is_higher || away < p->away;
        p->at_junction |= s->order != p->line->order && s->roles & p->line->roles & ROLE_LEVELS &&
                          p->line->paint_kind < PAINT_LAKE && is_junction(segment, p->segment);
    }
    if (!wins)
        return;
    p->line = s;
    p->segment = segment;
    p->gap = (float)gap;
    p->away = (float)away;
}

/* A texel keeps only one line, so those that are wide enough are areas as well. A river is hidden
 * by the areas that come after it. */
static bool paint_line(survey *v, const shape *s) {
    const trl_body *body = &v->s->ground->body;
    const vector *sites = survey_sites(v);
    double texel = survey_texel(v);
    double half = s->pixels > 0 ? s->pixels / 2 * texel : s->half_width;
    double reach = half + (s->pixels > 0 ? PIXEL_LINE_MARGIN : LINE_MARGIN) * texel;
    bool is_wide = s->half_width >= texel;
    bool any = false;
    segment_search segments = shape_search(s, (disc){v->area.centre, v->area.radius + reach});
    for (const shape_point *segment; (segment = segment_search_next(&segments));)
        for (sample_walk w = walk_samples(v, around_segment(segment, reach)); next_sample(&w);) {
            double away = length(offset_from(segment, sites[w.k], site_up(body, sites[w.k])).away);
            sample_paint *p = &v->scratch->paints[w.k];
            if (away < reach)
                lay_line(p, s, segment, away, greater(0, away - half - ON_LINE * texel));
            if (away < reach && is_wide)
                lay_area(p, s->paint, away - half);
            any |= away < reach;
            skip_samples(&w, away - reach);
        }
    return any;
}

static bool paint_area(survey *v, const shape *s) {
    double band = PAINT_BAND * survey_texel(v);
    bool any = false;
    for (sample_walk w = survey_outline(v, s, band); next_sample(&w);) {
        sample_paint *p = &v->scratch->paints[w.k];
        double outside = v->scratch->outside[w.k];
        lay_area(p, s->paint, outside);
        if (outside < 0 && p->line && s->paint_kind >= PAINT_LAKE)
            p->line = NULL;
        any |= outside < band;
    }
    return any;
}

static bool paint_all(survey *v, const shape_list *shapes) {
    bool any = false;
    for (uint32_t k = 0; k < v->count; k++) {
        bool is_water = v->has_lands && v->scratch->lands[k] == TRL_LAND_WATER;
        v->scratch->paints[k] = (sample_paint){.edge = (float)(PAINT_BAND * survey_texel(v)),
                                               .area = is_water ? PAINT_OF_LAND_WATER : 0};
        any |= is_water || (v->has_dry && v->scratch->dry[k]);
    }
    for (size_t k = 0; k < shapes->count; k++)
        any |= shapes->items[k]->closed ? paint_area(v, shapes->items[k])
                                        : paint_line(v, shapes->items[k]);
    return any;
}

static uint32_t steps_of(double share, uint32_t steps) {
    return (uint32_t)(clamp(share, 0, 1) * steps + 0.5);
}

/* `x` is along the chunk's first edge. */
static void pack_line(const survey *v, const sample_paint *p, vector site, vector x,
                      uint32_t words[2]) {
    vector up = site_up(&v->s->ground->body, site);
    segment_offset offset = offset_from(p->segment, site, up);
    vector span = subtract(p->segment[1].site, p->segment->site);
    vector from = p->away > 0 ? offset.away : cross(up, span);
    double turns = atan2f((float)dot(from, cross(up, x)), (float)dot(from, x)) / (2 * PI) + 1;
    double periods = (p->segment->along + clamp(offset.share, 0, 1) * length(span)) / PAINT_PERIOD;
    double farthest = p->line->half_width + PAINT_REACH * survey_texel(v);
    words[0] = steps_of(p->away / farthest, PAINT_DISTANCE_STEPS);
    words[0] |= dot(cross(from, span), up) > 0 ? PAINT_RUNS_LEFT : 0;
    words[0] |= (uint32_t)(turns * PAINT_TURN_STEPS + 0.5) % PAINT_TURN_STEPS << PAINT_TURN_SHIFT;
    words[0] |= steps_of(periods - floor(periods), PAINT_PHASE_STEPS) % PAINT_PHASE_STEPS
                << PAINT_PHASE_SHIFT;
    words[1] |= p->line->paint | (p->at_junction ? PAINT_AT_JUNCTION : 0);
    words[1] |= offset.share <= 0 || offset.share >= 1 ? PAINT_AT_POINT : 0;
}

static void pack_texels(survey *v, vector x, uint32_t *words) {
    double band = PAINT_BAND * survey_texel(v);
    for (uint32_t i = 0; i <= v->res; i++)
        for (uint32_t j = 0; i + j <= v->res; j++, words += 2) {
            uint32_t k = grid_index(v->res + 3, i + 1, j + 1);
            const sample_paint *p = &v->scratch->paints[k];
            words[1] = (uint32_t)p->area << PAINT_AREA_SHIFT |
                       steps_of(p->edge / band, PAINT_EDGE_STEPS) << PAINT_EDGE_SHIFT |
                       (v->has_dry && v->scratch->dry[k] ? PAINT_DRY : 0);
            if (p->line)
                pack_line(v, p, survey_sites(v)[k], x, words);
        }
}

static void write_paint(survey *v, bool has_texels) {
    size_t texels = has_texels ? (v->res + 1) * (v->res + 2) / 2 : 0;
    uint32_t *words = survey_reserve(v, 2 * (PAINT_HEADER + texels), &v->job.paint);
    if (!words)
        return;
    vector first = subtract(v->fold_sites[1], v->fold_sites[0]);
    vector second = subtract(v->fold_sites[2], v->fold_sites[0]);
    vector x = normalised(first);
    const float header[2 * PAINT_HEADER] = {has_texels,
                                            (float)survey_texel(v),
                                            (float)length(first),
                                            (float)dot(second, x),
                                            (float)length(cross(second, x)),
                                            v->geoid[0],
                                            v->geoid[1],
                                            v->geoid[2]};
    memcpy(words, header, sizeof header);
    if (has_texels)
        pack_texels(v, x, words + COUNT_OF(header));
}

void survey_paint(survey *v) {
    const surface *ground = v->s->ground;
    shape_list shapes = {0};
    bool gathered = gather(v, ground->sheets, &shapes);
    for (size_t k = 0; k < v->s->near.edits.count && gathered; k++)
        gathered = gather(v, v->s->near.edits.items[k].edit->paint, &shapes);
    if (!gathered)
        (void)FAIL_MEMORY(&v->s->reader.error);
    ARRAY_SORT(&shapes, lowest_first);
    bool has_texels = (shapes.count || v->has_lands || v->has_dry) && paint_all(v, &shapes);
    ARRAY_FREE(ground->host, &shapes);
    if (has_texels || ground->geoid)
        write_paint(v, has_texels);
}
