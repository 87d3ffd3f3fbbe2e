/* What is kept of a raster between runs is never stale or damaged, and is pruned. */
#include "support/scratch.h"

#include "base/cache_file.h"
#include "base/cache_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define SIDE 4100 /* just large enough to be kept */

static void shell(const char *line) {
    outcome result = scratch_run("%s", line);
    CHECK(result.status == 0, "%s: %s%s", line, result.out, result.err);
}

/* Blocks that were never written take no room. */
static void sparse_raster(const char *name, const char *driver, int bands) {
    GDALAllRegister();
    char *options[] = {"TILED=YES", "SPARSE_OK=YES", NULL};
    GDALDatasetH file = GDALCreate(GDALGetDriverByName(driver), name, SIDE, SIDE, bands, GDT_Byte,
                                   strcmp(driver, "GTiff") == 0 ? options : NULL);
    GDALSetGeoTransform(file, (double[]){0, 1, 0, SIDE, 0, -1});
    GDALClose(file);
}

static void mosaic_of(const char *name, const char *member) {
    char text[1024];
    snprintf(text, sizeof text,
             "<VRTDataset rasterXSize='%d' rasterYSize='%d'>"
             "<GeoTransform>0,1,0,%d,0,-1</GeoTransform><VRTRasterBand dataType='Byte' band='1'>"
             "<SimpleSource><SourceFilename relativeToVRT='1'>%s</SourceFilename>"
             "<SourceBand>1</SourceBand></SimpleSource></VRTRasterBand></VRTDataset>",
             SIDE, SIDE, SIDE, member);
    scratch_text(name, text);
}

static uint64_t key_of(trl_raster_desc desc) {
    desc.struct_size = sizeof desc;
    trl_source source = TRL_INIT(trl_source);
    OK(trl_raster_open(&desc, &source, &error));
    CHECK(source.pyramid_file, "%s is not cached", desc.file);
    uint64_t key = hash_text(0, source.pyramid_file);
    source.release(source.user);
    return key;
}

/* The key must hold until the line of shell has run, and not after. */
static void check_notices(const char *file, const char *change) {
    uint64_t before = key_of((trl_raster_desc){.file = file});
    CHECK(key_of((trl_raster_desc){.file = file}) == before, "the key of %s does not hold", file);
    /* The clock of files may tick only a hundred times a second. */
    usleep(20000);
    shell(change);
    CHECK(key_of((trl_raster_desc){.file = file}) != before, "%s: %s went unnoticed", file, change);
}

TEST(a_change_to_any_file_of_a_raster_changes_its_key) {
    shell("mkdir deep");
    sparse_raster("deep/cells.tif", "GTiff", 1);
    mosaic_of("deep/inner.vrt", "cells.tif");
    mosaic_of("middle.xml", "deep/inner.vrt");
    mosaic_of("outer.vrt", "middle.xml");
    const char *same_size_and_time =
        "cp -p deep/cells.tif copy && cat copy > deep/cells.tif && touch -r copy deep/cells.tif";
    check_notices("deep/cells.tif", same_size_and_time);
    check_notices("outer.vrt", same_size_and_time);
    check_notices("outer.vrt", "mv copy deep/cells.tif");
    check_notices("outer.vrt", "echo >> deep/inner.vrt");
    check_notices("outer.vrt", "echo '<PAMDataset/>' > deep/cells.tif.aux.xml");
    check_notices("deep/cells.tif", "echo >> deep/cells.tif.aux.xml");
    check_notices("outer.vrt", "rm deep/cells.tif.aux.xml");

    sparse_raster("deep/raw.dat", "ENVI", 1);
    mosaic_of("deep/inner.vrt", "raw.dat");
    check_notices("outer.vrt", "echo 'data ignore value = 0' >> deep/raw.hdr");
    sparse_raster("store.zarr", "Zarr", 1);
    check_notices("store.zarr", "head -c 65536 /dev/zero > store.zarr/store/0.0");
    check_notices("store.zarr", "head -c 65536 /dev/zero > store.zarr/store/0.0");
}

TEST(the_sidecar_of_the_last_of_many_members_is_noticed) {
    sparse_raster("tile.tif", "GTiff", 1);
    mosaic_of("one.vrt", "many/NUMBER.tif");
    shell("mkdir many && sed 's/<SimpleSource>.*//' one.vrt > many.vrt && for k in $(seq 70); do "
          "cp tile.tif many/$k.tif && grep -o '<SimpleSource>.*</SimpleSource>' one.vrt | "
          "sed s/NUMBER/$k/; done >> many.vrt && echo '</VRTRasterBand></VRTDataset>' >> many.vrt");
    check_notices("many.vrt", "echo '<PAMDataset/>' > many/70.tif.aux.xml");
}

