/* Roads, water and buildings, on ground whose shape is known. */
#include "support/ledger.h"
#include "support/worlds.h"

#define POINTS(list)                                                                               \
    .struct_size = sizeof(trl_map_feature), .points = (list), .point_count = COUNT_OF(list)
#define DOWN ((vector){0, 0, -1})

static double hillside(double x, double y) {
    return 100 + 0.05 * x + 0.3 * y;
}

/* It falls to the east, over bumps. */
static double bumpy_valley(double x, double y) {
    return 100 - 0.02 * x + 0.2 * fabs(y) + 3 * sin(x / 25);
}

static double gorge(double x, double y) {
    (void)y;
    return 50 - 40 * exp(-square(x / 20));
}

static trl_world *world_with(formula *f, const trl_map_feature *features, size_t count) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, f, 1);
    OK(trl_world_add_features(world, count, features, &error));
    return world;
}

static trl_hit from_above(const trl_world *world, double x, double y) {
    return world_hit(world, (vector){x, y, 1000}, DOWN, 0);
}

static const double street[][2] = {{-300, 0}, {300, 0}};
static const double pond[][2] = {{-40, -40}, {40, -40}, {40, 40}, {-40, 40},
                                 {-8, -8},   {8, -8},   {8, 8},   {-8, 8}};
static const uint32_t two_squares[] = {4, 8};
static const uint32_t around_a_yard[][3] = {{0, 1, 5}, {0, 5, 4}, {1, 2, 6}, {1, 6, 5},
                                            {2, 3, 7}, {2, 7, 6}, {3, 0, 4}, {3, 4, 7}};

TEST(a_road_is_level_across_and_follows_the_ground_along) {
    formula f = formula_around(hillside, 0, 0, 200, 5);
    trl_world *world =
        world_with(&f, &(trl_map_feature){POINTS(street), .kind = TRL_MAP_ROAD, .width = 8}, 1);
    for (int x = -250; x <= 250; x += 37) {
        for (int y = -4; y <= 4; y++)
            NEAR(world_height(world, x, y), hillside(x, 0), 0.01);
        NEAR(world_height(world, x, 80), hillside(x, 80), 1e-3);
        assert_int_equal(from_above(world, x, 3.9).class_number, TRL_CLASS_ROAD);
        assert_int_not_equal(from_above(world, x, 4.1).class_number, TRL_CLASS_ROAD);
    }
    trl_world_destroy(world);
}

TEST(a_lake_is_level_around_its_island) {
    formula f = formula_around(hillside, 0, 0, 200, 5);
    trl_map_feature lake = {POINTS(pond), .kind = TRL_MAP_LAKE, .ring_ends = two_squares,
                            .ring_count = 2};
    for (int stated = 0; stated < 2; stated++) {
        double wanted = 93;
        lake.height = stated ? &wanted : NULL;
        trl_world *world = world_with(&f, &lake, 1);
        double level = world_height(world, 20, 20);
        NEAR(level, stated ? wanted : hillside(0, 0), stated ? 1e-4 : 2.5);
        for (int k = -39; k <= 39; k += 6) {
            trl_hit hit = from_above(world, 30, k);
            NEAR(hit.position[2], level, 2e-3);
            assert_int_equal(hit.class_number, TRL_CLASS_WATER);
        }
        trl_ground ground[2];
        OK(trl_world_ground(world, 2, (const double[][2]){{20, 20}, {0, 0}}, ground, &error));
        CHECK(ground[0].water && !ground[1].water, "the island is wet, or the lake is dry");
        trl_world_destroy(world);
    }
}

TEST(a_river_never_rises_whichever_way_it_was_drawn) {
    static const double upstream[][2] = {{300, 0}, {-300, 0}};
    const trl_map_feature rivers[] = {{POINTS(street), .kind = TRL_MAP_RIVER, .width = 10},
                                      {POINTS(upstream), .kind = TRL_MAP_RIVER, .width = 10}};
    for (size_t k = 0; k < COUNT_OF(rivers); k++) {
        formula f = formula_around(bumpy_valley, 0, 0, 200, 5);
        trl_world *world = world_with(&f, &rivers[k], 1);
        double lowest = INFINITY;
        for (int x = -299; x < 300; x++) {
            lowest = lesser(lowest, world_height(world, x, 0));
            double rise = world_height(world, x, 0) - lowest;
            /* Its knees are rounded off, which dips it below a rapid. The bumps are 6 m high. */
            CHECK(rise < 0.2, "it rises by %g at %d", rise, x);
            NEAR(world_height(world, x, 0), bumpy_valley(x, 0), 7);
        }
        trl_world_destroy(world);
    }
}

TEST(a_bridge_spans_and_leaves_the_ground_alone) {
    static const double span[][2] = {{-80, 0}, {80, 0}};
    formula f = formula_around(gorge, 0, 0, 400, 1);
    trl_world *world = world_with(
        &f, &(trl_map_feature){POINTS(span), .kind = TRL_MAP_BRIDGE, .width = 6, .id = 7}, 1);
    trl_hit deck = from_above(world, 3, 1);
    assert_int_equal(deck.kind, TRL_HIT_BUILDING);
    assert_int_equal(deck.id, 7);
    NEAR(deck.position[2], 50, 0.2);
    NEAR(world_height(world, 3, 1), gorge(3, 1), 0.05);
    assert_int_equal(from_above(world, 3, 3.5).kind, TRL_HIT_GROUND);
    trl_world_destroy(world);
}

