/* Models are read correctly, or refused with the cause named. */
#include "io/model_files.h"

/* The figures were read from the files' own accessors and vertex lists. */
TEST(real_models_have_their_size_and_materials) {
    const model_part *p = load(data_file("models/boulder_01/boulder_01_1k.gltf"));
    check_counts(1, 66122);
    SAME(extent(), 1.27214, 1.83033, 1.00383);
    assert_true(p->albedo.width == 1024 && p->normal_map.pixels && p->surface_map.pixels);
    assert_true(p->material.metallic == 0 && p->material.alpha_cutoff == 0);

    load(data_file("models/tree_low_poly/scene.gltf"));
    check_counts(2, 778);
    NEAR(extent().z, 2470.55, 0.05);
    assert_true(part(0)->material.alpha_cutoff == 0 && part(1)->material.alpha_cutoff == 0.5f);
    assert_true(part(1)->material.flags & TRL_MATERIAL_TWO_SIDED);

    load(data_file("models/quaternius_nature/OBJ/PineTree_1.obj"));
    check_counts(2, 1920);
    SAME(extent(), 1.956161, 1.815363, 2.700027);
    p = part(strcmp(part(0)->name, "Green") != 0);
    SAME(vector_of_floats(p->material.tint), 0.069954, 0.121857, 0.047888);

    load(data_file("models/quaternius_nature/FBX/Bush_1.fbx"));
    check_counts(1, 364);
    SAME(extent(), 1.32843, 1.69003, 1.24175);

    p = load(data_file("models/khronos/Buffer_Interleaved/Buffer_Interleaved_03.gltf"));
    check_counts(1, 2);
    SAME(extent(), 1, 0, 1);
    check_normals_follow_faces(p);
    for (size_t k = 0; k < p->uvs.count; k++)
        NEAR(p->uvs.items[k], 0.5, 0.5);

    load(data_file("models/GpuInstancesMetadata/GpuInstancesMetadata.gltf"));
    check_counts(1, 120);
    assert_true(extent().x > 10);
}

TEST(real_models_go_into_a_world) {
    static const char *const files[] = {"models/tree_low_poly/scene.gltf",
                                        "models/quaternius_nature/FBX/Bush_1.fbx",
                                        "models/GpuInstancesMetadata/GpuInstancesMetadata.gltf"};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        trl_model_file_desc desc = {sizeof desc, NULL, data_file(files[k]), .lod_levels = 4};
        trl_scene *scene = scratch_scene("'radius': 0");
        OK(trl_world_load_model(trl_scene_world(scene), &desc, &(trl_model){0}, &error));
        trl_scene_close(scene);
    }
}

TEST(gltf_x_goes_east_and_minus_z_north) {
    const model_part *p = load(gltf("'attributes': {'POSITION': 0}, 'indices': 5", ONE_NODE, ""));
    SAME(model.bounds.low, 0, 0, 0);
    SAME(model.bounds.high, 1, 3, 2);
    assert_true(p->material.metallic == 0);
    OK(try_model((trl_model_file_desc){.file = "shape.gltf", .up = "z", .size = 6}, &error));
    SAME(corner(part(0), 2), 0, 4, 0);
}

TEST(missing_normals_are_flat) {
    check_normals_follow_faces(
        load(gltf("'attributes': {'POSITION': 0}, 'indices': 5", ONE_NODE, "")));
    scratch_text("fold.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 -3\nf 1 2 3\nf 1 3 4\n");
    check_normals_follow_faces(load("fold.obj"));
}

TEST(nodes_move_turn_and_mirror) {
    const model_part *p =
        load(gltf(TRIANGLE,
                  "{'children': [1], 'translation': [5, 6, 7]}, {'mesh': 0, 'scale': [2, 3, 4],"
                  "'rotation': [0, 0.70710678, 0, 0.70710678]}",
                  ""));
    SAME(corner(p, 1), 5, -5, 6);
    SAME(corner(p, 2), 5, -7, 12);
    check_normals_follow_faces(p);
    p = load(gltf(TRIANGLE, "{'mesh': 0, 'scale': [-1, 1, 1]}", ""));
    SAME(model.bounds.low, -1, 0, 0);
    SAME(vector_of_floats(p->normals.items), 0, -1, 0);
    check_normals_follow_faces(p);
}

