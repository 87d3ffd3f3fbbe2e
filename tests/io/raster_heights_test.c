/* What a raster's values mean as heights. */
#include "support/scratch.h"

#include <gdal_utils.h>

#define US_FOOT (1200.0 / 3937)
#define MOON "+proj=eqc +R=1737400"
#define LOG (scratch_heard.log)

/* Every cell holds this, but those in the middle may hold another. */
static double level, middle;

static double plain(double x, double y) {
    (void)x;
    (void)y;
    return level;
}

static double with_middle(double x, double y) {
    return fabs(x - 255.5) < 3 && fabs(y - 20.5) < 3 ? middle : level + x;
}

static void write_plain(const char *name, double value, fixture f) {
    level = value;
    f.width = 8;
    f.height = 8;
    f.value = plain;
    if (f.transform[1] == 0)
        memcpy(f.transform, (double[]){-400, 100, 0, 400, 0, -100}, sizeof f.transform);
    scratch_raster(name, f);
}

static double at_origin(const char *entry) {
    return scratch_entry_height(entry, 0, 0);
}

TEST(radii_become_heights) {
    static const struct {
        double stored, scale, offset, cell;
        const char *unit;
    } files[] = {{1310, 0.5, 1737400, 100, NULL}, {0.655, 1, 1737.4, 100, "km"},
                 {0.655, 1, 1737.4, 100, NULL},   {1738055, 0, 0, 100, NULL},
                 {1738.055, 0, 0, 100, "km"},     {1738.055, 0, 0, 4e5, NULL}};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        double cell = files[k].cell;
        write_plain("radii.tif", files[k].stored,
                    (fixture){.transform = {-4 * cell, cell, 0, 4 * cell, 0, -cell},
                              .crs = MOON,
                              .unit = files[k].unit,
                              .scale = files[k].scale,
                              .offset = files[k].offset});
        NEAR(at_origin("'radii.tif'"), 655, 0.1);
        SAYS(LOG, "so 1737400 m is taken from them");
        DOES_NOT_SAY(LOG, "no unit");
    }
    NEAR(at_origin("{'file': 'radii.tif', 'offset': 0}"), 1738.055, 0.001);
    write_plain("unnamed.tif", 1738055, (fixture){.transform = {-0.04, 0.01, 0, 0.04, 0, -0.01}});
    NEAR(at_origin("'unnamed.tif'"), 655, 0);
    /* A small site may well be that many metres high. */
    write_plain("site.tif", 1738, (fixture){.crs = MOON});
    NEAR(at_origin("'site.tif'"), 1738, 0);
    /* MOLA's offset is not the radius of the usual system of Mars. */
    write_plain("mars.tif", 655,
                (fixture){.crs = "+proj=eqc +R=3396190", .scale = 1, .offset = 3396000});
    NEAR(at_origin("'mars.tif'"), 655 - 190, 0);
}

TEST(a_pds_label_gives_the_unit) {
    float cells[2][4] = {{0.655f, 0.655f, 0.655f, 0.655f}, {0.655f, 0.655f, 0.655f, 0.655f}};
    scratch_bytes("lola.img", cells, sizeof cells);
    static const char *const offsets[] = {"1737.4", "0"};
    for (size_t k = 0; k < COUNT_OF(offsets); k++) {
        scratch_json(
            "lola.lbl",
            "PDS_VERSION_ID = PDS3\r\nRECORD_BYTES = 16\r\nTARGET_NAME = MOON\r\n"
            "^IMAGE = 'lola.img'\r\nOBJECT = IMAGE\r\n LINES = 2\r\n LINE_SAMPLES = 4\r\n"
            " SAMPLE_TYPE = PC_REAL\r\n SAMPLE_BITS = 32\r\n UNIT = KILOMETER\r\n"
            " OFFSET = %s\r\nEND_OBJECT = IMAGE\r\nOBJECT = IMAGE_MAP_PROJECTION\r\n"
            " MAP_PROJECTION_TYPE = 'SIMPLE CYLINDRICAL'\r\n A_AXIS_RADIUS = 1737.4 <km>\r\n"
            " C_AXIS_RADIUS = 1737.4 <km>\r\n MAP_SCALE = 10 <km/pix>\r\n"
            " LINE_PROJECTION_OFFSET = 0.5\r\n SAMPLE_PROJECTION_OFFSET = 1.5\r\n"
            "END_OBJECT = IMAGE_MAP_PROJECTION\r\nEND\r\n",
            offsets[k]);
        NEAR(at_origin("'lola.lbl'"), 655, 0.001);
    }
}

