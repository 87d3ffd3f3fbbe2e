/* Many cameras in one call. */
#include "support/stand_in.h"
#include "vulkan/renderer.h"

#define CAMERAS 10

static const trl_draw everything = {.struct_size = sizeof(trl_draw), .outputs = ALL_OUTPUTS};

static double hills(double lon, double lat) {
    return 60 * sin(lon * 900) * cos(lat * 700);
}

/* Hills with shadows and air, under cubes that can be seen for 150 m. */
static trl_world *strewn_world(formula *f) {
    *f = formula_around(hills, 20, 40, 256, 0.0004);
    trl_world *world = formula_world(EARTH_BODY, f);
    set_effects(world, true, false, true);
    world_scatter_cubes(world, 40000, 150);
    return world;
}

static void scatter_cameras(const trl_world *world, uint64_t random, trl_frame frames[CAMERAS]) {
    for (size_t k = 0; k < CAMERAS; k++) {
        double at[2] = {40 + random_between(&random, -0.01, 0.01),
                        20 + random_between(&random, -0.01, 0.01)};
        double above = random_between(&random, 3, 40);
        double heading = random_between(&random, 0, 360);
        frames[k] = shot_of(world, 40, 32, at, above, heading, -25);
        set_sun(&frames[k], world, at, 250, 20);
    }
}

static void check_each_alone(trl_world *world, trl_renderer_desc desc,
                             const trl_frame frames[CAMERAS],
                             const trl_picture *const pictures[CAMERAS]) {
    trl_renderer *alone = renderer_of(world, desc);
    uint64_t instances = 0;
    for (size_t k = CAMERAS; k--;) {
        CHECK(identical(pictures[k], draw(alone, frames[k])), "camera %zu differs", k);
        assert_true(pictures[k]->settled);
        instances += pictures[k]->instances_drawn;
    }
    assert_true(instances > 100);
    finish(alone, NULL);
}

/* Otherwise the cameras took turns, as they do after any failure. */
static bool were_side_by_side(const trl_renderer *renderer) {
    bool all = true;
    for (size_t k = 0; k < CAMERAS; k++)
        all &= renderer->group.frames.items[k].drawn_in != &renderer->own;
    return all;
}

TEST(each_camera_equals_itself_alone_whatever_its_size_and_lens) {
    formula f;
    trl_world *world = strewn_world(&f);
    const trl_renderer_desc descs[] = {COMPUTE, {.memory = 64 * MEBIBYTE}};
    for (size_t way = 0; way < COUNT_OF(descs); way++) {
        trl_renderer *renderer = renderer_of(world, descs[way]);
        trl_frame frames[CAMERAS];
        const trl_picture *pictures[CAMERAS];
        scatter_cameras(world, way + 1, frames);
        frames[2].camera.width = 64;
        frames[5].lens.kind = TRL_LENS_FISHEYE;
        frames[7].window = (trl_rectangle){8, 8, 16, 16};
        /* A narrow lens, beside another camera whose scatter it must not take. */
        frames[8] = frames[1];
        frames[8].camera.fx *= 3;
        frames[8].camera.fy *= 3;
        OK(trl_renderer_render_many(renderer, CAMERAS, frames, &everything, pictures, &error));
        assert_true(were_side_by_side(renderer) == !descs[way].memory);
        check_each_alone(world, descs[way], frames, pictures);

        /* They move, and trade places, so that each finds another's buffers. */
        for (size_t k = 0; k < CAMERAS; k++)
            frames[k].camera.position[2] += 4;
        for (size_t k = 0; k < CAMERAS / 2; k++) {
            trl_frame other = frames[CAMERAS - 1 - k];
            frames[CAMERAS - 1 - k] = frames[k];
            frames[k] = other;
        }
        OK(trl_renderer_render_many(renderer, CAMERAS, frames, &everything, pictures, &error));
        check_each_alone(world, descs[way], frames, pictures);
        finish(renderer, NULL);
    }
    finish(NULL, world);
}

