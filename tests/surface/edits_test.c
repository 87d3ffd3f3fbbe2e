/* What each shape of edit does to heights. */
#include "support/worlds.h"
#include "world/world.h"

TEST(circles_act_in_order_and_can_be_removed) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_ISLAND, NULL, 0);
    double middle = world_height(world, 0, 0), ramp = world_height(world, 12, 0),
           beyond = world_height(world, 14.001, 0);
    trl_edit pad = world_circle(world, TRL_EDIT_FLATTEN, 0, 0, 10, 100, 4);
    trl_edit mound = world_circle(world, TRL_EDIT_RAISE, 0, 0, 2, 3, 0);
    NEAR(world_height(world, 0, 0), 103, 0);
    NEAR(world_height(world, 7, 7), 100, 0);
    NEAR(world_height(world, 12, 0), (ramp + 100) / 2, 1e-9);
    NEAR(world_height(world, 14.001, 0), beyond, 0);
    OK(trl_world_remove_edit(world, pad, &error));
    NEAR(world_height(world, 0, 0), middle + 3, 1e-9);
    trl_edit again = world_circle(world, TRL_EDIT_FLATTEN, 0, 0, 10, 100, 4);
    FAILS(trl_world_remove_edit(world, pad, &error), TRL_ERROR_HANDLE, "removed");
    FAILS(trl_world_remove_edit(world, (trl_edit){0}, &error), TRL_ERROR_HANDLE, "no such edit");
    NEAR(world_height(world, 0, 0), 100, 0);
    OK(trl_world_remove_edit(world, again, &error));
    OK(trl_world_remove_edit(world, mound, &error));
    NEAR(world_height(world, 0, 0), middle, 0);
    trl_world_destroy(world);
}

TEST(a_concave_polygon_covers_its_inside_only) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    const double corners[][2] = {{0, 0}, {90, 0}, {90, 30}, {30, 30}, {30, 90}, {0, 90}};
    trl_edit_desc desc = {.struct_size = sizeof desc,
                          .action = TRL_EDIT_RAISE,
                          .shape = TRL_EDIT_POLYGON,
                          .points = corners,
                          .point_count = 6,
                          .height = -2};
    OK(trl_world_add_edit(world, &desc, NULL, &error));
    desc.action = TRL_EDIT_HOLE;
    OK(trl_world_add_edit(world, &desc, NULL, &error));
    for (int x = -9; x < 100; x += 2)
        for (int y = -9; y < 100; y += 2) {
            bool inside = MIN(x, y) > 0 && MIN(x, y) < 30 && MAX(x, y) < 90;
            trl_ground ground;
            OK(trl_world_ground(world, 1, (const double[][2]){{x, y}}, &ground, &error));
            NEAR(ground.height, inside ? -2 : 0, 0);
            assert_int_equal(ground.hole, inside);
        }
    desc.point_count = 2;
    FAILS(trl_world_add_edit(world, &desc, NULL, &error), TRL_ERROR_ARGUMENT, "three or more");
    trl_world_destroy(world);
}

TEST(a_path_climbs_evenly_and_has_no_step_in_a_bend) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_edit_desc desc = {.struct_size = sizeof desc,
                          .shape = TRL_EDIT_PATH,
                          .points = (const double[][2]){{0, 0}, {100, 0}, {100, 100}},
                          .point_count = 3,
                          .heights = (const double[]){10, 20, 30},
                          .radius = 4,
                          .blend = 2};
    OK(trl_world_add_edit(world, &desc, NULL, &error));
    for (int k = 0; k < 90; k++) {
        NEAR(world_height(world, k, 3.9), 10 + k * 0.1, 1e-9);
        NEAR(world_height(world, 100, 100 - k), 30 - k * 0.1, 1e-9);
        NEAR(world_height(world, k, -6), 0, 0);
    }
    for (int k = 0; k < 1000; k++)
        NEAR(world_height(world, 92 + k * 0.01, 3), world_height(world, 92.01 + k * 0.01, 3), 0.01);
    trl_world_destroy(world);
}

TEST(a_radius_is_true_metres_on_an_ellipsoid_and_at_a_pole) {
    const trl_body body = {3e6, 2.6e6};
    trl_world *world = world_of(body, TRL_RELIEF_NONE, NULL, 0);
    for (int lat = -90; lat <= 90; lat += 30) {
        vector centre = world_point(world, lat, 180, 0);
        world_circle(world, TRL_EDIT_RAISE, lat, 180, 100, 5, 0);
        for (int heading = 0; heading < 360; heading += 20) {
            double along[3];
            trl_direction_from_angles(&body, (double[]){lat, 180}, heading, 0, along);
            NEAR(world_clearance(world, add_scaled(centre, vector_of(along), 99.95)), -5, 0.01);
            NEAR(world_clearance(world, add_scaled(centre, vector_of(along), 100.05)), 0, 0.01);
        }
    }
    trl_world_destroy(world);
}

static void raise_by_five(trl_world *world, trl_edit_shape shape, const double (*points)[2],
                          size_t count, double radius) {
    trl_edit_desc desc = {.struct_size = sizeof desc,
                          .action = TRL_EDIT_RAISE,
                          .shape = shape,
                          .points = points,
                          .point_count = count,
                          .radius = radius,
                          .height = 5};
    OK(trl_world_add_edit(world, &desc, NULL, &error));
}

