/* Sending probes through a whole world: its ground, its sea and its props. */
#ifndef RAYS_HITS_H
#define RAYS_HITS_H

#include "rays/ground_rays.h"

#define LAYER_WORDS ((TRL_MAX_LAYERS + 63) / 64)

/* What probes can meet, and what is wanted of a hit. */
typedef struct targets {
    bool ground, sea, props;
    double sea_level;       /* or NO_SEA; it shapes beaches even if it is not a target */
    const uint64_t *layers; /* a bit for each that counts; NULL for all */
    trl_cover cover;
    bool describes_ground; /* else a hit on it has no normal or surface */
} targets;

/* The first hit of each of up to MOST_RAYS_AT_ONCE rays. It lowers their `far`. */
void trace_rays(tracer *t, const targets *of, size_t count, probe *rays, trl_hit *hits);

/* The first hit of a sphere. Of several at its start, that is the deepest. */
trl_hit trace_sphere(tracer *t, const targets *of, probe sphere);

typedef ARRAY(trl_hit) hit_array;

/* Lists all that a sphere touches where it is, once each, the deepest first. */
void find_overlaps(tracer *t, const targets *of, vector centre, double radius, hit_array *found);

#endif
