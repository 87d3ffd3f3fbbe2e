/* The squares of ground that rays keep things for.
 *
 * They lie on a plane: flat ground itself, or one of the six that touch a globe on its axes, seen
 * from its centre. A plane goes on past the edges of that cube, so a stretch of a ray needs only
 * one. A square of level 0 is a metre wide on its plane, and each level is four times as wide. */
#ifndef RAYS_LATTICE_H
#define RAYS_LATTICE_H

#include "surface/body.h"

#define GLOBE_PLANES 6
/* A square has this many of the level below along each side. They are its cells. */
#define SQUARE_SIDE 4
#define SQUARE_CELLS (SQUARE_SIDE * SQUARE_SIDE)

typedef struct lattice_square {
    int plane, level;
    int64_t column, row;
} lattice_square;

typedef struct lattice_place {
    double u, v; /* metres */
} lattice_place;

static inline double level_width(int level) {
    return level >= 0 ? (double)(INT64_C(1) << 2 * level) : 1.0 / (1 << -2 * level);
}

static inline lattice_square square_cell(const lattice_square *s, int cell) {
    return (lattice_square){s->plane, s->level - 1, SQUARE_SIDE * s->column + cell % SQUARE_SIDE,
                            SQUARE_SIDE * s->row + cell / SQUARE_SIDE};
}

/* The plane that a site is nearest to. */
static inline int plane_over(const trl_body *body, vector site) {
    if (body_is_flat(body))
        return 0;
    double along[3];
    vector_store(site, along);
    int axis = fabs(site.x) > fabs(site.y) ? 0 : 1;
    axis = fabs(site.z) > fabs(along[axis]) ? 2 : axis;
    return axis + (along[axis] < 0 ? 3 : 0);
}

static inline lattice_place lattice_place_of(const trl_body *body, int plane, vector site) {
    if (body_is_flat(body))
        return (lattice_place){site.x, site.y};
    double along[3];
    vector_store(site, along);
    double scale = body->radius / fabs(along[plane % 3]);
    return (lattice_place){along[(plane + 1) % 3] * scale, along[(plane + 2) % 3] * scale};
}

/* Away from its middle, a globe's plane is seen at a slant. This is the most metres on it for a
 * radian, within a small angle of a place. */
static inline double plane_per_radian(const trl_body *body, lattice_place p, double angle) {
    return (body->radius + (p.u * p.u + p.v * p.v) / body->radius) * (1 + 8 * angle);
}

/* `x` and `y` run from 0 to 1 across the square. */
static inline vector square_site(const trl_body *body, const lattice_square *s, double x,
                                 double y) {
    double width = level_width(s->level);
    lattice_place p = {((double)s->column + x) * width, ((double)s->row + y) * width};
    if (body_is_flat(body))
        return (vector){p.u, p.v, 0};
    double along[3];
    along[s->plane % 3] = s->plane < 3 ? body->radius : -body->radius;
    along[(s->plane + 1) % 3] = p.u;
    along[(s->plane + 2) % 3] = p.v;
    return site_through(body, vector_of(along));
}

static inline disc square_disc(const trl_body *body, const lattice_square *s) {
    disc around = {square_site(body, s, 0.5, 0.5), 0};
    for (int corner = 0; corner < 4; corner++) {
        vector site = square_site(body, s, corner & 1, corner >> 1);
        around.radius = greater(around.radius, distance(site, around.centre) * 1.001);
    }
    return around;
}

#endif
