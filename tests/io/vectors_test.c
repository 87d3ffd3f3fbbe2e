/* Files of vectors, in every format and as people really have them. */
#include "support/scratch.h"
#include "support/worlds.h"

#define COLLECTION(features) "{'type': 'FeatureCollection', 'features': [" features "]}"
#define FEATURE(properties, type, coordinates)                                                     \
    "{'type': 'Feature', 'properties': {" properties "}, 'geometry': {'type': '" type              \
    "', 'coordinates': " coordinates "}}"
#define SQUARE "[[7, 46], [7.001, 46], [7.001, 46.001], [7, 46.001], [7, 46]]"
#define YARD                                                                                       \
    "[[7.0004, 46.0004], [7.0006, 46.0004], [7.0006, 46.0006], [7.0004, 46.0006], [7.0004, "       \
    "46.0004]]"

static trl_hit from_above(const trl_scene *scene, double first, double second) {
    const trl_world *world = trl_scene_world(scene);
    vector top = world_point(world, first, second, 500);
    return world_hit(world, top, subtract(world_point(world, first, second, 0), top), 0);
}

static double roof_height(const trl_scene *scene, double first, double second) {
    return 500 - from_above(scene, first, second).distance;
}

static void write_house(void) {
    scratch_json("one.geojson", COLLECTION(FEATURE("'tall': 21.5, 'kind': 'a'", "Polygon",
                                                   "[" SQUARE ", " YARD "]")));
}

TEST(every_format_and_system_gives_the_same_building) {
    static const char *const cases[][2] = {{"two.geojson", "-t_srs EPSG:3857"},
                                           {"two.gpkg", "-t_srs EPSG:2056"},
                                           {"two.shp", "-t_srs EPSG:32632"},
                                           {"two.fgb", "-t_srs EPSG:3035"},
                                           {"two.kml", ""}};
    write_house();
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        assert_int_equal(scratch_run("ogr2ogr %s %s one.geojson", cases[k][1], cases[k][0]).status,
                         0);
        trl_scene *scene = scratch_scene(
            "'vectors': [{'file': '%s', 'as': 'building', 'height': 'tall'}]", cases[k][0]);
        /* A hundredth of its side is about a metre. */
        NEAR(roof_height(scene, 46.00001, 7.00001), 21.5, 0.01);
        NEAR(roof_height(scene, 46.00099, 7.00099), 21.5, 0.01);
        NEAR(roof_height(scene, 46.0005, 7.0005), 0, 0.01);
        NEAR(roof_height(scene, 46.00101, 7.0005), 0, 0.01);
        trl_scene_close(scene);
    }
}

static double level(double x, double y) {
    return 400 + 0 * x * y;
}

TEST(on_flat_ground_they_take_the_rasters_projection) {
    write_house();
    scratch_raster("utm.tif",
                   (fixture){40, 40, level, {345000, 10, 0, 5096200, 0, -10}, .crs = "EPSG:32632"});
    char *end;
    double x = strtod(
        scratch_run("echo 7.0002 46.0002 | gdaltransform -s_srs EPSG:4326 -t_srs EPSG:32632").out,
        &end);
    trl_scene *scene = scratch_scene("'radius': 0, 'elevation': ['utm.tif'], 'vectors': [{'file': "
                                     "'one.geojson', 'as': 'building', 'height': 12}]");
    NEAR(roof_height(scene, x, strtod(end, NULL)), 12, 0.01);
    trl_scene_close(scene);
}

/* A way of four nodes in the square that is `column` thousandths of a degree east. */
static void print_way(FILE *nodes, FILE *ways, int column, bool is_closed, const char *tags) {
    fprintf(ways, "<way id='%d'>", 100 + column);
    for (int k = 0; k < 4 + is_closed; k++) {
        /* An editor numbers new nodes downward. */
        int id = -(4 * column + k % 4 + 1);
        if (k < 4)
            fprintf(nodes, "<node id='%d' lat='%.7f' lon='%.7f'/>\n", id, 46 + 0.0004 * (k >= 2),
                    7 + 0.001 * column + 0.0005 * (k == 1 || k == 2));
        fprintf(ways, "<nd ref='%d'/>", id);
    }
    fprintf(ways, "%s</way>\n", tags);
}

#define TAG(key, value) "<tag k='" key "' v='" value "'/>"

