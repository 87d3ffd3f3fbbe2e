/* Features that are being gathered, with the arrays that they point into. */
#ifndef IO_VECTORS_BATCH_H
#define IO_VECTORS_BATCH_H

#include "base/host.h"

#include <terrella/terrella.h>

typedef struct map_point {
    double at[2];
} map_point;

typedef struct map_triangle {
    uint32_t corners[3];
} map_triangle;

/* A line, or an area's rings, as trl_map_feature has them. */
typedef struct outline {
    ARRAY(map_point) points;
    ARRAY(uint32_t) ring_ends;
    ARRAY(map_triangle) triangles;
} outline;

/* Zeroed, it is empty. */
typedef struct feature_batch {
    ARRAY(trl_map_feature) features;
    ARRAY(double) heights; /* one for each feature; NaN for none */
    outline all;           /* those of each feature in turn */
} feature_batch;

/* Adds a feature with these looks and that shape. */
trl_status feature_batch_add(const trl_host *host, feature_batch *batch, trl_map_feature looks,
                             double height, const outline *shape, trl_error *error);

/* Sets the features' pointers, which last until it is next changed. */
const trl_map_feature *feature_batch_items(feature_batch *batch);

void feature_batch_free(const trl_host *host, feature_batch *batch);

void outline_clear(outline *shape);
void outline_free(const trl_host *host, outline *shape);

#endif
