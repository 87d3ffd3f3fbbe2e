/* A mesh on its way into the pool, and the steps that make its LODs. */
#ifndef PROPS_MESH_H
#define PROPS_MESH_H

#include "base/host.h"
#include "base/maths.h"

#include <terrella/pools.h>

typedef ARRAY(uint32_t) index_array;

/* Where a material is cut out. With no pixels it is opaque. */
typedef struct cutout {
    trl_image image;
    float cutoff;
} cutout;

/* Indices count from the mesh's own first vertex, and the levels follow each other. */
typedef struct mesh_data {
    const trl_host *host;
    ARRAY(trl_vertex) vertices;
    index_array indices;
    trl_lod_slice levels[TRL_MAX_LOD_LEVELS];
    size_t level_count;
} mesh_data;

static inline vector vertex_position(const trl_vertex *v) {
    return vector_of_floats(v->position);
}
static inline vector vertex_normal(const trl_vertex *v) {
    return scaled((vector){v->normal[0], v->normal[1], v->normal[2]}, 1.0 / 32767);
}

/* Twice the area, along the normal. */
static inline vector triangle_area(const trl_vertex *vertices, const uint32_t *corners) {
    vector a = vertex_position(&vertices[corners[0]]);
    return cross(subtract(vertex_position(&vertices[corners[1]]), a),
                 subtract(vertex_position(&vertices[corners[2]]), a));
}

/* The texel at a triangle's point with weights b and c, with the image repeating. */
static inline const uint8_t *texel_under(const trl_image *image, const trl_vertex *vertices,
                                         const uint32_t *corners, double b, double c) {
    size_t at[2], sides[2] = {image->width, image->height};
    for (int k = 0; k < 2; k++) {
        double t = vertices[corners[0]].uv[k] * (1 - b - c) + vertices[corners[1]].uv[k] * b +
                   vertices[corners[2]].uv[k] * c;
        at[k] = MIN((size_t)((t - floor(t)) * (double)sides[k]), sides[k] - 1);
    }
    return image->pixels + 4 * (at[1] * sides[0] + at[0]);
}

static inline bool cutout_passes(const cutout *cut, const trl_vertex *vertices,
                                 const uint32_t *corners, double b, double c) {
    return !cut->image.pixels ||
           (float)texel_under(&cut->image, vertices, corners, b, c)[3] >= cut->cutoff * 255;
}

/* Checks the desc, packs its vertices and builds its LODs. Call mesh_data_free either way. */
trl_status mesh_prepare(const trl_host *host, const trl_mesh_desc *desc, const cutout *cut,
                        mesh_data *mesh, trl_error *error);
void mesh_data_free(mesh_data *mesh);

/* For each vertex, the first with the same position. NULL when out of memory. */
uint32_t *mesh_weld(const mesh_data *mesh);

/* Adds levels until there are `most`, or until they stop shrinking. False when out of memory. */
bool mesh_build_lods(mesh_data *mesh, const cutout *cut, size_t most);

/* The farthest that a vertex of the original lies from the simpler triangles. False when out of
 * memory. */
bool mesh_error(const mesh_data *mesh, const uint32_t *original, size_t original_count,
                const uint32_t *simpler, size_t simpler_count, double *error);

/* Replaces `indices` with about `target` of them, by quadric error. False when out of memory. */
bool mesh_simplify(const mesh_data *mesh, const uint32_t *weld, size_t vertex_count,
                   index_array *indices, size_t target, double *error);

trl_status mesh_pool_add(trl_mesh_pool *pool, const mesh_data *mesh, trl_mesh *handle,
                         trl_error *error);

/* The share of the pool's vertices that belong to no mesh. */
double mesh_pool_waste(const trl_mesh_pool *pool);

#endif
