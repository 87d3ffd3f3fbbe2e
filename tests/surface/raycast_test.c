/* Rays and lines of sight, against closed forms and against marching in small steps. */
#include "base/system.h"
#include "support/worlds.h"

static bool sees(const trl_world *world, vector from, vector to) {
    bool clear;
    OK(trl_world_line_of_sight(world, 1, (const double[][3]){{from.x, from.y, from.z}},
                               (const double[][3]){{to.x, to.y, to.z}}, 0, &clear, &error));
    return clear;
}

TEST(rays_from_orbit_meet_a_bare_ellipsoid_where_algebra_does) {
    trl_world *world = world_of(WGS84_BODY, TRL_RELIEF_NONE, NULL, 0);
    uint64_t random = 1;
    int hits = 0;
    for (int k = 0; k < 2000; k++) {
        vector origin = scaled(random_direction(&random), k % 2 ? 6.8e6 : 4e7);
        vector direction = normalised(subtract(scaled(random_direction(&random), 7e6), origin)),
               o = origin, d = direction;
        o.z *= TRL_WGS84_RADIUS / TRL_WGS84_POLAR_RADIUS,
            d.z *= TRL_WGS84_RADIUS / TRL_WGS84_POLAR_RADIUS;
        double t = (-dot(o, d) -
                    sqrt(square(dot(o, d)) - dot(d, d) * (dot(o, o) - square(TRL_WGS84_RADIUS)))) /
                   dot(d, d);
        trl_hit hit = world_hit(world, origin, direction, 0);
        assert_int_equal(hit.kind, t > 0 ? TRL_HIT_GROUND : TRL_HIT_NOTHING);
        if (t > 0)
            NEAR(hit.distance, t, 1e-3);
        hits += t > 0;
    }
    assert_true(hits > 500 && hits < 1900);
    NEAR(world_hit(world, (vector){0, 0, 0}, (vector){3, 0, 0}, 0).distance, TRL_WGS84_RADIUS,
         1e-3);
    trl_world_destroy(world);
}

static double ridge(double x, double y) {
    return x == 1200.5 ? 50 : 0 * y;
}

TEST(a_ridge_one_cell_wide_is_never_stepped_over) {
    formula f = formula_around(ridge, 1000, 0, 1024, 1);
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, &f, 1);
    uint64_t random = 2;
    for (int k = 0; k < 200; k++) {
        double height = k % 2 ? 49.99 : random_between(&random, 1, 49);
        vector from = {-exp(random_between(&random, 0, 12)), k, height}, to = {5000, -k, height};
        trl_hit hit = world_hit(world, from, subtract(to, from), 0);
        assert_int_equal(hit.kind, TRL_HIT_GROUND);
        NEAR(hit.position[0], 1200, 0.5);
        NEAR(world_clearance(world, vector_of(hit.position)), 0, 0.01);
        assert_false(sees(world, from, to) || sees(world, to, from));
        from.z = to.z = 50.01;
        assert_true(sees(world, from, to));
    }
    assert_true(sees(world, (vector){900, 0, 5}, (vector){1000, 0, 0}));
    trl_ray short_ray = {{1100, 0, 25}, {1, 0, 0}, 99};
    trl_hit hit;
    OK(trl_world_raycast(world, 1, &short_ray, 0, &hit, &error));
    assert_int_equal(hit.kind, TRL_HIT_NOTHING);
    FAILS(trl_world_raycast(world, 1, &(trl_ray){0}, 0, &hit, &error), TRL_ERROR_ARGUMENT, "ray 0");
    trl_world_destroy(world);
}

TEST(rays_meet_thin_edits_and_pass_through_holes) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    world_circle(world, TRL_EDIT_RAISE, 30000, 0, 0.05, 10, 0);
    NEAR(world_hit(world, (vector){0, 0, 9}, (vector){1, 0, 0}, 0).distance, 29999.945, 0.006);
    world_circle(world, TRL_EDIT_HOLE, 0, 0, 5, 0, 0);
    assert_int_equal(world_hit(world, (vector){4.99, 0, 9}, (vector){0, 0, -1}, 0).kind,
                     TRL_HIT_NOTHING);
    NEAR(world_hit(world, (vector){5.01, 0, 9}, (vector){0, 0, -1}, 0).distance, 9, 1e-3);
    assert_true(sees(world, (vector){-20, 0, 5}, (vector){20, 0, -5}));
    trl_world_destroy(world);
}

