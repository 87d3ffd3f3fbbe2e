/* A model: its parts in the pools, its impostor, and what rays and ground colour need of it. */
#ifndef PROPS_MODEL_H
#define PROPS_MODEL_H

#include "base/jobs.h"
#include "base/system.h"
#include "props/mesh.h"

#include <terrella/props.h>

typedef struct model_part {
    trl_mesh mesh;
    trl_instanced_cluster cluster; /* with no instances */
    float texels_per_metre;        /* of its albedo */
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

/* A part's textures by their names in the pool; 0 for one that its desc gives or lacks. */
typedef struct texture_names {
    uint64_t albedo, normal_map;
} texture_names;

/* `names` has one for each part, or is NULL. */
trl_status model_create(const model_pools *pools, const trl_model_desc *desc,
                        const texture_names *names, model **made, trl_error *error);
void model_destroy(const model_pools *pools, model *m);

/* The mipmap nearest to `texels_per_metre`, or the finest with 0. */
trl_image model_albedo(const model_pools *pools, const model_part *part, double texels_per_metre);

trl_status impostor_bake(const model_pools *pools, model *m, trl_error *error);

#endif
