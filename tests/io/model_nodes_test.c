/* Which of a model's nodes are drawn, and in which LODs. */
#include "io/model_files.h"

#include "io/pictures/texture.h"

#include <stdarg.h>

/* A node whose triangle starts at this x, which is how it is told from the others. */
#define AT(x, keys) "{'mesh': 0, 'translation': [" #x ", 0, 0], " keys "}"
#define NAMED(x, name) AT(x, "'name': '" name "'")

/* `expected` has the x of each triangle, with a slash between LODs. */
static void check_drawn(const char *expected) {
    char drawn[64] = "";
    size_t size = 0;
    for (size_t lod = 0; lod < model.lod_count; lod++) {
        if (lod)
            drawn[size++] = '/';
        for (size_t n = 0; find_part(n); n++)
            for (size_t k = lod ? part(n)->lod_ends[lod - 1] : 0; k < part(n)->lod_ends[lod];
                 k += 3)
                drawn[size++] = (char)('0' + lround(corner(part(n), k).x));
    }
    assert_string_equal(drawn, expected);
}

/* `names` are those of sibling nodes at x = 1, 2 and so on, separated by commas. Each is 20 m wide,
 * so they nearly coincide, but for one whose name follows a "^", which is 100 m above. */
static void check_names(const char *names, const char *expected) {
    char children[64] = "";
    char nodes[1024] = "";
    for (int x = 1; *names; x++) {
        bool is_apart = *names == '^';
        names += is_apart;
        int size = (int)strcspn(names, ",");
        sprintf(children + strlen(children), "%s%d", x > 1 ? "," : "", x);
        sprintf(nodes + strlen(nodes),
                ",{'mesh': 0, 'translation': [%d, %d, 0], 'scale': [20, 20, 20], 'name': '%.*s'}",
                x, is_apart ? 100 : 0, size, names);
        names += size + (names[size] == ',');
    }
    char all[1200];
    snprintf(all, sizeof all, "{'children': [%s]}%s", children, nodes);
    load(gltf(TRIANGLE, all, ""));
    check_drawn(expected);
}

TEST(numbered_names_become_lods) {
    check_names("Tree_LOD1,Tree_LOD0,Pot", "23/13");
    assert_string_equal(scratch_heard.log, "");
    check_names("tree-lod0.001,tree-lod2.001,TreeLOD0,TreeLOD2", "13/24");
    check_names("Tree,Tree_LOD1", "1/2");
    check_names("LOD_0,LOD_1", "1/2");
    check_names("LOD0.001,LOD1.002", "1/2");
    check_names("LOD0_Tree,LOD1_Tree", "1/2");
    check_names("Tree_LOD0_bark,Tree_LOD0_leaf,Tree_LOD1_all", "12/3");
    check_names("Tree_LOD0,Tree_LOD1,Tree_LOD2,Rock_LOD0,Rock_LOD1", "14/25/35");
    check_names("Tree_LOD0,Tree_LOD1,Billboard_LOD2", "1/2/3");
    check_names("Tree_LOD3,Tree_LOD5", "1/2");
}

TEST(names_that_only_look_like_lods_are_all_drawn) {
    check_names("House_LOD2,Ground_LOD1", "12");
    check_names("Clod0,Clod1,Lodge1", "123");
    check_names("Tree_LOD2", "1");
}

