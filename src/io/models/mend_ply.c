/* Writing a PLY file again in one plain binary form. Assimp reads a truncated file as if it were
 * whole, drops colours of faces and all but the last triangle of a strip, and smears texture
 * coordinates across seams. */
#include "base/maths.h"
#include "base/system.h"
#include "io/common/text.h"
#include "io/models/mend.h"
#include "io/models/ply.h"

#include <string.h>

#define MAX_CORNERS 4096 /* of one face */
#define END_OF_STRIP (-1)

/* Assimp skips a first byte that is a line feed, so each vertex starts with one that is not. */
#define PLAIN_HEADER                                                                               \
    "ply\nformat binary_little_endian 1.0\nelement vertex %zu\nproperty uchar spare\n"             \
    "property float x\nproperty float y\nproperty float z\n"                                       \
    "property float nx\nproperty float ny\nproperty float nz\n"                                    \
    "property float red\nproperty float green\nproperty float blue\n"                              \
    "property float s\nproperty float t\n"                                                         \
    "element face %zu\nproperty list uint uint vertex_indices\nend_header\n"
#define MAX_HEADER_SIZE (sizeof PLAIN_HEADER + 64)
#define SPARE_BYTE 1

/* What a property is for. Those before FIELDS are the fields of a vertex, in the header's order. */
enum { X, Y, Z, NX, NY, NZ, RED, GREEN, BLUE, U, V, FIELDS, CORNERS = FIELDS, CORNER_UVS, UNUSED };

typedef struct ply_vertex {
    float fields[FIELDS];
} ply_vertex;

typedef ARRAY(double) number_list;

/* One vertex, face or run of strips. */
typedef struct ply_record {
    ply_vertex values;
    bool has_colour;
    number_list corners, uvs;
} ply_record;

typedef struct ply_mesh {
    const trl_host *host;
    ply_file file;
    ARRAY(int) uses; /* of each of the file's properties */
    ply_record record;
    ARRAY(ply_vertex) vertices;
    size_t own_vertex_count; /* before any were copied for a face */
    ARRAY(uint32_t) faces;   /* for each, a count of corners and then their indices */
    size_t face_count;
} ply_mesh;

static int use_of(const ply_property *property) {
    static const char *const names[] = {[X] = "x",
                                        [Y] = "y",
                                        [Z] = "z",
                                        [NX] = "nx",
                                        [NY] = "ny",
                                        [NZ] = "nz",
                                        [RED] = "red r diffuse_red",
                                        [GREEN] = "green g diffuse_green",
                                        [BLUE] = "blue b diffuse_blue",
                                        [U] = "s u texture_u texture_s",
                                        [V] = "t v texture_v texture_t",
                                        [CORNERS] = "vertex_indices vertex_index",
                                        [CORNER_UVS] = "texcoord"};
    for (int use = 0; use < UNUSED; use++)
        if (is_word_of(names[use], property->name, strlen(property->name)))
            return (use >= FIELDS) == (property->count_type != NULL) ? use : UNUSED;
    return UNUSED;
}

/* Some programs keep colours from 0 to 255 in wider types. */
static double white_of(const ply_type *type) {
    if (type->kind == PLY_REAL)
        return 1;
    return type->size == sizeof(uint16_t) ? UINT16_MAX : UINT8_MAX;
}

/* `list` is NULL if the numbers are not wanted. */
static trl_status read_list(ply_mesh *mesh, const ply_property *property, number_list *list,
                            trl_error *error) {
    double count;
    TRY(ply_read_number(&mesh->file, property->count_type, &count, error));
    if (!(count >= 0 && count <= (double)MAX_VERTICES))
        return FAIL(error, TRL_ERROR_FORMAT, "it is damaged: it has a list of %g numbers", count);
    for (size_t k = 0; k < (size_t)count; k++) {
        double value;
        TRY(ply_read_number(&mesh->file, property->type, &value, error));
        if (list && !ARRAY_PUSH(mesh->host, list, value))
            return FAIL_MEMORY(error);
    }
    return TRL_OK;
}

