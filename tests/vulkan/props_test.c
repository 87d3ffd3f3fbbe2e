/* Props on every path: the same picture, whatever is culled and however it is drawn. */
#include "support/pictures.h"

#include "world/world.h"

#include <semaphore.h>

static const float wedge[4][3] = {{0, 0, 0}, {3, 0, 0}, {0.5f, 2, 0}, {1, 0.4f, 1.5f}};
static const uint32_t wedge_faces[12] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};

static trl_model builtin(trl_world *world, const char *name, int32_t lod_levels) {
    trl_model model;
    OK(trl_world_add_builtin_model(world,
                                   &(trl_builtin_desc){.struct_size = sizeof(trl_builtin_desc),
                                                       .name = name,
                                                       .lod_levels = lod_levels},
                                   &model, &error));
    return model;
}

static trl_layer strew(trl_world *world, trl_model model, double per_km2, double cull_distance) {
    trl_layer layer;
    OK(trl_world_add_scatter(world,
                             &(trl_scatter_desc){.struct_size = sizeof(trl_scatter_desc),
                                                 .models = &model,
                                                 .model_count = 1,
                                                 .per_km2 = per_km2,
                                                 .cull_distance = cull_distance},
                             &layer, &error));
    return layer;
}

static trl_transform at_point(double x, double y, double z, float sx, float sy, float sz) {
    return (trl_transform){{x, y, z}, {{sx, 0, 0}, {0, sy, 0}, {0, 0, sz}}};
}

static double colour_agreement(const trl_picture *a, const trl_picture *b) {
    size_t same = 0;
    for (size_t k = 0; k < 4 * pixel_count(a); k++)
        same += abs(a->colour[k] - b->colour[k]) <= 3;
    return (double)same / (double)(4 * pixel_count(a));
}

static double ridge(double x, double y) {
    return 30 * exp(-square((y - 150) / 40)) + 2 * sin(x / 17);
}

/* Trees and rocks in front of a ridge and behind it, out to where they are impostors. */
static trl_world *ridge_world(formula *f) {
    *f = formula_around(ridge, 0, 0, 512, 4);
    trl_world *world = formula_world(FLAT_BODY, f);
    uint64_t random = 2;
    for (int kind = 0; kind < 2; kind++) {
        trl_layer layer;
        OK(trl_world_add_props(world, builtin(world, kind ? "rock" : "conifer", 0), 0, &layer,
                               &error));
        for (int k = 0; k < 3000; k++) {
            double at[2] = {random_between(&random, -500, 500),
                            k < 12 ? random_between(&random, 20, 90)
                                   : random_between(&random, 170, 1000)};
            at[0] *= k < 12 ? 0.06 : 1;
            trl_transform t =
                trl_transform_from_place(trl_world_body(world), at, ridge(at[0], at[1]), k * 37,
                                         (k % 5 ? 1 : -1) * random_between(&random, 0.8, 2));
            OK(trl_world_add_instances(world, layer, 1, &t, NULL, &error));
        }
    }
    return world;
}

TEST(every_path_draws_the_same_picture) {
    formula f;
    trl_world *world = ridge_world(&f);
    set_effects(world, true, false, false);
    trl_frame frame = shot_of(world, 320, 180, (double[]){0, 0}, 45, 0, -12);
    trl_renderer *first = renderer_of(world, COMPUTE);
    const trl_picture *reference = draw(first, frame);
    assert_true(count_ids(reference, TRL_ID_FIRST_LAYER) > 4000 &&
                count_ids(reference, TRL_ID_FIRST_LAYER + 1) > 50);
    for (int path = 1; path < 4; path++) {
        trl_renderer *other = renderer_of(
            world, (trl_renderer_desc){.raster = path & 1, .instancing = (path >> 1) & 1});
        const trl_picture *p = draw(other, frame);
        NEAR(agreement(reference, p), 1, path & 1 ? 0.002 : 0);
        NEAR(colour_agreement(reference, p), 1, 0.01);
        /* Terrain, and then each mesh and LOD once in each phase. */
        if (path == 1)
            assert_true(p->draw_calls > 1 &&
                        p->draw_calls <= 1 + 2 * 3 * (TRL_MAX_LOD_LEVELS + 1) &&
                        p->instances_drawn > 1000);
        finish(other, NULL);
    }
    finish(first, world);
}

