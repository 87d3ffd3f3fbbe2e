/* Queries from several threads, while the world changes, give the bits that one thread does. The
 * source holds queries in the middle of a read, so the changes are sure to fall inside them. */
#include "support/worlds.h"

#include "base/system.h"

#include <limits.h>

enum { POINTS = 5000, RAYS = 48, THREADS = 4, HELD_READS = 20 };

/* Metres east. What changes there alters no answer. */
#define FAR_AWAY 9000

static double places[POINTS][2];
static trl_ray rays[RAYS];

/* ---- A source whose reads wait to be let through, one by one ---- */

/* Every access is relaxed. Otherwise the gate would itself order changes and queries, and hide a
 * missing lock from ThreadSanitizer. */
static struct {
    atomic_int arrived, let_through, left; /* reads */
    atomic_int askers_done;
    trl_source inner;
} gate;

static int count_of(const atomic_int *counter) {
    return atomic_load_explicit(counter, memory_order_relaxed);
}

static void set_count(atomic_int *counter, int count) {
    atomic_store_explicit(counter, count, memory_order_relaxed);
}

/* Gives the count before. */
static int count_one(atomic_int *counter) {
    return atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

static void let_others_run(void) {
    sleep_ms(0.1);
}

static trl_status read_through_gate(void *user, const trl_window *window, void *cells,
                                    trl_error *error) {
    int turn = count_one(&gate.arrived);
    while (turn >= count_of(&gate.let_through))
        let_others_run();
    count_one(&gate.left);
    return gate.inner.read(user, window, cells, error);
}

/* False if the queries ended without making that read. */
static bool wait_for_read(int turn) {
    while (count_of(&gate.arrived) <= turn && count_of(&gate.askers_done) < THREADS)
        let_others_run();
    return count_of(&gate.arrived) > turn;
}

/* ---- The world, and its changes ---- */

typedef struct scene {
    formula ground;
    trl_world *world;
    trl_model cube;
    trl_edit far_edit;
} scene;

static double hills(double x, double y) {
    return 40 * sin(x / 90) * cos(y / 70);
}

static void add_cube(const scene *s, double x, double y, double size) {
    trl_transform transform = trl_transform_from_place(&FLAT_BODY, (double[]){x, y}, 0, 0, size);
    trl_layer layer;
    OK(trl_world_add_props(s->world, s->cube, 0, &layer, &error));
    OK(trl_world_add_instances(s->world, layer, 1, &transform, NULL, &error));
}

/* It has an edit and a prop where the queries meet them. No cell has been read yet. */
static void scene_create(scene *s, uint32_t workers, size_t source_cache) {
    s->ground = formula_around(hills, 0, 0, 1000, 2);
    gate.inner = formula_source(&s->ground);
    set_count(&gate.let_through, INT_MAX);
    set_count(&gate.arrived, 0);
    set_count(&gate.left, 0);
    set_count(&gate.askers_done, 0);
    trl_source source = gate.inner;
    source.read = read_through_gate;
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .elevation = &source,
                           .elevation_count = 1,
                           .relief = TRL_RELIEF_EARTHLIKE,
                           .threads = workers,
                           .source_cache = source_cache};
    OK(trl_world_create(&desc, &s->world, &error));
    s->cube = world_cube(s->world);
    add_cube(s, 0, 200, 150);
    trl_scatter_desc rule = {sizeof rule, &s->cube, 1, 500, .scale = {4, 8}};
    OK(trl_world_add_scatter(s->world, &rule, NULL, &error));
    world_circle(s->world, TRL_EDIT_RAISE, 0, 0, 300, 5, 20);
    s->far_edit = world_circle(s->world, TRL_EDIT_RAISE, FAR_AWAY, 0, 5, 1, 1);
    assert_int_equal(count_of(&gate.arrived), 0);
}

static void change_edits(scene *s, int step) {
    OK(trl_world_remove_edit(s->world, s->far_edit, &error));
    s->far_edit = world_circle(s->world, TRL_EDIT_RAISE, FAR_AWAY, 100 * step, 5, 1, 1);
}

static void change_props(const scene *s, int step) {
    add_cube(s, FAR_AWAY, step, 1);
    trl_transform moved =
        trl_transform_from_place(&FLAT_BODY, (double[]){FAR_AWAY, -step}, 0, 0, 1);
    OK(trl_world_move_instance(s->world, 2, 0, &moved, &error));
    /* The mesh pool grows, and so moves, and then is compacted. */
    trl_model models[8];
    for (size_t k = 0; k < COUNT_OF(models); k++)
        models[k] = world_cube(s->world);
    for (size_t k = 0; k < COUNT_OF(models); k++)
        OK(trl_world_remove_model(s->world, models[k], &error));
}

/* ---- The queries ---- */

typedef enum query_kind { HEIGHTS, RAYS_AT_GROUND, RAYS_AT_PROPS, INSTANCES } query_kind;

