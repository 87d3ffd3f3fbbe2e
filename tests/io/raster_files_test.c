/* Damaged rasters are errors, and large ones are cached away from the user's files. */
#include "support/scratch.h"

#include <gdal_utils.h>
#include <sys/stat.h>
#include <unistd.h>

static double speckled(double x, double y) {
    return 100 + (double)(hash_pair((uint64_t)(int64_t)x, (uint64_t)(int64_t)y) % 100);
}

static fixture patch(const char *driver, GDALDataType type) {
    return (fixture){400, 400, speckled, {0, 1, 0, 400, 0, -1}, .driver = driver, .type = type};
}

/* It may be noticed on opening or on reading, but a second try must not then succeed. */
static void check_refused(const char *scene_name, const char *file) {
    trl_scene *scene = NULL;
    trl_error error = {0};
    trl_status opened = scratch_try(scene_name, &scene, &error);
    for (int attempt = 0; attempt < 3 && opened == TRL_OK; attempt++) {
        double height = NAN;
        CHECK(trl_world_heights(trl_scene_world(scene), 1, (const double[][2]){{300, 20}}, &height,
                                &error) != TRL_OK,
              "%s gave a height of %g on try %d", file, height, attempt);
    }
    SAYS(error.message, file);
    assert_null(strchr(error.message, '\n'));
    trl_scene_close(scene);
}

TEST(truncated_files_are_errors) {
    static const char *const formats[][3] = {{"cut.tif", "GTiff"},
                                             {"tiled.tif", "GTiff", "TILED=YES"},
                                             {"packed.tif", "GTiff", "COMPRESS=DEFLATE"},
                                             {"cut.png", "PNG"},
                                             {"cut.jpg", "JPEG"},
                                             {"cut.asc", "AAIGrid"},
                                             {"cut.bil", "EHdr"},
                                             {"envi.dat", "ENVI"},
                                             {"cut.img", "HFA"},
                                             {"cut.nc", "netCDF", "WRITE_BOTTOMUP=NO"}};
    for (size_t k = 0; k < COUNT_OF(formats); k++) {
        if (!GDALGetDriverByName(formats[k][1]))
            continue;
        fixture f = patch(formats[k][1], GDT_Byte);
        f.option = formats[k][2];
        scratch_raster(formats[k][0], f);
        scratch_cut(formats[k][0], 0.6);
        check_refused(formats[k][0], formats[k][0]);
    }
    /* With no georeferencing, the cells are first read to guess their size. */
    scratch_raster("bare.png", (fixture){400, 400, speckled, .driver = "PNG", .type = GDT_UInt16});
    scratch_cut("bare.png", 0.6);
    check_refused("bare.png", "bare.png");
    static const uint16_t cells[300 * 400];
    scratch_bytes("short.r16", cells, sizeof cells);
    check_refused("short.r16", "short.r16");
    scratch_json("raw.json",
                 "{'version': 1, 'elevation': [{'file': 'short.r16', 'size': [400, 400]}]}");
    check_refused("raw.json", "short.r16");
}

TEST(other_files_are_not_rasters) {
    scratch_text("empty.tif", "");
    scratch_text("page.tif", "<html>Not found</html>\n");
    check_refused("empty.tif", "empty.tif");
    check_refused("page.tif", "page.tif");
    check_refused("absent.tif", "absent.tif");
}

