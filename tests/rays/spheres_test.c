/* Spheres against the ground and the sea: in closed form, and against a fine grid of heights. */
#include "rays/grounds.h"

static trl_hit sweep(const trl_world *world, vector origin, vector direction, double radius,
                     uint32_t flags) {
    trl_ray path = {0};
    vector_store(origin, path.origin);
    vector_store(direction, path.direction);
    trl_filter filter = {.struct_size = sizeof filter, .flags = flags};
    trl_hit hit;
    OK(trl_world_sweep_spheres(world, 1, &path, &radius, &filter, &hit, &error));
    return hit;
}

static double incline(double x, double y) {
    return 0.75 * x + 0 * y;
}

TEST(a_sphere_meets_an_incline_at_its_radius) {
    formula f = formula_around(incline, 0, 0, 256, 8);
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, &f, 1);
    const vector normal = {-0.6, 0, 0.8};
    for (int k = 0; k < 5; k++) {
        double radius = 0.01 * pow(10, k);
        trl_hit hit = sweep(world, (vector){0, 5, 200}, (vector){0, 0, -2}, radius, 0);
        assert_int_equal(hit.kind, TRL_HIT_GROUND);
        NEAR(hit.distance, 200 - radius / normal.z, 1e-3);
        NEAR(hit.position[0], -radius * normal.x, 1e-3);
        NEAR(distance(vector_of(hit.normal), normal), 0, 1e-4);
        NEAR(hit.depth, 0, 0);

        /* Touching, sunk past its centre, and buried whole. */
        hit = sweep(world, scaled(normal, 0.75 * radius), normal, radius, 0);
        assert_true(hit.kind == TRL_HIT_GROUND && hit.distance == 0);
        NEAR(hit.depth, 0.25 * radius, 1e-3);
        hit = sweep(world, scaled(normal, -0.5 * radius), normal, radius, 0);
        NEAR(hit.depth, 1.5 * radius, 1e-3);
        NEAR(distance(vector_of(hit.normal), normal), 0, 1e-3);
        hit = sweep(world, (vector){0, 0, -3 * radius}, normal, radius, 0);
        NEAR(hit.depth, radius + 3 * radius * normal.z, 1e-3);
        NEAR(distance(vector_of(hit.normal), normal), 0, 1e-3);
    }
    assert_int_equal(sweep(world, (vector){0, 0, 2}, normal, 1, 0).kind, TRL_HIT_NOTHING);
    trl_world_destroy(world);
}

TEST(a_sphere_falls_through_a_wider_hole_and_is_stopped_by_a_wall) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    world_circle(world, TRL_EDIT_HOLE, 0, 0, 0.3, 0, 0);
    const vector down = {0, 0, -1};
    assert_int_equal(sweep(world, (vector){0, 0, 3}, down, 0.29, 0).kind, TRL_HIT_NOTHING);
    NEAR(sweep(world, (vector){0, 0, 3}, down, 0.5, 0).distance, 3 - 0.4, 0.01);
    world_circle(world, TRL_EDIT_RAISE, 20, 0, 2, 3, 0);
    trl_hit hit = sweep(world, (vector){10, 0, 1}, (vector){1, 0, 0}, 0.5, 0);
    NEAR(hit.distance, 7.5, 0.01);
    NEAR(hit.normal[0], -1, 1e-3);
    assert_int_equal(hit.class_number, TRL_CLASS_ROCK);
    trl_world_destroy(world);
}

/* To the nearest of a grid of points on the ground under a sphere. */
static double distance_to_ground(trl_world *world, vector centre, double radius) {
    enum { SIDE = 81 };
    const trl_body *body = trl_world_body(world);
    double altitude;
    vector middle = site_of_position(body, centre, &altitude);
    basis axes = site_axes(body, middle);
    double least = INFINITY;
    sampler s;
    sampler_open(&s, &world->ground);
    for (int y = 0; y < SIDE; y++) {
        vector sites[SIDE];
        ground_point points[SIDE];
        for (int x = 0; x < SIDE; x++) {
            vector offset = {x / (SIDE - 1.0) - 0.5, y / (SIDE - 1.0) - 0.5, 0};
            sites[x] =
                site_through(body, add_scaled(middle, from_basis(&axes, offset), 2.4 * radius));
        }
        surface_sample(&s, SIDE, sites, points);
        for (int x = 0; x < SIDE; x++)
            if (!points[x].hole)
                least = lesser(least,
                               distance(site_position(body, sites[x], points[x].height), centre));
    }
    OK(sampler_close(&s, &error));
    return least;
}

