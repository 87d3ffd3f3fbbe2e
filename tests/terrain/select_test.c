/* Selection and the chunk cache, through a view with no GPU. */
#include "terrain/cut.h"

#include <pthread.h>
#include <unistd.h>

#ifdef _WIN32
#define alarm(seconds) /* there, CTest's own limit ends a hang */
#endif

#define SLOTS 16384

static double hills(double x, double y) {
    return 60 * sin(x / 170) * cos(y / 230) + 4 * sin(x / 13 + y / 17);
}

/* It serves its own levels, so that cells are read only as the camera nears them. */
static formula wide_hills(void) {
    formula f = formula_around(hills, 0, 0, 16384, 4);
    f.levels = 8;
    return f;
}

/* What a host's vertex pool holds, having realized every new chunk. */
static trl_chunk_gpu pool[SLOTS];

static void check_cut(const trl_world *world, const trl_plan *plan, uint32_t slots) {
    for (size_t k = 0; k < plan->new_chunk_count; k++) {
        CHECK(plan->new_chunks[k].slot < slots, "slot %u is past the pool",
              plan->new_chunks[k].slot);
        pool[plan->new_chunks[k].slot] = plan->new_chunks[k];
    }
    uint64_t next = 0;
    for (size_t k = 0; k < plan->chunk_count; k++) {
        const trl_plan_chunk *c = &plan->chunks[k];
        CHECK(cut_start(world, &c->chunk) == next, "a gap or overlap before chunk %zu", k);
        CHECK(trl_chunk_gpu_equal(&c->chunk, &pool[c->chunk.slot]), "chunk %zu is not in its slot",
              k);
        const trl_chunk_gpu *parent = &pool[c->parent_slot];
        CHECK(!c->chunk.level || (parent->level + 1 == c->chunk.level &&
                                  next - cut_start(world, parent) < cut_span(parent)),
              "chunk %zu's parent is not in its slot", k);
        CHECK(c->morph >= 0 && c->morph <= 1 && c->skirt_depth > 0, "morph %g, skirt %g", c->morph,
              c->skirt_depth);
        next += cut_span(&c->chunk);
    }
    CHECK(next == (uint64_t)world->faces.count << 2 * TRL_MAX_LEVEL, "the cut ends early");
}

static uint64_t digest(const trl_world *world, const trl_plan *plan) {
    uint64_t sum = 0;
    for (size_t k = 0; k < plan->chunk_count; k++)
        sum =
            hash_pair(hash_pair(sum, cut_start(world, &plan->chunks[k].chunk) * 32 +
                                         plan->chunks[k].chunk.level),
                      (uint64_t)(plan->chunks[k].morph * 1e6 + plan->chunks[k].skirt_depth * 1e9));
    return sum;
}

static uint64_t fresh_digest(trl_world *world, trl_frame frame) {
    trl_view *view = view_of(world, 0, 0);
    uint64_t sum = digest(world, view_settle(view, frame, NULL));
    trl_view_destroy(view);
    return sum;
}

TEST(a_streaming_cut_is_whole_and_within_its_budget) {
    const trl_body bodies[] = {WGS84_BODY, FLAT_BODY};
    for (int flat = 0; flat < 2; flat++) {
        trl_world *world =
            world_of(bodies[flat], flat ? TRL_RELIEF_ISLAND : TRL_RELIEF_EARTHLIKE, NULL, 0);
        trl_view *view = view_of(world, 1024, 40);
        uint64_t random = 3;
        size_t made = 0;
        trl_frame frame;
        for (int k = 0; k < 1200; k++) {
            if (k % 40 == 0)
                frame = frame_over(world, random_between(&random, -90, 90), k * 7.0,
                                   exp(random_between(&random, 0, 12)), -20);
            frame.cull = TRL_CULL_NONE;
            const trl_plan *plan = view_step(view, &frame);
            check_cut(world, plan, 1024);
            assert_true(plan->new_chunk_count <= 40);
            made += plan->new_chunk_count;
        }
        CHECK(made > 2048, "only %zu chunks were made, so few were evicted", made);
        trl_view_destroy(view);
        trl_world_destroy(world);
    }
}

TEST(a_still_camera_and_a_return_visit_make_nothing) {
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_EARTHLIKE, NULL, 0);
    trl_view *view = view_of(world, 0, 0);
    trl_frame home = frame_over(world, 46, 8, 2, -10), away = frame_over(world, -20, 130, 2, -10);
    size_t made;
    assert_true(view_settle(view, home, &made)->deepest_level > 16);
    assert_true(made > 100);
    view_settle(view, away, NULL);
    view_settle(view, home, &made);
    assert_int_equal(made, 0);
    for (int k = 0; k < 200; k++) {
        const trl_plan *plan = view_step(view, &home);
        assert_true(k < 100 || (plan->settled && !plan->new_chunk_count));
    }
    for (int k = 0; k < 100; k++)
        view_step(view, &away);
    for (int k = 0; k < 10; k++)
        assert_int_equal(view_step(view, &home)->new_chunk_count, 0);
    trl_view_destroy(view);
    trl_world_destroy(world);
}

