/* Following a probe over the lattice, from near to far.
 *
 * Its ray is cut into stretches that grow fourfold, and each starts from the few squares that hold
 * its track. So a hit close by touches only the ground close by. The caller looks at each square,
 * and says which of its cells to go into. */
#ifndef RAYS_WALK_H
#define RAYS_WALK_H

#include "rays/patch.h"

/* Squares of 2^30 m hold any stretch. */
#define COARSEST_LEVEL 15
#define WALK_DEPTH (COARSEST_LEVEL - FINEST_PATCH_LEVEL + 2)

/* Up to 4 by 4 squares that are waiting their turn. */
typedef struct walk_level {
    lattice_square first;
    unsigned waiting;            /* a bit for each, by rows */
    float entries[SQUARE_CELLS]; /* from the start of the stretch; nothing in one is nearer */
} walk_level;

typedef struct walk {
    const surface *ground;
    const probe *ray;
    ground_margin margin;
    int least_level;
    double near, far; /* of the stretch */
    double track;     /* the next one's length along the ground */
    vector site;      /* under its far end */
    double altitude;
    int planes_left; /* of a stretch that needs them all */
    int depth;
    walk_level levels[WALK_DEPTH];
} walk;

/* It covers the ground that comes within `margin` of the probe's ray, with squares of at least
 * `least_level`. The probe must outlive it, and its `far` may fall. */
void walk_start(walk *w, const surface *ground, const probe *ray, ground_margin margin,
                int least_level);

/* False when no square is left that is nearer than the probe's `far`. */
bool walk_next(walk *w, lattice_square *square);

/* Where the stretch crosses the cells of the square that was given last. */
static inline void walk_cross(const walk *w, const patch *p, cell_crossings *crossings) {
    patch_cross(p, w->ray, w->near, clamp(w->ray->far, w->near, w->far), w->margin, crossings);
}

/* Makes the cells that were met the next squares. */
void walk_descend(walk *w, const lattice_square *square, const cell_crossings *crossings);

#endif
