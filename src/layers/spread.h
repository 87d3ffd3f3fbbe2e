/* How a value behaves over cells of some diameter in an area, and arithmetic on that. */
#ifndef LAYERS_SPREAD_H
#define LAYERS_SPREAD_H

#include "base/maths.h"

typedef struct spread {
    double low, high;
    double change; /* between two places in a cell */
    double stray;  /* from the plane through a cell's corners */
    /* At any scale, it strays from a chord of length L by at most crease L + bend L^2 / 8. */
    double steep, bend, crease;
    double turn;    /* how fast the gradient in its register changes, a metre */
    bool is_vector; /* a warp's, whose value says nothing of it */
    bool is_hidden; /* it does things between probes that they do not show */
} spread;

/* The most that a function does, for a change of 1 in its argument. */
typedef struct shape_limits {
    double low, high, steep, bend;
} shape_limits;

static inline double spread_largest(const spread *v) {
    return greater(fabs(v->low), fabs(v->high));
}

static inline bool spread_is_constant(const spread *v) {
    return v->low == v->high;
}

/* Holds the rest to what its range allows. */
spread spread_capped(spread v);

/* Fills in the change and the stray, from how it behaves at any scale. */
spread spread_over(spread known, double diameter);

spread spread_sum(spread a, spread b);
spread spread_scaled(spread v, double factor);
spread spread_product(spread a, spread b);
spread spread_through(spread x, shape_limits function);

#endif
