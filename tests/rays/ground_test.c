/* Rays through the cache: against the search that keeps nothing, and against themselves. */
#include "rays/grounds.h"

#include "support/ledger.h"

enum { RAYS = 160 };

/* From a centimetre to kilometres above the ground, and some from under it; most of them shallow.
 */
static void aim(const trl_world *world, const test_ground *g, uint64_t *random, trl_ray *rays) {
    double highest = body_is_flat(&g->body) ? g->spread : lesser(g->body.radius * 3, 3000);
    for (int k = 0; k < RAYS; k++) {
        double at[2];
        ground_place(g, random, at);
        double above = random_size(random, 0.01, highest) * (k % 8 ? 1 : -0.01);
        double pitch = -random_size(random, 0.3, 90) * (k % 5 ? 1 : -1);
        rays[k].max_distance = k % 3 ? 0 : random_size(random, 1, 1000);
        vector_store(world_point(world, at[0], at[1], above), rays[k].origin);
        trl_direction_from_angles(&g->body, at, k % 4 ? 360 * random_unit(random) : 90 * k,
                                  k % 16 == 1 ? -90 : pitch, rays[k].direction);
    }
}

/* How far a ray goes through the ground between two distances. */
static double deepest_between(const trl_world *world, const trl_ray *ray, double near, double far) {
    vector origin = vector_of(ray->origin);
    double side = world_clearance(world, origin) > 0 ? -1 : 1;
    double deepest = 0;
    for (int step = 0; step <= 200; step++) {
        double gone = lesser(near + 0.002 * step * step / 20, far);
        vector point = add_scaled(origin, vector_of(ray->direction), gone);
        deepest = greater(deepest, side * world_clearance(world, point));
    }
    return deepest;
}

TEST(rays_hit_where_halving_does) {
    uint64_t random = 1;
    for (const test_ground *g = test_grounds; g < test_grounds + COUNT_OF(test_grounds); g++) {
        trl_world *world = ground_create(g);
        trl_ray rays[RAYS];
        trl_hit hits[RAYS];
        aim(world, g, &random, rays);
        OK(trl_world_raycast(world, RAYS, rays, 0, hits, &error));
        sampler s;
        sampler_open(&s, &world->ground);
        int hit_count = 0;
        for (int k = 0; k < RAYS; k++) {
            double wanted = INFINITY;
            surface_raycast(&s, vector_of(rays[k].origin), vector_of(rays[k].direction), 0,
                            rays[k].max_distance > 0 ? rays[k].max_distance : INFINITY, &wanted);
            double found = hits[k].kind == TRL_HIT_GROUND ? hits[k].distance : INFINITY;
            hit_count += isfinite(found);
            /* Either may pass a graze that the other finds. */
            CHECK(found == wanted || fabs(found - wanted) < 0.001 ||
                      deepest_between(world, &rays[k], lesser(found, wanted),
                                      greater(found, wanted)) < 0.001,
                  "%s: ray %d hits at %.4f m, not %.4f", g->name, k, found, wanted);
        }
        assert_in_range(hit_count, RAYS / 4, RAYS - 1);
        OK(sampler_close(&s, &error));
        trl_world_destroy(world);
    }
}

static trl_world *forest(const trl_host *host, size_t ray_cache) {
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .host = host,
                           .body = EARTH_BODY,
                           .relief = TRL_RELIEF_EARTHLIKE,
                           .threads = 1,
                           .ray_cache = ray_cache};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    trl_model cube = world_cube(world);
    trl_scatter_desc rule = {sizeof rule, &cube, 1, 3000, .scale = {1, 4}};
    OK(trl_world_add_scatter(world, &rule, NULL, &error));
    return world;
}

TEST(no_bit_depends_on_the_cache_or_on_the_other_rays) {
    const test_ground glade = {.body = EARTH_BODY, .at = {45.5, -96.3}, .spread = 0.001};
    trl_world *world = forest(NULL, 0);
    uint64_t random = 2;
    trl_ray rays[RAYS];
    trl_hit cold[RAYS];
    trl_hit again[RAYS];
    aim(world, &glade, &random, rays);
    for (int k = 0; k < RAYS; k++)
        rays[k].max_distance = 300;
    OK(trl_world_raycast(world, RAYS, rays, TRL_RAY_PROPS, cold, &error));
    OK(trl_world_raycast(world, RAYS, rays, TRL_RAY_PROPS, again, &error));
    assert_memory_equal(cold, again, sizeof cold);
    trl_world_destroy(world);

    world = forest(NULL, 1);
    for (int k = RAYS; k--;)
        OK(trl_world_raycast(world, 1, &rays[k], TRL_RAY_PROPS, &again[k], &error));
    assert_memory_equal(cold, again, sizeof cold);
    trl_world_destroy(world);
}

