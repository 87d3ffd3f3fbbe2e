/* Rasters give the right heights in the right places. */
#include "support/scratch.h"

#include <gdal_utils.h>

#define WGS84 "EPSG:4326"

static OGRCoordinateTransformationH converter(const char *from, const char *to) {
    OGRSpatialReferenceH systems[2];
    for (int k = 0; k < 2; k++) {
        systems[k] = OSRNewSpatialReference(NULL);
        assert_int_equal(OSRSetFromUserInput(systems[k], k ? to : from), OGRERR_NONE);
        OSRSetAxisMappingStrategy(systems[k], OAMS_TRADITIONAL_GIS_ORDER);
    }
    OGRCoordinateTransformationH made = OCTNewCoordinateTransformation(systems[0], systems[1]);
    OSRRelease(systems[0]);
    OSRRelease(systems[1]);
    assert_non_null(made);
    return made;
}

/* No cell within this many is a void or off the edge, so nothing is blended in. */
#define CLEAR 8

static void compare_with_gdal(const char *file, const char *degrees, double metres) {
    trl_scene *scene = scratch_open(file);
    GDALDatasetH dataset = GDALOpen(file, GA_ReadOnly);
    GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
    OGRCoordinateTransformationH outward = converter(GDALGetProjectionRef(dataset), degrees);
    double g[6];
    GDALGetGeoTransform(dataset, g);
    enum { SIDE = 2 * CLEAR + 1 };
    uint64_t seed = 1;
    int compared = 0;
    for (int k = 0; k < 60; k++) {
        int column = (int)(random_unit(&seed) * (GDALGetRasterXSize(dataset) - SIDE)),
            row = (int)(random_unit(&seed) * (GDALGetRasterYSize(dataset) - SIDE));
        double values[SIDE][SIDE], x, y;
        uint8_t valid[SIDE * SIDE];
        assert_false(GDALRasterIO(band, GF_Read, column, row, SIDE, SIDE, values, SIDE, SIDE,
                                  GDT_Float64, 0, 0) ||
                     GDALRasterIO(GDALGetMaskBand(band), GF_Read, column, row, SIDE, SIDE, valid,
                                  SIDE, SIDE, GDT_Byte, 0, 0));
        if (memchr(valid, 0, sizeof valid))
            continue;
        GDALApplyGeoTransform(g, column + CLEAR + 0.5, row + CLEAR + 0.5, &x, &y);
        assert_true(OCTTransform(outward, 1, &x, &y, NULL));
        double wanted =
            values[CLEAR][CLEAR] * GDALGetRasterScale(band, NULL) + GDALGetRasterOffset(band, NULL);
        check_near(scratch_height(scene, y, x), wanted * metres, 0.01, file, __FILE__, __LINE__);
        compared++;
    }
    assert_true(compared > 30);
    OCTDestroyCoordinateTransformation(outward);
    GDALClose(dataset);
    trl_scene_close(scene);
}

TEST(real_files_match_gdal_at_cell_centres) {
    compare_with_gdal(data_file("elevation/earth_etopo5.tif"), WGS84, 1);
    compare_with_gdal(data_file("elevation/moon_lola_ldem4.tif"), "IAU_2015:30100", 1);
    compare_with_gdal(data_file("elevation/bigtujunga.tif"), WGS84, 1);
    compare_with_gdal(data_file("elevation/N44E005.hgt"), WGS84, 1);
    compare_with_gdal(data_file("elevation/rmnp-dem.tif"), WGS84, 1);
    compare_with_gdal(data_file("elevation/30.1.1.1282760.dem"), WGS84, 1);
    SAYS(scratch_describe(data_file("elevation/N44E005.hgt")), "voids: 4822\n");
    SAYS(scratch_describe(data_file("elevation/moon_lola_ldem4.tif")), "-8878.5 to 10504 m");
}

