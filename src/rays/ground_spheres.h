/* Where a moving sphere first touches the ground. */
#ifndef RAYS_GROUND_SPHERES_H
#define RAYS_GROUND_SPHERES_H

#include "rays/cache.h"
#include "rays/sphere.h"

/* If that is at or before the sphere's `far`, lowers that and says where. The ground is solid, so a
 * sphere that starts under it is deeper than its radius. */
bool ground_sweep(tracer *t, probe *sphere, contact *touch);

#endif
