/* Layers, biomes and rules in a scene file make the world that C makes, or are refused by name. */
#include "support/scratch.h"
#include "support/stacks.h"

#define LAYERS(text) "'radius': 0, 'relief': {'layers': [" text "]}"
#define HILLS "{'name': 'hills2', 'kind': 'noise', 'size': 900, 'height': 80}"

TEST(every_key_of_a_layer_reaches_the_world) {
    trl_scene *scene = scratch_scene(LAYERS(
        "{'name': 'bend', 'kind': 'warp', 'size': 700, 'amount': 90},"
        "{'name': 'a', 'kind': 'ridges', 'size': 2000, 'smallest': 100, 'roughness': 0.4,"
        " 'seed': 5, 'warp': 'bend', 'height': 300, 'moisture': 0.2},"
        "{'name': 'far', 'kind': 'distance', 'at': [100, 200], 'size': 50},"
        "{'kind': 'curve', 'of': ['a', 'a'], 'points': [[-1, 3], [1, 40]], 'height': 1,"
        " 'where': {'far': [0, 500, 2000, 4000], 'a': true}},"
        "{'kind': 'dunes', 'size': 80, 'heading': 33, 'height': 5, 'where': 'a'},"
        "{'kind': 'craters', 'size': 400, 'density': 0.02, 'exponent': 1.8, 'ages': [0.2, 0.6]}"));
    const trl_relief_layer layers[] = {
        LAYER(.name = "bend", .kind = TRL_LANDFORM_WARP, .size = 700, .amount = 90),
        LAYER(.name = "a", .kind = TRL_LANDFORM_RIDGES, .size = 2000, .smallest = 100,
              .roughness = 0.4, .seed = 5, .warp = "bend", .height = 300, .moisture = 0.2),
        LAYER(.name = "far", .kind = TRL_LANDFORM_DISTANCE, .at = {100, 200}, .size = 50),
        LAYER(.kind = TRL_LANDFORM_CURVE, .of = (const char *[]){"a", "a"}, .of_count = 2,
              .points = (const double[][2]){{-1, 3}, {1, 40}}, .point_count = 2, .height = 1,
              WHERE({.by = "far", .from = 0, .to = 500}, {.by = "far", .from = 4000, .to = 2000},
                    {.by = "a", .from = 0, .to = 0})),
        LAYER(.kind = TRL_LANDFORM_DUNES, .size = 80, .heading = 33, .height = 5,
              WHERE({.by = "a", .from = 0, .to = 0})),
        LAYER(.kind = TRL_LANDFORM_CRATERS, .size = 400, .density = 0.02, .exponent = 1.8,
              .ages = {0.2, 0.6})};
    trl_world *world = world_of_layers((trl_world_desc){0}, layers, COUNT_OF(layers));
    for (int x = -4000; x < 4000; x += 37) {
        assert_true(world_height(world, x, 77) != 0);
        NEAR(scratch_height(scene, x, 77), world_height(world, x, 77), 0);
    }
    trl_world_destroy(world);
    trl_scene_close(scene);
}

TEST(the_new_presets_print_as_scene_files) {
    static const char *const presets[] = {"earthlike2", "moonlike2", "marslike"};
    for (size_t k = 0; k < COUNT_OF(presets); k++) {
        SAYS(scratch_describe(presets[k]), "\"layers\"");
        scratch_text("printed.json", scratch_describe(presets[k]));
        trl_world *preset = world_of_preset(presets[k], false, NULL);
        trl_world *printed = world_of_preset("printed.json", false, NULL);
        assert_true(world_height(preset, 12, 34) != 0);
        NEAR(world_height(printed, 12, 34), world_height(preset, 12, 34), 0);
        trl_world_destroy(preset);
        trl_world_destroy(printed);
    }
}

static double eastward(double x, double y) {
    return (void)y, x / 1000;
}

static double half_level(double x, double y) {
    return (void)y, x < 500 ? 100 : 100 + (x - 500) * 0.6;
}

TEST(a_raster_is_a_mask) {
    scratch_raster("mask.tif",
                   (fixture){100, 100, eastward, .transform = {0, 10, 0, 1000, 0, -10}});
    trl_scene *scene =
        scratch_scene(LAYERS("{'name': 'drawn', 'kind': 'raster', 'raster': 'mask.tif'},"
                             "{'kind': 'sum', 'height': 200, 'where': 'drawn'}"));
    NEAR(scratch_height(scene, 300, 500), 60, 1);
    NEAR(scratch_height(scene, 750, 200), 150, 1);
    trl_scene_close(scene);
}

TEST(gullies_run_down_the_slopes_of_real_ground_and_spare_the_level) {
    scratch_raster("land.tif",
                   (fixture){20, 20, half_level, {0, 100, 0, 2000, 0, -100}, .unit = "m"});
    trl_scene *scene = scratch_scene(
        "'elevation': ['land.tif'], 'relief': {'layers': [{'kind': 'erosion', 'size': 60,"
        " 'smallest': 60}]}");
    double along = 0;
    double across = 0;
    for (int y = 300; y < 1700; y += 7) {
        NEAR(scratch_height(scene, 200, y), 100, 1e-3);
        double here = scratch_height(scene, 1200, y);
        along += fabs(scratch_height(scene, 1203, y) - here - 3 * 0.6);
        across += fabs(scratch_height(scene, 1200, y + 3) - here);
    }
    CHECK(across > 20 && across > 2.5 * along, "it changes by %g across and %g along", across,
          along);
    trl_scene_close(scene);
}

