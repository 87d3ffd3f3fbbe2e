/* Input past a stated limit is refused before it is read or anything is allocated for it. Each
 * array here is far shorter than its count, so reading one would show under a sanitizer. */
#include "support/ledger.h"
#include "support/worlds.h"

static ledger book;

static double level(double x, double y) {
    return x * 0 + y * 0;
}

static trl_status try_world(trl_world_desc desc, trl_world **world, trl_error *error) {
    trl_host host = ledger_host(&book);
    desc.struct_size = sizeof desc, desc.host = &host;
    return trl_world_create(&desc, world, error);
}

static trl_world *plain_world(void) {
    trl_world *world;
    OK(try_world((trl_world_desc){.threads = 1}, &world, &error));
    return world;
}

/* A world itself takes a little less than this. */
#define REFUSED(call, words)                                                                       \
    do {                                                                                           \
        book.largest = 0;                                                                          \
        FAILS(call, TRL_ERROR_LIMIT, words);                                                       \
        CHECK(book.largest < 256 << 10, "it allocated %zu bytes", (size_t)book.largest);           \
    } while (0)

TEST(worlds_and_sources) {
    trl_world *world;
    REFUSED(try_world((trl_world_desc){.threads = TRL_MAX_THREADS + 1}, &world, &error), "threads");
    formula f = formula_around(level, 0, 0, 1, 0.001);
    trl_source source = formula_source(&f);
    trl_world_desc desc = {.elevation = &source, .elevation_count = 1};
    source.width = TRL_MAX_SOURCE_SIDE + 1;
    REFUSED(try_world(desc, &world, &error), "the formula: it has 536870913 by 1 cells");
    source.width--, source.height = TRL_MAX_SOURCE_CELLS / TRL_MAX_SOURCE_SIDE + 1;
    REFUSED(try_world(desc, &world, &error), "in all");
    for (source.levels = 0; source.levels < 2; source.levels++) {
        source.height = (uint32_t)(TRL_MAX_SOURCE_CELLS / TRL_MAX_SOURCE_SIDE) << 2 * source.levels;
        OK(try_world(desc, &world, &error));
        NEAR(world_height(world, 1, 0), 0, 0);
        trl_world_destroy(world);
    }
    static trl_source many[TRL_MAX_SOURCES + 1];
    for (size_t k = 0; k < COUNT_OF(many); k++)
        many[k] = formula_source(&f);
    f.releases = 0;
    REFUSED(try_world((trl_world_desc){.imagery = many, .imagery_count = COUNT_OF(many)}, &world,
                      &error),
            "sources");
    assert_int_equal(f.releases, COUNT_OF(many));
}

TEST(meshes_models_and_textures) {
    trl_world *world = plain_world();
    static const float corners[3][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    trl_mesh_desc mesh = {.struct_size = sizeof mesh,
                          .positions = corners,
                          .vertex_count = 3,
                          .indices = (uint32_t[]){0, 1, 2},
                          .index_count = 3 * ((size_t)TRL_MAX_TRIANGLES + 1)};
    trl_part_desc part = {
        .struct_size = sizeof part, .mesh = &mesh, .material = trl_material_default()};
    trl_model_desc desc = {.struct_size = sizeof desc, .parts = &part, .part_count = 1};
    trl_model made;
    REFUSED(trl_world_add_model(world, &desc, &made, &error), "16000001 triangles");
    mesh.index_count = 3, mesh.vertex_count = 3 * (size_t)TRL_MAX_TRIANGLES + 1;
    REFUSED(trl_world_add_model(world, &desc, &made, &error), "vertices");
    mesh.vertex_count = 3, mesh.lods = &(trl_authored_lod){0}, mesh.lod_count = TRL_MAX_LOD_LEVELS;
    REFUSED(trl_world_add_model(world, &desc, &made, &error), "LODs");
    mesh.lod_count = 0,
    part.albedo = (trl_image){(uint8_t[4]){0}, TRL_MAX_TEXTURE_IMAGE_SIDE + 1, 1};
    REFUSED(trl_world_add_model(world, &desc, &made, &error), "32769x1");
    desc.part_count = TRL_MAX_PARTS + 1;
    REFUSED(trl_world_add_model(world, &desc, &made, &error), "materials");
    trl_world_destroy(world);
}

TEST(instances_and_scatter) {
    trl_world *world = plain_world();
    trl_model cube = world_cube(world);
    trl_layer layer;
    OK(trl_world_add_props(world, cube, 0, &layer, &error));
    REFUSED(trl_world_add_instances(world, layer, (size_t)TRL_MAX_INSTANCES + 1,
                                    &(trl_transform){0}, NULL, &error),
            "instances");
    trl_scatter_desc rule = {
        .struct_size = sizeof rule, .models = &cube, .model_count = 1, .per_km2 = TRL_MAX_PER_KM2};
    OK(trl_world_add_scatter(world, &rule, NULL, &error));
    rule.per_km2++;
    REFUSED(trl_world_add_scatter(world, &rule, NULL, &error), "per_km2");
    rule.cull_distance = 1000, rule.per_km2 = TRL_MAX_SCATTER_IN_RANGE / PI * 0.999;
    OK(trl_world_add_scatter(world, &rule, NULL, &error));
    rule.per_km2 *= 1.002;
    REFUSED(trl_world_add_scatter(world, &rule, NULL, &error), "cull_distance");
    rule.model_count = TRL_MAX_VARIANTS + 1;
    REFUSED(trl_world_add_scatter(world, &rule, NULL, &error), "models");
    while (layer + 1 < TRL_MAX_LAYERS)
        OK(trl_world_add_props(world, cube, 0, &layer, &error));
    REFUSED(trl_world_add_props(world, cube, 0, &layer, &error), "layers");
    trl_world_destroy(world);
}

TEST(edits_colliders_and_views) {
    trl_world *world = plain_world();
    const double at[1][2] = {{0, 0}};
    trl_edit_desc edit = {.struct_size = sizeof edit,
                          .shape = TRL_EDIT_PATH,
                          .points = at,
                          .point_count = TRL_MAX_EDIT_POINTS + 1,
                          .radius = 1};
    REFUSED(trl_world_add_edit(world, &edit, NULL, &error), "points");
    trl_collider *collider;
    REFUSED(trl_world_collider(world, at[0], TRL_MAX_COLLIDER_SIDE / 2.0, 1, &collider, &error),
            "vertices a side");
    trl_view *view;
    trl_view_desc desc = {.struct_size = sizeof desc, .chunk_slots = TRL_MAX_CHUNK_SLOTS + 1};
    REFUSED(trl_view_create(world, &desc, &view, &error), "chunk_slots");
    desc.chunk_slots = 0, desc.chunks_per_update = TRL_MAX_CHUNKS_PER_UPDATE + 1;
    REFUSED(trl_view_create(world, &desc, &view, &error), "chunks_per_update");
    view = view_of(world, 0, 0);
    trl_frame frame = frame_over(world, 0, 0, 2, 0);
    const trl_plan *plan;
    frame.camera.width = TRL_MAX_IMAGE_SIDE + 1;
    REFUSED(trl_view_update(view, &frame, &plan, &error), "16385x120");
    trl_view_destroy(view);
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worlds_and_sources),
        cmocka_unit_test(meshes_models_and_textures),
        cmocka_unit_test(instances_and_scatter),
        cmocka_unit_test(edits_colliders_and_views),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
