/* Where a moving sphere first touches the ground. */
#ifndef RAYS_GROUND_SPHERES_H
#define RAYS_GROUND_SPHERES_H

#include "rays/patch.h"
#include "rays/sphere.h"

/* If that is at or before the sphere's `far`, lowers that and says where. The ground is solid, so a
 * sphere that starts under it is deeper than its radius. */
bool ground_sweep(tracer *t, probe *sphere, contact *touch);

/* Puts off each cell's entry to when the sphere could first touch its ground, and drops those that
 * it never does. Boxes that are grown by a large radius take in far too much. */
void order_cells_by_touch(const patch *p, probe sphere, cell_crossings *crossings);

#endif
