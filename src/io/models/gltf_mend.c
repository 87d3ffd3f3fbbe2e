/* Making the mended copy of a glTF or GLB file, step by step. */
#include "io/common/text.h"
#include "io/models/gltf.h"
#include "io/models/gltf_format.h"

#include <stdlib.h>
#include <string.h>

#define GLB_JSON_START (sizeof(glb_header) + sizeof(glb_chunk_header))

/* Finds the JSON, which is all of the file unless that is a GLB, and any binary chunk. */
static trl_status find_chunks(gltf_copy *copy, file_bytes *json, trl_error *error) {
    file_bytes file = copy->file;
    *json = file;
    if (file.size < GLB_JSON_START)
        return TRL_OK;
    glb_header header;
    glb_chunk_header chunk;
    memcpy(&header, file.bytes, sizeof header);
    memcpy(&chunk, file.bytes + sizeof header, sizeof chunk);
    if (header.magic != GLB_MAGIC)
        return TRL_OK;
    if (header.file_size > file.size || chunk.size > file.size - GLB_JSON_START)
        return FAIL(error, TRL_ERROR_FORMAT, "it is truncated");

    *json = (file_bytes){file.bytes + GLB_JSON_START, chunk.size};
    size_t binary_start = GLB_JSON_START + chunk.size + sizeof(glb_chunk_header);
    if (binary_start < file.size)
        copy->binary = (file_bytes){file.bytes + binary_start, file.size - binary_start};
    return TRL_OK;
}

static trl_status parse(gltf_copy *copy, trl_error *error) {
    file_bytes json;
    TRY(find_chunks(copy, &json, error));
    if (json.size >= BYTE_ORDER_MARK_SIZE && starts_with((char *)json.bytes, BYTE_ORDER_MARK)) {
        json.bytes += BYTE_ORDER_MARK_SIZE;
        json.size -= BYTE_ORDER_MARK_SIZE;
    }
    json_error_t why;
    copy->root = json_loadb((const char *)json.bytes, json.size, JSON_DISABLE_EOF_CHECK, &why);
    if (!json_is_object(copy->root))
        return FAIL(error, TRL_ERROR_FORMAT, "it is not glTF: line %d: %s", why.line, why.text);
    return TRL_OK;
}

/* Gives whether the key was there. */
static bool drop_key(json_t *object, const char *key) {
    return json_object_del(object, key) == 0;
}

/* None of these is used, and Assimp crashes on some that are valid. */
static void drop_unused(gltf_copy *copy) {
    const json_t *nodes = json_object_get(copy->root, "nodes");
    for (size_t k = 0; k < json_array_size(nodes); k++) {
        json_t *node = json_array_get(nodes, k);
        if (drop_key(node, "skin"))
            copy->has_skins = true;
        drop_key(node, "camera");
    }
    drop_key(copy->root, "skins");
    drop_key(copy->root, "animations");
    drop_key(copy->root, "extensionsRequired");
}

/* Assimp numbers materials its own way, so each one's name is made to begin with its index here, as
 * in "#2 bark". */
static trl_status number_materials(const gltf_copy *copy, trl_error *error) {
    const json_t *materials = json_object_get(copy->root, "materials");
    for (size_t k = 0; k < json_array_size(materials); k++) {
        json_t *material = json_array_get(materials, k);
        const char *name = json_string_value(json_object_get(material, "name"));
        json_t *numbered = json_sprintf("#%zu %s", k, name ? name : "");
        if (json_object_set_new(material, "name", numbered) != 0)
            return FAIL(error, TRL_ERROR_FORMAT, "material %zu is not an object", k);
    }
    return TRL_OK;
}

size_t gltf_material_index(const char *mended_name) {
    return mended_name[0] == '#' ? strtoul(mended_name + 1, NULL, 10) : SIZE_MAX;
}

const char *gltf_material_name(const char *mended_name) {
    const char *space = strchr(mended_name, ' ');
    return space ? space + 1 : mended_name;
}

static trl_status prepare_buffers(gltf_copy *copy, trl_error *error) {
    const json_t *buffers = json_object_get(copy->root, "buffers");
    while (copy->buffers.count < json_array_size(buffers))
        if (!ARRAY_PUSH(copy->host, &copy->buffers, (file_bytes){0}))
            return FAIL_MEMORY(error);
    /* A GLB's binary chunk is its first buffer, unless that names a file. */
    json_t *first = json_array_get(buffers, 0);
    if (json_object_get(first, "uri"))
        copy->binary = (file_bytes){0};
    if (copy->binary.bytes)
        json_object_set_new(first, "uri", json_string(GLB_BUFFER));
    return TRL_OK;
}