TEST(other_objects_with_lod_numbers_are_in_every_lod) {
    check_names("House_12_LOD0,House_13_LOD2,House_14_LOD1", "123");
    check_names("LOD0_Terrain,^LOD2_Church", "12");
    check_names("Terrain_LOD0,^Church_LOD2", "12");
    SAYS(scratch_heard.log, "\"Church_LOD2\" is taken as an object of its own");
    check_names("Tree_LOD0,Tree_LOD1,^Church_LOD2", "13/23");
    check_names("Terrain_LOD0,^House_LOD1,^House_LOD2", "12/13");
    check_names("Tree_LOD0,Tree_LOD1,Card_LOD2,Fruit_LOD0,^Church_LOD0", "145/245/35");
    load(gltf(
        TRIANGLE,
        "{'children': [1, 2, 3]}, " AT(1, "'name': 'Terrain_LOD0', 'scale': [9, 9, 9]") ", " AT(
            2, "'name': 'Terrain_LOD1', 'scale': [9, 9, 9]") ", "
                                                             "{'mesh': 0, 'name': 'Church_LOD2', "
                                                             "'translation': [5, 8, 0]}",
        ""));
    check_drawn("15/25");
}

TEST(the_scene_can_limit_or_replace_a_files_lods) {
    check_names("A_LOD0,A_LOD1,A_LOD2", "1/2/3");
    SAYS(scratch_describe("shape.gltf"), "model, 1 triangles");
    SAYS(scratch_describe("shape.gltf"),
         "LOD 2: 1 triangles, by the names of nodes such as \"A_LOD2\"");
    trl_model_file_desc desc = {.file = "shape.gltf", .lod_levels = 2};
    OK(try_model(desc, &error));
    check_drawn("1/2");
    desc.lod_files = (const char *[]){"shape.gltf"};
    desc.lod_file_count = 1;
    OK(try_model(desc, &error));
    check_drawn("1/1");
}

TEST(msft_lod_gives_lods) {
    load(gltf(
        TRIANGLE,
        "{'children': [1, 4]}, " AT(1, "'extensions': {'MSFT_lod': {'ids': [3, 2]}}") ", " NAMED(
            2, "far") ", " NAMED(3, "middle") ", " NAMED(4, "always"),
        "'extensionsRequired': ['MSFT_lod'], "));
    check_drawn("14/34/24");
}

TEST(colliders_are_not_drawn) {
    check_names("UCX_Tree_00,UBX_a,USP_Tree_01,UCP_Tree,Tree", "5");
    SAYS(scratch_heard.log, "not drawn: 4, the first in node \"UCX_Tree_00\"; rename a node");
    SAME(model.bounds.low, 5, 0, 0);
    check_names("a-colonly,b-convcolonly.001,c_noimp,Tree_Collider,wall-col,Supercollider", "56");
    check_names("UCX_Alone", "1");
    load(gltf(TRIANGLE, AT(0, "'name': 'UCX_a', 'children': [1]") ", " NAMED(1, "child"), ""));
    check_drawn("1");
    load(gltf(TRIANGLE,
              AT(1, "'children': [1]") ", {'name': 'UCX_Tree', 'children': [2]}, {'mesh': 0}", ""));
    SAYS(scratch_heard.log, "not drawn: 1, the first in node \"UCX_Tree\"");
}

/* "Slide" is one triangle, and the other object is some copies of it, scaled. */
static size_t triangles_drawn(const char *name, int copies, double scale) {
    char text[4096];
    int size = sprintf(text, QUAD "v %g 0 0\nv %g %g 0\no Slide\nf 1 2 3\no %s\n", scale, scale,
                       2 * scale, name);
    for (int k = 0; k < copies; k++)
        size += sprintf(text + size, "f 1 5 6\n");
    scratch_text("named.obj", text);
    return load("named.obj")->indices.count / 3;
}

TEST(meshes_that_are_only_named_like_colliders_are_drawn) {
    check_names("Tunnel,^UCX_Tunnel", "12");
    check_names("Tunnel,^Large Hadron Collider", "12");
    SAYS(scratch_heard.log, "\"Large Hadron Collider\" is named like a collider");
    check_names("USP_Frame,UCX_USP_Frame", "1");
    assert_int_equal(triangles_drawn("USP_Frame", 300, 1), 301);
    assert_int_equal(triangles_drawn("car_after_collision", 1, 0.5), 2);
    assert_int_equal(triangles_drawn("Large Hadron Collider", 1, 9), 2);
    assert_int_equal(triangles_drawn("Box_Collider", 12, 1.2), 1);
    assert_int_equal(triangles_drawn("slide_collision.001", 300, 0.5), 1);
    assert_int_equal(triangles_drawn("Collider", 300, 0.5), 1);
}

