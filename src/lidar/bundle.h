/* A bundle is what a link stands for: the cells of a square, a square's ground or plants, or a cell
 * of listed instances. Workers make bundles, which are then added to the heap in turn. */
#ifndef LIDAR_BUNDLE_H
#define LIDAR_BUNDLE_H

#include "lidar/heap.h"
#include "rays/cache.h"
#include "rays/placed.h"

typedef struct link_source {
    const layer *layer; /* NULL for the ground */
    const batch *batch; /* for a layer that is not scattered */
    lattice_square square;
} link_source;

typedef enum bundle_kind {
    BUNDLE_EMPTY,
    BUNDLE_FOR_CPU,
    BUNDLE_CELLS, /* the items of its tree are the square's cells */
    BUNDLE_INSTANCES,
    BUNDLE_GROUND /* one body, and no tree */
} bundle_kind;

/* Zeroed, it is empty. */
typedef struct bundle {
    bundle_kind kind;
    box bounds; /* in the frame */
    box cells[SQUARE_CELLS];
    bvh *tree;
    ARRAY(gpu_trace_body) bodies; /* each `root` is the number of its model in the layer */
} bundle;

/* `eye` is about where the rays start. Failures stick in the tracer. */
void bundle_make(tracer *t, const bvh_frame *frame, vector eye, const link_source *source,
                 bundle *made);
void bundle_free(const trl_host *host, bundle *b);

#endif
