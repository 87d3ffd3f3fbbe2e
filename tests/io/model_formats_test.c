/* OBJ, FBX, PLY, STL and COLLADA as programs write them, and finding their textures. */
#include "io/model_files.h"

#define TEXTURED_FACE "vt 1 0.5\nusemtl a leaf\nf 1/1 2/2 3/2\n"

static const model_part *with_mtl(const char *statements) {
    scratch_json("leaf.mtl", "newmtl other\nmap_Kd -s 9 9 9 map.png\nnewmtl a leaf \r\n%s\n",
                 statements);
    scratch_text("leaf.obj", "mtllib leaf.mtl\n" QUAD TEXTURED_FACE);
    return load("leaf.obj");
}

TEST(obj_maps_are_scaled_and_offset) {
    write_map("map.png", 3);
    SAME(corner_uv(with_mtl("map_Kd -s 0.4 3 1 -o 0.05 -1 0 map.png"), 1), 0.45, 0.5, 0);
    SAME(corner_uv(with_mtl("\tmap_Kd -o 0.5 -blendu on -s 2 0.5 map.png"), 1), 2.5, 0.75, 0);
    SAME(corner_uv(with_mtl("map_Ks -s 2 2 2 map.png\nmap_Kd map.png"), 1), 1, 0.5, 0);
    assert_string_equal(scratch_heard.log, "");
    with_mtl("map_Kd -s 2 2 map.png\nnorm map.png");
    SAYS(scratch_heard.log, "more than one texture transform");
    scratch_text("leaf.mtl", "map_Kd map.png\nnewmtl a leaf\n");
    assert_null(load("leaf.obj")->albedo.pixels);
}

TEST(obj_vertices_may_have_more_numbers) {
    scratch_text(
        "seven.obj",
        "v 0 0 0 1 0.5 0 0.5\r\nv 1 0 0 1 0.5 0 0.5\r\nv 1 2 0 1 0.5 0 0.5 # 1\r\nf 1 2 3\r\n");
    const model_part *p = load("seven.obj");
    SAME(corner(p, 2), 1, 0, 2);
    SAME(corner_colour(p, 2), 1, 0.5, 0);
    assert_string_equal(scratch_heard.log, "");
}

TEST(textures_are_found_in_another_case_or_a_nearby_folder) {
    static const char *const cases[][2] = {{"LEAF.PNG", "kit/source/leaf.png"},
                                           {"BARK\\Oak.png", "kit/source/bark/oak.PNG"},
                                           {"a.png", "kit/source/Textures/a.png"},
                                           {"C:\\art\\b.png", "kit/textures/B.png"},
                                           {"c.png", "kit/source/leaf.fbm/c.png"},
                                           {"/home/artist/bark/d.png", "kit/source/bark/d.png"}};
    assert_int_equal(
        scratch_run("mkdir -p kit/textures kit/source/bark kit/source/Textures kit/source/leaf.fbm")
            .status,
        0);
    scratch_text("kit/source/leaf.obj", "mtllib LEAF.MTL\n" QUAD TEXTURED_FACE);
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        scratch_json("kit/source/leaf.mtl", "newmtl a leaf\nmap_Kd %s\n", cases[k][0]);
        REFUSED("kit/source/leaf.obj", TRL_ERROR_FILE, "No such file");
        write_map(cases[k][1], 3);
        assert_non_null(load("kit/source/leaf.obj")->albedo.pixels);
    }
    SAYS(scratch_heard.log, "is taken to be kit/source/bark/d.png");
}

