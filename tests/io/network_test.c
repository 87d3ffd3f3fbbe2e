/* No file runs code, and none reaches the network unless that is allowed. Every address here is of
 * the test's own server. This process has all of GDAL's drivers, as a host may; the command has
 * not.
 */
#include "support/scratch.h"
#include "support/web_server.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define VRT_START                                                                                  \
    "<VRTDataset rasterXSize='8' rasterYSize='8'><GeoTransform>0,1,0,8,0,-1</GeoTransform>"
#define VRT_OF(source)                                                                             \
    VRT_START "<VRTRasterBand dataType='Float32' band='1'><SimpleSource><SourceFilename>" source   \
              "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"
#define WMS                                                                                        \
    "<GDAL_WMS><Service name='TMS'><ServerUrl>@/${z}/${x}/${y}.png</ServerUrl></Service>"          \
    "<DataWindow><UpperLeftX>0</UpperLeftX><UpperLeftY>8</UpperLeftY><LowerRightX>8</LowerRightX>" \
    "<LowerRightY>0</LowerRightY><TileLevel>0</TileLevel><TileCountX>1</TileCountX>"               \
    "<TileCountY>1</TileCountY></DataWindow><ZeroBlockHttpCodes>404</ZeroBlockHttpCodes>"          \
    "<BandsCount>1</BandsCount></GDAL_WMS>"
#define OVERVIEW                                                                                   \
    "<PAMDataset><Metadata domain='OVERVIEWS'><MDI key='OVERVIEW_FILE'>/vsicurl/@/small.tif</MDI>" \
    "</Metadata></PAMDataset>"

static int port;

/* Puts a URL that was never used for each @, since GDAL remembers them; and for a ~, the port. */
static const char *addressed(const char *text) {
    static char result[4096];
    static int used;
    size_t size = 0;
    for (; *text; text++)
        size +=
            (size_t)(*text == '@'   ? sprintf(result + size, "http://127.0.0.1:%d/%d", port, ++used)
                     : *text == '~' ? sprintf(result + size, "%d", port)
                                    : sprintf(result + size, "%c", *text));
    return result;
}

static double hills(double x, double y) {
    return 900 + 300 * sin(x / 1500) * cos(y / 2100) + x / 100;
}

static int enter(void **state) {
    if (scratch_enter(state) != 0 || (port = web_server_start()) < 0)
        return -1;
    /* Whatever has a host of its own by default is sent to this one. */
    static const char *const settings[][2] = {{"no_proxy", "*"},
                                              {"HOME", "."},
                                              {"AWS_S3_ENDPOINT", "127.0.0.1:~"},
                                              {"AWS_HTTPS", "NO"},
                                              {"AWS_VIRTUAL_HOSTING", "FALSE"},
                                              {"AWS_NO_SIGN_REQUEST", "YES"},
                                              {"CPL_AWS_EC2_API_ROOT_URL", "@"},
                                              {"PROJ_NETWORK_ENDPOINT", "@"},
                                              {"PROJ_USER_WRITABLE_DIRECTORY", "."}};
    for (size_t k = 0; k < COUNT_OF(settings); k++)
        setenv(settings[k][0], addressed(settings[k][1]), 1);
    /* Otherwise a newer GDAL refuses some files before the guard is tried. */
    setenv("GDAL_VRT_RAWRASTERBAND_ALLOWED_SOURCE", "ALL", 1);
    scratch_raster("small.tif", (fixture){8, 8, hills, .transform = {0, 1, 0, 8, 0, -1}});
    scratch_raster("large.tif", (fixture){2999, 2501, hills, .transform = {0, 10, 0, 25010, 0, -10},
                                          .driver = "COG", .option = "COMPRESS=NONE"});
    return 0;
}

static int leave(void **state) {
    web_server_stop();
    return scratch_leave(state);
}

static trl_status height_in(const char *name, bool allow_network, double *height,
                            trl_error *error) {
    trl_scene *scene;
    TRY(trl_scene_open(&(trl_scene_desc){sizeof(trl_scene_desc), scratch_host(), name,
                                         .allow_network = allow_network},
                       &scene, error));
    trl_status status = trl_world_heights(trl_scene_world(scene), 1,
                                          (const double[][2]){{4.5, 4.5}}, height, error);
    trl_scene_close(scene);
    return status;
}

