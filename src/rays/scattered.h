/* The scattered instances near a probe. They are planted a square of the lattice at a time, far
 * fewer than a scatter cell has, and only where the probe comes within their reach of the ground.
 */
#ifndef RAYS_SCATTERED_H
#define RAYS_SCATTERED_H

#include "rays/cache.h"
#include "rays/placed.h"

void search_scattered(tracer *t, const layer *l, probe *p, instance_test test);

#endif
