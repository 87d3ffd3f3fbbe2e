/* Settled frames that are too large to draw at once. Each is judged against the same frame from a
 * renderer with room for it. */
#include "support/stand_in.h"
#include "vulkan/renderer.h"

#define EVERY_OUTPUT (ALL_OUTPUTS | TRL_OUTPUT_MOTION | TRL_OUTPUT_SUNLIT | TRL_OUTPUT_NORMALS)
/* A tile's principal point rounds differently, which moves an edge past a pixel's centre at times.
 */
#define TRACE 0.001
#define TOO_LITTLE (18 * MEBIBYTE)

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

/* It needs few chunks, but with every output its pixels do not fit in TOO_LITTLE. */
static trl_frame many_pixels(const trl_world *world) {
    trl_frame frame = over_hills(world, 531, 299);
    frame.pixel_error = 4;
    return frame;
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
    trl_frame frame = over_hills(world, 203, 115);
    frame.pixel_error = 0.16;
    trl_camera before = frame.camera;
    before.position[0] -= 1;
    trl_draw how = everything;
    how.previous = &before;
    how.samples = 2;
    const trl_renderer_desc kinds[] = {COMPUTE, HARDWARE};
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        trl_renderer_desc capped = kinds[k];
        capped.memory = 32 * MEBIBYTE;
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

TEST(a_window_an_observer_and_another_lens_can_be_tiled) {
    formula f;
    trl_world *world = hills_with_cubes(&f, 5000);
    trl_renderer *small = renderer_of(world, (trl_renderer_desc){.memory = TOO_LITTLE});
    trl_renderer *large = renderer_of(world, COMPUTE);
    trl_frame frame = many_pixels(world);
    frame.window = (trl_rectangle){11, 7, frame.camera.width - 20, frame.camera.height - 9};
    frame.preload = &frame.camera;
    check_same(render(small, &frame, &everything), render(large, &frame, &everything));

    frame = many_pixels(world);
    trl_camera observer = frame.camera;
    observer.position[0] -= 20;
    trl_draw observed = everything;
    observed.observer = &observer;
    trl_frame selecting = over_hills(world, 32, 18);
    check_same(render(small, &selecting, &observed), render(large, &selecting, &observed));

    frame.lens.kind = TRL_LENS_PANORAMA;
    trl_camera_panorama(&frame.camera, frame.camera.width, frame.camera.height);
    check_same(render(small, &frame, &everything), render(large, &frame, &everything));
    finish(small, NULL);
    finish(large, world);
}

TEST(a_device_with_little_memory_draws_in_tiles_with_the_same_shadows) {
    formula f;
    trl_world *world = hills_with_cubes(&f, 5000);
    set_effects(world, true, false, false);
    trl_frame frame = many_pixels(world);
    frame.sun[0] = 1;
    frame.sun[2] = 0.3;
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    const trl_picture *whole = render(renderer, &frame, &everything);
    size_t shaded = 0;
    for (size_t k = 0; k < pixel_count(whole); k++)
        shaded += whole->sunlit[k] < 0.5f;
    assert_true(shaded > pixel_count(whole) / 20);

    trl_renderer *small = renderer_of(world, COMPUTE);
    device *d = &small->gpu.device;
    d->info.memory_bytes = 34 * MEBIBYTE;
    const trl_picture *tiled = render(small, &frame, &everything);
    check_same(tiled, whole);
    assert_true(tiled->gpu_memory_bytes <= d->info.memory_bytes);
    finish(small, NULL);
    finish(renderer, world);
}

/* Flat ground hides them, so they cost little to draw. */
static trl_world *buried_props(uint32_t triangles, uint32_t side) {
    const float corners[][3] = {{0, 0, 0}, {0.1f, 0, 0}, {0, 0.1f, 0}};
    uint32_t *indices = malloc(3 * sizeof *indices * triangles);
    trl_transform *places = malloc(sizeof *places * side * side);
    CHECK(indices && places, "out of memory");
    for (uint32_t k = 0; k < 3 * triangles; k++)
        indices[k] = k % 3;
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++)
            places[row * side + column] =
                (trl_transform){.position = {column - side / 2.0, row - side / 2.0, -50},
                                .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_model model = mesh_model(world, corners, 3, indices, 3 * (size_t)triangles);
    trl_layer layer;
    OK(trl_world_add_props(world, model, 0, &layer, &error));
    OK(trl_world_add_instances(world, layer, (size_t)side * side, places, NULL, &error));
    free(indices);
    free(places);
    return world;
}

static void check_ground_in_tiles(trl_renderer *renderer, trl_world *world, double above) {
    const trl_picture *p = draw(renderer, shot_of(world, 64, 64, (double[]){0, 0}, above, 0, -90));
    assert_true(p->tiles > 1);
    for (size_t k = 0; k < pixel_count(p); k++)
        NEAR(p->depth[k], above, 0.01);
    finish(renderer, world);
}

TEST(props_with_more_triangles_than_there_are_identities_are_tiled) {
    trl_world *world = buried_props(1 << 16, 260);
    check_ground_in_tiles(renderer_of(world, COMPUTE), world, 300);
}

TEST(more_instances_than_one_buffer_holds_are_tiled) {
    trl_world *world = buried_props(1, 640);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    renderer->gpu.device.largest_buffer = 20 * MEBIBYTE;
    check_ground_in_tiles(renderer, world, 800);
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
    const trl_renderer_desc capped = {.memory = TOO_LITTLE};
    trl_renderer *overlapped = renderer_of(world, capped);
    trl_frame frames[TRL_FRAMES_IN_FLIGHT] = {many_pixels(world), over_hills(world, 40, 30),
                                              many_pixels(world)};
    frames[2].camera.position[1] += 30;
    for (size_t k = 0; k < COUNT_OF(frames); k++)
        OK(trl_renderer_submit(overlapped, &frames[k], &everything, &error));
    for (size_t k = 0; k < COUNT_OF(frames); k++) {
        const trl_picture *p;
        OK(trl_renderer_receive(overlapped, &p, &error));
        trl_renderer *fresh = renderer_of(world, capped);
        const trl_picture *alone = render(fresh, &frames[k], &everything);
        assert_int_equal(p->tiles > 1, k != 1);
        assert_int_equal(p->tiles, alone->tiles);
        assert_true(identical(p, alone));
        finish(fresh, NULL);
    }

    /* The next frame's motion is from the whole camera. */
    trl_frame moved = frames[2];
    moved.settle = false;
    moved.camera.position[0] += 1;
    trl_draw motion = {.struct_size = sizeof motion, .outputs = TRL_OUTPUT_MOTION};
    const trl_picture *p = render(overlapped, &moved, &motion);
    assert_int_equal(p->tiles, 1);
    assert_true(p->motion[2 * (pixel_count(p) - 1)] > 0.5f);
    finish(overlapped, world);
}

TEST(a_pool_that_is_outgrown_keeps_its_chunks) {
    formula f = formula_around(hills, 0, 0, 512, 4);
    trl_world *world = formula_world(FLAT_BODY, &f);
    trl_frame frame = over_hills(world, 240, 135);
    frame.pixel_error = 0.1;
    size_t needed;
    trl_view *view = view_of(world, 1 << 16, 0);
    view_settle(view, frame, &needed);
    trl_view_destroy(view);

    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_picture *grown = keep(draw(renderer, frame));
    assert_true(needed > typical_slots(&frame, pixel_count(grown)));
    assert_int_equal(grown->tiles, 1);
    assert_int_equal(grown->chunks_realized, needed);
    assert_true(renderer->caches.pool.slots < needed * 3 / 2);
    empty_pool(renderer);
    assert_true(identical(grown, draw(renderer, frame)));
    free(grown);
    finish(renderer, world);
}

TEST(a_failure_among_the_tiles_spoils_no_later_frame) {
    formula f = formula_around(hills, 0, 0, 512, 4);
    trl_world *world = formula_world(FLAT_BODY, &f);
    trl_renderer *renderer = renderer_of(world, (trl_renderer_desc){.memory = TOO_LITTLE});
    trl_frame frame = many_pixels(world);
    trl_picture *wanted = keep(render(renderer, &frame, &everything));
    watch_functions(&renderer->gpu.device.vk);
    watch.failure = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    watch.queue_only = true;
    /* A submission and a wait for each tile, so this is in the second. */
    watch.countdown = 3;
    const trl_picture *p;
    FAILS(trl_renderer_render(renderer, &frame, &everything, &p, &error), TRL_ERROR_MEMORY,
          "memory");
    assert_int_equal(renderer->tiles.picture.tiles, 1);
    assert_true(identical(render(renderer, &frame, &everything), wanted));
    free(wanted);
    finish(renderer, world);
}

static uint64_t bytes_asked_for(const trl_error *refusal) {
    const char *said = strstr(refusal->message, "needs ");
    CHECK(refusal->status == TRL_ERROR_BUDGET && said, "%s", refusal->message);
    return strtoull(said + strlen("needs "), NULL, 10) * MEBIBYTE;
}

TEST(a_low_sun_under_a_tight_cap_gets_coarser_shadows_and_no_refusal) {
    const double at[2] = {10, 10};
    trl_scene *scene = scene_of("moonlike", false);
    trl_world *world = trl_scene_world(scene);
    trl_renderer *tight = renderer_of(world, (trl_renderer_desc){.memory = 24 * MEBIBYTE});
    trl_renderer *roomy = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 32, 32, at, 2, 0, -5);
    set_sun(&frame, world, at, 100, 2);
    const trl_picture *p = draw(tight, frame);
    assert_true(tight->flights.now->caster_halvings > 0 && p->gpu_memory_bytes <= 24 * MEBIBYTE);
    NEAR(agreement(p, draw(roomy, frame)), 1, 0.002);
    finish(tight, NULL);
    finish(roomy, NULL);
    trl_scene_close(scene);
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

    uint64_t enough = bytes_asked_for(&refusal);
    renderer = renderer_of(world, (trl_renderer_desc){.memory = enough});
    p = draw(renderer, frame);
    assert_true(p->gpu_memory_bytes <= enough && p->gpu_memory_bytes > enough / 2);
    finish(renderer, world);
}