/* Returns how many instances occlusion culling removed. */
static uint64_t check_culling(trl_renderer *renderer, trl_frame frame) {
    trl_picture *culled = keep(draw(renderer, frame));
    frame.cull = TRL_CULL_FRUSTUM;
    const trl_picture *p = draw(renderer, frame);
    uint64_t removed = p->instances_drawn - culled->instances_drawn;
    assert_true(identical(culled, p));
    free(culled);
    return removed;
}

TEST(occlusion_culling_changes_nothing_at_odd_sizes_after_a_cut) {
    formula f;
    trl_world *world = ridge_world(&f);
    for (int hardware = 0; hardware < 2; hardware++) {
        trl_renderer *renderer = renderer_of(world, hardware ? HARDWARE : COMPUTE);
        draw(renderer, shot_of(world, 64, 36, (double[]){300, 900}, 80, 200, -30));
        assert_true(check_culling(renderer, shot_of(world, 1279, 719, (double[]){100, -700}, 22, 0,
                                                    0)) > 500);
        assert_true(check_culling(renderer, shot_of(world, 333, 777, (double[]){-200, -500}, 14, 10,
                                                    0)) > 100);
        finish(renderer, hardware ? world : NULL);
    }
}

/* Casters are culled against the points in view, which lie on water as well as on the ground. */
TEST(culling_casters_changes_no_shadow) {
    formula f;
    trl_world *world = ridge_world(&f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    set_effects(world, true, true, false);
    uint64_t random = 7;
    for (int k = 0; k < 6; k++) {
        const double at[2] = {random_between(&random, -200, 200), random_between(&random, 0, 400)};
        trl_frame frame = shot_of(world, 200, 120, at, k % 2 ? 4 : 60,
                                  random_between(&random, -60, 60), k % 2 ? -3 : -25);
        frame.pixel_error = k < 4 ? 1 : 6;
        trl_direction_from_angles(trl_world_body(world), at, 70.0 * k, 4 + 9 * k, frame.sun);
        check_culling(renderer, frame);
    }
    finish(renderer, world);
}

TEST(a_mesh_far_from_its_pivot_shows_through_a_slit) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_model cube = world_cube(world);
    add_one(world, cube, at_point(-20.15, 30, 0, 40, 1, 40));
    add_one(world, cube, at_point(20.15, 30, 0, 40, 1, 40));
    float far_off[4][3];
    for (int k = 0; k < 4; k++)
        vector_store_floats(add(vector_of_floats(wedge[k]), (vector){0, -60, 0}), far_off[k]);
    trl_layer layer =
        add_one(world, mesh_model(world, (const float(*)[3])far_off, 4, wedge_faces, 12),
                at_point(40, 1400, 5, 1, 1, 1));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 160, 90, (double[]){0, 0}, 5, 0, 0);
    frame.camera.fx = frame.camera.fy = 1500;
    uint64_t hidden = 0, shown = 0;
    for (int heading = 0; heading < 180; heading += 9) {
        trl_transform t =
            trl_transform_from_place(trl_world_body(world), (double[]){40, 1400}, 5, heading, 1);
        OK(trl_world_move_instance(world, layer, 0, &t, &error));
        hidden += check_culling(renderer, frame);
        shown += count_ids(draw(renderer, frame), TRL_ID_FIRST_LAYER + layer) > 0;
    }
    assert_true(hidden > 3 && shown > 1);
    finish(renderer, world);
}