TEST(a_refusal_says_what_the_file_is) {
    static const char *const files[][3] = {
        {"map.mbtiles", "SQLite format 3", "damaged, or no MBTiles archive"},
        {"map", "PMTiles\3", "a PMTiles archive"},
        {"walk.xml", "<?xml version='1.0'?><gpx version='1.1'></gpx>", "a GPX track"},
        {"town.pbf", "\1\r\n\tOSMHeader", "OpenStreetMap PBF data"},
        {"lakes.geojson", "{'type': 'FeatureCollection', 'features': []}", "it is GeoJSON"},
        {"lakes.json", "{'type': 'FeatureCollection', 'features': []}", "it is GeoJSON"},
        {"lakes.shp", "\x27\n", "a shapefile"},
        {"survey", "LASF", "point cloud, not a grid; make a raster of it with PDAL"},
        {"dem.zip", "PK\3\4", "a ZIP archive; unpack it"},
        {"tree.gltf", "{'asset': {'version': '2.0'}}", "it is a model, not ground; place it"},
        {"rock.ply", "ply\nformat ascii 1.0\n", "it is a model, not ground"},
        {"rock.stl", "solid rock\n", "it is a model, not ground"},
        {"rock.blend", "BLENDER", "export it as glTF"},
        {"lfs.tif", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"none.tif", "", "it is empty"}};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        scratch_json(files[k][0], "%s", files[k][1]);
        trl_raster_desc desc = {sizeof desc, .file = files[k][0]};
        trl_source source = TRL_INIT(trl_source);
        FAILS(trl_raster_open(&desc, &source, &error), TRL_ERROR_FORMAT, files[k][2]);
    }
}

/* The command has only the drivers that the library registers. */
TEST(a_driver_that_is_a_plugin_is_loaded_or_named) {
    static const char *const formats[][2] = {{"plugin.nc", "netCDF"},
                                             {"plugin.jp2", "JP2OpenJPEG"}};
    for (size_t k = 0; k < COUNT_OF(formats); k++) {
        bool is_there = GDALGetDriverByName(formats[k][1]) != NULL;
        if (is_there)
            scratch_raster(formats[k][0], patch(formats[k][1], GDT_Int16));
        else
            scratch_text(formats[k][0], "CDF\1");
        outcome o = scratch_run("terrella info %s", formats[k][0]);
        assert_int_equal(o.status, !is_there);
        SAYS(is_there ? o.out : o.err, formats[k][1]);
    }
    scratch_text("short.h5", "\x89HDF\r\n\x1a\n and no more");
    outcome o = scratch_run("terrella info short.h5");
    SAYS(o.err, "short.h5: it is");
    DOES_NOT_SAY(o.err, "HDF5-DIAG");
}

TEST(more_rasters_than_open_files_draw_one_note) {
    enum { TILES = 150 };
    char list[TILES * 16] = "";
    char places[TILES * 16] = "";
    for (int k = 0; k < TILES; k++) {
        char name[16];
        snprintf(name, sizeof name, "t%d.tif", k);
        scratch_raster(
            name,
            (fixture){4, 4, speckled, {k * 40, 10, 0, 40, 0, -10}, .scale = 1e-9, .offset = k});
        sprintf(list + strlen(list), "%s'%s'", k ? "," : "", name);
        sprintf(places + strlen(places), "%d,20\n", k * 40 + 20);
    }
    scratch_json("many.json", "{'version': 1, 'elevation': [%s]}", list);
    scratch_text("places.csv", places);
    outcome o = scratch_run("ulimit -n 64; terrella height many.json <places.csv");
    CHECK(o.status == 0, "%s", o.err);
    SAYS(o.out, "\n60.0000,20.0000,1.0000,");
    SAYS(o.out, "\n5980.0000,20.0000,149.0000,");
    SAYS(o.err, "t0.tif, t1.tif and 148 more: it names no unit");
    DOES_NOT_SAY(strstr(o.err, "names no unit") + 1, "names no unit");
}

TEST(a_warning_of_gdal_is_passed_on_once) {
    scratch_raster("sound.tif", patch("GTiff", GDT_Int16));
    scratch_describe("sound.tif");
    DOES_NOT_SAY(scratch_heard.log, "warning");
    scratch_text("sound.tif.aux.xml", "<PAMDataset><GeoTransform>1,2</GeoTransform></PAMDataset>");
    scratch_describe("sound.tif");
    SAYS(scratch_heard.log, "warning: sound.tif: GDAL says: GeoTransform node does not have");
    DOES_NOT_SAY(strstr(scratch_heard.log, "GDAL says") + 1, "GDAL says");
}