TEST(fbx_maps_are_scaled_and_offset) {
    write_map("map.png", 3);
    scratch_json(
        "mapped.fbx",
        "FBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\nGeometry: 1, 'Geometry::', 'Mesh' "
        "{\n"
        "Vertices: *9 {\na: 0,0,0,100,0,0,0,200,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n"
        "LayerElementUV: 0 {\nMappingInformationType: 'ByPolygonVertex'\n"
        "ReferenceInformationType: 'Direct'\nUV: *6 {\na: 0,0,1,0.5,0,1\n}\n}\n"
        "LayerElementMaterial: 0 {\nMappingInformationType: 'AllSame'\n"
        "ReferenceInformationType: 'IndexToDirect'\nMaterials: *1 {\na: 0\n}\n}\n"
        "Layer: 0 {\nLayerElement: {\nType: 'LayerElementUV'\nTypedIndex: 0\n}\n"
        "LayerElement: {\nType: 'LayerElementMaterial'\nTypedIndex: 0\n}\n}\n}\n"
        "Model: 2, 'Model::shape', 'Mesh' {\nVersion: 232\n}\n"
        "Material: 3, 'Material::leaf', '' {\nShadingModel: 'lambert'\n}\n"
        "Texture: 4, 'Texture::map', '' {\nRelativeFilename: 'map.png'\nProperties70: {\n"
        "P: 'Scaling', 'Vector', '', 'A',0.4,3,1\nP: 'Translation', 'Vector', '', "
        "'A',0.05,-0.75,0\n}\n}\n}\n"
        "Connections: {\nC: 'OO',2,0\nC: 'OO',1,2\nC: 'OO',3,2\nC: 'OP',4,3,'DiffuseColor'\n}\n");
    SAME(corner_uv(load("mapped.fbx"), 1), 0.45, 0.25, 0);
}

#define PLY_POSITIONS "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FOLD "0 0 0\n1 0 0\n0 2 0\n0 0 -3\n"
#define PLY_CORNERS "property list uchar int vertex_indices\n"

static const char *text_ply(const char *rest) {
    scratch_json("text.ply", "ply\nformat ascii 1.0\n%s", rest);
    return "text.ply";
}

TEST(ply_text_has_polygons_strips_and_data_on_faces) {
    const model_part *p = load(text_ply(
        PLY_POSITIONS "element face 2\n" PLY_CORNERS "end_header\n" PLY_FOLD "\n3 0 1 2\n3 0 2 3"));
    check_counts(1, 2);
    SAME(extent(), 1, 3, 2);
    check_normals_follow_faces(p);
    SAYS(scratch_heard.log, "so y is assumed; \"up\" changes that");
    SAYS(scratch_heard.log, "metres are assumed");

    p = load(text_ply(PLY_POSITIONS "element tristrips 1\n" PLY_CORNERS "end_header\n" PLY_FOLD
                                    "8 1 2 0 3 -1 0 1 3\n"));
    check_counts(1, 3);
    SAME(vector_of_floats(p->normals.items + (size_t)3 * p->indices.items[3]), -1, 0, 0);

    write_map("a scan.png", 3);
    p = load(
        text_ply("comment TextureFile a scan.png\r\n" PLY_POSITIONS "element face 2\n" PLY_CORNERS
                 "property list uchar float texcoord\nproperty uchar red\nproperty uchar green\n"
                 "property uchar blue\nend_header\n" PLY_FOLD
                 "3 0 1 2 6 0.25 0 1 0 0 1 255 0 0\n3 0 2 3 6 0.75 1 1 0 0 1 0 255 0\n"));
    assert_non_null(p->albedo.pixels);
    SAME(corner_uv(p, 0), 0.25, 1, 0);
    SAME(corner_uv(p, 3), 0.75, 0, 0);
    SAME(corner_colour(p, 0), 1, 0, 0);
    SAME(corner_colour(p, 3), 0, 1, 0);
}

