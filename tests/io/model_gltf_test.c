/* The extensions of glTF, and files that Assimp would abort on. */
#include "io/model_files.h"

#include <meshoptimizer.h>

#define SCENE "'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}], "

/* From glTF-Transform: a quad from (-1, 0, 0) to (1, 2, 0), which the whole texture covers. */
static const char draco_quad[] =
    "RFJBQ08CAgEBAAAABAICAgAAAR//ARH/ARH/ARED/wAAAAAAAQAAAQAJAwAAAgEBCQMAAQMBAwkCAAICAQEBAAMD"
    "ATABEAMAKIKYAAAAAAD/PwAAAACAvwAAAAAAAAAAAAAAQA4AAwEACgMBMBsBEAMAHIIA/gP/AwAA/wEAAAoBAQEA"
    "AwMBIAEgAwDwg6YAAAAAAP8PAAAAAAAAAAAAAAAAgD8M";

static const char *draco(int size, int uv_id) {
    scratch_json("draco.gltf",
                 "{" SCENE "'extensionsRequired': ['KHR_draco_mesh_compression'], 'accessors': ["
                 "{'type': 'SCALAR', 'componentType': 5123, 'count': 6},"
                 "{'type': 'VEC3', 'componentType': 5126, 'count': 4},"
                 "{'type': 'VEC2', 'componentType': 5126, 'count': 4}],"
                 "'buffers': [{'uri': 'data:;base64,%s', 'byteLength': 165}],"
                 "'bufferViews': [{'buffer': 0, 'byteLength': %d}], 'meshes': [{'primitives': [{"
                 "'attributes': {'POSITION': 1, 'NORMAL': 1, 'TEXCOORD_0': 2}, 'indices': 0,"
                 "'extensions': {'KHR_draco_mesh_compression': {'bufferView': 0,"
                 "'attributes': {'POSITION': 0, 'NORMAL': 1, 'TEXCOORD_0': %d}}}}]}]}",
                 draco_quad, size, uv_id);
    return "draco.gltf";
}

TEST(draco_is_decoded) {
    const model_part *p = load(draco(165, 2));
    check_counts(1, 2);
    SAME(model.bounds.low, -1, 0, 0);
    SAME(model.bounds.high, 1, 0, 2);
    for (size_t k = 0; k < 6; k++)
        SAME(corner_uv(p, k), (corner(p, k).x + 1) / 2, 1 - corner(p, k).z / 2, 0);
    NEAR(p->normals.items[1], -1, 1e-3);
    REFUSED(draco(60, 2), TRL_ERROR_FORMAT, "Draco data cannot be decoded");
    REFUSED(draco(165, 7), TRL_ERROR_FORMAT, "Draco data lacks its TEXCOORD_0");
}

typedef struct packing {
    const char *extension, *index_mode;
    const char *fallback; /* keys of the buffer that the views are of */
    int position_stride;
    uint8_t first_byte; /* of the positions, unless 0 */
} packing;

