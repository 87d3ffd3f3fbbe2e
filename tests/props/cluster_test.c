/* The instanced cluster's buckets and visitors. */
#include "support/check.h"

enum { COUNT = 500 };
static trl_mat4 instances[COUNT];
static const trl_lod_slice alternates[] = {
    {100, 30, 10}, {130, 12, 20}, {142, 6, 20}, {148, 3, 50}};
static const float camera[3] = {1, 2, 3};

/* Instance k carries k in m[0][0], and many lie exactly at a switch distance. */
static trl_instanced_cluster make_cluster(void) {
    uint64_t random = 1;
    for (int k = 0; k < COUNT; k++) {
        instances[k] = (trl_mat4){{{(float)k}, {0}, {0}, {1, 2, 3, 1}}};
        instances[k].m[3][k % 3] += (float)floor(random_between(&random, -70, 70));
    }
    return (trl_instanced_cluster){.index_offset = 7,
                                   .index_count = 93,
                                   .instances = instances,
                                   .instance_count = COUNT,
                                   .lod_alternates = alternates,
                                   .lod_alternate_count = 4,
                                   .origin = {1e6, 0, 0}};
}

TEST(cullable_means_a_finite_box) {
    assert_int_equal(sizeof(trl_material_uniforms), 96);
    assert_memory_equal(trl_material_default()._spare, (uint32_t[10]){0}, 40);
    assert_true(trl_cluster_cullable(&(trl_instanced_cluster){.local_bb_min = {NAN}}));
    for (int k = 0; k < 18; k++) {
        trl_instanced_cluster c = {0};
        (k % 6 < 3 ? c.cluster_bb_min : c.cluster_bb_max)[k % 3] =
            (float[]){NAN, INFINITY, -INFINITY}[k / 6];
        assert_false(trl_cluster_cullable(&c));
    }
}

TEST(buckets_are_copies_in_lod_and_input_order) {
    trl_instanced_cluster c = make_cluster();
    trl_lod_buckets out = {0};
    assert_int_equal(trl_cluster_lod_buckets(&c, camera, &out), TRL_OK);
    const struct {
        size_t offset, count;
        double from, to;
    } wanted[] = {{7, 93, 0, 10}, {100, 30, 10, 20}, {142, 6, 20, 50}, {148, 3, 50, 1e9}};
    assert_int_equal(out.count, 4);
    for (int b = 0; b < 4; b++) {
        assert_int_equal(out.buckets[b].index_offset, wanted[b].offset);
        assert_int_equal(out.buckets[b].index_count, wanted[b].count);
        size_t next = 0;
        for (int k = 0; k < COUNT; k++) {
            double d = distance(vector_of_floats(instances[k].m[3]), vector_of_floats(camera));
            if (d >= wanted[b].from && d < wanted[b].to)
                assert_memory_equal(&out.buckets[b].instances[next++], &instances[k],
                                    sizeof(trl_mat4));
        }
        assert_int_equal(out.buckets[b].instance_count, next);
    }
    const void *storage = out.storage;
    c.lod_alternate_count = 0;
    assert_int_equal(trl_cluster_lod_buckets(&c, camera, &out), TRL_OK);
    assert_ptr_equal(out.storage, storage);
    memset(instances, 0, sizeof instances);
    assert_true(out.count == 1 && out.buckets[0].instance_count == COUNT);
    NEAR(out.buckets[0].instances[9].m[0][0], 9, 0);
    c.instance_count = 0;
    assert_int_equal(trl_cluster_lod_buckets(&c, camera, &out), TRL_OK);
    assert_int_equal(out.count, 0);
    trl_lod_buckets_free(&out);
    assert_memory_equal(&out, &(trl_lod_buckets){0}, sizeof out);
    trl_lod_buckets_free(NULL);
}