/* Points an accessor of integers at a copy of them in FLOAT_BUFFER, which will be the last. */
static trl_status convert_to_floats(gltf_copy *copy, json_t *accessor, trl_error *error) {
    if (!accessor || gltf_size(accessor, "componentType") == GLTF_FLOAT)
        return TRL_OK;
    size_t start = copy->floats.count * sizeof(float);
    size_t components;
    TRY(gltf_read_vectors(copy, accessor, &components, error));
    size_t size = copy->floats.count * sizeof(float) - start;

    json_t *views = json_object_get(copy->root, "bufferViews");
    json_int_t view_index = (json_int_t)json_array_size(views);
    json_t *view = json_pack("{sI sI sI}", "buffer", (json_int_t)copy->buffers.count, "byteOffset",
                             (json_int_t)start, "byteLength", (json_int_t)size);
    if (json_array_append_new(views, view) != 0 ||
        json_object_set_new(accessor, "bufferView", json_integer(view_index)) != 0 ||
        json_object_set_new(accessor, "componentType", json_integer(GLTF_FLOAT)) != 0)
        return FAIL_MEMORY(error);
    drop_key(accessor, "byteOffset");
    drop_key(accessor, "normalized");
    return TRL_OK;
}

static trl_status mend_primitive(gltf_copy *copy, json_t *primitive, trl_error *error) {
    static const char *const used[] = {"POSITION",   "NORMAL",     "TEXCOORD_0", "TEXCOORD_1",
                                       "TEXCOORD_2", "TEXCOORD_3", "COLOR_0"};
    json_t *attributes = json_object_get(primitive, "attributes");
    drop_key(attributes, "TANGENT");
    if (drop_key(primitive, "targets"))
        copy->has_morphs = true;
    TRY(gltf_check_indices(copy, primitive, error));
    for (size_t k = 0; k < COUNT_OF(used); k++)
        TRY(convert_to_floats(copy, gltf_follow(copy, attributes, used[k], "accessors"), error));
    return TRL_OK;
}

static trl_status mend_meshes(gltf_copy *copy, trl_error *error) {
    const json_t *meshes = json_object_get(copy->root, "meshes");
    for (size_t mesh = 0; mesh < json_array_size(meshes); mesh++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, mesh), "primitives");
        for (size_t k = 0; k < json_array_size(primitives); k++)
            TRY(mend_primitive(copy, json_array_get(primitives, k), error));
    }
    return TRL_OK;
}

static trl_status expand_all_instances(gltf_copy *copy, trl_error *error) {
    const json_t *nodes = json_object_get(copy->root, "nodes");
    copy->own_node_count = json_array_size(nodes);
    for (size_t left = copy->own_node_count; left > 0; left--)
        TRY(gltf_expand_instances(copy, json_array_get(nodes, left - 1), error));
    return TRL_OK;
}

static void list_float_buffer(const gltf_copy *copy) {
    size_t size = copy->floats.count * sizeof(float);
    if (!size)
        return;
    json_t *buffer = json_pack("{ss sI}", "uri", FLOAT_BUFFER, "byteLength", (json_int_t)size);
    json_array_append_new(json_object_get(copy->root, "buffers"), buffer);
}

trl_status gltf_mend(const trl_host *host, const char *name, gltf_copy *copy, trl_error *error) {
    copy->host = host;
    copy->name = name;
    TRY(file_read(host, name, MAX_MODEL_FILE, &copy->file, error));
    TRY(parse(copy, error));
    TRY(gltf_check(host, copy->root, error));
    drop_unused(copy);
    TRY(number_materials(copy, error));
    TRY(prepare_buffers(copy, error));
    TRY(mend_meshes(copy, error));
    TRY(expand_all_instances(copy, error));
    list_float_buffer(copy);
    copy->text = json_dumps(copy->root, JSON_COMPACT);
    return copy->text ? TRL_OK : FAIL_MEMORY(error);
}

void gltf_free(gltf_copy *copy) {
    if (!copy->host)
        return;
    json_decref(copy->root);
    free(copy->text);
    host_free(copy->host, copy->file.bytes);
    for (size_t k = 0; k < copy->buffers.count; k++)
        host_free(copy->host, copy->buffers.items[k].bytes);
    ARRAY_FREE(copy->host, &copy->buffers);
    ARRAY_FREE(copy->host, &copy->floats);
}
