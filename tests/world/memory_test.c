/* Each allocation fails in turn. The call then says so or copes, and nothing leaks. */
#include "support/worlds.h"

typedef struct ledger {
    atomic_long calls, blocks;
    long fail_at;
} ledger;

static void *reallocate(void *user, void *block, size_t size) {
    ledger *l = user;
    if (!size) {
        l->blocks--;
        free(block);
        return NULL;
    }
    if (l->calls++ == l->fail_at)
        return NULL;
    l->blocks += !block;
    return realloc(block, size);
}

typedef struct run {
    trl_host host;
    formula ground, mask;
    int sources_given;
    trl_world *world;
    trl_view *view;
    trl_collider *collider;
} run;

static double slope(double x, double y) {
    return hypot(x, y) < 3 ? NAN : 0.6 + x / 900;
}

static trl_status create(run *r, trl_error *error) {
    trl_source source = formula_source(&r->ground);
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .host = &r->host,
                           .elevation = &source,
                           .elevation_count = 1,
                           .threads = 1};
    r->sources_given++;
    return trl_world_create(&desc, &r->world, error);
}

static bool ignore(void *user, const trl_instance *instance) {
    (void)user, (void)instance;
    return true;
}

static trl_status populate(run *r, trl_error *error) {
    trl_model cube;
    trl_layer layer;
    TRY(world_try_cube(r->world, &cube, error));
    TRY(trl_world_add_props(r->world, cube, 0, &layer, error));
    trl_transform t[2] = {trl_transform_from_place(&FLAT_BODY, (double[]){1, 2}, 0, 0, 1),
                          trl_transform_from_place(&FLAT_BODY, (double[]){5000, 2}, 0, 0, 1)};
    TRY(trl_world_add_instances(r->world, layer, 2, t, NULL, error));
    TRY(trl_world_move_instance(r->world, layer, 0, &t[1], error));
    trl_source mask = formula_source(&r->mask);
    trl_scatter_desc scatter = {.struct_size = sizeof scatter,
                                .models = &cube,
                                .model_count = 1,
                                .per_km2 = 3000,
                                .mask = &mask,
                                .cull_distance = 60};
    r->sources_given++;
    return trl_world_add_scatter(r->world, &scatter, &layer, error);
}

static trl_status query(run *r, trl_error *error) {
    const double at[1][2] = {{5, 5}};
    trl_edit_desc edit = {.struct_size = sizeof edit, .points = at, .point_count = 1, .radius = 3};
    trl_ground ground;
    trl_hit hit;
    TRY(create(r, error));
    TRY(populate(r, error));
    TRY(trl_world_add_edit(r->world, &edit, NULL, error));
    TRY(trl_world_ground(r->world, 1, at, &ground, error));
    TRY(trl_world_raycast(r->world, 1, &(trl_ray){{0, 5, 5}, {1, 0, -1}, 0}, TRL_RAY_PROPS, &hit,
                          error));
    TRY(trl_world_collider(r->world, at[0], 4, 2, &r->collider, error));
    return trl_world_instances(r->world, at[0], 20, ignore, NULL, error);
}

static trl_status settle(run *r, trl_error *error) {
    trl_frame frame = {.struct_size = sizeof frame, .settle = true, .pixel_error = 30};
    trl_camera_lens(&frame.camera, 32, 32, 60);
    trl_camera_place(&frame.camera, &FLAT_BODY, (double[]){40, 40}, 30, 0, -90, 0);
    const trl_plan *plan;
    do
        TRY(trl_view_update(r->view, &frame, &plan, error));
    while (!plan->settled);
    return TRL_OK;
}

static trl_status update(run *r, trl_error *error) {
    TRY(create(r, error));
    TRY(populate(r, error));
    TRY(trl_view_create(r->world, NULL, &r->view, error));
    trl_status status = settle(r, error);
    /* A view that has failed must be able to go on. */
    OK(settle(r, &error));
    return status;
}

static trl_status add_model(run *r, trl_error *error) {
    enum { SIDE = 9, CARDS = 60, VERTICES = SIDE * SIDE + 3 * CARDS };
    float positions[VERTICES][3];
    uint32_t indices[6 * SIDE * SIDE + 3 * CARDS], count = 0;
    uint64_t random = 1;
    for (uint32_t k = 0; k < VERTICES; k++) {
        uint32_t x = k % SIDE, y = k / SIDE;
        vector_store_floats(y < SIDE ? (vector){x, y, sin(k)} : random_direction(&random),
                            positions[k]);
        for (int corner = 0; corner < 6 && x + 1 < SIDE && y + 1 < SIDE; corner++)
            indices[count++] = k + (uint32_t[]){0, 1, SIDE, 1, SIDE + 1, SIDE}[corner];
        if (y >= SIDE)
            indices[count++] = k;
    }
    const uint8_t pixels[3 * 5 * 4] = {9, 9, 9, 255, 8, 8, 8, 255};
    trl_mesh_desc mesh = {.struct_size = sizeof mesh,
                          .positions = positions,
                          .vertex_count = VERTICES,
                          .indices = indices,
                          .index_count = count,
                          .lod_levels = 3};
    trl_part_desc part = {sizeof part,    &mesh,          trl_material_default(),
                          {pixels, 3, 5}, {pixels, 2, 2}, {pixels, 1, 1}};
    part.material.alpha_cutoff = 0.1f;
    trl_model made, cube;
    TRY(create(r, error));
    TRY(trl_world_add_model(r->world, &(trl_model_desc){sizeof(trl_model_desc), NULL, &part, 1, 0},
                            &made, error));
    TRY(world_try_cube(r->world, &cube, error));
    return trl_world_remove_model(r->world, made, error);
}

static void fail_each(trl_status (*script)(run *r, trl_error *error)) {
    for (long k = 0;; k++) {
        ledger l = {.fail_at = k};
        run r = {.host = {.struct_size = sizeof r.host, .user = &l, .reallocate = reallocate},
                 .ground = formula_around(slope, 0, 0, 140, 2),
                 .mask = formula_around(slope, 0, 0, 16, 20)};
        trl_error error = {0};
        trl_status status = script(&r, &error);
        trl_collider_free(r.collider);
        trl_view_destroy(r.view);
        trl_world_destroy(r.world);
        CHECK(status == TRL_OK || (status == TRL_ERROR_MEMORY && strstr(error.message, "memory")),
              "allocation %ld gave status %d: %s", k, status, error.message);
        CHECK(l.blocks == 0, "allocation %ld leaked %ld blocks", k, (long)l.blocks);
        assert_int_equal(r.ground.releases + r.mask.releases, r.sources_given);
        if (l.calls <= k) {
            print_message("%ld allocations\n", k);
            assert_true(status == TRL_OK && k > 20);
            return;
        }
    }
}

TEST(queries_survive) {
    fail_each(query);
}

TEST(updates_survive) {
    fail_each(update);
}

TEST(models_survive) {
    fail_each(add_model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_survive),
        cmocka_unit_test(updates_survive),
        cmocka_unit_test(models_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
