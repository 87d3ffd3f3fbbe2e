/* Built-in models that are made at once are those that are made one at a time. */
#include "support/ledger.h"
#include "world/world.h"

#include <string.h>

#define DESC(...)                                                                                  \
    { .struct_size = sizeof(trl_builtin_desc), __VA_ARGS__ }

/* The two plants share their bark, and the last two are the same. */
static const trl_builtin_desc descs[] = {
    DESC(.name = "bush", .variant = 1), DESC(.name = "rock", .shapes_only = true),
    DESC(.name = "conifer", .size = 9), DESC(.name = "grass"), DESC(.name = "grass")};

static trl_world *world_with(uint32_t threads, const trl_host *host) {
    trl_world_desc desc = {.struct_size = sizeof desc, .threads = threads, .host = host};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    return world;
}

static const model *model_of(const trl_world *world, trl_model handle) {
    const model *m = slots_get(&world->props.models, handle.index, handle.generation);
    assert_non_null(m);
    return m;
}

static void check_same_texture(trl_world *const worlds[2], size_t first, size_t second) {
    for (uint32_t level = 0; level < 10; level++) {
        trl_image a = trl_texture_pool_level(trl_world_texture_pool(worlds[0]), first, level);
        trl_image b = trl_texture_pool_level(trl_world_texture_pool(worlds[1]), second, level);
        assert_int_equal(a.width, b.width);
        assert_true(!a.width || memcmp(a.pixels, b.pixels, (size_t)4 * a.width * a.width) == 0);
    }
}

static void check_same_meshes(trl_world *const worlds[2]) {
    size_t vertex_counts[2];
    size_t index_counts[2];
    const trl_vertex *vertices[2];
    const uint32_t *indices[2];
    for (int k = 0; k < 2; k++) {
        vertices[k] = trl_mesh_pool_vertices(trl_world_mesh_pool(worlds[k]), &vertex_counts[k]);
        indices[k] = trl_mesh_pool_indices(trl_world_mesh_pool(worlds[k]), &index_counts[k]);
    }
    assert_int_equal(vertex_counts[0], vertex_counts[1]);
    assert_int_equal(index_counts[0], index_counts[1]);
    assert_memory_equal(vertices[0], vertices[1], vertex_counts[0] * sizeof(trl_vertex));
    assert_memory_equal(indices[0], indices[1], index_counts[0] * sizeof(uint32_t));
}

TEST(four_threads_make_at_once_what_one_makes_in_turn) {
    trl_world *const worlds[2] = {world_with(4, NULL), world_with(1, NULL)};
    trl_model at_once[COUNT_OF(descs)];
    OK(trl_world_add_builtin_models(worlds[0], COUNT_OF(descs), descs, at_once, &error));
    for (size_t k = 0; k < COUNT_OF(descs); k++) {
        trl_model in_turn;
        OK(trl_world_add_builtin_model(worlds[1], &descs[k], &in_turn, &error));
        const model *a = model_of(worlds[0], at_once[k]);
        const model *b = model_of(worlds[1], in_turn);
        assert_true(a->mean_area == b->mean_area && a->reach == b->reach);
        check_same_texture(worlds, a->impostor_colour, b->impostor_colour);
        check_same_texture(worlds, a->impostor_shape, b->impostor_shape);
        assert_int_equal(a->part_count, b->part_count);
        for (size_t part = 0; part < a->part_count; part++) {
            const trl_instanced_cluster *first = &a->parts[part].cluster;
            const trl_instanced_cluster *second = &b->parts[part].cluster;
            check_same_texture(worlds, first->texture_slot, second->texture_slot);
            check_same_texture(worlds, first->normal_map_slot, second->normal_map_slot);
        }
    }
    check_same_meshes(worlds);
    /* White; bark and its normals, leaves and needles; and two for each of three impostors. */
    assert_int_equal(trl_texture_pool_slots(trl_world_texture_pool(worlds[0])), 1 + 4 + 6);
    trl_world_destroy(worlds[0]);
    trl_world_destroy(worlds[1]);
}

static void check_holds_no_model(const trl_world *world) {
    for (size_t k = 0; k < world->props.models.entries.count; k++)
        assert_null(world->props.models.entries.items[k].value);
    const trl_texture_pool *textures = trl_world_texture_pool(world);
    for (size_t slot = 1; slot < trl_texture_pool_slots(textures); slot++)
        assert_null(trl_texture_pool_level(textures, slot, 0).pixels);
}

TEST(one_that_is_refused_keeps_out_the_others) {
    trl_world *world = world_with(2, NULL);
    const trl_builtin_desc misnamed[] = {DESC(.name = "grass"), DESC(.name = "moss")};
    const trl_builtin_desc refused_late[] = {DESC(.name = "bush"),
                                             DESC(.name = "grass", .impostor_distance = -1)};
    trl_model models[2];
    FAILS(trl_world_add_builtin_models(world, 2, misnamed, models, &error), TRL_ERROR_ARGUMENT,
          "moss");
    FAILS(trl_world_add_builtin_models(world, 2, refused_late, models, &error), TRL_ERROR_ARGUMENT,
          "grass: impostor_distance");
    FAILS(trl_world_add_builtin_models(world, 2, NULL, models, &error), TRL_ERROR_ARGUMENT, "NULL");
    FAILS(
        trl_world_add_builtin_models(world, TRL_MAX_BUILTINS_AT_ONCE + 1, misnamed, models, &error),
        TRL_ERROR_LIMIT, "at most 1024");
    OK(trl_world_add_builtin_models(world, 0, NULL, NULL, &error));
    check_holds_no_model(world);
    trl_world_destroy(world);
}

/* From the last allocation back, since the late ones leave the most to undo. */
TEST(running_out_of_memory_adds_none_and_leaks_nothing) {
    const trl_builtin_desc pair[] = {DESC(.name = "grass", .lod_levels = 2),
                                     DESC(.name = "grass", .variant = 1, .lod_levels = 2)};
    long allocations = 0;
    for (long back = 0; back <= allocations; back += 1 + back / 8) {
        ledger counts = {0};
        trl_host host = ledger_host(&counts);
        trl_world *world = world_with(1, &host);
        long before = counts.calls;
        counts.fail_at = back ? before + allocations + 1 - back : 0;
        trl_model models[2];
        trl_status status = trl_world_add_builtin_models(world, 2, pair, models, NULL);
        assert_int_equal(status, back ? TRL_ERROR_MEMORY : TRL_OK);
        if (back)
            check_holds_no_model(world);
        else
            allocations = counts.calls - before;
        trl_world_destroy(world);
        assert_int_equal(counts.blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_threads_make_at_once_what_one_makes_in_turn),
        cmocka_unit_test(one_that_is_refused_keeps_out_the_others),
        cmocka_unit_test(running_out_of_memory_adds_none_and_leaks_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