TEST(a_mirrored_instance_matches_a_mesh_mirrored_beforehand) {
    const float scales[3][3] = {{1, 1, 1}, {-1, 1, 1}, {-1, -1, -1}};
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_model plain = mesh_model(world, wedge, 4, wedge_faces, 12);
    trl_renderer *renderers[2] = {renderer_of(world, COMPUTE), renderer_of(world, HARDWARE)};
    trl_frame frame = shot_of(world, 160, 90, (double[]){1, -7}, 7, 0, -28);
    for (int k = 0; k < 6; k++) {
        const float *s = scales[k / 2];
        float positions[4][3];
        uint32_t faces[12];
        for (int i = 0; i < 12; i++)
            positions[i / 3][i % 3] = wedge[i / 3][i % 3] * s[i % 3],
                                 faces[i] = wedge_faces[k < 2 ? i : i - i % 3 + 2 - i % 3];
        trl_layer layer = add_one(world, plain, at_point(0, 0, 3, s[0], s[1], s[2]));
        trl_picture *scaled_here = keep(draw(renderers[k % 2], frame));
        assert_true(count_ids(scaled_here, TRL_ID_FIRST_LAYER + layer) > 200);
        OK(trl_world_remove_layer(world, layer, &error));
        layer = add_one(world, mesh_model(world, (const float(*)[3])positions, 4, faces, 12),
                        at_point(0, 0, 3, 1, 1, 1));
        const trl_picture *p = draw(renderers[k % 2], frame);
        for (size_t i = 0; i < pixel_count(p); i++)
            NEAR(p->ids[3 * i] ? p->depth[i] / scaled_here->depth[i] : 1, 1, 1e-4);
        NEAR(colour_agreement(p, scaled_here), 1, 0);
        OK(trl_world_remove_layer(world, layer, &error));
        free(scaled_here);
    }
    finish(renderers[1], NULL), finish(renderers[0], world);
}

/* Square metres, as the mean over views that are shifted by parts of a pixel. */
static double outline_area(const trl_world *world, trl_renderer *renderer, double range,
                           double focal, int views) {
    double area = 0;
    for (int k = 0; k < views; k++) {
        uint32_t side = (uint32_t)(26 * focal / range) + 4;
        trl_frame frame = shot_of(world, side, side, (double[]){0, -range}, 5009, 0, 0);
        frame.camera.fx = frame.camera.fy = focal;
        frame.camera.cx += fmod(k * 0.7549, 1), frame.camera.cy += fmod(k * 0.5698, 1);
        const trl_picture *p = draw(renderer, frame);
        area += (double)(pixel_count(p) - count_ids(p, TRL_ID_SKY) - count_ids(p, TRL_ID_GROUND)) *
                square(range / focal) / views;
    }
    return area;
}

TEST(a_tree_keeps_its_coverage_as_the_camera_backs_away) {
    for (int kind = 0; kind < 2; kind++) {
        const char *name = kind ? "broadleaf" : "conifer";
        trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
        trl_renderer *renderer = renderer_of(world, COMPUTE);
        trl_layer layer = add_one(world, builtin(world, name, 1), at_point(0, 0, 5000, 1, 1, 1));
        double truth = outline_area(world, renderer, 400, 8000, 1);
        OK(trl_world_remove_layer(world, layer, &error));
        add_one(world, builtin(world, name, 0), at_point(0, 0, 5000, 1, 1, 1));
        for (int step = 0; step < 9; step++) {
            double range = 100 * pow(1.6, step),
                   area = outline_area(world, renderer, range, 869, step < 4 ? 1 : 6 * (step - 3));
            CHECK(fabs(area / truth - 1) <= 0.1, "%s from %.0f m covers %g square metres, not %g",
                  name, range, area, truth);
        }
        finish(renderer, world);
    }
}

static double steep(double x, double y) {
    return 100 + 0.839 * clamp(y, 0, 600) + 3 * sin(x / 9) * sin(y / 11);
}

typedef struct feet {
    const trl_world *world;
    const trl_camera *camera;
    const trl_picture *bare;
    size_t checked;
} feet;

