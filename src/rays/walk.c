#include "rays/walk.h"

#include "base/four.h"

#define FIRST_TRACK 48.0 /* metres */
#define TRACK_GROWTH 4
/* One plane serves a stretch that spans this many radians, with as wide a margin. */
#define WIDEST_ANGLE 0.2
/* A stretch that is still wider passes by the globe's centre. */
#define MOST_HALVINGS 12

void walk_start(walk *w, const surface *ground, const probe *ray, ground_margin margin,
                int least_level) {
    w->ground = ground;
    w->ray = ray;
    w->margin = margin;
    w->least_level = least_level;
    w->near = -INFINITY;
    w->far = 0;
    w->track = greater(FIRST_TRACK, level_width(least_level) - 3 * margin.around);
    w->site = site_of_position(&ground->body, ray->origin, &w->altitude);
    w->planes_left = 0;
    w->depth = 0;
}

static double whole_margin(const walk *w) {
    return w->margin.around + w->margin.upright;
}

/* A stretch on its plane. */
typedef struct plane_track {
    int plane;
    lattice_place from, to;
    double aside;     /* what the probe can touch lies within this of it */
    double per_metre; /* it moves at most this far for each metre of the ray */
} plane_track;

/* How far a number lies outside a range. */
static double outside(double x, double low, double width) {
    return greater(greater(low - x, x - (low + width)), 0);
}

/* Starts from the squares that hold a track, of which there are at most two each way. */
static void enter(walk *w, const plane_track *t) {
    lattice_place run = {t->to.u - t->from.u, t->to.v - t->from.v};
    double size = greater(fabs(run.u), fabs(run.v)) + 2 * t->aside;
    int level = w->least_level;
    while (level < COARSEST_LEVEL && level_width(level) < size)
        level++;
    double width = level_width(level);
    lattice_place low = {lesser(t->from.u, t->to.u) - t->aside,
                         lesser(t->from.v, t->to.v) - t->aside};
    lattice_place high = {greater(t->from.u, t->to.u) + t->aside,
                          greater(t->from.v, t->to.v) + t->aside};
    lattice_place first = {floor(low.u / width), floor(low.v / width)};
    walk_level *top = &w->levels[0];
    *top = (walk_level){.first = {t->plane, level, (int64_t)first.u, (int64_t)first.v}};
    double half_band = (fabs(run.u) + fabs(run.v)) * (width / 2 + t->aside);
    for (int y = 0; y < 2 && (first.v + y) * width <= high.v; y++)
        for (int x = 0; x < 2 && (first.u + x) * width <= high.u; x++) {
            lattice_place corner = {(first.u + x) * width - t->from.u,
                                    (first.v + y) * width - t->from.v};
            if (fabs((corner.u + width / 2) * run.v - (corner.v + width / 2) * run.u) > half_band)
                continue;
            double gap =
                greater(outside(0, corner.u, width), outside(0, corner.v, width)) - t->aside;
            top->waiting |= 1u << (y * SQUARE_SIDE + x);
            top->entries[y * SQUARE_SIDE + x] = gap > 0 ? (float)(gap / t->per_metre) : -INFINITY;
        }
    w->depth = 1;
}

static void enter_whole_plane(walk *w, int plane) {
    enter(w, &(plane_track){.plane = plane, .aside = w->ground->body.radius, .per_metre = 1});
}

/* With no source or edit, a stretch that is above all relief needs no patch. */
static bool is_above_all(const walk *w, double lowest) {
    const surface *ground = w->ground;
    return !ground->elevation.count && !ground->edits.count && !ground->sheets &&
           lowest > greater(ground->land.high, 0) + whole_margin(w) + 1;
}

/* Takes the stretch from a site to w->site, no part of which is lower than `lowest`. */
static void enter_track(walk *w, vector from, double lowest) {
    const trl_body *body = &w->ground->body;
    double span = distance(from, w->site);
    int plane = plane_over(body, add(from, w->site));
    plane_track t = {plane, lattice_place_of(body, plane, from),
                     lattice_place_of(body, plane, w->site), w->margin.around, 1};
    if (!body_is_flat(body)) {
        double squash = body->polar_radius > 0 ? square(body->polar_radius / body->radius) : 1;
        double nearest = body->radius * squash + lowest - w->margin.around;
        /* Over an ellipsoid a ray's track is not quite straight. */
        double angle = w->margin.around / nearest + (1 - squash) * span / body->radius;
        if (!(nearest > 0 && angle <= WIDEST_ANGLE && span <= WIDEST_ANGLE * body->radius)) {
            w->planes_left = GLOBE_PLANES;
            return;
        }
        double per_radian =
            greater(plane_per_radian(body, t.from, angle), plane_per_radian(body, t.to, angle));
        t.aside = angle * per_radian;
        t.per_metre = per_radian / nearest;
    }
    t.per_metre *= 1 + 1e-6;
    t.aside += 1e-6 + 1e-14 * (w->far + fabs(t.from.u) + fabs(t.from.v) + body->radius);
    enter(w, &t);
}