/* A scene with this elevation entry must reach the server if that is allowed, and else not. */
static void check_guarded(const char *entry, const char *what, const char *refusal) {
    scratch_json("scene.json", "{'version': 1, 'elevation': [%s]}", addressed(entry));
    double height;
    trl_error error = {0};
    web_server_traffic();
    height_in("scene.json", false, &height, &error);
    outcome command = scratch_run("echo 4.5,4.5 | terrella height scene.json");
    CHECK(web_server_traffic().connections == 0, "%s reached the server", what);
    if (refusal) {
        CHECK(command.status == 1 && strstr(error.message, refusal) && strstr(command.err, refusal),
              "%s: %s\n%s", what, error.message, command.err);
    }
    /* /vsicurl_streaming/ remembers that it failed. */
    VSICurlClearCache();
    height_in("scene.json", true, &height, &error);
    CHECK(web_server_traffic().connections > 0, "%s does not try the server: %s", what,
          error.message);
}

TEST(a_scene_cannot_name_a_url_or_a_virtual_path) {
    static const char *const entries[] = {"'@/small.tif'", "'/vsicurl/@/small.tif'",
                                          "'/vsizip//vsicurl/@/a.zip/small.tif'",
                                          "'/vsis3/first/small.tif'"};
    for (size_t k = 0; k < COUNT_OF(entries); k++)
        check_guarded(entries[k], entries[k], "--allow-network");
}

TEST(nor_can_a_vrt_however_it_spells_one) {
    static const char *const files[] = {
        VRT_OF("@/small.tif"),
        VRT_OF("/vsicurl/@/small.tif"),
        VRT_OF("/vsicurl?url=@/small.tif"),
        VRT_OF("/vsicurl_streaming/@/small.tif"),
        VRT_OF("/vsisubfile/0,/vsigzip//vsicurl/@/small.tif"),
        VRT_OF("&#47;vsis3/second/small.tif"),
        VRT_OF("vrt:///vsicurl/@/small.tif?bands=1"),
        VRT_OF("NETCDF:\"@/sea.nc\":z"),
        VRT_OF("<![CDATA[" VRT_OF("/vsicurl/@/small.tif") "]]>"),
        VRT_OF("<![CDATA[" WMS "]]>"),
        VRT_START "<VRTRasterBand dataType='Byte' band='1' subClass='VRTRawRasterBand'>"
                  "<SourceFilename relativeToVRT='0'>/vsicurl/@/small.tif</SourceFilename>"
                  "</VRTRasterBand></VRTDataset>",
        "<VRTDataset rasterXSize='8' rasterYSize='8' subClass='VRTWarpedDataset'>"
        "<VRTRasterBand dataType='Float32' band='1' subClass='VRTWarpedRasterBand'/>"
        "<GDALWarpOptions><SourceDataset>/vsicurl/@/small.tif</SourceDataset></GDALWarpOptions>"
        "</VRTDataset>"};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        if (strstr(files[k], "NETCDF:") && !GDALGetDriverByName("netCDF"))
            continue;
        scratch_text("mosaic.vrt", addressed(files[k]));
        check_guarded("'mosaic.vrt'", files[k], "--allow-network");
    }
    scratch_text("inner.vrt", addressed(VRT_OF("/vsicurl/@/small.tif")));
    scratch_text("outer.vrt", VRT_OF("inner.vrt"));
    check_guarded("'outer.vrt'", "a nested VRT", "--allow-network");
    GDALDriverH database = GDALGetDriverByName("PostGISRaster");
    if (!database || GDALGetMetadataItem(database, "MISSING_PLUGIN_FILENAME", NULL))
        return;
    scratch_text("table.vrt", addressed(VRT_OF("PG:host=127.0.0.1 port=~ dbname=a table=b")));
    check_guarded("'table.vrt'", "a database", "table.vrt");
}

TEST(nor_can_a_sidecar) {
    scratch_raster("masked.tif", (fixture){8, 8, hills, .transform = {0, 1, 0, 8, 0, -1}});
    scratch_text("masked.tif.msk",
                 addressed(VRT_START
                           "<Metadata><MDI key='INTERNAL_MASK_FLAGS_1'>2</MDI></Metadata>"
                           "<VRTRasterBand dataType='Byte' band='1'><SimpleSource><SourceFilename>"
                           "/vsicurl/@/small.tif</SourceFilename></SimpleSource></VRTRasterBand>"
                           "</VRTDataset>"));
    check_guarded("'masked.tif'", "a mask", "--allow-network");
    /* With no georeferencing, its range of heights is looked for in its overviews. */
    scratch_raster("plain.tif", (fixture){8, 8, hills, .type = GDT_UInt16});
    scratch_text("plain.tif.aux.xml", addressed(OVERVIEW));
    check_guarded("'plain.tif'", "an overview", NULL);
}

