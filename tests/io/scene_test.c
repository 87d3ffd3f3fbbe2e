/* Every part of a scene file reaches the world. */
#include "support/scratch.h"

#include <sys/stat.h>

#define MODEL "'model': 'shape.obj'"

static int enter(void **state) {
    int failed = scratch_enter(state);
    if (!failed)
        scratch_text("shape.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    return failed;
}

static trl_environment environment_of(const trl_scene *scene) {
    trl_environment e = TRL_INIT(trl_environment);
    trl_world_get_environment(trl_scene_world(scene), &e);
    return e;
}

typedef struct listing {
    size_t count;
    trl_instance items[8192];
} listing;
static listing found;

static bool keep(void *user, const trl_instance *instance) {
    listing *list = user;
    list->items[list->count++] = *instance;
    return list->count < COUNT_OF(list->items);
}

/* Closes the scene. */
static size_t list_near(trl_scene *scene, double first, double second, double within) {
    found.count = 0;
    OK(trl_world_instances(trl_scene_world(scene), (double[]){first, second}, within, keep, &found,
                           &error));
    trl_scene_close(scene);
    return found.count;
}

TEST(what_is_absent_is_off) {
    trl_scene *scene = scratch_scene("'radius': 6371000");
    trl_environment e = environment_of(scene);
    assert_true(e.shadows && !e.ocean && !e.atmosphere);
    NEAR(scratch_height(scene, 46, 7), 0, 0);
    assert_int_equal(list_near(scene, 46, 7, 1000), 0);
    scene =
        scratch_scene("'radius': 6378137, 'polar_radius': 6356752, 'shadows': false, 'exposure': 2,"
                      "'ocean': {'level': 12, 'wave_height': 3}, 'atmosphere': {'mie': 1e-5}");
    e = environment_of(scene);
    assert_true(!e.shadows && e.ocean && e.atmosphere && e.sea_level == 12 && e.wave_height == 3 &&
                e.mie[2] == 1e-5);
    assert_true(trl_scene_exposure(scene) == 2 &&
                trl_world_body(trl_scene_world(scene))->polar_radius == 6356752);
    trl_scene_close(scene);
}

TEST(the_suns_diameter_is_the_bodys_own_unless_it_is_given) {
    trl_scene *scene = scratch_scene("'radius': 0");
    NEAR(environment_of(scene).sun_diameter, 0, 0);
    trl_scene_close(scene);

    scratch_json("sun.json", "{'version': 1, 'sun_diameter': 1.25}");
    scene = scratch_open("sun.json");
    NEAR(environment_of(scene).sun_diameter, 1.25, 0);
    trl_scene_close(scene);
    SAYS(scratch_describe("sun.json"), "sun_diameter: 1.25");

    scratch_refused("'sun_diameter': 0", "sun_diameter is 0;");
    scratch_refused("'sun_diameter': -1", "sun_diameter is -1;");
    scratch_refused("'sun_diameter': 0.0009", "sun_diameter is 0.0009;");
    scratch_refused("'sun_diameter': 10.5", "sun_diameter is 10.5;");
}

TEST(presets_print_as_scene_files) {
    static const char *const presets[] = {"earthlike", "moonlike", "island"};
    for (size_t k = 0; k < COUNT_OF(presets); k++) {
        scratch_text("printed", scratch_describe(presets[k]));
        trl_scene *preset = scratch_open(presets[k]), *printed = scratch_open("printed");
        assert_true(scratch_height(preset, 12, 34) != 0);
        NEAR(scratch_height(printed, 12, 34), scratch_height(preset, 12, 34), 0);
        assert_int_equal(environment_of(printed).ocean, k != 1);
        size_t count = list_near(preset, 12, 34, 8);
        assert_int_equal(list_near(printed, 12, 34, 8), count);
    }
}

TEST(a_preset_can_be_changed_a_key_at_a_time) {
    trl_scene *bare = scratch_scene("'preset': 'island', 'scatter': null, 'ocean': null"),
              *seeded = scratch_scene("'preset': 'island', 'scatter': [], 'relief': {'seed': 9}"),
              *spelled = scratch_scene("'radius': 0, 'relief': {'kind': 'island', 'seed': 9}"),
              *level = scratch_scene("'preset': 'island', 'scatter': null, 'relief': null");
    assert_true(!environment_of(bare).ocean && environment_of(bare).atmosphere);
    NEAR(scratch_height(seeded, 900, 800), scratch_height(spelled, 900, 800), 0);
    assert_true(scratch_height(seeded, 900, 800) != scratch_height(bare, 900, 800));
    NEAR(scratch_height(level, 900, 800), 0, 0);
    assert_int_equal(list_near(bare, 2000, -3000, 100), 0);
    trl_scene_close(seeded);
    trl_scene_close(spelled);
    trl_scene_close(level);
}

static double eastward(double x, double y) {
    return (void)y, x / 10;
}

static double sea_floor(double x, double y) {
    (void)y;
    return (x - 500000) / 10 - 3000;
}

TEST(ground_around_a_raster_below_the_datum_lies_at_its_lowest_edge) {
    for (int half = 0; half < 2; half++)
        scratch_raster(half ? "east.tif" : "west.tif",
                       (fixture){100, 100, sea_floor, .crs = "EPSG:32631",
                                 .transform = {500000 + 1000 * half, 10, 0, 5000000, 0, -10}});
    trl_scene *alone = scratch_open("east.tif");
    NEAR(scratch_height(alone, 0, 0), sea_floor(501005, 0), 0);
    trl_scene_close(alone);

    trl_scene *both = scratch_scene("'elevation': ['east.tif', 'west.tif'], 'ocean': {}");
    NEAR(scratch_height(both, 0, 0), sea_floor(500005, 0), 0);
    trl_scene_close(both);

    /* A projected patch inside higher ground has no outer edge. */
    scratch_raster("around.tif", (fixture){100, 100, eastward, .crs = "EPSG:4326",
                                           .transform = {2.5, 0.01, 0, 45.6, 0, -0.01}});
    trl_scene *inside = scratch_scene("'elevation': ['around.tif', 'east.tif']");
    NEAR(scratch_height(inside, 0, 0), 0, 0);
    trl_scene_close(inside);
}

TEST(edits_take_every_shape) {
    scratch_raster("slope.tif",
                   (fixture){100, 100, eastward, .transform = {0, 10, 0, 1000, 0, -10}});
    trl_scene *scene = scratch_scene(
        "'elevation': ['slope.tif'], 'edits': ["
        "{'flatten': {'at': [200, 200], 'radius': 20, 'height': 70, 'blend': 10}},"
        "{'raise': {'polygon': [[190, 190], [200, 190], [200, 200], [190, 200]], 'height': -3}},"
        "{'flatten': {'at': [500, 200], 'radius': 20}},"
        "{'flatten': {'path': [[300, 500], [300, 700]], 'width': 8, 'heights': [10, 20]}},"
        "{'flatten': {'path': [[500, 500], [700, 700]], 'width': 8}},"
        "{'hole': {'at': [800, 800], 'radius': 5}}]");
    static const double wanted[][3] = {{215, 200, 70},      {225, 200, 46.25}, {231, 200, 23.1},
                                       {195, 195, 67},      {515, 200, 50},    {303.9, 600, 15},
                                       {304.1, 600, 30.41}, {602, 598, 60}};
    for (size_t k = 0; k < COUNT_OF(wanted); k++)
        NEAR(scratch_height(scene, wanted[k][0], wanted[k][1]), wanted[k][2], 0.001);
    trl_ground ground[2];
    OK(trl_world_ground(trl_scene_world(scene), 2, (const double[][2]){{804, 800}, {806, 800}},
                        ground, &error));
    assert_true(ground[0].hole && !ground[1].hole);
    trl_scene_close(scene);
}

TEST(paths_start_from_the_scene_file) {
    assert_int_equal(mkdir("place", 0700) | mkdir("place/data", 0700), 0);
    scratch_raster("place/data/a.tif",
                   (fixture){100, 100, eastward, .transform = {0, 10, 0, 1000, 0, -10}});
    scratch_text("place/rows.csv", "x,y,alt,heading,scale\n300,500,,90,2\n310,500,99,,\n");
    scratch_json(
        "place/scene.json",
        "\xef\xbb\xbf{'version': 1.0, 'elevation': [{'file': 'data\\\\a.tif', 'unit': 'ft'}],\r\n"
        "'props': [{'model': '../shape.obj', 'instances': 'rows.csv', 'lod_levels': 5, "
        "'cull_distance': 0}]}");
    assert_int_equal(list_near(scratch_open("place/scene.json"), 300, 500, 50), 2);
    NEAR(found.items[0].transform.position[2], 30 * 0.3048, 0.001);
    NEAR(found.items[0].transform.axes[1][0], 2, 1e-6);
    NEAR(found.items[1].transform.position[2], 99, 0.001);
    assert_int_equal(found.items[1].id, 1);
    SAYS(scratch_describe("place/scene.json"), "body: flat ground");
}

static double land_cover(double x, double y) {
    return (void)y, x < 500 ? 10 : 40;
}
static double half_in_the_east(double x, double y) {
    return (void)y, x < 500 ? 0 : 128;
}

static size_t scatter_with(const char *keys) {
    return list_near(scratch_scene("'elevation': ['slope.tif'], 'scatter': [{" MODEL
                                   ", 'per_km2': 10000%s}]",
                                   keys),
                     500, 500, 300);
}

TEST(scatter_obeys_its_keys) {
    fixture f = {100, 100, eastward, .transform = {0, 10, 0, 1000, 0, -10}};
    scratch_raster("slope.tif", f);
    f.type = GDT_Byte;
    f.value = land_cover;
    scratch_raster("cover.tif", f);
    f.value = half_in_the_east;
    scratch_raster("density.tif", f);
    double all = PI * 0.09 * 10000;
    size_t count = scatter_with("");
    NEAR((double)count, all, all / 10);
    char hidden[128];
    snprintf(hidden, sizeof hidden, ", 'hidden': ['%llu']", (unsigned long long)found.items[0].id);
    assert_int_equal(scatter_with(hidden), count - 1);
    assert_int_equal(scatter_with(", 'slope': [10, 30]"), 0);

    static const struct {
        const char *keys;
        double share;
    } eastern[] = {{", 'height': [50, 900]", 0.5},
                   {", 'mask': {'file': 'cover.tif', 'classes': [20, 40]}", 0.5},
                   {", 'mask': 'density.tif'", 0.25}};
    for (size_t k = 0; k < COUNT_OF(eastern); k++) {
        NEAR((double)scatter_with(eastern[k].keys) / all, eastern[k].share, eastern[k].share / 10);
        for (size_t n = 0; n < found.count; n++)
            assert_true(found.items[n].transform.position[0] > 485);
    }
    assert_true(scatter_with(", 'scale': [2, 3], 'align': 1") > 0);
    for (size_t n = 0; n < found.count; n++) {
        vector up = vector_of_floats(found.items[n].transform.axes[2]);
        NEAR(length(up), 2.5, 0.501);
        NEAR(up.x / up.z, -0.1, 0.001);
    }
}

TEST(a_scene_may_be_typed_loosely) {
    scratch_text("a, ] :: b.obj", scratch_read("shape.obj"));
    trl_scene *scene = scratch_scene(
        "// a 'note'\r\n'preset': ' Island ', /* [{ */ 'relief': null, 'ocean': {'level': 4,},\n"
        "'scatter': [{'model': './/a, ] :: b.obj', 'up': 'Z', 'per_km2': 1, /**/ } , // end\n],");
    assert_true(environment_of(scene).sea_level == 4 &&
                trl_world_body(trl_scene_world(scene))->radius == 0);
    trl_scene_close(scene);
}

TEST(mistakes_say_where_and_what) {
    static const char *const cases[][2] = {
        {"'raduis': 1", "unknown key \"raduis\"; did you mean \"radius\"?"},
        {"'Ocean': {}", "did you mean \"ocean\"?"},
        {"'ocean': {'levl': 1}", "ocean: unknown key \"levl\"; did you mean \"level\"?"},
        {"'elevation': [{'file': 'a', 'units': 'ft'}]",
         "elevation[0]: unknown key \"units\"; did you mean \"unit\"?"},
        {"'scatter': [{" MODEL ", 'per_km': 1}]", "did you mean \"per_km2\"?"},
        {"'scatter': [{" MODEL "}]", "scatter[0]: \"per_km2\" is missing"},
        {"'scatter': [{'model': 'builtin:oak', 'per_km2': 1}]", "oak"},
        {"'scatter': [{'model': 'builtin:rock:7', 'per_km2': 1}]", "variant"},
        {"'scatter': [{'model': [], 'per_km2': 1}]", "scatter[0]"},
        {"'scatter': [{" MODEL ", 'per_km2': 1, 'height': [9, 1]}]", "lower limit comes first"},
        {"'scatter': [{" MODEL ", 'per_km2': 1, 'switch_distances': [90, 10]}]", "switch"},
        {"'props': [{" MODEL ", 'instances': 'absent.csv'}]", "props[0]: absent.csv"},
        {"'edits': [{'flatten': {'radius': 3}}]", "edits[0]: flatten: give one of"},
        {"'edits': [{'raise': {'at': [1, 2], 'radius': 3}}]", "\"height\" is missing"},
        {"'edits': [{'flatten': {'polygon': []}}]", "edits[0]"},
        {"'edits': [{'hole': {'at': [100, 2], 'radius': 3}}]", "edits[0]"},
        {"'radius': '6371000'", "\"radius\" must be a number"},
        {"'radius': -5", "radius"},
        {"'radius': 1, 'radius': 2", "duplicate"},
        {"'relief': {'generator': 99}", "generator"},
        {"'relief': {'seed': 1.5}", "whole number"},
        {"'preset': 'mars'", "earthlike, moonlike or island"},
        {"'exposure': '2'", "\"exposure\" must be a number, not text in quotes"},
        {"\n'radius': 1\n'cover': null",
         "line 3, column 7: '}' expected near '\"cover\"'; a comma"},
        {"/* two\nlines */ 'edits': [,]", "line 2"},
        {"\n/* open", "line 2: a comment is never closed"},
        {"\u201cradius\u201d: 1", "use straight quotes"},
        {"'elevation': ['C:\\data\\a.tif']", "write a path with / or"},
        {"'elevation': ['data\\terrain.tif']", "begins \"data\", a \\ and a letter"}};
    trl_scene *scene;
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        scratch_json("bad.json", "{'version': 1, %s}", cases[k][0]);
        trl_error error = {0};
        CHECK(scratch_try("bad.json", &scene, &error) != TRL_OK, "%s", cases[k][0]);
        SAYS(error.message, "bad.json: ");
        SAYS(error.message, cases[k][1]);
    }
    scratch_json("bad.json", "{'version': 2}");
    FAILS(scratch_try("bad.json", &scene, &error), TRL_ERROR_FORMAT, "version 2");
    scratch_json("bad.json", "{}");
    FAILS(scratch_try("bad.json", &scene, &error), TRL_ERROR_FORMAT, "\"version\" is missing");
}

