/* The calls of meshoptimizer that allocate, made safe to call from C. It takes scratch memory from
 * operator new, which throws when there is none, and an exception that reached C would end the
 * process. Each of these is false when out of memory, with nothing leaked. */
#ifndef PROPS_MESHOPT_SHIM_H
#define PROPS_MESHOPT_SHIM_H

#include <terrella/base.h>

TRL_BEGIN_DECLS

/* The first three floats of each vertex. */
typedef struct vertex_positions {
    const float *first;
    size_t count;
    size_t stride; /* bytes */
} vertex_positions;

/* Replaces each index with the first one in `indices` whose position has the same bits. They must
 * be whole triangles. */
bool shim_weld_indices(vertex_positions positions, uint32_t *indices, size_t index_count);

/* Simplifies in place to about `target` indices, keeping borders and seams, which may leave many
 * more. `relative_error` is a share of the mesh's extent. */
bool shim_simplify(vertex_positions positions, uint32_t *indices, size_t *index_count,
                   size_t target, float *relative_error);

/* The same by merging the vertices in each cell of a grid, whatever that does to the topology. */
bool shim_simplify_sloppy(vertex_positions positions, uint32_t *indices, size_t *index_count,
                          size_t target);

TRL_END_DECLS

#endif
