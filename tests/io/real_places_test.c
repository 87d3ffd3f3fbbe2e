/* Several files as a scene, its styles, the sea, land cover, the geoid, tracks and export. */
#include "support/scratch.h"
#include "support/worlds.h"

#define GRID                                                                                       \
    { 7, 0.001, 0, 46.1, 0, -0.001 }
#define GEOID_FILE "/usr/share/proj/egm96_15.gtx"

static double slope(double lon, double lat) {
    return 500 + 1000 * (lon - 7) + 0 * lat;
}

static double higher(double lon, double lat) {
    return slope(lon, lat) + 50;
}

static double classes(double lon, double lat) {
    return lat > 46.05 ? 70 : lon < 7.05 ? 10 : 30;
}

static int write_files(void **state) {
    int status = scratch_enter(state);
    scratch_raster("dem.tif", (fixture){100, 100, slope, GRID, .crs = "EPSG:4326", .unit = "m"});
    scratch_raster("worldcover.tif",
                   (fixture){100, 100, classes, GRID, .crs = "EPSG:4326", .type = GDT_Byte});
    scratch_text("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    scratch_json(
        "houses.geojson",
        "{'type': 'Feature', 'properties': {'height': 20}, 'geometry': {'type': 'Polygon', "
        "'coordinates':"
        " [[[7.05, 46.05], [7.0502, 46.05], [7.0502, 46.0502], [7.05, 46.0502], [7.05, 46.05]]]}}");
    return status;
}

static trl_scene *open_files(const char *style, const char *const *names, size_t count) {
    trl_scene_desc desc = {sizeof desc,    scratch_host(),      .without_props = true,
                           .files = names, .file_count = count, .style = style};
    trl_scene *scene;
    OK(trl_scene_open(&desc, &scene, &error));
    return scene;
}

static trl_hit from_above(const trl_scene *scene, double lat, double lon) {
    const trl_world *world = trl_scene_world(scene);
    vector top = world_point(world, lat, lon, 5000);
    return world_hit(world, top, scaled(top, -1), TRL_RAY_WATER);
}

TEST(files_are_sorted_by_what_they_hold_and_the_finer_lies_on_top) {
    scratch_raster(
        "fine.tif",
        (fixture){100, 100, higher, {7.01, 0.0001, 0, 46.02, 0, -0.0001}, .crs = "EPSG:4326"});
    scratch_raster("photo.tif",
                   (fixture){100, 100, classes, GRID, .crs = "EPSG:4326",
                             .option = "PHOTOMETRIC=RGB", .type = GDT_Byte, .bands = 3});
    outcome made = scratch_run(
        "terrella info houses.geojson fine.tif photo.tif worldcover.tif dem.tif >made.json");
    assert_int_equal(made.status, 0);
    SAYS(scratch_read("made.json"), "\"imagery\": [\n    {\"file\": \"photo.tif\"}");
    trl_scene *scenes[] = {open_files(NULL,
                                      (const char *[]){"houses.geojson", "fine.tif", "photo.tif",
                                                       "worldcover.tif", "dem.tif"},
                                      5),
                           scratch_open("made.json")};
    for (size_t k = 0; k < COUNT_OF(scenes); k++) {
        NEAR(scratch_height(scenes[k], 46.015, 7.015), higher(7.015, 46.015), 1e-3);
        NEAR(scratch_height(scenes[k], 46.08, 7.08), slope(7.08, 46.08), 1e-3);
        assert_int_equal(from_above(scenes[k], 46.0501, 7.0501).kind, TRL_HIT_BUILDING);
        assert_int_equal(from_above(scenes[k], 46.08, 7.08).class_number, TRL_CLASS_SNOW);
        trl_scene_close(scenes[k]);
    }
    SAYS(scratch_run("terrella info dem.tif made.json").err,
         "made.json: there may be one preset or scene file");
    SAYS(scratch_run("terrella info dem.tif gone.tif").err, "terrella: gone.tif: No such file");
}

TEST(the_default_camera_frames_all_of_the_data) {
    scratch_raster(
        "east.tif",
        (fixture){100, 100, slope, {7.3, 0.001, 0, 46.1, 0, -0.001}, .crs = "EPSG:4326"});
    trl_scene *scene = open_files(NULL, (const char *[]){"dem.tif", "east.tif"}, 2);
    trl_camera camera = {0};
    trl_camera_lens(&camera, 1280, 720, 45);
    OK(trl_scene_place_camera(scene, &camera, &error));
    for (int k = 0; k < 4; k++) {
        double corner[3], pixel[2];
        vector_store(
            world_point(trl_scene_world(scene), k % 2 ? 46.001 : 46.099, k / 2 ? 7.001 : 7.399, 0),
            corner);
        trl_lens_project(NULL, &camera, 1, (const double(*)[3])corner, &pixel, NULL);
        NEAR(fabs(pixel[0] - 640), 480, 160);
        NEAR(pixel[1], 360, 360);
    }
    trl_scene_close(scene);
}

