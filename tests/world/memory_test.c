/* Each allocation fails in turn. The call then says so or copes, and nothing leaks. */
#include "support/ledger.h"
#include "support/worlds.h"

#ifndef _WIN32
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

typedef struct run {
    trl_host host;
    formula ground, picture, mask;
    bool bare, draped; /* with no sources, or with imagery too */
    int sources_given;
    trl_world *world;
    trl_view *view;
    trl_collider *collider;
} run;

static double slope(double x, double y) {
    return hypot(x, y) < 3 ? NAN : 0.6 + x / 900;
}

static trl_status create(run *r, trl_error *error) {
    trl_source source = formula_source(&r->ground), picture = formula_source(&r->picture);
    picture.pyramid_file = "is too small to be written";
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .host = &r->host,
                           .elevation = &source,
                           .elevation_count = !r->bare,
                           .imagery = &picture,
                           .imagery_count = r->draped,
                           .threads = 1};
    r->sources_given += !r->bare + r->draped;
    return trl_world_create(&desc, &r->world, error);
}

static bool tally(void *user, const trl_instance *instance) {
    (void)instance;
    return ++*(size_t *)user;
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
                                .mask = r->bare ? NULL : &mask,
                                .cull_distance = 60};
    r->sources_given += !r->bare;
    TRY(trl_world_add_scatter(r->world, &scatter, &layer, error));
    return trl_world_remove_instance(r->world, layer, 0, error);
}

