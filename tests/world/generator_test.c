/* A generator never moves: users build on its ground and on its ids. If a hash here changes, the
 * change belongs in a new generator. The inputs use only arithmetic that rounds alike everywhere.
 */
#include "support/stacks.h"

#include <inttypes.h>

enum { PLACES = 1500 };

typedef struct pinned {
    const char *name;
    trl_body body;
    trl_relief relief;
    bool measured; /* it has a source and an edit around `at` */
    double at[2];  /* where its scatter is listed */
    uint64_t heights, scatter;
} pinned;

static const pinned worlds[] = {
    {"earthlike sphere",
     {TRL_EARTH_RADIUS, 0},
     TRL_RELIEF_EARTHLIKE,
     false,
     {46, 8},
     0xae9a91e5c0bf9b80,
     0x83f3550d9e7e17f6},
    {"earthlike ellipsoid",
     {TRL_WGS84_RADIUS, TRL_WGS84_POLAR_RADIUS},
     TRL_RELIEF_EARTHLIKE,
     false,
     {-33, 179.999},
     0x31112ebe050442b6,
     0x7fd7dc03dfaf249c},
    {"earthlike small sphere",
     {50000, 0},
     TRL_RELIEF_EARTHLIKE,
     false,
     {90, 0},
     0x08c20e861256e0a8,
     0xf7289d60285f36de},
    {"earthlike flat",
     {0, 0},
     TRL_RELIEF_EARTHLIKE,
     false,
     {-70000, 3000},
     0x8f97166b6c36bad6,
     0xe7d0274722b8a4d9},
    {"moonlike sphere",
     {TRL_MOON_RADIUS, 0},
     TRL_RELIEF_MOONLIKE,
     false,
     {12, 34},
     0x332e05fc721e5586,
     0x235d19cdc1c56a6b},
    {"moonlike flat",
     {0, 0},
     TRL_RELIEF_MOONLIKE,
     false,
     {0, 0},
     0x03ed0119b06fb250,
     0xf1a208e33e58f3b9},
    {"island",
     {0, 0},
     TRL_RELIEF_ISLAND,
     false,
     {900, -1500},
     0x90d0c938d3dfd9b3,
     0xaa2803a6d6d213b3},
    {"earthlike over a source",
     {TRL_WGS84_RADIUS, TRL_WGS84_POLAR_RADIUS},
     TRL_RELIEF_EARTHLIKE,
     true,
     {46, 8},
     0x7dbf71f0dedc2927,
     0x5a07094047a0e135},
    {"moonlike over a source",
     {0, 0},
     TRL_RELIEF_MOONLIKE,
     true,
     {46, 8},
     0xd4087a4f6ffb37ab,
     0x659ec7e48e30b94f},
    {"a source alone",
     {TRL_EARTH_RADIUS, 0},
     TRL_RELIEF_NONE,
     true,
     {46, 8},
     0x490d0811b8a09a84,
     0x7f6537059a1043e0},
};

static void add_bytes(uint64_t *hash, const void *from, size_t size) {
    for (size_t k = 0; k < size; k += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)from + k, sizeof word);
        *hash = hash_pair(*hash, word);
    }
}

/* Rough ground from 0 to 1 with a void in every sixteen cells, on a globe and on flat ground. */
static double rough(double x, double y) {
    uint64_t state = hash_pair((uint64_t)(int64_t)(x * 1e5), (uint64_t)(int64_t)(y * 1e5));
    return random_unit(&state) < 1.0 / 16 ? NAN : random_unit(&state);
}

static double cell_of(const pinned *p) {
    return p->body.radius > 0 ? 0.0003 : 30;
}

static formula cells_around(const pinned *p, uint32_t side) {
    bool flat = p->body.radius == 0;
    return formula_around(rough, p->at[!flat], p->at[flat], side, cell_of(p));
}

static uint64_t hash_heights(const pinned *p, const trl_world *world) {
    static double at[PLACES][2];
    static trl_ground ground[PLACES];
    const double wide[2] = {p->body.radius > 0               ? 90
                            : p->relief == TRL_RELIEF_ISLAND ? 8000
                                                             : 6e6,
                            p->body.radius > 0 ? 400 : 8000};
    uint64_t random = 1, hash = 0;
    for (size_t k = 0; k < (size_t)2 * PLACES; k++)
        at[k / 2][k % 2] = p->measured
                               ? p->at[k % 2] + random_between(&random, -55, 55) * cell_of(p)
                               : random_between(&random, -1, 1) * wide[k % 2];
    OK(trl_world_ground(world, PLACES, (const double(*)[2])at, ground, &error));
    for (const trl_ground *g = ground; g < ground + PLACES; g++) {
        add_bytes(&hash, &g->height, sizeof g->height);
        add_bytes(&hash, g->normal, sizeof g->normal);
        add_bytes(&hash, &g->slope, sizeof g->slope);
    }
    return hash;
}

typedef struct census {
    uint64_t hash;
    size_t counts[2];
} census;

static bool count_instance(void *user, const trl_instance *i) {
    census *c = user;
    c->counts[MIN(i->layer, 1)]++;
    c->hash = hash_pair(hash_pair(c->hash, i->id), i->model.index);
    add_bytes(&c->hash, i->transform.position, sizeof i->transform.position);
    add_bytes(&c->hash, i->transform.axes, sizeof i->transform.axes);
    return true;
}