TEST(a_member_may_be_part_of_a_file) {
    shell("mkdir parts");
    sparse_raster("parts/cells.tif", "GTiff", 1);
    mosaic_of("parts/page.vrt", "GTIFF_DIR:1:cells.tif");
    check_notices("parts/page.vrt", "touch parts/cells.tif");
    shell("gzip parts/cells.tif");
    mosaic_of("parts/packed.vrt", "/vsigzip/parts/cells.tif.gz");
    check_notices("parts/packed.vrt", "touch parts/cells.tif.gz");
}

TEST(a_variable_has_its_own_key_and_may_be_a_member) {
    scratch_need_driver("netCDF");
    shell("mkdir variables");
    sparse_raster("variables/two.nc", "netCDF", 2);
    uint64_t first = key_of((trl_raster_desc){.file = "variables/two.nc", .variable = "Band1"});
    uint64_t second = key_of((trl_raster_desc){.file = "variables/two.nc", .variable = "Band2"});
    assert_true(first != second);
    mosaic_of("variables/one.vrt", "NETCDF:&quot;two.nc&quot;:Band1");
    check_notices("variables/one.vrt", "touch variables/two.nc");
}

TEST(every_key_that_changes_the_cells_changes_the_name) {
    sparse_raster("bands.tif", "GTiff", 4);
    scratch_text("bare.raw", "");
    assert_int_equal(truncate("bare.raw", (off_t)2 * SIDE * SIDE), 0);
    const double seven = 7;
    const double small = 0.01;
    const trl_raster_desc descs[] = {
        {.use = TRL_USE_ELEVATION},
        {.band = 2},
        {.nodata = &seven},
        {.use = TRL_USE_MASK},
        {.use = TRL_USE_MASK, .classes = (double[]){1}, .class_count = 1},
        {.use = TRL_USE_MASK, .classes = (double[]){1.0001}, .class_count = 1},
        {.use = TRL_USE_IMAGERY},
        {.use = TRL_USE_IMAGERY, .linear = true},
        {.use = TRL_USE_IMAGERY, .white = 100},
        {.use = TRL_USE_IMAGERY, .nodata = &seven},
        {.use = TRL_USE_IMAGERY, .scale = &small},
        {.use = TRL_USE_IMAGERY, .scale = &small, .offset = &small},
        {.use = TRL_USE_IMAGERY, .bands = {3, 2, 1}},
        {.use = TRL_USE_IMAGERY, .bands = {3, 2, 1, 4}},
        {.scale = &seven},
        {.offset = &seven},
        {.encoding = "terrarium"},
        {.encoding = "terrain-rgb"},
        {.file = "bare.raw", .type = "uint16"},
        {.file = "bare.raw", .type = "int16"},
        {.file = "bare.raw", .type = "int16", .big_endian = true},
    };
    uint64_t keys[COUNT_OF(descs)];
    for (size_t k = 0; k < COUNT_OF(descs); k++) {
        trl_raster_desc desc = descs[k];
        if (!desc.file)
            desc.file = "bands.tif";
        keys[k] = key_of(desc);
        CHECK(key_of(desc) == keys[k], "the key of desc %zu does not hold", k);
        for (size_t other = 0; other < k; other++)
            CHECK(keys[k] != keys[other], "descs %zu and %zu share a key", other, k);
    }
}

static double speckled(double column, double row) {
    return fmod(7 * column + 13 * row, 251);
}

/* Gives how many reports of progress there were, which is 0 unless it was unpacked. */
static int read_whole_png(void) {
    trl_source source = TRL_INIT(trl_source);
    trl_raster_desc desc = {sizeof desc, scratch_host(), "wide.png", .cell_size = 1};
    OK(trl_raster_open(&desc, &source, &error));
    enum { WIDTH = 333, HEIGHT = 77 };
    static float cells[HEIGHT * WIDTH];
    for (uint32_t y = 0; y < SIDE; y += HEIGHT) {
        for (uint32_t x = 0; x < SIDE; x += WIDTH) {
            trl_window window = {0, x, y, MIN(WIDTH, SIDE - x), MIN(HEIGHT, SIDE - y)};
            OK(source.read(source.user, &window, cells, &error));
            for (uint32_t k = 0; k < window.width * window.height; k += 11) {
                uint32_t row = y + k / window.width;
                NEAR(cells[k], speckled(x + k % window.width, row), 0);
            }
        }
    }
    source.release(source.user);
    return scratch_heard.reports;
}

TEST(damaged_cells_are_unpacked_again) {
    scratch_raster("wide.png", (fixture){SIDE, SIDE, speckled, .driver = "PNG",
                                         .option = "ZLEVEL=1", .type = GDT_Byte});
    assert_true(read_whole_png() > 0);
    assert_int_equal(read_whole_png(), 0);
    shell("printf x | dd of=$(ls cache/terrella/*.cells) bs=1 seek=40000002 conv=notrunc");
    assert_true(read_whole_png() > 0);
    SAYS(scratch_heard.log, "is damaged, so it is unpacked again");
    assert_int_equal(read_whole_png(), 0);
}