static trl_status query(run *r, trl_error *error) {
    const double at[1][2] = {{5, 5}};
    trl_edit_desc edit = {.struct_size = sizeof edit, .points = at, .point_count = 1, .radius = 3};
    trl_ground ground;
    trl_hit hit;
    bool clear;
    double vertices[15][3];
    r->draped = true;
    TRY(create(r, error));
    TRY(populate(r, error));
    TRY(trl_world_add_edit(r->world, &edit, NULL, error));
    TRY(trl_view_create(r->world, NULL, &r->view, error));
    TRY(trl_world_ground(r->world, 1, at, &ground, error));
    TRY(trl_world_raycast(r->world, 1, &(trl_ray){{0, 5, 5}, {1, 0, -1}, 0}, TRL_RAY_PROPS, &hit,
                          error));
    TRY(trl_world_line_of_sight(r->world, 1, (const double[][3]){{0, 0, 2}},
                                (const double[][3]){{9, 9, 2}}, TRL_RAY_PROPS, &clear, error));
    trl_filter props = {.struct_size = sizeof props, .flags = TRL_RAY_PROPS};
    TRY(trl_world_overlap_sphere(r->world, hit.position, 0.5, &props, NULL, 0, &(size_t){0},
                                 error));
    trl_chunk_gpu chunk = trl_chunk_gpu_from_chunk(&(trl_face_frame){{0}, {9}, {0, 9}, 0},
                                                   &(trl_chunk){.bary = {{0}, {1}, {0, 1}}}, 0, 2);
    TRY(trl_world_chunk_vertices(r->world, &chunk, 0, vertices, NULL, error));
    TRY(trl_world_collider(r->world, at[0], 4, 2, &r->collider, error));
    return trl_world_instances(r->world, at[0], 20, tally, &(size_t){0}, error);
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

/* Streams and preloads, and then settles along a path, with an edit on the way. */
static trl_status fly(run *r, trl_error *error) {
    trl_frame frame = {.struct_size = sizeof frame, .pixel_error = 300};
    trl_camera ahead;
    const trl_plan *plan;
    trl_edit_desc edit = {.struct_size = sizeof edit,
                          .points = (const double[][2]){{30000, 9}},
                          .point_count = 1,
                          .radius = 3};
    for (int k = 0; k < 6; k++) {
        trl_camera_lens(&frame.camera, 32, 32, 60);
        trl_camera_place(&frame.camera, &FLAT_BODY, (double[]){40 + k, 40}, 30, 0, -90, 0);
        ahead = frame.camera, ahead.position[0] += 400;
        frame.preload = &ahead, frame.settle = k >= 3;
        if (k == 4)
            TRY(trl_world_add_edit(r->world, &edit, NULL, error));
        trl_status status = trl_view_update(r->view, &frame, &plan, error);
        world_finish_jobs(r->world);
        TRY(status);
    }
    return TRL_OK;
}

static trl_status stream(run *r, trl_error *error) {
    r->bare = true;
    TRY(create(r, error));
    TRY(populate(r, error));
    TRY(trl_view_create(r->world, NULL, &r->view, error));
    trl_status status = fly(r, error);
    if (status != TRL_OK)
        OK(fly(r, &error));
    return status;
}

/* Enough instances in one place to split their cube. */
static trl_status crowd(run *r, trl_error *error) {
    enum { CROWD = 2100 };
    static trl_transform transforms[CROWD];
    for (int k = 0; k < CROWD; k++)
        transforms[k] = trl_transform_from_place(&FLAT_BODY, (double[]){k * 0.4, 2}, 0, 0, 1);
    trl_model cube;
    trl_layer layer;
    TRY(create(r, error));
    TRY(world_try_cube(r->world, &cube, error));
    TRY(trl_world_add_props(r->world, cube, 0, &layer, error));
    trl_status status = trl_world_add_instances(r->world, layer, CROWD, transforms, NULL, error);
    size_t count = 0;
    if (status != TRL_OK) {
        OK(trl_world_instances(r->world, (double[]){0, 0}, 1000, tally, &count, &error));
        assert_int_equal(count, 0);
    }
    TRY(status);
    TRY(trl_world_set_ground_texture(r->world, TRL_GROUND_ROCK,
                                     &(trl_image){(uint8_t[16]){1}, 2, 2}, 3, error));
    return trl_world_remove_layer(r->world, layer, error);
}

/* A crumpled square. Returns the number of indices. */
static uint32_t make_sheet(uint32_t side, float (*positions)[3], uint32_t *indices) {
    uint32_t count = 0;
    for (uint32_t k = 0; k < side * side; k++) {
        uint32_t x = k % side, y = k / side;
        vector_store_floats((vector){x, y, sin(k)}, positions[k]);
        for (int corner = 0; corner < 6 && x + 1 < side && y + 1 < side; corner++)
            indices[count++] = k + (uint32_t[]){0, 1, side, 1, side + 1, side}[corner];
    }
    return count;
}

static trl_status add_model(run *r, trl_error *error) {
    enum { SIDE = 9, CARDS = 60, VERTICES = SIDE * SIDE + 3 * CARDS };
    float positions[VERTICES][3];
    uint32_t indices[6 * SIDE * SIDE + 3 * CARDS], count = make_sheet(SIDE, positions, indices);
    uint64_t random = 1;
    for (uint32_t k = SIDE * SIDE; k < VERTICES; k++) {
        vector_store_floats(random_direction(&random), positions[k]);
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
        ledger l = {.fail_at = k + 1};
        run r = {.host = ledger_host(&l),
                 .ground = formula_around(slope, 0, 0, 140, 2),
                 .picture = formula_around(slope, 0, 0, 8, 30),
                 .mask = formula_around(slope, 0, 0, 16, 20)};
        trl_error error = {0};
        trl_status status = script(&r, &error);
        trl_collider_free(r.collider);
        trl_view_destroy(r.view);
        trl_world_destroy(r.world);
        CHECK(status == TRL_OK || (status == TRL_ERROR_MEMORY && strstr(error.message, "memory")),
              "allocation %ld gave status %d: %s", k, status, error.message);
        CHECK(l.blocks == 0, "allocation %ld leaked %ld blocks", k, (long)l.blocks);
        assert_int_equal(r.ground.releases + r.picture.releases + r.mask.releases, r.sources_given);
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

TEST(streaming_survives) {
    fail_each(stream);
}

TEST(crowds_survive) {
    fail_each(crowd);
}

#ifndef _WIN32
static rlim_t address_space_in_use(void) {
    char text[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fgets(text, sizeof text, file), "cannot read this process's size");
    (void)fclose(file);
    return strtoul(text, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

/* meshoptimizer does not allocate through the host, so here the process itself runs short. */
TEST(simplifying_survives_a_process_with_no_room) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip();
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
    skip();
#endif
#endif
    enum { SIDE = 100, VERTICES = SIDE * SIDE };
    static float positions[VERTICES][3];
    static uint32_t indices[6 * VERTICES];
    trl_mesh_desc mesh = {.struct_size = sizeof mesh,
                          .positions = positions,
                          .vertex_count = VERTICES,
                          .indices = indices,
                          .lod_levels = 2};
    mesh.index_count = make_sheet(SIDE, positions, indices);
    struct rlimit usual, tight;
    assert_int_equal(getrlimit(RLIMIT_AS, &usual), 0);
    mallopt(M_MMAP_THRESHOLD, 16384);
    trl_status status = TRL_ERROR_MEMORY;
    rlim_t room = 0;
    for (; status == TRL_ERROR_MEMORY && room < 64 << 20; room += 128 << 10) {
        trl_mesh_pool *pool;
        trl_mesh made;
        OK(trl_mesh_pool_create(NULL, &pool, &error));
        tight = (struct rlimit){address_space_in_use() + room, usual.rlim_max};
        assert_int_equal(setrlimit(RLIMIT_AS, &tight), 0);
        status = trl_mesh_pool_append(pool, &mesh, &made, NULL);
        assert_int_equal(setrlimit(RLIMIT_AS, &usual), 0);
        trl_mesh_pool_destroy(pool);
    }
    assert_true(status == TRL_OK && room > 1 << 20);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
#ifndef _WIN32
        /* First, while no thread has left an arena with room in it. */
        cmocka_unit_test(simplifying_survives_a_process_with_no_room),
#endif
        cmocka_unit_test(queries_survive),
        cmocka_unit_test(streaming_survives),
        cmocka_unit_test(crowds_survive),
        cmocka_unit_test(updates_survive),
        cmocka_unit_test(models_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