/* Its first byte is a line feed, and its colours are sRGB. */
TEST(ply_binary_is_read_in_either_byte_order) {
    static const char little[] = "\n\x80\xff"
                                 "\0\0\0\0\0\0\0\0"
                                 "\n\x80\xff"
                                 "\xfe\xff\0\0\0\0\0\0"
                                 "\n\x80\xff"
                                 "\0\0\0\0\0\x40\1\0"
                                 "\3\0\1\2";
    static const char big[] = "\n\x80\xff"
                              "\0\0\0\0\0\0\0\0"
                              "\n\x80\xff"
                              "\xff\xfe\0\0\0\0\0\0"
                              "\n\x80\xff"
                              "\0\0\x40\0\0\0\0\1"
                              "\3\0\1\2";
    for (int is_big = 0; is_big <= 1; is_big++) {
        char file[512];
        size_t size = (size_t)sprintf(
            file,
            "ply\nformat binary_%s_endian 1.0\nelement vertex 3\nproperty uchar red\n"
            "property uchar green\nproperty uchar blue\nproperty short x\nproperty float y\n"
            "property ushort z\nelement face 1\nproperty list uint8 uint8 "
            "vertex_index\nend_header\n",
            is_big ? "big" : "little");
        memcpy(file + size, is_big ? big : little, sizeof big - 1);
        scratch_bytes("binary.ply", file, size + sizeof big - 1);
        const model_part *p = load("binary.ply");
        SAME(corner(p, 1), -2, 0, 0);
        SAME(corner(p, 2), 0, -1, 2);
        SAME(corner_colour(p, 0), 0.003035, 0.215861, 1);
        scratch_bytes("binary.ply", file, size + sizeof big - 2);
        REFUSED("binary.ply", TRL_ERROR_FORMAT, "it is truncated");
    }
}

TEST(a_broken_ply_names_the_cause) {
    REFUSED(text_ply(PLY_POSITIONS "end_header\n" PLY_FOLD), TRL_ERROR_FORMAT,
            "it is a point cloud, with 4 points");
    REFUSED(text_ply(PLY_POSITIONS "element face 0\n" PLY_CORNERS "end_header\n" PLY_FOLD),
            TRL_ERROR_FORMAT, "point cloud");
    REFUSED(text_ply(PLY_POSITIONS), TRL_ERROR_FORMAT, "its header is truncated");
    REFUSED(
        text_ply(PLY_POSITIONS "element face 2\n" PLY_CORNERS "end_header\n" PLY_FOLD "3 0 1 2\n"),
        TRL_ERROR_FORMAT, "it is truncated");
    REFUSED(
        text_ply(PLY_POSITIONS "element face 1\n" PLY_CORNERS "end_header\n" PLY_FOLD "3 0 1 4\n"),
        TRL_ERROR_FORMAT, "has the index 4");
    REFUSED(text_ply(PLY_POSITIONS "element face 16000001\n" PLY_CORNERS "end_header\n"),
            TRL_ERROR_LIMIT, "16000001 faces");
}

TEST(stl_has_z_up_and_normals_from_its_winding) {
    scratch_text("text.stl", "SOLID part\nFACET NORMAL 1 0 0\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX 1 0 "
                             "0\nVERTEX 0 0 2.0E+00\nENDLOOP\nENDFACET\nENDSOLID part\n");
    const model_part *p = load("text.stl");
    SAME(corner(p, 2), 0, 0, 2);
    check_normals_follow_faces(p);
    SAYS(scratch_heard.log, "so z is assumed");
    OK(try_model((trl_model_file_desc){.file = "text.stl", .up = "z", .size = 1}, &error));
    assert_string_equal(scratch_heard.log, "");
    scratch_cut("text.stl", 0.85);
    REFUSED("text.stl", TRL_ERROR_FORMAT, "it is truncated");

    /* One triangle, in the default colour, and then some spare bytes. */
    uint8_t binary[140] = "solid, though binary COLOR=\xff\0\0\xff";
    binary[80] = 1;
    memcpy(binary + 96, (float[]){0, 0, 0, 1, 0, 0, 0, 0, 2}, sizeof(float[9]));
    scratch_bytes("binary.stl", binary, sizeof binary);
    p = load("binary.stl");
    SAME(corner(p, 2), 0, 0, 2);
    SAME(corner_colour(p, 0), 1, 0, 0);
    check_normals_follow_faces(p);
    scratch_bytes("binary.stl", binary, 133);
    REFUSED("binary.stl", TRL_ERROR_FORMAT, "it has 133 of its 134 bytes");
}

#define DAE_SHAPE                                                                                  \
    "<instance_geometry url='#g'><bind_material><technique_common><instance_material symbol='m' "  \
    "target='#m'/></technique_common></bind_material></instance_geometry>"