/* Bytes that a world holds after rays at many places, beyond what it held after one. */
static size_t growth_with(size_t ray_cache) {
    ledger books = {0};
    trl_host host = ledger_host(&books);
    trl_world *world = forest(&host, ray_cache);
    size_t before = 0;
    for (int k = 0; k < 150; k++) {
        vector origin = world_point(world, 45.5, -96.3 + 0.01 * k, 5);
        vector direction =
            normalised(subtract(world_point(world, 45.501, -96.3 + 0.01 * k, 0), origin));
        assert_int_not_equal(world_hit(world, origin, direction, TRL_RAY_PROPS).kind,
                             TRL_HIT_NOTHING);
        before = k ? before : books.bytes;
    }
    size_t growth = books.bytes - before;
    trl_world_destroy(world);
    return growth;
}

TEST(the_cache_keeps_to_its_size) {
    assert_true(growth_with(0) > MEBIBYTE);
    assert_in_range(growth_with(MEBIBYTE / 2), MEBIBYTE / 8, MEBIBYTE / 2);
}

TEST(an_edit_is_seen_at_once_through_a_warm_cache) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_ISLAND, NULL, 0);
    trl_model cube = world_cube(world);
    trl_scatter_desc rule = {sizeof rule, &cube, 1, 2e6, .scale = {2, 2}};
    OK(trl_world_add_scatter(world, &rule, NULL, &error));
    vector above = world_point(world, 100, 100, 50);
    vector down = {1e-3, 0, -1};
    trl_hit before = world_hit(world, above, down, TRL_RAY_PROPS);
    assert_int_equal(before.kind, TRL_HIT_PROP);

    /* More changes than the log holds, the second time. */
    for (int others = 0; others <= EDIT_LOG_SIZE; others += EDIT_LOG_SIZE) {
        trl_edit pad = world_circle(world, TRL_EDIT_FLATTEN, 100, 100, 6, above.z - 30, 1);
        for (int k = 0; k < others; k++)
            world_circle(world, TRL_EDIT_RAISE, 5000, k, 1, 1, 1);
        trl_hit on_pad = world_hit(world, above, down, TRL_RAY_PROPS);
        assert_int_equal(on_pad.kind, TRL_HIT_GROUND);
        NEAR(on_pad.distance, 30, 1e-3);
        OK(trl_world_remove_edit(world, pad, &error));
        trl_hit after = world_hit(world, above, down, TRL_RAY_PROPS);
        assert_memory_equal(&before, &after, sizeof before);
    }
    trl_world_destroy(world);
}

static void set_sea(trl_world *world, double level) {
    trl_environment environment = TRL_INIT(trl_environment);
    trl_environment_default(&environment);
    environment.ocean = true;
    environment.sea_level = level;
    OK(trl_world_set_environment(world, &environment, &error));
}

TEST(water_is_hit_from_both_sides_only_when_it_is_asked_for) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    vector down = {3, 0, -4};
    assert_int_equal(world_hit(world, (vector){0, 0, 28}, down, TRL_RAY_WATER).kind,
                     TRL_HIT_GROUND);
    set_sea(world, 20);
    NEAR(world_hit(world, (vector){0, 0, 28}, down, 0).distance, 35, 1e-3);
    trl_hit hit = world_hit(world, (vector){0, 0, 28}, down, TRL_RAY_WATER);
    assert_true(hit.kind == TRL_HIT_WATER && hit.class_number == TRL_CLASS_WATER &&
                hit.normal[2] == 1);
    NEAR(hit.distance, 10, 1e-9);
    hit = world_hit(world, (vector){0, 0, 12}, scaled(down, -1), TRL_RAY_WATER);
    assert_true(hit.kind == TRL_HIT_WATER && hit.normal[2] == -1);
    NEAR(hit.position[0], -6, 1e-9);
    assert_int_equal(world_hit(world, (vector){0, 0, 12}, down, TRL_RAY_WATER).kind,
                     TRL_HIT_GROUND);
    world_circle(world, TRL_EDIT_RAISE, 0, 0, 50, 24, 1);
    NEAR(world_hit(world, (vector){0, 0, 28}, down, TRL_RAY_WATER).distance, 5, 1e-3);
    NEAR(world_hit(world, (vector){0, 0, 28}, down, TRL_RAY_WATER | TRL_RAY_NO_GROUND).distance, 10,
         1e-9);
    trl_world_destroy(world);
}

