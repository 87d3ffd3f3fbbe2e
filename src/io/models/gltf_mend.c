#include "io/gdal/functions.h"
#include "io/models/model.h"

#include <string.h>

#define GLTF_FLOAT 5126
#define MOST_GPU_INSTANCES 100000
#define PAST_THE_END "an accessor runs past the end of its buffer, which may be truncated"

static size_t size_in(const json_t *object, const char *key) {
    json_int_t value = json_integer_value(json_object_get(object, key));
    return value < 0 || value > (json_int_t)MAX_MODEL_FILE ? MAX_MODEL_FILE : (size_t)value;
}

static json_t *item_of(const gltf_copy *g, const char *list, const json_t *index) {
    return json_is_integer(index)
               ? json_array_get(json_object_get(g->root, list), (size_t)json_integer_value(index))
               : NULL;
}

static trl_status parse(gltf_copy *g, trl_error *error) {
    const uint8_t *text = g->file.bytes;
    size_t size = g->file.size;
    if (size >= 20 && memcmp(text, "glTF", 4) == 0) {
        uint32_t header[5];
        memcpy(header, text, sizeof header);
        if (header[2] > size || header[3] > size - 20)
            return FAIL(error, TRL_ERROR_FORMAT, "it is truncated");
        size_t after = (size_t)header[3] + 28;
        if (after < size)
            g->binary = (file_bytes){g->file.bytes + after, size - after};
        text += 20, size = header[3];
    }
    if (size >= 3 && memcmp(text, BYTE_ORDER_MARK, 3) == 0)
        text += 3, size -= 3;
    json_error_t why;
    g->root = json_loadb((const char *)text, size, JSON_DISABLE_EOF_CHECK, &why);
    return json_is_object(g->root)
               ? TRL_OK
               : FAIL(error, TRL_ERROR_FORMAT, "it is not glTF: line %d: %s", why.line, why.text);
}

static trl_status load_buffer(gltf_copy *g, json_t *buffer, file_bytes *loaded, trl_error *error) {
    const char *uri = json_string_value(json_object_get(buffer, "uri"));
    if (!uri)
        return FAIL(error, TRL_ERROR_FORMAT, "a buffer has no data");
    if (strncmp(uri, "data:", 5) == 0) {
        TRY(gdal_load(error));
        loaded->bytes =
            (uint8_t *)host_string(g->host, strchr(uri, ',') ? strchr(uri, ',') + 1 : "");
        if (loaded->bytes)
            loaded->size = (size_t)gdal.CPLBase64DecodeInPlace(loaded->bytes);
        return loaded->bytes ? TRL_OK : FAIL_MEMORY(error);
    }
    char path[PATH_SIZE];
    TRY(model_neighbour(g->name, uri, path, error));
    TRY(file_read(g->host, path, MAX_MODEL_FILE, loaded, error));
    return loaded->size >= size_in(buffer, "byteLength")
               ? TRL_OK
               : FAIL(error, TRL_ERROR_FORMAT, "%s is truncated: it has %zu of its %zu bytes", path,
                      loaded->size, size_in(buffer, "byteLength"));
}

static trl_status buffer_of(gltf_copy *g, const json_t *view, file_bytes *bytes, trl_error *error) {
    json_t *buffer = item_of(g, "buffers", json_object_get(view, "buffer"));
    size_t index = size_in(view, "buffer");
    if (!buffer || index >= g->buffers.count)
        return FAIL(error, TRL_ERROR_FORMAT, "an accessor names no buffer");
    bool in_file = index == 0 && g->binary.bytes;
    if (!in_file && !g->buffers.items[index].bytes)
        TRY(load_buffer(g, buffer, &g->buffers.items[index], error));
    *bytes = in_file ? g->binary : g->buffers.items[index];
    return TRL_OK;
}

static float component(const uint8_t *at, size_t type, bool normalised) {
    union {
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        float f;
    } v;
    memcpy(&v, at, type == GLTF_FLOAT ? 4 : type >= 5122 ? 2 : 1);
    if (type == GLTF_FLOAT)
        return v.f;
    static const float greatest[] = {127, 255, 32767, 65535};
    float value = type == 5120   ? (float)v.i8
                  : type == 5121 ? (float)v.u8
                  : type == 5122 ? (float)v.i16
                                 : (float)v.u16;
    return normalised ? MAX(value / greatest[type - 5120], -1) : value;
}