TEST(openstreetmap_needs_no_keys) {
    static const struct {
        const char *tags;
        trl_class surface;
        bool is_closed;
        double height;
    } cases[] = {
        {TAG("building", "yes") TAG("height", "17,5 m"), TRL_CLASS_BUILDING, true, 17.5},
        {TAG("building", "yes") TAG("height", "100 ft"), TRL_CLASS_BUILDING, true, 30.48},
        {TAG("building", "yes") TAG("building:levels", "7"), TRL_CLASS_BUILDING, true, 21},
        {TAG("building", "garage") TAG("height", "tall"), TRL_CLASS_BUILDING, true, 3},
        {TAG("building", "no") TAG("natural", "glacier"), TRL_CLASS_SNOW, true, 0},
        {TAG("natural", "water"), TRL_CLASS_WATER, true, 0},
        {TAG("highway", "primary"), TRL_CLASS_ROAD, false, 0},
        {TAG("highway", "primary") TAG("tunnel", "yes"), TRL_CLASS_GRASS, false, 0},
        {TAG("waterway", "river"), TRL_CLASS_WATER, false, -0.6},
    };
    scratch_raster(
        "level.tif",
        (fixture){40, 40, level, {6.99, 0.001, 0, 46.02, 0, -0.001}, .crs = "EPSG:4326"});
    FILE *nodes = fopen("nodes", "w");
    FILE *ways = fopen("ways", "w");
    for (int k = 0; k < (int)COUNT_OF(cases); k++)
        print_way(nodes, ways, k, cases[k].is_closed, cases[k].tags);
    fclose(nodes);
    fclose(ways);
    scratch_run("(echo '<osm version=\"0.6\">'; cat nodes ways; echo '</osm>') >town.osm");
    trl_scene *scene = scratch_scene("'elevation': ['level.tif'], 'vectors': ['town.osm']");
    SAYS(scratch_heard.log, "1 of 4 buildings have no height");
    SAYS(trl_scene_credit(scene, 0), "OpenStreetMap contributors");
    assert_null(trl_scene_credit(scene, 1));
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        trl_hit hit =
            from_above(scene, cases[k].is_closed ? 46.0002 : 46.00002, 7.00025 + 0.001 * (double)k);
        CHECK(hit.class_number == cases[k].surface, "%s is of class %u", cases[k].tags,
              hit.class_number);
        NEAR(length(vector_of(hit.position)) - TRL_EARTH_RADIUS, 400 + cases[k].height, 0.02);
        assert_int_equal(hit.id, hit.kind == TRL_HIT_BUILDING ? 100 + k : 0);
    }
    trl_scene_close(scene);
    scratch_cut("town.osm", 0.8);
    scratch_refused("'vectors': ['town.osm']", "town.osm: it is damaged");
}

TEST(broken_features_are_mended_or_skipped_with_one_warning) {
    scratch_json(
        "broken.geojson",
        COLLECTION(FEATURE("", "Polygon", "[[[7, 46], [7.001, 46.001], [7.001, 46], [7, 46.001], [7, 46]]]") ", " FEATURE("", "Polygon", "[[[8, 46], [8.001, 46], [8.001, 46.001], [8, 46.001]]]") ", " FEATURE(
            "", "Polygon",
            "[[[9, 46], [9.001, 46], [9.002, 46], [9, 46]]]") ", " FEATURE("", "Polygon",
                                                                           "[[[7, 96], [7.001, "
                                                                           "96], [7.001, 97], [7, "
                                                                           "96]]]") ", " FEATURE("",
                                                                                                 "P"
                                                                                                 "o"
                                                                                                 "l"
                                                                                                 "y"
                                                                                                 "g"
                                                                                                 "o"
                                                                                                 "n",
                                                                                                 "["
                                                                                                 "["
                                                                                                 "["
                                                                                                 "1"
                                                                                                 "7"
                                                                                                 "9"
                                                                                                 "."
                                                                                                 "9"
                                                                                                 "9"
                                                                                                 "9"
                                                                                                 "5"
                                                                                                 ","
                                                                                                 " "
                                                                                                 "0"
                                                                                                 "]"
                                                                                                 ","
                                                                                                 " "
                                                                                                 "["
                                                                                                 "-"
                                                                                                 "1"
                                                                                                 "7"
                                                                                                 "9"
                                                                                                 "."
                                                                                                 "9"
                                                                                                 "9"
                                                                                                 "9"
                                                                                                 "5"
                                                                                                 ","
                                                                                                 " "
                                                                                                 "0"
                                                                                                 "]"
                                                                                                 ","
                                                                                                 " "
                                                                                                 "["
                                                                                                 "-"
                                                                                                 "1"
                                                                                                 "7"
                                                                                                 "9"
                                                                                                 "."
                                                                                                 "9"
                                                                                                 "9"
                                                                                                 "9"
                                                                                                 "5"
                                                                                                 ","
                                                                                                 " "
                                                                                                 "0"
                                                                                                 "."
                                                                                                 "0"
                                                                                                 "0"
                                                                                                 "1"
                                                                                                 "]"
                                                                                                 ","
                                                                                                 " "
                                                                                                 "["
                                                                                                 "1"
                                                                                                 "7"
                                                                                                 "9"
                                                                                                 "."
                                                                                                 "9"
                                                                                                 "9"
                                                                                                 "9"
                                                                                                 "5"
                                                                                                 ","
                                                                                                 " "
                                                                                                 "0"
                                                                                                 "."
                                                                                                 "0"
                                                                                                 "0"
                                                                                                 "1"
                                                                                                 "]"
                                                                                                 ","
                                                                                                 " "
                                                                                                 "["
                                                                                                 "1"
                                                                                                 "7"
                                                                                                 "9"
                                                                                                 "."
                                                                                                 "9"
                                                                                                 "9"
                                                                                                 "9"
                                                                                                 "5"
                                                                                                 ","
                                                                                                 " "
                                                                                                 "0"
                                                                                                 "]"
                                                                                                 "]"
                                                                                                 "]") ", " FEATURE("",
                                                                                                                   "Point",
                                                                                                                   "[1, 2]")));
    trl_scene *scene =
        scratch_scene("'vectors': [{'file': 'broken.geojson', 'as': 'building', 'height': 10}]");
    assert_string_equal(
        scratch_heard.log,
        "warning: broken.geojson: 4 features are broken or off the globe: 2 mended, 2 skipped\n");
    NEAR(roof_height(scene, 46.0005, 7.0001), 10, 0.01);
    NEAR(roof_height(scene, 46.0005, 7.0009), 10, 0.01);
    NEAR(roof_height(scene, 46.0001, 7.0005), 0, 0.01);
    NEAR(roof_height(scene, 46.0005, 8.0005), 10, 0.01);
    NEAR(roof_height(scene, 0.0005, -179.9999), 10, 0.01);
    trl_scene_close(scene);
}