TEST(a_scene_may_have_its_own_camera) {
    trl_scene *scene = scratch_scene("'elevation': ['dem.tif'], 'camera': {'above': [46.02, 7.03, "
                                     "300], 'look_at': [46.07, 7.08]}");
    trl_camera camera = {0};
    trl_camera_lens(&camera, 101, 101, 45);
    OK(trl_scene_place_camera(scene, &camera, &error));
    NEAR(
        distance(vector_of(camera.position), world_point(trl_scene_world(scene), 46.02, 7.03, 300)),
        0, 1e-3);
    double target[3], pixel[2];
    vector_store(world_point(trl_scene_world(scene), 46.07, 7.08, 0), target);
    trl_lens_project(NULL, &camera, 1, (const double(*)[3])target, &pixel, NULL);
    NEAR(hypot(pixel[0] - 50, pixel[1] - 50), 0, 1e-3);
    trl_scene_close(scene);
    scratch_refused("'camera': {'at': [1, 2]}", "camera: \"at\" must be three numbers");
    scratch_refused("'camera': {'at': [91, 2, 3]}", "latitude 91");
    scratch_refused("'style': 'pretty'", "style");
}

/* The sea is west of 7.04, and there is a dry basin inland. */
static double coast(double lon, double lat) {
    if (hypot(lon - 7.08, lat - 46.05) < 0.008)
        return -30;
    return greater(0, 2000 * (lon - 7.04));
}

static double coast_with_voids(double lon, double lat) {
    return coast(lon, lat) == 0 ? -32768 : coast(lon, lat);
}

TEST(the_sea_is_found_as_zeros_or_voids_and_low_land_stays_dry) {
    scratch_raster("zeros.tif", (fixture){100, 100, coast, GRID, .crs = "EPSG:4326"});
    scratch_raster("voids.tif", (fixture){100, 100, coast_with_voids, GRID, .crs = "EPSG:4326",
                                          .nodata = -32768});
    for (int k = 0; k < 2; k++) {
        trl_scene *scene =
            open_files("natural", (const char *[]){k ? "zeros.tif" : "voids.tif"}, 1);
        trl_ground ground[4];
        OK(trl_world_ground(
            trl_scene_world(scene), 4,
            (const double[][2]){{46.05, 7.005}, {46.05, 7.037}, {46.05, 7.044}, {46.05, 7.08}},
            ground, &error));
        CHECK(ground[0].water_depth > 3 * ground[1].water_depth && ground[1].water_depth > 0,
              "the sea is %g and %g m deep", ground[0].water_depth, ground[1].water_depth);
        CHECK(!ground[2].water && !ground[3].water && ground[3].height < -20, "the land is wet");
        assert_int_equal(from_above(scene, 46.05, 7.01).kind, TRL_HIT_WATER);
        assert_int_equal(from_above(scene, 46.05, 7.08).kind, TRL_HIT_GROUND);
        trl_scene_close(scene);
    }
    trl_scene *scene = open_files("measured", (const char *[]){"zeros.tif"}, 1);
    NEAR(scratch_height(scene, 46.05, 7.01), 0, 0);
    trl_scene_close(scene);
}

static double plateau(double lon, double lat) {
    return hypot(lon - 7.05, lat - 46.05) < 0.04 ? 1500 : -32768;
}

TEST(the_border_around_a_mountain_is_no_sea) {
    scratch_raster("cut.tif",
                   (fixture){100, 100, plateau, GRID, .crs = "EPSG:4326", .nodata = -32768});
    trl_scene *scene = open_files("natural", (const char *[]){"cut.tif"}, 1);
    assert_int_equal(from_above(scene, 46.002, 7.002).kind, TRL_HIT_GROUND);
    trl_scene_close(scene);
}

static bool count_one(void *user, const trl_instance *instance) {
    (void)instance;
    ++*(double *)user;
    return true;
}

static double density_at(const trl_scene *scene, double lat, double lon) {
    double count = 0;
    OK(trl_world_instances(trl_scene_world(scene), (double[]){lat, lon}, 300, count_one, &count,
                           &error));
    return count / (PI * 0.3 * 0.3);
}

