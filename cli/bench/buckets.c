/* bench buckets: sorting a million instances into four even LODs, beside copying them. */
#include "bench/cpu.h"

#include "base/host.h"
#include "base/maths.h"
#include "base/system.h"
#include "bench/spread.h"

#include <terrella/cluster.h>

#include <stdlib.h>

#define INSTANCES 1000000
#define ROUNDS 21
#define CACHE_LINE_BYTES 64

/* Each LOD is one triangle, and serves a ring of this width around the eye. */
#define LOD_COUNT 4
#define RING_METRES 100

static const trl_lod_slice coarser_lods[LOD_COUNT - 1] = {
    {.index_offset = 3, .index_count = 3, .switch_distance = 1 * RING_METRES},
    {.index_offset = 6, .index_count = 3, .switch_distance = 2 * RING_METRES},
    {.index_offset = 9, .index_count = 3, .switch_distance = 3 * RING_METRES},
};

/* Each instance's bucket is a matter of chance, so no branch on it can be predicted. */
static void place_at_random(trl_mat4 *instances) {
    uint64_t random = 1;
    for (size_t k = 0; k < INSTANCES; k++) {
        double range = LOD_COUNT * RING_METRES * random_unit(&random);
        double angle = 360 * DEGREE * random_unit(&random);
        float x = (float)(range * cos(angle));
        float y = (float)(range * sin(angle));
        instances[k] = (trl_mat4){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {x, y, 0, 1}}};
    }
}

static void report(size_t bucket_count, double sort_ms, double copy_ms, json_t *results) {
    double ratio = sort_ms / copy_ms;
    printf("%-20s %10s %8s %10s %10s %8s\n", "buckets", "instances", "buckets", "median ms",
           "memcpy ms", "ratio");
    printf("%-20s %10d %8zu %10.2f %10.2f %8.2f\n\n", "", INSTANCES, bucket_count, sort_ms, copy_ms,
           ratio);
    /* clang-format off */
    json_t *row = json_pack("{ss si si sf sf sf}",
                            "name", "buckets",
                            "instances", INSTANCES,
                            "buckets", (int)bucket_count,
                            "median_ms", sort_ms,
                            "memcpy_ms", copy_ms,
                            "ratio", ratio);
    /* clang-format on */
    json_array_append_new(results, row);
}

static trl_status time_rounds(trl_mat4 *instances, trl_mat4 *copies, trl_lod_buckets *buckets,
                              json_t *results, trl_error *error) {
    /* Called through this, the copy cannot be optimised away. */
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    const float eye[3] = {0, 0, 0};
    trl_instanced_cluster cluster = {
        .index_count = 3,
        .instances = instances,
        .instance_count = INSTANCES,
        .lod_alternates = coarser_lods,
        .lod_alternate_count = COUNT_OF(coarser_lods),
    };
    place_at_random(instances);

    double copy_ms[ROUNDS], sort_ms[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = clock_ms();
        copy(copies, instances, INSTANCES * sizeof *instances);
        double copied = clock_ms();
        if (trl_cluster_lod_buckets(&cluster, eye, buckets) != TRL_OK)
            return FAIL_MEMORY(error);
        sort_ms[round] = clock_ms() - copied;
        copy_ms[round] = copied - start;
    }
    report(buckets->count, spread_of(sort_ms, ROUNDS).median, spread_of(copy_ms, ROUNDS).median,
           results);
    return TRL_OK;
}

trl_status bench_buckets(const command_options *options, json_t *results, trl_error *error) {
    (void)options;
    trl_mat4 *instances = aligned_block_new(CACHE_LINE_BYTES, INSTANCES * sizeof *instances);
    trl_mat4 *copies = aligned_block_new(CACHE_LINE_BYTES, INSTANCES * sizeof *copies);
    trl_lod_buckets buckets = {0};
    trl_status status = instances && copies
                            ? time_rounds(instances, copies, &buckets, results, error)
                            : FAIL_MEMORY(error);
    trl_lod_buckets_free(&buckets);
    aligned_block_free(instances);
    aligned_block_free(copies);
    return status;
}