static trl_map_feature courtyard_building(const double *height) {
    return (trl_map_feature){POINTS(pond),
                             .kind = TRL_MAP_BUILDING,
                             .id = 1ull << 40,
                             .ring_ends = two_squares,
                             .ring_count = 2,
                             .triangles = around_a_yard,
                             .triangle_count = COUNT_OF(around_a_yard),
                             .height = height};
}

TEST(a_building_has_its_courtyard_and_no_gap_on_a_slope) {
    formula f = formula_around(hillside, 0, 0, 200, 5);
    trl_map_feature building = courtyard_building(&(double){30});
    trl_world *world = world_with(&f, &building, 1);
    trl_hit roof = from_above(world, 20, -20);
    assert_int_equal(roof.id, building.id);
    assert_int_equal(roof.layer, TRL_NO_LAYER);
    assert_int_equal(roof.class_number, TRL_CLASS_BUILDING);
    NEAR(roof.position[2], hillside(0, 0) + 30, 0.5);
    assert_int_equal(from_above(world, 0, 0).kind, TRL_HIT_GROUND);
    /* A ray that skims the ground below the lowest wall still meets that wall. */
    for (int x = -39; x < 40; x += 13) {
        trl_hit wall =
            world_hit(world, (vector){x, -41, hillside(x, -40) + 0.01}, (vector){0, 1, 0}, 0);
        assert_int_equal(wall.kind, TRL_HIT_BUILDING);
        NEAR(wall.distance, 1, 2e-3);
    }
    assert_int_equal(world_hit(world, (vector){20, -20, 1000}, DOWN, TRL_RAY_NO_BUILDINGS).kind,
                     TRL_HIT_GROUND);
    double area = 0;
    OK(trl_world_building_faces(world, (double[]){0, 0}, 10, add_roof_area, &area, &error));
    NEAR(area, 80 * 80 - 16 * 16, 0.5);
    trl_world_destroy(world);
}

static bool note_nearest(void *user, const trl_instance *instance) {
    double *nearest = user;
    *nearest = lesser(*nearest, fabs(instance->transform.position[1]));
    return true;
}

static double nearest_to_street(const trl_world *world) {
    double nearest = INFINITY;
    OK(trl_world_instances(world, (double[]){0, 0}, 60, note_nearest, &nearest, &error));
    return nearest;
}

TEST(roads_and_paint_clear_scatter_unless_told_to_keep_it) {
    formula f = formula_around(hillside, 0, 0, 200, 5);
    trl_world *world = world_with(&f, NULL, 0);
    world_scatter_cubes(world, 200000, 100);
    trl_edit_desc paint = {sizeof paint,
                           TRL_EDIT_PAINT,
                           TRL_EDIT_PATH,
                           street,
                           2,
                           .radius = 2,
                           .colour = {10, 20, 200, 255},
                           .keep_scatter = true};
    OK(trl_world_add_edit(world, &paint, NULL, &error));
    CHECK(nearest_to_street(world) < 0.5, "paint that keeps scatter cleared it");
    uint8_t colour[3];
    OK(trl_world_colours(world, 1, (const double[][2]){{5, 1}}, &colour, &error));
    assert_memory_equal(colour, paint.colour, 3);
    NEAR(world_height(world, 5, 1), hillside(5, 1), 1e-3);
    paint.keep_scatter = false;
    OK(trl_world_add_edit(world, &paint, NULL, &error));
    NEAR(nearest_to_street(world), 2.5, 0.5);
    OK(trl_world_add_features(
        world, 1, &(trl_map_feature){POINTS(street), .kind = TRL_MAP_ROAD, .width = 20}, &error));
    NEAR(nearest_to_street(world), 12, 2);
    trl_world_destroy(world);
}

static double below_the_sea(double x, double y) {
    return -20 + 0 * x * y;
}

static void flood(trl_world *world) {
    trl_environment environment = TRL_INIT(trl_environment);
    trl_environment_default(&environment);
    environment.ocean = true;
    OK(trl_world_set_environment(world, &environment, &error));
}

TEST(dry_land_stays_dry_below_the_sea) {
    formula f = formula_around(below_the_sea, 0, 0, 200, 5);
    trl_world *world = world_with(
        &f,
        &(trl_map_feature){sizeof(trl_map_feature), TRL_MAP_DRY, .points = pond, .point_count = 4},
        1);
    flood(world);
    NEAR(world_hit(world, (vector){0, 0, 50}, DOWN, TRL_RAY_WATER).distance, 70, 1e-3);
    NEAR(world_hit(world, (vector){60, 0, 50}, DOWN, TRL_RAY_WATER).distance, 50, 1e-3);
    trl_world_destroy(world);
}

