/* Listed instances, against a plain array of them. */
#include "support/worlds.h"

enum { COUNT = 6000 };
static trl_transform wanted[COUNT];
static bool present[COUNT], seen[COUNT];

static void see(uint64_t id, vector position, vector x_axis) {
    CHECK(id < COUNT && present[id] && !seen[id], "instance %llu should not be here",
          (unsigned long long)id);
    seen[id] = true;
    NEAR(distance(position, vector_of(wanted[id].position)), 0, 2e-4);
    NEAR(distance(x_axis, vector_of_floats(wanted[id].axes[0])), 0, 0);
}

static bool visit(void *user, const trl_instance *i) {
    (void)user;
    see(i->id, vector_of(i->transform.position), vector_of_floats(i->transform.axes[0]));
    return true;
}

static trl_transform random_transform(uint64_t *random, double spread) {
    double lat = 46 + random_between(random, 0, spread),
           lon = 8 + random_between(random, 0, spread);
    return trl_transform_from_place(&WGS84_BODY, (double[]){lat, lon}, 0, lat * 1e6,
                                    random_between(random, 0.5, 3));
}

TEST(instances_follow_adds_moves_and_removals) {
    trl_world *world = world_of(WGS84_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_view *view = view_of(world, 0, 0);
    trl_layer layer;
    OK(trl_world_add_props(world, world_cube(world), 0, &layer, &error));
    uint64_t random = 1, first;
    for (size_t count = 0; count < COUNT;) {
        /* Most crowd into one cube, which has to split. */
        for (size_t k = count; k < count + 1000; k++)
            wanted[k] = random_transform(&random, k % 9 ? 0.0005 : 0.1), present[k] = true;
        OK(trl_world_add_instances(world, layer, 1000, wanted + count, &first, &error));
        assert_int_equal(first, count);
        count += 1000;
        for (int change = 0; change < 400; change++) {
            size_t id = (size_t)(random_unit(&random) * (double)count);
            wanted[id] = random_transform(&random, change % 4 ? 0.0005 : 0.1);
            assert_int_equal(change % 2
                                 ? trl_world_remove_instance(world, layer, id, NULL)
                                 : trl_world_move_instance(world, layer, id, &wanted[id], NULL),
                             present[id] ? TRL_OK : TRL_ERROR_HANDLE);
            present[id] &= change % 2 == 0;
        }
        memset(seen, 0, sizeof seen);
        OK(trl_world_instances(world, (double[]){46, 8}, 5000, visit, NULL, &error));
        for (size_t k = 0; k < count; k++)
            assert_int_equal(seen[k], present[k] && distance(vector_of(wanted[k].position),
                                                             world_point(world, 46, 8, 0)) <= 5000);

        memset(seen, 0, sizeof seen);
        trl_frame frame = frame_over(world, 46, 8, 100, -30);
        frame.cull = TRL_CULL_NONE;
        const trl_plan *plan = view_settle(view, frame, NULL);
        for (const trl_plan_cluster *p = plan->clusters; p < plan->clusters + plan->cluster_count;
             p++)
            for (size_t k = 0; k < p->cluster.instance_count; k++) {
                const trl_mat4 *m = &p->cluster.instances[k];
                see(p->id_base + p->ids[k],
                    add(vector_of(p->cluster.origin), vector_of_floats(m->m[3])),
                    vector_of_floats(m->m[0]));
                for (int axis = 0; axis < 3; axis++) {
                    float corner =
                        m->m[3][axis] + m->m[2][axis] + (m->m[0][axis] - m->m[1][axis]) / 2;
                    assert_true(corner >= p->cluster.cluster_bb_min[axis] - 1e-4 &&
                                corner <= p->cluster.cluster_bb_max[axis] + 1e-4);
                }
            }
        assert_memory_equal(seen, present, sizeof seen);
    }
    trl_view_destroy(view);
    trl_world_destroy(world);
}

TEST(bad_transforms_and_stale_handles_are_refused) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_model cube = world_cube(world);
    trl_layer layer;
    OK(trl_world_add_props(world, cube, 0, &layer, &error));
    trl_transform good = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, pair[2] = {good, good};
    for (int k = 0; k < 12; k++) {
        pair[1] = good;
        if (k < 9)
            pair[1].axes[k / 3][k % 3] = NAN;
        else
            pair[1].position[k - 9] = NAN;
        FAILS(trl_world_add_instances(world, layer, 2, pair, NULL, &error), TRL_ERROR_ARGUMENT,
              "NaN");
    }
    pair[1] = (trl_transform){.axes = {{1, 0, 0}, {0, 1, 0}, {1, 1, 0}}};
    FAILS(trl_world_add_instances(world, layer, 2, pair, NULL, &error), TRL_ERROR_ARGUMENT,
          "instance 1: its transform is singular");
    FAILS(trl_world_add_instances(world, layer, 2, NULL, NULL, &error), TRL_ERROR_ARGUMENT, "NULL");
    FAILS(trl_world_remove_instance(world, layer, 0, &error), TRL_ERROR_HANDLE, "no instance 0");
    FAILS(trl_world_remove_model(world, cube, &error), TRL_ERROR_ARGUMENT, "still used");
    OK(trl_world_remove_layer(world, layer, &error));
    FAILS(trl_world_add_instances(world, layer, 1, &good, NULL, &error), TRL_ERROR_HANDLE,
          "layer 0");
    OK(trl_world_remove_model(world, cube, &error));
    FAILS(trl_world_add_props(world, cube, 0, &layer, &error), TRL_ERROR_HANDLE, "model");
    trl_world_destroy(world);
}

TEST(rays_hit_props_only_when_asked_even_mirrored_and_after_compaction) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_model gone = world_cube(world), cube = world_cube(world);
    trl_layer layer;
    OK(trl_world_add_props(world, cube, 0, &layer, &error));
    trl_transform t[2] = {trl_transform_from_place(&FLAT_BODY, (double[]){50, 0}, 0, 0, 4),
                          trl_transform_from_place(&FLAT_BODY, (double[]){20, 0}, 0, 90, -2)};
    OK(trl_world_add_instances(world, layer, 2, t, NULL, &error));
    OK(trl_world_remove_model(world, gone, &error));
    assert_int_equal(world_hit(world, (vector){0, 0.2, 1}, (vector){1, 0, 0}, 0).kind,
                     TRL_HIT_NOTHING);
    for (uint64_t id = 0; id < 2; id++) {
        trl_hit hit =
            world_hit(world, (vector){0, 0.2, id ? 1 : 3}, (vector){1, 0, 0}, TRL_RAY_PROPS);
        assert_true(hit.kind == TRL_HIT_PROP && hit.id == id && hit.layer == layer);
        NEAR(hit.distance, id ? 19 : 48, 1e-4);
        NEAR(distance(vector_of(hit.normal), (vector){-1, 0, 0}), 0, 1e-6);
    }
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_follow_adds_moves_and_removals),
        cmocka_unit_test(bad_transforms_and_stale_handles_are_refused),
        cmocka_unit_test(rays_hit_props_only_when_asked_even_mirrored_and_after_compaction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