TEST(colours_and_integer_uvs_keep_their_values) {
    const model_part *p =
        load(gltf("'attributes': {'POSITION': 0, 'COLOR_0': 2, 'TEXCOORD_0': 3}, 'indices': 4",
                  ONE_NODE, ""));
    SAME(vector_of_floats(p->colours.items), 1, 0.5, 0.25);
    NEAR(p->colours.items[3], 1, 0);
    NEAR(p->uvs.items[(size_t)2 * p->indices.items[1]], 1, 1e-6);
    NEAR(p->uvs.items[(size_t)2 * p->indices.items[1] + 1], 0.2, 1e-6);
}

TEST(what_would_change_its_look_but_is_not_drawn_is_a_warning) {
    load(gltf(TRIANGLE ", 'targets': [{'POSITION': 1}]", ONE_NODE, ""));
    SAYS(scratch_heard.log, "warning: shape.gltf: morph targets are not applied");
    load(gltf(TRIANGLE, "{'mesh': 0, 'skin': 0, 'children': [1]}, {}",
              "'skins': [{'joints': [1]}], "));
    SAYS(scratch_heard.log, "warning: shape.gltf: skins are not applied");
    write_map("a map.png", 3);
    for (int scale = 1; scale <= 2; scale++) {
        char rest[512];
        snprintf(rest, sizeof rest,
                 "'samplers': [{'wrapT': 33071}], 'textures': [{'source': 0, 'sampler': 0}], "
                 "'images': [{'uri': 'a map.png'}], 'materials': [{'pbrMetallicRoughness': "
                 "{'baseColorTexture': {'index': 0, 'extensions': {'KHR_texture_transform': "
                 "{'scale': [1, %d]}}}}}], ",
                 scale);
        load(gltf(TRIANGLE ", 'material': 0", ONE_NODE, rest));
        assert_int_equal(strstr(scratch_heard.log, "wrap mode") != NULL, scale == 2);
    }
    /* Taken four at a time, the normals are colours, the first with an alpha of 0. */
    const char *coloured =
        "'attributes': {'POSITION': 0, 'COLOR_0': 7}, 'indices': 4, 'material': 0";
    load(gltf(coloured, ONE_NODE, "'materials': [{'alphaMode': 'MASK'}], "));
    SAYS(scratch_heard.log, "warning: shape.gltf: vertex alpha is not drawn");
    load(gltf(coloured, ONE_NODE, "'materials': [{}], "));
    assert_string_equal(scratch_heard.log, "");
}

TEST(a_node_has_one_parent) {
    REFUSED(gltf(TRIANGLE, "{'children': [1, 1]}, " ONE_NODE, ""), TRL_ERROR_FORMAT,
            "node 0 has a child that is not there, or that has another parent");
}

TEST(gpu_instances_are_expanded) {
    const model_part *p =
        load(gltf(TRIANGLE,
                  "{'mesh': 0, 'scale': [2, 2, 2], 'extensions': {'EXT_mesh_gpu_instancing':"
                  "{'attributes': {'TRANSLATION': 6}}}}",
                  "'extensionsRequired': ['EXT_mesh_gpu_instancing'], "));
    check_counts(1, 2);
    SAME(corner(p, 0), 20, 0, 0);
    SAME(corner(p, 3), 0, 0, 40);
}

