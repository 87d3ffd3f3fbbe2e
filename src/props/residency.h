/* The scatter cells that one view keeps around its camera. */
#ifndef PROPS_RESIDENCY_H
#define PROPS_RESIDENCY_H

#include "props/layer.h"
#include "terrain/tree.h"

typedef struct resident_cell {
    job work;
    prop_set *props;
    const layer *layer;
    trl_chunk chunk;
    disc extent;
    double range; /* from the camera, when it was last wanted */
    uint64_t wanted;
    bool filling, stale;
    trl_error error;
    batch batches[]; /* those in use, then those being filled */
} resident_cell;

typedef struct resident_layer {
    map cells;                      /* by number */
    ARRAY(resident_cell *) around;  /* in the order of their numbers */
    ARRAY(resident_cell *) waiting; /* those of them to fill, the nearest last */
    disc searched, preloaded;
    size_t hidden_seen;
    bool changed;
} resident_layer;

typedef struct residency {
    prop_set *props;
    ARRAY(resident_layer) layers;
    ARRAY(resident_cell *) filling;
    uint64_t searches, changes_seen;
    size_t missing; /* cells in range that are not filled yet */
} residency;

/* `preload` may be NULL. With `wait`, returns only when every cell in range is filled. */
trl_status residency_update(residency *r, const terrain *ground, const sight *s,
                            const sight *preload, bool wait, trl_error *error);
void residency_free(residency *r);

#endif
