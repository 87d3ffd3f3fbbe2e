/* What a query sends through the world, and what it may meet. */
#ifndef RAYS_PROBE_H
#define RAYS_PROBE_H

#include "base/maths.h"

#include <terrella/query.h>

/* A ray, or a sphere that moves along one. */
typedef struct probe {
    vector origin, direction; /* the direction is a unit vector */
    double radius;
    /* Nothing farther along is wanted. It falls as hits are found. A sphere that touches something
     * where it starts is as far below 0 as it is deep in it. */
    double far;
} probe;

static inline vector probe_point(const probe *p, double distance) {
    return add_scaled(p->origin, p->direction, distance);
}

/* Whether the probe may touch a sphere, whose centre is given from the probe's origin. */
static inline bool probe_may_touch(const probe *p, vector centre, double radius) {
    vector nearest = scaled(p->direction, clamp(dot(centre, p->direction), 0, greater(p->far, 0)));
    vector apart = subtract(centre, nearest);
    return dot(apart, apart) <= square(radius + p->radius);
}

#endif