/* Smooth over the whole sphere, and sloping at both poles. */
static double tilted(double lon, double lat) {
    return 1000 * sin(lat * DEGREE) + 2000 * cos(lat * DEGREE) * cos(lon * DEGREE);
}

TEST(both_poles_are_smooth) {
    for (int centred = 0; centred < 2; centred++) {
        scratch_raster("globe.tif",
                       (fixture){360, 180 + centred, tilted, .crs = WGS84,
                                 .transform = {-180, 1, 0, 90 + centred / 2.0, 0, -1}});
        trl_scene *scene = scratch_open("globe.tif");
        static const double lats[] = {90, 89.999999, 89.9, 89.5, 89, 88.3};
        for (size_t k = 0; k < 2 * COUNT_OF(lats); k++)
            for (int lon = -180; lon <= 180; lon += 45) {
                double lat = k % 2 ? lats[k / 2] : -lats[k / 2];
                /* A cell's step here is 35 m. */
                NEAR(scratch_height(scene, lat, lon), tilted(lon, lat), 5);
                if (k < 4)
                    NEAR(scratch_height(scene, lat, lon), scratch_height(scene, lat, 0), 0.001);
            }
        trl_scene_close(scene);
    }
}

static double hill_on_the_date_line(double lon, double lat) {
    return 900 * exp(-(square(remainder(lon - 180, 360)) + square(lat)) / 0.2);
}

TEST(the_date_line_has_no_seam) {
    static const double grids[][2] = {{179, 40}, {-181, 40}, {0, 7200}, {-180, 7200}};
    for (size_t k = 0; k < COUNT_OF(grids); k++) {
        scratch_raster("hill.tif", (fixture){(int)grids[k][1],
                                             40,
                                             hill_on_the_date_line,
                                             {grids[k][0], 0.05, 0, 1, 0, -0.05},
                                             .crs = WGS84});
        trl_scene *scene = scratch_open("hill.tif");
        for (int step = -40; step <= 40; step++) {
            double lon = 180 + step * 0.01;
            NEAR(scratch_height(scene, 0.1, lon), hill_on_the_date_line(lon, 0.1), 0.5);
            NEAR(scratch_height(scene, 0.1, lon - 360), scratch_height(scene, 0.1, lon), 1e-4);
        }
        trl_scene_close(scene);
    }
}

static double void_mark;
static double with_voids(double x, double y) {
    return (fabs(x - 320) < 30 && fabs(y - 320) < 30) || (x < 20 && y < 100) ? void_mark : 500;
}
static double always_200(double x, double y) {
    return (void)x, (void)y, 200;
}

TEST(voids_are_filled_and_counted) {
    static const double marks[] = {-32768, NAN, -INFINITY, -9999, -3.4028234663852886e38};
    scratch_raster("under.tif",
                   (fixture){40, 40, always_200, .transform = {-2e3, 100, 0, 2e3, 0, -100}});
    for (size_t k = 0; k < COUNT_OF(marks); k++) {
        void_mark = marks[k];
        scratch_raster(
            "voids.tif",
            (fixture){64, 64, with_voids, {0, 10, 0, 640, 0, -10}, .nodata = k == 3 ? -9999 : 0});
        SAYS(scratch_describe("voids.tif"), "range: 500 to 500 m\nvoids: 56\n");
        trl_scene *alone = scratch_open("voids.tif"),
                  *layered = scratch_scene("'elevation': ['under.tif', 'voids.tif']");
        NEAR(scratch_height(alone, 320, 320), 500, 0.01);
        NEAR(scratch_height(layered, 320, 320), 200, 0.01);
        NEAR(scratch_height(layered, 480, 480), 500, 0.01);
        for (int x = -40; x < 400; x += 3) {
            NEAR(scratch_height(alone, x, x), 250, 250.01);
            NEAR(scratch_height(layered, x, x), 350, 150.01);
        }
        trl_scene_close(alone);
        trl_scene_close(layered);
    }
}