#define HIDDEN "'extensions': {'KHR_node_visibility': {'visible': false}}"

TEST(hidden_nodes_hide_their_children) {
    load(gltf(TRIANGLE,
              "{'children': [1, 3]}, " AT(1, HIDDEN ", 'children': [2]") ", " NAMED(
                  2, "child") ", " NAMED(4, "seen"),
              ""));
    check_drawn("4");
}

TEST(clear_materials_are_not_drawn) {
    load(gltf(TRIANGLE ", 'material': 0}, {" TRIANGLE ", 'material': 1}, {" TRIANGLE
                       ", 'material': 2",
              ONE_NODE,
              "'materials': [{'alphaMode': 'BLEND', 'pbrMetallicRoughness': {'baseColorFactor': "
              "[1, 0, 0, 0]}},"
              "{'alphaMode': 'MASK', 'pbrMetallicRoughness': {'baseColorFactor': [1, 0, 0, 0.4]}},"
              "{'name': 'opaque', 'pbrMetallicRoughness': {'baseColorFactor': [0, 1, 0, 0]}}], "));
    check_counts(1, 1);
    assert_string_equal(part(0)->name, "opaque");
    assert_null(strstr(scratch_heard.log, "warning"));

    scratch_text("clear.mtl", "newmtl clear\nd 0\nnewmtl opaque\nd 1\nTr 1\n");
    scratch_text("clear.obj",
                 "mtllib clear.mtl\n" QUAD "usemtl clear\nf 1 2 3 4\nusemtl opaque\nf 1 2 3\n");
    load("clear.obj");
    check_counts(1, 1);
}

/* The triangles of LOD 1 lie 5 cm from those of LOD 0. */
static const char *two_levels(const char *far_material) {
    scratch_text("tree.mtl", "newmtl near\nKd 0 1 0\nnewmtl far\nKd 1 0 0\n");
    scratch_json("tree.obj",
                 "mtllib tree.mtl\n" QUAD "v 0 0 0.05\nv 1 0 0.05\nv 1 2 0.05\nv 0 2 0.05\n"
                 "o Tree_LOD0\nusemtl near\nf 1 2 3 4\no Tree_LOD1\nusemtl %s\nf 5 6 7 8\n",
                 far_material);
    return "tree.obj";
}

TEST(a_lod_may_have_a_material_of_its_own) {
    float distance;
    load(two_levels("near"));
    OK(model_measure_lods(&model, &distance, &error));
    NEAR(distance, 0.05 * TRL_LOD_FOCAL_LENGTH, 0.01);
    load(two_levels("far"));
    OK(model_measure_lods(&model, &distance, &error));
    NEAR(distance, sqrt(5) * TRL_LOD_FOCAL_LENGTH / 32, 0.1);

    scratch_text("one.csv", "x,y\n0,0\n");
    scratch_json("tree.json", "{'version': 1, 'radius': 0, 'props': [{'model': 'tree.obj', "
                              "'instances': 'one.csv', 'switch_distances': [100]}]}");
    /* At this size, LOD 1 starts at about a seventh of its switch distance. */
    for (int away = 4; away <= 40; away *= 10) {
        outcome seen = scratch_run("terrella render tree.json --at 0.5,-%d,1 --look 0,0 --sun "
                                   "170,35 --size 160x120 --no-shadows -o tree.png",
                                   away);
        assert_int_equal(seen.status, 0);
        trl_image picture;
        OK(texture_read(scratch_host(), "tree.png", MEBIBYTE, &picture, &error));
        const uint8_t *middle = picture.pixels + (size_t)4 * (60 * 160 + 80);
        assert_true(away == 4 ? middle[1] > 2 * middle[0] : middle[0] > 2 * middle[1]);
        host_free(scratch_host(), picture.pixels);
    }
}