/* One plain layer, and one with every rule. */
static uint64_t hash_scatter(const pinned *p, trl_world *world, formula *mask) {
    const trl_model models[2] = {world_cube(world), world_cube(world)};
    trl_source source = formula_source(mask);
    trl_scatter_desc rule = {
        .struct_size = sizeof rule, .models = models, .model_count = 1, .per_km2 = 300};
    OK(trl_world_add_scatter(world, &rule, NULL, &error));
    rule = (trl_scatter_desc){.struct_size = sizeof rule,
                              .models = models,
                              .model_count = 2,
                              .per_km2 = 1500,
                              .height = {-20000, 20000},
                              .slope = {1, 30},
                              .temperature = {-60, 40},
                              .moisture = {0.05, 1},
                              .scale = {0.5, 2},
                              .align = 0.6,
                              .clumping = 0.5,
                              .clump_size = 60,
                              .mask = &source};
    OK(trl_world_add_scatter(world, &rule, NULL, &error));
    census c = {0};
    OK(trl_world_instances(world, p->at, 500, count_instance, &c, &error));
    CHECK(c.counts[0] > 100 && c.counts[1] > 10, "%s has only %zu and %zu instances", p->name,
          c.counts[0], c.counts[1]);
    return c.hash;
}

static bool holds(const pinned *p, bool scalar, uint32_t threads) {
    formula ground = cells_around(p, 100), mask = cells_around(p, 40);
    if (p->at[0] == 90)
        mask = formula_global(rough, 20);
    trl_source source = formula_source(&ground);
    source.scale = 12, source.offset = 700;
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .body = p->body,
                           .elevation = &source,
                           .elevation_count = p->measured,
                           .relief = p->relief,
                           .seed = 7,
                           .generator = 1,
                           .threads = threads,
                           .scalar = scalar};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    if (p->measured)
        world_circle(world, TRL_EDIT_FLATTEN, p->at[0], p->at[1], 100, 710, 200);
    uint64_t heights = hash_heights(p, world), scatter = hash_scatter(p, world, &mask);
    trl_world_destroy(world);
    bool same = heights == p->heights && scatter == p->scatter;
    if (!same)
        print_error("%s gives 0x%016" PRIx64 ", 0x%016" PRIx64 "\n", p->name, heights, scatter);
    return same;
}

static void check_all(bool scalar, uint32_t threads) {
    bool same = true;
    for (const pinned *p = worlds; p < worlds + COUNT_OF(worlds); p++)
        same &= holds(p, scalar, threads);
    assert_true(same);
}

TEST(the_scalar_path_gives_the_pinned_bits) {
    check_all(true, 1);
}

TEST(the_fastest_path_gives_them_on_several_threads) {
    check_all(false, 5);
}

/* Between them, these stacks have every kind of layer but rasters. */
static uint64_t hash_stacks(bool scalar, uint32_t threads) {
    const trl_body bodies[] = {FLAT_BODY, WGS84_BODY, {TRL_MOON_RADIUS, 0}};
    uint64_t hash = 0;
    for (uint64_t seed = 0; seed < 18; seed++) {
        pinned p = {.name = "a stack", .body = bodies[seed % 3], .at = {46, 8}};
        trl_world *world = world_of_stack(
            (trl_world_desc){.body = p.body, .scalar = scalar, .threads = threads}, seed);
        trl_model cube = world_cube(world);
        trl_scatter_desc rocks = {
            sizeof rocks,
            .models = &cube,
            .model_count = 1,
            .rock_cover = 0.05,
            .scale = {1, 3},
            WHERE({.by = "first", .from = -1, .to = 1}, {.by = "slope", .from = 60, .to = 0})};
        OK(trl_world_add_scatter(world, &rocks, NULL, &error));
        census c = {.hash = hash_pair(hash, hash_heights(&p, world))};
        OK(trl_world_instances(world, p.at, 200, count_instance, &c, &error));
        hash = c.hash;
        trl_world_destroy(world);
    }
    return hash;
}

TEST(generator_2_gives_its_pinned_bits_on_every_path) {
    const uint64_t pin = 0x036c2050753a28c3;
    assert_int_equal(hash_stacks(true, 1), pin);
    assert_int_equal(hash_stacks(false, 5), pin);
}

TEST(its_presets_stay_as_they_are) {
    static const pinned presets[] = {
        {"earthlike2",
         {TRL_EARTH_RADIUS, 0},
         .at = {3.7, 111.1},
         0x8d0edc35cedea5f3,
         0x9c60c5db0fb3b45a},
        {"moonlike2", {TRL_MOON_RADIUS, 0}, .at = {12, 34}, 0xafb4b1a42894f146, 0x01d9d276d22defbc},
        {"marslike", {3389500, 0}, .at = {30, 60}, 0x3b3f36aaf6affce7, 0x3ec16d1f24ab0e66}};
    bool same = true;
    for (const pinned *p = presets; p < presets + COUNT_OF(presets); p++) {
        trl_world *world = world_of_preset(p->name, true, NULL);
        census c = {0};
        OK(trl_world_instances(world, p->at, 30, count_instance, &c, &error));
        assert_true(c.counts[0] + c.counts[1] > 10);
        uint64_t heights = hash_heights(p, world);
        trl_world_destroy(world);
        if (heights == p->heights && c.hash == p->scatter)
            continue;
        print_error("%s gives 0x%016" PRIx64 ", 0x%016" PRIx64 "\n", p->name, heights, c.hash);
        same = false;
    }
    assert_true(same);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scalar_path_gives_the_pinned_bits),
        cmocka_unit_test(the_fastest_path_gives_them_on_several_threads),
        cmocka_unit_test(generator_2_gives_its_pinned_bits_on_every_path),
        cmocka_unit_test(its_presets_stay_as_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