static double ramp(double column, double row) {
    return 1000 * column + 10 * row;
}
static double ramp_by_place(double x, double y) {
    return ramp(x / 2 - 0.5, (128 - y) / 2 - 0.5);
}
static double column_number(double column, double row) {
    return (void)row, column;
}

TEST(a_ramp_is_the_same_in_every_format) {
    uint16_t little[64 * 64], big[64 * 64];
    for (int k = 0; k < 64 * 64; k++) {
        little[k] = (uint16_t)(1000 * (k % 64) + 10 * (k / 64));
        big[k] = __builtin_bswap16(little[k]);
    }
    scratch_bytes("ramp.r16", little, sizeof little);
    scratch_bytes("big.raw", big, sizeof big);
    scratch_raster("ramp.png", (fixture){64, 64, ramp, .driver = "PNG", .type = GDT_UInt16});
    scratch_raster("ramp.tif", (fixture){64, 64, ramp, .type = GDT_Float32});
    scratch_raster("ramp.asc",
                   (fixture){64, 64, ramp_by_place, {0, 2, 0, 128, 0, -2}, .driver = "AAIGrid"});
    static const char *const entries[] = {
        "'ramp.png', 'cell_size': 2, 'height_range': [0, 65.535]",
        "'ramp.r16', 'cell_size': 2, 'unit': 'mm'",
        "'big.raw', 'cell_size': 2, 'unit': 'mm', 'size': [64, 64], 'byte_order': 'big'",
        "'ramp.tif', 'cell_size': 2, 'unit': 'mm'", "'ramp.asc', 'unit': 'mm'"};
    for (size_t k = 0; k < COUNT_OF(entries); k++) {
        trl_scene *scene = scratch_scene("'elevation': [{'file': %s}]", entries[k]);
        assert_true(trl_world_body(trl_scene_world(scene))->radius == 0);
        for (int step = 0; step < 200; step++)
            NEAR(scratch_height(scene, 30 + step * 0.3, 41),
                 ramp_by_place(30 + step * 0.3, 41) / 1000, 1e-3);
        trl_scene_close(scene);
    }
    SAYS(scratch_describe("ramp.r16"), "flat ground");
    SAYS(scratch_heard.log, "assumed to be 64x64, uint16, little-endian; set \"size\"");
    SAYS(scratch_heard.log, "set \"cell_size\"");
    SAYS(scratch_heard.log, "assumed to be metres; set \"unit\"");
    assert_null(strstr(scratch_heard.log, "warning"));
    scratch_raster("coarse.png",
                   (fixture){64, 64, column_number, .driver = "PNG", .type = GDT_Byte});
    trl_scene_close(scratch_open("coarse.png"));
    SAYS(scratch_heard.log, "warning: coarse.png: it has only 8 bits");
}

static double peak(double lon, double lat) {
    return 1000 * exp(-(square(lon - 7.203) + square(lat - 46.197)) / 0.002);
}

TEST(a_summit_stays_put_however_cells_are_tagged_or_ordered) {
    static const double grids[][6] = {{7, 0.01, 0, 46.4, 0, -0.01},
                                      {7, 0.01, 0, 46.4, 0, -0.01},
                                      {7, 0.01, 0, 46, 0, 0.01},
                                      {6.92, 0.008, 0.006, 46.24, 0.006, -0.008}};
    for (size_t k = 0; k < COUNT_OF(grids); k++) {
        fixture f = {40, 40, peak, .crs = WGS84, .pixel_is_point = k == 1};
        memcpy(f.transform, grids[k], sizeof f.transform);
        scratch_raster("peak.tif", f);
        trl_scene *scene = scratch_open("peak.tif");
        double best = 0, lat = 0, lon = 0;
        for (int i = -40; i <= 40; i++)
            for (int j = -40; j <= 40; j++) {
                double height = scratch_height(scene, 46.2 + i * 2e-4, 7.2 + j * 2e-4);
                if (height > best) {
                    best = height;
                    lat = 46.2 + i * 2e-4;
                    lon = 7.2 + j * 2e-4;
                }
            }
        NEAR(lat, 46.197, 0.0005);
        NEAR(lon, 7.203, 0.0005);
        trl_scene_close(scene);
    }
}