TEST(what_is_built_in_the_sea_stands_clear_of_it) {
    static const double harbour[][2] = {{-200, 100}, {-100, 100}, {-100, 200}};
    static const double causeway[][2] = {{-300, -200}, {300, -200}};
    formula f = formula_around(below_the_sea, 0, 0, 200, 5);
    trl_world *world = world_with(&f, NULL, 0);
    flood(world);
    const trl_map_feature features[] = {{POINTS(causeway), .kind = TRL_MAP_ROAD, .width = 8},
                                        {POINTS(harbour), .kind = TRL_MAP_LAKE},
                                        courtyard_building(&(double){12})};
    OK(trl_world_add_features(world, COUNT_OF(features), features, &error));
    NEAR(world_height(world, 0, -200), 1, 1e-3);
    NEAR(from_above(world, 20, 20).position[2], 13, 1e-2);
    assert_int_not_equal(from_above(world, -120, 120).class_number, TRL_CLASS_WATER);
    trl_world_destroy(world);
}

TEST(one_bad_feature_is_named_and_none_is_added) {
    formula f = formula_around(hillside, 0, 0, 200, 5);
    trl_world *world = world_with(&f, NULL, 0);
    trl_map_feature features[] = {{POINTS(street), .kind = TRL_MAP_ROAD, .width = 8},
                                  {POINTS(street), .kind = TRL_MAP_ROAD}};
    FAILS(trl_world_add_features(world, 2, features, &error), TRL_ERROR_ARGUMENT,
          "feature 1: a line needs");
    features[1].kind = TRL_MAP_LAKE;
    FAILS(trl_world_add_features(world, 2, features, &error), TRL_ERROR_ARGUMENT, "three points");
    features[1] = courtyard_building(NULL);
    FAILS(trl_world_add_features(world, 2, features, &error), TRL_ERROR_ARGUMENT, "needs a height");
    NEAR(world_height(world, 0, 3), hillside(0, 3), 1e-3);
    trl_world_destroy(world);
}

TEST(each_allocation_may_fail) {
    const trl_map_feature features[] = {{POINTS(street), .kind = TRL_MAP_RIVER, .width = 8},
                                        {POINTS(street), .kind = TRL_MAP_BRIDGE, .width = 8},
                                        courtyard_building(&(double){9})};
    trl_status status = TRL_ERROR_MEMORY;
    for (long failing = 1; status != TRL_OK; failing++) {
        ledger book = {0};
        trl_host host = ledger_host(&book);
        trl_world *world;
        OK(trl_world_create(&(trl_world_desc){sizeof(trl_world_desc), &host, .threads = 1}, &world,
                            &error));
        book.fail_at = book.calls + failing;
        status = trl_world_add_features(world, COUNT_OF(features), features, NULL);
        CHECK(status == TRL_OK || status == TRL_ERROR_MEMORY, "status %d", status);
        trl_world_destroy(world);
        assert_int_equal(book.blocks, 0);
    }
}

static bool count_instance(void *user, const trl_instance *instance) {
    (void)instance;
    ++*(size_t *)user;
    return true;
}

TEST(lands_past_the_count_of_shares_get_no_scatter) {
    static const double corners[][2] = {{-90, -90}, {90, -90}, {90, 90}, {-90, 90}};
    trl_map_feature field = {POINTS(corners), .kind = TRL_MAP_LAND, .land = TRL_LAND_GRASS};
    double shares[100] = {[TRL_LAND_GRASS] = 1};
    const size_t counts[] = {TRL_LAND_GRASS, TRL_LAND_GRASS + 1, COUNT_OF(shares)};
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        formula f = formula_around(hillside, 0, 0, 200, 5);
        trl_world *world = world_with(&f, &field, 1);
        trl_model cube = world_cube(world);
        trl_scatter_desc desc = {sizeof desc, &cube, 1, 50000, .land_share_count = counts[k]};
        FAILS(trl_world_add_scatter(world, &desc, NULL, &error), TRL_ERROR_ARGUMENT, "NULL");
        desc.land_shares = shares;
        OK(trl_world_add_scatter(world, &desc, NULL, &error));
        size_t found = 0;
        OK(trl_world_instances(world, (double[]){0, 0}, 30, count_instance, &found, &error));
        assert_int_equal(found > 0, counts[k] > TRL_LAND_GRASS);
        trl_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_road_is_level_across_and_follows_the_ground_along),
        cmocka_unit_test(a_lake_is_level_around_its_island),
        cmocka_unit_test(a_river_never_rises_whichever_way_it_was_drawn),
        cmocka_unit_test(a_bridge_spans_and_leaves_the_ground_alone),
        cmocka_unit_test(a_building_has_its_courtyard_and_no_gap_on_a_slope),
        cmocka_unit_test(roads_and_paint_clear_scatter_unless_told_to_keep_it),
        cmocka_unit_test(dry_land_stays_dry_below_the_sea),
        cmocka_unit_test(what_is_built_in_the_sea_stands_clear_of_it),
        cmocka_unit_test(one_bad_feature_is_named_and_none_is_added),
        cmocka_unit_test(lands_past_the_count_of_shares_get_no_scatter),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
