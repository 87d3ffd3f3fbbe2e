/* The bytes of glTF's buffers and buffer views, wherever they are kept. */
#include "io/common/text.h"
#include "io/models/gltf.h"

#include <string.h>

#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz" DIGITS "+/"
#define BASE64_DIGIT_BITS 6
#define BYTE_BITS 8
#define NOT_A_DIGIT UINT8_MAX

/* GDAL could do this, but it takes longer to load than most models take to read. */
static size_t decode_base64(const char *text, uint8_t *bytes) {
    uint8_t values[UINT8_MAX + 1];
    memset(values, NOT_A_DIGIT, sizeof values);
    for (uint8_t k = 0; BASE64_DIGITS[k]; k++)
        values[(uint8_t)BASE64_DIGITS[k]] = k;
    size_t size = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    for (; *text; text++) {
        uint8_t value = values[(uint8_t)*text];
        if (value == NOT_A_DIGIT)
            continue;
        bits = bits << BASE64_DIGIT_BITS | value;
        bit_count += BASE64_DIGIT_BITS;
        if (bit_count >= BYTE_BITS) {
            bit_count -= BYTE_BITS;
            bytes[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    return size;
}

trl_status gltf_read_uri(const gltf_copy *copy, const char *uri, file_bytes *contents,
                         trl_error *error) {
    if (!starts_with(uri, "data:")) {
        char path[PATH_SIZE];
        TRY(model_neighbour(copy->name, uri, path, error));
        return file_read(copy->host, path, MAX_MODEL_FILE, contents, error);
    }
    const char *encoded = uri + strcspn(uri, ",");
    contents->bytes = NEW(copy->host, uint8_t, strlen(encoded) + 1);
    if (!contents->bytes)
        return FAIL_MEMORY(error);
    contents->size = decode_base64(encoded, contents->bytes);
    return TRL_OK;
}

static trl_status load_buffer(const gltf_copy *copy, const json_t *buffer, file_bytes *loaded,
                              trl_error *error) {
    const char *uri = gltf_text(buffer, "uri");
    if (!uri[0])
        return FAIL(error, TRL_ERROR_FORMAT, "a buffer has no data");
    TRY(gltf_read_uri(copy, uri, loaded, error));
    size_t stated_size = gltf_size(buffer, "byteLength");
    if (loaded->size < stated_size)
        return FAIL(error, TRL_ERROR_FORMAT, "%s is truncated: it has %zu of its %zu bytes",
                    starts_with(uri, "data:") ? "a buffer" : uri, loaded->size, stated_size);
    return TRL_OK;
}

/* `range` has a "buffer", a "byteOffset" and a "byteLength". */
static trl_status range_bytes(gltf_copy *copy, const json_t *range, file_bytes *bytes,
                              trl_error *error) {
    const json_t *buffer = gltf_follow(copy, range, "buffer", "buffers");
    if (!buffer)
        return FAIL(error, TRL_ERROR_FORMAT, "a buffer view names no buffer");
    size_t index = gltf_size(range, "buffer");
    /* A GLB's binary chunk is its first buffer, unless that names a file. */
    bool is_binary_chunk = index == 0 && copy->binary.bytes && !json_object_get(buffer, "uri");
    file_bytes *whole = is_binary_chunk ? &copy->binary : &copy->buffers.items[index];
    if (!whole->bytes)
        TRY(load_buffer(copy, buffer, whole, error));

    size_t start = gltf_size(range, "byteOffset");
    size_t size = gltf_size(range, "byteLength");
    if (start + size > whole->size)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "a buffer view runs past the end of its buffer, which may be truncated");
    *bytes = (file_bytes){whole->bytes + start, size};
    return TRL_OK;
}

static trl_status decode_view(gltf_copy *copy, const json_t *compression, file_bytes encoded,
                              file_bytes *decoded, trl_error *error) {
    copy->decoded_size += gltf_size(compression, "count") * gltf_size(compression, "byteStride");
    if (copy->decoded_size > MAX_MODEL_FILE)
        return FAIL(error, TRL_ERROR_LIMIT, "it unpacks to more than the limit of %zu MiB",
                    MAX_MODEL_FILE / MEBIBYTE);
    return gltf_meshopt_decode(copy->host, compression, encoded, decoded, error);
}

trl_status gltf_view_bytes(gltf_copy *copy, const json_t *user, file_bytes *bytes,
                           trl_error *error) {
    const json_t *view = gltf_follow(copy, user, "bufferView", "bufferViews");
    if (!view)
        return FAIL(error, TRL_ERROR_FORMAT, "an accessor or an image has no data");
    const json_t *compression = gltf_extension(view, "KHR_meshopt_compression");
    if (!compression)
        compression = gltf_extension(view, "EXT_meshopt_compression");
    if (!compression)
        return range_bytes(copy, view, bytes, error);

    file_bytes *decoded = &copy->decoded_views.items[gltf_size(user, "bufferView")];
    if (!decoded->bytes) {
        file_bytes encoded;
        TRY(range_bytes(copy, compression, &encoded, error));
        /* The view's own buffer is a fallback, which need not be there. */
        if (!gltf_meshopt_can_decode(compression, encoded) &&
            range_bytes(copy, view, bytes, NULL) == TRL_OK)
            return TRL_OK;
        TRY(decode_view(copy, compression, encoded, decoded, error));
    }
    *bytes = *decoded;
    return TRL_OK;
}
