/* Sending probes through a whole world: its ground, its sea and its props. */
#ifndef RAYS_HITS_H
#define RAYS_HITS_H

#include "rays/ground_rays.h"

/* What probes can meet, and what is wanted of a hit. */
typedef struct targets {
    bool ground, sea, props, buildings;
    double sea_level;   /* or NO_SEA; it shapes beaches even if it is not a target */
    trl_layer *layers;  /* in order; those that count, or with `exclude` those that do not */
    size_t layer_count; /* 0: all count */
    bool exclude;
    trl_cover cover;
    bool describes_ground; /* else a hit on it has no normal or class */
} targets;

/* Reads a filter, which may be NULL. If that succeeds, give of->layers to host_free. */
trl_status targets_read_filter(targets *of, prop_set *props, const trl_filter *filter,
                               trl_error *error);

bool targets_have_layer(const targets *of, trl_layer number);

/* The first hit of each of up to MOST_RAYS_AT_ONCE rays. It lowers their `far`. `albedos` gets
 * that of each prop that is hit, and may be NULL. */
void trace_rays(tracer *t, const targets *of, size_t count, probe *rays, trl_hit *hits,
                float *albedos);

/* The first hit of a sphere. Of several at its start, that is the deepest. */
trl_hit trace_sphere(tracer *t, const targets *of, probe sphere);

typedef ARRAY(trl_hit) hit_array;

/* Lists all that a sphere touches where it is, once each, the deepest first. */
void find_overlaps(tracer *t, const targets *of, vector centre, double radius, hit_array *found);

#endif
