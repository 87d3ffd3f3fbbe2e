/* Flat ground far from the world's centre. */
#include "support/worlds.h"

#define MOST_FOUND 4096

typedef struct listing {
    size_t count;
    uint64_t ids[MOST_FOUND];
} listing;

static bool note_id(void *user, const trl_instance *instance) {
    listing *found = user;
    CHECK(found->count < MOST_FOUND, "too many instances");
    found->ids[found->count++] = instance->id;
    return true;
}

static int compare_ids(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static trl_world *scattered_world(double per_km2, double cull_distance) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_model cube = world_cube(world);
    trl_scatter_desc rule = {.struct_size = sizeof rule,
                             .models = &cube,
                             .model_count = 1,
                             .per_km2 = per_km2,
                             .cull_distance = cull_distance};
    trl_layer added;
    OK(trl_world_add_scatter(world, &rule, &added, &error));
    return world;
}

TEST(scatter_has_no_gap_or_overlap_and_no_id_twice) {
    const double radius = 400;
    const double wanted = 1000 * PI * square(radius / 1000);
    trl_world *world = scattered_world(1000, 0);
    static listing found;
    /* These are all the corners of faces, and the middles of their edges, along four lines out. */
    const double steps[][2] = {{0x1p22, 0}, {-0x1p21, 0x7p19}, {0, -0x7p20}, {0x3p21, -0x7p19}};
    for (size_t line = 0; line < COUNT_OF(steps); line++)
        for (int k = 1; k * greater(fabs(steps[line][0]), fabs(steps[line][1])) <= 1e8; k++) {
            const double at[2] = {k * steps[line][0], k * steps[line][1]};
            found.count = 0;
            OK(trl_world_instances(world, at, radius, note_id, &found, &error));
            NEAR((double)found.count, wanted, wanted * 0.1);
        }

    found.count = 0;
    for (int x = -10; x <= 10; x++)
        for (int y = -10; y <= 10; y++)
            OK(trl_world_instances(world, (double[]){x * 1e7, y * 1e7}, 40, note_id, &found,
                                   &error));
    NEAR((double)found.count, 21 * 21 * PI * 1.6, 200);
    qsort(found.ids, found.count, sizeof *found.ids, compare_ids);
    for (size_t k = 1; k < found.count; k++)
        assert_true(found.ids[k - 1] != found.ids[k]);
    trl_world_destroy(world);
}

TEST(an_instance_far_out_can_be_hidden_at_any_density) {
    const double densities[] = {1e7, TRL_MAX_PER_KM2};
    const double at[2] = {-9e7, 8e7};
    for (size_t k = 0; k < COUNT_OF(densities); k++) {
        trl_world *world = scattered_world(densities[k], 3);
        trl_view *view = view_of(world, 0, 0);
        trl_frame frame = frame_over(world, at[0], at[1], 1, -90);
        size_t resident = view_settle(view, frame, NULL)->instances_resident;
        static listing found;
        found.count = 0;
        OK(trl_world_instances(world, at, 1, note_id, &found, &error));
        assert_true(found.count > 0);
        OK(trl_world_remove_instance(world, 0, found.ids[0], &error));
        assert_int_equal(view_settle(view, frame, NULL)->instances_resident, resident - 1);
        trl_view_destroy(view);
        trl_world_destroy(world);
    }
}

TEST(a_streaming_view_keeps_ground_under_it_and_stops_at_the_limit) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_view *view = view_of(world, 0, 0);
    trl_frame frame;
    const trl_plan *plan;
    for (int k = 0; k <= 100; k++) {
        frame = frame_over(world, k * 1e6, k * -7e5, 100, -90);
        OK(trl_view_update(view, &frame, &plan, &error));
        CHECK(plan->chunk_count > 0, "no ground at step %d", k);
    }
    double corners[6 + 3][3];
    trl_chunk_gpu chunk = plan->chunks[0].chunk;
    chunk.res = 1;
    OK(trl_world_chunk_vertices(world, &chunk, 0, corners, NULL, &error));

    frame.camera.position[0] = 1e10;
    assert_int_equal(view_settle(view, frame, NULL)->chunk_count, 0);
    trl_view_destroy(view);
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scatter_has_no_gap_or_overlap_and_no_id_twice),
        cmocka_unit_test(an_instance_far_out_can_be_hidden_at_any_density),
        cmocka_unit_test(a_streaming_view_keeps_ground_under_it_and_stops_at_the_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