/* With `misleading`, the instances that a sample looks at are all near, and the others are not. */
static void sort_many(bool misleading) {
    enum { MANY = 50000 };
    static trl_mat4 many[MANY];
    uint64_t random = 2;
    for (size_t k = 0; k < MANY; k++)
        many[k] = (trl_mat4){
            {{(float)k}, {0}, {0}, {1 + (float)floor(random_between(&random, 0, 70)), 2, 3, 1}}};
    for (uint64_t k = 0; misleading && k < 4096; k++)
        many[hash64(k) % MANY].m[3][0] = 1;
    trl_instanced_cluster c = make_cluster();
    c.instances = many, c.instance_count = MANY;
    trl_lod_buckets out = {0};
    assert_int_equal(trl_cluster_lod_buckets(&c, camera, &out), TRL_OK);
    assert_int_equal(out.count, 4);
    size_t next[4] = {0};
    for (size_t k = 0; k < MANY; k++) {
        float range = many[k].m[3][0] - 1;
        int b = (range >= 10) + (range >= 20) + (range >= 50);
        assert_true(next[b] < out.buckets[b].instance_count);
        assert_memory_equal(&out.buckets[b].instances[next[b]++], &many[k], sizeof(trl_mat4));
    }
    for (int b = 0; b < 4; b++)
        assert_int_equal(out.buckets[b].instance_count, next[b]);
    trl_lod_buckets_free(&out);
}

TEST(a_large_cluster_is_sorted_alike_however_its_buckets_are_guessed) {
    sort_many(false);
    sort_many(true);
}

typedef struct tally {
    size_t calls, instances, stop_at;
    const trl_mat4 *last;
} tally;

static void note(void *user, size_t offset, size_t count, const trl_mat4 *given,
                 size_t given_count) {
    (void)offset, (void)count;
    tally *t = user;
    t->calls++, t->instances += given_count, t->last = given;
}

static int try_note(void *user, size_t offset, size_t count, const trl_mat4 *given,
                    size_t given_count) {
    note(user, offset, count, given, given_count);
    return ((tally *)user)->calls == ((tally *)user)->stop_at ? 42 : 0;
}

TEST(visitors_stop_reuse_and_hand_over) {
    trl_instanced_cluster c = make_cluster();
    trl_lod_buckets scratch = {0};
    tally t = {.stop_at = 2};
    assert_int_equal(trl_cluster_try_for_each_lod_bucket(&c, camera, NULL, try_note, &t), 42);
    assert_int_equal(t.calls, 2);
    t = (tally){0};
    assert_int_equal(trl_cluster_for_each_lod_bucket(&c, camera, &scratch, note, &t), TRL_OK);
    assert_true(t.calls == 4 && t.instances == COUNT);
    const void *storage = scratch.storage;
    assert_int_equal(
        trl_cluster_try_for_each_lod_bucket(&c, (float[]){500, 0, 0}, &scratch, try_note, &t), 0);
    assert_true(t.calls == 5 && storage && scratch.storage == storage);
    trl_lod_buckets_free(&scratch);

    c.lod_alternate_count = 0;
    assert_int_equal(trl_cluster_for_each_lod_bucket(&c, camera, &scratch, note, &t), TRL_OK);
    assert_true(t.calls == 6 && t.last == instances && !scratch.storage);
    c.instance_count = 0;
    assert_int_equal(trl_cluster_for_each_lod_bucket(&c, camera, NULL, note, &t), TRL_OK);
    assert_int_equal(t.calls, 6);
}

TEST(distances_that_descend_or_are_nan_are_refused) {
    trl_instanced_cluster c = make_cluster();
    trl_lod_buckets out = {0};
    for (int k = 0; k < 2; k++) {
        const trl_lod_slice bad[] = {{0, 3, 10}, {3, 3, k ? NAN : 5}};
        c.lod_alternates = bad, c.lod_alternate_count = 2;
        assert_int_equal(trl_cluster_lod_buckets(&c, camera, &out), TRL_ERROR_ARGUMENT);
        assert_int_equal(
            trl_cluster_try_for_each_lod_bucket(&c, camera, NULL, try_note, &(tally){0}),
            TRL_ERROR_ARGUMENT);
    }
    trl_lod_buckets_free(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cullable_means_a_finite_box),
        cmocka_unit_test(buckets_are_copies_in_lod_and_input_order),
        cmocka_unit_test(a_large_cluster_is_sorted_alike_however_its_buckets_are_guessed),
        cmocka_unit_test(visitors_stop_reuse_and_hand_over),
        cmocka_unit_test(distances_that_descend_or_are_nan_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
