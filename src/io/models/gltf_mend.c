/* Opening a glTF or GLB file, and making its plain copy step by step. */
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
    if (header.version == 1)
        return FAIL(error, TRL_ERROR_FORMAT, "it is glTF 1; convert it to glTF 2");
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

static trl_status make_room_for_buffers(gltf_copy *copy, trl_error *error) {
    while (copy->buffers.count < json_array_size(json_object_get(copy->root, "buffers")))
        if (!ARRAY_PUSH(copy->host, &copy->buffers, (file_bytes){0}))
            return FAIL_MEMORY(error);
    while (copy->decoded_views.count < json_array_size(json_object_get(copy->root, "bufferViews")))
        if (!ARRAY_PUSH(copy->host, &copy->decoded_views, (file_bytes){0}))
            return FAIL_MEMORY(error);
    return TRL_OK;
}

trl_status gltf_mend(const trl_host *host, const char *name, gltf_copy *copy, trl_error *error) {
    copy->host = host;
    copy->name = name;
    TRY(file_read(host, name, MAX_MODEL_FILE, &copy->file, error));
    TRY(parse(copy, error));
    TRY(gltf_check(copy, error));
    TRY(make_room_for_buffers(copy, error));
    TRY(gltf_plain_start(copy, error));
    TRY(gltf_copy_scene(copy, error));
    return gltf_plain_finish(copy, error);
}

void gltf_free(gltf_copy *copy) {
    if (!copy->host)
        return;
    json_decref(copy->root);
    json_decref(copy->plain);
    json_decref(copy->copied);
    free(copy->text);
    host_free(copy->host, copy->file.bytes);
    for (size_t k = 0; k < copy->buffers.count; k++)
        host_free(copy->host, copy->buffers.items[k].bytes);
    for (size_t k = 0; k < copy->decoded_views.count; k++)
        host_free(copy->host, copy->decoded_views.items[k].bytes);
    ARRAY_FREE(copy->host, &copy->buffers);
    ARRAY_FREE(copy->host, &copy->decoded_views);
    ARRAY_FREE(copy->host, &copy->words);
}
