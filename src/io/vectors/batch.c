#include "io/vectors/batch.h"

#include <math.h>
#include <string.h>

/* False when out of memory. */
#define APPEND(host, to, from)                                                                     \
    (!(from)->count ||                                                                             \
     (ARRAY_RESERVE(host, to, (to)->count + (from)->count) &&                                      \
      memcpy((to)->items + (to)->count, (from)->items, (from)->count * sizeof *(from)->items) &&   \
      ((to)->count += (from)->count)))

trl_status feature_batch_add(const trl_host *host, feature_batch *batch, trl_map_feature looks,
                             double height, const outline *shape, trl_error *error) {
    if (batch->all.points.count + shape->points.count > TRL_MAX_FEATURE_POINTS)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "its lines and areas have over %d points; cut out the part that you need, with "
                    "osmium extract or ogr2ogr",
                    TRL_MAX_FEATURE_POINTS);
    looks.struct_size = sizeof looks;
    looks.point_count = shape->points.count;
    looks.ring_count = shape->ring_ends.count;
    looks.triangle_count = shape->triangles.count;
    bool fits = APPEND(host, &batch->all.points, &shape->points) &&
                APPEND(host, &batch->all.ring_ends, &shape->ring_ends) &&
                APPEND(host, &batch->all.triangles, &shape->triangles) &&
                ARRAY_PUSH(host, &batch->heights, height) &&
                ARRAY_PUSH(host, &batch->features, looks);
    return fits ? TRL_OK : FAIL_MEMORY(error);
}

const trl_map_feature *feature_batch_items(feature_batch *batch) {
    size_t point = 0;
    size_t ring = 0;
    size_t triangle = 0;
    for (size_t k = 0; k < batch->features.count; k++) {
        trl_map_feature *f = &batch->features.items[k];
        f->points = (const double(*)[2])(batch->all.points.items + point);
        if (f->ring_count)
            f->ring_ends = batch->all.ring_ends.items + ring;
        if (f->triangle_count)
            f->triangles = (const uint32_t(*)[3])(batch->all.triangles.items + triangle);
        f->height = isnan(batch->heights.items[k]) ? NULL : &batch->heights.items[k];
        point += f->point_count;
        ring += f->ring_count;
        triangle += f->triangle_count;
    }
    return batch->features.items;
}

void feature_batch_free(const trl_host *host, feature_batch *batch) {
    ARRAY_FREE(host, &batch->features);
    ARRAY_FREE(host, &batch->heights);
    outline_free(host, &batch->all);
}

void outline_clear(outline *shape) {
    shape->points.count = 0;
    shape->ring_ends.count = 0;
    shape->triangles.count = 0;
}

void outline_free(const trl_host *host, outline *shape) {
    ARRAY_FREE(host, &shape->points);
    ARRAY_FREE(host, &shape->ring_ends);
    ARRAY_FREE(host, &shape->triangles);
}