TEST(materials_keep_their_maps_and_factors) {
    write_map("a map.png", 3);
    const model_part *p =
        with_material("'normalTexture': {'index': 0, 'scale': 0.5}, 'pbrMetallicRoughness': "
                      "{'roughnessFactor': 0.25,"
                      "'metallicFactor': 0.75, 'baseColorFactor': [0.1, 0.2, 0.3, 1],"
                      "'metallicRoughnessTexture': {'index': 0}}");
    assert_true(!p->albedo.pixels && p->normal_map.pixels && p->surface_map.pixels);
    assert_memory_equal(p->surface_map.pixels, ((uint8_t[]){120, 60, 40, 255}), 4);
    SAME(vector_of_floats(p->material.tint), 0.1, 0.2, 0.3);
    SAME(((vector){p->material.roughness, p->material.metallic, p->material.normal_scale}), 0.25,
         0.75, 0.5);
    assert_int_equal(p->material.flags, 0);
    assert_string_equal(scratch_heard.log, "");

    p = with_material("'pbrMetallicRoughness': {'baseColorTexture': {'index': 0, 'extensions':"
                      "{'KHR_texture_transform': {'offset': [0.5, 0.25], 'scale': [2, 3]}}}}");
    NEAR(p->uvs.items[2], 2.5, 1e-5);
    NEAR(p->uvs.items[3], 0.85, 1e-5);
}

TEST(blending_becomes_a_cut_out) {
    write_map("a map.png", 4);
    NEAR(with_material("'alphaMode': 'BLEND', " COLOUR_MAP)->material.alpha_cutoff, 0.5, 0);
    NEAR(with_material("'alphaMode': 'MASK', 'alphaCutoff': 0.25, " COLOUR_MAP)
             ->material.alpha_cutoff,
         0.25, 0);
    NEAR(with_material(COLOUR_MAP)->material.alpha_cutoff, 0, 0);
}

TEST(what_is_left_out_is_said) {
    write_map("a map.png", 3);
    with_material(
        "'alphaMode': 'BLEND', 'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, 0.2]}");
    SAYS(scratch_heard.log, "is drawn opaque");
    with_material(COLOUR_MAP ", 'normalTexture': {'index': 0, 'extensions':"
                             "{'KHR_texture_transform': {'scale': [8, 8]}}}");
    SAYS(scratch_heard.log, "texture transform");
    with_material("'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 0}");
    SAYS(scratch_heard.log, "emissive");
}

TEST(a_glb_holds_its_own_texture) {
    write_map("inside.png", 3);
    file_bytes image;
    OK(file_read(scratch_host(), "inside.png", 1024, &image, &error));
    write_json(
        "head.json", "", image.size, TRIANGLE ", 'material': 0", ONE_NODE,
        "'textures': [{'source': 0}], 'images': [{'bufferView': 1, 'mimeType': 'image/png'}],"
        "'materials': [{" COLOUR_MAP "}], ");
    enum { TEXT = 2048, BINARY = 2048, SIZE = 28 + TEXT + BINARY };
    uint8_t glb[SIZE] = {0};
    memcpy(glb, (uint32_t[]){0x46546c67, 2, SIZE, TEXT, 0x4e4f534a}, 20);
    snprintf((char *)glb + 20, TEXT + 1, "%-*.*s", TEXT, TEXT, scratch_read("head.json"));
    memcpy(glb + 20 + TEXT, (uint32_t[]){BINARY, 0x004e4942}, 8);
    memcpy(glb + 28 + TEXT, &buffer, sizeof buffer);
    memcpy(glb + 28 + TEXT + sizeof buffer, image.bytes, image.size);
    host_free(scratch_host(), image.bytes);
    scratch_bytes("whole.glb", glb, sizeof glb);
    const model_part *p = load("whole.glb");
    SAME(corner(p, 2), 0, 0, 2);
    NEAR(p->uvs.items[3], 0.2, 1e-6);
    assert_memory_equal(p->albedo.pixels, ((uint8_t[]){120, 60, 40, 255}), 4);
    scratch_cut("whole.glb", 0.52);
    REFUSED("whole.glb", TRL_ERROR_FORMAT, "whole.glb: it is truncated");
}

