/* A lidar on a device, against trl_world_raycast, which shares none of its shaders' arithmetic. */
#include "rays/grounds.h"
#include "support/pictures.h"

#include "base/rotation.h"

#define BEAMS 12
#define COLUMNS 96 /* which makes more rays than the device gives a team each */
#define RAYS ((size_t)BEAMS * COLUMNS)
#define TOLERANCE 0.02 /* metres */

static trl_lidar_point points[RAYS];

static trl_lidar *lidar_on_device(const trl_world *world, double range, uint32_t flags) {
    trl_filter filter = {.struct_size = sizeof filter, .flags = flags};
    trl_lidar_desc desc = {.struct_size = sizeof desc,
                           .beams = BEAMS,
                           .columns = COLUMNS,
                           .elevations = (double[]){-20, 4},
                           .range = range,
                           .filter = &filter};
    trl_renderer_desc device = {.struct_size = sizeof device, .choose_gpu = true, .validate = true};
    trl_lidar *lidar;
    OK(trl_lidar_create(world, &desc, &lidar, &error));
    OK(trl_lidar_use_gpu(lidar, &device, &error));
    return lidar;
}

static bool agrees(const trl_lidar_point *point, const trl_hit *hit) {
    if (hit->kind == TRL_HIT_NOTHING)
        return isnan(point->range);
    bool has_label = hit->kind == TRL_HIT_PROP
                         ? point->layer == hit->layer && point->id == hit->id
                         : point->layer == TRL_NO_LAYER && point->class_number == hit->class_number;
    return has_label && fabs(point->range - hit->distance) <= TOLERANCE;
}

/* Gives how many rays hit that kind of thing. */
static size_t check_sweep(const trl_world *world, trl_lidar *lidar, const double at[2],
                          double range, uint32_t flags, trl_hit_kind counted) {
    static double directions[RAYS][3];
    static trl_ray rays[RAYS];
    static trl_hit hits[RAYS];
    trl_camera pose = shot_of(world, 1, 1, at, 2, 33, 0).camera;
    OK(trl_lidar_sweep(lidar, &(trl_lidar_sweep_desc){sizeof(trl_lidar_sweep_desc), .from = &pose},
                       points, &error));
    trl_lidar_directions(lidar, directions);
    basis axes = basis_of_quaternion(pose.rotation);
    for (size_t k = 0; k < RAYS; k++) {
        rays[k] = (trl_ray){.max_distance = range};
        vector_store(vector_of(pose.position), rays[k].origin);
        vector_store(from_basis(&axes, vector_of(directions[k])), rays[k].direction);
    }
    OK(trl_world_raycast(world, RAYS, rays, flags, hits, &error));
    size_t wrong = 0, count = 0;
    for (size_t k = 0; k < RAYS; k++) {
        wrong += !agrees(&points[k], &hits[k]);
        count += hits[k].kind == counted;
    }
    CHECK(wrong <= RAYS / 200, "%zu of %zu rays differ at %g,%g", wrong, RAYS, at[0], at[1]);
    return count;
}

TEST(in_a_forest_it_agrees_and_repeats_itself) {
    trl_scene *scene = scene_of("earthlike", true);
    trl_world *world = trl_scene_world(scene);
    trl_lidar *lidar = lidar_on_device(world, 60, TRL_RAY_PROPS);
    const double at[2] = {45.5, -96.3};
    assert_true(check_sweep(world, lidar, at, 60, TRL_RAY_PROPS, TRL_HIT_PROP) > RAYS / 2);

    /* The first sweep's last rounds were by teams, and the second has one round. */
    static trl_lidar_point first[RAYS];
    memcpy(first, points, sizeof first);
    assert_true(check_sweep(world, lidar, at, 60, TRL_RAY_PROPS, TRL_HIT_GROUND) > 20);
    for (size_t k = 0; k < RAYS; k++)
        assert_true(!islessgreater(first[k].range, points[k].range));
    trl_lidar_destroy(lidar);
    finish(NULL, NULL);
    trl_scene_close(scene);
}

TEST(it_agrees_on_every_kind_of_ground) {
    uint64_t random = 1;
    for (size_t k = 0; k < COUNT_OF(test_grounds); k++) {
        trl_world *world = ground_create(&test_grounds[k]);
        world_scatter_cubes(world, 3000, 100);
        trl_lidar *lidar = lidar_on_device(world, 100, TRL_RAY_PROPS);
        double at[2];
        ground_place(&test_grounds[k], &random, at);
        CHECK(check_sweep(world, lidar, at, 100, TRL_RAY_PROPS, TRL_HIT_GROUND) > RAYS / 5,
              "few rays meet %s", test_grounds[k].name);
        trl_lidar_destroy(lidar);
        trl_world_destroy(world);
    }
}

TEST(it_follows_a_world_that_changes) {
    const uint32_t flags = TRL_RAY_PROPS | TRL_RAY_WATER;
    const double at[2] = {0, 0};
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_ISLAND, NULL);
    trl_lidar *lidar = lidar_on_device(world, 50, flags);
    double level = world_height(world, 0, 0);
    assert_int_equal(check_sweep(world, lidar, at, 50, flags, TRL_HIT_PROP), 0);

    trl_layer layer;
    OK(trl_world_add_movers(world, world_cube(world), 0, &layer, &error));
    for (int k = 0; k < 2; k++) {
        trl_transform cube =
            trl_transform_from_place(&FLAT_BODY, (double[]){5 - 9 * k, 1}, level - 1, 20, 4);
        OK(trl_world_set_movers(world, layer, 1, &cube, NULL, &error));
        assert_true(check_sweep(world, lidar, at, 50, flags, TRL_HIT_PROP) > 20);
    }
    OK(trl_world_remove_layer(world, layer, &error));
    world_circle(world, TRL_EDIT_FLATTEN, 0, 12, 10, level - 3, 1);
    assert_int_equal(check_sweep(world, lidar, at, 50, flags, TRL_HIT_PROP), 0);

    trl_environment environment = TRL_INIT(trl_environment);
    trl_world_get_environment(world, &environment);
    environment.ocean = true;
    environment.sea_level = level - 0.5;
    OK(trl_world_set_environment(world, &environment, &error));
    assert_true(check_sweep(world, lidar, at, 50, flags, TRL_HIT_WATER) > 20);
    check_sweep(world, lidar, (double[]){5000, 0}, 50, flags, TRL_HIT_WATER);
    trl_lidar_destroy(lidar);
    finish(NULL, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_a_forest_it_agrees_and_repeats_itself),
        cmocka_unit_test(it_agrees_on_every_kind_of_ground),
        cmocka_unit_test(it_follows_a_world_that_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