static double even_grey(double x, double y) {
    return (void)x, (void)y, 120;
}

TEST(materials_reach_the_texture_pool_and_a_missing_one_is_named) {
    scratch_raster("stone.tif",
                   (fixture){.width = 8, .height = 8, .value = even_grey, .type = GDT_Byte});
    trl_scene *scene = scratch_scene("'materials': {'rock': {'file': 'stone.tif', 'size': 2}}");
    trl_image image = trl_texture_pool_level(trl_world_texture_pool(trl_scene_world(scene)), 1, 0);
    CHECK(image.width == 8 && image.pixels[1] == 120, "the texture is not in the pool");
    trl_scene_close(scene);
    scratch_json("lost.json", "{'version': 1, 'materials': {'snow': 'lost.png'}}");
    FAILS(scratch_try("lost.json", &scene, &error), TRL_ERROR_FILE, "materials: snow: lost.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_absent_is_off),
        cmocka_unit_test(the_suns_diameter_is_the_bodys_own_unless_it_is_given),
        cmocka_unit_test(presets_print_as_scene_files),
        cmocka_unit_test(a_preset_can_be_changed_a_key_at_a_time),
        cmocka_unit_test(ground_around_a_raster_below_the_datum_lies_at_its_lowest_edge),
        cmocka_unit_test(edits_take_every_shape),
        cmocka_unit_test(paths_start_from_the_scene_file),
        cmocka_unit_test(scatter_obeys_its_keys),
        cmocka_unit_test(a_scene_may_be_typed_loosely),
        cmocka_unit_test(mistakes_say_where_and_what),
        cmocka_unit_test(materials_reach_the_texture_pool_and_a_missing_one_is_named)};
    return cmocka_run_group_tests(tests, enter, scratch_leave);
}
