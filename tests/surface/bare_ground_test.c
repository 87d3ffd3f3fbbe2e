/* Ground outside the data never stands above the data's edge. */
#include "support/worlds.h"

/* Over 200 cells of 10 m, its lowest are the western ones, at -499.5 m. */
static double sunken_ramp(double x, double y) {
    (void)y;
    return -400 + x / 10;
}

/* It is -300 m deep in the middle, and above 0 from 548 m out. */
static double basin(double x, double y) {
    return (x * x + y * y) / 1000 - 300;
}

static double ramp_in_a_collar(double x, double y) {
    return fabs(x) + fabs(y) < 800 ? sunken_ramp(x, y) : NAN;
}

static double deep(double x, double y) {
    (void)x;
    (void)y;
    return -4000;
}

static trl_world *lowering_world(trl_body body, trl_relief relief, formula *layers, size_t count) {
    trl_source sources[4];
    CHECK(count <= COUNT_OF(sources), "too many layers");
    for (size_t k = 0; k < count; k++) {
        sources[k] = formula_source(&layers[k]);
        sources[k].lowers_bare_ground = true;
    }
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .body = body,
                           .elevation = sources,
                           .elevation_count = count,
                           .relief = relief,
                           .threads = 1};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    return world;
}

static double height_outside(formula *layers, size_t count) {
    trl_world *world = lowering_world(FLAT_BODY, TRL_RELIEF_NONE, layers, count);
    double height = world_height(world, 9e6, 9e6);
    trl_world_destroy(world);
    return height;
}

TEST(it_lies_at_the_lowest_edge_and_rays_agree) {
    formula f = formula_around(sunken_ramp, 0, 0, 200, 10);
    trl_world *world = lowering_world(FLAT_BODY, TRL_RELIEF_NONE, &f, 1);
    NEAR(world_height(world, 5, 5), -399.5, 0);
    CHECK(f.reads == 1, "a height inside the data took %d reads", f.reads);
    NEAR(world_height(world, 5000, 0), -499.5, 0);
    NEAR(world_height(world, 1005, 0), (world_height(world, 1000, 0) - 499.5) / 2, 1e-6);
    NEAR(world_hit(world, (vector){5000, 0, 100}, (vector){0, 0, -1}, 0).distance, 599.5, 1e-3);
    NEAR(world_hit(world, (vector){2000, 0, -400}, (vector){1, 0, -0.1}, 0).position[0], 2995, 0.1);
    for (int k = 0; k < 8; k++) {
        vector toward_low_sun = {cos(k * PI / 4), sin(k * PI / 4), 0.11};
        trl_hit hit = world_hit(world, world_point(world, 0, 0, 0.1), toward_low_sun, 0);
        assert_int_equal(hit.kind, TRL_HIT_NOTHING);
    }
    trl_world_destroy(world);
}

TEST(a_basin_whose_rim_is_above_the_datum_leaves_it_at_0) {
    formula whole = formula_around(basin, 0, 0, 200, 10);
    NEAR(height_outside(&whole, 1), 0, 0);

    formula with_patch[] = {formula_around(basin, 0, 0, 200, 10),
                            formula_around(basin, 0, 0, 100, 1)};
    NEAR(height_outside(with_patch, 2), 0, 0);

    formula quarters[] = {
        formula_around(basin, -500, -500, 100, 10), formula_around(basin, 500, -500, 100, 10),
        formula_around(basin, -500, 500, 100, 10), formula_around(basin, 500, 500, 100, 10)};
    NEAR(height_outside(quarters, 4), 0, 0);
    /* With one gone, the basin's floor is on the outer edge. */
    NEAR(height_outside(quarters, 3), basin(5, 5), 1e-4);
}

TEST(a_collar_of_voids_counts_as_it_is_filled) {
    formula f = formula_around(ramp_in_a_collar, 0, 0, 200, 10);
    trl_world *world = lowering_world(FLAT_BODY, TRL_RELIEF_NONE, &f, 1);
    double outside = world_height(world, 5000, 0);
    double lowest = INFINITY;
    for (int along = -995; along <= 995; along += 10)
        for (int across = -995; across <= 995; across += 1990)
            lowest = lesser(lowest, lesser(world_height(world, along, across),
                                           world_height(world, across, along)));
    assert_true(lowest < -400);
    NEAR(outside, lowest, 1e-3);
    trl_world_destroy(world);
}