/* Ground that is level at the sea's height is the sea's own shape. */
static double sea_floor(double lon, double lat) {
    return 4000 + 0 * lon * lat;
}

TEST(the_sea_of_an_ellipsoid_is_level) {
    formula f = formula_global(sea_floor, 8);
    trl_world *world = world_of(WGS84_BODY, TRL_RELIEF_NONE, &f, 1);
    set_sea(world, 4000);
    uint64_t random = 3;
    int hit_count = 0;
    for (int k = 0; k < 300; k++) {
        double at[2] = {random_between(&random, -90, 90), random_between(&random, -180, 180)};
        vector origin =
            world_point(world, at[0], at[1], random_size(&random, 1, 1e6) * (k % 4 ? 1 : -1));
        vector direction = random_direction(&random);
        trl_hit sea = world_hit(world, origin, direction, TRL_RAY_WATER | TRL_RAY_NO_GROUND);
        trl_hit ground = world_hit(world, origin, direction, 0);
        NEAR(sea.distance, ground.distance, 1e-3);
        hit_count += sea.kind == TRL_HIT_WATER;
    }
    assert_in_range(hit_count, 100, 250);
    trl_world_destroy(world);
}

TEST(a_level_ray_from_just_under_a_flattened_sea_comes_out) {
    const trl_body body = {2000, 1700};
    trl_world *world = world_of(body, TRL_RELIEF_NONE, NULL, 0);
    set_sea(world, 50);
    for (int latitude = -80; latitude <= 80; latitude += 10) {
        double at[2] = {latitude, 20};
        double north[3];
        trl_direction_from_angles(&body, at, 0, 0, north);
        trl_hit hit = world_hit(world, world_point(world, at[0], at[1], 49.9), vector_of(north),
                                TRL_RAY_WATER);
        assert_int_equal(hit.kind, TRL_HIT_WATER);
        NEAR(trl_place_from_position(&body, hit.position, at), 50, 1e-4);
    }
    trl_world_destroy(world);
}

TEST(a_ray_from_the_ground_itself_hits_going_down_and_not_going_up) {
    uint64_t random = 4;
    for (const test_ground *g = test_grounds; g < test_grounds + COUNT_OF(test_grounds); g++) {
        if (g->has_edits)
            continue;
        trl_world *world = ground_create(g);
        for (int k = 0; k < 20; k++) {
            double at[2];
            double up[3];
            ground_place(g, &random, at);
            trl_direction_from_angles(&g->body, at, 0, 90, up);
            vector foot = world_point(world, at[0], at[1], 0);
            trl_hit down = world_hit(world, foot, scaled(vector_of(up), -1), 0);
            CHECK(down.kind == TRL_HIT_GROUND && down.distance < 1e-3, "%s is missed", g->name);
            assert_int_equal(world_hit(world, foot, vector_of(up), 0).kind, TRL_HIT_NOTHING);
        }
        trl_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_hit_where_halving_does),
        cmocka_unit_test(no_bit_depends_on_the_cache_or_on_the_other_rays),
        cmocka_unit_test(the_cache_keeps_to_its_size),
        cmocka_unit_test(an_edit_is_seen_at_once_through_a_warm_cache),
        cmocka_unit_test(water_is_hit_from_both_sides_only_when_it_is_asked_for),
        cmocka_unit_test(the_sea_of_an_ellipsoid_is_level),
        cmocka_unit_test(a_level_ray_from_just_under_a_flattened_sea_comes_out),
        cmocka_unit_test(a_ray_from_the_ground_itself_hits_going_down_and_not_going_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
