/* Bodies, and places on them, as files give them. */
#ifndef IO_COMMON_BODIES_H
#define IO_COMMON_BODIES_H

#include <math.h>
#include <stdbool.h>

/* As a fraction of the radius. Wide enough for a body's mean and equatorial radii. */
#define SAME_BODY_TOLERANCE 0.005

/* `known_radius` is TRL_EARTH_RADIUS or one of its kin. */
static inline bool is_same_body(double radius, double known_radius) {
    return fabs(radius / known_radius - 1) < SAME_BODY_TOLERANCE;
}

/* A place is {x, y} on flat ground, but {latitude, longitude} on a globe. These give which of its
 * two numbers runs east, and which north. */
static inline int east_index(bool flat) {
    return flat ? 0 : 1;
}

static inline int north_index(bool flat) {
    return flat ? 1 : 0;
}

#endif
