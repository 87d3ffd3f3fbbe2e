#include "io/models/write.h"

#include "base/maths.h"
#include "io/common/paths.h"
#include "io/models/gltf_format.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* The order of a GLB's buffer views, and of its accessors. */
enum { POSITIONS, INDICES };

/* Both formats have Y up. Subtracting from 0 keeps a minus sign off a zero. */
static void vertex_with_y_up(const trl_collider *mesh, size_t index, float to[3]) {
    const float *vertex = mesh->vertices[index];
    to[0] = vertex[0];
    to[1] = vertex[2];
    to[2] = 0 - vertex[1];
}

static void write_obj(FILE *stream, const trl_collider *mesh, const double at[2]) {
    fprintf(stream, "# Ground from Terrella, in metres: X east, Y up, Z south\n");
    fprintf(stream, "# at %.9f %.9f\n", at[0], at[1]);
    fprintf(stream, "# origin %.4f %.4f %.4f\n", mesh->origin[0], mesh->origin[1], mesh->origin[2]);
    fprintf(stream, "# error %.4f\n", mesh->error + ROUND_UP_AT_4_DECIMALS);
    for (size_t k = 0; k < mesh->vertex_count; k++) {
        float vertex[3];
        vertex_with_y_up(mesh, k, vertex);
        fprintf(stream, "v %.9g %.9g %.9g\n", vertex[0], vertex[1], vertex[2]);
    }
    /* OBJ counts vertices from 1. */
    for (size_t k = 0; k < mesh->index_count; k += 3)
        fprintf(stream, "f %u %u %u\n", mesh->indices[k] + 1, mesh->indices[k + 1] + 1,
                mesh->indices[k + 2] + 1);
}

static size_t position_bytes(const trl_collider *mesh) {
    return mesh->vertex_count * sizeof *mesh->vertices;
}

static size_t index_bytes(const trl_collider *mesh) {
    return mesh->index_count * sizeof *mesh->indices;
}

static box bounds_of(const trl_collider *mesh) {
    box bounds = box_empty();
    for (size_t k = 0; k < mesh->vertex_count; k++) {
        float vertex[3];
        vertex_with_y_up(mesh, k, vertex);
        box_include(&bounds, vector_of_floats(vertex));
    }
    return bounds;
}

static json_t *json_of_vector(vector v) {
    return json_pack("[fff]", v.x, v.y, v.z);
}

/* The caller frees it. NULL if out of memory. In a format of json_pack, "s" is a key or a string,
 * "i" and "I" are integers, "f" is a real, and "o" is a value that it takes over. */
static char *glb_json(const trl_collider *mesh, const double at[2]) {
    box bounds = bounds_of(mesh);
    json_int_t positions_size = (json_int_t)position_bytes(mesh);
    json_int_t indices_size = (json_int_t)index_bytes(mesh);
    /* clang-format off */
    json_t *extras = json_pack("{s[ff] so sf}",
        "at", at[0], at[1],
        "origin", json_of_vector(vector_of(mesh->origin)),
        "error", mesh->error);
    json_t *primitive = json_pack("{s{si} si}",
        "attributes", "POSITION", POSITIONS,
        "indices", INDICES);
    json_t *views = json_pack("[{si sI si} {si sI sI si}]",
        "buffer", 0, "byteLength", positions_size, "target", GLTF_VERTEX_BUFFER,
        "buffer", 0, "byteOffset", positions_size, "byteLength", indices_size,
        "target", GLTF_INDEX_BUFFER);
    json_t *positions = json_pack("{si si sI ss so so}",
        "bufferView", POSITIONS,
        "componentType", GLTF_FLOAT,
        "count", (json_int_t)mesh->vertex_count,
        "type", "VEC3",
        "min", json_of_vector(bounds.low),
        "max", json_of_vector(bounds.high));
    json_t *indices = json_pack("{si si sI ss}",
        "bufferView", INDICES,
        "componentType", GLTF_UNSIGNED_INT,
        "count", (json_int_t)mesh->index_count,
        "type", "SCALAR");
    json_t *root = json_pack("{so si s[o] s[o] s[o] s[o] so s[oo]}",
        "asset", json_pack("{ss ss so}", "version", "2.0", "generator", "Terrella",
                           "extras", extras),
        "scene", 0,
        "scenes", json_pack("{s[i]}", "nodes", 0),
        "nodes", json_pack("{si ss}", "mesh", 0, "name", "ground"),
        "meshes", json_pack("{s[o]}", "primitives", primitive),
        "buffers", json_pack("{sI}", "byteLength", positions_size + indices_size),
        "bufferViews", views,
        "accessors", positions, indices);
    /* clang-format on */
    char *text = root ? json_dumps(root, JSON_COMPACT) : NULL;
    json_decref(root);
    return text;
}

static trl_status write_glb(FILE *stream, const trl_collider *mesh, const double at[2],
                            trl_error *error) {
    if (!mesh->index_count)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "all of that ground is in a hole, and a GLB file cannot be empty");
    char *json = glb_json(mesh, at);
    if (!json)
        return FAIL_MEMORY(error);
    uint32_t json_size = divide_up(strlen(json), GLB_CHUNK_ALIGNMENT) * GLB_CHUNK_ALIGNMENT;
    uint32_t binary_size = (uint32_t)(position_bytes(mesh) + index_bytes(mesh));
    uint32_t headers_size = sizeof(glb_header) + 2 * sizeof(glb_chunk_header);
    glb_header header = {GLB_MAGIC, GLB_VERSION, headers_size + json_size + binary_size};
    fwrite(&header, sizeof header, 1, stream);

    /* The JSON is padded with spaces. */
    glb_chunk_header json_chunk = {json_size, GLB_JSON_CHUNK};
    fwrite(&json_chunk, sizeof json_chunk, 1, stream);
    fprintf(stream, "%-*s", (int)json_size, json);
    free(json);

    glb_chunk_header binary_chunk = {binary_size, GLB_BINARY_CHUNK};
    fwrite(&binary_chunk, sizeof binary_chunk, 1, stream);
    for (size_t k = 0; k < mesh->vertex_count; k++) {
        float vertex[3];
        vertex_with_y_up(mesh, k, vertex);
        fwrite(vertex, sizeof vertex, 1, stream);
    }
    fwrite(mesh->indices, sizeof *mesh->indices, mesh->index_count, stream);
    return TRL_OK;
}

trl_status write_ground_mesh(const char *name, const trl_collider *mesh, const double at[2],
                             trl_error *error) {
    whole_file file;
    TRY(whole_file_open(&file, name, WHOLE_FILE_OUTPUT, error));
    trl_status status = TRL_OK;
    if (has_ending(name, ".glb"))
        status = write_glb(file.stream, mesh, at, error);
    else
        write_obj(file.stream, mesh, at);
    return whole_file_close(&file, status, error);
}
