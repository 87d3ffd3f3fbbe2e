/* Models in a device's heap: the triangles of LOD 0, a tree over them, and their cut-outs. */
#ifndef LIDAR_SHAPES_H
#define LIDAR_SHAPES_H

#include "lidar/heap.h"
#include "props/model.h"

/* About how many units it would take. */
size_t shape_units(const model *m);

/* Gives its root. Its triangles count from its centre. The model's own tree must have been built.
 */
uint32_t shape_add(trace_heap *heap, const model_pools *pools, const model *m);

#endif
