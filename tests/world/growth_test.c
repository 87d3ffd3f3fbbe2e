/* Programs built against older and newer headers than the library's. */
#include "support/worlds.h"

/* Version 1.0's layout where pointers have 64 bits. A struct that can grow must not move its last
 * field, and must put new ones past its size here, since an old program's padding may hold
 * anything. */
#define FIXED(type, size, last, offset)                                                            \
    assert_true(sizeof(type) == (size) && offsetof(type, last) == (offset))
#define GROWS(type, size, last, offset)                                                            \
    assert_true(sizeof(type) >= (size) && offsetof(type, last) == (offset))

TEST(released_layouts_hold) {
    if (sizeof(void *) != 8)
        skip();
    FIXED(trl_error, 1024, message, 4);
    FIXED(trl_body, 16, polar_radius, 8);
    FIXED(trl_camera, 96, height, 92);
    FIXED(trl_window, 20, height, 16);
    FIXED(trl_image, 16, height, 12);
    FIXED(trl_vertex, 32, normal, 24);
    FIXED(trl_authored_lod, 24, switch_distance, 16);
    FIXED(trl_transform, 64, axes, 24);
    FIXED(trl_ray, 56, max_distance, 48);
    FIXED(trl_face_frame, 40, radius, 36);
    FIXED(trl_chunk, 40, bary, 16);
    FIXED(trl_lod_slice, 24, switch_distance, 16);
    FIXED(trl_material_uniforms, 96, surface_map_slot, 52);
    FIXED(trl_instanced_cluster, 256, origin, 232);
    FIXED(trl_lod_bucket, 32, instance_count, 24);
    FIXED(trl_lod_buckets, 32, storage_size, 24);
    FIXED(trl_ground, 64, hole, 40);
    FIXED(trl_hit, 96, normal, 48);
    FIXED(trl_plan_chunk, 144, skirt_depth, 128);
    FIXED(trl_plan_cluster, 320, ids, 288);
    GROWS(trl_host, 48, start_task, 40);
    GROWS(trl_source, 168, pyramid_file, 160);
    GROWS(trl_world_desc, 112, source_cache, 104);
    GROWS(trl_environment, 152, ozone, 128);
    GROWS(trl_edit_desc, 64, blend, 56);
    GROWS(trl_mesh_desc, 96, lod_count, 88);
    GROWS(trl_part_desc, 160, surface_map, 144);
    GROWS(trl_model_desc, 40, impostor_distance, 32);
    GROWS(trl_builtin_desc, 56, impostor_distance, 48);
    GROWS(trl_scatter_desc, 152, cull_distance, 144);
    GROWS(trl_view_desc, 16, chunks_per_update, 12);
    GROWS(trl_frame, 152, preload, 144);
    GROWS(trl_plan, 88, preloaded, 81);
    GROWS(trl_instance, 88, transform, 24);
    GROWS(trl_collider, 144, error, 136);
}

static double level(double x, double y) {
    return x * 0 + y * 0 + 5;
}

/* Copies of a struct as a program of another version has it: cut short, or with more at its end.
 * The block is no larger than it says, so a sanitizer sees any read past it. */
static void *resized(const void *from, size_t own_size, size_t size, size_t count) {
    char *volatile made = calloc(count, size); /* or the compiler objects to its size */
    CHECK(made, "out of memory");
    for (size_t k = 0; k < count; k++) {
        memcpy(made + k * size, from, MIN(size, own_size));
        memcpy(made + k * size, &size, sizeof size);
    }
    return made;
}
#define OLDER(type, from, first_missing, count)                                                    \
    resized(from, sizeof(type), offsetof(type, first_missing), count)
#define NEWER(type, from, count) resized(from, sizeof(type), sizeof(type) + 16, count)

static void use_new_field(void *newer) {
    ((char *)newer)[*(size_t *)newer - 1] = 1;
}

/* Two sources, of which the second lies on top, with whatever the desc's version has. */
static trl_status try_world(trl_world_desc *desc, trl_source *sources, double *height,
                            trl_error *error) {
    trl_world *world = NULL;
    desc->elevation = sources, desc->elevation_count = 2;
    trl_status status = trl_world_create(desc, &world, error);
    if (status == TRL_OK)
        *height = world_height(world, 0, 0);
    trl_world_destroy(world);
    free(desc), free(sources);
    return status;
}

TEST(worlds_and_arrays_of_sources_come_in_any_size) {
    formula f = formula_around(level, 0, 0, 64, 10);
    trl_source source = formula_source(&f);
    source.offset = 100;
    trl_world_desc desc = TRL_INIT(trl_world_desc);
    double height = 0;
    OK(try_world(OLDER(trl_world_desc, &desc, imagery, 1), OLDER(trl_source, &source, locate, 2),
                 &height, &error));
    NEAR(height, 5, 0);
    OK(try_world(NEWER(trl_world_desc, &desc, 1), NEWER(trl_source, &source, 2), &height, &error));
    NEAR(height, 105, 0);

    trl_world_desc *newer = NEWER(trl_world_desc, &desc, 1);
    use_new_field(newer);
    FAILS(try_world(newer, NEWER(trl_source, &source, 2), &height, &error), TRL_ERROR_ARGUMENT,
          "trl_world_desc uses a field");
    trl_source *sources = NEWER(trl_source, &source, 2);
    use_new_field(sources);
    FAILS(try_world(NEWER(trl_world_desc, &desc, 1), sources, &height, &error), TRL_ERROR_ARGUMENT,
          "trl_source uses a field");
    assert_int_equal(f.releases, 8);

    sources = resized(&source, sizeof source, sizeof source, 2);
    sources[1].struct_size = 0;
    FAILS(try_world(NEWER(trl_world_desc, &desc, 1), sources, &height, &error), TRL_ERROR_ARGUMENT,
          "trl_source 1 has a struct_size of 0");
    assert_int_equal(f.releases, 9);
}