TEST(a_sphere_stops_on_every_ground_without_having_sunk_in) {
    uint64_t random = 1;
    for (const test_ground *g = test_grounds; g < test_grounds + COUNT_OF(test_grounds); g++) {
        trl_world *world = ground_create(g);
        int hit_count = 0;
        for (int k = 0; k < 8; k++) {
            double at[2];
            double along[3];
            ground_place(g, &random, at);
            double radius = random_size(&random, 0.1, 4);
            vector origin = world_point(world, at[0], at[1], 4 * radius);
            trl_direction_from_angles(&g->body, at, 360 * random_unit(&random),
                                      -random_size(&random, 10, 90), along);
            trl_hit hit = sweep(world, origin, vector_of(along), radius, 0);
            if (hit.kind == TRL_HIT_NOTHING || hit.depth > 0)
                continue;
            hit_count++;
            /* On a steep side, the height is off by more than the distance. */
            CHECK(distance_to_ground(world, vector_of(hit.position), 0.01) < 0.01,
                  "%s: sphere %d stops in the air", g->name, k);
            for (int step = 0; step < 3; step++) {
                vector centre =
                    add_scaled(origin, vector_of(along), hit.distance * (1 - 0.1 * step * step));
                CHECK(distance_to_ground(world, centre, radius) > radius - 0.01,
                      "%s: sphere %d sinks", g->name, k);
            }
        }
        assert_true(hit_count >= 4);
        trl_world_destroy(world);
    }
}

TEST(an_overlap_lists_the_ground_and_the_sea) {
    trl_world *world = world_of(WGS84_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_environment environment = TRL_INIT(trl_environment);
    trl_environment_default(&environment);
    environment.ocean = true;
    environment.sea_level = 3;
    OK(trl_world_set_environment(world, &environment, &error));
    trl_filter wet = {.struct_size = sizeof wet, .flags = TRL_RAY_WATER};
    double centre[3];
    vector_store(world_point(world, 50, 7, 2), centre);
    trl_hit hits[3];
    size_t count;
    OK(trl_world_overlap_sphere(world, centre, 2.5, &wet, hits, 3, &count, &error));
    assert_true(count == 2 && hits[0].kind == TRL_HIT_WATER && hits[1].kind == TRL_HIT_GROUND);
    NEAR(hits[0].depth, 1.5, 1e-6);
    NEAR(hits[1].depth, 0.5, 0.01);
    OK(trl_world_overlap_sphere(world, centre, 0.9, &wet, NULL, 0, &count, &error));
    assert_int_equal(count, 0);
    vector above = world_point(world, 50, 7, 10);
    NEAR(sweep(world, above, subtract(vector_of(centre), above), 2, TRL_RAY_WATER).distance, 5,
         1e-6);

    FAILS(trl_world_overlap_sphere(world, centre, 0, NULL, hits, 3, &count, &error),
          TRL_ERROR_ARGUMENT, "at least");
    FAILS(trl_world_overlap_sphere(world, (double[]){NAN, 0, 0}, 1, NULL, hits, 3, &count, &error),
          TRL_ERROR_ARGUMENT, "centre");
    FAILS(trl_world_sweep_spheres(world, 1, &(trl_ray){.direction = {1}},
                                  &(double){TRL_MAX_SPHERE_RADIUS + 1}, NULL, hits, &error),
          TRL_ERROR_LIMIT, "sphere 0");
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_meets_an_incline_at_its_radius),
        cmocka_unit_test(a_sphere_falls_through_a_wider_hole_and_is_stopped_by_a_wall),
        cmocka_unit_test(a_sphere_stops_on_every_ground_without_having_sunk_in),
        cmocka_unit_test(an_overlap_lists_the_ground_and_the_sea)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
