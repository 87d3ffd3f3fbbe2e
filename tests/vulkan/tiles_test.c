/* Settled frames that are too large to draw at once. Each is judged against the same frame from a
 * renderer with room for it. */
#include "support/pictures.h"
#include "vulkan/renderer.h"

#define EVERY_OUTPUT (ALL_OUTPUTS | TRL_OUTPUT_MOTION | TRL_OUTPUT_SUNLIT | TRL_OUTPUT_NORMALS)
/* A tile's principal point rounds differently, which moves an edge past a pixel's centre at times.
 */
#define TRACE 0.001

static const trl_draw everything = {.struct_size = sizeof everything, .outputs = EVERY_OUTPUT};

static double hills(double x, double y) {
    return 30 * sin(x / 70) * cos(y / 90) + 2 * sin(x / 5 + y / 7);
}

static trl_world *hills_with_cubes(formula *f, double per_km2) {
    *f = formula_around(hills, 0, 0, 512, 4);
    trl_world *world = formula_world(FLAT_BODY, f);
    trl_model cube = world_cube(world);
    trl_scatter_desc scatter = {.struct_size = sizeof scatter,
                                .models = &cube,
                                .model_count = 1,
                                .per_km2 = per_km2,
                                .cull_distance = 300};
    OK(trl_world_add_scatter(world, &scatter, NULL, &error));
    return world;
}

static trl_frame over_hills(const trl_world *world, uint32_t width, uint32_t height) {
    return shot_of(world, width, height, (double[]){0, 0}, 12, 20, -12);
}

static const trl_picture *render(trl_renderer *renderer, const trl_frame *frame,
                                 const trl_draw *how) {
    const trl_picture *picture;
    OK(trl_renderer_render(renderer, frame, how, &picture, &error));
    return picture;
}

static bool floats_differ(const float *a, const float *b, size_t count, size_t pixel,
                          float tolerance) {
    for (size_t k = count * pixel; a && k < count * (pixel + 1); k++)
        if (isnan(a[k]) != isnan(b[k]) || fabsf(a[k] - b[k]) > tolerance)
            return true;
    return false;
}

static bool pixels_differ(const trl_picture *a, const trl_picture *b, size_t k) {
    for (size_t channel = 4 * k; channel < 4 * k + 4; channel++)
        if (abs(a->colour[channel] - b->colour[channel]) > 2)
            return true;
    return memcmp(a->ids + 3 * k, b->ids + 3 * k, 3 * sizeof *a->ids) != 0 ||
           floats_differ(a->depth, b->depth, 1, k, 1e-3f * a->depth[k]) ||
           floats_differ(a->radiance, b->radiance, 3, k, 0.01f) ||
           floats_differ(a->motion, b->motion, 2, k, 0.01f) ||
           floats_differ(a->sunlit, b->sunlit, 1, k, 0.05f) ||
           floats_differ(a->normals, b->normals, 3, k, 0.02f);
}

/* A seam would be a whole row or column of a tile, so none may have more than a few. */
static void check_same(const trl_picture *tiled, const trl_picture *whole) {
    enum { FEW = 4 };
    CHECK(tiled->tiles > 1 && whole->tiles == 1, "%u and %u tiles", tiled->tiles, whole->tiles);
    assert_true(tiled->settled && !tiled->overflowed);
    assert_int_equal(tiled->width, whole->width);
    assert_int_equal(tiled->height, whole->height);
    size_t different = 0;
    for (size_t k = 0; k < pixel_count(whole); k++) {
        different += pixels_differ(tiled, whole, k);
        const size_t steps[] = {1, whole->width};
        for (size_t way = 0; way < COUNT_OF(steps); way++) {
            size_t run = 0;
            while (run <= FEW && k + run * steps[way] < pixel_count(whole) &&
                   pixels_differ(tiled, whole, k + run * steps[way]))
                run++;
            CHECK(run <= FEW, "a line differs from %zu, %zu", k % whole->width, k / whole->width);
        }
    }
    CHECK((double)different <= TRACE * (double)pixel_count(whole), "%zu pixels differ", different);
}