TEST(a_path_half_way_round_a_small_body_is_unbroken_and_of_one_width) {
    trl_world *world = world_of((trl_body){1000, 0}, TRL_RELIEF_NONE, NULL, 0);
    raise_by_five(world, TRL_EDIT_PATH, (const double[][2]){{0, 0}, {0, 60}, {0, 120}, {0, 180}}, 4,
                  20);
    double half_width = 20.0 / 1000 / DEGREE;
    for (int lon = 0; lon <= 180; lon += 5) {
        NEAR(world_height(world, 0, lon), 5, 0);
        NEAR(world_height(world, 0.99 * half_width, lon), 5, 0);
        NEAR(world_height(world, -1.01 * half_width, lon), 0, 0);
        NEAR(world_height(world, 0, 182 + lon * 0.97), 0, 0);
        /* Rays go by the bounds of the ground, so those must have it too. */
        trl_ray ray = {0};
        trl_position_from_place(trl_world_body(world), (double[]){0.5, lon}, 300, ray.origin);
        vector_store(scaled(vector_of(ray.origin), -1), ray.direction);
        trl_hit hit;
        OK(trl_world_raycast(world, 1, &ray, 0, &hit, &error));
        NEAR(hit.distance, 295, 0.01);
    }
    trl_world_destroy(world);
}

TEST(large_circles_and_polygons_follow_a_small_body) {
    trl_world *world = world_of((trl_body){1000, 0}, TRL_RELIEF_NONE, NULL, 0);
    raise_by_five(world, TRL_EDIT_CIRCLE, (const double[][2]){{90, 0}}, 1, 120 * DEGREE * 1000);
    for (int lat = -89; lat < 90; lat += 2)
        NEAR(world_height(world, lat, lat), lat > -30 ? 5 : 0, 0);
    trl_world_destroy(world);

    /* A quarter of the body, with its corners in either order. */
    const double corners[][4][2] = {{{0, 0}, {0, 85}, {0, 170}, {90, 0}},
                                    {{0, 170}, {0, 85}, {0, 0}, {90, 0}}};
    for (size_t k = 0; k < COUNT_OF(corners); k++) {
        world = world_of((trl_body){1000, 900}, TRL_RELIEF_NONE, NULL, 0);
        raise_by_five(world, TRL_EDIT_POLYGON, corners[k], 4, 0);
        for (int lat = -85; lat < 90; lat += 10)
            for (int lon = -175; lon < 180; lon += 10)
                NEAR(world_height(world, lat, lon), lat > 0 && lon > 0 && lon < 170 ? 5 : 0, 0);
        trl_world_destroy(world);
    }
}

TEST(ten_thousand_edits_leave_far_ground_alone) {
    enum { EDITS = 10000 };
    static trl_edit edits[EDITS];
    static double places[EDITS][3];
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_view *view = view_of(world, 0, 0);
    trl_frame far = frame_over(world, 3e5, 3e5, 2, -10);
    view_settle(view, far, NULL);
    uint64_t random = 1;
    for (int k = 0; k < EDITS; k++) {
        places[k][0] = random_between(&random, -2000, 2000),
        places[k][1] = random_between(&random, -2000, 2000);
        places[k][2] = exp(random_between(&random, 0, 5));
        edits[k] =
            world_circle(world, TRL_EDIT_RAISE, places[k][0], places[k][1], places[k][2], 1, 0);
    }
    for (int sample = 0; sample < 300; sample++) {
        double x = random_between(&random, -2500, 2500), y = random_between(&random, -2500, 2500),
               sum = 0;
        for (int k = 0; k < EDITS; k++)
            sum +=
                1 - smoothstep(0, 0.01, hypot(x - places[k][0], y - places[k][1]) - places[k][2]);
        NEAR(world_height(world, x, y), sum, 1e-6);
    }
    NEAR(world_height(world, 3e5, 3e5), 0, 0);
    far.settle = true;
    for (const trl_plan *plan = NULL; !plan || !plan->settled;) {
        plan = view_step(view, &far);
        for (size_t k = 0; k < plan->new_chunk_count; k++)
            CHECK(plan->new_chunks[k].level < 12, "a far chunk of level %u was renewed",
                  plan->new_chunks[k].level);
    }
    for (int k = 0; k < EDITS; k++)
        OK(trl_world_remove_edit(world, edits[k], &error));
    assert_null(world->ground.edits.root);
    trl_view_destroy(view);
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(circles_act_in_order_and_can_be_removed),
        cmocka_unit_test(a_concave_polygon_covers_its_inside_only),
        cmocka_unit_test(a_path_climbs_evenly_and_has_no_step_in_a_bend),
        cmocka_unit_test(a_radius_is_true_metres_on_an_ellipsoid_and_at_a_pole),
        cmocka_unit_test(a_path_half_way_round_a_small_body_is_unbroken_and_of_one_width),
        cmocka_unit_test(large_circles_and_polygons_follow_a_small_body),
        cmocka_unit_test(ten_thousand_edits_leave_far_ground_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