/* Stored values of a bowl whose wall is half way up at 500 m from the pole. */
static double crater(double x, double y) {
    return 2000 * smoothstep(400, 600, hypot(x, y));
}

TEST(a_polar_crater_on_the_moon_has_its_true_size) {
    scratch_raster("crater.tif", (fixture){200,
                                           200,
                                           crater,
                                           {-1000, 10, 0, 1000, 0, -10},
                                           "+proj=stere +lat_0=-90 +k=1 +R=1737400",
                                           .type = GDT_Int16,
                                           .scale = 0.1,
                                           .offset = -3000});
    trl_scene *scene = scratch_open("crater.tif");
    NEAR(trl_world_body(trl_scene_world(scene))->radius, TRL_MOON_RADIUS, 0);
    NEAR(scratch_height(scene, -90, 0), -3000, 0.01);
    for (int lon = -180; lon < 180; lon += 30)
        NEAR(scratch_height(scene, -90 + 500 / TRL_MOON_RADIUS / DEGREE, lon), -2900, 0.2);
    trl_scene_close(scene);
}

static double tilted_mars(double x, double y) {
    return tilted(180 + x / TRL_MARS_RADIUS / DEGREE, y / TRL_MARS_RADIUS / DEGREE);
}

TEST(an_equirectangular_map_of_mars_wraps) {
    double cell = TRL_MARS_RADIUS * DEGREE;
    scratch_raster("mars.tif", (fixture){360,
                                         180,
                                         tilted_mars,
                                         {-180 * cell, cell, 0, 90 * cell, 0, -cell},
                                         .crs = "+proj=eqc +lon_0=180 +R=3396190"});
    SAYS(scratch_describe("mars.tif"), "body: Mars, radius 3396190 m");
    trl_scene *scene = scratch_open("mars.tif");
    for (int lon = -180; lon <= 180; lon += 20)
        NEAR(scratch_height(scene, 31, lon), tilted(lon, 31), 0.1);
    NEAR(scratch_height(scene, 90, 10), 1000, 1);
    trl_scene_close(scene);
}

static double ripples(double x, double y) {
    return 3000 + 100 * sin(x / 70) + 100 * cos(y / 90);
}

TEST(feet_and_other_datums_are_converted) {
    fixture f = {80, 80, ripples, {530000, 30, 0, 182000, 0, -30}, "EPSG:27700", .unit = "ft"};
    scratch_raster("osgb.tif", f);
    compare_with_gdal("osgb.tif", WGS84, 0.3048);
    f = (fixture){80, 80, ripples, {6.5e6, 30, 0, 1.9e6, 0, -30}, .crs = "EPSG:2229+6360"};
    scratch_raster("state-plane.tif", f);
    compare_with_gdal("state-plane.tif", WGS84, 1200.0 / 3937);

    trl_scene *flat = scratch_scene("'radius': 0, 'elevation': ['state-plane.tif']");
    double foot = 1200.0 / 3937, x = 6.5e6 + 1215, y = 1.9e6 - 1215;
    NEAR(scratch_height(flat, x * foot, y * foot), ripples(x, y) * foot, 0.001);
    trl_scene_close(flat);
}

TEST(a_mosaic_has_no_seam) {
    scratch_raster("west.tif", (fixture){20, 40, peak, {7, 0.01, 0, 46.4, 0, -0.01}, .crs = WGS84});
    scratch_raster("east.tif",
                   (fixture){20, 40, peak, {7.2, 0.01, 0, 46.4, 0, -0.01}, .crs = WGS84});
    GDALClose(
        GDALBuildVRT("both.vrt", 2, NULL, (const char *[]){"west.tif", "east.tif"}, NULL, NULL));
    trl_scene *scene = scratch_open("both.vrt");
    for (int step = -30; step <= 30; step++)
        NEAR(scratch_height(scene, 46.195, 7.2 + step * 0.001), peak(7.2 + step * 0.001, 46.195),
             2);
    trl_scene_close(scene);
}

