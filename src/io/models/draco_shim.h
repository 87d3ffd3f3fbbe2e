/* Draco's decoder, which is C++, made safe to call from C: no exception leaves these. */
#ifndef IO_MODELS_DRACO_SHIM_H
#define IO_MODELS_DRACO_SHIM_H

#include <terrella/base.h>

TRL_BEGIN_DECLS

typedef struct draco_mesh draco_mesh;

/* NULL on failure, with the reason in `why`, which has room for `why_size` bytes. */
draco_mesh *draco_decode(const uint8_t *bytes, size_t size, char *why, size_t why_size);
void draco_free(draco_mesh *mesh);

size_t draco_vertex_count(const draco_mesh *mesh);
size_t draco_triangle_count(const draco_mesh *mesh);

/* Writes three for each triangle. */
void draco_read_indices(const draco_mesh *mesh, uint32_t *indices);

/* Writes `components` numbers for each vertex. Whole numbers are not normalised. False if the mesh
 * has no such attribute. */
bool draco_read_attribute(draco_mesh *mesh, uint32_t id, size_t components, float *values);

TRL_END_DECLS

#endif