/* GDAL remembers the failure for as long as any mosaic is open. */
TEST(a_member_that_was_missing_is_read_once_it_is_there) {
    fixture f = patch("GTiff", GDT_Int16);
    scratch_raster("other.tif", f);
    scratch_raster("late.tif", f);
    GDALClose(GDALBuildVRT("other.vrt", 1, NULL, (const char *[]){"other.tif"}, NULL, NULL));
    GDALClose(GDALBuildVRT("late.vrt", 1, NULL, (const char *[]){"late.tif"}, NULL, NULL));
    trl_scene *other = scratch_open("other.vrt");
    double wanted = scratch_height(other, 300.5, 20.5);
    assert_int_equal(rename("late.tif", "away"), 0);
    for (int attempt = 0; attempt < 10; attempt++)
        check_refused("late.vrt", "late.tif");
    assert_int_equal(rename("away", "late.tif"), 0);
    for (int attempt = 0; attempt < 10; attempt++)
        NEAR(scratch_entry_height("'late.vrt'", 300.5, 20.5), wanted, 0);
    trl_scene_close(other);
}

TEST(a_mosaic_names_its_missing_member) {
    scratch_raster("member.tif", patch("GTiff", GDT_Int16));
    GDALClose(GDALBuildVRT("mosaic.vrt", 1, NULL, (const char *[]){"member.tif"}, NULL, NULL));
    scratch_cut("member.tif", 0.5);
    check_refused("mosaic.vrt", "member.tif");
    assert_int_equal(unlink("member.tif"), 0);
    check_refused("mosaic.vrt", "member.tif");
    /* GDAL itself reads the missing part of this format as zeros. */
    scratch_raster("part.dat", patch("ENVI", GDT_Int16));
    GDALClose(GDALBuildVRT("mosaic.vrt", 1, NULL, (const char *[]){"part.dat"}, NULL, NULL));
    trl_scene_close(scratch_open("mosaic.vrt"));
    scratch_cut("part.dat", 0.5);
    check_refused("mosaic.vrt", "part.dat");
}

static trl_frame looking_down(double x, double y) {
    trl_frame frame = TRL_INIT(trl_frame);
    trl_camera_lens(&frame.camera, 160, 90, 45);
    trl_camera_place(&frame.camera, &(trl_body){0, 0}, (double[]){x, y}, 230, 0, -90, 0);
    return frame;
}

TEST(damage_met_by_a_worker_fails_the_update) {
    for (int settle = 0; settle < 2; settle++) {
        fixture f = patch("GTiff", GDT_Int16);
        f.width = 1500;
        f.height = 1500;
        f.transform[3] = 1500;
        scratch_raster("later.tif", f);
        trl_scene *scene = scratch_open("later.tif");
        trl_view *view;
        OK(trl_view_create(trl_scene_world(scene), NULL, &view, &error));
        scratch_cut("later.tif", 0.01);
        while (GDALFlushCacheBlock()) {
        }
        trl_frame frame = looking_down(700, 100);
        frame.settle = settle;
        trl_error error = {0};
        const trl_plan *plan;
        while (trl_view_update(view, &frame, &plan, &error) == TRL_OK) {
            assert_false(plan->settled);
            usleep(1000);
        }
        assert_int_equal(error.status, TRL_ERROR_FILE);
        SAYS(error.message, "later.tif");
        trl_view_destroy(view);
        trl_scene_close(scene);
    }
}

TEST(nothing_is_written_beside_a_raster) {
    assert_int_equal(mkdir("own", 0700), 0);
    scratch_raster("own/a.png", (fixture){64, 64, speckled, .driver = "PNG", .type = GDT_UInt16});
    scratch_raster("own/b.tif", (fixture){64, 64, speckled, .type = GDT_UInt16});
    trl_scene *scene =
        scratch_scene("'elevation': ['own/a.png', 'own/b.tif'], 'imagery': ['own/b.tif']");
    trl_view *view;
    OK(trl_view_create(trl_scene_world(scene), NULL, &view, &error));
    trl_view_destroy(view);
    trl_scene_close(scene);
    scratch_describe("own/b.tif");
    assert_int_equal(scratch_count("own"), 2);
}

static int reports_from_viewing(const char *name, double height) {
    trl_scene *scene = scratch_open(name);
    trl_view *view;
    OK(trl_view_create(trl_scene_world(scene), NULL, &view, &error));
    NEAR(scratch_height(scene, 5000, 5000), height, 1e-3);
    trl_view_destroy(view);
    trl_scene_close(scene);
    return scratch_heard.reports;
}

