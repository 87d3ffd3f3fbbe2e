/* Sources: their cells, how they blend, and where they wrap. */
#include "support/worlds.h"
#include "world/world.h"

static double rough(double x, double y) {
    return 500 * sin(x * 1.3) * cos(y * 0.7) + 0.3 * x;
}

TEST(cell_centres_are_exact_across_tiles) {
    for (int south_first = 0; south_first < 2; south_first++) {
        formula f = formula_around(rough, 0, 0, 700, 2);
        if (south_first)
            f.origin[1] *= -1, f.step[1] *= -1;
        trl_source source = formula_source(&f);
        source.scale = -0.5, source.offset = 100;
        /* A cache this small has to evict. */
        trl_world_desc desc = {.struct_size = sizeof desc,
                               .elevation = &source,
                               .elevation_count = 1,
                               .source_cache = 1 << 20};
        trl_world *world;
        OK(trl_world_create(&desc, &world, &error));
        assert_int_equal(f.reads, 0);
        for (int y = -699; y < 700; y += 6)
            for (int x = -699; x < 700; x += 2)
                NEAR(world_height(world, x, y), (float)rough(x, y) * -0.5 + 100, 0);
        NEAR(world_height(world, 703, 0), 0, 0);
        trl_world_destroy(world);
        assert_int_equal(f.releases, 1);
    }
}

static double hundred(double x, double y) {
    return 100 + 0 * (x + y);
}
static double holed(double x, double y) {
    return hypot(x, y) < 20 ? NAN : 150;
}

TEST(fine_blends_over_coarse_and_around_voids) {
    formula layers[2] = {formula_around(hundred, 0, 0, 40, 30),
                         formula_around(holed, 0, 0, 300, 1)};
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, layers, 2);
    NEAR(world_height(world, 0, 0), 100, 1e-9);
    NEAR(world_height(world, 70, 0), 150, 1e-9);
    NEAR(world_height(world, 151, 0), 100, 1e-9);
    for (int k = 0; k < 20000; k++) {
        double here = world_height(world, k * 0.01, 3);
        CHECK(here > 100 - 1e-9 && here < 150 + 1e-9, "%g m at %g", here, k * 0.01);
        NEAR(world_height(world, k * 0.01 + 0.01, 3), here, 0.5);
    }
    trl_world_destroy(world);
}

static double riddled(double x, double y) {
    return hypot(x, y) < 400 ? NAN : x > 560 ? -INFINITY : 150;
}

TEST(voids_over_nothing_are_filled_from_their_neighbours) {
    formula f = formula_around(riddled, 0, 0, 1200, 1);
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, &f, 1);
    for (int x = -600; x < 600; x++)
        NEAR(world_height(world, x + 0.3, 7), 150, 1e-3);
    trl_world_destroy(world);
}

TEST(relief_adds_only_what_is_finer_than_the_cells) {
    double swings[2];
    for (int coarse = 0; coarse < 2; coarse++) {
        double cell = coarse ? 256 : 4, sum = 0, squares = 0;
        formula f = formula_around(hundred, 0, 0, 64, cell);
        trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_EARTHLIKE, &f, 1);
        uint64_t random = 1;
        for (int k = 0; k < 4000; k++) {
            double x = random_between(&random, -4, 4), y = random_between(&random, -4, 4);
            double added = world_height(world, x * cell, y * cell) - 100;
            sum += added / 4000, squares += added * added / 4000;
        }
        swings[coarse] = sqrt(squares);
        CHECK(swings[coarse] > 0 && swings[coarse] < cell * 0.05, "relief of %g m on %g m cells",
              swings[coarse], cell);
        NEAR(sum, 0, swings[coarse] * 0.2);
        trl_world_destroy(world);
    }
    assert_true(swings[1] > 10 * swings[0]);
}

static double tilted(double lon, double lat) {
    return 2000 * cos(lat * DEGREE) * sin(lon * DEGREE + 1) + 500 * sin(lat * DEGREE);
}

TEST(a_global_grid_is_smooth_over_poles_and_seams) {
    for (int from_zero = 0; from_zero < 2; from_zero++) {
        formula f = formula_global(tilted, 300);
        f.origin[0] = from_zero ? 0 : -180;
        trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_NONE, &f, 1);
        for (int lon = -360; lon <= 360; lon += 15) {
            NEAR(world_height(world, 90, lon), 500, 0.02);
            NEAR(world_height(world, -90 + 1e-7, lon), -500, 0.02);
            for (int k = 0; k < 40; k++)
                NEAR(world_height(world, 90 - k * 0.05, lon), tilted(lon, 90 - k * 0.05), 2);
            for (int k = -10; k <= 10; k++)
                NEAR(world_height(world, 33, lon + k * 0.1), tilted(lon + k * 0.1, 33), 0.01);
        }
        trl_world_destroy(world);
    }
}