TEST(a_vertical_system_gives_the_unit_and_the_direction) {
    fixture f = {.transform = {-0.4, 0.1, 0, 0.4, 0, -0.1}, .crs = "EPSG:4326+5715"};
    write_plain("depth.tif", 65.5, f);
    NEAR(at_origin("'depth.tif'"), -65.5, 0);
    NEAR(at_origin("{'file': 'depth.tif', 'scale': -1}"), -65.5, 0);
    NEAR(at_origin("{'file': 'depth.tif', 'scale': 1}"), 65.5, 0);
    write_plain("negative.tif", -65.5, f);
    NEAR(at_origin("'negative.tif'"), -65.5, 0);
    SAYS(LOG, "warning: negative.tif: it says that it holds depths, but most are negative");

    f.crs = "EPSG:4269+6360";
    write_plain("feet.tif", 655,
                (fixture){.transform = {-0.4, 0.1, 0, 0.4, 0, -0.1}, .crs = f.crs});
    GDALClose(GDALBuildVRT("feet.vrt", 1, NULL, (const char *[]){"feet.tif"}, NULL, NULL));
    NEAR(at_origin("'feet.vrt'"), 655 * US_FOOT, 1e-6);
    assert_string_equal(LOG, "");
    f.driver = "AAIGrid";
    write_plain("feet.asc", 655, f);
    NEAR(at_origin("'feet.asc'"), 655 * US_FOOT, 1e-6);
    write_plain("bare.tif", 655, (fixture){.transform = {-0.4, 0.1, 0, 0.4, 0, -0.1}});
    NEAR(at_origin("{'file': 'bare.tif', 'crs': 'EPSG:4269+6358'}"), -655 * US_FOOT, 1e-6);
}

TEST(a_mosaic_has_the_unit_of_its_members) {
    write_plain("member.tif", 1000, (fixture){.unit = "ft"});
    GDALClose(GDALBuildVRT("mosaic.vrt", 1, NULL, (const char *[]){"member.tif"}, NULL, NULL));
    NEAR(at_origin("'mosaic.vrt'"), 304.8, 1e-6);
    scratch_json("converted.vrt",
                 "<VRTDataset rasterXSize='8' rasterYSize='8'><GeoTransform>-4,1,0,4,0,-1"
                 "</GeoTransform><VRTRasterBand dataType='Float32' band='1'><ComplexSource>"
                 "<SourceFilename>member.tif</SourceFilename><ScaleRatio>0.3048</ScaleRatio>"
                 "</ComplexSource></VRTRasterBand></VRTDataset>");
    NEAR(at_origin("'converted.vrt'"), 304.8, 1e-4);
}

TEST(units_are_known_by_many_spellings) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"m**2 s**-2", 1 / 9.80665},
                 {"m^2/s^2", 1 / 9.80665},
                 {"gpm", 1},
                 {"US_survey_foot", US_FOOT},
                 {"meters above sea level", 1},
                 {"fathoms", 1.8288},
                 {"meters MSL", 1}};
    for (size_t k = 0; k < COUNT_OF(units); k++) {
        write_plain("unit.tif", 1000, (fixture){.unit = units[k].name});
        NEAR(at_origin("'unit.tif'"), 1000 * units[k].metres, 1e-6);
        DOES_NOT_SAY(LOG, "unit.tif: its unit");
    }
}

TEST(scale_and_offset_replace_the_files) {
    write_plain("scaled.tif", 10, (fixture){.scale = 2, .offset = 100});
    NEAR(at_origin("{'file': 'scaled.tif', 'scale': -3}"), 70, 0);
    NEAR(at_origin("{'file': 'scaled.tif', 'offset': 5, 'unit': 'km'}"), 25000, 0);
    scratch_refused("'elevation': [{'file': 'scaled.tif', 'scale': 0}]", "other than 0");
    scratch_refused("'elevation': [{'file': 'scaled.tif', 'scale': 2, 'height_range': [0, 1]}]",
                    "takes no scale");
}

