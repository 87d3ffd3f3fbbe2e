/* Craters, rocks and masked scatter come in the numbers that their laws give. */
#include "support/stacks.h"

#define FLAT ((trl_world_desc){0})
#define MOST_KEPT 4000

typedef struct crater_list {
    size_t count;
    trl_crater kept[MOST_KEPT];
} crater_list;

static bool keep_crater(void *user, const trl_crater *crater) {
    crater_list *list = user;
    list->kept[list->count++ % MOST_KEPT] = *crater;
    return true;
}

static const crater_list *craters_near(const trl_world *world, double within, double larger) {
    static crater_list list;
    list.count = 0;
    OK(trl_world_craters(world, (const double[]){12, 34}, within, larger, keep_crater, &list,
                         &error));
    return &list;
}

TEST(craters_follow_their_law_at_every_size) {
    const trl_body bodies[] = {FLAT_BODY, {TRL_MOON_RADIUS, 0}};
    const double exponents[] = {1.6, 2, 3};
    for (size_t k = 0; k < COUNT_OF(exponents); k++) {
        trl_relief_layer layer = LAYER(.kind = TRL_LANDFORM_CRATERS, .size = 3200, .smallest = 50,
                                       .density = k < 2 ? 0.08 : 0.004, .exponent = exponents[k]);
        trl_world *world = world_of_layers((trl_world_desc){.body = bodies[k % 2]}, &layer, 1);
        for (int larger = 50; larger < 2000; larger = larger * 17 / 10) {
            double per_km2 =
                layer.density * (pow(larger / 1e3, -layer.exponent) - pow(3.2, -layer.exponent));
            double within = 1000 * sqrt(2000 / (PI * per_km2));
            NEAR((double)craters_near(world, within, larger)->count / 2000, 1, 0.1);
        }
        trl_world_destroy(world);
    }
}

TEST(a_listed_crater_is_in_the_ground_with_its_width_and_depth) {
    trl_relief_layer layer =
        LAYER(.kind = TRL_LANDFORM_CRATERS, .size = 200, .smallest = 100, .density = 0.001);
    trl_world *world = world_of_layers(FLAT, &layer, 1);
    const crater_list *list = craters_near(world, 20e3, 0);
    size_t matching = 0;
    for (const trl_crater *c = list->kept; c < list->kept + list->count; c++) {
        double floor = world_height(world, c->at[0], c->at[1]);
        double rim = 0;
        for (int k = 0; k < 12; k++)
            rim += world_height(world, c->at[0] + cos(k * PI / 6) * c->diameter / 2,
                                c->at[1] + sin(k * PI / 6) * c->diameter / 2) /
                   12;
        matching += fabs((rim - floor) / c->depth - 1) < 0.1;
    }
    CHECK(list->count > 50 && (double)matching > 0.97 * (double)list->count, "%zu of %zu", matching,
          list->count);
    FAILS(trl_world_craters(world, (const double[]){0, 0}, 1e7, 0, keep_crater, NULL, &error),
          TRL_ERROR_LIMIT, "larger");
    trl_world_destroy(world);
}

typedef struct tally {
    double count, wider_than, area;
    double inner, outer; /* of the ring that is counted */
} tally;

/* A cube's scale is its side, and so its diameter. */
static bool add_rock(void *user, const trl_instance *instance) {
    tally *t = user;
    double diameter = length(vector_of_floats(instance->transform.axes[0]));
    t->area += diameter > t->wider_than ? PI / 4 * square(diameter) : 0;
    return true;
}

TEST(rocks_cover_what_golombek_and_rapp_say) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_model cube = world_cube(world);
    const double cover = 0.1;
    const double within = 300;
    trl_scatter_desc rocks = {sizeof rocks, &cube, 1, .scale = {0.2, 8}, .rock_cover = cover};
    OK(trl_world_add_scatter(world, &rocks, NULL, &error));
    for (int tenths = 2; tenths <= 12; tenths += 5) {
        tally t = {.wider_than = tenths / 10.0};
        OK(trl_world_instances(world, (const double[]){0, 0}, within, add_rock, &t, &error));
        NEAR(t.area / (PI * square(within)) / (cover * exp(-(1.79 + 0.152 / cover) * t.wider_than)),
             1, 0.1);
    }
    trl_world_destroy(world);
}