TEST(broken_models_name_the_cause) {
    REFUSED(gltf(TRIANGLE, ONE_NODE, "'extensionsRequired': ['KHR_texture_basisu'], "),
            TRL_ERROR_FORMAT, "KHR_texture_basisu which is not supported; export it with PNG");
    unlink("a map.png");
    gltf(TRIANGLE ", 'material': 0", ONE_NODE, TEXTURED "'materials': [{" COLOUR_MAP "}], ");
    REFUSED("shape.gltf", TRL_ERROR_FILE, "a map.png");
    write_map("a map.png", 3);
    scratch_cut("a map.png", 0.7);
    REFUSED("shape.gltf", TRL_ERROR_FORMAT, "a map.png");
    gltf("'attributes': {'POSITION': 0}, 'indices': 4", ONE_NODE, "");
    scratch_cut("shape.bin", 0.1);
    REFUSED("shape.gltf", TRL_ERROR_FORMAT, "shape.bin");
    unlink("shape.bin");
    REFUSED("shape.gltf", TRL_ERROR_FILE, "shape.bin");
    REFUSED(gltf(TRIANGLE ", 'mode': 0", ONE_NODE, ""), TRL_ERROR_FORMAT, "no triangles");
    REFUSED(gltf("'attributes': {'POSITION': 6}, 'indices': 5", ONE_NODE, ""), TRL_ERROR_FORMAT,
            "shape.gltf");
    REFUSED(gltf(TRIANGLE, "{'mesh': 0, 'children': [0]}", ""), TRL_ERROR_FORMAT, "shape.gltf");
    scratch_text("text.fbx", "This is not a model, whatever its name says.\n");
    REFUSED("text.fbx", TRL_ERROR_FORMAT, "text.fbx");
    REFUSED("absent.glb", TRL_ERROR_FILE, "absent.glb");
}

TEST(an_index_past_the_vertices_is_refused) {
    gltf("'attributes': {'POSITION': 0, 'NORMAL': 1}, 'indices': 5", ONE_NODE, "");
    uint8_t bytes[sizeof buffer];
    memcpy(bytes, &buffer, sizeof bytes);
    bytes[170] = 9;
    scratch_bytes("shape.bin", bytes, sizeof bytes);
    REFUSED("shape.gltf", TRL_ERROR_FORMAT, "shape.gltf");
}

static const char *fbx(int up_axis, double centimetres) {
    scratch_json(
        "shape.fbx",
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        "GlobalSettings: {\nProperties70: {\nP: 'UpAxis', 'int', 'Integer', '',%d\n"
        "P: 'UpAxisSign', 'int', 'Integer', '',1\n"
        "P: 'UnitScaleFactor', 'double', 'Number', '',%g\n}\n}\n"
        "Objects: {\nGeometry: 1, 'Geometry::', 'Mesh' {\n"
        "Vertices: *9 {\na: 0,0,0,100,0,0,0,200,300\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
        "Model: 2, 'Model::shape', 'Mesh' {\nVersion: 232\n}\n}\n"
        "Connections: {\nC: 'OO',2,0\nC: 'OO',1,2\n}\n",
        up_axis, centimetres);
    return "shape.fbx";
}

TEST(fbx_has_its_own_units_and_up_axis) {
    SAME(corner(load(fbx(1, 1)), 2), 0, -3, 2);
    SAME(corner(load(fbx(2, 2.54)), 2), 0, 5.08, 7.62);
    check_normals_follow_faces(part(0));
    OK(try_model((trl_model_file_desc){.file = "shape.fbx", .up = "y"}, &error));
    SAME(corner(part(0), 2), 0, -7.62, 5.08);
}

TEST(obj_has_textures_and_opacity) {
    assert_int_equal(mkdir("maps", 0700), 0);
    write_map("maps/colour.png", 3);
    write_map("maps/cut.png", 4);
    scratch_text(
        "leaf.mtl",
        "newmtl leaf\r\nKd 0.8 0.8 0.8\r\nmap_Kd maps\\colour.png\r\nmap_d maps/cut.png\r\n");
    scratch_text("leaf.obj", "mtllib leaf.mtl\n" QUAD "usemtl leaf\nf 1/1 2/1 3/1 4/1\n");
    const model_part *p = load("leaf.obj");
    check_counts(1, 2);
    SAME(extent(), 1, 0, 2);
    NEAR(p->uvs.items[1], 0.75, 0);
    NEAR(p->material.alpha_cutoff, 0.5, 0);
    assert_memory_equal(p->albedo.pixels, ((uint8_t[]){120, 60, 40, 0, 120, 60, 40, 200}), 8);
    assert_string_equal(scratch_heard.log, "");

    scratch_text("leaf.mtl", "newmtl leaf\nmap_Pr maps/colour.png\nmap_Pm maps/cut.png\n");
    p = load("leaf.obj");
    assert_non_null(p->surface_map.pixels);
    assert_memory_equal(p->surface_map.pixels + 1, ((uint8_t[]){120, 0, 255}), 3);
    assert_memory_equal(p->surface_map.pixels + 5, ((uint8_t[]){120, 255, 255}), 3);
    assert_true(p->material.roughness == 1 && p->material.metallic == 1);

    unlink("leaf.mtl");
    load("leaf.obj");
    SAYS(scratch_heard.log, "leaf.mtl");
}