/* FBX is written as text or as binary from the same calls. */
static struct {
    bool is_binary;
    char bytes[8192];
    size_t size;
    size_t open[8], depth; /* where each unfinished record starts */
} fbx;

static void put(const void *bytes, size_t size) {
    memcpy(fbx.bytes + fbx.size, bytes, size);
    fbx.size += size;
}

static void put_text(const char *text) {
    put(text, strlen(text));
}

static void put_word(size_t value) {
    put(&(uint32_t){(uint32_t)value}, sizeof(uint32_t));
}

static void put_string(const char *text) {
    const char *colons = strstr(text, "::");
    if (!fbx.is_binary) {
        fbx.size += (size_t)sprintf(fbx.bytes + fbx.size, "\"%s\"", text);
        return;
    }
    put_text("S");
    put_word(strlen(text));
    if (colons) {
        put_text(colons + 2);
        put("\0\1", 2);
    }
    put(text, colons ? (size_t)(colons - text) : strlen(text));
}

static void put_number(char type, int value) {
    if (!fbx.is_binary) {
        fbx.size += (size_t)sprintf(fbx.bytes + fbx.size, "%d", value);
        return;
    }
    put(&type, 1);
    if (type == 'D')
        put(&(double){value}, sizeof(double));
    else
        put(&(int64_t){value}, type == 'L' ? 8 : 4);
}

/* `types` has a letter for each value: S for a string, and I, L or D for a number, given as an int.
 */
static void begin(const char *name, const char *types, ...) {
    size_t start = fbx.size;
    fbx.open[fbx.depth++] = start;
    if (fbx.is_binary)
        put((uint32_t[]){0, (uint32_t)strlen(types), 0, (uint32_t)strlen(name)}, 13);
    put_text(name);
    put_text(fbx.is_binary ? "" : ": ");
    size_t first_value = fbx.size;
    va_list values;
    va_start(values, types);
    for (const char *type = types; *type; type++) {
        put_text(type > types && !fbx.is_binary ? ", " : "");
        if (*type == 'S')
            put_string(va_arg(values, const char *));
        else
            put_number(*type, va_arg(values, int));
    }
    va_end(values);
    if (fbx.is_binary)
        memcpy(fbx.bytes + start + 8, &(uint32_t){(uint32_t)(fbx.size - first_value)}, 4);
    else
        put_text(" {\n");
}

static void end(void) {
    size_t start = fbx.open[--fbx.depth];
    if (!fbx.is_binary) {
        put_text("}\n");
        return;
    }
    put((char[13]){0}, 13);
    memcpy(fbx.bytes + start, &(uint32_t){(uint32_t)fbx.size}, 4);
}

#define RECORD(...)                                                                                \
    do {                                                                                           \
        begin(__VA_ARGS__);                                                                        \
        end();                                                                                     \
    } while (0)

static void put_array(const char *name, char type, const void *values, size_t count,
                      const char *as_text) {
    if (!fbx.is_binary) {
        fbx.size +=
            (size_t)sprintf(fbx.bytes + fbx.size, "%s: *%zu {\na: %s\n}\n", name, count, as_text);
        return;
    }
    size_t start = fbx.size;
    size_t size = count * (type == 'd' ? sizeof(double) : sizeof(int32_t));
    begin(name, "");
    put(&type, 1);
    put((uint32_t[]){(uint32_t)count, 0, (uint32_t)size}, 12);
    put(values, size);
    memcpy(fbx.bytes + start + 4, (uint32_t[]){1, (uint32_t)size + 13}, 8);
    end();
}

typedef struct fbx_node {
    const char *name, *kind;
    int parent; /* the nodes are numbered from 1, and each mesh starts at that x */
    bool invisible, unshown, independent, pivoted;
} fbx_node;

