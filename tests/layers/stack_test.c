/* Stacks of layers: the ground that they make, and what is refused. */
#include "support/ledger.h"
#include "support/stacks.h"

#define FLAT ((trl_world_desc){0})

TEST(a_curve_of_a_distance_makes_a_cone) {
    const trl_relief_layer layers[] = {
        LAYER(.name = "from_peak", .kind = TRL_LANDFORM_DISTANCE, .size = 1),
        LAYER(.kind = TRL_LANDFORM_CURVE, .of = (const char *[]){"from_peak"}, .of_count = 1,
              .points = (const double[][2]){{0, 1}, {4000, 0}}, .point_count = 2, .height = 1000)};
    trl_world *world = world_of_layers(FLAT, layers, COUNT_OF(layers));
    for (int x = 1200; x < 2000; x += 100)
        NEAR(world_height(world, x, 900), 1000 - (hypot(x, 900) - 1) / 4, 0.01);
    NEAR(world_height(world, 9000, 0), 0, 0.01);
    trl_world_destroy(world);
}

static double ramp_east(double lon, double lat) {
    return (lon + 1) / 2 + 0 * lat;
}

TEST(masks_follow_latitude_height_and_a_raster) {
    formula f = formula_around(ramp_east, 0, 0, 100, 0.02);
    trl_source raster = formula_source(&f);
    const trl_relief_layer layers[] = {
        LAYER(.kind = TRL_LANDFORM_SUM, .height = 100,
              WHERE({.by = "latitude", .from = 20, .to = 40})),
        LAYER(.kind = TRL_LANDFORM_SUM, .height = 7, WHERE({.by = "height", .from = 60, .to = 90})),
        LAYER(.kind = TRL_LANDFORM_SUM, .height = 30, WHERE({.by = "map"})),
        LAYER(.name = "map", .kind = TRL_LANDFORM_RASTER, .raster = &raster)};
    trl_world *world =
        world_of_layers((trl_world_desc){.body = EARTH_BODY}, layers, COUNT_OF(layers));
    NEAR(world_height(world, -50, 9), 0, 1e-3);
    NEAR(world_height(world, 30, 9), 50, 1e-3);
    NEAR(world_height(world, 41, 9), 107, 1e-3);
    NEAR(world_height(world, 0.3, 0.5), 30 * 0.75, 0.01);
    trl_world_destroy(world);
    assert_int_equal(f.releases, 1);
}

static double rising_east(double x, double y) {
    return 0.4 * x + 0 * y;
}

TEST(over_measured_ground_gullies_run_down_its_slope_and_are_finer_than_its_cells) {
    formula f = formula_around(rising_east, 0, 0, 64, 90);
    trl_source source = formula_source(&f);
    const trl_relief_layer layers[] = {
        LAYER(.size = 4000, .smallest = 500, .height = 900),
        LAYER(.kind = TRL_LANDFORM_EROSION, .size = 1000, .smallest = 30)};
    trl_world *world = world_of_layers((trl_world_desc){.elevation = &source, .elevation_count = 1},
                                       layers, COUNT_OF(layers));
    double along = 0;
    double across = 0;
    uint64_t random = 1;
    for (int k = 0; k < 500; k++) {
        double x = random_between(&random, -2000, 2000);
        double y = random_between(&random, -2000, 2000);
        double here = world_height(world, x, y);
        NEAR(here, 0.4 * x, 5);
        along += fabs(world_height(world, x + 2, y) - 0.8 - here);
        across += fabs(world_height(world, x, y + 2) - here);
    }
    CHECK(across > 2 * along && across > 50, "%g across the slope, and %g along it", across, along);
    trl_world_destroy(world);
}

TEST(lanes_threads_and_batches_change_no_bit) {
    enum { PLACES = 300 };
    double at[PLACES][2];
    uint64_t random = 2;
    for (int k = 0; k < PLACES; k++) {
        at[k][0] = random_between(&random, -90, 90);
        at[k][1] = random_between(&random, -180, 180);
    }
    for (uint64_t seed = 1; seed < 8; seed++) {
        trl_world *plain =
            world_of_stack((trl_world_desc){.body = EARTH_BODY, .scalar = true}, seed);
        trl_world *wide = world_of_stack((trl_world_desc){.body = EARTH_BODY, .threads = 3}, seed);
        double heights[2][PLACES];
        OK(trl_world_heights(plain, PLACES, at, heights[0], &error));
        OK(trl_world_heights(wide, PLACES, at, heights[1], &error));
        for (int k = 0; k < PLACES; k++)
            CHECK(heights[0][k] == heights[1][k] &&
                      heights[0][k] == world_height(wide, at[k][0], at[k][1]),
                  "stack %d differs at place %d", (int)seed, k);
        trl_world_destroy(plain);
        trl_world_destroy(wide);
    }
}