TEST(cameras_that_come_back_load_nothing_and_share_one_submission) {
    formula f;
    trl_world *world = strewn_world(&f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frames[CAMERAS];
    const trl_picture *pictures[CAMERAS];
    scatter_cameras(world, 3, frames);
    for (size_t k = 0; k < CAMERAS; k++)
        frames[k].pixel_error = 0.25;
    for (int round = 0; round < 2; round++)
        OK(trl_renderer_render_many(renderer, CAMERAS, frames, NULL, pictures, &error));

    uint64_t submissions = renderer->gpu.commands.serial;
    uint64_t keys = world->props.next_key;
    uint64_t heap_top = renderer->caches.instances.heap.top;
    OK(trl_renderer_render_many(renderer, CAMERAS, frames, NULL, pictures, &error));
    assert_int_equal(renderer->gpu.commands.serial, submissions + 1);
    assert_true(were_side_by_side(renderer));
    assert_int_equal(world->props.next_key, keys); /* which each fill of a cell would take */
    assert_int_equal(renderer->caches.instances.heap.top, heap_top);
    assert_int_equal(renderer->caches.instances.heap.copies.count, 0);
    for (size_t k = 0; k < CAMERAS; k++)
        assert_int_equal(pictures[k]->chunks_realized, 0);
    finish(renderer, world);
}

TEST(more_cameras_than_are_planned_at_once_keep_their_order_and_their_samples) {
    enum { MANY = MOST_CAMERAS_AT_ONCE + 3 };
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frames[MANY];
    const trl_picture *pictures[MANY];
    for (size_t k = 0; k < MANY; k++)
        frames[k] = shot_of(world, 8, 8, (double[]){0, 0}, 100 + (double)k, 0, -90);
    trl_draw twice = {.struct_size = sizeof twice, .outputs = ALL_OUTPUTS, .samples = 2};
    OK(trl_renderer_render_many(renderer, MANY, frames, &twice, pictures, &error));
    assert_true(were_side_by_side(renderer));
    for (size_t k = 0; k < MANY; k++)
        NEAR(pictures[k]->depth[0], 100 + (double)k, 0.01);
    trl_picture *kept = keep(pictures[5]);
    const trl_picture *alone;
    OK(trl_renderer_render(renderer, &frames[5], &twice, &alone, &error));
    assert_true(identical(kept, alone));
    free(kept);
    finish(renderer, world);
}

/* Each try fails one call later than the last, and then the cameras take turns. */
TEST(cameras_that_run_out_of_memory_side_by_side_are_drawn_in_turn) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frames[2];
    const trl_picture *pictures[2];
    for (size_t k = 0; k < 2; k++)
        frames[k] = shot_of(world, 8, 8, (double[]){0, 0}, 100 + 50 * (double)k, 0, -60);
    trl_picture *wanted = keep(draw(renderer, frames[1]));
    watch_functions(&renderer->gpu.device.vk);
    watch.failure = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    int rescued = 0;
    for (int call = 1; call < 100; call += 3) {
        side_by_side_trim(renderer, 0);
        watch.countdown = call;
        trl_status status =
            trl_renderer_render_many(renderer, 2, frames, &everything, pictures, NULL);
        rescued += status == TRL_OK && watch.countdown <= 0;
        watch.countdown = 0;
        CHECK(status == TRL_ERROR_MEMORY || identical(pictures[1], wanted), "after call %d", call);
        gpu_wait_idle(&renderer->gpu);
    }
    assert_true(rescued > 10);
    free(wanted);
    finish(renderer, world);
}

TEST(each_camera_has_its_own_previous_one) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frames[CAMERAS];
    trl_camera previous[CAMERAS];
    const trl_picture *pictures[CAMERAS];
    /* Straight down from 100 m; camera k has come k metres east. */
    for (size_t k = 0; k < CAMERAS; k++) {
        frames[k] = shot_of(world, 16, 16, (double[]){0, 0}, 100, 0, -90);
        frames[k].settle = false;
        previous[k] = shot_of(world, 16, 16, (double[]){-(double)k, 0}, 100, 0, -90).camera;
    }
    trl_draw moving = {
        .struct_size = sizeof moving, .outputs = TRL_OUTPUT_MOTION, .previous = previous};
    OK(trl_renderer_render_many(renderer, CAMERAS, frames, &moving, pictures, &error));
    for (size_t k = 0; k < CAMERAS; k++) {
        assert_true(pictures[k]->settled);
        NEAR(pictures[k]->motion[0], (double)k * frames[k].camera.fx / 100, 1e-4);
    }
    finish(renderer, world);
}

TEST(a_camera_that_fails_is_named_and_spoils_no_later_call) {
    formula f;
    trl_world *world = strewn_world(&f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frames[CAMERAS];
    const trl_picture *pictures[CAMERAS];
    scatter_cameras(world, 4, frames);
    FAILS(trl_renderer_render_many(renderer, TRL_MAX_CAMERAS + 1, frames, NULL, pictures, &error),
          TRL_ERROR_LIMIT, "1024");
    OK(trl_renderer_render_many(renderer, 0, NULL, NULL, NULL, &error));
    frames[3].camera.width = 0;
    FAILS(trl_renderer_render_many(renderer, CAMERAS, frames, NULL, pictures, &error),
          TRL_ERROR_ARGUMENT, "camera 3: ");
    frames[3].camera.width = 40;

    /* This one is found only once they are planned. */
    frames[6].pixel_error = -1;
    FAILS(trl_renderer_render_many(renderer, CAMERAS, frames, NULL, pictures, &error),
          TRL_ERROR_ARGUMENT, "camera 6: ");
    frames[6].pixel_error = 1;
    OK(trl_renderer_render_many(renderer, CAMERAS, frames, &everything, pictures, &error));
    check_each_alone(world, COMPUTE, frames, pictures);

    OK(trl_renderer_submit(renderer, frames, NULL, &error));
    FAILS(trl_renderer_render_many(renderer, CAMERAS, frames, NULL, pictures, &error),
          TRL_ERROR_ARGUMENT, "in flight");
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_camera_equals_itself_alone_whatever_its_size_and_lens),
        cmocka_unit_test(cameras_that_come_back_load_nothing_and_share_one_submission),
        cmocka_unit_test(more_cameras_than_are_planned_at_once_keep_their_order_and_their_samples),
        cmocka_unit_test(cameras_that_run_out_of_memory_side_by_side_are_drawn_in_turn),
        cmocka_unit_test(each_camera_has_its_own_previous_one),
        cmocka_unit_test(a_camera_that_fails_is_named_and_spoils_no_later_call)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