TEST(a_large_pyramid_is_built_once_in_the_cache) {
    assert_int_equal(mkdir("large", 0700), 0);
    /* Blocks that were never written take no room, and read as 0. */
    GDALDatasetH file = GDALCreate(GDALGetDriverByName("GTiff"), "large/plain.tif", 10240, 10240, 1,
                                   GDT_Int16, (char *[]){"TILED=YES", "SPARSE_OK=YES", NULL});
    GDALSetGeoTransform(file, (double[]){0, 1, 0, 10240, 0, -1});
    GDALSetRasterOffset(GDALGetRasterBand(file, 1), 77);
    GDALClose(file);
    GDALSetCacheMax64(48 << 20);
    assert_true(reports_from_viewing("large/plain.tif", 77) > 2);
    NEAR(scratch_heard.fraction, 1, 0);
    assert_int_equal(scratch_count("cache/terrella"), 1);
    assert_int_equal(reports_from_viewing("large/plain.tif", 77), 0);
    assert_int_equal(scratch_count("large"), 1);
}

static double void_in_the_west(double column, double row) {
    return (void)row, column < 100 ? 7 : 200;
}

TEST(a_large_png_is_unpacked_with_its_voids) {
    scratch_raster("wide.png", (fixture){8192, 2050, void_in_the_west, .driver = "PNG",
                                         .option = "ZLEVEL=1", .type = GDT_Byte, .nodata = 7});
    size_t before = scratch_count("cache/terrella");
    trl_source source = TRL_INIT(trl_source);
    trl_raster_desc desc = {sizeof desc, scratch_host(), "wide.png", .use = TRL_USE_IMAGERY};
    OK(trl_raster_open(&desc, &source, &error));
    uint8_t pixels[8];
    OK(source.read(source.user, &(trl_window){0, 99, 2000, 2, 1}, pixels, &error));
    source.release(source.user);
    assert_memory_equal(pixels, ((uint8_t[]){7, 7, 7, 0, 200, 200, 200, 255}), 8);
    assert_int_equal(scratch_count("cache/terrella"), before + 1);
}

TEST(a_descs_spare_word_must_be_zero) {
    trl_raster_desc desc = {sizeof desc, .file = "absent.tif", ._spare = 1};
    trl_source source = TRL_INIT(trl_source);
    FAILS(trl_raster_open(&desc, &source, &error), TRL_ERROR_ARGUMENT, "must start from zeros");
}

TEST(an_unknown_unit_is_answered_with_the_known_ones) {
    const char grid[] = "ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n10\n";
    OK(trl_write_file("unit.asc", grid, strlen(grid), &error));
    trl_raster_desc desc = {sizeof desc, .file = "unit.asc", .unit = "furlong"};
    trl_source source = TRL_INIT(trl_source);
    FAILS(trl_raster_open(&desc, &source, &error), TRL_ERROR_ARGUMENT, "km, dm, cm or mm");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(truncated_files_are_errors),
        cmocka_unit_test(other_files_are_not_rasters),
        cmocka_unit_test(a_refusal_says_what_the_file_is),
        cmocka_unit_test(a_driver_that_is_a_plugin_is_loaded_or_named),
        cmocka_unit_test(more_rasters_than_open_files_draw_one_note),
        cmocka_unit_test(a_warning_of_gdal_is_passed_on_once),
        cmocka_unit_test(a_member_that_was_missing_is_read_once_it_is_there),
        cmocka_unit_test(a_mosaic_names_its_missing_member),
        cmocka_unit_test(damage_met_by_a_worker_fails_the_update),
        cmocka_unit_test(nothing_is_written_beside_a_raster),
        cmocka_unit_test(a_large_pyramid_is_built_once_in_the_cache),
        cmocka_unit_test(a_descs_spare_word_must_be_zero),
        cmocka_unit_test(an_unknown_unit_is_answered_with_the_known_ones),
        cmocka_unit_test(a_large_png_is_unpacked_with_its_voids)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