/* False if there is none. The first is taken even by a probe that does not move. */
static bool next_stretch(walk *w) {
    const trl_body *body = &w->ground->body;
    const probe *ray = w->ray;
    double end = lesser(ray->far, surface_ray_end(body, ray->origin) + whole_margin(w));
    if (w->far >= end && isfinite(w->near))
        return false;
    vector from = w->site;
    double from_altitude = w->altitude;
    double level_share = length(cross(ray->direction, site_up(body, from)));
    double along = w->track / greater(level_share, 1e-9);
    if (!body_is_flat(body))
        along = lesser(along, greater(from_altitude, 0) * 0.75 + body->radius / 8);
    w->track *= TRACK_GROWTH;
    w->near = w->far;
    double span = 0;
    for (int halvings = 0; halvings <= MOST_HALVINGS; halvings++) {
        w->far = clamp(end, w->near, w->near + along);
        w->site = site_of_position(body, probe_point(ray, w->far), &w->altitude);
        span = distance(from, w->site);
        if (body_is_flat(body) || span <= WIDEST_ANGLE * body->radius)
            break;
        along = (w->far - w->near) / 2;
    }
    /* Over a globe a straight ray dips between its ends. */
    double dip = body_is_flat(body) ? 0 : (w->far - w->near) * span / (4 * body->radius);
    double lowest = lesser(from_altitude, w->altitude) - dip;
    if (!is_above_all(w, lowest))
        enter_track(w, from, lowest);
    return true;
}

/* With no branch, which would be guessed wrongly half of the time. */
static int nearest_waiting(const walk_level *level) {
    four rows[SQUARE_SIDE];
    four least = four_of(INFINITY);
    for (size_t y = 0; y < SQUARE_SIDE; y++) {
        four_flags waits =
            ((four_flags){1, 2, 4, 8} & (int32_t)(level->waiting >> y * SQUARE_SIDE)) != 0;
        rows[y] = four_where(waits, four_load(&level->entries[y * SQUARE_SIDE]), four_of(INFINITY));
        least = four_min(least, rows[y]);
    }
    least = four_min(least, (four){least[2], least[3], least[0], least[1]});
    least = four_min(least, (four){least[1], least[0], least[3], least[2]});
    unsigned nearest = 0;
    for (size_t y = 0; y < SQUARE_SIDE; y++)
        nearest |= four_bits(~(rows[y] > least)) << y * SQUARE_SIDE;
    return __builtin_ctz(nearest & level->waiting);
}

bool walk_next(walk *w, lattice_square *square) {
    for (;;) {
        if (!w->depth) {
            if (w->planes_left)
                enter_whole_plane(w, --w->planes_left);
            else if (!next_stretch(w))
                return false;
            continue;
        }
        walk_level *level = &w->levels[w->depth - 1];
        int cell = level->waiting ? nearest_waiting(level) : 0;
        if (!level->waiting || w->near + level->entries[cell] > w->ray->far) {
            w->depth--;
            continue;
        }
        level->waiting &= ~(1u << cell);
        *square = (lattice_square){level->first.plane, level->first.level,
                                   level->first.column + cell % SQUARE_SIDE,
                                   level->first.row + cell / SQUARE_SIDE};
        return true;
    }
}

void walk_descend(walk *w, const lattice_square *square, const cell_crossings *crossings) {
    if (!crossings->met)
        return;
    walk_level *level = &w->levels[w->depth++];
    level->first = square_cell(square, 0);
    level->waiting = crossings->met;
    /* Rounded toward the start. */
    float start = (float)((crossings->start - w->near) * (1 - 1e-6));
    for (int cell = 0; cell < SQUARE_CELLS; cell++)
        level->entries[cell] =
            start + crossings->entries[cell] - fabsf(crossings->entries[cell]) * 1e-6f;
}
