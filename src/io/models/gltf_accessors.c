/* Reading the numbers that glTF's accessors point to. */
#include "base/maths.h"
#include "io/common/text.h"
#include "io/models/gltf.h"
#include "io/models/gltf_format.h"

#include <string.h>

#define BAD_TYPE "an accessor has a type that glTF does not allow there"

/* Elements as the file stores them. */
typedef struct stored_elements {
    size_t type; /* of each component */
    size_t components;
    size_t count;
    const uint8_t *first;
    size_t stride; /* bytes */
} stored_elements;

/* 0 for a type that glTF does not have. */
static size_t bytes_of_component(size_t type) {
    switch (type) {
    case GLTF_BYTE:
    case GLTF_UNSIGNED_BYTE:
        return 1;
    case GLTF_SHORT:
    case GLTF_UNSIGNED_SHORT:
        return 2;
    case GLTF_UNSIGNED_INT:
    case GLTF_FLOAT:
        return 4;
    default:
        return 0;
    }
}

size_t gltf_components(const json_t *accessor) {
    const char *shape = gltf_text(accessor, "type");
    if (strcmp(shape, "SCALAR") == 0)
        return 1;
    if (!starts_with(shape, "VEC") || shape[3] < '2' || shape[3] > '4')
        return 0;
    return (size_t)(shape[3] - '0');
}

/* Fills in `first` and `stride`. `source` has a "bufferView" and a "byteOffset". */
static trl_status locate(gltf_copy *copy, const json_t *source, stored_elements *stored,
                         trl_error *error) {
    size_t element_bytes = bytes_of_component(stored->type) * stored->components;
    if (!element_bytes || (stored->components == 1 && stored->type == GLTF_FLOAT))
        return FAIL(error, TRL_ERROR_FORMAT, BAD_TYPE);
    file_bytes bytes;
    TRY(gltf_view_bytes(copy, source, &bytes, error));
    const json_t *view = gltf_follow(copy, source, "bufferView", "bufferViews");
    stored->stride = MAX(gltf_size(view, "byteStride"), element_bytes);
    size_t start = gltf_size(source, "byteOffset");
    if (!stored->count || start + (stored->count - 1) * stored->stride + element_bytes > bytes.size)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "an accessor is empty, or runs past the end of its buffer view");
    stored->first = bytes.bytes + start;
    return TRL_OK;
}

static uint32_t read_unsigned(const uint8_t *bytes, size_t size) {
    if (size == 1)
        return bytes[0];
    if (size == 2) {
        uint16_t half;
        memcpy(&half, bytes, sizeof half);
        return half;
    }
    uint32_t whole;
    memcpy(&whole, bytes, sizeof whole);
    return whole;
}

static void read_element(const stored_elements *stored, size_t index, gltf_word *to) {
    size_t size = bytes_of_component(stored->type);
    const uint8_t *bytes = stored->first + index * stored->stride;
    for (size_t c = 0; c < stored->components; c++) {
        uint32_t bits = read_unsigned(bytes + c * size, size);
        if (stored->components == 1 || stored->type == GLTF_FLOAT)
            to[c].index = bits;
        else if (stored->type == GLTF_BYTE)
            to[c].real = (int8_t)bits;
        else if (stored->type == GLTF_SHORT)
            to[c].real = (int16_t)bits;
        else
            to[c].real = (float)bits;
    }
}

trl_status gltf_new_run(gltf_copy *copy, size_t count, size_t components, gltf_run *run,
                        trl_error *error) {
    size_t total = copy->words.count + count * components;
    if (total > MAX_MODEL_FILE / sizeof(gltf_word))
        return FAIL(error, TRL_ERROR_LIMIT, "it unpacks to more than the limit of %zu MiB",
                    MAX_MODEL_FILE / MEBIBYTE);
    if (!ARRAY_RESERVE(copy->host, &copy->words, total))
        return FAIL_MEMORY(error);
    *run = (gltf_run){copy->words.count, count, components};
    copy->words.count = total;
    return TRL_OK;
}

/* 0 for a type that cannot be normalised. */
static float greatest_value(size_t type) {
    switch (type) {
    case GLTF_BYTE:
        return INT8_MAX;
    case GLTF_UNSIGNED_BYTE:
        return UINT8_MAX;
    case GLTF_SHORT:
        return INT16_MAX;
    case GLTF_UNSIGNED_SHORT:
        return UINT16_MAX;
    default:
        return 0;
    }
}

void gltf_normalise(gltf_copy *copy, const json_t *accessor, gltf_run run) {
    float greatest = greatest_value(gltf_size(accessor, "componentType"));
    if (greatest == 0 || !json_is_true(json_object_get(accessor, "normalized")))
        return;
    gltf_word *words = copy->words.items + run.first_word;
    for (size_t k = 0; k < run.count * run.components; k++)
        words[k].real = MAX(words[k].real / greatest, -1);
}

/* A sparse accessor lists the elements that differ from its buffer view's, or from zero. */
static trl_status apply_sparse(gltf_copy *copy, const json_t *sparse, size_t type, gltf_run run,
                               trl_error *error) {
    const json_t *index_source = json_object_get(sparse, "indices");
    size_t count = gltf_size(sparse, "count");
    stored_elements indices = {
        .type = gltf_size(index_source, "componentType"), .components = 1, .count = count};
    stored_elements values = {.type = type, .components = run.components, .count = count};
    TRY(locate(copy, index_source, &indices, error));
    TRY(locate(copy, json_object_get(sparse, "values"), &values, error));
    for (size_t k = 0; k < count; k++) {
        gltf_word place;
        read_element(&indices, k, &place);
        if (place.index >= run.count)
            return FAIL(error, TRL_ERROR_FORMAT,
                        "a sparse accessor of %zu elements has the index %u", run.count,
                        place.index);
        read_element(&values, k, copy->words.items + run.first_word + place.index * run.components);
    }
    return TRL_OK;
}

static void read_all(const stored_elements *stored, gltf_word *to) {
    size_t element_bytes = stored->components * sizeof(gltf_word);
    if (!stored->first) {
        memset(to, 0, stored->count * element_bytes);
    } else if (stored->type == GLTF_FLOAT && stored->stride == element_bytes) {
        memcpy(to, stored->first, stored->count * element_bytes);
    } else {
        for (size_t k = 0; k < stored->count; k++)
            read_element(stored, k, to + k * stored->components);
    }
}

trl_status gltf_read_accessor(gltf_copy *copy, const json_t *accessor, gltf_run *run,
                              trl_error *error) {
    if (!accessor)
        return FAIL(error, TRL_ERROR_FORMAT, "it names an accessor that is not there");
    stored_elements stored = {.type = gltf_size(accessor, "componentType"),
                              .components = gltf_components(accessor),
                              .count = gltf_size(accessor, "count")};
    const json_t *sparse = json_object_get(accessor, "sparse");
    if (!stored.components)
        return FAIL(error, TRL_ERROR_FORMAT, BAD_TYPE);
    if (!sparse || !stored.count || json_object_get(accessor, "bufferView"))
        TRY(locate(copy, accessor, &stored, error));
    TRY(gltf_new_run(copy, stored.count, stored.components, run, error));
    read_all(&stored, copy->words.items + run->first_word);
    if (sparse)
        TRY(apply_sparse(copy, sparse, stored.type, *run, error));
    if (stored.components > 1)
        gltf_normalise(copy, accessor, *run);
    return TRL_OK;
}