/* The middle lies across column 256, where one window of cells ends and the next begins. */
static void write_with_middle(double around, double in_middle) {
    level = around - 255.5;
    middle = in_middle;
    scratch_raster("marked.tif",
                   (fixture){300, 40, with_middle, .transform = {0, 1, 0, 40, 0, -1}});
}

TEST(a_mark_that_stands_apart_is_a_void) {
    static const double marks[] = {-9999, -32767, -99999, -999999};
    for (size_t k = 0; k < COUNT_OF(marks); k++) {
        write_with_middle(-4000, marks[k]);
        NEAR(scratch_entry_height("'marked.tif'", 255.5, 20.5), -4000, 10);
        SAYS(scratch_describe("marked.tif"), "voids: 25\n");
        SAYS(LOG, "are assumed to be voids; set \"nodata\"");
        NEAR(scratch_entry_height("{'file': 'marked.tif', 'nodata': 1}", 255.5, 20.5), marks[k], 0);
    }
}

TEST(a_deep_sea_floor_is_no_void_in_any_window) {
    write_with_middle(-9000, -9999);
    SAYS(scratch_describe("marked.tif"), "voids: 0\n");
    DOES_NOT_SAY(LOG, "voids");
    trl_source source = TRL_INIT(trl_source);
    OK(trl_raster_open(&(trl_raster_desc){sizeof(trl_raster_desc), .file = "marked.tif"}, &source,
                       &error));
    float value = 0;
    OK(source.read(source.user, &(trl_window){0, 255, 19, 1, 1}, &value, &error));
    source.release(source.user);
    NEAR(value, -9999, 0);
}

TEST(colours_are_decoded_before_they_are_blended) {
    /* Between the two cells in the middle, green carries into red. */
    uint8_t pixels[][3] = {{1, 255, 0}, {1, 255, 128}, {2, 0, 0},
                           {2, 0, 128}, {2, 1, 0},     {0, 0, 0}};
    GDALDatasetH file =
        GDALCreate(GDALGetDriverByName("GTiff"), "rgb.tif", 6, 1, 3, GDT_Byte, NULL);
    GDALSetGeoTransform(file, (double[]){0, 1, 0, 1, 0, -1});
    assert_int_equal(
        GDALDatasetRasterIO(file, GF_Write, 0, 0, 6, 1, pixels, 6, 1, GDT_Byte, 3, NULL, 3, 0, 1),
        CE_None);
    GDALClose(file);
    const char *const rgb = "{'file': 'rgb.tif', 'encoding': 'terrain-rgb'}";
    NEAR(scratch_entry_height(rgb, 2, 0.5), -10000 + 0.1 * (2 * 65536 - 64), 0.001);
    DOES_NOT_SAY(LOG, "warning");
    NEAR(scratch_entry_height(rgb, 5.5, 0.5), 3120, 30);
    NEAR(scratch_entry_height("{'file': 'rgb.tif', 'encoding': 'terrarium'}", 1.5, 0.5),
         256 + 255.5 - 32768, 0.001);
    scratch_entry_height("'rgb.tif'", 2, 0.5);
    SAYS(LOG, "set \"encoding\"");
    scratch_refused("'elevation': [{'file': 'rgb.tif', 'encoding': 'rgb'}]", "use terrarium or");
    write_plain("grey.tif", 1, (fixture){.type = GDT_Byte});
    scratch_refused("'elevation': [{'file': 'grey.tif', 'encoding': 'terrarium'}]", "needs 8-bit");
}

/* OpenEXR's Python module wrote these. Each is 20 by 36 cells from (-7, 13), and its R or Y is
 * 500 + 3 * column + 7 * row. */