/* The drawn ground, between the four pixels around a foot, must pass within a pixel of it. */
static bool check_foot(void *user, const trl_instance *instance) {
    feet *f = user;
    const trl_camera *c = f->camera;
    basis axes = basis_of_quaternion(c->rotation);
    vector foot = vector_of(instance->transform.position),
           seen = into_basis(&axes, subtract(foot, vector_of(c->position)));
    double x = c->fx * seen.x / seen.z + c->cx, y = c->fy * seen.y / seen.z + c->cy;
    if (seen.z <= 0 || x < 0 || y < 0 || x >= c->width - 1 || y >= c->height - 1)
        return true;
    const float *d = f->bare->depth + (size_t)y * c->width + (size_t)x;
    double depth = mix(mix(d[0], d[1], fmod(x, 1)), mix(d[c->width], d[c->width + 1], fmod(x, 1)),
                       fmod(y, 1)),
           point[3];
    trl_camera_unproject(c, x, y, depth, point);
    NEAR(world_clearance(f->world, vector_of(point)) * c->fy / seen.z, 0, 1);
    NEAR(world_clearance(f->world, foot), 0, 0.001);
    f->checked++;
    return true;
}

TEST(trunks_meet_the_drawn_ground_all_the_way_in_to_a_steep_slope) {
    formula f = formula_around(steep, 0, 300, 512, 4), g = formula_around(steep, 0, 300, 512, 4);
    trl_world *wooded = formula_world(FLAT_BODY, &f), *bare = formula_world(FLAT_BODY, &g);
    strew(wooded, world_cube(wooded), 5000, 6000);
    trl_renderer *renderer = renderer_of(bare, COMPUTE);
    trl_frame frame = shot_of(bare, 240, 135, (double[]){0, -4700}, 350, 0, 0);
    for (int step = 0; step < 45; step++) {
        double range = 5000 * pow(0.9, step);
        trl_camera_place(&frame.camera, trl_world_body(bare), (double[]){0, 300 - range},
                         352 + range * 0.1, 0, -6, 0);
        frame.settle = step == 0;
        feet visit = {bare, &frame.camera, draw(renderer, frame), 0};
        OK(trl_world_instances(wooded, (double[]){0, 300}, 100, check_foot, &visit, &error));
        assert_true(visit.checked > 3);
        for (int k = 0; k < 2; k++)
            world_finish_jobs(bare), draw(renderer, frame);
    }
    finish(renderer, bare);
    trl_world_destroy(wooded);
}

/* A job that keeps the worker until it is let go. */
typedef struct delay {
    job work;
    sem_t over;
} delay;

static void dawdle(job *work) {
    sem_wait(&CONTAINER_OF(work, delay, work)->over);
}

TEST(with_one_slow_worker_a_tree_in_range_never_blinks_or_moves) {
    formula f = formula_around(ridge, 0, 0, 1024, 4), g = formula_around(ridge, 0, 0, 1024, 4);
    trl_world *world = formula_world(FLAT_BODY, &f), *twin = formula_world(FLAT_BODY, &g);
    strew(world, builtin(world, "conifer", 0), 1500, 700);
    strew(twin, builtin(twin, "conifer", 0), 1500, 700);
    trl_renderer *flying = renderer_of(world, (trl_renderer_desc){.chunks_per_update = 20}),
                 *settled = renderer_of(twin, COMPUTE);
    static delay slow;
    sem_init(&slow.over, 0, 0);
    size_t realized = 0;
    for (int step = 0; step <= 60; step++) {
        trl_frame frame = shot_of(twin, 128, 72, (double[]){0, -900 + step * 20}, 150, 0, -40);
        const trl_picture *truth = draw(settled, frame);
        frame.settle = step == 0;
        /* The worker delivers only every third frame. */
        if (step % 3 == 1)
            jobs_submit(world->jobs, &slow.work, dawdle);
        const trl_picture *p = draw(flying, frame);
        if (step % 3 == 0 && step)
            sem_post(&slow.over), world_finish_jobs(world);
        size_t trees = 0, same = 0;
        for (size_t k = 0; k < pixel_count(p); k++) {
            if (truth->ids[3 * k] != TRL_ID_FIRST_LAYER)
                continue;
            /* Coarser ground may cover a foot, but nothing may be seen behind a tree. */
            CHECK(p->depth[k] <= truth->depth[k] * 1.0002f,
                  "frame %d lacks tree %u, at %g m and not %g", step, truth->ids[3 * k + 1],
                  p->depth[k], truth->depth[k]);
            trees++, same +=
                     p->depth[k] == truth->depth[k] && p->ids[3 * k + 1] == truth->ids[3 * k + 1];
        }
        assert_true(trees > 100 && same > trees * 95 / 100);
        realized += step ? p->chunks_realized : 0;
    }
    assert_true(realized > 50);
    finish(settled, twin), finish(flying, world);
}