static trl_status read_property(ply_mesh *mesh, size_t index, trl_error *error) {
    const ply_property *property = &mesh->file.properties.items[index];
    ply_record *record = &mesh->record;
    int use = mesh->uses.items[index];
    if (use == CORNERS || use == CORNER_UVS)
        return read_list(mesh, property, use == CORNERS ? &record->corners : &record->uvs, error);
    if (property->count_type)
        return read_list(mesh, property, NULL, error);
    double value;
    TRY(ply_read_number(&mesh->file, property->type, &value, error));
    if (use >= RED && use <= BLUE) {
        value /= white_of(property->type);
        record->has_colour = true;
    }
    if (use < FIELDS)
        record->values.fields[use] = (float)value;
    return TRL_OK;
}

static trl_status read_record(ply_mesh *mesh, const ply_element *element, trl_error *error) {
    ply_record *record = &mesh->record;
    record->values = (ply_vertex){{[RED] = 1, [GREEN] = 1, [BLUE] = 1}};
    record->has_colour = false;
    record->corners.count = 0;
    record->uvs.count = 0;
    for (size_t k = 0; k < element->property_count; k++)
        TRY(read_property(mesh, element->first_property + k, error));
    return TRL_OK;
}

static trl_status add_vertex(ply_mesh *mesh, ply_vertex vertex, trl_error *error) {
    if (mesh->vertices.count == MAX_VERTICES)
        return FAIL(error, TRL_ERROR_LIMIT, "it has more than the limit of %zu vertices",
                    MAX_VERTICES);
    return ARRAY_PUSH(mesh->host, &mesh->vertices, vertex) ? TRL_OK : FAIL_MEMORY(error);
}

static bool is_white(const ply_vertex *vertex) {
    return vertex->fields[RED] == 1 && vertex->fields[GREEN] == 1 && vertex->fields[BLUE] == 1;
}

/* A corner that has a colour or coordinates from its face gets a vertex of its own. `uv` may be
 * NULL. */
static trl_status add_corner(ply_mesh *mesh, double given, const double *uv, trl_error *error) {
    if (!(given >= 0 && given < (double)mesh->own_vertex_count))
        return FAIL(error, TRL_ERROR_FORMAT, "a mesh of %zu vertices has the index %.0f",
                    mesh->own_vertex_count, given);
    uint32_t index = (uint32_t)given;
    ply_vertex vertex = mesh->vertices.items[index];
    bool takes_colour = mesh->record.has_colour && is_white(&vertex);
    if (takes_colour)
        memcpy(vertex.fields + RED, mesh->record.values.fields + RED, 3 * sizeof(float));
    if (uv) {
        vertex.fields[U] = (float)uv[0];
        vertex.fields[V] = (float)uv[1];
    }
    if (takes_colour || uv) {
        index = (uint32_t)mesh->vertices.count;
        TRY(add_vertex(mesh, vertex, error));
    }
    return ARRAY_PUSH(mesh->host, &mesh->faces, index) ? TRL_OK : FAIL_MEMORY(error);
}

static trl_status add_face(ply_mesh *mesh, const double *corners, size_t count, trl_error *error) {
    if (count < 3)
        return TRL_OK;
    if (count > MAX_CORNERS || mesh->face_count == TRL_MAX_TRIANGLES)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "it is past the limits of %d faces, and %d corners in each", TRL_MAX_TRIANGLES,
                    MAX_CORNERS);
    if (!ARRAY_PUSH(mesh->host, &mesh->faces, (uint32_t)count))
        return FAIL_MEMORY(error);
    mesh->face_count++;
    const number_list *uvs = &mesh->record.uvs;
    for (size_t k = 0; k < count; k++)
        TRY(add_corner(mesh, corners[k], uvs->count == 2 * count ? uvs->items + 2 * k : NULL,
                       error));
    return TRL_OK;
}

static trl_status add_strips(ply_mesh *mesh, trl_error *error) {
    const double *indices = mesh->record.corners.items;
    size_t start = 0;
    for (size_t k = 0; k < mesh->record.corners.count; k++) {
        if (indices[k] == END_OF_STRIP)
            start = k + 1;
        if (k < start + 2)
            continue;
        size_t odd = (k - start) % 2;
        const double corners[] = {indices[k - 2 + odd], indices[k - 1 - odd], indices[k]};
        TRY(add_face(mesh, corners, COUNT_OF(corners), error));
    }
    return TRL_OK;
}