/* The fold of `buffer`, with filtered positions and normals. */
static const char *meshopt(packing how) {
    uint32_t positions[4][3];
    int8_t normals[4][4];
    const float tilted[4][4] = {
        {0.6f, 0, -0.8f}, {0.6f, 0, -0.8f}, {0.6f, 0, -0.8f}, {0.6f, 0, -0.8f}};
    const unsigned indices[] = {0, 1, 2, 0, 2, 3};
    /* Under the exponential filter, a small whole number stands for itself. */
    for (size_t k = 0; k < 12; k++)
        positions[k / 3][k % 3] = (uint32_t)(int)buffer.positions[k / 3][k % 3] & 0xffffff;
    meshopt_encodeFilterOct(normals, 4, 4, 8, &tilted[0][0]);
    uint8_t packed[3][512] = {0};
    size_t sizes[3];
    sizes[0] = meshopt_encodeVertexBuffer(packed[0], 512, positions, 4, 12);
    sizes[1] = meshopt_encodeVertexBuffer(packed[1], 512, normals, 4, 4);
    sizes[2] = strcmp(how.index_mode, "INDICES") == 0
                   ? meshopt_encodeIndexSequence(packed[2], 512, indices, 6)
                   : meshopt_encodeIndexBuffer(packed[2], 512, indices, 6);
    if (how.first_byte)
        packed[0][0] = how.first_byte;
    scratch_bytes("packed.bin", packed, sizeof packed);
    scratch_bytes("shape.bin", &buffer, sizeof buffer);
    scratch_json(
        "packed.gltf",
        "{" SCENE "'extensionsRequired': ['%s'], 'buffers': [{'uri': 'packed.bin'}, {%s}],"
        "'bufferViews': [{'buffer': 1, 'byteLength': 48, 'extensions': {'%s': {'buffer': 0,"
        "  'byteLength': %zu, 'byteStride': %d, 'count': 4, 'mode': 'ATTRIBUTES',"
        "  'filter': 'EXPONENTIAL'}}},"
        "{'buffer': 1, 'byteStride': 4, 'extensions': {'%s': {'buffer': 0, 'byteOffset': 512,"
        "  'byteLength': %zu, 'byteStride': 4, 'count': 4, 'mode': 'ATTRIBUTES',"
        "  'filter': 'OCTAHEDRAL'}}},"
        "{'buffer': 1, 'extensions': {'%s': {'buffer': 0, 'byteOffset': 1024, 'byteLength': %zu,"
        "  'byteStride': 2, 'count': 6, 'mode': '%s'}}}],"
        "'accessors': [{'bufferView': 0, 'type': 'VEC3', 'componentType': 5126, 'count': 4},"
        "{'bufferView': 1, 'type': 'VEC3', 'componentType': 5120, 'normalized': true, 'count': 4},"
        "{'bufferView': 2, 'type': 'SCALAR', 'componentType': 5123, 'count': 6}], 'meshes': ["
        "{'primitives': [{'attributes': {'POSITION': 0, 'NORMAL': 1}, 'indices': 2}]}]}",
        how.extension, how.fallback, how.extension, sizes[0], how.position_stride, how.extension,
        sizes[1], how.extension, sizes[2], how.index_mode);
    return "packed.gltf";
}

static void check_fold(const model_part *p) {
    check_counts(1, 2);
    SAME(model.bounds.low, 0, 0, 0);
    SAME(model.bounds.high, 1, 3, 2);
    NEAR(distance(vector_of_floats(p->normals.items), (vector){0.6, 0.8, 0}), 0, 0.02);
}

TEST(meshopt_is_decoded_with_its_filters) {
    check_fold(load(meshopt((packing){"EXT_meshopt_compression", "TRIANGLES", "", 12, 0})));
    check_fold(load(
        meshopt((packing){"KHR_meshopt_compression", "INDICES", "'uri': 'absent.bin'", 12, 0})));
    assert_string_equal(scratch_heard.log, "");
}

TEST(meshopt_that_cannot_be_decoded_falls_back_or_names_the_cause) {
    packing how = {"KHR_meshopt_compression", "TRIANGLES", "", 12, 0xae};
    REFUSED(meshopt(how), TRL_ERROR_FORMAT, "version 14 of the vertex codec, which meshoptimizer");
    how.fallback = "'uri': 'shape.bin'";
    check_fold(load(meshopt(how)));
    how.first_byte = 0x10;
    REFUSED(meshopt(how), TRL_ERROR_FORMAT, "meshopt data is damaged");
    how.position_stride = 10;
    REFUSED(meshopt(how), TRL_ERROR_FORMAT, "stride that is not allowed");
}

TEST(webp_is_read) {
    const model_part *p = load(gltf(
        TRIANGLE ", 'material': 0", ONE_NODE,
        "'extensionsRequired': ['EXT_texture_webp'], 'materials': [{" COLOUR_MAP "}],"
        "'textures': [{'extensions': {'EXT_texture_webp': {'source': 0}}}],"
        "'images': [{'uri': 'data:image/webp;base64,UklGRloAAABXRUJQVlA4TE0AAAAvH8AHEA8woIMyKPM"
        "f8GAU21abl778EpCCNKwhBQks0296cRDR/"
        "wnQOZu0BgkUoUrQZbBTD24Gf7dC+GcGf9eDy2CnBF2ESiCtQcqmMwA='}], "));
    /* It is a green disc on a clear ground. */
    assert_int_equal(p->albedo.width, 32);
    const uint8_t *middle = p->albedo.pixels + (size_t)4 * (16 * 32 + 16);
    assert_true(middle[1] > 2 * middle[0] && middle[3] == 255 && p->albedo.pixels[3] == 0);
}