TEST(exr_files_are_heightmaps) {
    static const struct {
        const char *name;
        double tolerance;
    } files[] = {{"none_half_y", 0},         {"rle_uint_y", 0},        {"zips_float_rgb", 0},
                 {"zip_half_rgba_tiled", 0}, {"piz_float_y_tiled", 0}, {"pxr24_float_rgba", 0},
                 {"b44_float_rgb", 0},       {"b44a_half_y", 2}};
    char entry[PATH_SIZE];
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        snprintf(entry, sizeof entry, "%s/io/exr/%s.exr", TEST_SOURCES, files[k].name);
        trl_scene *scene = scratch_open(entry);
        for (int row = 0; row < 36; row++)
            for (int column = 0; column < 20; column++)
                NEAR(scratch_height(scene, column + 0.5, 35.5 - row), 500 + 3 * column + 7 * row,
                     files[k].tolerance + 1e-6);
        trl_scene_close(scene);
    }
    scratch_run("cp '%s/io/exr/zips_float_rgb.exr' a.exr", TEST_SOURCES);
    NEAR(scratch_entry_height("{'file': 'a.exr', 'variable': 'G'}", 9, 9), 1, 0);
    NEAR(scratch_entry_height("{'file': 'a.exr', 'band': 3}", 9, 9), 2, 0);
    scratch_refused("'elevation': [{'file': 'a.exr', 'variable': 'Q'}]", "no channel \"Q\"");
    scratch_cut("a.exr", 0.9);
    scratch_refused("'elevation': ['a.exr']", "an EXR file that is truncated");
}

TEST(a_wide_plain_is_not_radii_in_km) {
    write_plain("mare.tif", 1730,
                (fixture){.transform = {-1e5, 25e3, 0, 1e5, 0, -25e3}, .crs = MOON});
    NEAR(at_origin("'mare.tif'"), 1730, 0);
    SAYS(LOG, "warning: mare.tif: its values are taken for heights, but could be radii in km");
    NEAR(at_origin("{'file': 'mare.tif', 'unit': 'km'}"), -7400, 0);
}

static double with_shore(double x, double y) {
    (void)y;
    return x > 0.5 ? middle : level;
}

TEST(most_cells_decide_which_way_depths_point) {
    static const double floors[] = {-20, 20};
    for (size_t k = 0; k < COUNT_OF(floors); k++) {
        level = floors[k];
        middle = -10 * level;
        scratch_raster("shore.tif",
                       (fixture){20, 20, with_shore, .transform = {-1, 0.1, 0, 1, 0, -0.1},
                                 .crs = "EPSG:4326+5715"});
        NEAR(at_origin("'shore.tif'"), -20, 0);
        SAYS(LOG, level < 0 ? "most are negative" : "turned into heights");
    }
}

TEST(a_mosaic_of_mosaics_has_that_unit_and_mixed_units_draw_a_warning) {
    scratch_run("mkdir tiles");
    write_plain("tiles/feet.tif", 1000, (fixture){.unit = "ft"});
    GDALClose(
        GDALBuildVRT("tiles/inner.vrt", 1, NULL, (const char *[]){"tiles/feet.tif"}, NULL, NULL));
    GDALClose(GDALBuildVRT("outer.vrt", 1, NULL, (const char *[]){"tiles/inner.vrt"}, NULL, NULL));
    NEAR(at_origin("'outer.vrt'"), 304.8, 1e-6);
    DOES_NOT_SAY(LOG, "warning");
    write_plain("metres.tif", 1000, (fixture){.unit = "m"});
    GDALClose(GDALBuildVRT("mixed.vrt", 2, NULL, (const char *[]){"metres.tif", "tiles/feet.tif"},
                           NULL, NULL));
    at_origin("'mixed.vrt'");
    SAYS(LOG, "warning: mixed.vrt: its members differ in their unit: all are read in m");
}

TEST(a_missing_value_is_a_void_beside_the_fill_value) {
    write_with_middle(655, -999);
    GDALDatasetH file = GDALOpen("marked.tif", GA_Update);
    GDALSetRasterNoDataValue(GDALGetRasterBand(file, 1), NAN);
    GDALSetMetadataItem(GDALGetRasterBand(file, 1), "missing_value", "-999", NULL);
    GDALClose(file);
    NEAR(scratch_entry_height("'marked.tif'", 255.5, 20.5), 655, 10);
    NEAR(scratch_entry_height("{'file': 'marked.tif', 'nodata': 1}", 255.5, 20.5), -999, 0);
}