static trl_status read_element(ply_mesh *mesh, const ply_element *element, trl_error *error) {
    bool is_vertex = strcmp(element->name, "vertex") == 0;
    bool is_face = strcmp(element->name, "face") == 0;
    bool is_strip = strcmp(element->name, "tristrips") == 0;
    const ply_record *record = &mesh->record;
    for (size_t k = 0; k < element->count && element->property_count; k++) {
        TRY(read_record(mesh, element, error));
        if (is_vertex)
            TRY(add_vertex(mesh, record->values, error));
        else if (is_face)
            TRY(add_face(mesh, record->corners.items, record->corners.count, error));
        else if (is_strip)
            TRY(add_strips(mesh, error));
    }
    if (is_vertex)
        mesh->own_vertex_count = mesh->vertices.count;
    return TRL_OK;
}

static trl_status check_counts(const ply_file *file, trl_error *error) {
    size_t vertices = 0;
    size_t faces = 0;
    for (size_t k = 0; k < file->elements.count; k++) {
        const ply_element *element = &file->elements.items[k];
        if (strcmp(element->name, "vertex") == 0)
            vertices = element->count;
        else if (is_word_of("face tristrips", element->name, strlen(element->name)))
            faces = MAX(faces, element->count);
    }
    if (!faces)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is a point cloud, with %zu points and no faces; make a mesh of it, as "
                    "MeshLab or CloudCompare can",
                    vertices);
    if (faces > TRL_MAX_TRIANGLES || vertices > MAX_VERTICES)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "it has %zu faces and %zu vertices; the limits are %d and %zu", faces, vertices,
                    TRL_MAX_TRIANGLES, MAX_VERTICES);
    return TRL_OK;
}

static trl_status read_mesh(ply_mesh *mesh, file_bytes contents, trl_error *error) {
    const ply_file *file = &mesh->file;
    TRY(ply_read_header(mesh->host, contents, &mesh->file, error));
    TRY(check_counts(file, error));
    for (size_t k = 0; k < file->properties.count; k++)
        if (!ARRAY_PUSH(mesh->host, &mesh->uses, use_of(&file->properties.items[k])))
            return FAIL_MEMORY(error);
    for (size_t k = 0; k < file->elements.count; k++)
        TRY(read_element(mesh, &file->elements.items[k], error));
    if (!mesh->face_count)
        return FAIL(error, TRL_ERROR_FORMAT, "it is empty: it has no triangles");
    return TRL_OK;
}

static trl_status write_plain(const ply_mesh *mesh, mended_file *file, trl_error *error) {
    file->texture_count = mesh->file.texture_count;
    file->texture = mesh->file.texture ? host_string(mesh->host, mesh->file.texture) : NULL;
    if (mesh->file.texture && !file->texture)
        return FAIL_MEMORY(error);
    size_t faces_size = mesh->faces.count * sizeof(uint32_t);
    size_t body_size = mesh->vertices.count * (1 + sizeof(ply_vertex)) + faces_size;
    uint8_t *bytes = NEW(mesh->host, uint8_t, MAX_HEADER_SIZE + body_size);
    if (!bytes)
        return FAIL_MEMORY(error);
    size_t size = (size_t)snprintf((char *)bytes, MAX_HEADER_SIZE, PLAIN_HEADER,
                                   mesh->vertices.count, mesh->face_count);
    for (size_t k = 0; k < mesh->vertices.count; k++) {
        bytes[size++] = SPARE_BYTE;
        memcpy(bytes + size, &mesh->vertices.items[k], sizeof(ply_vertex));
        size += sizeof(ply_vertex);
    }
    memcpy(bytes + size, mesh->faces.items, faces_size);
    host_free(mesh->host, file->contents.bytes);
    file->contents = (file_bytes){bytes, size + faces_size};
    return TRL_OK;
}

trl_status mend_ply(const trl_host *host, mended_file *file, trl_error *error) {
    ply_mesh mesh = {.host = host};
    plain_locale locale = locale_enter();
    trl_status status = read_mesh(&mesh, file->contents, error);
    locale_leave(locale);
    if (status == TRL_OK)
        status = write_plain(&mesh, file, error);
    ply_free(host, &mesh.file);
    ARRAY_FREE(host, &mesh.uses);
    ARRAY_FREE(host, &mesh.record.corners);
    ARRAY_FREE(host, &mesh.record.uvs);
    ARRAY_FREE(host, &mesh.vertices);
    ARRAY_FREE(host, &mesh.faces);
    return status;
}
