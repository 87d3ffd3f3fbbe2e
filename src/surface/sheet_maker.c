#include "surface/sheet_maker.h"

/* No segment is longer than this share of a globe's radius, so that it stays near the ground. */
#define LONGEST_IN_RADII 0.002
/* The straight distance to a point 45 degrees away, in radii. */
#define WIDEST_AREA_IN_RADII 0.766
#define NARROWEST_LEVEL_ROAD 2.5
#define NARROWEST_LEVEL_RIVER 1.0
#define SEGMENTS_PER_LINE 32u
#define MOST_RANK 32767

bool feature_is_area(const trl_map_feature *f) {
    return f->kind == TRL_MAP_LAND ? f->width == 0 : f->kind >= TRL_MAP_AREA;
}

static trl_status check_rings(const trl_map_feature *f, trl_error *error) {
    if (f->ring_count && (!f->ring_ends || f->ring_ends[f->ring_count - 1] != f->point_count))
        return FAIL(error, TRL_ERROR_ARGUMENT, "its last ring must end with its points");
    for (size_t ring = 0, start = 0; ring < feature_rings(f); ring++) {
        if (feature_ring_end(f, ring) < start + 3)
            return FAIL(error, TRL_ERROR_ARGUMENT, "ring %zu has fewer than three points", ring);
        start = feature_ring_end(f, ring);
    }
    return TRL_OK;
}

static trl_status check_line(const trl_map_feature *f, trl_error *error) {
    bool has_pixels = f->kind == TRL_MAP_LINE && f->pixels > 0;
    if (!(f->width >= 0 && f->pixels >= 0) || (f->width > 0) == has_pixels)
        return FAIL(error, TRL_ERROR_ARGUMENT, "a line needs %s",
                    f->kind == TRL_MAP_LINE ? "either a width or pixels" : "a width");
    if (f->width > TRL_MAX_FEATURE_WIDTH || f->pixels > TRL_MAX_FEATURE_PIXELS)
        return FAIL(error, TRL_ERROR_LIMIT, "a line is at most %d m or %d pixels wide",
                    TRL_MAX_FEATURE_WIDTH, TRL_MAX_FEATURE_PIXELS);
    if (f->ring_count)
        return FAIL(error, TRL_ERROR_ARGUMENT, "only an area has rings");
    return TRL_OK;
}

trl_status feature_check(const trl_body *body, const trl_map_feature *f, trl_error *error) {
    if ((unsigned)f->kind > TRL_MAP_LAND || (unsigned)f->surface > TRL_ROAD_RAILS ||
        (unsigned)f->roof > TRL_ROOF_GABLED || !trl_land_name(f->land))
        return FAIL(error, TRL_ERROR_ARGUMENT, "its kind, surface, roof or land is unknown");
    if (!f->points || !f->point_count)
        return FAIL(error, TRL_ERROR_ARGUMENT, "it has no points");
    if (f->point_count > TRL_MAX_FEATURE_POINTS)
        return FAIL(error, TRL_ERROR_LIMIT, "it has over %d points", TRL_MAX_FEATURE_POINTS);
    if (f->height && !(fabs(*f->height) <= 1e5))
        return FAIL(error, TRL_ERROR_ARGUMENT, "its height must be within 100 km of 0");
    TRY(feature_is_area(f) ? check_rings(f, error) : check_line(f, error));
    for (size_t k = 0; k < f->point_count; k++)
        TRY(place_check(body, f->points[k], error));
    return TRL_OK;
}

static uint32_t paint_kind_of(const trl_map_feature *f) {
    switch (f->kind) {
    case TRL_MAP_ROAD:
        return PAINT_PAVED + f->surface;
    case TRL_MAP_PAVING:
        return f->surface == TRL_ROAD_DIRT ? PAINT_DIRT : PAINT_PAVED;
    case TRL_MAP_LAKE:
        return PAINT_LAKE;
    case TRL_MAP_RIVER:
    case TRL_MAP_RIVER_AREA:
        return PAINT_RIVER;
    default:
        return PAINT_PLAIN;
    }
}

