/* Reading the numbers that glTF's accessors point to, from whichever buffer holds them. */
#include "base/maths.h"
#include "io/common/text.h"
#include "io/gdal/functions.h"
#include "io/models/gltf.h"
#include "io/models/gltf_format.h"

#include <string.h>

#define PAST_THE_END "an accessor runs past the end of its buffer, which may be truncated"

static trl_status decode_data_uri(const trl_host *host, const char *uri, file_bytes *decoded,
                                  trl_error *error) {
    TRY(gdal_load(error));
    const char *comma = strchr(uri, ',');
    decoded->bytes = (uint8_t *)host_string(host, comma ? comma + 1 : "");
    if (!decoded->bytes)
        return FAIL_MEMORY(error);
    decoded->size = (size_t)gdal.CPLBase64DecodeInPlace(decoded->bytes);
    return TRL_OK;
}

static trl_status load_buffer(const gltf_copy *copy, const json_t *buffer, file_bytes *loaded,
                              trl_error *error) {
    const char *uri = json_string_value(json_object_get(buffer, "uri"));
    if (!uri)
        return FAIL(error, TRL_ERROR_FORMAT, "a buffer has no data");
    if (starts_with(uri, "data:"))
        return decode_data_uri(copy->host, uri, loaded, error);
    char path[PATH_SIZE];
    TRY(model_neighbour(copy->name, uri, path, error));
    TRY(file_read(copy->host, path, MAX_MODEL_FILE, loaded, error));
    size_t stated_size = gltf_size(buffer, "byteLength");
    if (loaded->size < stated_size)
        return FAIL(error, TRL_ERROR_FORMAT, "%s is truncated: it has %zu of its %zu bytes", path,
                    loaded->size, stated_size);
    return TRL_OK;
}

/* All of the buffer that a view is of. It is loaded at its first use, and the copy owns it. */
static trl_status buffer_of(gltf_copy *copy, const json_t *view, file_bytes *bytes,
                            trl_error *error) {
    const json_t *buffer = gltf_follow(copy, view, "buffer", "buffers");
    size_t index = gltf_size(view, "buffer");
    if (!buffer || index >= copy->buffers.count)
        return FAIL(error, TRL_ERROR_FORMAT, "an accessor names no buffer");
    if (index == 0 && copy->binary.bytes) {
        *bytes = copy->binary;
        return TRL_OK;
    }
    file_bytes *loaded = &copy->buffers.items[index];
    if (!loaded->bytes)
        TRY(load_buffer(copy, buffer, loaded, error));
    *bytes = *loaded;
    return TRL_OK;
}

static size_t first_byte(const json_t *accessor, const json_t *view) {
    return gltf_size(view, "byteOffset") + gltf_size(accessor, "byteOffset");
}

/* 0 for a type that no attribute may have. */
static size_t bytes_of_component(size_t type) {
    switch (type) {
    case GLTF_BYTE:
    case GLTF_UNSIGNED_BYTE:
        return 1;
    case GLTF_SHORT:
    case GLTF_UNSIGNED_SHORT:
        return 2;
    case GLTF_FLOAT:
        return 4;
    default:
        return 0;
    }
}

static size_t bytes_of_index(size_t type) {
    if (type == GLTF_UNSIGNED_INT)
        return 4;
    return type == GLTF_UNSIGNED_SHORT ? 2 : 1;
}

/* 0 unless the accessor's type is VEC2, VEC3 or VEC4. */
static size_t components_of(const json_t *accessor) {
    const char *shape = json_string_value(json_object_get(accessor, "type"));
    if (!shape || !starts_with(shape, "VEC") || shape[3] < '2' || shape[3] > '4')
        return 0;
    return (size_t)(shape[3] - '0');
}

/* A normalised integer is a fraction of its type's greatest value. */
static float from_integer(int value, int greatest, bool is_normalised) {
    return is_normalised ? MAX((float)value / (float)greatest, -1) : (float)value;
}

static float read_component(const uint8_t *bytes, size_t type, bool is_normalised) {
    union {
        int8_t int8;
        uint8_t uint8;
        int16_t int16;
        uint16_t uint16;
        float real;
    } value = {.real = 0};
    memcpy(&value, bytes, bytes_of_component(type));
    switch (type) {
    case GLTF_BYTE:
        return from_integer(value.int8, INT8_MAX, is_normalised);
    case GLTF_UNSIGNED_BYTE:
        return from_integer(value.uint8, UINT8_MAX, is_normalised);
    case GLTF_SHORT:
        return from_integer(value.int16, INT16_MAX, is_normalised);
    case GLTF_UNSIGNED_SHORT:
        return from_integer(value.uint16, UINT16_MAX, is_normalised);
    default:
        return value.real;
    }
}

trl_status gltf_read_vectors(gltf_copy *copy, const json_t *accessor, size_t *components,
                             trl_error *error) {
    size_t type = gltf_size(accessor, "componentType");
    size_t component_bytes = bytes_of_component(type);
    *components = components_of(accessor);
    if (!*components || !component_bytes)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "an attribute's accessor has a type that glTF does not allow");
    if (json_object_get(accessor, "sparse"))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "sparse accessors of integers or of instances are not supported");
    const json_t *view = gltf_follow(copy, accessor, "bufferView", "bufferViews");
    file_bytes buffer;
    TRY(buffer_of(copy, view, &buffer, error));

    size_t count = gltf_size(accessor, "count");
    size_t vector_bytes = component_bytes * *components;
    size_t stride = MAX(gltf_size(view, "byteStride"), vector_bytes);
    size_t start = first_byte(accessor, view);
    if (!count || start + (count - 1) * stride + vector_bytes > buffer.size)
        return FAIL(error, TRL_ERROR_FORMAT, PAST_THE_END);
    if (!ARRAY_RESERVE(copy->host, &copy->floats, copy->floats.count + count * *components))
        return FAIL_MEMORY(error);

    bool is_normalised = json_is_true(json_object_get(accessor, "normalized"));
    for (size_t k = 0; k < count; k++) {
        const uint8_t *element = buffer.bytes + start + k * stride;
        for (size_t c = 0; c < *components; c++)
            copy->floats.items[copy->floats.count++] =
                read_component(element + c * component_bytes, type, is_normalised);
    }
    return TRL_OK;
}

/* Assimp drops the triangles that name a vertex which is not there, and says nothing. */
trl_status gltf_check_indices(gltf_copy *copy, const json_t *primitive, trl_error *error) {
    const json_t *attributes = json_object_get(primitive, "attributes");
    const json_t *positions = gltf_follow(copy, attributes, "POSITION", "accessors");
    const json_t *indices = gltf_follow(copy, primitive, "indices", "accessors");
    const json_t *view = gltf_follow(copy, indices, "bufferView", "bufferViews");
    if (!positions || !view)
        return TRL_OK;
    file_bytes buffer;
    TRY(buffer_of(copy, view, &buffer, error));

    size_t index_bytes = bytes_of_index(gltf_size(indices, "componentType"));
    size_t start = first_byte(indices, view);
    size_t end = start + gltf_size(indices, "count") * index_bytes;
    if (end > buffer.size)
        return FAIL(error, TRL_ERROR_FORMAT, PAST_THE_END);
    size_t vertex_count = gltf_size(positions, "count");
    for (size_t at = start; at < end; at += index_bytes) {
        uint32_t index = 0;
        memcpy(&index, buffer.bytes + at, index_bytes);
        if (index >= vertex_count)
            return FAIL(error, TRL_ERROR_FORMAT, "a mesh of %zu vertices has the index %u",
                        vertex_count, index);
    }
    return TRL_OK;
}