TEST(authored_lods_follow_their_materials) {
    scratch_text("tree.mtl",
                 "newmtl bark\nKd 1 0 0\nnewmtl leaf\nKd 0 1 0\nnewmtl moss\nKd 0 0 1\n");
    scratch_text("near.obj",
                 "mtllib tree.mtl\n" QUAD "usemtl bark\nf 1 2 3 4\nusemtl leaf\nf 4 3 2 1\n");
    scratch_text("far.obj",
                 "mtllib tree.mtl\n" QUAD "usemtl leaf\nf 4 3 2\nusemtl bark\nf 1 2 3\n");
    scratch_text("bare.obj", "mtllib tree.mtl\n" QUAD "usemtl leaf\nf 4 3 2\n");
    scratch_text("other.obj", "mtllib tree.mtl\n" QUAD "usemtl moss\nf 1 2 3\n");
    scratch_text("lines.obj", QUAD "l 1 2\n");
    const char *lods[] = {"far.obj", "bare.obj"};
    trl_model_file_desc desc = {sizeof desc,         NULL,
                                "near.obj",          .lod_files = lods,
                                .lod_file_count = 2, .switch_distances = (float[]){50, 90},
                                .lod_levels = 3};
    OK(try_model(desc, &error));
    assert_string_equal(part(0)->name, "bark");
    assert_memory_equal(part(0)->lod_ends, ((size_t[]){6, 9, 9}), sizeof(size_t[3]));
    SAME(corner(part(0), 6), 0, 0, 0);
    SAME(corner(part(1), 6), 0, 0, 2);
    trl_scene *scene = scratch_scene("'radius': 0");
    OK(trl_world_load_model(trl_scene_world(scene), &desc, &(trl_model){0}, &error));
    trl_scene_close(scene);
    lods[1] = "other.obj";
    FAILS(try_model(desc, &error), TRL_ERROR_FORMAT,
          "other.obj: its material \"moss\" is not in near.obj");
    lods[1] = "lines.obj";
    FAILS(try_model(desc, &error), TRL_ERROR_FORMAT, "lines.obj: it is empty");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_models_have_their_size_and_materials),
        cmocka_unit_test(real_models_go_into_a_world),
        cmocka_unit_test(gltf_x_goes_east_and_minus_z_north),
        cmocka_unit_test(missing_normals_are_flat),
        cmocka_unit_test(nodes_move_turn_and_mirror),
        cmocka_unit_test(colours_and_integer_uvs_keep_their_values),
        cmocka_unit_test(what_would_change_its_look_but_is_not_drawn_is_a_warning),
        cmocka_unit_test(a_node_has_one_parent),
        cmocka_unit_test(gpu_instances_are_expanded),
        cmocka_unit_test(materials_keep_their_maps_and_factors),
        cmocka_unit_test(blending_becomes_a_cut_out),
        cmocka_unit_test(what_is_left_out_is_said),
        cmocka_unit_test(a_glb_holds_its_own_texture),
        cmocka_unit_test(broken_models_name_the_cause),
        cmocka_unit_test(an_index_past_the_vertices_is_refused),
        cmocka_unit_test(fbx_has_its_own_units_and_up_axis),
        cmocka_unit_test(obj_has_textures_and_opacity),
        cmocka_unit_test(authored_lods_follow_their_materials)};
    return cmocka_run_group_tests(tests, scratch_enter, leave);
}
