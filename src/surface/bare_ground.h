/* Bare ground is what lies outside every source, in a world that invents no land. It is level, at
 * the lesser of 0 and the lowest height along the outer edge of the sources that ask for it. So it
 * never stands above that edge, where it would hide and shade a site that lies below the datum. */
#ifndef SURFACE_BARE_GROUND_H
#define SURFACE_BARE_GROUND_H

#include "surface/grid.h"

#include <stdatomic.h>

/* Starts zeroed. */
typedef struct bare_ground {
    system_mutex lock; /* held while the edges are read */
    atomic_bool known;
    double height;
} bare_ground;

/* Thread-safe. The first call that succeeds reads the layers' edges. A failure sticks in the
 * reader. */
double bare_ground_height(bare_ground *bare, grid_reader *reader, grid *const *layers,
                          size_t count);

void bare_ground_free(bare_ground *bare);

#endif