/* Appends an accessor's values to g->floats. */
static trl_status read_accessor(gltf_copy *g, const json_t *accessor, size_t *width,
                                trl_error *error) {
    const char *shape = json_string_value(json_object_get(accessor, "type"));
    size_t type = size_in(accessor, "componentType"), count = size_in(accessor, "count");
    if (!shape || strncmp(shape, "VEC", 3) != 0 || shape[3] < '2' || shape[3] > '4' ||
        type < 5120 || (type > 5123 && type != GLTF_FLOAT))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "an attribute's accessor has a type that glTF does not allow");
    if (json_object_get(accessor, "sparse"))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "sparse accessors of integers or of instances are not supported");
    const json_t *view = item_of(g, "bufferViews", json_object_get(accessor, "bufferView"));
    file_bytes buffer;
    TRY(buffer_of(g, view, &buffer, error));
    *width = (size_t)(shape[3] - '0');
    size_t each = type == GLTF_FLOAT ? 4
                  : type >= 5122     ? 2
                                     : 1,
           stride = MAX(size_in(view, "byteStride"), each * *width);
    size_t start = size_in(view, "byteOffset") + size_in(accessor, "byteOffset");
    if (!count || start + (count - 1) * stride + each * *width > buffer.size)
        return FAIL(error, TRL_ERROR_FORMAT, PAST_THE_END);
    if (!ARRAY_RESERVE(g->host, &g->floats, g->floats.count + count * *width))
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < count * *width; k++)
        g->floats.items[g->floats.count++] =
            component(buffer.bytes + start + k / *width * stride + k % *width * each, type,
                      json_is_true(json_object_get(accessor, "normalized")));
    return TRL_OK;
}

static trl_status make_float(gltf_copy *g, json_t *accessor, trl_error *error) {
    if (!accessor || size_in(accessor, "componentType") == GLTF_FLOAT)
        return TRL_OK;
    size_t first = g->floats.count, width;
    TRY(read_accessor(g, accessor, &width, error));
    json_t *views = json_object_get(g->root, "bufferViews");
    int failed = json_object_set_new(accessor, "bufferView",
                                     json_integer((json_int_t)json_array_size(views))) |
                 json_object_set_new(accessor, "componentType", json_integer(GLTF_FLOAT));
    failed |=
        json_array_append_new(views, json_pack("{sIsIsI}", "buffer", (json_int_t)g->buffers.count,
                                               "byteOffset", (json_int_t)first * 4, "byteLength",
                                               (json_int_t)(g->floats.count - first) * 4));
    json_object_del(accessor, "byteOffset");
    json_object_del(accessor, "normalized");
    return failed ? FAIL_MEMORY(error) : TRL_OK;
}

/* Assimp drops the triangles that name a vertex which is not there, and says nothing. */
static trl_status check_indices(gltf_copy *g, const json_t *primitive, trl_error *error) {
    const json_t *positions =
                     item_of(g, "accessors",
                             json_object_get(json_object_get(primitive, "attributes"), "POSITION")),
                 *indices = item_of(g, "accessors", json_object_get(primitive, "indices")),
                 *view = item_of(g, "bufferViews", json_object_get(indices, "bufferView"));
    if (!positions || !view)
        return TRL_OK;
    file_bytes buffer;
    TRY(buffer_of(g, view, &buffer, error));
    size_t type = size_in(indices, "componentType"),
           each = type == 5125   ? 4
                  : type == 5123 ? 2
                                 : 1,
           start = size_in(view, "byteOffset") + size_in(indices, "byteOffset"),
           end = start + size_in(indices, "count") * each, vertices = size_in(positions, "count");
    if (end > buffer.size)
        return FAIL(error, TRL_ERROR_FORMAT, PAST_THE_END);
    for (size_t at = start; at < end; at += each) {
        uint32_t index = 0;
        memcpy(&index, buffer.bytes + at, each);
        if (index >= vertices)
            return FAIL(error, TRL_ERROR_FORMAT, "a mesh of %zu vertices has the index %u",
                        vertices, index);
    }
    return TRL_OK;
}

static trl_status mend_mesh(gltf_copy *g, const json_t *mesh, trl_error *error) {
    static const char *const used[] = {"POSITION",   "NORMAL",     "TEXCOORD_0", "TEXCOORD_1",
                                       "TEXCOORD_2", "TEXCOORD_3", "COLOR_0"};
    const json_t *primitives = json_object_get(mesh, "primitives");
    for (size_t k = 0; k < json_array_size(primitives); k++) {
        json_t *attributes = json_object_get(json_array_get(primitives, k), "attributes");
        json_object_del(attributes, "TANGENT");
        g->has_morphs |= json_object_del(json_array_get(primitives, k), "targets") == 0;
        TRY(check_indices(g, json_array_get(primitives, k), error));
        for (size_t a = 0; a < COUNT_OF(used); a++)
            TRY(make_float(g, item_of(g, "accessors", json_object_get(attributes, used[a])),
                           error));
    }
    return TRL_OK;
}

/* The new nodes start at `first`, and are made as they are needed. */
static trl_status set_on_instances(gltf_copy *g, json_t *node, size_t first, const json_t *accessor,
                                   const char *key, trl_error *error) {
    json_t *nodes = json_object_get(g->root, "nodes");
    size_t start = g->floats.count, width;
    if (first - g->own_nodes + size_in(accessor, "count") > MOST_GPU_INSTANCES)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "it has over the limit of %d instances; list them in a table instead",
                    MOST_GPU_INSTANCES);
    TRY(read_accessor(g, accessor, &width, error));
    int failed = 0;
    for (size_t k = 0; start + k * width < g->floats.count; k++) {
        if (first + k == json_array_size(nodes))
            failed |= json_array_append_new(
                          nodes, json_pack("{sO}", "mesh", json_object_get(node, "mesh"))) |
                      json_array_append_new(json_object_get(node, "children"),
                                            json_integer((json_int_t)first + (json_int_t)k));
        json_t *values = json_array();
        for (size_t c = 0; c < width; c++)
            failed |=
                json_array_append_new(values, json_real(g->floats.items[start + k * width + c]));
        failed |= json_object_set_new(json_array_get(nodes, first + k), key, values);
    }
    g->floats.count = start;
    return failed ? FAIL(error, TRL_ERROR_FORMAT, "an instance's %s is not a number", key) : TRL_OK;
}

