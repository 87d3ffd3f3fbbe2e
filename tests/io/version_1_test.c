/* A scene file with every key of version 1 still gives what it gave at the release. */
#include "support/scratch.h"

#include <unistd.h>

static int enter(void **state) {
    return scratch_enter(state) || symlink(TEST_SOURCES "/io", "io");
}

static trl_scene *open_it(void) {
    return scratch_open("io/version_1/scene.json");
}

TEST(the_commands_print_what_they_did) {
    outcome o = scratch_run("cd io/version_1 && terrella height scene.json --points points.csv | "
                            "diff heights.csv - && terrella instances scene.json --near "
                            "46.0004,7.0004 --within 100 | diff instances.csv -");
    CHECK(o.status == 0, "%s%s", o.out, o.err);
}

/* These follow from the files. Relief adds centimetres to the rasters. */
TEST(the_ground_is_what_the_keys_say) {
    static const double wanted[][4] = {{46.00035, 7.00035, 1030 * 0.3048, 0.2},
                                       {46.00065, 7.00065, 1060 * 0.3048, 1},
                                       {46.0002, 7.01025, (0x4142 + 32768) / 10.0, 0.2},
                                       {46.02, 7, 500, 1e-4},
                                       {46.02012, 7.00002, 497, 1e-4},
                                       {46.031, 7, 150, 1e-3}};
    trl_scene *scene = open_it();
    for (size_t k = 0; k < COUNT_OF(wanted); k++)
        NEAR(scratch_height(scene, wanted[k][0], wanted[k][1]), wanted[k][2], wanted[k][3]);
    trl_scene_close(scene);
}

TEST(so_are_the_body_the_air_and_the_materials) {
    trl_scene *scene = open_it();
    const trl_world *world = trl_scene_world(scene);
    trl_environment e = TRL_INIT(trl_environment);
    trl_world_get_environment(world, &e);
    assert_memory_equal(trl_world_body(world), (&(trl_body){6378137, 6356752}), sizeof(trl_body));
    assert_true(!e.shadows && e.ocean && e.atmosphere && trl_scene_exposure(scene) == 2);
    assert_true(e.sea_level == 12 && e.wave_height == 3 && e.rayleigh[1] == 2e-6 &&
                e.rayleigh_height == 7000 && e.mie[2] == 1e-5 && e.mie_absorption[0] == 2e-6 &&
                e.mie_height == 900 && e.mie_anisotropy == 0.5 && e.ozone[2] == 6e-6);
    trl_image grain = trl_texture_pool_level(trl_world_texture_pool(world), 1, 0);
    assert_true(grain.width == 4 && grain.pixels[0] == 150 && grain.pixels[2] == 90);
    trl_scene_close(scene);
}

TEST(and_the_listed_model) {
    trl_scene *scene = open_it();
    trl_view *view;
    const trl_plan *plan;
    trl_frame frame = {sizeof frame, .pixel_error = 50, .cull = TRL_CULL_NONE, .settle = true};
    trl_camera_lens(&frame.camera, 16, 16, 45);
    trl_camera_place(&frame.camera, trl_world_body(trl_scene_world(scene)),
                     (double[]){46.0004, 7.0002}, 400, 0, -90, 0);
    OK(trl_view_create(trl_scene_world(scene), NULL, &view, &error));
    do
        OK(trl_view_update(view, &frame, &plan, &error));
    while (!plan->settled);
    CHECK(plan->cluster_count > 0 && plan->clusters->layer == 0, "the signs are not in the plan");
    const trl_instanced_cluster *sign = &plan->clusters->cluster;
    assert_true(sign->index_count == 6 && sign->lod_alternate_count == 1 &&
                sign->lod_alternates->index_count == 3);
    assert_true(sign->lod_alternates->switch_distance == 70 && sign->cull_distance == 900);
    NEAR(sign->local_bb_max[2] - sign->local_bb_min[2], 6, 1e-3);
    trl_view_destroy(view);
    trl_scene_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_commands_print_what_they_did),
                                       cmocka_unit_test(the_ground_is_what_the_keys_say),
                                       cmocka_unit_test(so_are_the_body_the_air_and_the_materials),
                                       cmocka_unit_test(and_the_listed_model)};
    return cmocka_run_group_tests(tests, enter, scratch_leave);
}
