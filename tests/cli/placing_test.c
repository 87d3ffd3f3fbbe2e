/* Where a camera is put when no flag says, and where an orthographic picture lies on the map. */
#include "support/scratch.h"

enum { CELLS = 128, WIDTH = 96, HEIGHT = 64 };

/* A plateau with a round mesa, which is off its centre. Places are in cells from the north-west. */
#define PLATEAU_METRES 3000
#define MESA_METRES 100
#define MESA_COLUMN 90
#define MESA_ROW 50
#define MESA_RADIUS_CELLS 8

typedef struct site {
    const char *crs;
    double west, north, cell; /* in its units */
    const char *flags;
} site;

static const site *current_site;

static double mesa_height(double x, double y) {
    const site *s = current_site;
    double from_mesa =
        hypot((x - s->west) / s->cell - MESA_COLUMN, (s->north - y) / s->cell - MESA_ROW);
    return PLATEAU_METRES + MESA_METRES * clamp((MESA_RADIUS_CELLS - from_mesa) / 4 + 0.5, 0, 1);
}

static void write_site(const site *s) {
    current_site = s;
    scratch_raster("site.tif", (fixture){.width = CELLS,
                                         .height = CELLS,
                                         .value = mesa_height,
                                         .transform = {s->west, s->cell, 0, s->north, 0, -s->cell},
                                         .crs = s->crs,
                                         .unit = "m"});
}

/* As a user would: heights from the depth, and the mesa's place by the file's own georeferencing.
 */
static void check_mesa(const site *s) {
    GDALDatasetH dataset = GDALOpen("depth.tif", GA_ReadOnly);
    assert_non_null(dataset);
    static float depth[HEIGHT][WIDTH];
    assert_int_equal(GDALRasterIO(GDALGetRasterBand(dataset, 1), GF_Read, 0, 0, WIDTH, HEIGHT,
                                  depth, WIDTH, HEIGHT, GDT_Float32, 0, 0),
                     CE_None);
    double geo[6];
    assert_int_equal(GDALGetGeoTransform(dataset, geo), CE_None);
    NEAR(geo[5] / geo[1], -1, 1e-12);
    double camera_height = strtod(GDALGetMetadataItem(dataset, "CAMERA_HEIGHT", NULL), NULL);
    OGRSpatialReferenceH own = GDALGetSpatialRef(dataset);
    double radius = strstr(s->flags, "flat") ? INFINITY : OSRGetSemiMajor(own, NULL);

    double mesa[2] = {0, 0};
    double weights = 0;
    double highest = 0;
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            double x = geo[0] + (column + 0.5) * geo[1];
            double y = geo[3] + (row + 0.5) * geo[5];
            double height = camera_height - depth[row][column] + (x * x + y * y) / (2 * radius);
            double weight = greater(0, height - PLATEAU_METRES - MESA_METRES / 10.0);
            mesa[0] += weight * x;
            mesa[1] += weight * y;
            weights += weight;
            highest = greater(highest, height);
        }
    }
    NEAR(highest, PLATEAU_METRES + MESA_METRES, 2);
    mesa[0] /= weights;
    mesa[1] /= weights;

    OGRSpatialReferenceH source = OSRNewSpatialReference(NULL);
    OSRSetFromUserInput(source, s->crs);
    OSRSetAxisMappingStrategy(source, OAMS_TRADITIONAL_GIS_ORDER);
    OGRCoordinateTransformationH to_source = OCTNewCoordinateTransformation(own, source);
    assert_true(to_source && OCTTransform(to_source, 1, &mesa[0], &mesa[1], NULL));
    NEAR((mesa[0] - s->west) / s->cell, MESA_COLUMN, 0.1);
    NEAR((s->north - mesa[1]) / s->cell, MESA_ROW, 0.1);
    OCTDestroyCoordinateTransformation(to_source);
    OSRRelease(source);
    GDALClose(dataset);
}

