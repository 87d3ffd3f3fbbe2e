/* The chunks that a picture needs follow its pixels, whatever the lens. */
#include "support/pictures.h"

#define SLOTS 65536
#define MOST_TIMES_BASELINE 3

typedef struct pose {
    double at[2], above, heading, pitch;
} pose;

static trl_frame frame_at(const trl_world *world, const pose *p, uint32_t rows, double fov) {
    trl_frame frame = shot_of(world, rows * 16 / 9, rows, p->at, p->above, p->heading, p->pitch);
    trl_camera_lens(&frame.camera, frame.camera.width, rows, fov);
    return frame;
}

static size_t chunks_for(trl_world *world, trl_frame frame) {
    trl_view *view = view_of(world, SLOTS, 4096);
    size_t chunks = view_settle(view, frame, NULL)->chunks_needed;
    trl_view_destroy(view);
    return chunks;
}

TEST(no_angle_needs_three_times_the_chunks_of_45_degrees) {
    const pose poses[] = {{{45.49, -96.3}, 300, 358, -4},
                          {{45.5, -96.3}, 1.7, 0, -5},
                          {{45.5, -96.3}, 400000, 0, -90},
                          {{90, 0}, 30000, 0, -30}};
    const double angles[] = {170, 5, 0.5, 0.05, 0.01};
    trl_scene *scene = scene_of("earthlike", false);
    trl_world *world = trl_scene_world(scene);
    for (size_t p = 0; p < COUNT_OF(poses); p++) {
        size_t baseline = chunks_for(world, frame_at(world, &poses[p], 1080, 45));
        for (size_t k = 0; k < COUNT_OF(angles); k++) {
            size_t chunks = chunks_for(world, frame_at(world, &poses[p], 1080, angles[k]));
            CHECK(chunks <= MOST_TIMES_BASELINE * baseline,
                  "pose %zu needs %zu chunks at %g degrees, and %zu at 45", p, chunks, angles[k],
                  baseline);
        }
    }
    trl_scene_close(scene);
}

TEST(a_larger_picture_needs_no_more_chunks_for_each_pixel) {
    const pose forest = {{45.5, -96.3}, 1.7, 0, -5};
    trl_scene *scene = scene_of("earthlike", false);
    trl_world *world = trl_scene_world(scene);
    size_t smaller = chunks_for(world, frame_at(world, &forest, 1080, 45));
    for (uint32_t rows = 2160; rows <= 4320; rows *= 2) {
        size_t chunks = chunks_for(world, frame_at(world, &forest, rows, 45));
        CHECK(chunks > smaller && chunks <= 4 * smaller, "%u rows need %zu chunks, and half %zu",
              rows, chunks, smaller);
        smaller = chunks;
    }
    trl_scene_close(scene);
}

/* With the ground that it keeps ready out of view. */
static size_t chunks_while_moving(trl_world *world, trl_frame frame) {
    frame.settle = false;
    trl_view *view = view_of(world, SLOTS, 4096);
    const trl_plan *plan = view_step(view, &frame);
    for (int step = 0; step < 500 && !plan->settled; step++)
        plan = view_step(view, &frame);
    CHECK(plan->settled, "it is coarsened %g times", plan->coarsening);
    size_t chunks = plan->chunks_needed;
    trl_view_destroy(view);
    return chunks;
}

TEST(a_moving_map_keeps_little_of_the_ground_around_it) {
    trl_scene *scene = scene_of("earthlike", false);
    trl_world *world = trl_scene_world(scene);
    trl_frame frame = frame_at(world, &(pose){{45.5, -96.3}, 2300, 0, -90}, 1080, 45);
    size_t baseline = chunks_while_moving(world, frame);
    frame.lens.kind = TRL_LENS_ORTHOGRAPHIC;
    frame.camera.fx = frame.camera.fy = 1;
    assert_in_range(chunks_while_moving(world, frame), 1, MOST_TIMES_BASELINE * baseline);
    trl_scene_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_angle_needs_three_times_the_chunks_of_45_degrees),
        cmocka_unit_test(a_larger_picture_needs_no_more_chunks_for_each_pixel),
        cmocka_unit_test(a_moving_map_keeps_little_of_the_ground_around_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