#define DAE_MAP "<texture texture='sampler' texcoord='UV'/>"

static const char *collada(const char *asset, const char *nodes) {
    scratch_json(
        "shape.dae",
        "<?xml version='1.0'?>\n<COLLADA version='1.4.1'><asset>%s</asset>"
        "<library_lights><light id='sun'><technique_common><point><color>1 1 "
        "1</color></point></technique_common></light></library_lights>"
        "<library_images><image id='i'><init_from> "
        "a%%20map.png\n</init_from></image></library_images>"
        "<library_effects><effect id='e'><profile_COMMON>"
        "<newparam sid='surface'><surface type='2D'><init_from>i</init_from></surface></newparam>"
        "<newparam sid='sampler'><sampler2D><source>surface</source></sampler2D></newparam>"
        "<technique sid='t'><lambert><emission><color sid='c'> 0 0 0 1 </color></emission>"
        "<diffuse>" DAE_MAP "</diffuse><transparent opaque='A_ONE'>" DAE_MAP
        "</transparent></lambert></technique></profile_COMMON></effect></library_effects>"
        "<library_materials><material id='m'><instance_effect "
        "url='#e'/></material></library_materials>"
        "<library_geometries><geometry id='g'><mesh><source id='p'>"
        "<float_array id='a' count='9'>0 0 0 100 0 0 0 200 300</float_array><technique_common>"
        "<accessor source='#a' count='3' stride='3'><param name='X' type='float'/>"
        "<param name='Y' type='float'/><param name='Z' type='float'/></accessor></technique_common>"
        "</source><vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
        "<polylist count='1' material='m'><input semantic='VERTEX' source='#v' offset='0'/>"
        "<vcount> 3 </vcount><p> 0 1 2 </p></polylist></mesh></geometry></library_geometries>"
        "<library_visual_scenes><visual_scene id='s'><node id='n' name='Tree'>" DAE_SHAPE
        "</node>%s</visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#s'/></scene></COLLADA>",
        asset, nodes);
    return "shape.dae";
}

TEST(collada_has_its_own_units_and_up_axis) {
    write_map("a map.png", 3);
    const model_part *p = load(collada("", ""));
    SAME(corner(p, 2), 0, -300, 200);
    assert_true(p->albedo.pixels && p->material.alpha_cutoff == 0);
    SAME(corner(load(collada("<unit meter='0.01'/><up_axis>X_UP</up_axis>", "")), 2), -2, -3, 0);
    SAME(corner(load(collada("<unit meter='0.0254'/><up_axis>Z_UP</up_axis>", "")), 2), 0, 5.08,
         7.62);
    check_normals_follow_faces(part(0));
    assert_string_equal(scratch_heard.log, "");
    OK(try_model((trl_model_file_desc){.file = "shape.dae", .up = "y"}, &error));
    SAME(corner(part(0), 2), 0, -7.62, 5.08);
}

TEST(collada_nodes_go_by_their_names) {
    write_map("a map.png", 3);
    load(collada("", "<node id='ID2' name='UCX_Tree'>" DAE_SHAPE "</node>"
                     "<node id='ID3' name='Lamp'><instance_light url='#sun'/></node>"
                     "<node id='ID4' name='Lamp'><instance_light url='#sun'/></node>"));
    check_counts(1, 1);
}

TEST(collada_instances_are_drawn_within_the_limits) {
    write_map("a map.png", 3);
    load(collada("", "<!-- <node id='n'> --><node id='copy'><instance_node url='#n'/></node>"));
    check_counts(1, 2);
    REFUSED(collada("", "<node id='a'><node><instance_node url='#a'/></node></node>"),
            TRL_ERROR_LIMIT, "inside itself");
    char doubling[2048] = "";
    for (int k = 0; k < 21; k++)
        sprintf(doubling + strlen(doubling),
                "<node id='d%d'><instance_node url='#d%d'/><instance_node url='#d%d'/></node>", k,
                k + 1, k + 1);
    REFUSED(collada("", doubling), TRL_ERROR_LIMIT, "limit of 1000000 nodes");
}

