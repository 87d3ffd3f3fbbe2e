/* A lidar on the CPU, over level ground and cubes, where every range has a formula. */
#include "support/ledger.h"
#include "support/worlds.h"

#define HEIGHT 2.0 /* metres, of the lidar */
#define MOST_POINTS 20000

static trl_lidar_point points[MOST_POINTS];

static trl_camera pose_at(double x, double y, double heading) {
    trl_camera pose = {0};
    trl_camera_place(&pose, &FLAT_BODY, (double[]){x, y}, HEIGHT, heading, 0, 0);
    return pose;
}

static void sweep_with(const trl_world *world, trl_lidar_desc desc, trl_lidar_sweep_desc sweep) {
    desc.struct_size = sizeof desc;
    sweep.struct_size = sizeof sweep;
    trl_camera still = pose_at(0, 0, 0);
    if (!sweep.from)
        sweep.from = &still;
    trl_lidar *lidar;
    OK(trl_lidar_create(world, &desc, &lidar, &error));
    OK(trl_lidar_sweep(lidar, &sweep, points, &error));
    trl_lidar_destroy(lidar);
}

static int make_level_world(void **state) {
    *state = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    return 0;
}

static int destroy_world(void **state) {
    trl_world_destroy(*state);
    return 0;
}

TEST(beams_are_even_and_columns_turn_clockwise_from_the_heading) {
    trl_camera east = pose_at(5, 7, 90);
    sweep_with(
        *state,
        (trl_lidar_desc){.beams = 5, .columns = 12, .elevations = (double[]){-30, 10}, .range = 11},
        (trl_lidar_sweep_desc){.from = &east});
    for (uint32_t k = 0; k < 5 * 12; k++) {
        const trl_lidar_point *p = &points[k];
        assert_int_equal(p->beam, k / 12);
        assert_int_equal(p->column, k % 12);
        assert_int_equal(p->layer, TRL_NO_LAYER);
        /* The third beam meets the ground at 11.5 m. */
        assert_int_equal(p->class_number == TRL_CLASS_SKY, p->beam >= 2);
        assert_int_equal(!!isnan(p->range), p->beam >= 2);
        if (p->beam >= 2)
            continue;
        double down = (30 - 10 * p->beam) * DEGREE;
        double heading = (90 + 30 * p->column) * DEGREE;
        NEAR(p->range, HEIGHT / sin(down), 1e-3);
        NEAR(p->position[0], 5 + HEIGHT / tan(down) * sin(heading), 1e-3);
        NEAR(p->position[1], 7 + HEIGHT / tan(down) * cos(heading), 1e-3);
        NEAR(p->intensity / points[0].intensity, sin(down) / sin(30 * DEGREE), 1e-4);
    }
}

TEST(each_column_leaves_from_where_the_lidar_is_by_then) {
    const double ahead_and_down[4][2] = {{0, -45}, {0, -45}, {0, -45}, {0, -45}};
    trl_camera from = pose_at(0, 0, 350);
    trl_camera to = pose_at(8, -4, 70);
    sweep_with(*state, (trl_lidar_desc){.directions = ahead_and_down, .direction_count = 4},
               (trl_lidar_sweep_desc){.from = &from, .to = &to, .duration = 0.1});
    for (int k = 0; k < 4; k++) {
        double heading = (350 + 20 * k) * DEGREE;
        NEAR(points[k].position[0], 2 * k + HEIGHT * sin(heading), 1e-3);
        NEAR(points[k].position[1], -k + HEIGHT * cos(heading), 1e-3);
        NEAR(points[k].time, 0.025 * k, 1e-7);
    }
}

TEST(noise_and_drop_outs_have_their_sizes_and_follow_the_seed) {
    trl_lidar_desc desc = {.beams = 1,
                           .columns = MOST_POINTS,
                           .elevations = (double[]){-30, -30},
                           .noise = 0.05,
                           .drop_out = 0.2};
    sweep_with(*state, desc, (trl_lidar_sweep_desc){0});
    double returns = 0, sum = 0, squares = 0;
    for (size_t k = 0; k < MOST_POINTS; k++) {
        if (isnan(points[k].range))
            continue;
        returns++;
        sum += points[k].range - 2 * HEIGHT;
        squares += square(points[k].range - 2 * HEIGHT);
        NEAR(points[k].position[2], HEIGHT - points[k].range / 2, 1e-9);
    }
    NEAR(returns / MOST_POINTS, 0.8, 0.01);
    NEAR(sum / returns, 0, 0.002);
    NEAR(sqrt(squares / returns), 0.05, 0.001);

    desc.columns = 1;
    desc.drop_out = 0;
    double ranges[4];
    for (int k = 0; k < 4; k++) {
        desc.seed = k == 2;
        sweep_with(*state, desc, (trl_lidar_sweep_desc){.number = k == 3});
        ranges[k] = points[0].range;
    }
    assert_true(ranges[1] == ranges[0] && ranges[2] != ranges[0] && ranges[3] != ranges[0]);
}