TEST(a_grid_across_the_date_line_may_be_labelled_either_way) {
    for (int side = -1; side <= 1; side += 2) {
        formula f = formula_around(tilted, 180 * side, 10, 100, 0.02);
        trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_NONE, &f, 1);
        for (int k = -90; k <= 90; k++)
            NEAR(world_height(world, 10.2, remainder(180 + k * 0.01, 360)),
                 tilted(180 + k * 0.01, 10.2), 1e-3);
        trl_world_destroy(world);
    }
}

static double noisy(double x, double y) {
    return 9 * sin(x * 12345.6 + sin(y * 54321.9) * 99);
}

/* Rays and colliders rest on this bound. */
TEST(the_deviation_bounds_every_chord_of_a_source) {
    formula sets[4][2] = {{formula_global(tilted, 180)},
                          {formula_global(noisy, 180)},
                          {formula_global(tilted, 180), formula_around(noisy, 20, 40, 60, 1)},
                          {formula_global(noisy, 30), formula_around(holed, 0, 0, 120, 1)}};
    uint64_t random = 2;
    for (size_t set = 0; set < 4; set++) {
        trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_NONE, sets[set], 1 + set / 2);
        sampler s;
        sampler_open(&s, &world->ground);
        for (int k = 0; k < 50000; k++) {
            vector up = random_direction(&random), sites[3];
            up = normalised((vector){up.x, up.y, up.z * (k % 4 ? 1 : 30)});
            vector along = normalised(cross(up, random_direction(&random)));
            double span = exp(random_between(&random, log(300), log(5e5)));
            for (int end = 0; end < 3; end++)
                sites[end] = site_through(&EARTH_BODY, add_scaled(scaled(up, TRL_EARTH_RADIUS),
                                                                  along, (end - 1) * span / 2));
            ground_point p[3];
            surface_sample(&s, 3, sites, p);
            source_range range = surface_range(&s, (disc){sites[1], span / 2}, span / 16);
            double off = fabs(p[1].height - (p[0].height + p[2].height) / 2),
                   bound = surface_deviation(&s, (disc){sites[1], span / 2}, &range, span);
            CHECK(off <= bound + 1e-9 && p[0].height >= range.low - 1e-9 &&
                      p[0].height <= range.high + 1e-9,
                  "set %zu strays %g m over %g m at z %g; the bound is %g", set, off, span, up.z,
                  bound);
        }
        OK(sampler_close(&s, &error));
        trl_world_destroy(world);
    }
}

static double dotted(double x, double y) {
    return noisy(x, y) > 8.99 ? NAN : 100;
}

TEST(the_deviation_allows_for_relief_that_fades_in_between_sources) {
    for (int voids = 0; voids < 2; voids++) {
        formula layers[2] = {formula_around(hundred, 0, 0, 8, 9000),
                             formula_around(voids ? dotted : hundred, 0, 0, 64, 5)};
        trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_EARTHLIKE, layers, 2);
        sampler s;
        sampler_open(&s, &world->ground);
        uint64_t random = 3;
        for (int k = 0; k < 20000; k++) {
            vector middle = site_through(&FLAT_BODY, scaled(random_direction(&random), 200));
            vector half = {exp(random_between(&random, -5, 3)), 0, 0},
                   sites[3] = {subtract(middle, half), middle, add(middle, half)};
            ground_point p[3];
            surface_sample(&s, 3, sites, p);
            source_range range = surface_range(&s, (disc){middle, half.x}, half.x / 8);
            NEAR(p[1].height, (p[0].height + p[2].height) / 2,
                 surface_deviation(&s, (disc){middle, half.x}, &range, 2 * half.x));
        }
        OK(sampler_close(&s, &error));
        trl_world_destroy(world);
    }
}

TEST(bad_places_and_failed_reads_are_errors) {
    formula f = formula_global(tilted, 10);
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_NONE, &f, 1);
    double heights[2];
    FAILS(trl_world_heights(world, 2, (const double[][2]){{0, 0}, {120, 0}}, heights, &error),
          TRL_ERROR_ARGUMENT, "place 1: latitude 120");
    FAILS(trl_world_heights(world, 1, (const double[][2]){{NAN, 0}}, heights, &error),
          TRL_ERROR_ARGUMENT, "not a place");
    f.failing = true;
    FAILS(trl_world_heights(world, 1, (const double[][2]){{9, 9}}, heights, &error), TRL_ERROR_FILE,
          "the formula");
    f.failing = false;
    NEAR(world_height(world, 9, 9), tilted(9, 9), 1e-3);
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cell_centres_are_exact_across_tiles),
        cmocka_unit_test(fine_blends_over_coarse_and_around_voids),
        cmocka_unit_test(voids_over_nothing_are_filled_from_their_neighbours),
        cmocka_unit_test(relief_adds_only_what_is_finer_than_the_cells),
        cmocka_unit_test(a_global_grid_is_smooth_over_poles_and_seams),
        cmocka_unit_test(a_grid_across_the_date_line_may_be_labelled_either_way),
        cmocka_unit_test(the_deviation_bounds_every_chord_of_a_source),
        cmocka_unit_test(the_deviation_allows_for_relief_that_fades_in_between_sources),
        cmocka_unit_test(bad_places_and_failed_reads_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
