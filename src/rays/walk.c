#include "rays/walk.h"

#define FIRST_TRACK 48.0 /* metres */
#define TRACK_GROWTH 4
/* One plane serves a stretch that spans this many radians, with as wide a margin. */
#define WIDEST_ANGLE 0.2
/* A stretch that is still wider passes by the globe's centre. */
#define MOST_HALVINGS 12

void walk_start(walk *w, const surface *ground, const probe *ray, double margin, int least_level) {
    w->ground = ground;
    w->ray = ray;
    w->margin = margin;
    w->least_level = least_level;
    w->near = -INFINITY;
    w->far = 0;
    w->track = greater(FIRST_TRACK, level_width(least_level) / 2);
    w->site = site_of_position(&ground->body, ray->origin, &w->altitude);
    w->planes_left = 0;
    w->depth = 0;
}

typedef struct plane_box {
    lattice_place low, high;
} plane_box;

/* Starts from the squares that hold a box, of which there are at most two each way. */
static void enter(walk *w, int plane, plane_box b) {
    int level = w->least_level;
    double size = greater(b.high.u - b.low.u, b.high.v - b.low.v);
    while (level < COARSEST_LEVEL && level_width(level) < size)
        level++;
    double per_metre = 1 / level_width(level);
    lattice_square first = {plane, level, (int64_t)floor(b.low.u * per_metre),
                            (int64_t)floor(b.low.v * per_metre)};
    unsigned row = b.high.u * per_metre >= (double)(first.column + 1) ? 3 : 1;
    bool has_two_rows = b.high.v * per_metre >= (double)(first.row + 1);
    walk_level *top = &w->levels[0];
    top->first = first;
    top->waiting = has_two_rows ? row | row << SQUARE_SIDE : row;

    /* The one under the ray's origin goes first. None is ever too far. */
    const float no_limit = -1e30f;
    lattice_place from = lattice_place_of(&w->ground->body, plane, w->ray->origin);
    int own_column = from.u * per_metre >= (double)(first.column + 1);
    int own_row = from.v * per_metre >= (double)(first.row + 1);
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 2; x++)
            top->entries[y * SQUARE_SIDE + x] =
                no_limit * (float)(1 + (x == own_column) + (y == own_row));
    w->depth = 1;
}

static void enter_whole_plane(walk *w, int plane) {
    double half = w->ground->body.radius;
    enter(w, plane, (plane_box){{-half, -half}, {half, half}});
}

/* With no source or edit, a stretch that is above all relief needs no patch. */
static bool is_above_all(const walk *w, double lowest) {
    const surface *ground = w->ground;
    return !ground->elevation.count && !ground->edits.count &&
           lowest > greater(ground->land.high, 0) + w->margin + 1;
}

/* Takes the stretch from a site to w->site, no part of which is lower than `lowest`. */
static void enter_track(walk *w, vector from, double lowest) {
    const trl_body *body = &w->ground->body;
    double span = distance(from, w->site);
    double aside = w->margin;
    int plane = plane_over(body, add(from, w->site));
    lattice_place a = lattice_place_of(body, plane, from);
    lattice_place b = lattice_place_of(body, plane, w->site);
    if (!body_is_flat(body)) {
        double squash = body->polar_radius > 0 ? square(body->polar_radius / body->radius) : 1;
        double nearest = body->radius * squash + lowest - w->margin;
        /* Over an ellipsoid a ray's track is not quite straight. */
        double angle = w->margin / nearest + (1 - squash) * span / body->radius;
        if (!(nearest > 0 && angle <= WIDEST_ANGLE && span <= WIDEST_ANGLE * body->radius)) {
            w->planes_left = GLOBE_PLANES;
            return;
        }
        /* Away from its middle, a plane is seen at a slant. */
        double off_middle2 = greater(a.u * a.u + a.v * a.v, b.u * b.u + b.v * b.v);
        aside = angle * (body->radius + off_middle2 / body->radius) * (1 + 8 * angle);
    }
    aside += 1e-6 + 1e-14 * (w->far + length(w->ray->origin));
    enter(w, plane,
          (plane_box){{lesser(a.u, b.u) - aside, lesser(a.v, b.v) - aside},
                      {greater(a.u, b.u) + aside, greater(a.v, b.v) + aside}});
}

/* False if there is none. The first is taken even by a probe that does not move. */
static bool next_stretch(walk *w) {
    const trl_body *body = &w->ground->body;
    const probe *ray = w->ray;
    double end = lesser(ray->far, surface_ray_end(body, ray->origin) + w->margin);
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

static int nearest_waiting(const walk_level *level) {
    int nearest = __builtin_ctz(level->waiting);
    for (unsigned rest = level->waiting & (level->waiting - 1); rest; rest &= rest - 1) {
        int cell = __builtin_ctz(rest);
        nearest = level->entries[cell] < level->entries[nearest] ? cell : nearest;
    }
    return nearest;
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
        *square = level->first;
        square->column += cell % SQUARE_SIDE;
        square->row += cell / SQUARE_SIDE;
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