TEST(an_area_may_be_as_wide_as_the_globe) {
    scratch_json(
        "band.geojson",
        COLLECTION(FEATURE("", "Polygon",
                           "[[[-180, 40], [180, 40], [180, 90], [-180, 90], [-180, 40]]]")));
    trl_scene *scene =
        scratch_scene("'vectors': [{'file': 'band.geojson', 'as': 'water', 'height': 0}]");
    for (int longitude = -173; longitude < 180; longitude += 41) {
        assert_int_equal(from_above(scene, 40.001, longitude).class_number, TRL_CLASS_WATER);
        assert_int_equal(from_above(scene, 89, longitude).class_number, TRL_CLASS_WATER);
        assert_int_not_equal(from_above(scene, 39.999, longitude).class_number, TRL_CLASS_WATER);
    }
    trl_scene_close(scene);
}

TEST(they_flatten_cut_holes_and_are_chosen_by_where) {
    write_house();
    trl_scene *scene =
        scratch_scene("'vectors': [{'file': 'one.geojson', 'as': 'flatten', 'height': 'tall'}]");
    NEAR(scratch_height(scene, 46.0002, 7.0002), 21.5, 1e-3);
    trl_scene_close(scene);
    scene =
        scratch_scene("'vectors': [{'file': 'one.geojson', 'as': 'hole', 'where': 'tall > 20'}]");
    trl_ground ground;
    OK(trl_world_ground(trl_scene_world(scene), 1, (const double[][2]){{46.0002, 7.0002}}, &ground,
                        &error));
    assert_true(ground.hole);
    trl_scene_close(scene);
    scene = scratch_scene(
        "'vectors': [{'file': 'one.geojson', 'as': 'building', 'where': 'tall > 30'}]");
    SAYS(scratch_heard.log, "no line or area to draw that \"where\" chooses");
    NEAR(roof_height(scene, 46.0002, 7.0002), 0, 0.01);
    trl_scene_close(scene);
}

static bool count_in_square(void *user, const trl_instance *instance) {
    double at[2];
    trl_place_from_position(&EARTH_BODY, instance->transform.position, at);
    double from_middle = greater(fabs(at[0] - 46.0005), fabs(at[1] - 7.0005));
    CHECK(from_middle < 0.0005001 && from_middle > 0.0000999, "one is at %.6f, %.6f", at[0], at[1]);
    ++*(double *)user;
    return true;
}

