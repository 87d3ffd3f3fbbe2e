/* Where rays first cross the ground. */
#ifndef RAYS_GROUND_RAYS_H
#define RAYS_GROUND_RAYS_H

#include "rays/cache.h"
#include "rays/probe.h"

#define MOST_RAYS_AT_ONCE 32

/* For each ray that crosses the ground before its `far`, lowers that and sets `hits`. */
void ground_raycast(tracer *t, size_t count, probe *rays, bool *hits);

#endif