static double brightness;
static double evenly_bright(double x, double y) {
    return (void)x, (void)y, brightness;
}

static void check_colour(fixture f, double value, bool linear, const uint8_t wanted[4]) {
    brightness = value;
    f.width = 4;
    f.height = 4;
    f.value = evenly_bright;
    scratch_raster("colour", f);
    trl_source source = TRL_INIT(trl_source);
    trl_raster_desc desc = {sizeof desc, NULL, "colour", TRL_USE_IMAGERY, .linear = linear};
    OK(trl_raster_open(&desc, &source, &error));
    uint8_t pixel[4];
    OK(source.read(source.user, &(trl_window){0, 1, 1, 1, 1}, pixel, &error));
    assert_memory_equal(pixel, wanted, 4);
    source.release(source.user);
}

TEST(imagery_comes_out_as_srgb) {
    check_colour((fixture){.type = GDT_Byte, .bands = 3, .driver = "PNG"}, 120, false,
                 (uint8_t[]){120, 60, 40, 255});
    trl_scene_close(scratch_open("colour"));
    SAYS(scratch_heard.log, "it is a colour picture");
    check_colour((fixture){.type = GDT_Byte}, 51, true, (uint8_t[]){124, 124, 124, 255});
    check_colour((fixture){.bands = 3}, 0.6, false, (uint8_t[]){203, 149, 124, 255});
    check_colour((fixture){.type = GDT_UInt16, .bands = 3}, 6000, false,
                 (uint8_t[]){203, 149, 124, 255});
    check_colour((fixture){.type = GDT_UInt16, .bands = 3, .driver = "PNG"}, 120 * 257, false,
                 (uint8_t[]){120, 60, 40, 255});
    check_colour((fixture){.type = GDT_Byte, .nodata = 9}, 9, false, (uint8_t[]){9, 9, 9, 0});
    check_colour((fixture){.type = GDT_Byte, .bands = 3, .nodata = 120}, 120, false,
                 (uint8_t[]){120, 60, 40, 255});
}

static double by_easting(double x, double y) {
    return (void)y, 1000 * sin(x / TRL_WGS84_RADIUS * 8);
}

TEST(a_mercator_map_of_the_whole_globe_has_no_seam) {
    double half = PI * TRL_WGS84_RADIUS;
    scratch_raster("mercator.tif",
                   (fixture){.width = 256,
                             .height = 256,
                             .value = by_easting,
                             .crs = "EPSG:3857",
                             .transform = {-half, half / 128, 0, half, 0, -half / 128}});
    trl_scene *scene = scratch_open("mercator.tif");
    for (int k = -10; k <= 10; k++)
        NEAR(scratch_height(scene, 20, 180 + k * 0.1 + 1e-6), 1000 * sin(k * 0.8 * DEGREE), 1);
    trl_scene_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mercator_map_of_the_whole_globe_has_no_seam),
        cmocka_unit_test(real_files_match_gdal_at_cell_centres),
        cmocka_unit_test(both_poles_are_smooth),
        cmocka_unit_test(the_date_line_has_no_seam),
        cmocka_unit_test(voids_are_filled_and_counted),
        cmocka_unit_test(a_ramp_is_the_same_in_every_format),
        cmocka_unit_test(a_summit_stays_put_however_cells_are_tagged_or_ordered),
        cmocka_unit_test(a_polar_crater_on_the_moon_has_its_true_size),
        cmocka_unit_test(an_equirectangular_map_of_mars_wraps),
        cmocka_unit_test(feet_and_other_datums_are_converted),
        cmocka_unit_test(a_mosaic_has_no_seam),
        cmocka_unit_test(imagery_comes_out_as_srgb)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