TEST(models_and_arrays_of_parts_come_in_any_size) {
    static const float corners[3][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_mesh_desc mesh = {.positions = corners,
                          .vertex_count = 3,
                          .indices = (uint32_t[]){0, 1, 2},
                          .index_count = 3};
    trl_part_desc part = {.material = trl_material_default()};
    for (size_t newer = 0; newer < 2; newer++) {
        part.mesh =
            newer ? NEWER(trl_mesh_desc, &mesh, 1) : OLDER(trl_mesh_desc, &mesh, lod_levels, 1);
        trl_model_desc desc = {.struct_size = sizeof desc,
                               .part_count = 3,
                               .parts = newer ? NEWER(trl_part_desc, &part, 3)
                                              : OLDER(trl_part_desc, &part, albedo, 3)};
        trl_model made;
        size_t indices;
        OK(trl_world_add_model(world, &desc, &made, &error));
        trl_mesh_pool_indices(trl_world_mesh_pool(world), &indices);
        assert_int_equal(indices, 9 * (newer + 1));
        free((void *)part.mesh), free((void *)desc.parts);
    }
    trl_world_destroy(world);
}

TEST(a_scatter_desc_that_is_too_new_still_releases_its_mask) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    formula f = formula_around(level, 0, 0, 4, 10);
    trl_source mask = formula_source(&f);
    trl_scatter_desc *desc = NEWER(trl_scatter_desc, &(trl_scatter_desc){.mask = &mask}, 1);
    use_new_field(desc);
    FAILS(trl_world_add_scatter(world, desc, NULL, &error), TRL_ERROR_ARGUMENT, "uses a field");
    assert_int_equal(f.releases, 1);
    free(desc);
    trl_world_destroy(world);
}

TEST(an_environment_is_filled_as_far_as_it_goes_and_defaults_past_that) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_environment whole = TRL_INIT(trl_environment),
                    *older = OLDER(trl_environment, &whole, rayleigh, 1),
                    *newer = NEWER(trl_environment, &whole, 1);
    trl_environment_default(older);
    older->atmosphere = true, older->sea_level = 3;
    OK(trl_world_set_environment(world, older, &error));
    use_new_field(newer);
    trl_world_get_environment(world, newer);
    assert_true(newer->shadows && newer->atmosphere && newer->sea_level == 3 &&
                newer->rayleigh_height == 8000);
    assert_true(newer->struct_size == sizeof whole + 16 && ((char *)newer)[sizeof whole + 15] == 1);
    free(older), free(newer);
    trl_world_destroy(world);
}

TEST(a_frame_comes_in_any_size_and_spare_words_come_back_zero) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_ISLAND, NULL, 0);
    trl_view *view = view_of(world, 0, 0);
    trl_frame frame = frame_over(world, 0, 0, 50, -30);
    size_t chunks = view_settle(view, frame, NULL)->chunk_count;
    frame.settle = true;
    trl_frame *versions[2] = {OLDER(trl_frame, &frame, preload, 1), NEWER(trl_frame, &frame, 1)};
    for (int k = 0; k < 2; k++) {
        const trl_plan *plan;
        OK(trl_view_update(view, versions[k], &plan, &error));
        assert_true(plan->settled && plan->chunk_count == chunks);
        assert_memory_equal(plan->chunks->_spare, (trl_plan_chunk){0}._spare,
                            sizeof plan->chunks->_spare);
        free(versions[k]);
    }
    trl_ground ground;
    trl_hit hit;
    memset(&ground, 255, sizeof ground), memset(&hit, 255, sizeof hit);
    OK(trl_world_ground(world, 1, (const double[][2]){{0, 0}}, &ground, &error));
    OK(trl_world_raycast(world, 1, &(trl_ray){{0, 0, 5000}, {0, 0, -1}, 0}, 0, &hit, &error));
    assert_memory_equal(ground._spare, (trl_ground){0}._spare, sizeof ground._spare);
    assert_memory_equal(hit._spare, (trl_hit){0}._spare, sizeof hit._spare);
    trl_view_destroy(view);
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(released_layouts_hold),
        cmocka_unit_test(worlds_and_arrays_of_sources_come_in_any_size),
        cmocka_unit_test(models_and_arrays_of_parts_come_in_any_size),
        cmocka_unit_test(a_scatter_desc_that_is_too_new_still_releases_its_mask),
        cmocka_unit_test(an_environment_is_filled_as_far_as_it_goes_and_defaults_past_that),
        cmocka_unit_test(a_frame_comes_in_any_size_and_spare_words_come_back_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
