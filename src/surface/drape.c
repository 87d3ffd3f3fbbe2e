#include "surface/drape.h"

#include "surface/land.h"
#include "surface/levelling.h"

#define GROUP 64
#define SHAPES_PER_JOB 64
#define SHORTEST_STEP 4.0 /* metres, as are all the lengths here */
#define LONGEST_STEP 25.0
#define STEPS_PER_CELL 3

#define SHOULDER 0.6 /* level ground beside a road or a river */
#define NARROWEST_BLEND 2.0
#define WIDEST_BLEND 60.0
#define BLEND_PER_CUT 2.2
#define RIVER_SINKS 0.6 /* below the ground that it was found on */
#define WIDEST_RIVER 1500.0
#define BANK_REACH 10.0
#define DEEPEST_BELOW_BANK 4.0
/* The height of one river is handed on to the next at most this many times. */
#define MOST_ROUNDS 64
/* A lake's level is the median of the ground at this many places a side, of those that are in it.
 */
#define LAKE_SIDE 15

double drape_step(const surface *ground) {
    double cell = ground->elevation.count ? INFINITY : LONGEST_STEP;
    for (size_t k = 0; k < ground->elevation.count; k++)
        cell = lesser(cell, ground->elevation.items[k]->cell_size);
    return clamp(cell / STEPS_PER_CELL, SHORTEST_STEP, LONGEST_STEP);
}

/* Invented detail is left out of a road's height, so that the road does not ride over it. */
static void sample_heights(sampler *s, size_t count, const vector *sites, bool with_detail,
                           double *heights) {
    ground_point points[GROUP];
    with_detail |= s->ground->invents_land;
    for (size_t first = 0; first < count; first += GROUP) {
        size_t taken = MIN(GROUP, count - first);
        surface_sample(s, taken, sites + first, points);
        for (size_t k = 0; k < taken; k++)
            heights[first + k] = points[k].unedited - (with_detail ? 0 : points[k].relief);
    }
}

static shape_point *points_of(const sheet *own, const shape *s) {
    return own->points.items + (s->points - own->points.items);
}

static bool is_river(const shape *s) {
    return !s->closed && s->roles & ROLE_LEVELS && s->paint_kind == PAINT_RIVER;
}

static void take_heights(sampler *s, shape_point *points, size_t count) {
    for (size_t first = 0; first < count; first += GROUP) {
        size_t taken = MIN(GROUP, count - first);
        vector sites[GROUP] = {0};
        double heights[GROUP];
        for (size_t k = 0; k < taken; k++)
            sites[k] = points[first + k].site;
        sample_heights(s, taken, sites, false, heights);
        for (size_t k = 0; k < taken; k++)
            points[first + k].height = (float)heights[k];
    }
}

