/* A model: its parts in the pools, its impostor, and what rays and ground colour need of it. */
#ifndef PROPS_MODEL_H
#define PROPS_MODEL_H

#include "base/jobs.h"
#include "base/system.h"
#include "props/mesh.h"
#include "props/texture_pool.h"

#include <terrella/props.h>

typedef struct model_part {
    trl_mesh mesh;
    trl_instanced_cluster cluster; /* with no instances */
    float texels_per_metre;        /* of its albedo */
    float albedo;                  /* its mean luminance, from 0 to 1 */
    cutout cut;                    /* its pixels stay where they are while the model lasts */
} model_part;

typedef struct model {
    trl_model handle;
    uint32_t users; /* layers */
    box bounds;     /* around every part and LOD */
    vector centre;
    double radius;                          /* around LOD 0 */
    double reach;                           /* around every LOD and the impostor */
    float impostor_distance;                /* a switch distance; infinity if it has none */
    size_t impostor_colour, impostor_shape; /* texture slots */
    float mean_colour[3];
    double mean_area;              /* of its outline, from above the horizon */
    struct bvh *_Atomic triangles; /* of LOD 0, made by the first ray that needs it; or NULL */
    size_t part_count;
    model_part parts[];
} model;

typedef struct model_pools {
    const trl_host *host;
    job_pool *jobs;
    trl_mesh_pool *meshes;
    trl_texture_pool *textures;
    system_rw_lock *lock; /* written while the mesh pool, which queries read, may move */
} model_pools;

/* A part's textures that are made already; NULL for one that its desc gives or lacks. */
typedef struct ready_textures {
    texture *albedo, *normal_map;
} ready_textures;

typedef struct model_order {
    trl_model_desc desc;            /* as DESC_READ leaves it */
    const ready_textures *textures; /* one for each part, or NULL */
    model *made;
} model_order;

/* Makes all of them or none, on the workers. They enter the pools in their order, so nothing
 * depends on the number of threads. */
trl_status models_create(const model_pools *pools, model_order *orders, size_t count,
                         trl_error *error);
void model_destroy(const model_pools *pools, model *m);

/* The mipmap nearest to `texels_per_metre`, or the finest with 0. */
trl_image model_albedo(const model_pools *pools, const model_part *part, double texels_per_metre);

/* Where its albedo's alpha is cut. */
static inline float material_cutoff(const trl_material_uniforms *m) {
    return m->alpha_cutoff / m->tint[3];
}

/* Also sets the model's means. It only reads the pools. The caller frees both textures' pixels. */
trl_status impostor_bake(const model_pools *pools, model *m, texture *colour, texture *shape,
                         trl_error *error);

#endif
