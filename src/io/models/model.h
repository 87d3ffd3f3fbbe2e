/* Reading a model file into parts that a world can take: one for each material. */
#ifndef IO_MODELS_MODEL_H
#define IO_MODELS_MODEL_H

#include "base/maths.h"
#include "io/models/assimp.h"
#include "io/models/gltf.h"
#include "io/models/mend.h"

#define MATERIAL_NAME_SIZE 128

typedef enum model_format {
    MODEL_GLTF,
    MODEL_OBJ,
    MODEL_FBX,
    MODEL_COLLADA,
    MODEL_PLY,
    MODEL_STL
} model_format;

typedef struct affine {
    basis axes;
    vector shift;
} affine;

/* The rows that give U and V, from U, V and 1. V runs down the image. */
typedef struct uv_transform {
    float rows[2][3];
} uv_transform;

typedef struct model_part {
    /* Three, three, two and four floats a vertex. */
    ARRAY(float) positions, normals, uvs, colours;
    ARRAY(uint32_t) indices;             /* of every LOD in turn */
    size_t lod_ends[TRL_MAX_LOD_LEVELS]; /* where each LOD's indices end */
    bool has_vertex_alpha;

    bool has_material; /* the fields below have been read */
    char name[MATERIAL_NAME_SIZE];
    trl_material_uniforms material;
    trl_image albedo, normal_map, surface_map;
    unsigned uv_set;
    uv_transform uv_transform;
    bool clamps;      /* a texture of it asks not to repeat */
    bool takes_alpha; /* by its format's rules, alpha counts */
} model_part;

typedef struct model_file {
    const trl_host *host;
    const char *name;
    model_format format;
    bool without_vertex_colours;

    gltf_copy gltf;     /* what Assimp is given for glTF */
    mended_file mended; /* and for the other formats */
    const struct aiScene *scene;

    ARRAY(model_part) parts; /* by Assimp's index of the material; some may be empty */
    box bounds;              /* of LOD 0, in metres with Z up, before any change of size */
    char up;                 /* the file's up axis: 'x', 'y' or 'z' */
    double unit;             /* metres in one of the file's units */
    size_t lod_count;        /* in the parts, LOD 0 included */
    /* For each LOD, a node that is in it because of its name, or NULL. */
    const char *lod_nodes[TRL_MAX_LOD_LEVELS];
} model_file;

/* `model` starts zeroed but for its host, and needs model_file_free either way. */
trl_status model_file_read(model_file *model, const trl_model_file_desc *desc, trl_error *error);
void model_file_free(model_file *model);

/* Whether LOD 0 lacks a material that a later LOD has. */
static inline bool part_comes_later(const model_part *part) {
    return part->indices.count && !part->lod_ends[0];
}

/* lod_distances.c: measures a switch distance for each LOD after the first, for all parts at once.
 */
trl_status model_measure_lods(const model_file *model, float *switch_distances, trl_error *error);

/* The rest are the steps of model_file_read. */

/* import.c: sets the format and the scene, and what Assimp is given. */
trl_status model_import(model_file *model, trl_error *error);

/* axes.c */

/* What stands for the root node's transform. It reads the desc's `up` and `turn`, and sets
 * model->up and model->unit. */
affine model_root_transform(model_file *model, const trl_model_file_desc *desc);

affine affine_combined(const affine *outer, const struct aiMatrix4x4 *inner);

/* material.c and material_gltf.c. Each is of the material that Assimp has at `index`. */

void material_name(const model_file *model, unsigned index, char name[MATERIAL_NAME_SIZE]);

/* Whether none of it can be seen. */
bool material_is_clear(const model_file *model, unsigned index);

/* Reads it and its textures. */
trl_status model_read_material(model_file *model, unsigned index, model_part *part,
                               trl_error *error);

/* Leaves `transform` as it is if the material has none. */
void material_gltf_transform(const model_file *model, unsigned index, uv_transform *transform);

/* unused.c: warns of what would change how the model looks, but is not drawn. */
void model_warn_of_unused(const model_file *model);

#endif
