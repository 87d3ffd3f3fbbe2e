/* bench buckets: sorting a million instances into four even LODs, beside copying them. */
#include "bench/cpu.h"

#define INSTANCES 1000000
#define ROUNDS 21

/* Each instance's bucket is a matter of chance, so no branch on it can be predicted. */
static void strew_evenly(trl_mat4 *instances) {
    unsigned short random[3] = {1, 2, 3};
    for (size_t k = 0; k < INSTANCES; k++) {
        double range = 400 * erand48(random), angle = 360 * DEGREE * erand48(random);
        instances[k] =
            (trl_mat4){{{1, 0, 0, 0},
                        {0, 1, 0, 0},
                        {0, 0, 1, 0},
                        {(float)(range * cos(angle)), (float)(range * sin(angle)), 0, 1}}};
    }
}

static trl_status compare(trl_mat4 *instances, trl_mat4 *copies, trl_lod_buckets *buckets,
                          json_t *results, trl_error *error) {
    static const trl_lod_slice alternates[] = {{3, 3, 100}, {6, 3, 200}, {9, 3, 300}};
    /* Called through this, the copy cannot be optimised away. */
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    trl_instanced_cluster cluster = {.index_count = 3,
                                     .instances = instances,
                                     .instance_count = INSTANCES,
                                     .lod_alternates = alternates,
                                     .lod_alternate_count = COUNT_OF(alternates)};
    double copying[ROUNDS], sorting[ROUNDS];
    strew_evenly(instances);
    for (int round = 0; round < ROUNDS; round++) {
        double start = seconds_now();
        copy(copies, instances, INSTANCES * sizeof *instances);
        double copied = seconds_now();
        if (trl_cluster_lod_buckets(&cluster, (float[3]){0}, buckets) != TRL_OK)
            return out_of_memory(error);
        sorting[round] = (seconds_now() - copied) * 1000, copying[round] = (copied - start) * 1000;
    }
    double sorted = time_at_share(sorting, ROUNDS, 0.5),
           copied = time_at_share(copying, ROUNDS, 0.5);
    printf("%-20s %10s %8s %10s %10s %8s\n", "buckets", "instances", "buckets", "median ms",
           "memcpy ms", "ratio");
    printf("%-20s %10d %8zu %10.2f %10.2f %8.2f\n\n", "", INSTANCES, buckets->count, sorted, copied,
           sorted / copied);
    json_array_append_new(results,
                          json_pack("{ss si si sf sf sf}", "name", "buckets", "instances",
                                    INSTANCES, "buckets", (int)buckets->count, "median_ms", sorted,
                                    "memcpy_ms", copied, "ratio", sorted / copied));
    return TRL_OK;
}

trl_status bench_buckets(const options *o, json_t *results, trl_error *error) {
    (void)o;
    trl_mat4 *instances = aligned_alloc(64, INSTANCES * sizeof *instances),
             *copies = aligned_alloc(64, INSTANCES * sizeof *copies);
    trl_lod_buckets buckets = {0};
    trl_status status = instances && copies ? compare(instances, copies, &buckets, results, error)
                                            : out_of_memory(error);
    trl_lod_buckets_free(&buckets);
    free(instances), free(copies);
    return status;
}