TEST(one_can_be_a_scatters_mask) {
    write_house();
    scratch_text("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    trl_scene *scene = scratch_scene(
        "'scatter': [{'model': 'wedge.obj', 'per_km2': 200000, 'mask': 'one.geojson'}]");
    double count = 0;
    OK(trl_world_instances(trl_scene_world(scene), (double[]){46.0005, 7.0005}, 200,
                           count_in_square, &count, &error));
    double square_km = square(0.001 * DEGREE * 6371) * cos(46 * DEGREE) * (1 - 0.04);
    NEAR(count / (200000 * square_km), 1, 0.1);
    trl_scene_close(scene);
}

/* More than are held at once, so that the file is read twice. */
TEST(very_many_buildings_are_each_added_once) {
    enum { SIDE = 320 };
    FILE *file = fopen("many.geojsonl", "w");
    for (int k = 0; k < SIDE * SIDE; k++) {
        int x = 10 * (k % SIDE);
        int y = 10 * (k / SIDE);
        fprintf(file,
                "{\"type\":\"Feature\",\"properties\":{\"height\":%d},\"geometry\":{\"type\":"
                "\"Polygon\",\"coordinates\":[[[%d,%d],[%d,%d],[%d,%d],[%d,%d]]]}}\n",
                5 + k % 7, x, y, x + 6, y, x, y + 6, x, y);
    }
    fclose(file);
    trl_scene *scene = scratch_scene("'radius': 0, 'vectors': ['many.geojsonl']");
    double area = 0;
    OK(trl_world_building_faces(trl_scene_world(scene), (double[]){0, 0}, 1e4, add_roof_area, &area,
                                &error));
    NEAR(area, 18.0 * SIDE * SIDE, 9);
    NEAR(roof_height(scene, 10 * SIDE - 9, 10 * SIDE - 9), 5 + (SIDE * SIDE - 1) % 7, 0.01);
    trl_scene_close(scene);
}

TEST(mistakes_and_damage_are_named) {
    write_house();
    scratch_run(
        "ogr2ogr cut.shp one.geojson; ogr2ogr cut.fgb one.geojson; ogr2ogr cut.gpkg one.geojson;"
        "cp one.geojson cut.geojson; ogr2ogr -t_srs EPSG:32632 bare.shp one.geojson; rm bare.prj");
    scratch_cut("cut.shp", 0.6);
    scratch_cut("cut.fgb", 0.95);
    scratch_cut("cut.gpkg", 0.5);
    scratch_cut("cut.geojson", 0.7);
    static const char *const cases[][2] = {
        {"'cut.shp'", "cut.shp: it is damaged"},
        {"'cut.fgb'", "cut.fgb: it is damaged"},
        {"'cut.gpkg'", "cut.gpkg: it is damaged"},
        {"'cut.geojson'", "cut.geojson: it is damaged"},
        {"'bare.shp'", "set \"crs\""},
        {"'gone.shp'", "gone.shp: No such file"},
        {"'http://127.0.0.1:9/a.geojson?key=SECRET'", "a.geojson: it is not a local file"},
        {"{'file': 'one.geojson', 'as': 'house'}", "vectors[0]: \"as\""},
        {"{'file': 'one.geojson', 'height': 'high'}", "it has tall, kind"},
        {"{'file': 'one.geojson', 'layer': 'roads'}", "no layer \"roads\"; it has one"},
        {"{'file': 'one.geojson', 'where': 'size >'}", "\"where\" is not understood"},
        {"{'file': 'one.geojson', 'colour': 'red'}", "write it as"},
        {"{'file': 'one.geojson', 'pixels': 99}", "at most 16"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        char keys[256];
        snprintf(keys, sizeof keys, "'vectors': [%s]", cases[k][0]);
        scratch_refused(keys, cases[k][1]);
    }
    trl_scene *scene =
        scratch_scene("'vectors': [{'file': 'bare.shp', 'crs': 'EPSG:32632', 'height': 5}]");
    NEAR(roof_height(scene, 46.0002, 7.0002), 5, 0.01);
    trl_scene_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_and_system_gives_the_same_building),
        cmocka_unit_test(on_flat_ground_they_take_the_rasters_projection),
        cmocka_unit_test(openstreetmap_needs_no_keys),
        cmocka_unit_test(broken_features_are_mended_or_skipped_with_one_warning),
        cmocka_unit_test(an_area_may_be_as_wide_as_the_globe),
        cmocka_unit_test(they_flatten_cut_holes_and_are_chosen_by_where),
        cmocka_unit_test(one_can_be_a_scatters_mask),
        cmocka_unit_test(very_many_buildings_are_each_added_once),
        cmocka_unit_test(mistakes_and_damage_are_named),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