TEST(a_pds_label_may_count_its_offsets_from_0_or_1) {
    float cells[18][36];
    for (int row = 0; row < 18; row++)
        for (int column = 0; column < 36; column++)
            cells[row][column] = (float)(500 + 3 * column + 7 * row);
    scratch_bytes("mola.img", cells, sizeof cells);
    static const char *const offsets[][2] = {{"8.5", "17.5"}, {"9", "18"}, {"9.5", "18.5"}};
    for (size_t k = 0; k < COUNT_OF(offsets); k++) {
        scratch_json(
            "mola.lbl",
            "PDS_VERSION_ID = PDS3\nRECORD_BYTES = 144\nTARGET_NAME = MARS\n^IMAGE = 'mola.img'\n"
            "OBJECT = IMAGE\n LINES = 18\n LINE_SAMPLES = 36\n SAMPLE_TYPE = PC_REAL\n"
            " SAMPLE_BITS = 32\nEND_OBJECT = IMAGE\nOBJECT = IMAGE_MAP_PROJECTION\n"
            " MAP_PROJECTION_TYPE = 'SIMPLE CYLINDRICAL'\n A_AXIS_RADIUS = 3396 <KM>\n"
            " C_AXIS_RADIUS = 3396 <KM>\n CENTER_LATITUDE = 0\n CENTER_LONGITUDE = 180\n"
            " MAP_RESOLUTION = 0.1\n MAP_SCALE = 592.7138 <KM/PIXEL>\n MAXIMUM_LATITUDE = 90\n"
            " MINIMUM_LATITUDE = -90\n WESTERNMOST_LONGITUDE = 0\n EASTERNMOST_LONGITUDE = 360\n"
            " LINE_PROJECTION_OFFSET = %s\n SAMPLE_PROJECTION_OFFSET = %s\n"
            "END_OBJECT = IMAGE_MAP_PROJECTION\nEND\n",
            offsets[k][0], offsets[k][1]);
        NEAR(scratch_entry_height("'mola.lbl'", 15, 55), 500 + 3 * 5 + 7 * 7, 0.001);
        assert_int_equal(strstr(LOG, "the edges are believed") != NULL, k > 0);
    }
}

TEST(an_old_prj_gives_the_unit) {
    write_plain("old.asc", 655,
                (fixture){.transform = {-0.4, 0.1, 0, 0.4, 0, -0.1}, .driver = "AAIGrid"});
    scratch_text("old.prj", "Projection GEOGRAPHIC\nDatum WGS84\nZunits FEET\nUnits DD\n");
    NEAR(at_origin("'old.asc'"), 655 * US_FOOT, 1e-6);
    scratch_text("old.prj", "Projection GEOGRAPHIC\nDatum WGS84\nZunits NO\nUnits DD\n");
    NEAR(at_origin("'old.asc'"), 655, 0);
    SAYS(LOG, "names no unit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(radii_become_heights),
        cmocka_unit_test(a_pds_label_gives_the_unit),
        cmocka_unit_test(a_vertical_system_gives_the_unit_and_the_direction),
        cmocka_unit_test(a_mosaic_has_the_unit_of_its_members),
        cmocka_unit_test(units_are_known_by_many_spellings),
        cmocka_unit_test(scale_and_offset_replace_the_files),
        cmocka_unit_test(a_mark_that_stands_apart_is_a_void),
        cmocka_unit_test(a_deep_sea_floor_is_no_void_in_any_window),
        cmocka_unit_test(colours_are_decoded_before_they_are_blended),
        cmocka_unit_test(exr_files_are_heightmaps),
        cmocka_unit_test(a_wide_plain_is_not_radii_in_km),
        cmocka_unit_test(most_cells_decide_which_way_depths_point),
        cmocka_unit_test(a_mosaic_of_mosaics_has_that_unit_and_mixed_units_draw_a_warning),
        cmocka_unit_test(a_missing_value_is_a_void_beside_the_fill_value),
        cmocka_unit_test(a_pds_label_may_count_its_offsets_from_0_or_1),
        cmocka_unit_test(an_old_prj_gives_the_unit)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
