/* Scatter: its density, its limits, and its sameness by any route. */
#include "support/worlds.h"
#include "world/world.h"

static trl_instance found[40000];
static size_t found_count;

static bool keep(void *user, const trl_instance *instance) {
    (void)user;
    found[found_count++] = *instance;
    return found_count < COUNT_OF(found);
}

static int by_id(const void *a, const void *b) {
    return COMPARE(((const trl_instance *)a)->id, ((const trl_instance *)b)->id);
}

static size_t find(const trl_world *world, double first, double second, double within) {
    found_count = 0;
    OK(trl_world_instances(world, (double[]){first, second}, within, keep, NULL, &error));
    sort(found, found_count, sizeof *found, by_id);
    for (size_t k = 1; k < found_count; k++)
        assert_int_not_equal(found[k].id, found[k - 1].id);
    return found_count;
}

static trl_layer add_cubes(trl_world *world, trl_scatter_desc desc) {
    trl_model cubes[2] = {world_cube(world), world_cube(world)};
    desc.struct_size = sizeof desc, desc.models = cubes, desc.model_count = 2;
    trl_layer layer;
    OK(trl_world_add_scatter(world, &desc, &layer, &error));
    return layer;
}

static void check_density(const trl_world *world, vector toward, double per_km2) {
    double at[2], within = 1000 * sqrt(1500 / PI / per_km2);
    trl_place_from_position(&EARTH_BODY, (double[]){toward.x, toward.y, toward.z}, at);
    NEAR((double)find(world, at[0], at[1], within) / 1500, 1, 0.1);
}

TEST(density_is_true_all_over_a_globe) {
    const trl_body bodies[] = {EARTH_BODY, {3e6, 2.6e6}, WGS84_BODY};
    const double densities[] = {20000, 3, 5e6};
    for (int k = 0; k < 3; k++) {
        trl_world *world = world_of(bodies[k], TRL_RELIEF_NONE, NULL, 0);
        add_cubes(world, (trl_scatter_desc){.per_km2 = densities[k]});
        for (uint32_t face = 0; face < TRL_GLOBE_FACES; face++) {
            trl_face_frame f = trl_icosphere_face(face, 6e6f);
            vector a = vector_of_floats(f.a), b = vector_of_floats(f.b);
            check_density(world, b, densities[k]);
            check_density(world, add(add(a, b), vector_of_floats(f.c)), densities[k]);
        }
        check_density(world, (vector){0, 0, 6e6}, densities[k]);
        check_density(world, (vector){0, 0, -6e6}, densities[k]);
        trl_world_destroy(world);
    }
}

TEST(clumps_leave_bare_ground_and_keep_the_mean) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    add_cubes(world, (trl_scatter_desc){.per_km2 = 1000, .clumping = 1});
    double sum = 0;
    int bare = 0;
    for (int k = 0; k < 300; k++) {
        sum += (double)find(world, k * 3001, k * 777, 50);
        bare += !found_count;
    }
    NEAR(sum / 300 / (PI * 2.5), 1, 0.1);
    assert_true(bare > 45);
    trl_world_destroy(world);
}

static double valley(double x, double y) {
    return x * x / 400 + 0 * y;
}
static double stripes(double x, double y) {
    return y < -50 ? NAN : y < 0 ? 0 * x : y < 50 ? 0.5 : 1;
}

TEST(height_slope_and_mask_limit_it) {
    formula ground = formula_around(valley, 0, 0, 400, 2),
            cover = formula_around(stripes, 0, 0, 400, 1);
    trl_source mask = formula_source(&cover);
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, &ground, 1);
    /* Together the first two keep 40 < |x| < 100. */
    add_cubes(world, (trl_scatter_desc){.per_km2 = 2e5,
                                        .height = {4, 1000},
                                        .slope = {0, atan(0.5) / DEGREE},
                                        .mask = &mask,
                                        .scale = {2, 3},
                                        .align = 1});
    size_t count = find(world, 0, 0, 300), half = 0, second_model = 0;
    for (size_t k = 0; k < count; k++) {
        vector p = vector_of(found[k].transform.position),
               up = vector_of_floats(found[k].transform.axes[2]);
        CHECK(fabs(p.x) > 39.99 && fabs(p.x) < 100.6 && p.y > -0.5 && p.y <= 200, "one at %g, %g",
              p.x, p.y);
        NEAR(p.z, valley(p.x, p.y), 1e-3);
        NEAR(length(up), 2.5, 0.50001);
        NEAR(distance(normalised(up), normalised((vector){-p.x / 200, 0, 1})), 0, 0.01);
        half += p.y < 50, second_model += found[k].model.index == found[0].model.index;
    }
    NEAR((double)half / (120 * 50 * 0.1), 1, 0.1);
    NEAR((double)(count - half) / (120 * 150 * 0.2), 1, 0.1);
    NEAR((double)second_model / (double)count, 0.5, 0.05);
    trl_world_destroy(world);
    assert_int_equal(cover.releases, 1);
}

