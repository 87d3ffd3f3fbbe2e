/* One view that is updated for many cameras at once, as the renderer does for a group. */
#include "support/worlds.h"
#include "world/drawing.h"

#include <sched.h>

enum { CAMERAS = 12 };

static uint64_t with_float(uint64_t sum, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return hash_pair(sum, bits);
}

/* Of all that a camera is given to draw, in its order. */
static uint64_t digest_of(const trl_view *view, size_t camera, size_t *instances) {
    drawing drawn = view_drawing(view, camera);
    uint64_t sum = drawn.chosen->casters.count;
    for (size_t k = 0; k < drawn.chosen->leaves.count; k++) {
        const terrain_leaf *leaf = &drawn.chosen->leaves.items[k];
        sum = hash_pair(hash_pair(sum, leaf->node->chunk.path), leaf->caster);
        sum = with_float(sum, leaf->morph);
        for (int edge = 0; edge < 3; edge++)
            sum = with_float(sum, leaf->skirts[edge]);
    }
    for (size_t k = 0; k < drawn.batch_count; k++) {
        if (!drawing_takes(&drawn, k))
            continue;
        sum = hash_pair(sum, drawn.batches[k].batch->id_base);
        *instances += drawn.batches[k].batch->instances.count;
    }
    return sum;
}

static trl_frame small_frame(const trl_world *world, uint64_t *random, double step) {
    double east = random_between(random, -600, 600) + step;
    double north = random_between(random, -600, 600);
    double above = random_between(random, 2, 60);
    trl_frame frame = frame_over(world, east, north, above, random_between(random, -60, 0));
    frame.settle = true;
    frame.pixel_error = 8;
    return frame;
}

TEST(each_camera_is_given_what_it_would_be_alone_as_they_move) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_ISLAND, NULL, 0);
    world_scatter_cubes(world, 300000, 120);
    trl_view *together = view_of(world, 0, 0);
    trl_view *alone = view_of(world, 0, 0);
    size_t instances = 0;
    for (int step = 0; step < 4; step++) {
        uint64_t random = 7;
        trl_frame frames[CAMERAS];
        const trl_frame *all[CAMERAS];
        for (size_t k = 0; k < CAMERAS; k++) {
            frames[k] = small_frame(world, &random, 3.0 * step);
            all[k] = &frames[k];
        }
        view_take_frames(together, all, CAMERAS);
        view_settle(together, frames[0], NULL);
        for (size_t k = 0; k < CAMERAS; k++) {
            view_settle(alone, frames[k], NULL);
            CHECK(digest_of(together, k, &instances) == digest_of(alone, 0, &instances),
                  "camera %zu differs at step %d", k, step);
        }
    }
    assert_true(instances > 100000);
    trl_view_destroy(alone);
    trl_view_destroy(together);
    trl_world_destroy(world);
}

static atomic_bool may_go_on;

static void block_worker(job *work) {
    (void)work;
    while (!may_go_on)
        sched_yield();
}

TEST(scatter_for_cameras_that_are_preloaded_and_never_drawn_does_not_pile_up) {
    trl_world_desc desc = {.struct_size = sizeof desc, .threads = 1};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    world_scatter_cubes(world, 300000, 120);
    trl_view *view = view_of(world, 0, 0);
    job blocker = {0};
    jobs_submit(world->jobs, &blocker, block_worker);
    size_t most = 0;
    for (int k = 0; k < 40; k++) {
        trl_frame frame = frame_over(world, k % 2 * 50, 0, 5, 0);
        trl_camera never_drawn = frame_over(world, 1000.0 * (k + 1), 0, 5, 0).camera;
        frame.preload = &never_drawn;
        frame.pixel_error = 8;
        view_settle(view, frame, NULL);
        most = k < 2 ? MAX(most, view->cells.filling.count) : most;
    }
    size_t at_last = view->cells.filling.count;
    may_go_on = true;
    jobs_wait(world->jobs, &blocker);
    CHECK(most > 0 && at_last < 3 * most, "%zu cells wait, where at first %zu did", at_last, most);
    trl_view_destroy(view);
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_camera_is_given_what_it_would_be_alone_as_they_move),
        cmocka_unit_test(scatter_for_cameras_that_are_preloaded_and_never_drawn_does_not_pile_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
