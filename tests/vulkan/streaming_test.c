/* Frames drawn while data loads, and within a cap on memory. */
#include "support/pictures.h"

#define CORNER_LATITUDE 58.282525588

static double cliff(double lon, double lat) {
    return lat - CORNER_LATITUDE > (lon - 90) * 0.3 ? 1000 : 0;
}

TEST(a_cliff_across_a_five_way_corner_never_shows_sky_through_it) {
    formula f = formula_around(cliff, 90, CORNER_LATITUDE, 1024, 0.0005);
    trl_world *world = formula_world(EARTH_BODY, &f);
    trl_renderer *renderer = renderer_of(world, (trl_renderer_desc){.chunks_per_update = 20});
    size_t loading = 0;
    for (int step = 0; step < 90; step++) {
        trl_frame frame =
            shot_of(world, 160, 90, (double[]){CORNER_LATITUDE - 0.03, 89.97 + step * 0.0007}, 1500,
                    step - 45, -15);
        frame.settle = false;
        const trl_picture *p = draw(renderer, frame);
        loading += !p->settled;
        for (size_t k = p->width; k < pixel_count(p); k++)
            CHECK(p->ids[3 * k] != TRL_ID_SKY || p->ids[3 * (k - p->width)] == TRL_ID_SKY,
                  "frame %d has sky under ground at pixel %zu", step, k);
        assert_true(count_ids(p, TRL_ID_GROUND) > pixel_count(p) / 3);
        world_finish_jobs(world);
    }
    assert_true(loading > 20);
    finish(renderer, world);
}

static double hills(double lon, double lat) {
    return 800 * sin(lon * 2) * cos(lat * 3) * cos(lat * DEGREE);
}

TEST(after_jumping_to_the_antipode_a_settled_frame_equals_a_fresh_one) {
    formula f = formula_global(hills, 512);
    trl_world *world = formula_world(EARTH_BODY, &f);
    trl_renderer *used = renderer_of(world, COMPUTE), *fresh = renderer_of(world, COMPUTE);
    trl_frame frames[2] = {shot_of(world, 96, 54, (double[]){40, 20}, 300, 0, -40),
                           shot_of(world, 96, 54, (double[]){-40, -160}, 300, 0, -40)};
    for (int jump = 0; jump < 100; jump++) {
        trl_frame frame = frames[jump % 2];
        frame.settle = false;
        assert_int_equal(count_ids(draw(used, frame), TRL_ID_SKY), 0);
    }
    assert_true(identical(draw(used, frames[0]), draw(fresh, frames[0])));
    const trl_picture *again = draw(used, frames[0]);
    assert_int_equal(again->chunks_realized, 0);
    assert_int_equal(again->uploaded_bytes, 0);

    /* This one is destroyed in mid-load, with a frame in flight. */
    frames[1].settle = false;
    OK(trl_renderer_submit(fresh, &frames[1], NULL, &error));
    finish(fresh, NULL);
    finish(used, world);
    assert_int_equal(f.releases, 1);
}

/* Every pose is planned and uploaded for; at this size, drawing them costs little. */
static void wander(trl_world *world, uint64_t cap, int poses, double reach) {
    trl_renderer *renderer = renderer_of(world, (trl_renderer_desc){.memory = cap});
    uint64_t random = 3, most[2] = {0}, realized = 0;
    for (int pose = 0; pose < poses; pose++) {
        double at[2] = {40 + reach * random_unit(&random), 20 + reach * random_unit(&random)};
        trl_frame frame = shot_of(world, 8, 8, at, exp(random_between(&random, 1, 7)),
                                  random_between(&random, 0, 360), random_between(&random, -90, 0));
        frame.settle = false;
        frame.camera.fx = frame.camera.fy = 60;
        const trl_picture *p = draw(renderer, frame);
        assert_true(p->gpu_memory_bytes <= cap);
        most[2 * pose >= poses] = MAX(most[2 * pose >= poses], p->gpu_memory_bytes);
        realized += p->chunks_realized;
        world_finish_jobs(world);
    }
    CHECK(realized > 4000, "only %llu chunks were made, too few to fill the cache",
          (unsigned long long)realized);
    CHECK(most[1] <= most[0] + most[0] / 20, "memory grew from %llu to %llu",
          (unsigned long long)most[0], (unsigned long long)most[1]);
    finish(renderer, world);
}

TEST(memory_levels_off_over_thousands_of_poses) {
    formula f = formula_global(hills, 512);
    wander(formula_world(EARTH_BODY, &f), 256 * MEBIBYTE, 2000, 30);
}

TEST(memory_levels_off_over_thousands_of_poses_in_a_forest) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    trl_model tree;
    OK(trl_world_add_builtin_model(
        world, &(trl_builtin_desc){.struct_size = sizeof(trl_builtin_desc), .name = "conifer"},
        &tree, &error));
    OK(trl_world_add_scatter(world,
                             &(trl_scatter_desc){.struct_size = sizeof(trl_scatter_desc),
                                                 .models = &tree,
                                                 .model_count = 1,
                                                 .per_km2 = 4000,
                                                 .cull_distance = 900},
                             NULL, &error));
    wander(world, 256 * MEBIBYTE, 2000, 0.03);
}

