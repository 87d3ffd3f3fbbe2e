/* Finding the heights of a new sheet's roads and water, from the ground that they lie on. */
#ifndef SURFACE_DRAPE_H
#define SURFACE_DRAPE_H

#include "surface/surface.h"

/* The sheet is indexed, and its lines are whole. It must be indexed again afterwards. */
trl_status drape_sheet(surface *ground, sheet *s, trl_error *error);

/* Metres between the points of a road, at the most, for it to follow this ground. */
double drape_step(const surface *ground);

/* The same for all points that lie together. */
static inline uint64_t junction_key(vector site) {
    const double per_metre = 16;
    return hash_pair(
        hash_pair((uint64_t)llround(site.x * per_metre), (uint64_t)llround(site.y * per_metre)),
        (uint64_t)llround(site.z * per_metre));
}

#endif
