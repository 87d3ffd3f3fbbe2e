/* Assimp 5.2 silently misreads parts of glTF, so it is given a mended copy: integer attributes
 * become floats, and GPU instances become nodes. */
#ifndef IO_MODELS_GLTF_H
#define IO_MODELS_GLTF_H

#include "io/models/files.h"

#include <jansson.h>

/* The names in the copy of the buffers that are in no file of their own. */
#define GLB_BUFFER "terrella-binary-chunk"
#define FLOAT_BUFFER "terrella-floats"

typedef struct gltf_copy {
    const trl_host *host;
    const char *name;
    file_bytes file;
    json_t *root; /* NULL if the file is not glTF */
    char *text;   /* the mended JSON */

    file_bytes binary;         /* GLB_BUFFER, which points into `file` */
    ARRAY(float) floats;       /* FLOAT_BUFFER */
    ARRAY(file_bytes) buffers; /* the file's own, each empty until it is needed */

    bool has_skins, has_morphs; /* before they were taken out */
    size_t own_node_count;      /* before those of instances were added */
} gltf_copy;

/* gltf_mend.c. `copy` starts zeroed, and needs gltf_free either way. */
trl_status gltf_mend(const trl_host *host, const char *name, gltf_copy *copy, trl_error *error);
void gltf_free(gltf_copy *copy);

/* The index in the file of the material that has this name in the copy, or SIZE_MAX; and the name
 * that it had there. */
size_t gltf_material_index(const char *mended_name);
const char *gltf_material_name(const char *mended_name);

/* The rest serves gltf_mend. Like Jansson's own calls, these take NULL for what is absent. */

/* 0 if it is absent, and MAX_MODEL_FILE if it is out of range, so that no sum of them overflows. */
static inline size_t gltf_size(const json_t *object, const char *key) {
    json_int_t value = json_integer_value(json_object_get(object, key));
    return value < 0 || value > (json_int_t)MAX_MODEL_FILE ? MAX_MODEL_FILE : (size_t)value;
}

/* The item of a top-level list, such as "accessors", whose index `object` has under `key`. */
static inline json_t *gltf_follow(const gltf_copy *copy, const json_t *object, const char *key,
                                  const char *list) {
    const json_t *index = json_object_get(object, key);
    if (!json_is_integer(index))
        return NULL;
    return json_array_get(json_object_get(copy->root, list), (size_t)json_integer_value(index));
}

static inline json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

/* gltf_check.c: refuses what Assimp would misread, crash on, or fill the memory with. */
trl_status gltf_check(const trl_host *host, const json_t *root, trl_error *error);

/* gltf_accessors.c */

/* Appends the values of an accessor of vectors to copy->floats, and gives how many each has. */
trl_status gltf_read_vectors(gltf_copy *copy, const json_t *accessor, size_t *components,
                             trl_error *error);

/* Fails if a primitive's index names a vertex that is not there. */
trl_status gltf_check_indices(gltf_copy *copy, const json_t *primitive, trl_error *error);

/* gltf_instances.c: gives a node a child for each of its EXT_mesh_gpu_instancing instances. */
trl_status gltf_expand_instances(gltf_copy *copy, json_t *node, trl_error *error);

#endif