TEST(an_update_does_not_wait_for_a_blocked_source) {
    formula f = wide_hills();
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, &f, 1);
    trl_view *view = view_of(world, 0, 0);
    trl_frame frame = frame_over(world, 900, 700, 2, -10);
    frame.cull = TRL_CULL_NONE;
    int reads = f.reads;
    f.blocked = true;
    alarm(30);
    for (int stuck = 0; stuck<50; stuck += f.reads> reads) {
        const trl_plan *plan;
        OK(trl_view_update(view, &frame, &plan, &error));
        check_cut(world, plan, SLOTS);
        assert_false(plan->settled);
        if (stuck == 20)
            world_circle(world, TRL_EDIT_RAISE, 900, 720, 5, 1, 1);
        usleep(200);
    }
    alarm(0);
    f.blocked = false;
    uint64_t sum = digest(world, view_settle(view, frame, NULL));
    assert_int_equal(sum, fresh_digest(world, frame));
    trl_view_destroy(view);
    trl_world_destroy(world);
}

TEST(too_few_slots_fail_a_settled_frame_and_coarsen_a_streamed_one) {
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_EARTHLIKE, NULL, 0);
    trl_frame frame = frame_over(world, 46, 8, 2, -10);
    frame.cull = TRL_CULL_NONE;
    frame.settle = true;
    trl_view *view = view_of(world, 256, 0);
    const trl_plan *plan;
    trl_status status;
    while ((status = trl_view_update(view, &frame, &plan, NULL)) == TRL_OK)
        assert_false(plan->settled);
    assert_int_equal(status, TRL_ERROR_BUDGET);
    trl_view *enough = view_of(world, (uint32_t)plan->chunks_needed, 0);
    assert_int_equal(view_settle(enough, frame, NULL)->chunks_needed, plan->chunks_needed);
    trl_view_destroy(enough);

    frame.settle = false;
    for (int k = 0; k < 300; k++)
        check_cut(world, plan = view_step(view, &frame), 256);
    assert_true(plan->coarsening > 1 && !plan->settled);
    frame = frame_over(world, 46, 8, 1e8, -90);
    for (int k = 0; k < 1000; k++)
        plan = view_step(view, &frame);
    assert_true(plan->coarsening == 1 && plan->settled);
    trl_view_destroy(view);
    trl_world_destroy(world);
}

TEST(a_preloaded_destination_is_settled_on_arrival) {
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_EARTHLIKE, NULL, 0);
    trl_view *view = view_of(world, 0, 0);
    trl_frame here = frame_over(world, 46, 8, 900, -10), there = frame_over(world, -9, 77, 2, -10);
    here.preload = &there.camera;
    for (int k = 0; !view_step(view, &here)->preloaded; k++)
        assert_true(k < 200);
    const trl_plan *plan = view_step(view, &there);
    assert_true(plan->settled && plan->deepest_level > 16);
    trl_view_destroy(view);
    trl_world_destroy(world);
}

typedef struct watcher {
    trl_world *world;
    trl_frame frame;
    uint64_t digest;
} watcher;

static void *watch(void *user) {
    watcher *w = user;
    w->digest = fresh_digest(w->world, w->frame);
    return NULL;
}

TEST(views_on_two_threads_share_a_world) {
    formula f = wide_hills();
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_EARTHLIKE, &f, 1);
    watcher both[2] = {{world, frame_over(world, 0, 0, 5, -10), 0},
                       {world, frame_over(world, 300, 90, 70, -40), 0}};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, watch, &both[0]), 0);
    watch(&both[1]);
    pthread_join(thread, NULL);
    for (int k = 0; k < 2; k++)
        assert_int_equal(both[k].digest, fresh_digest(world, both[k].frame));
    trl_world_destroy(world);
}

typedef struct chunk_history {
    chunk_plane planes[8192];
    size_t count;
} chunk_history;

/* Returns whether it was there already. */
static bool remember(chunk_history *history, chunk_plane plane) {
    for (size_t k = 0; k < history->count; k++)
        if (distance(history->planes[k].corner, plane.corner) == 0 &&
            distance(history->planes[k].to_1, plane.to_1) == 0)
            return true;
    assert_true(history->count < COUNT_OF(history->planes));
    history->planes[history->count++] = plane;
    return false;
}