TEST(tiles_join_into_the_whole_picture_on_both_rasterisers) {
    formula f;
    trl_world *world = hills_with_cubes(&f, 5000);
    trl_frame frame = over_hills(world, 331, 187);
    frame.pixel_error = 0.15;
    trl_camera before = frame.camera;
    before.position[0] -= 1;
    trl_draw how = everything;
    how.previous = &before;
    how.samples = 2;
    const trl_renderer_desc kinds[] = {COMPUTE, HARDWARE};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        trl_renderer_desc capped = kinds[k];
        capped.memory = 44 * MEBIBYTE;
        trl_renderer *small = renderer_of(world, capped);
        trl_renderer *large = renderer_of(world, kinds[k]);
        const trl_picture *tiled = render(small, &frame, &how);
        const trl_picture *whole = render(large, &frame, &how);
        check_same(tiled, whole);
        assert_true(count_ids(whole, TRL_ID_FIRST_LAYER) > pixel_count(whole) / 100);
        assert_true(tiled->gpu_memory_bytes <= capped.memory);
        assert_true(tiled->chunks >= whole->chunks);
        assert_int_equal(tiled->deepest_level, whole->deepest_level);
        CHECK(tiled->chunks_realized < 2 * whole->chunks_realized, "%u chunks were made for %u",
              tiled->chunks_realized, whole->chunks_realized);
        finish(small, NULL);
        finish(large, NULL);
    }
    finish(NULL, world);
}

TEST(a_window_an_observer_and_other_lenses_can_be_tiled) {
    formula f;
    trl_world *world = hills_with_cubes(&f, 5000);
    trl_renderer *small = renderer_of(world, (trl_renderer_desc){.memory = 52 * MEBIBYTE});
    trl_renderer *large = renderer_of(world, COMPUTE);
    trl_frame frame = over_hills(world, 400, 300);
    frame.pixel_error = 0.15;
    frame.window = (trl_rectangle){101, 63, 201, 133};
    frame.preload = &frame.camera;
    check_same(render(small, &frame, &everything), render(large, &frame, &everything));

    frame = over_hills(world, 64, 36);
    trl_camera observer = shot_of(world, 900, 700, (double[]){-40, -40}, 90, 40, -30).camera;
    trl_draw observed = everything;
    observed.observer = &observer;
    check_same(render(small, &frame, &observed), render(large, &frame, &observed));

    frame = over_hills(world, 256, 128);
    frame.pixel_error = 0.1;
    frame.lens.kind = TRL_LENS_PANORAMA;
    trl_camera_panorama(&frame.camera, 256, 128);
    check_same(render(small, &frame, &everything), render(large, &frame, &everything));
    finish(small, NULL);
    finish(large, world);
}

TEST(a_device_with_little_memory_or_small_buffers_draws_in_tiles) {
    formula f = formula_around(hills, 0, 0, 512, 4);
    trl_world *world = formula_world(FLAT_BODY, &f);
    trl_frame frame = over_hills(world, 240, 135);
    frame.pixel_error = 0.1;
    trl_renderer *large = renderer_of(world, COMPUTE);
    const trl_picture *whole = render(large, &frame, &everything);

    trl_renderer *small = renderer_of(world, COMPUTE);
    small->gpu.device.info.memory_bytes = 52 * MEBIBYTE;
    const trl_picture *tiled = render(small, &frame, &everything);
    check_same(tiled, whole);
    assert_true(tiled->gpu_memory_bytes <= 52 * MEBIBYTE);
    finish(small, NULL);

    small = renderer_of(world, COMPUTE);
    small->gpu.device.largest_buffer = 30 * MEBIBYTE;
    check_same(render(small, &frame, &everything), whole);
    finish(small, NULL);
    finish(large, world);
}

TEST(the_longest_row_and_column_are_tiled_where_images_are_smaller) {
    formula f = formula_around(hills, 0, 0, 512, 4);
    trl_world *world = formula_world(FLAT_BODY, &f);
    trl_renderer *large = renderer_of(world, HARDWARE);
    trl_renderer *small = renderer_of(world, HARDWARE);
    small->gpu.device.limits.maxImageDimension2D = 4096;
    for (int upright = 0; upright < 2; upright++) {
        trl_frame frame = upright ? over_hills(world, 1, TRL_MAX_IMAGE_SIDE)
                                  : over_hills(world, TRL_MAX_IMAGE_SIDE, 1);
        frame.camera.fx = TRL_MAX_IMAGE_SIDE;
        frame.camera.fy = TRL_MAX_IMAGE_SIDE;
        frame.pixel_error = 8;
        const trl_picture *tiled = draw(small, frame);
        assert_int_equal(tiled->tiles, 4);
        assert_true(count_ids(tiled, TRL_ID_GROUND) > TRL_MAX_IMAGE_SIDE / 2);
        assert_true(agreement(tiled, draw(large, frame)) > 1 - TRACE);
    }
    finish(small, NULL);
    finish(large, world);
}