static bool count_in_ring(void *user, const trl_instance *instance) {
    tally *t = user;
    double away = hypot(instance->transform.position[0], instance->transform.position[1]);
    t->count += away >= t->inner && away < t->outer;
    return true;
}

TEST(scatter_follows_its_biome_and_later_biomes_lie_over_earlier_ones) {
    trl_relief_layer layer = LAYER(.name = "away", .kind = TRL_LANDFORM_DISTANCE, .size = 0.1);
    const trl_biome biomes[] = {
        {sizeof *biomes, "wood", WHERE({.by = "away", .from = 600, .to = 400})},
        {sizeof *biomes, "glade", WHERE({.by = "away", .from = 110, .to = 100})}};
    trl_world *world =
        world_of_layers((trl_world_desc){.biomes = biomes, .biome_count = 2}, &layer, 1);
    trl_model cube = world_cube(world);
    trl_scatter_desc trees = {sizeof trees, &cube, 1, 1e5, WHERE({.by = "copse"})};
    FAILS(trl_world_add_scatter(world, &trees, NULL, &error), TRL_ERROR_ARGUMENT, "\"copse\"");
    trees.masks = &(trl_mask){.by = "wood"};
    OK(trl_world_add_scatter(world, &trees, NULL, &error));
    const double rings[][3] = {{0, 100, 0}, {111, 400, 1}, {490, 510, 0.5}, {601, 900, 0}};
    for (size_t k = 0; k < COUNT_OF(rings); k++) {
        tally t = {.inner = rings[k][0], .outer = rings[k][1]};
        OK(trl_world_instances(world, (const double[]){0, 0}, 900, count_in_ring, &t, &error));
        NEAR(t.count / (0.1 * PI * (square(t.outer) - square(t.inner))), rings[k][2],
             0.05 * rings[k][2]);
    }
    trl_world_destroy(world);
}

static bool add_id(void *user, const trl_instance *instance) {
    *(uint64_t *)user += hash_pair(instance->layer, instance->id);
    return true;
}

/* An edit makes a cell try all its candidates, and one that moves nothing changes none. */
TEST(the_bounds_that_thin_a_cell_early_lose_no_instance) {
    trl_world *world = world_of_preset("earthlike2", true, NULL);
    uint64_t random = 3;
    int planted = 0;
    for (int k = 0; k < 12; k++) {
        double at[2];
        uint64_t sums[2] = {0};
        place_above(world, 0, &random, at);
        OK(trl_world_instances(world, at, 15, add_id, &sums[0], &error));
        trl_edit_desc none = {.struct_size = sizeof none,
                              .action = TRL_EDIT_RAISE,
                              .points = (const double(*)[2])at,
                              .point_count = 1,
                              .radius = 30,
                              .keep_scatter = true};
        trl_edit edit;
        OK(trl_world_add_edit(world, &none, &edit, &error));
        OK(trl_world_instances(world, at, 15, add_id, &sums[1], &error));
        CHECK(sums[0] == sums[1], "they differ at %g, %g", at[0], at[1]);
        OK(trl_world_remove_edit(world, edit, &error));
        planted += sums[0] != 0;
    }
    assert_true(planted > 6);
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(craters_follow_their_law_at_every_size),
        cmocka_unit_test(a_listed_crater_is_in_the_ground_with_its_width_and_depth),
        cmocka_unit_test(rocks_cover_what_golombek_and_rapp_say),
        cmocka_unit_test(scatter_follows_its_biome_and_later_biomes_lie_over_earlier_ones),
        cmocka_unit_test(the_bounds_that_thin_a_cell_early_lose_no_instance)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