TEST(a_feature_lands_where_its_source_has_it) {
    static const site sites[] = {
        {"EPSG:4326", 10, 47, 0.001, "--ortho 46.94,10.07,7000"},
        {"EPSG:32632", 500000, 5200000, 30, "--ortho 46.937,9.026,2800 --body wgs84"},
        {"EPSG:32632", 500000, 5200000, 30, "--ortho 501900,5198100,2800 --body flat"},
        /* In US survey feet. */
        {"EPSG:2229", 6500000, 1900000, 100, "--ortho 1983150,577200,2800 --body flat"},
        {"+proj=stere +lat_0=-90 +R=1737400", -1920, 1920, 30, "--ortho -90,20,2800"},
        /* So small that the plateau is 3% wider than its map. */
        {"+proj=longlat +R=100000", 20, 1, 0.01, "--ortho 0.36,20.64,1600"},
    };
    for (size_t k = 0; k < COUNT_OF(sites); k++) {
        write_site(&sites[k]);
        outcome o = scratch_run("terrella render site.tif %s --size %dx%d --no-shadows "
                                "--no-atmosphere --pixel-error 0.05 --depth depth.tif",
                                sites[k].flags, WIDTH, HEIGHT);
        CHECK(o.status == 0, "%s: %s", sites[k].flags, o.err);
        check_mesa(&sites[k]);
    }
}

TEST(a_camera_that_is_not_straight_down_is_not_georeferenced) {
    trl_scene *scene = scratch_scene("'radius': 0");
    trl_camera camera = {.width = 1, .height = 1};
    assert_int_equal(trl_scene_place_overhead(scene, (double[]){5, 6}, 10, &camera, NULL), TRL_OK);
    uint32_t word = 7;
    trl_tiff_desc desc = {sizeof desc, "a.tif", 1, 1, 1, TRL_VALUE_UINT32, &word, scene, &camera};
    assert_int_equal(trl_write_tiff(&desc, NULL), TRL_OK);
    SAYS(scratch_run("gdallocationinfo -valonly -geoloc a.tif 9.9 1.1").out, "7");

    trl_tiff_desc wrong = desc;
    wrong.scene = NULL;
    FAILS(trl_write_tiff(&wrong, &error), TRL_ERROR_ARGUMENT, "both a scene and a camera");
    wrong = desc;
    wrong.width = 2;
    FAILS(trl_write_tiff(&wrong, &error), TRL_ERROR_ARGUMENT, "its camera is 1x1");
    wrong = desc;
    memset(&wrong.type, 1, sizeof wrong.type);
    FAILS(trl_write_tiff(&wrong, &error), TRL_ERROR_ARGUMENT, "type");

    const trl_body *body = trl_world_body(trl_scene_world(scene));
    trl_camera_place(&camera, body, (double[]){5, 6}, 10, 1, -90, 0);
    assert_int_equal(trl_write_tiff(&desc, NULL), TRL_ERROR_ARGUMENT);
    trl_camera_place(&camera, body, (double[]){5, 6}, 10, 0, -89, 0);
    assert_int_equal(trl_write_tiff(&desc, NULL), TRL_ERROR_ARGUMENT);
    trl_scene_close(scene);
}

/* Of the camera over flat ground at the origin. It closes the scene. */
static double overhead_height(trl_scene *scene, double width) {
    trl_camera camera = {.width = WIDTH, .height = HEIGHT};
    assert_int_equal(trl_scene_place_overhead(scene, (double[]){0, 0}, width, &camera, NULL),
                     TRL_OK);
    trl_scene_close(scene);
    return camera.position[2];
}

static double needle_height(double x, double y) {
    return x == 7.5 && y == 4.5 ? 400 : 0;
}

TEST(an_orthographic_camera_is_above_all_in_its_picture_and_little_more) {
    scratch_raster("needle.tif", (fixture){.width = 64,
                                           .height = 64,
                                           .value = needle_height,
                                           .transform = {-32, 1, 0, 32, 0, -1},
                                           .unit = "m"});
    assert_in_range(overhead_height(scratch_scene("'radius': 0, 'elevation': ['needle.tif']"), 20),
                    401, 1000);

    const char *props = "'radius': 0, 'props': [{'model': 'mast.obj', 'instances': 'masts.csv'}]";
    scratch_text("mast.obj", "v -1 0 0\nv 1 0 0\nv 0 30 0\nf 1 2 3\n");
    scratch_text("masts.csv", "x,y,alt\n9,6,500\n300,0,900\n");
    assert_in_range(overhead_height(scratch_scene("%s", props), 20), 531, 550);

    const char *scatter = "'radius': 0, 'scatter': [{'model': 'mast.obj', 'per_km2': 100000, "
                          "'scale': [2, 2]}]";
    assert_in_range(overhead_height(scratch_scene("%s", scatter), 20), 61, 80);
    assert_in_range(overhead_height(scratch_scene("'radius': 0"), 20), 24, 25);
}

