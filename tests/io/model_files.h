/* Writing small models, and reading one at a time, for the tests of models. */
#ifndef TESTS_IO_MODEL_FILES_H
#define TESTS_IO_MODEL_FILES_H

#include "support/scratch.h"

#include "io/models/model.h"

#include <sys/stat.h>
#include <unistd.h>

static model_file model;

static inline trl_status try_model(trl_model_file_desc desc, trl_error *error) {
    model_file_free(&model);
    model = (model_file){.host = scratch_host()};
    return model_file_read(&model, &desc, error);
}

/* The nth part that has triangles, or NULL. */
static inline const model_part *find_part(size_t n) {
    for (size_t k = 0; k < model.parts.count; k++)
        if (model.parts.items[k].indices.count && n-- == 0)
            return &model.parts.items[k];
    return NULL;
}

static inline const model_part *part(size_t n) {
    CHECK(find_part(n), "there is no part %zu", n);
    return find_part(n);
}

static inline const model_part *load(const char *file) {
    OK(try_model((trl_model_file_desc){.file = file, .lod_levels = TRL_MAX_LOD_LEVELS}, &error));
    return part(0);
}

#define REFUSED(name, status, words)                                                               \
    FAILS(try_model((trl_model_file_desc){.file = (name)}, &error), status, words)
#define SAME(value, ...) NEAR(distance(value, (vector){__VA_ARGS__}), 0, 1e-4)

static inline vector corner(const model_part *p, size_t k) {
    return vector_of_floats(p->positions.items + (size_t)3 * p->indices.items[k]);
}

static inline vector extent(void) {
    return subtract(model.bounds.high, model.bounds.low);
}

static inline void check_counts(size_t parts, size_t triangles) {
    for (size_t k = 0; k < parts; k++)
        triangles -= part(k)->indices.count / 3;
    assert_null(find_part(parts));
    assert_int_equal(triangles, 0);
}

static inline void check_normals_follow_faces(const model_part *p) {
    for (size_t k = 0; k < p->indices.count; k++) {
        vector a = corner(p, k / 3 * 3), b = corner(p, k / 3 * 3 + 1), c = corner(p, k / 3 * 3 + 2),
               face = normalised(cross(subtract(b, a), subtract(c, a)));
        SAME(vector_of_floats(p->normals.items + (size_t)3 * p->indices.items[k]), face.x, face.y,
             face.z);
    }
}

/* A triangle facing +Z, and with a fourth vertex, a fold. */
static const struct {
    float positions[4][3], normals[4][3], colours[4][3];
    uint16_t uvs[4][2], indices[6];
    float shifts[2][3];
} buffer = {{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, -3}},
            {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}},
            {{1, 0.5f, 0.25f}, {1, 0.5f, 0.25f}, {1, 0.5f, 0.25f}, {1, 0.5f, 0.25f}},
            {{0, 0}, {65535, 13107}, {0, 65535}, {0, 0}},
            {0, 1, 2, 0, 2, 3},
            {{10, 0, 0}, {0, 20, 0}}};

#define TRIANGLE "'attributes': {'POSITION': 0, 'NORMAL': 1, 'TEXCOORD_0': 3}, 'indices': 4"
#define ONE_NODE "{'mesh': 0}"
#define TEXTURED "'textures': [{'source': 0}], 'images': [{'uri': 'a%20map.png'}], "

/* Sixteen cells, of which the first column is clear. */
static inline double stripes(double column, double row) {
    return (void)row, column < 0.5 ? 0 : 200 * 4;
}
static inline double grey(double column, double row) {
    return (void)column, (void)row, 120;
}

static inline void write_map(const char *name, int bands) {
    scratch_raster(name, (fixture){4, 4, bands == 4 ? stripes : grey, .driver = "PNG",
                                   .type = GDT_Byte, .bands = bands});
}

/* Buffer view 1 is whatever follows `buffer`. */
static inline void write_json(const char *name, const char *source, size_t more,
                              const char *primitive, const char *nodes, const char *rest) {
    scratch_json(
        name,
        "{%s'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], 'nodes': [%s],"
        "'meshes': [{'primitives': [{%s}]}], 'buffers': [{%s'byteLength': %zu}],"
        "'bufferViews': [{'buffer': 0, 'byteLength': 196},"
        "  {'buffer': 0, 'byteOffset': %d, 'byteLength': %zu}], 'accessors': ["
        "{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 48, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 96, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 144, 'componentType': 5123, 'normalized': true,"
        "  'count': 4, 'type': 'VEC2'},"
        "{'bufferView': 0, 'byteOffset': 160, 'componentType': 5123, 'count': 3, 'type': 'SCALAR'},"
        "{'bufferView': 0, 'byteOffset': 160, 'componentType': 5123, 'count': 6, 'type': 'SCALAR'},"
        "{'bufferView': 0, 'byteOffset': 172, 'componentType': 5126, 'count': 2, 'type': 'VEC3'},"
        "{'bufferView': 0, 'byteOffset': 48, 'componentType': 5126, 'count': 4, 'type': 'VEC4'}]}",
        rest, nodes, primitive, source, sizeof buffer + more, more ? 196 : 0, more ? more : 4);
}

static inline const char *gltf(const char *primitive, const char *nodes, const char *rest) {
    scratch_bytes("shape.bin", &buffer, sizeof buffer);
    write_json("shape.gltf", "'uri': 'shape.bin', ", 0, primitive, nodes, rest);
    return "shape.gltf";
}

static inline const model_part *with_material(const char *keys) {
    char rest[1024];
    snprintf(rest, sizeof rest, "%s'materials': [{%s}], ", TEXTURED, keys);
    return load(gltf(TRIANGLE ", 'material': 0", ONE_NODE, rest));
}

#define COLOUR_MAP "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}"

#define QUAD "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 0\nvt 0 0.25\n"

static inline int leave(void **state) {
    model_file_free(&model);
    return scratch_leave(state);
}

/* The texture coordinates of a corner. */
static inline vector corner_uv(const model_part *p, size_t k) {
    const float *uv = p->uvs.items + (size_t)2 * p->indices.items[k];
    return (vector){uv[0], uv[1], 0};
}

static inline vector corner_colour(const model_part *p, size_t k) {
    return vector_of_floats(p->colours.items + (size_t)4 * p->indices.items[k]);
}

#endif
