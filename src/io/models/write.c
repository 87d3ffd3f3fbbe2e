#include "io/models/write.h"

#include "base/colour.h"
#include "base/maths.h"
#include "io/common/paths.h"
#include "io/models/gltf_format.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* The order of each part's buffer views in a GLB, and of its accessors. */
enum { POSITIONS, INDICES, NORMALS, COLOURS, VIEWS_PER_PART };

#define TRIPLE_BYTES (3 * sizeof(float))

/* Both formats have Y up. Subtracting from 0 keeps a minus sign off a zero. */
static void turn_y_up(const float from[3], float to[3]) {
    to[0] = from[0];
    to[1] = from[2];
    to[2] = 0 - from[1];
}

/* `first` is the number of its first vertex. Colours follow positions, as most programs read them.
 */
static void write_obj_part(FILE *stream, const mesh_part *part, size_t first) {
    fprintf(stream, "o %s\n", part->name);
    float turned[3];
    for (size_t k = 0; k < part->vertex_count; k++) {
        const uint8_t *colour = part->colours[k];
        turn_y_up(part->positions[k], turned);
        fprintf(stream, "v %.9g %.9g %.9g %.3f %.3f %.3f\n", turned[0], turned[1], turned[2],
                colour[0] / 255.0, colour[1] / 255.0, colour[2] / 255.0);
    }
    for (size_t k = 0; k < part->vertex_count; k++) {
        turn_y_up(part->normals[k], turned);
        fprintf(stream, "vn %.5f %.5f %.5f\n", turned[0], turned[1], turned[2]);
    }
    for (size_t k = 0; k < part->index_count; k++) {
        size_t number = first + part->indices[k];
        fprintf(stream, "%s %zu//%zu%s", k % 3 ? "" : "f", number, number, k % 3 == 2 ? "\n" : "");
    }
}

static void write_obj(FILE *stream, const mesh_file *mesh) {
    const double *origin = mesh->ground->origin;
    fprintf(stream, "# Ground from Terrella, in metres: X east, Y up, Z south\n");
    fprintf(stream, "# at %.9f %.9f\n", mesh->at[0], mesh->at[1]);
    fprintf(stream, "# origin %.4f %.4f %.4f\n", origin[0], origin[1], origin[2]);
    fprintf(stream, "# error %.4f\n", mesh->ground->error + ROUND_UP_AT_4_DECIMALS);
    if (mesh->credit)
        fprintf(stream, "# credit %.*s\n", (int)strcspn(mesh->credit, "\r\n"), mesh->credit);
    /* OBJ counts vertices from 1. */
    for (size_t k = 0, first = 1; k < mesh->part_count; first += mesh->parts[k++].vertex_count)
        write_obj_part(stream, &mesh->parts[k], first);
}

static size_t view_bytes(const mesh_part *part, int view) {
    return view == INDICES ? part->index_count * sizeof *part->indices
                           : part->vertex_count * TRIPLE_BYTES;
}

static json_t *json_of_vector(vector v) {
    return json_pack("[fff]", v.x, v.y, v.z);
}

static int add_bounds(const mesh_part *part, json_t *accessor) {
    box bounds = box_empty();
    for (size_t k = 0; k < part->vertex_count; k++) {
        float vertex[3];
        turn_y_up(part->positions[k], vertex);
        box_include(&bounds, vector_of_floats(vertex));
    }
    return json_object_set_new(accessor, "min", json_of_vector(bounds.low)) |
           json_object_set_new(accessor, "max", json_of_vector(bounds.high));
}

static int append(json_t *root, const char *key, json_t *item) {
    return json_array_append_new(json_object_get(root, key), item);
}

/* Not 0 if out of memory. In a format of json_pack, "s" is a key or a string, "i" and "I" are
 * integers, "f" is a real, and "o" is a value that it takes over. */
static int add_part(json_t *root, const mesh_part *part, int number, size_t *offset) {
    int first = number * VIEWS_PER_PART;
    int failed = 0;
    /* clang-format off */
    for (int view = 0; view < VIEWS_PER_PART; view++) {
        bool is_index = view == INDICES;
        failed |= append(root, "bufferViews", json_pack("{si sI sI si}",
            "buffer", 0,
            "byteOffset", (json_int_t)*offset,
            "byteLength", (json_int_t)view_bytes(part, view),
            "target", is_index ? GLTF_INDEX_BUFFER : GLTF_VERTEX_BUFFER));
        json_t *accessor = json_pack("{si si sI ss}",
            "bufferView", first + view,
            "componentType", is_index ? GLTF_UNSIGNED_INT : GLTF_FLOAT,
            "count", (json_int_t)(is_index ? part->index_count : part->vertex_count),
            "type", is_index ? "SCALAR" : "VEC3");
        failed |= view == POSITIONS ? add_bounds(part, accessor) : 0;
        failed |= append(root, "accessors", accessor);
        *offset += view_bytes(part, view);
    }
    failed |= append(root, "meshes", json_pack("{s[{s{si si si} si si}]}", "primitives",
        "attributes", "POSITION", first + POSITIONS, "NORMAL", first + NORMALS,
                      "COLOR_0", first + COLOURS,
        "indices", first + INDICES,
        "material", 0));
    /* clang-format on */
    failed |= append(root, "nodes", json_pack("{si ss}", "mesh", number, "name", part->name));
    json_t *scene = json_array_get(json_object_get(root, "scenes"), 0);
    return failed | append(scene, "nodes", json_integer(number));
}

