/* A view that follows a path: what it allocates, and what it remembers. */
#include "support/ledger.h"
#include "support/worlds.h"

enum { STEPS = 60 };

static trl_world *wooded_island(const trl_host *host) {
    trl_world_desc desc = {
        .struct_size = sizeof desc, .host = host, .relief = TRL_RELIEF_ISLAND, .threads = 1};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    const trl_model cubes[2] = {world_cube(world), world_cube(world)};
    trl_scatter_desc rule = {.struct_size = sizeof rule,
                             .models = cubes,
                             .model_count = 2,
                             .per_km2 = 150000,
                             .cull_distance = 150};
    OK(trl_world_add_scatter(world, &rule, NULL, &error));
    return world;
}

static trl_frame around_circle(const trl_world *world, int step, double radius) {
    double angle = 2 * PI * step / STEPS;
    return frame_over(world, radius * cos(angle), radius * sin(angle), 5, -15);
}

TEST(a_warm_view_allocates_nothing_though_chunks_and_cells_come_and_go) {
    ledger book = {0};
    trl_host host = ledger_host(&book);
    trl_world *world = wooded_island(&host);
    trl_view *view = view_of(world, 1024, 0);
    long before = -1;
    size_t made = 0;
    uint64_t newest = 0, newest_before = 0;
    for (int lap = 0; book.calls != before; lap++) {
        CHECK(lap < 10, "lap %d still made %ld allocations", lap, book.calls - before);
        before = book.calls, made = 0, newest_before = newest;
        for (int step = 0; step < STEPS; step++) {
            trl_frame frame = around_circle(world, step, 250);
            const trl_plan *plan = view_step(view, &frame);
            made += plan->new_chunk_count;
            for (size_t k = 0; k < plan->cluster_count; k++)
                newest = MAX(newest, plan->clusters[k].key);
        }
    }
    CHECK(made > 100 && newest > newest_before + 50, "%zu chunks and %d batches were new", made,
          (int)(newest - newest_before));
    trl_view_destroy(view);
    trl_world_destroy(world);
}

static uint64_t digest(const trl_plan *plan) {
    uint64_t sum = hash_pair(plan->instances_resident, plan->chunks_needed);
    for (const trl_plan_chunk *c = plan->chunks; c < plan->chunks + plan->chunk_count; c++)
        sum = hash_pair(
            sum, (uint64_t)(int64_t)(c->anchor[0] * 1e3 + c->morph * 1e6 + c->skirt_depth * 1e9));
    for (const trl_plan_cluster *c = plan->clusters; c < plan->clusters + plan->cluster_count; c++)
        sum = hash_pair(sum, c->id_base + c->cluster.instance_count);
    return sum;
}

TEST(settled_frames_show_nothing_of_what_was_loaded_ahead) {
    trl_world *world = wooded_island(NULL);
    /* The smaller cache has hardly more than one frame needs. */
    trl_view *roomy = view_of(world, 0, 0), *tight = NULL;
    size_t most = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int step = 0; step < STEPS; step++) {
            trl_frame frame = around_circle(world, step, 100),
                      next = around_circle(world, step + 1 + step % 2 * 20, 100);
            frame.preload = step % 3 ? &next.camera : NULL;
            const trl_plan *plan = view_settle(pass ? tight : roomy, frame, NULL);
            most = MAX(most, plan->chunks_needed);
            if (step % 10 != 9)
                continue;
            trl_view *fresh = view_of(world, 0, 0);
            frame.preload = NULL;
            assert_int_equal(digest(plan), digest(view_settle(fresh, frame, NULL)));
            trl_view_destroy(fresh);
        }
        trl_view_destroy(pass ? tight : roomy);
        tight = pass ? NULL : view_of(world, (uint32_t)most, 0);
    }
    trl_world_destroy(world);
}

TEST(a_settled_frame_preloads_the_next) {
    trl_world *world = wooded_island(NULL);
    trl_view *view = view_of(world, 0, 0);
    trl_frame here = around_circle(world, 0, 900), there = around_circle(world, 20, 900);
    here.settle = true, here.preload = &there.camera;
    for (int k = 0; !view_step(view, &here)->preloaded; k++)
        assert_true(k < 100);
    size_t made;
    assert_true(view_settle(view, there, &made)->cluster_count > 0);
    assert_int_equal(made, 0);
    trl_view_destroy(view);
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warm_view_allocates_nothing_though_chunks_and_cells_come_and_go),
        cmocka_unit_test(settled_frames_show_nothing_of_what_was_loaded_ahead),
        cmocka_unit_test(a_settled_frame_preloads_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
