/* What covers the ground at a point, as it is drawn from close by. Imagery does not change it. */
#ifndef SURFACE_COVER_H
#define SURFACE_COVER_H

#include "surface/surface.h"

typedef struct cover_rules {
    const surface *ground;
    trl_cover cover;
    double sea_level; /* or NO_SEA */
} cover_rules;

/* The one that has the largest share there, but for generator 2's materials. */
trl_class cover_at(const cover_rules *rules, vector site, const ground_point *point, vector normal);

/* The same, with roads, water, land cover and the true sea. */
trl_class surface_at(sampler *s, trl_cover cover, vector site, const ground_point *point,
                     vector normal);

/* As trl_world_colours gives it. */
void colour_at(sampler *s, trl_cover cover, vector site, const ground_point *point, vector normal,
               uint8_t colour[3]);

/* Whether it is that of a lake or a river. */
bool is_inland_water(sampler *s, vector site, const ground_point *point);

#endif