/* An edit also moves the skyline, so chunks that were never made may be needed anywhere. */
TEST(an_edit_renews_only_the_chunks_it_touches) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_ISLAND, NULL, 0);
    trl_view *view = view_of(world, 0, 0);
    trl_frame frame = frame_over(world, 500, 300, 30, -40);
    frame.settle = true;
    static chunk_history made;
    const trl_plan *plan;
    do {
        plan = view_step(view, &frame);
        for (size_t k = 0; k < plan->new_chunk_count; k++)
            remember(&made, chunk_plane_of(&plan->new_chunks[k]));
    } while (!plan->settled);
    uint64_t before = digest(world, plan);
    trl_edit pad = world_circle(world, TRL_EDIT_RAISE, 500, 340, 4, 3, 2);
    size_t renewed = 0;
    do {
        plan = view_step(view, &frame);
        for (size_t k = 0; k < plan->new_chunk_count; k++) {
            chunk_plane plane = chunk_plane_of(&plan->new_chunks[k]);
            if (!remember(&made, plane))
                continue;
            renewed++;
            double away = distance(plane.corner, (vector){500, 340, 0});
            /* Siblings are renewed together. */
            CHECK(away < 6 + 2.6 * length(plane.to_1), "a chunk %g m away was renewed", away);
        }
    } while (!plan->settled);
    assert_true(renewed > 15);
    uint64_t edited = digest(world, plan);
    assert_int_not_equal(edited, before);
    assert_int_equal(edited, fresh_digest(world, frame));
    OK(trl_world_remove_edit(world, pad, &error));
    assert_int_equal(digest(world, view_settle(view, frame, NULL)), before);
    trl_view_destroy(view);
    trl_world_destroy(world);
}

TEST(jumps_to_the_antipode_leave_no_trace) {
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_EARTHLIKE, NULL, 0);
    trl_view *view = view_of(world, 2048, 64);
    trl_frame ends[2] = {frame_over(world, 46, 8, 2, -10), frame_over(world, -46, -172, 2, -10)};
    ends[0].cull = ends[1].cull = TRL_CULL_NONE;
    const trl_plan *plan;
    for (int k = 0; k < 300; k++) {
        OK(trl_view_update(view, &ends[k / 3 % 2], &plan, &error));
        check_cut(world, plan, 2048);
        if (k % 2)
            world_finish_jobs(world);
    }
    assert_int_equal(digest(world, view_settle(view, ends[0], NULL)), fresh_digest(world, ends[0]));
    ends[1] = frame_over(world, 10, 100, 2, -10);
    OK(trl_view_update(view, &ends[1], &plan, &error));
    trl_view_destroy(view);
    trl_world_destroy(world);
}

TEST(a_failing_source_is_named_and_tried_again) {
    formula f = wide_hills();
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, &f, 1);
    trl_view *view;
    f.failing = true;
    FAILS(trl_view_create(world, NULL, &view, &error), TRL_ERROR_FILE, "the formula");
    f.failing = false;
    view = view_of(world, 0, 0);
    trl_frame frame = frame_over(world, 900, 700, 2, -10);
    frame.cull = TRL_CULL_NONE;
    f.failing = true;
    const trl_plan *plan;
    trl_error failure;
    while (trl_view_update(view, &frame, &plan, &failure) == TRL_OK) {
        check_cut(world, plan, SLOTS);
        assert_false(plan->settled);
        world_finish_jobs(world);
    }
    CHECK(failure.status == TRL_ERROR_FILE && strstr(failure.message, "the formula") &&
              strstr(failure.message, "told to fail"),
          "%s", failure.message);
    world_finish_jobs(world);
    f.failing = false;
    /* Loads that were under way have failed too, and the next update says so. */
    if (trl_view_update(view, &frame, &plan, NULL) == TRL_OK)
        check_cut(world, plan, SLOTS);
    frame.settle = true;
    do
        check_cut(world, plan = view_step(view, &frame), SLOTS);
    while (!plan->settled);
    assert_int_equal(digest(world, plan), fresh_digest(world, frame));
    trl_view_destroy(view);
    trl_world_destroy(world);
    assert_int_equal(f.releases, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_streaming_cut_is_whole_and_within_its_budget),
        cmocka_unit_test(a_still_camera_and_a_return_visit_make_nothing),
        cmocka_unit_test(an_update_does_not_wait_for_a_blocked_source),
        cmocka_unit_test(too_few_slots_fail_a_settled_frame_and_coarsen_a_streamed_one),
        cmocka_unit_test(a_preloaded_destination_is_settled_on_arrival),
        cmocka_unit_test(views_on_two_threads_share_a_world),
        cmocka_unit_test(an_edit_renews_only_the_chunks_it_touches),
        cmocka_unit_test(jumps_to_the_antipode_leave_no_trace),
        cmocka_unit_test(a_failing_source_is_named_and_tried_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