TEST(nor_can_the_description_of_a_service) {
    static const char *const files[] = {
        WMS, "<WCS_GDAL><ServiceURL>@/wcs?</ServiceURL><CoverageName>a</CoverageName></WCS_GDAL>",
        "<GDAL_WMTS><GetCapabilitiesUrl>@/wmts.xml</GetCapabilitiesUrl></GDAL_WMTS>",
        "{'type': 'FeatureCollection', 'features': [{'stac_version': '1.0.0', 'stac_extensions': "
        "['proj'], 'properties': {'proj:epsg': 32611}, 'assets': {'a': {'href': '@/small.tif', "
        "'proj:shape': [8, 8], 'proj:bbox': [0, 0, 8, 8], 'proj:transform': [1, 0, 0, 0, -1, "
        "8]}}}]}"};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        scratch_json("service", "%s", addressed(files[k]));
        check_guarded("'service'", files[k], "--allow-network");
    }
}

TEST(a_coordinate_system_is_never_fetched_and_its_grids_only_if_allowed) {
    double height;
    scratch_json("scene.json", "%s",
                 addressed("{'version': 1, 'elevation': [{'file': 'small.tif', 'crs': '@/wkt'}]}"));
    for (int allowed = 0; allowed < 2; allowed++)
        FAILS(height_in("scene.json", allowed, &height, &error), TRL_ERROR_ARGUMENT, "EPSG code");
    assert_int_equal(web_server_traffic().connections, 0);
    scratch_json("scene.json", "%s",
                 addressed("{'version': 1, 'elevation': [{'file': 'small.tif', 'crs': "
                           "'+proj=longlat +ellps=clrk66 +nadgrids=@/shift.tif'}]}"));
    for (int allowed = 0; allowed < 2; allowed++) {
        scratch_run("echo 4.5,4.5 | PROJ_NETWORK=ON '%s' height scene.json %s", TEST_COMMAND,
                    allowed ? "--allow-network" : "");
        assert_int_equal(web_server_traffic().connections > 0, allowed);
    }
}

