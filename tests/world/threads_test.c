/* Queries from several threads, while the world changes, give the bits that one thread does. */
#include "support/worlds.h"

#include <pthread.h>

enum { POINTS = 5000, RAYS = 48, THREADS = 4 };

static double places[POINTS][2];
static trl_ray rays[RAYS];

typedef struct answers {
    const trl_world *world;
    double heights[POINTS];
    trl_hit hits[RAYS];
    bool failed;
    atomic_bool done;
} answers;

static void *ask(void *user) {
    answers *a = user;
    for (int round = 0; round < 2; round++)
        a->failed |=
            trl_world_heights(a->world, POINTS, places, a->heights, NULL) != TRL_OK ||
            trl_world_raycast(a->world, RAYS, rays, TRL_RAY_PROPS, a->hits, NULL) != TRL_OK;
    a->done = true;
    return NULL;
}

static double hills(double x, double y) {
    return 40 * sin(x / 90) * cos(y / 70);
}

static trl_world *make_world(formula *f, uint32_t threads, size_t cache) {
    trl_source source = formula_source(f);
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .elevation = &source,
                           .elevation_count = 1,
                           .relief = TRL_RELIEF_EARTHLIKE,
                           .threads = threads,
                           .source_cache = cache};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    return world;
}

TEST(threads_agree_with_one) {
    uint64_t random = 1;
    for (int k = 0; k < POINTS; k++)
        places[k][0] = random_between(&random, -1100, 1100), places[k][1] = k * 0.44 - 1100;
    for (int k = 0; k < RAYS; k++)
        rays[k] = (trl_ray){{places[k][0] / 2, k * 9, 200}, {1, 0.3, -1}, 0};
    static answers alone, together[THREADS];
    formula f = formula_around(hills, 0, 0, 1000, 2);
    trl_world *world = make_world(&f, 1, 0);
    alone.world = world;
    ask(&alone);
    trl_world_destroy(world);

    world = make_world(&f, 3, 1 << 20);
    trl_model cube = world_cube(world);
    pthread_t threads[THREADS];
    for (int k = 0; k < THREADS; k++) {
        together[k].world = world;
        assert_int_equal(pthread_create(&threads[k], NULL, ask, &together[k]), 0);
    }
    for (int k = 0; k < 500 && !together[0].done; k++) {
        trl_edit far = world_circle(world, TRL_EDIT_RAISE, 9000, k, 5, 1, 1);
        trl_transform t = trl_transform_from_place(&FLAT_BODY, (double[]){9000, k}, 0, 0, 1);
        trl_layer layer;
        OK(trl_world_add_props(world, cube, 0, &layer, &error));
        OK(trl_world_add_instances(world, layer, 1, &t, NULL, &error));
        OK(trl_world_remove_edit(world, far, &error));
    }
    for (int k = 0; k < THREADS; k++) {
        pthread_join(threads[k], NULL);
        assert_false(alone.failed || together[k].failed);
        assert_memory_equal(alone.heights, together[k].heights, sizeof alone.heights);
        for (int ray = 0; ray < RAYS; ray++)
            NEAR(together[k].hits[ray].distance, alone.hits[ray].distance, 0);
    }
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_agree_with_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