TEST(scatter_follows_the_land_cover_by_any_legend) {
    static const char *const legends[] = {"'worldcover'", "{'10': 'conifers', '30': 'grass'}"};
    for (size_t k = 0; k < COUNT_OF(legends); k++) {
        trl_scene *scene = scratch_scene(
            "'elevation': ['dem.tif'], 'land_cover': [{'file': 'worldcover.tif', 'legend': %s}],"
            "'scatter': [{'model': 'wedge.obj', 'per_km2': 10000, 'land': {'forest': 1, 'grass': "
            "0.25}}]",
            legends[k]);
        NEAR(density_at(scene, 46.02, 7.02), 10000, 700);
        NEAR(density_at(scene, 46.02, 7.08), 2500, 350);
        NEAR(density_at(scene, 46.08, 7.02), 0, 0);
        trl_scene_close(scene);
    }
    scratch_refused("'land_cover': ['dem.tif']", "land_cover[0]: \"legend\" is missing");
    scratch_refused("'land_cover': [{'file': 'dem.tif', 'legend': {'1': 'forrest'}}]", "forest");
}

static double geoid_by_proj(double lat, double lon) {
    const char *out = scratch_run("echo %.9f %.9f 0 | cct -d 5 +proj=vgridshift +grids=" GEOID_FILE
                                  " +multiplier=1 | awk '{print $3}'",
                                  lon, lat)
                          .out;
    CHECK(*out, "cct, of proj-bin, gave nothing");
    return strtod(out, NULL);
}

static double level(double x, double y) {
    return 100 + 0 * x * y;
}

TEST(the_geoid_agrees_with_proj) {
    scratch_raster("wide.tif",
                   (fixture){400, 400, level, {178, 0.01, 0, -15, 0, -0.01}, .crs = "EPSG:4326"});
    scratch_raster(
        "utm.tif",
        (fixture){400, 400, level, {400000, 200, 0, 5200000, 0, -200}, .crs = "EPSG:32632"});
    /* Another PROJ than the system's does not find it by its name alone. */
    const char *geoid = getenv("PROJ_DATA") ? GEOID_FILE : "egm96_15.gtx";
    trl_scene *scene = scratch_scene("'geoid': '%s', 'ocean': {}, 'elevation': ['wide.tif', "
                                     "'utm.tif', {'file': 'dem.tif', 'above': 'ellipsoid'}]",
                                     geoid);
    static const double places[][2] = {
        {-16.13, 179.9}, {-17.61, -179.12}, {46.61, 8.13}, {46.4, 8.6}};
    for (size_t k = 0; k < COUNT_OF(places); k++)
        NEAR(scratch_height(scene, places[k][0], places[k][1]),
             100 + geoid_by_proj(places[k][0], places[k][1]), 0.02);
    NEAR(scratch_height(scene, 46.05, 7.05), slope(7.05, 46.05), 1e-3);
    trl_scene_close(scene);

    scene = scratch_scene("'geoid': '%s', 'ocean': {'level': 300}", geoid);
    NEAR(length(vector_of(from_above(scene, 4.6, 78.1).position)) - TRL_EARTH_RADIUS,
         300 + geoid_by_proj(4.6, 78.1), 0.05);
    trl_scene_close(scene);
    scratch_refused("'geoid': 'gone.gtx'", "geoid: gone.gtx");
}

/* North for 0.02 degrees and then east, with a point each ten seconds. */
static void write_track(void) {
    FILE *file = fopen("walk.gpx", "w");
    fputs("<gpx version='1.1' creator='a test'><trk><trkseg>", file);
    for (int k = 0; k <= 4; k++)
        fprintf(file,
                "<trkpt lat='%.2f' "
                "lon='%.2f'><ele>490</ele><time>2026-06-21T12:00:%02dZ</time></trkpt>",
                46.02 + 0.01 * MIN(k, 2), 7.02 + 0.01 * MAX(k - 2, 0), 10 * k);
    fputs("</trkseg></trk></gpx>", file);
    fclose(file);
}

static void check_chase(const trl_scene *scene, const trl_path *path, double time, double lat,
                        double lon, double heading) {
    trl_frame frame = {.struct_size = sizeof frame};
    OK(trl_path_at(path, time, &frame, &error));
    double angles[3];
    trl_camera_angles(&frame.camera, &EARTH_BODY, angles);
    NEAR(remainder(angles[0] - heading, 360), 0, 0.5);
    vector target = world_point(trl_scene_world(scene), lat, lon, 0);
    NEAR(distance(vector_of(frame.camera.position), target), hypot(80, 60), 1.5);
    NEAR(length(vector_of(frame.camera.position)) - length(target), 60, 0.5);
}

