/* What covers the ground at a point, as it is drawn from close by. Imagery does not change it. */
#ifndef SURFACE_COVER_H
#define SURFACE_COVER_H

#include "surface/surface.h"

#define NO_SEA (-INFINITY)

typedef struct cover_rules {
    const surface *ground;
    trl_cover cover;
    double sea_level; /* or NO_SEA */
} cover_rules;

/* The one that has the largest share there. */
trl_surface cover_at(const cover_rules *rules, vector site, const ground_point *point,
                     vector normal);

#endif
