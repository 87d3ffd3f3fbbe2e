/* A pyramid's file serves later runs, unless any of it is damaged. */
#include "support/scratch.h"

#include "surface/pyramid.h"
#include "world/world.h"

/* The least whose pyramid needs a file. */
#define SIDE 10240
#define LEVEL 3
#define STORED_SIDE (SIDE >> LEVEL)

/* Each cell's height is its row. */
static trl_status read_rows(void *user, const trl_window *window, void *cells, trl_error *error) {
    (void)user;
    (void)error;
    float *next = cells;
    for (uint32_t y = 0; y < window->height; y++)
        for (uint32_t x = 0; x < window->width; x++)
            *next++ = (float)(window->y + y);
    return TRL_OK;
}

/* Checks every stored cell of the finest level, and the top. Gives whether they had to be built. */
static bool run_builds(const char *file) {
    trl_world *world;
    const trl_host *host = scratch_host();
    OK(trl_world_create(&(trl_world_desc){sizeof(trl_world_desc), .threads = 1}, &world, &error));
    trl_source source = {
        .name = "rows", .width = SIDE, .height = SIDE, .read = read_rows, .pyramid_file = file};
    pyramid p;
    pyramid_init(&p, host, world->jobs, &source, NULL);
    static pyramid_cell row[STORED_SIDE];
    for (uint32_t y = 0; y < STORED_SIDE; y++) {
        OK(pyramid_read(&p, (trl_window){LEVEL, 0, y, STORED_SIDE, 1}, row, &error));
        float low = (float)(y << LEVEL);
        const pyramid_cell wanted = {low + 3.5f, low, low + 7, 1};
        for (uint32_t x = 0; x < STORED_SIDE; x++)
            CHECK(row[x].mean == wanted.mean && row[x].low == wanted.low &&
                      row[x].high == wanted.high && row[x].cover == 1,
                  "cell %u, %u is wrong", x, y);
    }
    OK(pyramid_read(&p, (trl_window){p.top, 0, 0, 1, 1}, row, &error));
    NEAR(row[0].high, SIDE - 1, 0);
    pyramid_free(&p);
    trl_world_destroy(world);
    return scratch_heard.reports > 0;
}

TEST(damage_anywhere_has_it_built_again) {
    assert_true(run_builds("a.pyramid"));
    assert_false(run_builds("a.pyramid"));
    static const char *const harms[] = {
        "size=$(stat -c %s a.pyramid) && truncate -s 0 a.pyramid && truncate -s $size a.pyramid",
        "printf x | dd of=a.pyramid bs=1 seek=17000001 conv=notrunc", "truncate -s -1 a.pyramid"};
    for (size_t k = 0; k < COUNT_OF(harms); k++) {
        assert_int_equal(scratch_run("%s", harms[k]).status, 0);
        CHECK(run_builds("a.pyramid"), "%s went unnoticed", harms[k]);
        CHECK(!run_builds("a.pyramid"), "it was not mended after %s", harms[k]);
    }
    /* A sound file of the same size, but of another raster. */
    assert_int_equal(rename("a.pyramid", "b.pyramid"), 0);
    assert_true(run_builds("b.pyramid"));
    SAYS(scratch_heard.log, "rows: its pyramid b.pyramid is damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(damage_anywhere_has_it_built_again)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