TEST(points_are_labelled_and_a_filter_chooses_what_is_hit) {
    trl_world *world = *state;
    trl_layer layer;
    trl_transform cubes[2] = {trl_transform_from_place(&FLAT_BODY, (double[]){0, -20}, 0, 0, 4),
                              trl_transform_from_place(&FLAT_BODY, (double[]){0, 12}, 0, 0, 4)};
    OK(trl_world_add_movers(world, world_cube(world), 0, &layer, &error));
    OK(trl_world_set_movers(world, layer, 2, cubes, NULL, &error));
    OK(trl_world_set_class(world, layer, "crate", &error));
    trl_lidar_desc desc = {.directions = (const double[][2]){{0, 0}}, .direction_count = 1};
    sweep_with(world, desc, (trl_lidar_sweep_desc){0});
    NEAR(points[0].range, 10, 1e-5);
    assert_int_equal(points[0].layer, layer);
    assert_int_equal(points[0].id, 1);
    assert_string_equal(trl_world_class_name(world, points[0].class_number), "crate");

    desc.filter = &(trl_filter)TRL_INIT(trl_filter);
    sweep_with(world, desc, (trl_lidar_sweep_desc){0});
    assert_true(isnan(points[0].range));
    OK(trl_world_remove_layer(world, layer, &error));
}

static trl_status try_desc(const trl_world *world, trl_lidar_desc desc, trl_error *error) {
    desc.struct_size = sizeof desc;
    trl_lidar *lidar = NULL;
    trl_status status = trl_lidar_create(world, &desc, &lidar, error);
    trl_lidar_destroy(lidar);
    return status;
}

TEST(what_makes_no_sense_is_refused) {
    const double bad[2][2] = {{0, 0}, {0, 91}};
    const struct {
        trl_lidar_desc desc;
        trl_status status;
        const char *words;
    } cases[] = {
        {{.beams = TRL_MAX_LIDAR_BEAMS + 1, .columns = 1}, TRL_ERROR_LIMIT, "16384 beams"},
        {{.columns = UINT32_MAX}, TRL_ERROR_LIMIT, "rays in all"},
        {{.range = INFINITY}, TRL_ERROR_LIMIT, "range"},
        {{.noise = NAN}, TRL_ERROR_ARGUMENT, "noise"},
        {{.drop_out = 1.5}, TRL_ERROR_ARGUMENT, "drop_out"},
        {{.elevations = bad[1]}, TRL_ERROR_ARGUMENT, "elevations"},
        {{.directions = bad, .direction_count = 2}, TRL_ERROR_ARGUMENT, "direction 1 "},
        {{.directions = bad, .direction_count = 1, .beams = 2}, TRL_ERROR_ARGUMENT, "not both"},
        {{.directions = bad}, TRL_ERROR_ARGUMENT, "empty"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        FAILS(try_desc(*state, cases[k].desc, &error), cases[k].status, cases[k].words);

    trl_lidar *lidar;
    OK(trl_lidar_create(*state, NULL, &lidar, &error));
    trl_lidar_sweep_desc sweep = TRL_INIT(trl_lidar_sweep_desc);
    FAILS(trl_lidar_sweep(lidar, &sweep, points, &error), TRL_ERROR_ARGUMENT, "no pose");
    trl_lidar_destroy(lidar);
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    ledger counted = {0};
    trl_host host = ledger_host(&counted);
    trl_world_desc desc = {.struct_size = sizeof desc, .host = &host, .threads = 1};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    trl_status status = TRL_ERROR_MEMORY;
    for (long skipped = 1; status == TRL_ERROR_MEMORY; skipped++) {
        long blocks = counted.blocks;
        counted.fail_at = counted.calls + skipped;
        status = try_desc(world, (trl_lidar_desc){0}, NULL);
        assert_int_equal(counted.blocks, blocks);
        assert_true(skipped > 1 || status == TRL_ERROR_MEMORY);
    }
    assert_int_equal(status, TRL_OK);
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(beams_are_even_and_columns_turn_clockwise_from_the_heading),
        cmocka_unit_test(each_column_leaves_from_where_the_lidar_is_by_then),
        cmocka_unit_test(noise_and_drop_outs_have_their_sizes_and_follow_the_seed),
        cmocka_unit_test(points_are_labelled_and_a_filter_chooses_what_is_hit),
        cmocka_unit_test(what_makes_no_sense_is_refused),
        cmocka_unit_test(every_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, make_level_world, destroy_world);
}