TEST(a_required_highlight_is_a_warning) {
    load(gltf(TRIANGLE, ONE_NODE, "'extensionsRequired': ['KHR_materials_specular'], "));
    SAYS(scratch_heard.log,
         "warning: shape.gltf: it requires the extension KHR_materials_specular");
    REFUSED(gltf(TRIANGLE, ONE_NODE, "'extensionsRequired': ['KHR_materials_transmission'], "),
            TRL_ERROR_FORMAT, "KHR_materials_transmission");
}

#define SPECULAR(keys) "'extensions': {'KHR_materials_pbrSpecularGlossiness': {" keys "}}"

TEST(specular_and_glossiness_become_metal_and_roughness) {
    write_map("a map.png", 3);
    const model_part *p = with_material(SPECULAR("'diffuseFactor': [0, 0, 0, 1], 'specularFactor': "
                                                 "[0.9, 0.6, 0.2], 'glossinessFactor': 0.4"));
    SAME(vector_of_floats(p->material.tint), 0.9, 0.6, 0.2);
    SAME(((vector){p->material.metallic, p->material.roughness, 0}), 1, 0.6, 0);

    p = with_material("'pbrMetallicRoughness': {}, " SPECULAR(
        "'diffuseTexture': {'index': 0}, 'specularFactor': [0, 0, 0], 'glossinessFactor': 0"));
    SAME(vector_of_floats(p->material.tint), 1, 1, 1);
    SAME(((vector){p->material.metallic, p->material.roughness, 0}), 0, 1, 0);
    assert_memory_equal(p->albedo.pixels, ((uint8_t[]){120, 60, 40, 255}), 4);

    /* With black diffuse, the map's colour is a metal's. Its alpha of 255 is the glossiness. */
    p = with_material(SPECULAR("'diffuseFactor': [0, 0, 0, 1], 'glossinessFactor': 0.2,"
                               "'specularGlossinessTexture': {'index': 0}"));
    assert_memory_equal(p->albedo.pixels, ((uint8_t[]){120, 60, 40, 255}), 4);
    assert_memory_equal(p->surface_map.pixels + 1, ((uint8_t[]){204, 255}), 2);
    assert_true(p->material.metallic == 1 && p->material.roughness == 1);
}

#define TRANSFORMED(keys) "{'index': 0, 'extensions': {'KHR_texture_transform': {" keys "}}}"

TEST(a_transform_holds_for_any_map_and_may_choose_the_coordinates) {
    write_map("a map.png", 3);
    const model_part *p =
        with_material(SPECULAR("'diffuseTexture': " TRANSFORMED("'scale': [0.4, 2]")));
    SAME(corner_uv(p, 1), 0.4, 0.4, 0);
    p = load(gltf("'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 3}, 'indices': 4, "
                  "'material': 0",
                  ONE_NODE,
                  TEXTURED "'materials': [{'normalTexture': " TRANSFORMED("'texCoord': 1") "}], "));
    SAME(corner_uv(p, 1), 1, 0.2, 0);
}

