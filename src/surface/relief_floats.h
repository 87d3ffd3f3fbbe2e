/* The relief's rules in lanes of floats, which come after every other header. */
#ifndef SURFACE_RELIEF_FLOATS_H
#define SURFACE_RELIEF_FLOATS_H

#include "surface/relief_octave.h"

#include "base/float_lanes.h"
#include "surface/relief_rules.h"

/* For a point that is (x, y, z) from the anchor's site. */
FUNCTION lattice_point point_in(const lattice_anchor *anchor, const relief_octave *o, real x,
                                real y, real z) {
    real u = anchor->fraction.x + (x * o->x.x + y * o->x.y + z * o->x.z);
    real v = anchor->fraction.y + (x * o->y.x + y * o->y.y + z * o->y.z);
    real w = anchor->fraction.z + (x * o->z.x + y * o->z.y + z * o->z.z);
    return (lattice_point){word_of(whole(u)) + anchor->cell.x,
                           word_of(whole(v)) + anchor->cell.y,
                           word_of(whole(w)) + anchor->cell.z,
                           u - whole(u),
                           v - whole(v),
                           w - whole(w)};
}

#endif
