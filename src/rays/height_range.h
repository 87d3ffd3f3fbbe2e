/* Bounds on the ground's height over a disc, from patches. On invented ground they are several
 * times as tight as those that need no samples. */
#ifndef RAYS_HEIGHT_RANGE_H
#define RAYS_HEIGHT_RANGE_H

#include "rays/cache.h"

/* Infinite both ways if nothing is known, as when the tracer has failed. */
height_range ground_height_range(tracer *t, disc area);

#endif