TEST(values_of_the_wrong_shape_never_abort) {
    write_map("a map.png", 3);
    const model_part *p = with_material(
        "'emissiveFactor': [], 'normalTexture': " TRANSFORMED("'offset': [3], 'scale': ['x', 2]"));
    SAME(corner_uv(p, 1), 4, 0.4, 0);
    REFUSED(gltf(TRIANGLE, "{'mesh': 0, 'scale': [1, 'x', 1]}", ""), TRL_ERROR_FORMAT,
            "a node's scale must be 3 numbers");
    REFUSED(gltf("'attributes': {'POSITION': 3}", ONE_NODE, ""), TRL_ERROR_FORMAT,
            "POSITION has a type");
    REFUSED(gltf("'attributes': {'POSITION': 0, 'NORMAL': 99}", ONE_NODE, ""), TRL_ERROR_FORMAT,
            "an accessor that is not there");
    REFUSED(gltf("'attributes': {'POSITION': 0}, 'indices': 1", ONE_NODE, ""), TRL_ERROR_FORMAT,
            "not scalars");
    REFUSED(gltf(TRIANGLE ", 'material': 3", ONE_NODE, ""), TRL_ERROR_FORMAT,
            "a material that is not there");
    REFUSED(gltf("'attributes': {'POSITION': 6}, 'mode': 5", ONE_NODE, ""), TRL_ERROR_FORMAT,
            "no triangles");
}

TEST(a_sparse_accessor_replaces_elements) {
    scratch_bytes("shape.bin", &buffer, sizeof buffer);
    scratch_json(
        "sparse.gltf",
        "{" SCENE
        "'buffers': [{'uri': 'shape.bin'}], 'bufferViews': [{'buffer': 0, 'byteLength': 196}],"
        "'accessors': [{'type': 'VEC3', 'componentType': 5126, 'count': 3, 'sparse': {'count': 2,"
        "'indices': {'bufferView': 0, 'byteOffset': 162, 'componentType': 5123},"
        "'values': {'bufferView': 0, 'byteOffset': 172}}}],"
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}]}");
    const model_part *p = load("sparse.gltf");
    SAME(corner(p, 0), 0, 0, 0);
    SAME(corner(p, 1), 10, 0, 0);
    SAME(corner(p, 2), 0, 0, 20);
}

TEST(vertex_colours_need_no_alpha_and_can_be_dropped) {
    load(gltf("'attributes': {'POSITION': 0, 'COLOR_0': 2}, 'indices': 4, 'material': 0", ONE_NODE,
              "'materials': [{'alphaMode': 'MASK'}], "));
    assert_string_equal(scratch_heard.log, "");
    SAME(corner_colour(part(0), 2), 1, 0.5, 0.25);
    OK(try_model((trl_model_file_desc){.file = "shape.gltf", .without_vertex_colours = true},
                 &error));
    SAME(corner_colour(part(0), 2), 1, 1, 1);

    /* Taken four at a time, the normals are colours whose alpha draws a warning. Only the second
     * entry reads them, so it does not share the first's model. */
    gltf("'attributes': {'POSITION': 0, 'COLOR_0': 7}, 'indices': 4, 'material': 0", ONE_NODE,
         "'materials': [{'alphaMode': 'MASK'}], ");
    scratch_text("one.csv", "x,y\n0,0\n");
#define PROP "{'model': 'shape.gltf', 'instances': 'one.csv'"
    trl_scene_close(scratch_scene("'radius': 0, 'props': [" PROP ", 'vertex_colours': false}]"));
    assert_string_equal(scratch_heard.log, "");
    trl_scene_close(
        scratch_scene("'radius': 0, 'props': [" PROP ", 'vertex_colours': false}, " PROP "}]"));
    SAYS(scratch_heard.log, "vertex alpha");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draco_is_decoded),
        cmocka_unit_test(meshopt_is_decoded_with_its_filters),
        cmocka_unit_test(meshopt_that_cannot_be_decoded_falls_back_or_names_the_cause),
        cmocka_unit_test(webp_is_read),
        cmocka_unit_test(a_required_highlight_is_a_warning),
        cmocka_unit_test(specular_and_glossiness_become_metal_and_roughness),
        cmocka_unit_test(a_transform_holds_for_any_map_and_may_choose_the_coordinates),
        cmocka_unit_test(values_of_the_wrong_shape_never_abort),
        cmocka_unit_test(a_sparse_accessor_replaces_elements),
        cmocka_unit_test(vertex_colours_need_no_alpha_and_can_be_dropped)};
    return cmocka_run_group_tests(tests, scratch_enter, leave);
}
