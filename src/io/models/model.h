/* Reading a model file into parts that a world can take: one for each material. */
#ifndef IO_MODELS_MODEL_H
#define IO_MODELS_MODEL_H

#include "base/maths.h"
#include "io/models/assimp.h"
#include "io/models/gltf.h"

typedef struct model_part {
    /* Three, three, two and four floats a vertex. */
    ARRAY(float) positions, normals, uvs, colours;
    ARRAY(uint32_t) indices;             /* of every LOD in turn */
    size_t lod_ends[TRL_MAX_LOD_LEVELS]; /* where each LOD's indices end */
    bool has_vertex_alpha;

    bool has_material; /* the fields below have been read */
    char name[128];
    trl_material_uniforms material;
    trl_image albedo, normal_map, surface_map;
    unsigned uv_set;
    float uv_transform[2][3]; /* the rows that give U and V, from U, V and 1 */
    bool clamps;              /* a texture of it asks not to repeat */
    bool takes_alpha;         /* by its format's rules, alpha counts */
} model_part;

typedef struct model_file {
    const trl_host *host;
    const char *name;
    gltf_copy gltf;
    const struct aiScene *scene;
    ARRAY(model_part) parts; /* by Assimp's index of the material; some may be empty */
    box bounds;              /* of LOD 0, in metres with Z up, before any change of size */
    char up;                 /* the file's up axis: 'x', 'y' or 'z' */
    double unit;             /* metres in one of the file's units */
} model_file;

/* `model` starts zeroed but for its host, and needs model_file_free either way. */
trl_status model_file_read(model_file *model, const trl_model_file_desc *desc, trl_error *error);
void model_file_free(model_file *model);

/* The rest are the steps of model_file_read. */

static inline bool model_is_gltf(const model_file *model) {
    return model->gltf.root != NULL;
}

/* import.c: sets model->gltf and model->scene. */
trl_status model_import(model_file *model, trl_error *error);

/* flatten.c: adds the triangles of `level` to the model's parts. That is the model itself, or the
 * file of one of its authored LODs. `up` is as in the desc. */
trl_status model_flatten(model_file *model, model_file *level, const char *up, trl_error *error);

/* material.c: reads the material that Assimp has at `index`, and its textures. */
trl_status model_read_material(const model_file *model, unsigned index, model_part *part,
                               trl_error *error);

/* unused.c: warns of what would change how the model looks, but is not drawn. */
void model_warn_of_unused(const model_file *model);

#endif
