/* Building the JSON of a glTF file's plain copy. */
#include "io/models/gltf.h"
#include "io/models/gltf_format.h"

#include <stdlib.h>

#define IDENTITY_SIZE 48

/* Assimp numbers materials its own way, so each is named by its index in the file, as in "#2". */
static trl_status list_materials(const gltf_copy *copy, trl_error *error) {
    const json_t *materials = json_object_get(copy->root, "materials");
    for (size_t k = 0; k < json_array_size(materials); k++) {
        if (!json_is_object(json_array_get(materials, k)))
            return FAIL(error, TRL_ERROR_FORMAT, "material %zu is not an object", k);
        json_t *named = json_pack("{so}", "name", json_sprintf("#%u", (unsigned)k));
        if (json_array_append_new(json_object_get(copy->plain, "materials"), named) != 0)
            return FAIL_MEMORY(error);
    }
    return TRL_OK;
}

const json_t *gltf_material(const gltf_copy *copy, const char *plain_name) {
    if (plain_name[0] != '#')
        return NULL;
    size_t index = strtoul(plain_name + 1, NULL, 10);
    return json_array_get(json_object_get(copy->root, "materials"), index);
}

trl_status gltf_plain_start(gltf_copy *copy, trl_error *error) {
    copy->plain =
        json_pack("{s{ss} si s[] s[] s[] s[] s[] s[] s[]}", "asset", "version", "2.0", "scene", 0,
                  "scenes", "nodes", "meshes", "materials", "accessors", "bufferViews", "buffers");
    copy->copied = json_object();
    if (!copy->plain || !copy->copied)
        return FAIL_MEMORY(error);
    return list_materials(copy, error);
}

trl_status gltf_plain_finish(gltf_copy *copy, trl_error *error) {
    if (!json_array_size(json_object_get(copy->plain, "meshes")))
        return FAIL(error, TRL_ERROR_FORMAT, "it is empty: it has no triangles");
    size_t size = copy->words.count * sizeof(gltf_word);
    json_t *buffer = json_pack("{ss sI}", "uri", PLAIN_BUFFER, "byteLength", (json_int_t)size);
    if (json_array_append_new(json_object_get(copy->plain, "buffers"), buffer) != 0)
        return FAIL_MEMORY(error);
    copy->text = json_dumps(copy->plain, JSON_COMPACT);
    return copy->text ? TRL_OK : FAIL_MEMORY(error);
}

/* Gives the item's index, or NULL on failure. */
static json_t *add_item(const gltf_copy *copy, const char *list, json_t *item) {
    json_t *items = json_object_get(copy->plain, list);
    if (json_array_append_new(items, item) != 0)
        return NULL;
    return json_integer((json_int_t)json_array_size(items) - 1);
}

trl_status gltf_plain_append(gltf_copy *copy, const char *list, json_t *item, json_t *indices,
                             trl_error *error) {
    if (json_array_append_new(indices, add_item(copy, list, item)) != 0)
        return FAIL_MEMORY(error);
    return TRL_OK;
}

trl_status gltf_plain_set(gltf_copy *copy, const char *list, json_t *item, json_t *user,
                          const char *key, trl_error *error) {
    if (json_object_set_new(user, key, add_item(copy, list, item)) != 0)
        return FAIL_MEMORY(error);
    return TRL_OK;
}

trl_status gltf_plain_set_run(gltf_copy *copy, gltf_run run, json_t *user, const char *key,
                              trl_error *error) {
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    int type = run.components == 1 ? GLTF_UNSIGNED_INT : GLTF_FLOAT;
    json_t *accessor = json_pack("{si sI ss}", "componentType", type, "count",
                                 (json_int_t)run.count, "type", shapes[run.components - 1]);
    TRY(gltf_plain_set(copy, "accessors", accessor, user, key, error));
    size_t start = run.first_word * sizeof(gltf_word);
    size_t size = run.count * run.components * sizeof(gltf_word);
    json_t *view = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)start,
                             "byteLength", (json_int_t)size);
    return gltf_plain_set(copy, "bufferViews", view, accessor, "bufferView", error);
}

/* Under another key the same accessor may be copied in another way, so the key counts too. */
static void identify(const json_t *original, const char *key, char identity[IDENTITY_SIZE]) {
    snprintf(identity, IDENTITY_SIZE, "%p %s", (const void *)original, key);
}

/* If this fails, the thing is only copied again. */
void gltf_plain_remember(gltf_copy *copy, const json_t *original, const json_t *user,
                         const char *key) {
    char identity[IDENTITY_SIZE];
    identify(original, key, identity);
    json_object_set(copy->copied, identity, json_object_get(user, key));
}

bool gltf_plain_recall(const gltf_copy *copy, const json_t *original, json_t *user,
                       const char *key) {
    char identity[IDENTITY_SIZE];
    identify(original, key, identity);
    return json_object_set(user, key, json_object_get(copy->copied, identity)) == 0;
}