typedef struct asker {
    system_thread thread;
    const trl_world *world;
    query_kind kind;
    trl_status status;
    int visited;
    double heights[POINTS];
    trl_hit hits[RAYS];
} asker;

/* A visitor may itself ask about props, even while a change is waiting. */
static bool note_height(void *user, const trl_instance *instance) {
    asker *a = user;
    const double *foot = instance->transform.position;
    trl_ray down = {{foot[0], foot[1], foot[2] + 200}, {0, 0, -1}, 0};
    trl_hit hit;
    if (trl_world_raycast(a->world, 1, &down, TRL_RAY_PROPS, &hit, NULL) != TRL_OK)
        return false;
    a->heights[a->visited++] = hit.position[2];
    return a->visited < POINTS;
}

static void ask(void *user) {
    asker *a = user;
    uint32_t flags = a->kind == RAYS_AT_PROPS ? TRL_RAY_PROPS : 0;
    if (a->kind == HEIGHTS)
        a->status = trl_world_heights(a->world, POINTS, places, a->heights, NULL);
    else if (a->kind == INSTANCES)
        a->status = trl_world_instances(a->world, (double[]){0, 0}, 900, note_height, a, NULL);
    else
        a->status = trl_world_raycast(a->world, RAYS, rays, flags, a->hits, NULL);
    count_one(&gate.askers_done);
}

/* Changes the world while each of the first reads is held. Returns how many of those changes began
 * and ended with a query stopped in the source. */
static int change_during_reads(scene *s) {
    int overlaps = 0;
    for (int turn = 0; turn < HELD_READS && wait_for_read(turn); turn++) {
        change_edits(s, turn);
        change_props(s, turn);
        /* Of the reads up to this one, which arrived before the change, one has still not left. */
        if (count_of(&gate.left) <= turn)
            overlaps++;
        set_count(&gate.let_through, turn + 1);
    }
    set_count(&gate.let_through, INT_MAX);
    /* This one contends with queries that are running freely. */
    change_props(s, HELD_READS);
    return overlaps;
}

/* Returns the answers. */
static const asker *check_threads_agree_with_one(query_kind kind) {
    static scene s;
    static asker alone;
    scene_create(&s, 1, 0);
    alone = (asker){.world = s.world, .kind = kind};
    ask(&alone);
    trl_world_destroy(s.world);
    assert_int_equal(alone.status, TRL_OK);

    static asker together[THREADS];
    scene_create(&s, 3, 1 << 20);
    set_count(&gate.let_through, 0);
    for (int k = 0; k < THREADS; k++) {
        together[k] = (asker){.world = s.world, .kind = kind};
        assert_true(thread_start(&together[k].thread, ask, &together[k]));
    }
    int overlaps = change_during_reads(&s);
    for (int k = 0; k < THREADS; k++)
        thread_join(&together[k].thread);
    trl_world_destroy(s.world);

    assert_int_equal(overlaps, HELD_READS);
    for (int k = 0; k < THREADS; k++) {
        assert_int_equal(together[k].status, TRL_OK);
        assert_memory_equal(together[k].heights, alone.heights, sizeof alone.heights);
        for (int ray = 0; ray < RAYS; ray++) {
            assert_int_equal(together[k].hits[ray].kind, alone.hits[ray].kind);
            NEAR(together[k].hits[ray].distance, alone.hits[ray].distance, 0);
        }
    }
    return &alone;
}

static int count_hits(const asker *answers, trl_hit_kind kind) {
    int count = 0;
    for (int ray = 0; ray < RAYS; ray++)
        count += answers->hits[ray].kind == kind;
    return count;
}

TEST(heights_hold_while_edits_and_props_change) {
    check_threads_agree_with_one(HEIGHTS);
}

TEST(so_do_rays_at_the_ground) {
    const asker *answers = check_threads_agree_with_one(RAYS_AT_GROUND);
    assert_int_equal(count_hits(answers, TRL_HIT_GROUND), RAYS);
}

TEST(and_lists_of_instances) {
    assert_true(check_threads_agree_with_one(INSTANCES)->visited > 500);
}

TEST(and_rays_at_props) {
    const asker *answers = check_threads_agree_with_one(RAYS_AT_PROPS);
    assert_in_range(count_hits(answers, TRL_HIT_PROP), 1, RAYS - 1);
}

static int choose_queries(void **state) {
    (void)state;
    uint64_t random = 1;
    for (int k = 0; k < POINTS; k++) {
        places[k][0] = random_between(&random, -1100, 1100);
        places[k][1] = k * 0.44 - 1100;
    }
    for (int k = 0; k < RAYS; k++)
        rays[k] = (trl_ray){{places[k][0] / 2, k * 9, 200}, {1, 0.3, -1}, 0};
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(heights_hold_while_edits_and_props_change),
                                       cmocka_unit_test(so_do_rays_at_the_ground),
                                       cmocka_unit_test(and_lists_of_instances),
                                       cmocka_unit_test(and_rays_at_props)};
    return cmocka_run_group_tests(tests, choose_queries, NULL);
}
