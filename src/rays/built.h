/* Probes against buildings and bridges. */
#ifndef RAYS_BUILT_H
#define RAYS_BUILT_H

#include "rays/cache.h"
#include "rays/placed.h"

/* Tests each face that the probe may touch, as an instance of the layer TRL_LAYER_BUILDINGS. The
 * props are locked, and the layer's triangles prepared. */
void search_buildings(const tracer *t, probe *p, instance_test test);

#endif
