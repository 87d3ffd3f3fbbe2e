/* The listed instances near a probe. */
#ifndef RAYS_LISTED_H
#define RAYS_LISTED_H

#include "rays/cache.h"
#include "rays/placed.h"

/* The tracer holds the lock of the props, and keeps it. */
void search_listed(tracer *t, layer *l, probe *p, instance_test test);

#endif