TEST(tiled_frames_can_be_in_flight_and_do_not_depend_on_those_before) {
    formula f = formula_around(hills, 0, 0, 512, 4);
    trl_world *world = formula_world(FLAT_BODY, &f);
    const trl_renderer_desc capped = {.memory = 40 * MEBIBYTE};
    trl_renderer *overlapped = renderer_of(world, capped);
    trl_frame frames[TRL_FRAMES_IN_FLIGHT] = {
        over_hills(world, 200, 100), over_hills(world, 40, 30), over_hills(world, 160, 120)};
    for (size_t k = 0; k < COUNT_OF(frames); k++) {
        frames[k].pixel_error = k == 1 ? 1 : 0.12;
        OK(trl_renderer_submit(overlapped, &frames[k], &everything, &error));
    }
    for (size_t k = 0; k < COUNT_OF(frames); k++) {
        const trl_picture *p;
        OK(trl_renderer_receive(overlapped, &p, &error));
        trl_renderer *fresh = renderer_of(world, capped);
        const trl_picture *alone = draw(fresh, frames[k]);
        assert_int_equal(p->tiles > 1, k != 1);
        assert_int_equal(p->tiles, alone->tiles);
        assert_true(identical(p, alone));
        finish(fresh, NULL);
    }

    /* The next frame's motion is from the whole camera. */
    trl_frame moved = frames[2];
    moved.settle = false;
    moved.camera.position[0] += 1;
    const trl_picture *p = render(overlapped, &moved, &everything);
    assert_int_equal(p->tiles, 1);
    assert_true(p->motion[2 * (pixel_count(p) - 1)] > 0.5f);
    finish(overlapped, world);
}

TEST(a_pool_that_is_outgrown_keeps_its_chunks) {
    formula f = formula_around(hills, 0, 0, 512, 4);
    trl_world *world = formula_world(FLAT_BODY, &f);
    trl_frame frame = over_hills(world, 240, 135);
    frame.pixel_error = 0.08;
    size_t needed;
    trl_view *view = view_of(world, 1 << 16, 0);
    view_settle(view, frame, &needed);
    trl_view_destroy(view);
    assert_true(needed > 3 * typical_slots(&frame, 240 * 135) / 2);

    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_picture *grown = keep(draw(renderer, frame));
    assert_int_equal(grown->tiles, 1);
    assert_int_equal(grown->chunks_realized, needed);
    assert_true(renderer->ground.pool.slots < needed * 3 / 2);
    empty_pool(renderer);
    assert_true(identical(grown, draw(renderer, frame)));
    free(grown);
    finish(renderer, world);
}

TEST(a_frame_that_cannot_fit_is_refused_with_nothing_loaded) {
    formula f;
    trl_world *world = hills_with_cubes(&f, 5000);
    set_effects(world, true, false, false);
    trl_frame frame = over_hills(world, 320, 180);
    trl_renderer *renderer = renderer_of(world, (trl_renderer_desc){.memory = 4 * MEBIBYTE});
    const trl_picture *p;
    trl_error refusal;
    int reads = f.reads;
    assert_int_equal(trl_renderer_render(renderer, &frame, NULL, &p, &refusal), TRL_ERROR_BUDGET);
    assert_int_equal(f.reads, reads);
    finish(renderer, NULL);

    const char *said = strstr(refusal.message, "needs ");
    CHECK(said, "%s", refusal.message);
    uint64_t enough = strtoull(said + strlen("needs "), NULL, 10) * MEBIBYTE;
    renderer = renderer_of(world, (trl_renderer_desc){.memory = enough});
    p = draw(renderer, frame);
    assert_true(p->gpu_memory_bytes <= enough && p->gpu_memory_bytes > enough / 2);
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_join_into_the_whole_picture_on_both_rasterisers),
        cmocka_unit_test(a_window_an_observer_and_other_lenses_can_be_tiled),
        cmocka_unit_test(a_device_with_little_memory_or_small_buffers_draws_in_tiles),
        cmocka_unit_test(the_longest_row_and_column_are_tiled_where_images_are_smaller),
        cmocka_unit_test(tiled_frames_can_be_in_flight_and_do_not_depend_on_those_before),
        cmocka_unit_test(a_pool_that_is_outgrown_keeps_its_chunks),
        cmocka_unit_test(a_frame_that_cannot_fit_is_refused_with_nothing_loaded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