typedef struct lens_case {
    trl_lens_kind kind;
    double fov;
} lens_case;

static trl_camera camera_of(lens_case c) {
    trl_camera camera = {0};
    trl_camera_lens(&camera, WIDTH, HEIGHT, c.fov);
    if (c.kind == TRL_LENS_FISHEYE) {
        camera.fx = HEIGHT / (c.fov * DEGREE);
        camera.fy = camera.fx;
    }
    if (c.kind == TRL_LENS_PANORAMA)
        trl_camera_panorama(&camera, WIDTH, HEIGHT);
    return camera;
}

/* The site's centre is in the picture and in sight, with the default sun well above it. Its east
 * and west sides are in the picture too, and some pixels apart. */
static void check_default_view(const trl_scene *scene, const double places[3][2], lens_case c) {
    const trl_world *world = trl_scene_world(scene);
    const trl_body *body = trl_world_body(world);
    trl_lens lens = {.kind = c.kind};
    trl_camera camera = camera_of(c);
    assert_int_equal(trl_scene_place_camera_with_lens(scene, &lens, &camera, NULL), TRL_OK);

    double points[3][3], pixels[3][2];
    for (size_t k = 0; k < 3; k++)
        trl_position_from_place(body, places[k], PLATEAU_METRES, points[k]);
    trl_lens_project(&lens, &camera, 3, (const double(*)[3])points, pixels, NULL);
    for (size_t k = 0; k < 3; k++)
        CHECK(pixels[k][0] > 0 && pixels[k][0] < WIDTH && pixels[k][1] > 0 && pixels[k][1] < HEIGHT,
              "at %g degrees, point %zu is at %g, %g", c.fov, k, pixels[k][0], pixels[k][1]);
    CHECK(pixels[2][0] - pixels[1][0] > WIDTH / 16.0, "at %g degrees the site is tiny", c.fov);

    double up[3], sun[3];
    trl_direction_from_angles(body, places[0], 0, 90, up);
    trl_default_sun(body, &camera, sun);
    vector to_camera = normalised(subtract(vector_of(camera.position), vector_of(points[0])));
    CHECK(dot(to_camera, vector_of(up)) > sin(20 * DEGREE), "at %g degrees it is low", c.fov);
    CHECK(dot(vector_of(sun), vector_of(up)) > sin(20 * DEGREE), "at %g degrees it is dusk", c.fov);
}

TEST(the_default_camera_shows_the_site_in_daylight_through_any_lens) {
    static const lens_case cases[] = {
        {TRL_LENS_PINHOLE, 170}, {TRL_LENS_PINHOLE, 45},   {TRL_LENS_PINHOLE, 5},
        {TRL_LENS_PINHOLE, 0.3}, {TRL_LENS_PINHOLE, 0.01}, {TRL_LENS_PINHOLE, 0.001},
        {TRL_LENS_FISHEYE, 180}, {TRL_LENS_FISHEYE, 360},  {TRL_LENS_PANORAMA, 45},
    };
    static const site globe = {"EPSG:4326", 10, 47, 0.001, ""};
    static const site flat = {"EPSG:32632", 500000, 5200000, 30, ""};
    static const double on_globe[3][2] = {{46.936, 10.064}, {46.936, 10}, {46.936, 10.128}};
    static const double on_flat[3][2] = {{501920, 5198080}, {500000, 5198080}, {503840, 5198080}};
    for (int is_flat = 0; is_flat < 2; is_flat++) {
        write_site(is_flat ? &flat : &globe);
        trl_scene *scene =
            scratch_scene("'radius': %d, 'elevation': ['site.tif']", is_flat ? 0 : 6371000);
        for (size_t k = 0; k < COUNT_OF(cases); k++)
            check_default_view(scene, is_flat ? on_flat : on_globe, cases[k]);
        trl_scene_close(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_feature_lands_where_its_source_has_it),
        cmocka_unit_test(a_camera_that_is_not_straight_down_is_not_georeferenced),
        cmocka_unit_test(an_orthographic_camera_is_above_all_in_its_picture_and_little_more),
        cmocka_unit_test(the_default_camera_shows_the_site_in_daylight_through_any_lens),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