/* The caller frees it. NULL if out of memory. */
static char *glb_json(const mesh_file *mesh, size_t *binary_size) {
    /* clang-format off */
    json_t *asset = json_pack("{ss ss ss* s{s[ff] so sf}}",
        "version", "2.0",
        "generator", "Terrella",
        "copyright", mesh->credit,
        "extras", "at", mesh->at[0], mesh->at[1],
                  "origin", json_of_vector(vector_of(mesh->ground->origin)),
                  "error", mesh->ground->error);
    json_t *root = json_pack("{so si s[{s[]}] s[] s[] s[{s{si}}] s[] s[] s[]}",
        "asset", asset,
        "scene", 0,
        "scenes", "nodes",
        "nodes", "meshes",
        "materials", "pbrMetallicRoughness", "metallicFactor", 0,
        "buffers", "bufferViews", "accessors");
    /* clang-format on */
    int failed = 0;
    for (size_t k = 0; k < mesh->part_count; k++)
        failed |= add_part(root, &mesh->parts[k], (int)k, binary_size);
    failed |= append(root, "buffers", json_pack("{sI}", "byteLength", (json_int_t)*binary_size));
    char *text = failed ? NULL : json_dumps(root, JSON_COMPACT);
    json_decref(root);
    return text;
}

static void write_turned(FILE *stream, const float (*triples)[3], size_t count) {
    for (size_t k = 0; k < count; k++) {
        float turned[3];
        turn_y_up(triples[k], turned);
        fwrite(turned, sizeof turned, 1, stream);
    }
}

/* glTF's colours are linear. */
static void write_glb_part(FILE *stream, const mesh_part *part) {
    write_turned(stream, part->positions, part->vertex_count);
    fwrite(part->indices, sizeof *part->indices, part->index_count, stream);
    write_turned(stream, part->normals, part->vertex_count);
    for (size_t k = 0; k < 3 * part->vertex_count; k++) {
        float linear = (float)linear_from_srgb(part->colours[k / 3][k % 3]);
        fwrite(&linear, sizeof linear, 1, stream);
    }
}

static trl_status write_glb(FILE *stream, const mesh_file *mesh, trl_error *error) {
    if (!mesh->parts[0].index_count)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "all of that ground is in a hole, and a GLB file cannot be empty");
    size_t binary_size = 0;
    char *json = glb_json(mesh, &binary_size);
    if (!json)
        return FAIL_MEMORY(error);
    uint32_t json_size = divide_up(strlen(json), GLB_CHUNK_ALIGNMENT) * GLB_CHUNK_ALIGNMENT;
    uint32_t headers_size = sizeof(glb_header) + 2 * sizeof(glb_chunk_header);
    glb_header header = {GLB_MAGIC, GLB_VERSION, headers_size + json_size + (uint32_t)binary_size};
    fwrite(&header, sizeof header, 1, stream);

    /* The JSON is padded with spaces. */
    glb_chunk_header json_chunk = {json_size, GLB_JSON_CHUNK};
    fwrite(&json_chunk, sizeof json_chunk, 1, stream);
    fprintf(stream, "%-*s", (int)json_size, json);
    free(json);

    glb_chunk_header binary_chunk = {(uint32_t)binary_size, GLB_BINARY_CHUNK};
    fwrite(&binary_chunk, sizeof binary_chunk, 1, stream);
    for (size_t k = 0; k < mesh->part_count; k++)
        write_glb_part(stream, &mesh->parts[k]);
    return TRL_OK;
}

trl_status write_mesh_file(const char *name, const mesh_file *mesh, trl_error *error) {
    whole_file file;
    TRY(whole_file_open(&file, name, WHOLE_FILE_OUTPUT, error));
    trl_status status = TRL_OK;
    if (has_ending(name, ".glb"))
        status = write_glb(file.stream, mesh, error);
    else
        write_obj(file.stream, mesh);
    return whole_file_close(&file, status, error);
}