TEST(a_pyramid_changes_nothing_but_the_reading) {
    formula f = formula_around(sunken_ramp, 0, 0, 1000, 2);
    double cold = height_outside(&f, 1);
    int cold_reads = f.reads;
    NEAR(cold, -499.9, 1e-4);

    /* A view needs the pyramid first. */
    trl_world *world = lowering_world(FLAT_BODY, TRL_RELIEF_NONE, &f, 1);
    f.reads = 0;
    trl_view_destroy(view_of(world, 0, 0));
    NEAR(world_height(world, 5000, 0), cold, 0);
    CHECK(f.reads < cold_reads, "%d reads with a pyramid, and %d without", f.reads, cold_reads);
    trl_world_destroy(world);
}

static double valley(double x, double y) {
    return -2000 + fabs(y - 123456.5) / 100 + x / 1000;
}

TEST(a_vast_source_is_searched_through_its_own_levels) {
    formula f = formula_around(valley, 0, 0, 1 << 20, 1);
    f.levels = 20;
    NEAR(height_outside(&f, 1), valley(0.5 - (1 << 19), 123456.5), 1e-3);
    CHECK(f.reads < 300, "%d reads", f.reads);
}

TEST(globes_count_only_edges_that_bare_ground_lies_beyond) {
    formula layers[] = {formula_around(deep, 179, 60, 40, 0.1),
                        formula_around(basin, 179, 60, 40, 0.5)};
    trl_world *world = lowering_world(WGS84_BODY, TRL_RELIEF_NONE, layers, 1);
    NEAR(world_height(world, -10, 0), -4000, 0);
    trl_world_destroy(world);
    world = lowering_world(WGS84_BODY, TRL_RELIEF_NONE, layers, 2);
    NEAR(world_height(world, -10, 0), basin(169.25, 50.25), 1e-4);
    trl_world_destroy(world);
}

TEST(a_source_that_does_not_ask_leaves_it_at_0) {
    formula f = formula_around(deep, 0, 0, 200, 10);
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, &f, 1);
    NEAR(world_height(world, 5000, 0), 0, 0);
    assert_int_equal(f.reads, 0);
    trl_world_destroy(world);
}

TEST(invented_land_does_not_move) {
    formula f = formula_around(deep, 0, 0, 200, 10);
    trl_world *with = lowering_world(FLAT_BODY, TRL_RELIEF_EARTHLIKE, &f, 1);
    trl_world *without = lowering_world(FLAT_BODY, TRL_RELIEF_EARTHLIKE, NULL, 0);
    NEAR(world_height(with, 5000, 0), world_height(without, 5000, 0), 0);
    trl_world_destroy(with);
    trl_world_destroy(without);
}

TEST(an_edge_that_could_not_be_read_is_read_again) {
    formula f = formula_around(deep, 0, 0, 200, 10);
    trl_world *world = lowering_world(FLAT_BODY, TRL_RELIEF_NONE, &f, 1);
    double height;
    f.failing = true;
    FAILS(trl_world_heights(world, 1, (const double[][2]){{5000, 0}}, &height, &error),
          TRL_ERROR_FILE, "the formula");
    f.failing = false;
    NEAR(world_height(world, 5000, 0), -4000, 0);
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_lies_at_the_lowest_edge_and_rays_agree),
        cmocka_unit_test(a_basin_whose_rim_is_above_the_datum_leaves_it_at_0),
        cmocka_unit_test(a_collar_of_voids_counts_as_it_is_filled),
        cmocka_unit_test(a_pyramid_changes_nothing_but_the_reading),
        cmocka_unit_test(a_vast_source_is_searched_through_its_own_levels),
        cmocka_unit_test(globes_count_only_edges_that_bare_ground_lies_beyond),
        cmocka_unit_test(a_source_that_does_not_ask_leaves_it_at_0),
        cmocka_unit_test(invented_land_does_not_move),
        cmocka_unit_test(an_edge_that_could_not_be_read_is_read_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