TEST(models_textures_and_tables_are_never_fetched) {
    scratch_json(
        "far.gltf", "%s",
        addressed("{'asset': {'version': '2.0'}, 'buffers': [{'uri': '@/a.bin', "
                  "'byteLength': 36}], 'bufferViews': [{'buffer': 0, 'byteLength': 36}], "
                  "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, "
                  "'type': 'VEC3'}], 'meshes': [{'primitives': [{'attributes': "
                  "{'POSITION': 0}}]}], 'nodes': [{'mesh': 0}], 'scenes': [{'nodes': [0]}]}"));
    scratch_text("far.obj", "mtllib far.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    scratch_text("far.mtl", addressed("newmtl a\nmap_Kd /vsicurl/@/a.png\n"));
    static const char *const keys[] = {"'scatter': [{'model': 'far.gltf', 'per_km2': 1}]",
                                       "'scatter': [{'model': 'far.obj', 'per_km2': 1}]",
                                       "'scatter': [{'model': '@/a.obj', 'per_km2': 1}]",
                                       "'props': [{'model': 'far.obj', 'instances': '@/a.csv'}]",
                                       "'materials': {'rock': '@/small.tif'}"};
    double height;
    for (size_t k = 0; k < COUNT_OF(keys); k++) {
        scratch_json("scene.json", "{'version': 1, %s}", addressed(keys[k]));
        FAILS(height_in("scene.json", true, &height, &error), TRL_ERROR_FILE, "not a local file");
    }
    /* A TIFF can name its overviews within itself. */
    GDALDatasetH texture =
        GDALCreate(GDALGetDriverByName("GTiff"), "grain.tif", 8, 8, 1, GDT_UInt16, NULL);
    GDALSetMetadataItem(texture, "OVERVIEW_FILE", addressed("/vsicurl/@/small.tif"), "OVERVIEWS");
    GDALClose(texture);
    trl_scene_close(scratch_scene("'materials': {'rock': 'grain.tif'}"));
    assert_int_equal(web_server_traffic().connections, 0);
    texture = GDALOpen("grain.tif", GA_ReadOnly);
    GDALComputeRasterMinMax(GDALGetRasterBand(texture, 1), TRUE, (double[2]){0});
    GDALClose(texture);
    assert_true(web_server_traffic().connections > 0);
}

TEST(a_vrt_runs_no_python_and_reads_no_address) {
    scratch_text("code.vrt", VRT_START
                 "<VRTRasterBand dataType='Float32' band='1' subClass='VRTDerivedRasterBand'>"
                 "<PixelFunctionLanguage>Python</PixelFunctionLanguage><PixelFunctionType>f"
                 "</PixelFunctionType><PixelFunctionCode>open('ran', 'w')\ndef f(*a, **k): pass"
                 "</PixelFunctionCode></VRTRasterBand></VRTDataset>");
    outcome o =
        scratch_run("export GDAL_VRT_ENABLE_PYTHON=YES; echo 4,4 | terrella height code.vrt "
                    "--allow-network || terrella info code.vrt");
    CHECK(o.status == 1 && access("ran", F_OK) != 0, "status %d: %s", o.status, o.err);
    SAYS(o.err, "explicitly disabled");
    scratch_text("address.vrt", VRT_OF("MEM:::DATAPOINTER=0x10,PIXELS=8,LINES=8"));
    o = scratch_run("terrella info address.vrt");
    CHECK(o.status == 1, "status %d: %s", o.status, o.err);
}

static void use_network(void *user, trl_log_level level, const char *message) {
    (void)level, (void)message;
    *(int *)user = socket(AF_INET, SOCK_STREAM, 0);
}

TEST(the_host_keeps_its_network_even_in_its_log) {
    int made = -1;
    trl_source source = TRL_INIT(trl_source);
    trl_host host = {sizeof host, &made, .log = use_network};
    OK(trl_raster_open(&(trl_raster_desc){sizeof(trl_raster_desc), &host, .file = "small.tif"},
                       &source, &error));
    assert_true(made >= 0 && close(made) == 0);
    GDALDatasetH own = GDALOpen(addressed("/vsicurl/@/small.tif"), GA_ReadOnly);
    assert_non_null(own);
    GDALClose(own);
    source.release(source.user);
}

TEST(without_seccomp_there_is_a_warning_and_gdal_still_refuses) {
    scratch_text("mosaic.vrt", addressed(VRT_OF("/vsicurl/@/small.tif")));
    web_server_traffic();
    pid_t child = fork();
    if (child == 0) {
        scratch_refuse_call(SYS_prctl, 0, PR_SET_SECCOMP, EINVAL);
        execl("/bin/sh", "sh", "-c", "\"$0\" info mosaic.vrt >said 2>&1", TEST_COMMAND, NULL);
        _exit(127);
    }
    int status;
    assert_true(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 1);
    SAYS(scratch_read("said"), "no seccomp filters");
    assert_int_equal(web_server_traffic().connections, 0);
}

/* The file has 30 MB of cells and 13 MB of overviews, in tiles of 1 MiB. */
TEST(a_query_of_a_cloud_optimised_file_fetches_one_tile) {
    web_server_traffic();
    outcome o = scratch_run("echo 7005,7005 | terrella height %s --allow-network",
                            addressed("@/large.tif"));
    CHECK(o.status == 0, "%s", o.err);
    NEAR(strtod(strstr(o.out, "7005.0000,7005.0000,") + 20, NULL), hills(7005, 7005), 0.001);
    traffic used = web_server_traffic();
    CHECK(used.connections <= 4 && used.bytes < 1200000, "%zu requests, %zu bytes",
          used.connections, used.bytes);
}

static void check_coarse_level(const char *file) {
    trl_source s = TRL_INIT(trl_source);
    web_server_traffic();
    OK(trl_raster_open(
        &(trl_raster_desc){sizeof(trl_raster_desc), .file = file, .allow_network = true}, &s,
        &error));
    assert_int_equal(s.levels, 3);
    static float all[313][375], part[40][50];
    OK(s.read(s.user, &(trl_window){3, 0, 0, 375, 313}, all, &error));
    OK(s.read(s.user, &(trl_window){3, 325, 273, 50, 40}, part, &error));
    s.release(s.user);
    /* A cell is 80 m wide, and no slope is above 0.21. */
    for (int y = 0; y < 313; y++)
        for (int x = 0; x < 375; x++)
            NEAR(all[y][x], hills(80 * x + 40, 25010 - 80 * y - 40), 80 * 0.21);
    for (int y = 0; y < 40; y++)
        assert_memory_equal(part[y], &all[273 + y][325], sizeof part[y]);
    traffic used = web_server_traffic();
    CHECK(used.connections <= 20 && used.bytes < 1200000, "%zu requests, %zu bytes",
          used.connections, used.bytes);
}

TEST(its_coarse_levels_come_from_its_overviews_also_in_a_mosaic) {
    check_coarse_level(addressed("@/large.tif"));
    scratch_text("wide.vrt",
                 addressed("<VRTDataset rasterXSize='2999' rasterYSize='2501'><GeoTransform>0,10,0,"
                           "25010,0,-10</GeoTransform><VRTRasterBand dataType='Float32' band='1'>"
                           "<SimpleSource><SourceFilename>/vsicurl/@/large.tif</SourceFilename>"
                           "</SimpleSource></VRTRasterBand></VRTDataset>"));
    check_coarse_level("wide.vrt");
}

static double ramp(double x, double y) {
    return (void)y, x / 50;
}

/* An overview averages each colour apart. */
TEST(heights_in_colours_take_no_overviews) {
    scratch_raster("encoded.tif", (fixture){1201, 900, ramp, .transform = {0, 10, 0, 9000, 0, -10},
                                            .driver = "COG", .type = GDT_Byte, .bands = 3});
    trl_source s = TRL_INIT(trl_source);
    OK(trl_raster_open(&(trl_raster_desc){sizeof(trl_raster_desc),
                                          .file = addressed("@/encoded.tif"), .allow_network = true,
                                          .encoding = "terrarium"},
                       &s, &error));
    assert_int_equal(s.levels, 0);
    s.release(s.user);
}

TEST(so_do_those_of_imagery) {
    scratch_raster("colours.tif", (fixture){1201, 900, ramp, .transform = {0, 10, 0, 9000, 0, -10},
                                            .driver = "COG", .type = GDT_Byte, .bands = 3});
    trl_source s = TRL_INIT(trl_source);
    OK(trl_raster_open(&(trl_raster_desc){sizeof(trl_raster_desc),
                                          .file = addressed("@/colours.tif"),
                                          .use = TRL_USE_IMAGERY, .allow_network = true},
                       &s, &error));
    assert_int_equal(s.levels, 2);
    uint8_t row[301][4];
    OK(s.read(s.user, &(trl_window){2, 0, 224, 301, 1}, row, &error));
    s.release(s.user);
    for (int x = 0; x < 301; x++)
        for (int c = 0; c < 4; c++)
            NEAR(row[x][c], c == 3 ? 255 : ramp(40 * x + 20, 0) / (c + 1), 2);
}

TEST(a_picture_of_all_of_it_fetches_a_small_part) {
    web_server_traffic();
    outcome o =
        scratch_run("terrella render %s --allow-network --at 15000,12500,40000 --look 0,-90 "
                    "--size 65x49 --no-shadows --no-atmosphere --depth depth.tif",
                    addressed("@/large.tif"));
    CHECK(o.status == 0, "%s", o.err);
    traffic used = web_server_traffic();
    CHECK(used.connections <= 20 && used.bytes < 6000000, "%zu requests, %zu bytes",
          used.connections, used.bytes);
    GDALDatasetH depth = GDALOpen("depth.tif", GA_ReadOnly);
    float middle = 0;
    assert_int_equal(GDALRasterIO(GDALGetRasterBand(depth, 1), GF_Read, 32, 24, 1, 1, &middle, 1, 1,
                                  GDT_Float32, 0, 0),
                     CE_None);
    GDALClose(depth);
    NEAR(40000 - middle, hills(15000, 12500), 150);
}

TEST(a_url_that_is_not_there_is_named) {
    double height;
    FAILS(height_in(addressed("@/absent.tif"), true, &height, &error), TRL_ERROR_FILE,
          "absent.tif: it cannot be fetched as a raster: HTTP response code: 404");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_cannot_name_a_url_or_a_virtual_path),
        cmocka_unit_test(nor_can_a_vrt_however_it_spells_one),
        cmocka_unit_test(nor_can_a_sidecar),
        cmocka_unit_test(nor_can_the_description_of_a_service),
        cmocka_unit_test(a_coordinate_system_is_never_fetched_and_its_grids_only_if_allowed),
        cmocka_unit_test(models_textures_and_tables_are_never_fetched),
        cmocka_unit_test(a_vrt_runs_no_python_and_reads_no_address),
        cmocka_unit_test(the_host_keeps_its_network_even_in_its_log),
        cmocka_unit_test(without_seccomp_there_is_a_warning_and_gdal_still_refuses),
        cmocka_unit_test(a_query_of_a_cloud_optimised_file_fetches_one_tile),
        cmocka_unit_test(its_coarse_levels_come_from_its_overviews_also_in_a_mosaic),
        cmocka_unit_test(heights_in_colours_take_no_overviews),
        cmocka_unit_test(so_do_those_of_imagery),
        cmocka_unit_test(a_picture_of_all_of_it_fetches_a_small_part),
        cmocka_unit_test(a_url_that_is_not_there_is_named)};
    return cmocka_run_group_tests(tests, enter, leave);
}