/* The bytes that it asks for, or 0 if it fits. */
static uint64_t record_within(stand_in *host, trl_world *world, const trl_frame *frame,
                              uint64_t cap) {
    trl_renderer_desc desc = {.struct_size = sizeof desc, .memory = cap};
    trl_renderer *renderer;
    OK(trl_renderer_embed(world, &host->lent, &desc, &renderer, &error));
    trl_recording recording = stand_in_begin(host);
    const trl_recorded *recorded;
    trl_error refusal;
    trl_status status = trl_renderer_record(renderer, frame, NULL, &recording, &recorded, &refusal);
    OK(commands_submit(&host->ring, &error));
    OK(commands_wait(&host->ring, host->ring.serial, &error));
    assert_true(status != TRL_OK || recorded->picture->tiles == 1);
    trl_renderer_destroy(renderer);
    return status == TRL_OK ? 0 : bytes_asked_for(&refusal);
}

TEST(a_hosts_frame_is_not_tiled_but_is_told_what_is_enough) {
    formula f = formula_around(hills, 0, 0, 512, 4);
    trl_world *world = formula_world(FLAT_BODY, &f);
    stand_in host;
    stand_in_open(&host, world, TRL_RASTER_AUTO);
    trl_frame frame = over_hills(world, 96, 54);
    frame.pixel_error = 0.2;
    /* Too little for any pool, and then for this frame's. */
    const uint64_t caps[] = {MEBIBYTE, 14 * MEBIBYTE};
    for (size_t k = 0; k < COUNT_OF(caps); k++) {
        uint64_t enough = record_within(&host, world, &frame, caps[k]);
        assert_true(enough > caps[k]);
        assert_int_equal(record_within(&host, world, &frame, enough), 0);
    }
    stand_in_close(&host);
    finish(NULL, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_join_into_the_whole_picture_on_both_rasterisers),
        cmocka_unit_test(a_window_an_observer_and_another_lens_can_be_tiled),
        cmocka_unit_test(a_device_with_little_memory_draws_in_tiles_with_the_same_shadows),
        cmocka_unit_test(props_with_more_triangles_than_there_are_identities_are_tiled),
        cmocka_unit_test(more_instances_than_one_buffer_holds_are_tiled),
        cmocka_unit_test(a_hosts_frame_is_not_tiled_but_is_told_what_is_enough),
        cmocka_unit_test(the_longest_row_and_column_are_tiled_where_images_are_smaller),
        cmocka_unit_test(tiled_frames_can_be_in_flight_and_do_not_depend_on_those_before),
        cmocka_unit_test(a_pool_that_is_outgrown_keeps_its_chunks),
        cmocka_unit_test(a_failure_among_the_tiles_spoils_no_later_frame),
        cmocka_unit_test(a_low_sun_under_a_tight_cap_gets_coarser_shadows_and_no_refusal),
        cmocka_unit_test(a_frame_that_cannot_fit_is_refused_with_nothing_loaded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