TEST(stl_colours_are_read_as_their_programs_write_them) {
    static const struct {
        const char *comment;
        uint16_t red;
    } cases[] = {{"COLOR=\x7f\x7f\x7f MATERIAL=\x7f\x7f\x7f", 0x801f}, /* MeshLab */
                 {"COLOR=\x7f\x7f\x7f\xff MATERIAL=", 0x001f},         /* Magics */
                 {"COLOR=\xff\1\1\xff MATERIAL=", 0xffff},             /* its default colour */
                 {"VisCAM", 0xfc00}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        uint8_t binary[134] = {[80] = 1};
        memcpy(binary, cases[k].comment, strlen(cases[k].comment));
        memcpy(binary + 96, (float[]){0, 0, 0, 1, 0, 0, 0, 0, 2}, sizeof(float[9]));
        memcpy(binary + 132, &cases[k].red, sizeof cases[k].red);
        scratch_bytes("red.stl", binary, sizeof binary);
        SAME(corner_colour(load("red.stl"), 0), 1, 0, 0);
    }
}

TEST(a_model_far_from_its_origin_draws_a_warning) {
    static const struct {
        int away, size; /* metres */
        bool warns;
    } cases[] = {{5200000, 1, true},
                 {5200000, 5000, true},
                 {50000, 1, true},
                 {1000, 1, false},
                 {0, 2000000, false}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        int away = cases[k].away;
        int size = cases[k].size;
        scratch_json("far.obj", "v %d 0 0\nv %d 0 0\nv %d %d 0\nf 1 2 3\n", away, away + size, away,
                     size);
        load("far.obj");
        assert_int_equal(strstr(scratch_heard.log, "move it to the origin") != NULL,
                         cases[k].warns);
    }
}

TEST(collada_may_have_white_space_but_not_utf_16) {
    write_map("a map.png", 3);
    SAME(corner(load(collada("<up_axis>\n Z_UP\r\n</up_axis>", "")), 2), 0, 200, 300);
    scratch_bytes("wide.dae", "\xff\xfe<\0?\0x\0", 8);
    REFUSED("wide.dae", TRL_ERROR_FORMAT, "UTF-16; save it as UTF-8");
}

TEST(stl_may_have_empty_solids) {
    const char *empty = "solid none\nendsolid none\n";
    const char *full = "solid one\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                       "vertex 0 1 0\nendloop\nendfacet\nendsolid one\n";
    scratch_json("solids.stl", "%s%s%s%s%s", empty, full, empty, full, empty);
    load("solids.stl");
    check_counts(1, 2);
    scratch_text("solids.stl", empty);
    REFUSED("solids.stl", TRL_ERROR_FORMAT, "it has no triangles");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(obj_maps_are_scaled_and_offset),
        cmocka_unit_test(obj_vertices_may_have_more_numbers),
        cmocka_unit_test(textures_are_found_in_another_case_or_a_nearby_folder),
        cmocka_unit_test(fbx_maps_are_scaled_and_offset),
        cmocka_unit_test(ply_text_has_polygons_strips_and_data_on_faces),
        cmocka_unit_test(ply_binary_is_read_in_either_byte_order),
        cmocka_unit_test(a_broken_ply_names_the_cause),
        cmocka_unit_test(stl_has_z_up_and_normals_from_its_winding),
        cmocka_unit_test(collada_has_its_own_units_and_up_axis),
        cmocka_unit_test(collada_nodes_go_by_their_names),
        cmocka_unit_test(collada_instances_are_drawn_within_the_limits),
        cmocka_unit_test(stl_colours_are_read_as_their_programs_write_them),
        cmocka_unit_test(a_model_far_from_its_origin_draws_a_warning),
        cmocka_unit_test(collada_may_have_white_space_but_not_utf_16),
        cmocka_unit_test(stl_may_have_empty_solids)};
    return cmocka_run_group_tests(tests, scratch_enter, leave);
}