/* Rays start `above` random ground within `spread` of 0, 0. */
static void check_against_marching(const char *name, trl_world *world, double spread, double above,
                                   double pitch) {
    enum { RAYS = 40, STEPS = 1500 };
    const trl_body *body = trl_world_body(world);
    trl_ray rays[RAYS] = {0};
    trl_hit hits[RAYS];
    uint64_t random = 3;
    for (int k = 0; k < RAYS; k++) {
        double at[2] = {random_between(&random, -spread, spread),
                        random_between(&random, -spread, spread)};
        vector_store(world_point(world, at[0], at[1], above), rays[k].origin);
        trl_direction_from_angles(body, at, k * 37, pitch * random_between(&random, 0.5, 1),
                                  rays[k].direction);
    }
    double start = clock_ms();
    OK(trl_world_raycast(world, RAYS, rays, 0, hits, &error));
    print_message("%s: %.0f rays a second\n", name, 1000 * RAYS / (clock_ms() - start));
    int count = 0;
    for (int k = 0; k < RAYS; k++) {
        count += hits[k].kind == TRL_HIT_GROUND;
        if (hits[k].kind == TRL_HIT_GROUND)
            NEAR(world_clearance(world, vector_of(hits[k].position)), 0, 0.01);
        static double at[STEPS][2], altitudes[STEPS], heights[STEPS];
        double end = hits[k].kind == TRL_HIT_GROUND ? hits[k].distance : above * 1000, p[3];
        for (int step = 0; step < STEPS; step++) {
            vector_store(add_scaled(vector_of(rays[k].origin), vector_of(rays[k].direction),
                                    end * (1 - square((step + 1.0) / STEPS))),
                         p);
            altitudes[step] = trl_place_from_position(body, p, at[step]);
        }
        OK(trl_world_heights(world, STEPS, at, heights, &error));
        for (int step = 0; step < STEPS; step++)
            CHECK(altitudes[step] > heights[step] - 1e-3, "%s: ray %d went %g m under", name, k,
                  heights[step] - altitudes[step]);
    }
    assert_true(count > RAYS / 4);
}

static double hills(double lon, double lat) {
    return 200 * sin(lon * 300) * cos(lat * 410) + 15 * sin(lon * 4000 + lat * 3000);
}

TEST(rays_stop_at_the_first_crossing_of_rough_ground) {
    trl_world *world = world_of(WGS84_BODY, TRL_RELIEF_EARTHLIKE, NULL, 0);
    check_against_marching("earth, from eye height", world, 80, 1.7, -4);
    check_against_marching("earth, straight down", world, 80, 100, -90);
    check_against_marching("earth, from orbit", world, 80, 4e5, -50);
    trl_world_destroy(world);
    world = world_of((trl_body){TRL_MOON_RADIUS, 0}, TRL_RELIEF_MOONLIKE, NULL, 0);
    check_against_marching("moon, from 100 m", world, 80, 100, -10);
    trl_world_destroy(world);
    world = world_of(FLAT_BODY, TRL_RELIEF_ISLAND, NULL, 0);
    check_against_marching("island, from 30 m", world, 4000, 30, -5);
    trl_world_destroy(world);
    for (int relief = 0; relief < 2; relief++) {
        formula f = formula_around(hills, 0, 0, 400, 0.0003);
        world = world_of(EARTH_BODY, (trl_relief)relief, &f, 1);
        check_against_marching(relief ? "raster and relief" : "raster", world, 0.07, 50, -5);
        trl_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_from_orbit_meet_a_bare_ellipsoid_where_algebra_does),
        cmocka_unit_test(a_ridge_one_cell_wide_is_never_stepped_over),
        cmocka_unit_test(rays_meet_thin_edits_and_pass_through_holes),
        cmocka_unit_test(rays_stop_at_the_first_crossing_of_rough_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