static uint32_t roles_of(const trl_map_feature *f) {
    const uint32_t surface = ROLE_PAINTS | ROLE_CLEARS;
    switch (f->kind) {
    case TRL_MAP_ROAD:
        return surface | (f->width >= NARROWEST_LEVEL_ROAD ? ROLE_LEVELS : 0);
    case TRL_MAP_RIVER:
        return surface | (f->width >= NARROWEST_LEVEL_RIVER ? ROLE_LEVELS : 0);
    case TRL_MAP_LAKE:
        return surface | ROLE_LEVELS;
    case TRL_MAP_PAVING:
    case TRL_MAP_RIVER_AREA:
        return surface;
    case TRL_MAP_DRY:
        return ROLE_DRY;
    case TRL_MAP_LAND:
        return ROLE_LAND;
    default:
        return ROLE_PAINTS;
    }
}

/* Which kinds lie over which. A river's line runs on under its lakes, and is not seen there. */
static uint64_t order_of(sheet_maker *m, const trl_map_feature *f) {
    static const uint8_t layers[TRL_MAP_LAND + 1] = {
        [TRL_MAP_PAVING] = 1, [TRL_MAP_RIVER] = 2, [TRL_MAP_RIVER_AREA] = 3, [TRL_MAP_LAKE] = 4,
        [TRL_MAP_AREA] = 5,   [TRL_MAP_ROAD] = 6,  [TRL_MAP_LINE] = 7};
    uint64_t rank = (uint64_t)(MAX(-MOST_RANK, MIN(f->rank, MOST_RANK)) + MOST_RANK);
    return ((uint64_t)layers[f->kind] << 16 | rank) << ORDER_RANK_SHIFT | m->next_order++;
}

static trl_status add_point(sheet_maker *m, shape_point point, trl_error *error) {
    if (m->made->points.count == TRL_MAX_FEATURE_POINTS)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "the features have over %d points, with one every %g m along roads and rivers",
                    TRL_MAX_FEATURE_POINTS, m->step);
    return ARRAY_PUSH(m->host, &m->made->points, point) ? TRL_OK : FAIL_MEMORY(error);
}

/* Goes on from `last` to a site, in steps. */
static trl_status add_span(sheet_maker *m, shape_point *last, vector to, double step,
                           trl_error *error) {
    vector from = last->site;
    double span = distance(from, to);
    if (span == 0)
        return TRL_OK;
    if (!body_is_flat(m->body) && span > 1.99 * m->body->radius)
        return FAIL(error, TRL_ERROR_ARGUMENT, "two points in a row are opposite each other");
    size_t steps = (size_t)greater(1, ceil(span / step));
    for (size_t k = 1; k <= steps; k++) {
        vector site =
            k < steps ? site_through(m->body, between(from, to, (double)k / (double)steps)) : to;
        last->along = (float)(last->along + distance(last->site, site));
        last->site = site;
        TRY(add_point(m, *last, error));
    }
    return TRL_OK;
}

static trl_status add_ring(sheet_maker *m, const trl_map_feature *f, const shape *s, size_t first,
                           size_t end, trl_error *error) {
    double longest = body_is_flat(m->body) ? INFINITY : LONGEST_IN_RADII * m->body->radius;
    double step = s->roles & ROLE_LEVELS && !s->closed ? lesser(m->step, longest) : longest;
    size_t count_before = m->made->points.count;
    shape_point last = {.site = site_of_place(m->body, f->points[first]),
                        .height = f->height ? (float)*f->height : NAN};
    if (!(s->roles & ROLE_LEVELS))
        last.height = 0;
    TRY(add_point(m, last, error));
    for (size_t k = first + 1; k < end + s->closed; k++) {
        vector site = site_of_place(m->body, f->points[k < end ? k : first]);
        TRY(add_span(m, &last, site, step, error));
    }
    /* A line of one point is a dot. */
    if (m->made->points.count == count_before + 1)
        TRY(add_point(m, last, error));
    m->made->points.items[m->made->points.count - 1].ends = true;
    return TRL_OK;
}

