/* A node's bounds hold the true ground, or culling would cut holes in the picture. */
#include "support/worlds.h"
#include "world/world.h"

static size_t check_node(const trl_world *world, const terrain_node *node, uint64_t *random) {
    const trl_body *body = trl_world_body(world);
    const chunk_measures *m = &node->measures;
    trl_chunk_gpu chunk = trl_chunk_gpu_from_chunk(&world->faces.frames[node->chunk.face],
                                                   &node->chunk, 0, CHUNK_RES);
    chunk_plane plane = chunk_plane_of(&chunk);
    enum { SAMPLES = 40 };
    double at[SAMPLES][2], heights[SAMPLES];
    for (int k = 0; k < SAMPLES; k++) {
        double b = k < 3 ? k == 1 : random_unit(random), c = k < 3 ? k == 2 : random_unit(random);
        place_of_site(body,
                      b + c > 1 ? chunk_site(body, &plane, 1 - b, 1 - c)
                                : chunk_site(body, &plane, b, c),
                      at[k]);
    }
    OK(trl_world_heights(world, SAMPLES, at, heights, &error));
    for (int k = 0; k < SAMPLES; k++) {
        /* Bounds are floats, and a place in degrees is good to about 10 nm. */
        double rounding = 1e-6 + m->radius * 2e-7, position[3];
        CHECK(heights[k] >= m->low - 1e-6 && heights[k] <= m->high + 1e-6,
              "level %u at %g, %g: %.6f is outside %.6f to %.6f", node->chunk.level, at[k][0],
              at[k][1], heights[k], m->low, m->high);
        trl_position_from_place(body, at[k], heights[k], position);
        vector p = subtract(vector_of(position), m->centre), up = vector_of_floats(m->up);
        CHECK(fabs(dot(p, up)) <= m->half_height + rounding && length(cross(p, up)) <= m->radius,
              "level %u: %g up and %g out of a cylinder of %g by %g", node->chunk.level, dot(p, up),
              length(cross(p, up)), m->half_height, m->radius);
    }
    size_t count = 1;
    for (int k = 0; k < 4 && node->children && node->children->resident; k++)
        count += check_node(world, &node->children->nodes[k], random);
    return count;
}

static void check_from(trl_world *world, double first, double second, double above) {
    trl_view *view = view_of(world, 0, 0);
    view_settle(view, frame_over(world, first, second, above, -15), NULL);
    uint64_t random = 4;
    size_t count = 0;
    for (uint32_t face = 0; face < world->faces.count; face++)
        count += check_node(world, terrain_root(&view->terrain, face), &random);
    assert_true(count > 40);
    trl_view_destroy(view);
}

TEST(bounds_hold_relief) {
    trl_world *worlds[] = {world_of(WGS84_BODY, TRL_RELIEF_EARTHLIKE, NULL, 0),
                           world_of((trl_body){TRL_MOON_RADIUS, 0}, TRL_RELIEF_MOONLIKE, NULL, 0),
                           world_of((trl_body){5000, 4400}, TRL_RELIEF_EARTHLIKE, NULL, 0),
                           world_of(FLAT_BODY, TRL_RELIEF_ISLAND, NULL, 0)};
    for (size_t k = 0; k < COUNT_OF(worlds); k++) {
        for (int place = 0; place < 4; place++)
            check_from(worlds[k], 90 - place * 47, place * 100, 1.7);
        trl_world_destroy(worlds[k]);
    }
}

static double jagged(double x, double y) {
    uint64_t random = hash_pair((uint64_t)llround(x * 1e4), (uint64_t)llround(y * 1e4));
    double chance = random_unit(&random);
    return chance < 0.02    ? NAN
           : chance > 0.999 ? 3000
                            : 300 * sin(x * 9) * cos(y * 7) + 40 * chance;
}

TEST(bounds_hold_layers_with_spikes_and_voids) {
    for (int relief = 0; relief < 2; relief++) {
        formula layers[2] = {formula_global(jagged, 90), formula_around(jagged, 8, 46, 300, 0.001)};
        trl_world *world = world_of(EARTH_BODY, (trl_relief)relief, layers, 2);
        check_from(world, 45.849, 8, 30);
        check_from(world, 45.919, 8.03, 63);
        check_from(world, 89.9, 180, 30);
        trl_world_destroy(world);
        world = world_of(EARTH_BODY, (trl_relief)relief, &layers[1], 1);
        check_from(world, 45.849, 8, 30);
        trl_world_destroy(world);
    }
}

TEST(bounds_hold_edits) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_ISLAND, NULL, 0);
    uint64_t random = 5;
    for (int k = 0; k < 30; k++) {
        double x = random_between(&random, -60, 60), y = random_between(&random, 10, 200);
        world_circle(world, k % 2 ? TRL_EDIT_RAISE : TRL_EDIT_FLATTEN, x, y, 0.3 + k * 0.5,
                     (k % 2 ? 0 : world_height(world, x, y)) + random_between(&random, -30, 30),
                     k % 3 * 2);
    }
    check_from(world, 0, 0, 40);
    trl_world_destroy(world);
}

static double constant(double lon, double lat) {
    return 1234.56 + 0 * (lon + lat);
}

TEST(a_constant_raster_never_drifts) {
    formula f = formula_global(constant, 700);
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_NONE, &f, 1);
    survey_scratch *scratch = malloc(sizeof *scratch);
    word_array words = {0};
    sampler s;
    sampler_open(&s, &world->ground);
    for (trl_chunk c = trl_chunk_root(6); c.level <= TRL_MAX_LEVEL;
         c = trl_chunk_child(&c, c.level * 7 % 4)) {
        trl_chunk_gpu chunk = trl_chunk_gpu_from_chunk(&world->faces.frames[6], &c, 0, CHUNK_RES);
        chunk_measures m;
        words.count = 0;
        survey_chunk(&s, &world->faces, &chunk, scratch, &m, &words);
        NEAR(length(m.anchor) - TRL_EARTH_RADIUS, 1234.56f, 1e-8);
        const chunk_job *made = (const chunk_job *)words.items;
        for (uint32_t k = 0; k < (made->samples + 4) * (made->samples + 5) / 2; k++)
            NEAR(((const float *)words.items)[made->heights + k], 0, 1e-9);
        double positions[CHUNK_VERTICES][3];
        OK(trl_world_chunk_vertices(world, &chunk, 0, positions, NULL, &error));
        for (size_t k = 0; k < CHUNK_VERTICES; k++)
            NEAR(length(vector_of(positions[k])) - TRL_EARTH_RADIUS, 1234.56f, 1e-8);
    }
    OK(sampler_close(&s, &error));
    ARRAY_FREE(&world->host, &words);
    free(scratch);
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_hold_relief),
        cmocka_unit_test(bounds_hold_layers_with_spikes_and_voids),
        cmocka_unit_test(bounds_hold_edits),
        cmocka_unit_test(a_constant_raster_never_drifts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
