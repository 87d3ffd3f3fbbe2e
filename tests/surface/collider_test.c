/* Colliders, against the height function. */
#include "support/worlds.h"

static vector in_world(const trl_collider *c, vector local) {
    basis axes = {vector_of(c->axes[0]), vector_of(c->axes[1]), vector_of(c->axes[2])};
    return add(vector_of(c->origin), from_basis(&axes, local));
}

/* Returns the share of the bound that the worst sample uses. */
static double check_collider(const trl_world *world, const double at[2], double spacing) {
    trl_collider *c;
    OK(trl_world_collider(world, at, 10 * spacing, spacing, &c, &error));
    assert_int_equal(c->side, 21);
    assert_int_equal(c->index_count, 20 * 20 * 6);
    NEAR(distance(vector_of(c->origin), world_point(world, at[0], at[1], 0)), 0, 1e-8);
    assert_true(c->vertices[1][0] > c->vertices[0][0] && c->vertices[21][1] > c->vertices[0][1]);
    uint64_t random = 1;
    double worst = 0;
    for (size_t k = 0; k < c->index_count; k += 3) {
        basis t = {vector_of_floats(c->vertices[c->indices[k]]),
                   vector_of_floats(c->vertices[c->indices[k + 1]]),
                   vector_of_floats(c->vertices[c->indices[k + 2]])};
        assert_true(cross(subtract(t.y, t.x), subtract(t.z, t.x)).z > 0);
        NEAR(world_clearance(world, in_world(c, t.x)), 0, 1e-4 * spacing + 1e-5);
        for (int sample = 0; sample < 8; sample++) {
            vector w = random_direction(&random);
            worst =
                greater(worst, fabs(world_clearance(
                                   world, in_world(c, from_basis(&t, (vector){w.x * w.x, w.y * w.y,
                                                                              w.z * w.z})))));
        }
    }
    double bound = c->error;
    trl_collider_free(c);
    print_message("spacing %g: off by %.3g m, bound %.3g m\n", spacing, worst, bound);
    assert_true(worst <= bound);
    return worst / bound;
}

TEST(the_bound_holds_on_relief_and_edits) {
    trl_world *world = world_of(WGS84_BODY, TRL_RELIEF_EARTHLIKE, NULL, 0);
    check_collider(world, (double[]){46, 8}, 0.25);
    check_collider(world, (double[]){-90, 0}, 2);
    check_collider(world, (double[]){0, 180}, 300);
    trl_world_destroy(world);
    world = world_of(EARTH_BODY, TRL_RELIEF_NONE, NULL, 0);
    assert_true(check_collider(world, (double[]){46, 8}, 5000) > 0.5);
    world_circle(world, TRL_EDIT_RAISE, 46.00001, 8.00001, 0.4, 6, 0);
    check_collider(world, (double[]){46, 8}, 4);
    trl_world_destroy(world);
}

static double saddle(double x, double y) {
    return x * y / 8;
}

TEST(a_ray_and_a_collider_agree_on_a_saddle) {
    formula f = formula_around(saddle, 0, 0, 64, 2);
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, &f, 1);
    for (int k = -6; k < 6; k++)
        NEAR(world_hit(world, (vector){2 * k, 4, 50}, (vector){0, 0, -1}, 0).position[2], k, 1e-3);
    assert_true(check_collider(world, (double[]){1, 1}, 2) > 0.5);
    assert_true(check_collider(world, (double[]){1, 1}, 0.5) > 0.5);
    trl_world_destroy(world);
}

/* Slopes, and a roughness that changes from each column to the next, as a real raster's does. */
static double polar_ground(double lon, double lat) {
    uint64_t random = hash_pair((uint64_t)(lon * 8 + 2000), (uint64_t)(lat * 8 + 1000));
    double reach = fmin(90 - fabs(lat), 2);
    return 3000 * reach * sin(lon * DEGREE) + 900 * reach * cos(5 * lon * DEGREE) +
           random_unit(&random);
}

TEST(at_a_pole_the_bound_is_within_three_times_the_error) {
    formula f = formula_global(polar_ground, 360);
    trl_world *world = world_of((trl_body){TRL_MOON_RADIUS, 0}, TRL_RELIEF_NONE, &f, 1);
    assert_true(check_collider(world, (double[]){-90, 0}, 200) > 1.0 / 3);
    assert_true(check_collider(world, (double[]){89.8, 30}, 50) > 1.0 / 3);
    trl_world_destroy(world);
}

TEST(holes_are_left_out_and_a_collider_outlives_its_world) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    world_circle(world, TRL_EDIT_HOLE, 0, 0, 5, 0, 0);
    trl_collider *c;
    FAILS(trl_world_collider(world, (double[]){0, 0}, 1e4, 0.1, &c, &error), TRL_ERROR_LIMIT,
          "4097");
    FAILS(trl_world_collider(world, (double[]){0, 0}, 10, 0, &c, &error), TRL_ERROR_ARGUMENT,
          "spacing");
    OK(trl_world_collider(world, (double[]){0, 0}, 10, 0.25, &c, &error));
    trl_world_destroy(world);
    NEAR((double)c->index_count / 6 * 0.0625, 400 - 25 * PI, 1);
    for (size_t k = 0; k < c->index_count; k++)
        assert_true(length(vector_of_floats(c->vertices[c->indices[k]])) > 4.7);
    trl_collider_free(c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bound_holds_on_relief_and_edits),
        cmocka_unit_test(a_ray_and_a_collider_agree_on_a_saddle),
        cmocka_unit_test(at_a_pole_the_bound_is_within_three_times_the_error),
        cmocka_unit_test(holes_are_left_out_and_a_collider_outlives_its_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