TEST(cycles_unknown_names_and_too_many_layers_are_refused_by_name) {
    trl_relief_layer layers[TRL_MAX_RELIEF_LAYERS + 1] = {
        LAYER(.name = "fells", .size = 100, .height = 1, WHERE({.by = "dales"})),
        LAYER(.name = "dales", .size = 100, WHERE({.by = "fells"}))};
    trl_world *world = NULL;
    FAILS(world_try_layers(FLAT, layers, 2, &world, &error), TRL_ERROR_ARGUMENT,
          "layers[1] (\"dales\"): layers[0] (\"fells\"): this is a cycle");
    FAILS(world_try_layers(FLAT, layers, 1, &world, &error), TRL_ERROR_ARGUMENT,
          "(\"fells\"): no layer is named \"dales\"");
    for (size_t k = 0; k < COUNT_OF(layers); k++)
        layers[k] =
            LAYER(.kind = TRL_LANDFORM_SUM, .name = k == TRL_MAX_RELIEF_LAYERS ? "straw" : NULL);
    FAILS(world_try_layers(FLAT, layers, COUNT_OF(layers), &world, &error), TRL_ERROR_LIMIT,
          "(\"straw\"): there are 65 layers; the limit is 64");
    FAILS(world_try_layers((trl_world_desc){.generator = 1}, layers, 1, &world, &error),
          TRL_ERROR_ARGUMENT, "generator 2's");
}

static trl_status add_grove(trl_world *world, trl_error *error) {
    trl_model cube;
    TRY(world_try_cube(world, &cube, error));
    trl_scatter_desc grove = {sizeof grove, &cube, 1, 100, .scale = {4, 4}, WHERE({.by = "wood"})};
    return trl_world_add_scatter(world, &grove, NULL, error);
}

TEST(any_allocation_may_fail_and_the_raster_is_released_once) {
    formula f = formula_around(ramp_east, 0, 0, 8, 0.2);
    trl_source raster = formula_source(&f);
    const trl_relief_layer layers[] = {
        LAYER(.name = "map", .kind = TRL_LANDFORM_RASTER, .raster = &raster),
        LAYER(.kind = TRL_LANDFORM_CRATERS, .size = 100, .density = 0.01, WHERE({.by = "map"}))};
    const trl_biome wood = {sizeof wood, "wood", WHERE({.by = "map", .from = 0.2, .to = 0.4})};
    const trl_material_rule moss = {sizeof moss, WHERE({.by = "wood"})};
    trl_status status = TRL_ERROR_MEMORY;
    for (long k = 1; status != TRL_OK; k++) {
        ledger book = {.fail_at = k};
        trl_host host = ledger_host(&book);
        trl_world_desc desc = {.host = &host,
                               .biomes = &wood,
                               .biome_count = 1,
                               .materials = &moss,
                               .material_count = 1};
        trl_world *world = NULL;
        status = world_try_layers(desc, layers, COUNT_OF(layers), &world, NULL);
        if (status == TRL_OK)
            status = add_grove(world, NULL);
        trl_world_destroy(world);
        CHECK(status == TRL_OK || status == TRL_ERROR_MEMORY, "status %d", status);
        assert_int_equal(book.blocks, 0);
        assert_int_equal(f.releases, k);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_curve_of_a_distance_makes_a_cone),
        cmocka_unit_test(masks_follow_latitude_height_and_a_raster),
        cmocka_unit_test(
            over_measured_ground_gullies_run_down_its_slope_and_are_finer_than_its_cells),
        cmocka_unit_test(lanes_threads_and_batches_change_no_bit),
        cmocka_unit_test(cycles_unknown_names_and_too_many_layers_are_refused_by_name),
        cmocka_unit_test(any_allocation_may_fail_and_the_raster_is_released_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