/* Every instance that the last `find` gave is in the plan once, and the same. */
static void check_plan(const trl_plan *plan, vector centre, double within) {
    size_t matched = 0;
    for (const trl_plan_cluster *p = plan->clusters; p < plan->clusters + plan->cluster_count; p++)
        for (size_t k = 0; k < p->cluster.instance_count; k++) {
            const trl_mat4 *m = &p->cluster.instances[k];
            vector position = add(vector_of(p->cluster.origin), vector_of_floats(m->m[3]));
            const trl_instance *same = bsearch(&(trl_instance){.id = p->id_base + p->ids[k]}, found,
                                               found_count, sizeof *found, by_id);
            CHECK(same || distance(position, centre) > within + 1, "the plan has one too many");
            if (!same)
                continue;
            matched++;
            NEAR(distance(position, vector_of(same->transform.position)), 0, 0);
            for (int axis = 0; axis < 3; axis++)
                assert_memory_equal(m->m[axis], same->transform.axes[axis], sizeof(float[3]));
        }
    assert_int_equal(matched, found_count);
}

TEST(any_route_and_thread_count_gives_the_same_instances) {
    for (uint32_t threads = 1; threads <= 8; threads += 7) {
        trl_world_desc desc = {.struct_size = sizeof desc,
                               .body = EARTH_BODY,
                               .relief = TRL_RELIEF_EARTHLIKE,
                               .threads = threads};
        trl_world *world;
        OK(trl_world_create(&desc, &world, &error));
        add_cubes(world,
                  (trl_scatter_desc){
                      .per_km2 = 20000, .clumping = 0.3, .align = 0.5, .cull_distance = 400});
        if (threads == 1)
            assert_true(find(world, 46, 8, 200) > 1000);
        trl_view *view = view_of(world, 0, 0);
        trl_frame frame;
        for (int k = 30; k >= 0; k--) {
            frame = frame_over(world, 46 + (threads == 1 ? k : -k) * 5e-4, 8, 2 + k * 9, -10);
            view_step(view, &frame);
        }
        frame.cull = TRL_CULL_NONE;
        check_plan(view_settle(view, frame, NULL), world_point(world, 46, 8, 0), 190);
        trl_view_destroy(view);
        trl_world_destroy(world);
    }
}

TEST(edits_clear_it_and_hidden_ones_stay_hidden) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_layer layer = add_cubes(world, (trl_scatter_desc){.per_km2 = 20000, .cull_distance = 300});
    trl_view *view = view_of(world, 0, 0);
    trl_frame frame = frame_over(world, 0, 0, 2, 0), away = frame_over(world, 9000, 0, 2, 0);
    frame.cull = TRL_CULL_NONE;
    view_settle(view, frame, NULL);
    size_t all = find(world, 0, 0, 100), inner = find(world, 0, 0, 40.005);
    trl_edit pad = world_circle(world, TRL_EDIT_FLATTEN, 0, 0, 40, 0, 0);
    assert_true(inner > 50 && find(world, 0, 0, 100) == all - inner);
    check_plan(view_settle(view, frame, NULL), (vector){0}, 99);
    OK(trl_world_remove_edit(world, pad, &error));
    assert_int_equal(find(world, 0, 0, 100), all);
    check_plan(view_settle(view, frame, NULL), (vector){0}, 99);

    OK(trl_world_remove_instance(world, layer, found[5].id, &error));
    FAILS(trl_world_remove_instance(world, layer, UINT64_MAX, &error), TRL_ERROR_HANDLE,
          "no instance");
    assert_int_equal(find(world, 0, 0, 100), all - 1);
    check_plan(view_settle(view, frame, NULL), (vector){0}, 99);
    view_settle(view, away, NULL);
    check_plan(view_settle(view, frame, NULL), (vector){0}, 99);
    OK(trl_world_remove_layer(world, layer, &error));
    assert_int_equal(view_settle(view, frame, NULL)->cluster_count, 0);
    trl_view_destroy(view);
    trl_world_destroy(world);
}