static void put_node(const fbx_node *node, int id) {
    begin("Model", "LSS", id, node->name, node->kind);
    RECORD("Version", "I", 232);
    begin("Properties70", "");
    RECORD("P", "SSSSD", "Visibility", "Visibility", "", "A", !node->invisible);
    RECORD("P", "SSSSI", "Visibility Inheritance", "Visibility Inheritance", "", "",
           !node->independent);
    RECORD("P", "SSSSI", "Show", "bool", "", "", !node->unshown);
    RECORD("P", "SSSSDDD", "RotationPivot", "Vector3D", "Vector", "", node->pivoted, 0, 0);
    end();
    end();
    char text[64];
    snprintf(text, sizeof text, "%d,0,0,900,0,0,0,200,0", 100 * id);
    begin("Geometry", "LSS", 100 + id, "Geometry::", "Mesh");
    put_array("Vertices", 'd', (double[]){100 * id, 0, 0, 900, 0, 0, 0, 200, 0}, 9, text);
    put_array("PolygonVertexIndex", 'i', (int32_t[]){0, 1, -3}, 3, "0,1,-3");
    end();
}

static void write_fbx(const fbx_node *nodes, int count, bool is_binary) {
    fbx.is_binary = is_binary;
    fbx.size = 0;
    if (is_binary) {
        put("Kaydara FBX Binary  \0\32", 23);
        put_word(7400);
    }
    begin("FBXHeaderExtension", "");
    RECORD("FBXVersion", "I", 7400);
    end();
    begin("Objects", "");
    for (int id = 1; id <= count; id++)
        put_node(&nodes[id - 1], id);
    end();
    begin("Connections", "");
    for (int id = 1; id <= count; id++) {
        RECORD("C", "SLL", "OO", id, nodes[id - 1].parent);
        if (strcmp(nodes[id - 1].kind, "Mesh") == 0)
            RECORD("C", "SLL", "OO", 100 + id, id);
    }
    end();
    if (is_binary)
        put((char[13]){0}, 13);
    scratch_bytes("nodes.fbx", fbx.bytes, fbx.size);
}

TEST(fbx_has_lod_groups_and_visibility) {
    const fbx_node nodes[] = {
        {"Model::Tree", "LodGroup", .parent = 0, .pivoted = true},
        {"Model::Near", "Mesh", .parent = 1},
        {"Model::Far", "Mesh", .parent = 1, .invisible = true, .pivoted = true},
        {"Model::Proxy", "Mesh", .parent = 0, .invisible = true},
        {"Model::Inherits", "Mesh", .parent = 4},
        {"Model::Own", "Mesh", .parent = 4, .independent = true},
        {"Model::Unshown", "Mesh", .parent = 0, .unshown = true}};
    for (int is_binary = 0; is_binary <= 1; is_binary++) {
        write_fbx(nodes, COUNT_OF(nodes), is_binary);
        load("nodes.fbx");
        check_drawn("26/36");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbered_names_become_lods),
        cmocka_unit_test(names_that_only_look_like_lods_are_all_drawn),
        cmocka_unit_test(other_objects_with_lod_numbers_are_in_every_lod),
        cmocka_unit_test(the_scene_can_limit_or_replace_a_files_lods),
        cmocka_unit_test(msft_lod_gives_lods),
        cmocka_unit_test(colliders_are_not_drawn),
        cmocka_unit_test(meshes_that_are_only_named_like_colliders_are_drawn),
        cmocka_unit_test(hidden_nodes_hide_their_children),
        cmocka_unit_test(clear_materials_are_not_drawn),
        cmocka_unit_test(a_lod_may_have_a_material_of_its_own),
        cmocka_unit_test(fbx_has_lod_groups_and_visibility)};
    return cmocka_run_group_tests(tests, scratch_enter, leave);
}
