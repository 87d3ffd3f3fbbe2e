/* Reading a model file into parts that a world can take. */
#ifndef IO_MODELS_MODEL_H
#define IO_MODELS_MODEL_H

#include "base/maths.h"
#include "io/common/files.h"
#include "io/models/assimp.h"

#include <assimp/scene.h>
#include <jansson.h>

#define MAX_MODEL_FILE ((size_t)1 << 31)
#define MAX_NODE_DEPTH 256

/* Assimp 5.2 silently misreads parts of glTF, so it is given a mended copy: integer attributes
 * become floats, and GPU instances become nodes. Buffers that exist only here have these names. */
#define GLB_BUFFER "terrella-binary-chunk"
#define FLOAT_BUFFER "terrella-floats"

typedef struct gltf_copy {
    const trl_host *host;
    const char *name;
    json_t *root; /* NULL if the file is not glTF */
    char *text;
    file_bytes file, binary; /* `binary` points into `file` */
    ARRAY(file_bytes) buffers;
    ARRAY(float) floats;
    bool has_skins, has_morphs; /* before they were taken out */
    size_t own_nodes;           /* before those of instances */
} gltf_copy;

/* `copy` starts zeroed, and needs gltf_free either way. */
trl_status gltf_mend(const trl_host *host, const char *name, gltf_copy *copy, trl_error *error);
void gltf_free(gltf_copy *copy);

/* gltf_check.c */
trl_status gltf_check(const trl_host *host, const json_t *root, trl_error *error);

typedef struct model_part {
    ARRAY(float) positions, normals, uvs, colours;
    ARRAY(uint32_t) indices;
    size_t lod_ends[TRL_MAX_LOD_LEVELS]; /* in the indices */
    char name[128];
    trl_material_uniforms material;
    trl_image albedo, normal_map, surface_map;
    unsigned uv_set;
    float uv_transform[2][3];
    bool clamps;      /* a texture of it asks not to repeat */
    bool takes_alpha; /* by its format's rules, alpha counts */
    bool has_vertex_alpha;
} model_part;

typedef struct model_file {
    const trl_host *host;
    const char *name;
    gltf_copy gltf;
    const struct aiScene *scene;
    ARRAY(model_part) parts; /* by material; some may be empty */
    box bounds;              /* of LOD 0, in metres with Z up */
    char up;
    double unit;
} model_file;

/* `m` starts zeroed, and needs model_file_free either way. */
trl_status model_file_read(model_file *m, const trl_model_file_desc *desc, trl_error *error);
void model_file_free(model_file *m);

/* The file that a model means by `name`, which may be a URI or a path from another machine. */
trl_status model_neighbour(const char *model, const char *name, char path[PATH_SIZE],
                           trl_error *error);

/* model_import.c: sets m->gltf and m->scene. */
trl_status model_import(model_file *m, trl_error *error);

/* model_unused.c: of what would change how the model looks, but is not drawn. */
void model_warn_of_unused(const model_file *m);

/* model_material.c */
trl_status model_material(const model_file *m, unsigned index, model_part *part, trl_error *error);

#endif
