/* The files that terrella render writes have the stated form. */
#include "cli/pixels.h"

#include <jansson.h>

enum { WIDTH = 160, HEIGHT = 90 };

/* Level, 2 m over flat ground and 10 m south of a wall, with a focal length of 100 pixels. */
static int draw(void **state) {
    if (scratch_enter(state) != 0)
        return -1;
    scratch_text("wall.obj", "v -2 0 0\nv 2 0 0\nv 2 4 0\nv -2 4 0\nf 1 2 3 4\n");
    scratch_text("walls.csv", "x,y\n0,-50\n0,10\n");
    scratch_json(
        "site.json",
        "{'version': 1, 'radius': 0, 'props': [{'model': 'wall.obj', 'instances': 'walls.csv'}]}");
    outcome o =
        scratch_run("terrella render site.json --at 0,0,2 --look 0,0 --size 160x90 --no-shadows "
                    "--intrinsics 100,100,80,45 -o a.png --depth depth.tif --ids ids.tif "
                    "--radiance light.tif --stats stats.json");
    CHECK(o.status == 0 && !*o.out, "status %d: %s", o.status, o.err);
    return 0;
}

static double pixel(const char *file, GDALDataType type, int bands, int band, int x, int y) {
    GDALDatasetH dataset = GDALOpen(file, GA_ReadOnly);
    CHECK(dataset, "cannot open %s", file);
    assert_int_equal(GDALGetRasterXSize(dataset), WIDTH);
    assert_int_equal(GDALGetRasterYSize(dataset), HEIGHT);
    assert_int_equal(GDALGetRasterCount(dataset), bands);
    assert_int_equal(GDALGetRasterDataType(GDALGetRasterBand(dataset, band)), type);
    GDALClose(dataset);
    return read_pixel(file, band, x, y);
}

TEST(depth_is_metres_along_the_axis) {
    assert_true(isnan(pixel("depth.tif", GDT_Float32, 1, 1, 5, 5)));
    NEAR(pixel("depth.tif", GDT_Float32, 1, 1, 5, 85), 2 * 100 / 40.0, 0.005);
    NEAR(pixel("depth.tif", GDT_Float32, 1, 1, 95, 30), 10, 0.005);
}

TEST(ids_name_the_layer_and_the_row) {
    NEAR(pixel("ids.tif", GDT_UInt32, 3, 1, 5, 5), 0, 0);
    NEAR(pixel("ids.tif", GDT_UInt32, 3, 1, 5, 85), 1, 0);
    for (int band = 1; band <= 3; band++)
        NEAR(pixel("ids.tif", GDT_UInt32, 3, band, 95, 30), band == 1 ? 16 : band == 2, 0);
}

TEST(lit_ground_has_colour_and_radiance) {
    assert_true(pixel("a.png", GDT_Byte, 3, 2, 5, 85) > 10);
    assert_true(pixel("light.tif", GDT_Float32, 3, 2, 5, 85) > 0);
}

TEST(stats_give_the_camera_and_the_counts) {
    json_t *root = json_load_file("stats.json", 0, NULL);
    const char *device;
    double position[3], lens[4], chunks, level, triangles, resident, drawn, memory;
    assert_int_equal(json_unpack(root, "{ss s{s[FFF] s[FFFF]} sF sF sF sF sF sF}", "device",
                                 &device, "camera", "position", position, position + 1,
                                 position + 2, "intrinsics", lens, lens + 1, lens + 2, lens + 3,
                                 "chunks", &chunks, "deepest_level", &level, "triangles",
                                 &triangles, "instances_resident", &resident, "instances_drawn",
                                 &drawn, "gpu_memory_bytes", &memory),
                     0);
    assert_true(*device && chunks > 0 && triangles > 2 && memory > 0);
    NEAR(distance(vector_of(position), (vector){0, 0, 2}), 0, 1e-6);
    assert_memory_equal(lens, ((double[]){100, 100, 80, 45}), sizeof lens);
    NEAR(resident, 2, 0);
    NEAR(drawn, 1, 0);
    json_decref(root);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(depth_is_metres_along_the_axis),
                                       cmocka_unit_test(ids_name_the_layer_and_the_row),
                                       cmocka_unit_test(lit_ground_has_colour_and_radiance),
                                       cmocka_unit_test(stats_give_the_camera_and_the_counts)};
    return cmocka_run_group_tests(tests, draw, scratch_leave);
}
