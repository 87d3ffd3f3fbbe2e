/* Layers of movers, and memory that stays level however long things move. */
#include "support/ledger.h"
#include "support/worlds.h"

#define COUNT 5000

static trl_world *world_with(trl_host host) {
    trl_world_desc desc = {.struct_size = sizeof desc, .host = &host, .threads = 2};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    return world;
}

static trl_world *counted_world(ledger *book) {
    return world_with(ledger_host(book));
}

static trl_layer movers_of(trl_world *world) {
    trl_layer layer;
    OK(trl_world_add_movers(world, world_cube(world), 0, &layer, &error));
    return layer;
}

static trl_transform cube_at(double x, double y, double z) {
    return (trl_transform){{x, y, z}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}

/* A lattice of 20 m, which drifts and rises. */
static void lay_out(trl_transform *all, size_t count, int step) {
    for (size_t k = 0; k < count; k++) {
        size_t row = k / 100;
        all[k] = cube_at((double)(k % 100) * 20 + step * 37.0, (double)row * 20 - step * 91.0,
                         5 + step + (double)(k % 7));
    }
}

typedef struct listing {
    size_t count;
    uint64_t order; /* a hash of the ids in turn */
} listing;

static bool note_instance(void *user, const trl_instance *instance) {
    listing *seen = user;
    seen->count++;
    seen->order = hash_pair(seen->order, instance->id);
    return true;
}

static listing listing_of(const trl_world *world) {
    listing seen = {0};
    OK(trl_world_instances(world, (double[]){0, 0}, 1e6, note_instance, &seen, &error));
    return seen;
}

TEST(rays_meet_movers_where_the_last_call_put_them) {
    static trl_transform all[COUNT];
    trl_world *world = counted_world(&(ledger){0});
    trl_layer layer = movers_of(world);
    for (int step = 0; step < 6; step++) {
        size_t count = step % 3 == 2 ? COUNT / 3 : COUNT;
        lay_out(all, COUNT, step);
        OK(trl_world_set_movers(world, layer, count, all, NULL, &error));
        assert_int_equal(listing_of(world).count, count);
        for (size_t k = 0; k < COUNT; k += 17) {
            vector above = add(vector_of(all[k].position), (vector){0.2, -0.3, 50});
            trl_hit hit = world_hit(world, above, (vector){0, 0, -1}, TRL_RAY_PROPS);
            assert_int_equal(hit.kind, k < count ? TRL_HIT_PROP : TRL_HIT_GROUND);
            assert_int_equal(hit.id, k < count ? k : 0);
            NEAR(hit.position[2], k < count ? all[k].position[2] + 1 : 0, 1e-3);
        }
    }
    trl_world_destroy(world);
}

TEST(their_order_does_not_depend_on_where_they_have_been) {
    static trl_transform all[COUNT];
    uint64_t orders[2];
    for (int has_past = 0; has_past < 2; has_past++) {
        trl_world *world = counted_world(&(ledger){0});
        trl_layer layer = movers_of(world);
        for (int step = has_past ? 9 : 0; step >= 0; step--) {
            lay_out(all, COUNT, step);
            OK(trl_world_set_movers(world, layer, COUNT, all, NULL, &error));
        }
        orders[has_past] = listing_of(world).order;
        trl_world_destroy(world);
    }
    assert_int_equal(orders[0], orders[1]);
}

TEST(a_call_that_fails_leaves_them_where_they_were) {
    static trl_transform all[COUNT];
    ledger book = {0};
    trl_world *world = counted_world(&book);
    trl_layer layer = movers_of(world);
    lay_out(all, COUNT, 0);
    OK(trl_world_set_movers(world, layer, 10, all, NULL, &error));
    all[4321].position[1] = NAN;
    FAILS(trl_world_set_movers(world, layer, COUNT, all, NULL, &error), TRL_ERROR_ARGUMENT,
          "mover 4321");
    FAILS(trl_world_set_movers(world, layer, TRL_MAX_MOVERS + 1, all, NULL, &error),
          TRL_ERROR_LIMIT, "at most");
    FAILS(trl_world_add_instances(world, layer, 1, all, NULL, &error), TRL_ERROR_ARGUMENT,
          "movers");
    FAILS(trl_world_remove_instance(world, layer, 0, &error), TRL_ERROR_ARGUMENT, "movers");
    lay_out(all, COUNT, 1);
    long failures = 0;
    for (;; failures++) {
        book.fail_at = book.calls + failures + 1;
        trl_status status = trl_world_set_movers(world, layer, 300, all, NULL, NULL);
        book.fail_at = 0;
        assert_int_equal(listing_of(world).count, status == TRL_OK ? 300 : 10);
        if (status == TRL_OK)
            break;
    }
    assert_true(failures > 5);
    trl_world_destroy(world);
    assert_int_equal(book.blocks, 0);
}

typedef struct churn {
    trl_world *world;
    trl_model cube;
    trl_layer listed, moving;
    trl_view *view;
} churn;

static void move_on(const churn *c, int step) {
    trl_transform there = cube_at(step * 1500.0, 0, 0);
    OK(trl_world_move_instance(c->world, c->listed, 0, &there, &error));
    OK(trl_world_set_movers(c->world, c->moving, 1, &there, NULL, &error));
}

static void add_and_remove(const churn *c, int step) {
    trl_transform some[10];
    uint64_t first;
    for (int k = 0; k < 10; k++)
        some[k] = cube_at(step % 977 * 100.0, k * 400.0, 0);
    OK(trl_world_add_instances(c->world, c->listed, 10, some, &first, &error));
    for (uint64_t k = 0; k < 10; k++)
        OK(trl_world_remove_instance(c->world, c->listed, first + k, &error));
}

static void add_and_remove_layer(const churn *c, int step) {
    trl_layer layer;
    trl_scatter_desc rule = {.struct_size = sizeof rule,
                             .models = &c->cube,
                             .model_count = 1,
                             .per_km2 = 1000,
                             .cull_distance = 50};
    bool is_seen = step % 2000 == 0;
    if (step % 2 == 0)
        OK(trl_world_add_scatter(c->world, &rule, &layer, &error));
    else
        OK(trl_world_add_props(c->world, c->cube, 0, &layer, &error));
    assert_int_equal(layer, step + 2);
    if (is_seen)
        view_settle(c->view, frame_over(c->world, 0, 0, 5, -80), NULL);
    OK(trl_world_remove_layer(c->world, layer, &error));
    if (is_seen)
        view_settle(c->view, frame_over(c->world, 0, 0, 5, -80), NULL);
}

/* Each thread that joins in takes scratch memory, at a moment that no test can foresee. */
static bool lend_no_thread(void *user, void (*task)(void *argument), void *argument) {
    (void)user, (void)task, (void)argument;
    return false;
}

TEST(memory_stays_level) {
    void (*const steps[])(const churn *, int) = {move_on, add_and_remove, add_and_remove_layer};
    for (size_t k = 0; k < COUNT_OF(steps); k++) {
        ledger book = {0};
        trl_host host = ledger_host(&book);
        host.start_task = lend_no_thread;
        churn c = {.world = world_with(host)};
        c.cube = world_cube(c.world);
        c.view = view_of(c.world, 0, 0);
        trl_transform first = cube_at(0, 0, 0);
        OK(trl_world_add_props(c.world, c.cube, 0, &c.listed, &error));
        OK(trl_world_add_movers(c.world, c.cube, 0, &c.moving, &error));
        OK(trl_world_add_instances(c.world, c.listed, 1, &first, NULL, &error));
        size_t early = 0;
        for (int step = 0; step <= 100000; step++) {
            steps[k](&c, step);
            early = step == 10000 ? book.bytes : early;
        }
        CHECK(book.bytes < early + 65536, "kind %zu went from %zu bytes to %zu", k, early,
              (size_t)book.bytes);
        trl_view_destroy(c.view);
        trl_world_destroy(c.world);
        assert_int_equal(book.blocks, 0);
    }
}

TEST(classes_are_numbered_as_they_are_first_named) {
    trl_world *world = counted_world(&(ledger){0});
    trl_layer layers[4];
    const char *const names[] = {"truck", "rock", "véhicule", "truck"};
    const uint32_t numbers[] = {16, TRL_CLASS_ROCK, 17, 16};
    for (size_t k = 0; k < 4; k++) {
        layers[k] = movers_of(world);
        assert_int_equal(trl_world_class_of(world, layers[k]), TRL_CLASS_PROP);
        OK(trl_world_set_class(world, layers[k], names[k], &error));
        assert_int_equal(trl_world_class_of(world, layers[k]), numbers[k]);
        assert_string_equal(trl_world_class_name(world, numbers[k]), names[k]);
    }
    assert_int_equal(trl_world_class_count(world), 18);
    assert_null(trl_world_class_name(world, 18));
    FAILS(trl_world_set_class(world, 0, "sky", &error), TRL_ERROR_ARGUMENT, "sky");
    char name[TRL_MAX_CLASS_NAME + 2] = {0};
    memset(name, 'a', TRL_MAX_CLASS_NAME + 1);
    FAILS(trl_world_set_class(world, 0, name, &error), TRL_ERROR_LIMIT, "255");
    for (int k = 18; k < TRL_MAX_CLASSES; k++) {
        snprintf(name, sizeof name, "%d", k);
        OK(trl_world_set_class(world, 0, name, &error));
    }
    FAILS(trl_world_set_class(world, 0, "one more", &error), TRL_ERROR_LIMIT, "classes");
    OK(trl_world_remove_layer(world, 1, &error));
    assert_int_equal(trl_world_layers(world, layers, 4), 3);
    assert_int_equal(layers[1], 2);
    trl_world_destroy(world);
}

TEST(a_hit_has_the_class_of_its_layer) {
    trl_world *world = counted_world(&(ledger){0});
    trl_layer layer = movers_of(world);
    trl_transform truck = cube_at(0, 0, 5);
    OK(trl_world_set_movers(world, layer, 1, &truck, NULL, &error));
    const vector above = {0, 0, 50};
    const vector down = {0, 0, -1};
    assert_int_equal(world_hit(world, above, down, TRL_RAY_PROPS).class_number, TRL_CLASS_PROP);
    OK(trl_world_set_class(world, layer, "truck", &error));
    assert_int_equal(world_hit(world, above, down, TRL_RAY_PROPS).class_number,
                     TRL_CLASS_FIRST_NAMED);
    trl_world_destroy(world);
}

TEST(zero_axes_hide_a_mover_and_the_rest_keep_their_ids) {
    static trl_transform all[COUNT];
    /* One in so many is hidden. */
    static const size_t periods[] = {3, 1, 2, COUNT, 1, 1, 5, 3};
    trl_world *world = counted_world(&(ledger){0});
    trl_layer layer = movers_of(world);
    for (size_t step = 0; step < COUNT_OF(periods); step++) {
        lay_out(all, COUNT, (int)step / 2);
        for (size_t k = 0; k < COUNT; k += periods[step])
            memset(all[k].axes, 0, sizeof all[k].axes);
        OK(trl_world_set_movers(world, layer, COUNT, all, NULL, &error));
        assert_int_equal(listing_of(world).count, COUNT - divide_up(COUNT, periods[step]));
        for (size_t k = 0; k < COUNT; k += 17) {
            vector above = add(vector_of(all[k].position), (vector){0.2, -0.3, 50});
            trl_hit hit = world_hit(world, above, (vector){0, 0, -1}, TRL_RAY_PROPS);
            bool is_shown = k % periods[step];
            assert_int_equal(hit.kind, is_shown ? TRL_HIT_PROP : TRL_HIT_GROUND);
            assert_int_equal(hit.id, is_shown ? k : 0);
        }
    }
    all[0].axes[2][2] = 1;
    FAILS(trl_world_set_movers(world, layer, COUNT, all, NULL, &error), TRL_ERROR_ARGUMENT,
          "singular");
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_meet_movers_where_the_last_call_put_them),
        cmocka_unit_test(their_order_does_not_depend_on_where_they_have_been),
        cmocka_unit_test(a_call_that_fails_leaves_them_where_they_were),
        cmocka_unit_test(memory_stays_level),
        cmocka_unit_test(a_hit_has_the_class_of_its_layer),
        cmocka_unit_test(zero_axes_hide_a_mover_and_the_rest_keep_their_ids),
        cmocka_unit_test(classes_are_numbered_as_they_are_first_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