TEST(ids_name_what_rays_hit_and_a_felled_tree_stays_felled) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    trl_layer layer = strew(world, world_cube(world), 30000, 200);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 160, 90, (double[]){-35, 150}, 20, 0, -60);
    const trl_picture *p = draw(renderer, frame);
    size_t props = 0, same = 0;
    uint64_t id = 0;
    for (size_t k = 0; k < pixel_count(p); k++) {
        if (p->ids[3 * k] != TRL_ID_FIRST_LAYER)
            continue;
        trl_hit hit = world_hit(world, vector_of(frame.camera.position),
                                pixel_direction(&frame.camera, k), TRL_RAY_PROPS);
        id = (uint64_t)p->ids[3 * k + 2] << 32 | p->ids[3 * k + 1];
        props++, same += hit.kind == TRL_HIT_PROP && hit.id == id &&
                         distance(vector_of(hit.position), pixel_point(&frame.camera, p, k)) < 0.01;
    }
    assert_true(props > 200 && same >= props * 98 / 100 && id >> 32);
    OK(trl_world_remove_instance(world, layer, id, &error));
    for (int visit = 0; visit < 2; visit++) {
        p = draw(renderer, frame);
        assert_true(count_ids(p, TRL_ID_FIRST_LAYER) > props / 2);
        for (size_t k = 0; k < pixel_count(p); k++)
            assert_true(p->ids[3 * k + 1] != (uint32_t)id);
        draw(renderer, shot_of(world, 16, 9, (double[]){10, 10}, 20, 0, -60));
    }
    finish(renderer, world);
}

TEST(compacting_the_mesh_pool_leaves_the_picture_and_only_changes_are_sent) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_model large = builtin(world, "broadleaf", 0);
    trl_layer rock = add_one(world, builtin(world, "rock", 0), at_point(0, 0, 0, 2, 2, 2)), many;
    OK(trl_world_add_props(world, world_cube(world), 0, &many, &error));
    for (int k = 0; k < 5000; k++)
        OK(trl_world_add_instances(
            world, many, 1, (trl_transform[]){at_point(k * 2, 9, 0, 1, 1, 1)}, NULL, &error));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 160, 90, (double[]){0, -8}, 3, 0, -15);
    trl_picture *before = keep(draw(renderer, frame));
    size_t full, compacted;
    trl_mesh_pool_vertices(trl_world_mesh_pool(world), &full);
    OK(trl_world_remove_model(world, large, &error));
    trl_mesh_pool_vertices(trl_world_mesh_pool(world), &compacted);
    assert_true(compacted < full / 2);
    assert_true(identical(before, draw(renderer, frame)));
    OK(trl_world_move_instance(world, rock, 0, (trl_transform[]){at_point(2, 0, 0, 2, 2, 2)},
                               &error));
    const trl_picture *moved = draw(renderer, frame);
    assert_true(!identical(before, moved) && moved->uploaded_bytes < 5000 * 52 / 10);
    free(before);
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_draws_the_same_picture),
        cmocka_unit_test(occlusion_culling_changes_nothing_at_odd_sizes_after_a_cut),
        cmocka_unit_test(culling_casters_changes_no_shadow),
        cmocka_unit_test(a_mesh_far_from_its_pivot_shows_through_a_slit),
        cmocka_unit_test(a_mirrored_instance_matches_a_mesh_mirrored_beforehand),
        cmocka_unit_test(a_tree_keeps_its_coverage_as_the_camera_backs_away),
        cmocka_unit_test(trunks_meet_the_drawn_ground_all_the_way_in_to_a_steep_slope),
        cmocka_unit_test(with_one_slow_worker_a_tree_in_range_never_blinks_or_moves),
        cmocka_unit_test(ids_name_what_rays_hit_and_a_felled_tree_stays_felled),
        cmocka_unit_test(compacting_the_mesh_pool_leaves_the_picture_and_only_changes_are_sent)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
