/* Assimp silently misreads parts of glTF, and aborts on others. So it is given a plain copy that is
 * written here from checked values: nodes, triangles, and materials that have only a name. All
 * compression is undone, attributes are floats, and GPU instances are nodes. Materials and images
 * are read from the file's own JSON. */
#ifndef IO_MODELS_GLTF_H
#define IO_MODELS_GLTF_H

#include "io/models/files.h"

#include <jansson.h>

/* The name of the copy's one buffer. */
#define PLAIN_BUFFER "terrella-plain.bin"

/* Every number in the copy's buffer has four bytes. */
typedef union gltf_word {
    float real;
    uint32_t index;
} gltf_word;

typedef struct gltf_copy {
    const trl_host *host;
    const char *name;

    /* The file. */
    file_bytes file;
    json_t *root;
    file_bytes binary;               /* a GLB's binary chunk, which points into `file` */
    ARRAY(file_bytes) buffers;       /* each empty until it is needed */
    ARRAY(file_bytes) decoded_views; /* the same, for buffer views that are compressed */
    size_t decoded_size;             /* bytes in all of those */
    bool has_skins, has_morphs;

    /* The copy. */
    json_t *plain;
    char *text;             /* `plain`, written out */
    ARRAY(gltf_word) words; /* PLAIN_BUFFER */
    json_t *copied;         /* an object, from what has been copied to its index in the copy */
    size_t instance_count;
} gltf_copy;

/* gltf_mend.c. `copy` starts zeroed, and needs gltf_free either way. */
trl_status gltf_mend(const trl_host *host, const char *name, gltf_copy *copy, trl_error *error);
void gltf_free(gltf_copy *copy);

/* Like Jansson's own calls, all that follow take NULL for what is absent. */

/* 0 if it is absent, and MAX_MODEL_FILE if it is out of range, so that no sum of them overflows. */
static inline size_t gltf_size(const json_t *object, const char *key) {
    double value = json_number_value(json_object_get(object, key));
    return value < 0 || value > (double)MAX_MODEL_FILE ? MAX_MODEL_FILE : (size_t)value;
}

/* "" if it is absent. */
static inline const char *gltf_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* The item at `index` of one of the file's top-level lists, such as "accessors". */
static inline json_t *gltf_item(const gltf_copy *copy, const char *list, const json_t *index) {
    if (!json_is_integer(index))
        return NULL;
    return json_array_get(json_object_get(copy->root, list), (size_t)json_integer_value(index));
}

/* The same, for the index that `object` has under `key`. */
static inline json_t *gltf_follow(const gltf_copy *copy, const json_t *object, const char *key,
                                  const char *list) {
    return gltf_item(copy, list, json_object_get(object, key));
}

static inline json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

/* gltf_check.c: refuses what cannot be read or would fill the memory, and warns of required
 * extensions that are not drawn. */
trl_status gltf_check(const gltf_copy *copy, trl_error *error);

/* gltf_buffers.c */

/* What a "data:" URI holds, or else the file that it names. Free it with the host. */
trl_status gltf_read_uri(const gltf_copy *copy, const char *uri, file_bytes *contents,
                         trl_error *error);

/* The bytes of the buffer view whose index `user` has under "bufferView". The copy owns them. */
trl_status gltf_view_bytes(gltf_copy *copy, const json_t *user, file_bytes *bytes,
                           trl_error *error);

/* gltf_meshopt.c. `compression` is the extension's object. Free `decoded` with the host either
 * way. */
bool gltf_meshopt_can_decode(const json_t *compression, file_bytes encoded);
trl_status gltf_meshopt_decode(const trl_host *host, const json_t *compression, file_bytes encoded,
                               file_bytes *decoded, trl_error *error);

/* gltf_accessors.c */

/* Elements that follow each other in copy->words. */
typedef struct gltf_run {
    size_t first_word;
    size_t count;
    size_t components; /* words in each element */
} gltf_run;

/* Appends room for the elements, which is not zeroed. */
trl_status gltf_new_run(gltf_copy *copy, size_t count, size_t components, gltf_run *run,
                        trl_error *error);

