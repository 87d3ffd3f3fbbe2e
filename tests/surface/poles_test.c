/* A global grid near its poles, where columns narrow to nothing. */
#include "support/worlds.h"
#include "world/world.h"

#include <stdatomic.h>

#define VAST_ROWS (1u << 21)
#define VAST_LEVELS 21

static atomic_size_t cells_read;

/* Hills that are smooth over the poles, about `size` metres apart on the Earth. */
static double hills(double lon, double lat, double size) {
    double turns = 2 * PI * TRL_EARTH_RADIUS / size * cos(lat * DEGREE);
    return size / 50 * (sin(turns * cos(lon * DEGREE) + 1) + cos(turns * sin(lon * DEGREE) + 2));
}

static double small_hills(double lon, double lat) {
    return hills(lon, lat, 2000);
}

static double counted_slope(double lon, double lat) {
    (void)lon;
    cells_read++;
    return lat;
}

static double large_hills(double lon, double lat) {
    return hills(lon, lat, 2e6) / 10;
}

static double hills_with_a_gap(double lon, double lat) {
    return lon > 10 && lon < 100 ? NAN : large_hills(lon, lat);
}

static double ribbed_hills(double lon, double lat) {
    return large_hills(lon, lat) + 100 * sin(lon * 2.9 * PI);
}

/* The worst difference from large_hills around both poles, with cells merged to squares. */
static double worst_when_merged(formula *f, double last_longitude) {
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_NONE, f, 1);
    grid *g = world->ground.elevation.items[0];
    sampler s;
    sampler_open(&s, &world->ground);
    double worst = 0;
    for (int k = 0; k < 4000; k++) {
        double lon = mix(-180, last_longitude, k / 4000.0);
        double lat = (k % 2 ? 1 : -1) * (89.5 - k % 41 * 0.05);
        grid_point p = {(lon + 180) / f->step[0], (lat - 90) / f->step[1]};
        grid_detail detail = {0, grid_merges(g, 0, INFINITY, grid_angle_from_pole(g, p))};
        double off = fabs(grid_height(&s.reader, g, detail, p) - large_hills(lon, lat));
        assert_true(isfinite(off));
        worst = greater(worst, off);
    }
    OK(sampler_close(&s, &error));
    trl_world_destroy(world);
    return worst;
}

TEST(merged_columns_keep_the_hills_and_lose_the_ribs) {
    /* No power of two divides these widths, so merged cells take parts of columns. */
    formula ribbed = formula_global(ribbed_hills, 1351);
    NEAR(worst_when_merged(&ribbed, 180), 0, 20);
    formula gapped = formula_global(hills_with_a_gap, 1351);
    NEAR(worst_when_merged(&gapped, -80), 0, 20);
}

/* The cells that a settled view reads of a vast source, as elevation and as a mask. */
static size_t cells_for_view(double latitude) {
    formula f = formula_global(counted_slope, VAST_ROWS);
    f.levels = VAST_LEVELS;
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_NONE, &f, 1);
    trl_source mask = formula_source(&f);
    trl_model cube = world_cube(world);
    trl_scatter_desc rule = {.struct_size = sizeof rule,
                             .models = &cube,
                             .model_count = 1,
                             .per_km2 = 1,
                             .cull_distance = 100,
                             .mask = &mask};
    trl_layer added;
    OK(trl_world_add_scatter(world, &rule, &added, &error));
    cells_read = 0;
    trl_view *view = view_of(world, 0, 0);
    view_settle(view, frame_over(world, latitude, 20, 300, -20), NULL);
    trl_view_destroy(view);
    trl_world_destroy(world);
    return cells_read;
}

TEST(a_vast_source_costs_about_the_same_at_a_pole) {
    size_t at_equator = cells_for_view(0);
    const double latitudes[] = {80, 89.9, -90};
    for (size_t k = 0; k < COUNT_OF(latitudes); k++) {
        size_t cells = cells_for_view(latitudes[k]);
        CHECK(cells < 4 * at_equator, "%zu cells at %g degrees, and %zu at the equator", cells,
              latitudes[k], at_equator);
    }
}

TEST(bounds_hold_near_a_pole_and_close_in_on_it) {
    formula sources[] = {formula_global(ribbed_hills, 720), formula_global(small_hills, VAST_ROWS)};
    sources[1].levels = VAST_LEVELS;
    for (size_t k = 0; k < COUNT_OF(sources); k++) {
        trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_NONE, &sources[k], 1);
        sampler s;
        sampler_open(&s, &world->ground);
        for (int trial = 0; trial < 60; trial += 3) {
            double radius = ldexp(0.01, trial % 20);
            double side = trial % 2 ? TRL_EARTH_RADIUS : -TRL_EARTH_RADIUS;
            vector centre =
                site_through(&EARTH_BODY, (vector){radius * floor(trial / 20.0) * 0.9, 0, side});
            source_range range = surface_range(&s, (disc){centre, radius}, radius / 8);
            for (int step = 0; step < 16; step++) {
                vector out = {cos(step * 2.4), sin(step * 2.4), 0};
                vector site =
                    site_through(&EARTH_BODY, add_scaled(centre, out, radius * step / 16));
                ground_point point;
                surface_sample(&s, 1, &site, &point);
                CHECK(point.height >= range.low && point.height <= range.high,
                      "%g is not in %g to %g", point.height, range.low, range.high);
            }
        }
        source_range at_pole = surface_range(&s, (disc){{0, 0, -TRL_EARTH_RADIUS}, 1e-6}, 0);
        NEAR(at_pole.high - at_pole.low, 0, 1e-4);
        OK(sampler_close(&s, &error));
        NEAR(world_hit(world, world_point(world, -90, 0, 3000), (vector){0, 0, 1}, 0).distance,
             3000, 1e-3);
        trl_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merged_columns_keep_the_hills_and_lose_the_ribs),
        cmocka_unit_test(a_vast_source_costs_about_the_same_at_a_pole),
        cmocka_unit_test(bounds_hold_near_a_pole_and_close_in_on_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