/* Gives the straight distance to the farthest of its points from its first. */
static double span_of(const sheet *made, const shape *s) {
    const shape_point *points = made->points.items + made->points.count - s->point_count;
    double span = 0;
    for (size_t k = 0; k < s->point_count; k++)
        span = greater(span, distance(points[k].site, points->site));
    return span;
}

trl_status sheet_add(sheet_maker *m, const trl_map_feature *f, trl_error *error) {
    if (!m->made && !(m->made = NEW(m->host, sheet, 1)))
        return FAIL_MEMORY(error);
    shape s = {.closed = feature_is_area(f),
               .roles = m->paints ? roles_of(f) : ROLE_MASK,
               .order = order_of(m, f),
               .paint_kind = (uint8_t)paint_kind_of(f),
               .land = (uint8_t)f->land};
    if (!s.closed) {
        s.half_width = (float)(f->width / 2);
        s.pixels = f->width > 0 ? 0 : (float)f->pixels;
    }
    if (s.roles & ROLE_PAINTS)
        TRY(palette_find(m->host, m->paints, s.paint_kind, f->colour,
                         s.pixels > 0 ? -s.pixels / 2 : s.half_width, &s.paint, error));
    size_t count_before = m->made->points.count;
    for (size_t ring = 0; ring < feature_rings(f); ring++)
        TRY(add_ring(m, f, &s, ring ? feature_ring_end(f, ring - 1) : 0, feature_ring_end(f, ring),
                     error));
    s.point_count = (uint32_t)(m->made->points.count - count_before);

    double span = span_of(m->made, &s);
    if (s.closed && !body_is_flat(m->body) && span > WIDEST_AREA_IN_RADII * m->body->radius)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "it reaches more than 45 degrees from its first point; split it");
    if (s.roles & ROLE_LAND) {
        const double most_metres = 4e8;
        uint64_t smallness =
            s.closed ? (uint64_t)(10 * (most_metres - lesser(span, most_metres))) : 0;
        s.order = s.order >> ORDER_RANK_SHIFT << ORDER_RANK_SHIFT | smallness;
    }
    return ARRAY_PUSH(m->host, &m->made->shapes, s) ? TRL_OK : FAIL_MEMORY(error);
}

trl_status sheet_finish(sheet_maker *m, trl_error *error) {
    const shape_point *next = m->made->points.items;
    for (size_t k = 0; k < m->made->shapes.count; k++) {
        m->made->shapes.items[k].points = next;
        next += m->made->shapes.items[k].point_count;
    }
    return sheet_index(m->host, m->made) ? TRL_OK : FAIL_MEMORY(error);
}

static size_t piece_count(const shape *s) {
    return s->closed ? 1 : divide_up(s->point_count - 1, SEGMENTS_PER_LINE);
}

/* Neighbouring pieces share a point. */
trl_status sheet_cut_lines(const trl_host *host, sheet *s, trl_error *error) {
    size_t whole_count = s->shapes.count;
    for (size_t k = 0; k < whole_count; k++) {
        shape whole = s->shapes.items[k];
        for (size_t piece = 1; piece < piece_count(&whole); piece++) {
            shape part = whole;
            part.points += piece * SEGMENTS_PER_LINE;
            part.point_count -= (uint32_t)(piece * SEGMENTS_PER_LINE);
            part.point_count = MIN(part.point_count, SEGMENTS_PER_LINE + 1);
            if (!ARRAY_PUSH(host, &s->shapes, part))
                return FAIL_MEMORY(error);
            s->shapes.items[k].point_count = SEGMENTS_PER_LINE + 1;
        }
    }
    return sheet_index(host, s) ? TRL_OK : FAIL_MEMORY(error);
}