TEST(a_frame_that_does_not_fit_is_tiled_or_streams_coarser) {
    formula f = formula_global(hills, 2048);
    trl_world *world = formula_world(EARTH_BODY, &f);
    trl_frame frame = shot_of(world, 320, 180, (double[]){40, 20}, 2000, 0, -10);
    frame.pixel_error = 0.1;
    trl_renderer *small = renderer_of(world, (trl_renderer_desc){.memory = 16 * MEBIBYTE});
    trl_renderer *unlimited = renderer_of(world, COMPUTE);
    const trl_picture *p = draw(small, frame);
    assert_true(p->tiles > 1 && p->gpu_memory_bytes <= 16 * MEBIBYTE);
    assert_true(agreement(p, draw(unlimited, frame)) > 0.999);

    frame.settle = false;
    for (int k = 0; k < 60; k++) {
        p = draw(small, frame);
        assert_true(p->gpu_memory_bytes <= 16 * MEBIBYTE);
        world_finish_jobs(world);
    }
    assert_true(p->coarsening > 1 && !p->settled);
    finish(unlimited, NULL);
    finish(small, world);
}

/* The mebibytes that it asks for, or 0 if it fits. */
static uint64_t asked_for(trl_world *world, uint64_t mebibytes, const trl_frame *frame) {
    trl_renderer *renderer =
        renderer_of(world, (trl_renderer_desc){.memory = mebibytes * MEBIBYTE});
    const trl_picture *p;
    trl_error error = {0};
    trl_status status = trl_renderer_render(renderer, frame, NULL, &p, &error);
    const char *said = strstr(error.message, "needs ");
    CHECK(status == TRL_OK || (status == TRL_ERROR_BUDGET && said), "%s", error.message);
    finish(renderer, NULL);
    return status == TRL_OK ? 0 : strtoull(said + strlen("needs "), NULL, 10);
}

TEST(the_memory_that_a_forest_asks_for_is_enough_however_little_it_had) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    world_scatter_cubes(world, 150000, 1000);
    trl_frame frame = shot_of(world, 64, 36, (double[]){0, 0}, 20, 0, -5);
    /* Too little even for the smallest pool, and then too little for tiles. */
    const uint64_t caps[] = {1, 12};
    for (size_t k = 0; k < COUNT_OF(caps); k++) {
        uint64_t needed = asked_for(world, caps[k], &frame);
        assert_true(needed > caps[k]);
        assert_int_equal(asked_for(world, needed, &frame), 0);
        assert_int_not_equal(asked_for(world, needed / 6, &frame), 0);
    }
    finish(NULL, world);
}

TEST(frames_in_flight_equal_frames_drawn_one_at_a_time) {
    formula f = formula_global(hills, 512);
    trl_world *world = formula_world(EARTH_BODY, &f);
    trl_renderer *overlapped = renderer_of(world, COMPUTE), *single = renderer_of(world, COMPUTE);
    trl_frame frames[TRL_FRAMES_IN_FLIGHT];
    for (uint32_t k = 0; k < TRL_FRAMES_IN_FLIGHT; k++) {
        frames[k] = shot_of(world, k == 1 ? 1 : 64 + k, k == 1 ? 1 : 40, (double[]){40, 20.0 + k},
                            5000, 0, -20);
        OK(trl_renderer_submit(overlapped, &frames[k],
                               &(trl_draw){.struct_size = sizeof(trl_draw), .outputs = ALL_OUTPUTS},
                               &error));
    }
    FAILS(trl_renderer_submit(overlapped, frames, NULL, &error), TRL_ERROR_ARGUMENT, "in flight");
    for (int k = 0; k < TRL_FRAMES_IN_FLIGHT; k++) {
        const trl_picture *p;
        OK(trl_renderer_receive(overlapped, &p, &error));
        assert_true(identical(p, draw(single, frames[k])));
    }
    frames[0].camera.width = 0;
    FAILS(trl_renderer_submit(overlapped, frames, NULL, &error), TRL_ERROR_ARGUMENT, "no pixels");
    assert_true(identical(draw(overlapped, frames[2]), draw(single, frames[2])));
    finish(single, NULL), finish(overlapped, world);
}

TEST(motion_follows_the_last_frame_but_not_its_jitter_nor_into_a_settled_frame) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_draw moving = {.struct_size = sizeof moving, .outputs = TRL_OUTPUT_MOTION};
    /* Straight down from 100 m, and a metre further east each frame. */
    for (int step = 0; step < 3; step++) {
        trl_frame frame = shot_of(world, 32, 18, (double[]){step, 0}, 100, 0, -90);
        frame.settle = step != 1, frame.camera.cx += 0.3 * step;
        const trl_picture *p;
        OK(trl_renderer_render(renderer, &frame, &moving, &p, &error));
        for (size_t k = 0; k < pixel_count(p); k++) {
            NEAR(p->motion[2 * k], step == 1 ? frame.camera.fx / 100 : 0, 1e-4);
            NEAR(p->motion[2 * k + 1], 0, 1e-4);
        }
    }
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cliff_across_a_five_way_corner_never_shows_sky_through_it),
        cmocka_unit_test(after_jumping_to_the_antipode_a_settled_frame_equals_a_fresh_one),
        cmocka_unit_test(memory_levels_off_over_thousands_of_poses),
        cmocka_unit_test(memory_levels_off_over_thousands_of_poses_in_a_forest),
        cmocka_unit_test(a_frame_that_does_not_fit_is_tiled_or_streams_coarser),
        cmocka_unit_test(motion_follows_the_last_frame_but_not_its_jitter_nor_into_a_settled_frame),
        cmocka_unit_test(the_memory_that_a_forest_asks_for_is_enough_however_little_it_had),
        cmocka_unit_test(frames_in_flight_equal_frames_drawn_one_at_a_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