static int by_value(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

static double level_of_lake(sampler *s, const shape *lake) {
    const trl_body *body = &s->ground->body;
    vector middle = site_through(body, lake->extent.centre);
    basis axes = site_axes(body, middle);
    vector sites[LAKE_SIDE * LAKE_SIDE] = {lake->points->site};
    size_t count = 0;
    for (int k = 0; k < LAKE_SIDE * LAKE_SIDE; k++) {
        int row = k / LAKE_SIDE;
        vector offset = {2 * (k % LAKE_SIDE + 0.5) / LAKE_SIDE - 1, 2 * (row + 0.5) / LAKE_SIDE - 1,
                         0};
        vector site =
            site_through(body, add_scaled(middle, from_basis(&axes, offset), lake->extent.radius));
        basis own = site_axes(body, site);
        if (shape_encloses(lake, site, &own))
            sites[count++] = site;
    }
    /* One that is too thin for that goes by its shore. */
    const size_t fewest = 5;
    for (size_t k = 0; count < fewest; k++)
        sites[count++] = lake->points[k * (lake->point_count - 1) / fewest].site;
    double heights[LAKE_SIDE * LAKE_SIDE];
    sample_heights(s, count, sites, false, heights);
    sort(heights, count, sizeof *heights, by_value);
    return heights[count / 2];
}

static void find_heights(sampler *s, sheet *own, const shape *which) {
    shape_point *points = points_of(own, which);
    if (!which->closed) {
        take_heights(s, points, which->point_count);
        for (size_t k = 0; k < which->point_count && !is_river(which); k++)
            points[k].height = (float)footing_at(s, points[k].site, points[k].height);
        return;
    }
    float level = isnan(points->height) ? (float)level_of_lake(s, which) : points->height;
    /* Maps draw harbours and bays as water too, and there the sea is enough. */
    if (level < sea_level_at(s, site_through(&s->ground->body, which->extent.centre)))
        own->shapes.items[which - own->shapes.items].roles = 0;
    for (size_t k = 0; k < which->point_count; k++)
        points[k].height = level;
}

/* The sites that are so many metres to each side of a line, at one of its points. */
static void sites_beside(const trl_body *body, const shape_point *p, double metres,
                         vector sites[2]) {
    vector span = p->ends ? subtract(p->site, p[-1].site) : subtract(p[1].site, p->site);
    vector aside = scaled(normalised(cross(span, site_up(body, p->site))), metres);
    sites[0] = site_through(body, add(p->site, aside));
    sites[1] = site_through(body, subtract(p->site, aside));
}

/* A raster's valley seldom lies just where a map has the river, which must not run above the land
 * beside it. */
static float lower_to_banks(sampler *s, const shape_point *p) {
    vector sites[2];
    sites_beside(&s->ground->body, p, p->radius + BANK_REACH, sites);
    double heights[COUNT_OF(sites)];
    sample_heights(s, COUNT_OF(sites), sites, false, heights);
    return (float)clamp(lesser(heights[0], heights[1]) - RIVER_SINKS,
                        p->height - DEEPEST_BELOW_BANK, p->height);
}

/* In a lake a river has the lake's height. Between banks, it levels all the way to them. */
static void fit_to_water(sampler *s, sheet *own, const shape *which) {
    const trl_body *body = &s->ground->body;
    shape_point *points = points_of(own, which);
    for (shape_point *p = points; p < points + which->point_count; p++) {
        p->radius = which->closed ? 0 : which->half_width + (float)SHOULDER;
        if (!is_river(which))
            continue;
        p->height -= (float)RIVER_SINKS;
        bool is_in_lake = false;
        basis axes = site_axes(body, p->site);
        disc_search search = sheet_search(own, (disc){p->site, 0}, ROLE_CLEARS, 0);
        for (uint32_t k; disc_search_next(&search, &k);) {
            const shape *area = &own->shapes.items[k];
            if (!area->closed || area->paint_kind < PAINT_LAKE ||
                !shape_encloses(area, p->site, &axes))
                continue;
            if (area->paint_kind == PAINT_LAKE) {
                p->height = area->points->height;
                is_in_lake = true;
                continue;
            }
            /* The line may run nearer one bank than the other. */
            const double past_nearer_bank = 1.5;
            double bank = shape_distance(area, p->site, axes.z, WIDEST_RIVER);
            p->radius = (float)greater(p->radius, past_nearer_bank * bank + SHOULDER);
        }
        if (!is_in_lake)
            p->height = lower_to_banks(s, p);
    }
}

/* From the ground at each side, a little past the level width. */
static void find_blends(sampler *s, sheet *own, const shape *which) {
    const trl_body *body = &s->ground->body;
    shape_point *points = points_of(own, which);
    enum { SIDES = 2, AT_ONCE = GROUP / SIDES };
    for (size_t first = 0; first < which->point_count; first += AT_ONCE) {
        size_t taken = MIN(AT_ONCE, which->point_count - first);
        vector sites[GROUP] = {0};
        for (size_t k = 0; k < taken; k++) {
            const shape_point *p = &points[first + k];
            sites_beside(body, p, p->radius + 1, &sites[SIDES * k]);
        }
        double heights[GROUP];
        sample_heights(s, SIDES * taken, sites, true, heights);
        for (size_t k = 0; k < taken; k++) {
            shape_point *p = &points[first + k];
            p->cut = (float)greater(fabs(heights[SIDES * k] - p->height),
                                    fabs(heights[SIDES * k + 1] - p->height));
        }
    }
    for (shape_point *p = points; p < points + which->point_count; p++) {
        p->cut = p->ends ? p->cut : MAX(p->cut, p[1].cut);
        p->blend = (float)clamp(BLEND_PER_CUT * p->cut, NARROWEST_BLEND, WIDEST_BLEND);
    }
}

typedef struct draping {
    surface *ground;
    sheet *own;
    void (*step)(sampler *s, sheet *own, const shape *which);
} draping;

static trl_status take_step(void *user, size_t first, size_t count, trl_error *error) {
    const draping *d = user;
    sampler s;
    sampler_open(&s, d->ground);
    for (size_t k = first; k < first + count && !reader_failed(&s.reader); k++)
        if (d->own->shapes.items[k].roles & ROLE_LEVELS)
            d->step(&s, d->own, &d->own->shapes.items[k]);
    return sampler_close(&s, error);
}

/* ---- Rivers run downhill ---- */

/* Maps draw rivers downstream, but other files may not. Heights that differ by less than this may
 * be noise, so the map is believed. */
#define SURELY_UPHILL 8.0

/* Each point at a river's end is in `ends`, which holds the lowest there. Sets `lowered` if any
 * point falls. */
static void carve(map *ends, shape_point *points, size_t count, bool backward, bool *lowered) {
    float lowest = INFINITY;
    for (size_t k = 0; k < count; k++) {
        shape_point *p = &points[backward ? count - 1 - k : k];
        shape_point *shared = map_get(ends, junction_key(p->site));
        lowest = MIN(lowest, MIN(p->height, shared ? shared->height : INFINITY));
        *lowered |= p->height > lowest || (shared && shared->height > lowest);
        p->height = lowest;
        if (shared)
            shared->height = lowest;
    }
}

typedef struct river {
    shape_point *points;
    size_t count;
    bool backward;
    float top;
} river;

static int highest_first(const void *a, const void *b) {
    const river *one = a;
    const river *other = b;
    return one->top != other->top ? COMPARE(other->top, one->top)
                                  : COMPARE(one->points, other->points);
}

static bool run_downhill(const trl_host *host, sheet *own) {
    ARRAY(river) rivers = {0};
    map ends = {0};
    bool made = true;
    for (size_t k = 0; k < own->shapes.count && made; k++) {
        const shape *s = &own->shapes.items[k];
        if (!is_river(s))
            continue;
        shape_point *first = points_of(own, s);
        shape_point *last = first + s->point_count - 1;
        river r = {first, s->point_count, last->height > first->height + SURELY_UPHILL,
                   MAX(first->height, last->height)};
        made = ARRAY_PUSH(host, &rivers, r) &&
               map_put(host, &ends, junction_key(first->site), first) &&
               map_put(host, &ends, junction_key(last->site), last);
    }
    ARRAY_SORT(&rivers, highest_first);
    bool lowered = made;
    for (int round = 0; round < MOST_ROUNDS && lowered; round++) {
        lowered = false;
        for (const river *r = rivers.items; r < rivers.items + rivers.count; r++)
            carve(&ends, r->points, r->count, r->backward, &lowered);
    }
    ARRAY_FREE(host, &rivers);
    map_free(host, &ends);
    return made;
}

static trl_status for_each_shape(draping d, trl_error *error) {
    return jobs_for(d.ground->jobs, d.own->shapes.count, SHAPES_PER_JOB, take_step, &d, error);
}

trl_status drape_sheet(surface *ground, sheet *s, trl_error *error) {
    TRY(for_each_shape((draping){ground, s, find_heights}, error));
    TRY(for_each_shape((draping){ground, s, fit_to_water}, error));
    if (!run_downhill(ground->host, s))
        return FAIL_MEMORY(error);
    return for_each_shape((draping){ground, s, find_blends}, error);
}