/* Appends an accessor's values: indices if they are scalars, and otherwise reals. */
trl_status gltf_read_accessor(gltf_copy *copy, const json_t *accessor, gltf_run *run,
                              trl_error *error);

/* 1 for SCALAR, 2 to 4 for a vector, and otherwise 0. */
size_t gltf_components(const json_t *accessor);

/* Turns the whole numbers in a run of reals into fractions, if the accessor is normalised. */
void gltf_normalise(gltf_copy *copy, const json_t *accessor, gltf_run run);

/* gltf_textures.c */

#define SPECULAR_GLOSSINESS "KHR_materials_pbrSpecularGlossiness"

enum { GLTF_COLOUR_MAP, GLTF_NORMAL_MAP, GLTF_SURFACE_MAP, GLTF_MAPS };

/* A material's reference to one of its maps. The surface map is of roughness and metal, or of
 * specular colour and glossiness. */
const json_t *gltf_map(const json_t *material, int map);

/* A vertex has one pair of coordinates, so those of the first map hold for all. */
const json_t *gltf_first_map(const json_t *material);

/* The n of the TEXCOORD_n that a map uses. */
size_t gltf_uv_set(const json_t *map);

/* Free the pixels with the host. */
trl_status gltf_read_map(gltf_copy *copy, const json_t *map, trl_image *image, trl_error *error);

/* gltf_plain.c: building the copy. */

trl_status gltf_plain_start(gltf_copy *copy, trl_error *error);

/* Sets copy->text. */
trl_status gltf_plain_finish(gltf_copy *copy, trl_error *error);

/* Appends `item` to one of the copy's top-level lists, and the item's index to `indices`, or sets
 * that under `key` in `user`. Both take the reference to `item`, and fail if it is NULL. */
trl_status gltf_plain_append(gltf_copy *copy, const char *list, json_t *item, json_t *indices,
                             trl_error *error);
trl_status gltf_plain_set(gltf_copy *copy, const char *list, json_t *item, json_t *user,
                          const char *key, trl_error *error);

/* Makes an accessor of the run, and sets its index under `key` in `user`. */
trl_status gltf_plain_set_run(gltf_copy *copy, gltf_run run, json_t *user, const char *key,
                              trl_error *error);

/* So that what the file shares is copied once. The first notes the index that `user` has under
 * `key` as that of the copy of `original`. The second gives it to another user, if it was noted. */
void gltf_plain_remember(gltf_copy *copy, const json_t *original, const json_t *user,
                         const char *key);
bool gltf_plain_recall(const gltf_copy *copy, const json_t *original, json_t *user,
                       const char *key);

/* The file's material that has this name in the copy. */
const json_t *gltf_material(const gltf_copy *copy, const char *plain_name);

/* gltf_draco.c: fills in a plain primitive's "indices", and those of its "attributes" that `names`
 * lists. That is an object, from each one's name in the copy to its name in the file. */
trl_status gltf_copy_draco(gltf_copy *copy, const json_t *primitive, json_t *names, json_t *plain,
                           trl_error *error);

/* gltf_meshes.c */

/* Gives a plain node the copy of `mesh`, unless that has no triangles. */
trl_status gltf_copy_mesh(gltf_copy *copy, const json_t *mesh, json_t *plain_node,
                          trl_error *error);

/* Makes the last run in copy->words an attribute of a plain primitive. */
trl_status gltf_set_attribute(gltf_copy *copy, gltf_run run, json_t *plain_primitive,
                              const char *name, trl_error *error);

/* gltf_instances.c: if the file's node has EXT_mesh_gpu_instancing, moves the plain node's mesh to
 * a new child for each instance. */
trl_status gltf_expand_instances(gltf_copy *copy, const json_t *node, json_t *plain_node,
                                 trl_error *error);

/* gltf_nodes.c: copies the nodes of the file's scene, and all that they use. */
trl_status gltf_copy_scene(gltf_copy *copy, trl_error *error);

#endif