TEST(a_camera_chases_a_track) {
    write_track();
    scratch_text("line.kml",
                 "<kml xmlns='http://www.opengis.net/kml/2.2'><Placemark><LineString><coordinates>"
                 "7.02,46.02,0 7.02,46.04,0</coordinates></LineString></Placemark></kml>");
    trl_scene *scene = open_files(NULL, (const char *[]){"dem.tif", "walk.gpx"}, 2);
    const trl_world *world = trl_scene_world(scene);
    trl_path_desc desc = {sizeof desc, scratch_host(), trl_scene_track(scene), .fps = 2,
                          .chase = (double[]){80, 60}};
    trl_path *path;
    OK(trl_path_open(world, &desc, &path, &error));
    assert_int_equal(trl_path_frames(path), 81);
    NEAR(trl_path_date(path, 0), 1782043200, 0);
    check_chase(scene, path, 10, 46.03, 7.02, 0);
    check_chase(scene, path, 30, 46.04, 7.03, 90);
    trl_path_close(path);

    desc.file = "line.kml";
    desc.speed = 0.01 * DEGREE * TRL_EARTH_RADIUS / 100;
    OK(trl_path_open(world, &desc, &path, &error));
    check_chase(scene, path, 100, 46.03, 7.02, 0);
    trl_path_close(path);
    desc.duration = 5;
    FAILS(trl_path_open(world, &desc, &path, &error), TRL_ERROR_ARGUMENT, "only one");
    scratch_cut("walk.gpx", 0.7);
    desc = (trl_path_desc){sizeof desc, .file = "walk.gpx"};
    FAILS(trl_path_open(world, &desc, &path, &error), TRL_ERROR_FORMAT, "walk.gpx: it is damaged");
    trl_scene_close(scene);
}

static bool keep_position(void *user, const trl_instance *instance) {
    *(vector *)user = vector_of(instance->transform.position);
    return true;
}

TEST(a_mover_follows_a_track_on_the_ground) {
    write_track();
    trl_scene *scene = scratch_scene(
        "'elevation': ['dem.tif'], 'movers': [{'model': 'wedge.obj', 'path': 'walk.gpx'}]");
    OK(trl_scene_place_movers(scene, 30, &error));
    vector found = {0};
    OK(trl_world_instances(trl_scene_world(scene), (double[]){46.04, 7.03}, 100, keep_position,
                           &found, &error));
    NEAR(distance(found, world_point(trl_scene_world(scene), 46.04, 7.03, 0)), 0, 0.01);
    trl_scene_close(scene);
}

TEST(an_export_has_buildings_normals_and_colours) {
    for (int k = 0; k < 2; k++) {
        const char *name = k ? "out.glb" : "out.obj";
        assert_int_equal(scratch_run("terrella export dem.tif worldcover.tif houses.geojson --near "
                                     "46.0501,7.0501 --within 500 --spacing 250 -o %s",
                                     name)
                             .status,
                         0);
        /* The ground has 32 triangles, and a box with no floor has 10. */
        SAYS(scratch_describe(name), "42 triangles");
    }
    SAYS(scratch_read("out.obj"), "\no buildings\n");
    SAYS(scratch_read("out.obj"), " 0.863 0.882 0.906\n");
    char *end;
    double east = strtod(strstr(scratch_read("out.obj"), "\nvn ") + strlen("\nvn "), &end);
    NEAR(east / strtod(end, NULL), -1000 / (DEGREE * TRL_EARTH_RADIUS * cos(46.05 * DEGREE)), 2e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_sorted_by_what_they_hold_and_the_finer_lies_on_top),
        cmocka_unit_test(the_default_camera_frames_all_of_the_data),
        cmocka_unit_test(a_scene_may_have_its_own_camera),
        cmocka_unit_test(the_sea_is_found_as_zeros_or_voids_and_low_land_stays_dry),
        cmocka_unit_test(the_border_around_a_mountain_is_no_sea),
        cmocka_unit_test(scatter_follows_the_land_cover_by_any_legend),
        cmocka_unit_test(the_geoid_agrees_with_proj),
        cmocka_unit_test(a_camera_chases_a_track),
        cmocka_unit_test(a_mover_follows_a_track_on_the_ground),
        cmocka_unit_test(an_export_has_buildings_normals_and_colours),
    };
    return cmocka_run_group_tests(tests, write_files, scratch_leave);
}