/* A sparse file of that many MiB, last used that many hours ago. */
static void aged_file(const char *name, int mebibytes, int hours) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "cache/terrella/%s", name);
    scratch_text(path, "");
    assert_int_equal(truncate(path, (off_t)mebibytes << 20), 0);
    struct timespec then = {.tv_sec = time(NULL) - (time_t)hours * 3600};
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0), 0);
}

static const char *files_in_cache(void) {
    return scratch_run("LC_ALL=C ls -A cache/terrella | tr '\\n' ' '").out;
}

TEST(pruning_takes_only_our_own_idle_files_and_the_oldest_first) {
    char folder[PATH_SIZE];
    assert_true(user_cache_folder(folder));
    shell("rm -f cache/terrella/* && echo kept > target && "
          "ln -s ../../target cache/terrella/000000000000000f.pyramid");
    aged_file("notes.tif", 9000, 99);
    aged_file(".terrella-1-0.part", 1, 99);
    aged_file(".terrella-2-0.part", 1, 1);
    aged_file("0000000000000001.pyramid", 1000, 9);
    aged_file("0000000000000002.cells", 1000, 8);
    aged_file("0000000000000003.tif", 1000, 7);
    aged_file("pipelines-0000000000000004", 1, 6);
    aged_file("0000000000000005.pyramid", 1000, 5);
    aged_file("0000000000000006.pyramid", 1096, 4);
    FILE *used = fopen("cache/terrella/0000000000000001.pyramid", "rb");
    FILE *held = fopen("cache/terrella/0000000000000002.cells", "rb");
    CHECK(used && held, "the files cannot be opened");
    file_hold(used);
    fclose(used);
    file_hold(held);
    aged_file("0000000000000002.cells", 1000, 8);

    cache_folder_prune(scratch_host(), folder);
    assert_string_equal(files_in_cache(),
                        ".terrella-2-0.part 0000000000000001.pyramid 0000000000000002.cells "
                        "0000000000000005.pyramid 0000000000000006.pyramid "
                        "000000000000000f.pyramid notes.tif ");
    fclose(held);
    setenv("TERRELLA_CACHE_MIB", "1000", 1);
    cache_folder_prune(scratch_host(), folder);
    assert_string_equal(files_in_cache(), ".terrella-2-0.part 0000000000000001.pyramid "
                                          "000000000000000f.pyramid notes.tif ");
    setenv("TERRELLA_CACHE_MIB", "1G", 1);
    cache_folder_prune(scratch_host(), folder);
    SAYS(scratch_heard.log, "TERRELLA_CACHE_MIB is \"1G\"");
    unsetenv("TERRELLA_CACHE_MIB");
}

static trl_status fill_one_byte(void *user, trl_error *error) {
    (void)error;
    const cache_file *file = user;
    assert_int_equal(file_write_at(file->stream, 0, "a", 1), 0);
    return TRL_OK;
}

static void make_small_file(const char *folder) {
    char path[2 * PATH_SIZE];
    snprintf(path, sizeof path, "%s/00000000000000aa.pyramid", folder);
    cache_file file;
    OK(cache_file_make(&file, scratch_host(), path, 1, fill_one_byte, &file, &error));
    cache_file_close(&file);
}

TEST(a_new_file_prunes_our_folder_and_no_other) {
    char folder[PATH_SIZE];
    assert_true(user_cache_folder(folder));
    shell("find cache/terrella -mindepth 1 -delete && mkdir own && "
          "echo 1 > own/0000000000000001.pyramid");
    aged_file("0000000000000001.pyramid", 1, 1);
    setenv("TERRELLA_CACHE_MIB", "0", 1);
    make_small_file("own");
    assert_int_equal(scratch_count("own"), 2);
    assert_string_equal(files_in_cache(), "0000000000000001.pyramid ");
    make_small_file(folder);
    assert_string_equal(files_in_cache(), "00000000000000aa.pyramid ");
    unsetenv("TERRELLA_CACHE_MIB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_to_any_file_of_a_raster_changes_its_key),
        cmocka_unit_test(the_sidecar_of_the_last_of_many_members_is_noticed),
        cmocka_unit_test(a_member_may_be_part_of_a_file),
        cmocka_unit_test(a_variable_has_its_own_key_and_may_be_a_member),
        cmocka_unit_test(every_key_that_changes_the_cells_changes_the_name),
        cmocka_unit_test(damaged_cells_are_unpacked_again),
        cmocka_unit_test(pruning_takes_only_our_own_idle_files_and_the_oldest_first),
        cmocka_unit_test(a_new_file_prunes_our_folder_and_no_other)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