static trl_status expand_instances(gltf_copy *g, json_t *node, trl_error *error) {
    static const char *const keys[][2] = {
        {"TRANSLATION", "translation"}, {"ROTATION", "rotation"}, {"SCALE", "scale"}};
    const json_t *attributes = json_object_get(
        json_object_get(json_object_get(node, "extensions"), "EXT_mesh_gpu_instancing"),
        "attributes");
    if (!attributes || !json_object_get(node, "mesh"))
        return TRL_OK;
    if (!json_is_array(json_object_get(node, "children")) &&
        json_object_set_new(node, "children", json_array()) != 0)
        return FAIL_MEMORY(error);
    size_t first = json_array_size(json_object_get(g->root, "nodes"));
    for (size_t k = 0; k < COUNT_OF(keys); k++)
        if (json_object_get(attributes, keys[k][0]))
            TRY(set_on_instances(g, node, first,
                                 item_of(g, "accessors", json_object_get(attributes, keys[k][0])),
                                 keys[k][1], error));
    if (json_array_size(json_object_get(g->root, "nodes")) > first)
        json_object_del(node, "mesh");
    json_object_del(node, "extensions");
    return TRL_OK;
}

/* None of these is used, and Assimp crashes on some that are valid. */
static void drop_unused(gltf_copy *g) {
    const json_t *nodes = json_object_get(g->root, "nodes");
    for (size_t k = 0; k < json_array_size(nodes); k++) {
        g->has_skins |= json_object_del(json_array_get(nodes, k), "skin") == 0;
        json_object_del(json_array_get(nodes, k), "camera");
    }
    json_object_del(g->root, "skins");
    json_object_del(g->root, "animations");
}

/* Assimp numbers materials its own way, so each one's name is made to begin with its place here. */
static trl_status number_materials(const gltf_copy *g, trl_error *error) {
    const json_t *materials = json_object_get(g->root, "materials");
    for (size_t k = 0; k < json_array_size(materials); k++) {
        const char *name = json_string_value(json_object_get(json_array_get(materials, k), "name"));
        if (json_object_set_new(json_array_get(materials, k), "name",
                                json_sprintf("#%zu %s", k, name ? name : "")) != 0)
            return FAIL(error, TRL_ERROR_FORMAT, "material %zu is not an object", k);
    }
    return TRL_OK;
}

trl_status gltf_mend(const trl_host *host, const char *name, gltf_copy *g, trl_error *error) {
    g->host = host, g->name = name;
    TRY(file_read(host, name, MAX_MODEL_FILE, &g->file, error));
    TRY(parse(g, error));
    TRY(gltf_check(host, g->root, error));
    json_object_del(g->root, "extensionsRequired");
    drop_unused(g);
    TRY(number_materials(g, error));
    json_t *buffers = json_object_get(g->root, "buffers"),
           *meshes = json_object_get(g->root, "meshes"), *nodes = json_object_get(g->root, "nodes");
    while (g->buffers.count < json_array_size(buffers))
        if (!ARRAY_PUSH(host, &g->buffers, (file_bytes){0}))
            return FAIL_MEMORY(error);
    if (json_object_get(json_array_get(buffers, 0), "uri"))
        g->binary = (file_bytes){0};
    if (g->binary.bytes)
        json_object_set_new(json_array_get(buffers, 0), "uri", json_string(GLB_BUFFER));
    for (size_t k = 0; k < json_array_size(meshes); k++)
        TRY(mend_mesh(g, json_array_get(meshes, k), error));
    g->own_nodes = json_array_size(nodes);
    for (size_t k = g->own_nodes; k-- > 0;)
        TRY(expand_instances(g, json_array_get(nodes, k), error));
    if (g->floats.count)
        json_array_append_new(buffers, json_pack("{sssI}", "uri", FLOAT_BUFFER, "byteLength",
                                                 (json_int_t)g->floats.count * 4));
    g->text = json_dumps(g->root, JSON_COMPACT);
    return g->text ? TRL_OK : FAIL_MEMORY(error);
}

void gltf_free(gltf_copy *g) {
    if (!g->host)
        return;
    json_decref(g->root);
    free(g->text);
    host_free(g->host, g->file.bytes);
    for (size_t k = 0; k < g->buffers.count; k++)
        host_free(g->host, g->buffers.items[k].bytes);
    ARRAY_FREE(g->host, &g->buffers);
    ARRAY_FREE(g->host, &g->floats);
}