TEST(materials_follow_biomes) {
    trl_scene *scene = scratch_scene(LAYERS(
        "{'name': 'far', 'kind': 'distance', 'at': [0, 0]}") ","
                                                             "'biomes': [{'name': 'all'}, "
                                                             "{'name': 'near', 'where': "
                                                             "{'far': [110, 90]}}],"
                                                             "'materials': {'rules': "
                                                             "[{'colour': '#ffffff', 'like': "
                                                             "'snow', 'where': 'near'},"
                                                             " {'colour': '#444444', 'like': "
                                                             "'rock', 'where': 'all'}]}");
    const trl_world *world = trl_scene_world(scene);
    const vector down = {0, 0, -1};
    assert_int_equal(world_hit(world, (vector){50, 0, 9}, down, 0).class_number, TRL_CLASS_SNOW);
    assert_int_equal(world_hit(world, (vector){150, 0, 9}, down, 0).class_number, TRL_CLASS_ROCK);
    trl_scene_close(scene);
}

TEST(a_mistake_names_its_layer_and_its_cause) {
    static const char *const cases[][2] = {
        {LAYERS("{'name': 'a', 'kind': 'sum', 'of': 'b'}, {'name': 'b', 'kind': 'sum', 'of': 'a'}"),
         "): this is a cycle"},
        {LAYERS(HILLS ", {'name': 'b', 'kind': 'sum', 'where': 'hils'}"),
         "layers[1] (\"b\"): no layer is named \"hils\""},
        {LAYERS(HILLS "," HILLS), "layers[1] (\"hills2\"): an earlier layer has that name"},
        {LAYERS("{'name': 'a', 'kind': 'dunes', 'size': 9, 'roughness': 1}"),
         "layers[0] (\"a\"): a layer of dunes takes no \"roughness\""},
        {LAYERS("{'kind': 'noise'}"), "layers[0]: it needs a \"size\""},
        {LAYERS("{'kind': 'nois', 'size': 9}"), "nois"},
        {LAYERS("{'kind': 'noise', 'size': 90, 'smallest': 0}"), "\"smallest\" must be above 0"},
        {LAYERS("{'kind': 'craters', 'size': 90}"), "relief: layers[0]: \"density\" is missing"},
        {LAYERS("{'kind': 'distance'}"), "\"at\" is missing"},
        {LAYERS("{'kind': 'sum', 'where': {'height': 5}}"), "must be true, [from, to]"},
        {LAYERS("{'kind': 'sum', 'where': {'height': [4, 3, 2, 1]}}"), "must rise"},
        {LAYERS("{'kind': 'sum', 'where': {'river': [0, 9]}}"), "needs a layer of rivers"},
        {LAYERS("{'kind': 'raster', 'raster': 'absent.tif'}"), "absent.tif"},
        {LAYERS(HILLS) ", 'biomes': [{'name': 'hills2'}]", "biomes[0] (\"hills2\"): a layer or"},
        {LAYERS(HILLS) ", 'materials': {'rules': [{'name': 'mud'}]}",
         "rules[0] (\"mud\"): it needs a \"colour\" or a \"file\""},
        {LAYERS(HILLS) ", 'scatter': [{'model': 'builtin:log', 'per_km2': 9, 'where': 'wood'}]",
         "named \"wood\""},
        {"'relief': {'generator': 1, 'layers': [" HILLS "]}", "generator"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        scratch_refused(cases[k][0], cases[k][1]);

    char many[4096] = "'radius': 0, 'relief': {'layers': [";
    for (int k = 0; k <= TRL_MAX_RELIEF_LAYERS; k++)
        snprintf(many + strlen(many), sizeof many - strlen(many),
                 "{'name': 'n%d', 'kind': 'sum'}%s", k, k < TRL_MAX_RELIEF_LAYERS ? "," : "]}");
    scratch_refused(many, "layers[64] (\"n64\"): there are 65 layers; the limit is 64");
}

TEST(the_command_lists_the_craters_that_the_ground_has) {
    scratch_json("pits.json", "{'version': 1, " LAYERS("{'kind': 'craters', 'size': 200,"
                                                       "'smallest': 100, 'density': 0.001}") "}");
    outcome o = scratch_run("terrella craters pits.json --near 0,0 --within 5000 --larger 110");
    assert_int_equal(o.status, 0);
    SAYS(o.out, "id,x,y,diameter,depth,age\n");
    char *row = strchr(strchr(o.out, '\n'), ',');
    assert_non_null(row);
    double x = strtod(row + 1, &row);
    double y = strtod(row + 1, &row);
    double diameter = strtod(row + 1, &row);
    double depth = strtod(row + 1, &row);
    trl_scene *scene = scratch_open("pits.json");
    assert_true(diameter >= 110 && hypot(x, y) <= 5000);
    NEAR(scratch_height(scene, x + diameter / 2, y) - scratch_height(scene, x, y), depth,
         0.2 * depth);
    trl_scene_close(scene);
    SAYS(scratch_run("terrella craters moonlike --near 0,0 --within 50").err, "generator 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_of_a_layer_reaches_the_world),
        cmocka_unit_test(the_new_presets_print_as_scene_files),
        cmocka_unit_test(a_raster_is_a_mask),
        cmocka_unit_test(gullies_run_down_the_slopes_of_real_ground_and_spare_the_level),
        cmocka_unit_test(materials_follow_biomes),
        cmocka_unit_test(a_mistake_names_its_layer_and_its_cause),
        cmocka_unit_test(the_command_lists_the_craters_that_the_ground_has)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