TEST(rays_hit_scattered_props_until_they_are_hidden) {
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_EARTHLIKE, NULL, 0);
    trl_layer layer = add_cubes(world, (trl_scatter_desc){.per_km2 = 300, .scale = {3, 3}});
    assert_true(find(world, 46, 8, 150) > 10);
    for (size_t k = 0; k < found_count; k++) {
        const trl_transform *t = &found[k].transform;
        vector up = vector_of_floats(t->axes[2]), top = add(vector_of(t->position), up);
        vector from = add_scaled(add_scaled(top, up, 3000), vector_of_floats(t->axes[0]), 1000);
        trl_hit hit = world_hit(world, from, subtract(top, from), TRL_RAY_PROPS);
        assert_true(hit.kind == TRL_HIT_PROP && hit.id == found[k].id && hit.layer == layer);
        NEAR(distance(vector_of(hit.position), top), 0, 1e-3);
        OK(trl_world_remove_instance(world, layer, hit.id, &error));
        assert_int_equal(world_hit(world, from, subtract(top, from), TRL_RAY_PROPS).kind,
                         TRL_HIT_GROUND);
    }
    trl_world_destroy(world);
}

static bool count_by_layer(void *user, const trl_instance *instance) {
    return ++((size_t *)user)[instance->layer];
}

/* A bare globe is 27 degrees at the equator, about 5 at 60 north, and middling wet all over. */
TEST(temperature_and_moisture_limit_a_layer) {
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_model cube = world_cube(world);
    const trl_scatter_desc limits[] = {{.temperature = {20, 40}},
                                       {.temperature = {-5, 10}},
                                       {.moisture = {0.4, 0.7}},
                                       {.moisture = {0, 0.2}}};
    for (size_t k = 0; k < COUNT_OF(limits); k++) {
        trl_scatter_desc desc = limits[k];
        desc.struct_size = sizeof desc, desc.models = &cube, desc.model_count = 1,
        desc.per_km2 = 1000;
        OK(trl_world_add_scatter(world, &desc, NULL, &error));
    }
    for (int north = 0; north < 2; north++) {
        size_t counts[COUNT_OF(limits)] = {0};
        OK(trl_world_instances(world, (double[]){60.0 * north, 10}, 500, count_by_layer, counts,
                               &error));
        NEAR((double)counts[north], 785, 78);
        NEAR((double)counts[2], 785, 78);
        assert_int_equal(counts[!north] + counts[3], 0);
    }
    trl_world_destroy(world);
}

/* With one lane, every slope is found in double. */
TEST(slopes_in_floats_keep_and_drop_the_same_instances) {
    static trl_instance wanted[COUNT_OF(found)];
    const double limits[][2] = {{0, 25}, {28, 90}, {20, 35}};
    for (size_t k = 0; k < COUNT_OF(limits); k++) {
        trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_ISLAND, NULL, 0);
        add_cubes(world,
                  (trl_scatter_desc){.per_km2 = 10000, .slope = {limits[k][0], limits[k][1]}});
        uint32_t lanes = world->ground.land.lanes;
        world->ground.land.lanes = 1;
        size_t count = find(world, 500, 500, 1000);
        CHECK(count > 1500 && count < 30000, "the limits leave %zu of 31,400", count);
        memcpy(wanted, found, count * sizeof *found);
        world->ground.land.lanes = lanes;
        assert_int_equal(find(world, 500, 500, 1000), count);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(found[i].id, wanted[i].id);
        trl_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(temperature_and_moisture_limit_a_layer),
        cmocka_unit_test(density_is_true_all_over_a_globe),
        cmocka_unit_test(clumps_leave_bare_ground_and_keep_the_mean),
        cmocka_unit_test(slopes_in_floats_keep_and_drop_the_same_instances),
        cmocka_unit_test(height_slope_and_mask_limit_it),
        cmocka_unit_test(any_route_and_thread_count_gives_the_same_instances),
        cmocka_unit_test(edits_clear_it_and_hidden_ones_stay_hidden),
        cmocka_unit_test(rays_hit_scattered_props_until_they_are_hidden),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
