/* bench queries: batched heights and scatter filling, by instruction set and by threads. */
#include "bench/cpu.h"

#include "base/host.h"
#include "base/lanes.h"
#include "base/maths.h"
#include "base/system.h"
#include "bench/spread.h"

#include <terrella/terrella.h>

#include <stdlib.h>

#define ROUNDS 5

#define PLACES 200000
#define MAX_LATITUDE 80

#define SCATTER_PER_KM2 12000
#define SCATTER_REACH_METRES 2500.0
#define CAMERA_ABOVE_METRES 30
#define FOV_DEGREES 45
/* So small that the ground costs little. */
#define IMAGE_SIDE 4

typedef struct world_variant {
    bool scalar; /* no vector instructions */
    uint32_t threads;
} world_variant;

enum { SCALAR_VARIANT, ONE_THREAD_VARIANT };

static const world_variant variants[] = {
    [SCALAR_VARIANT] = {.scalar = true, .threads = 1},
    [ONE_THREAD_VARIANT] = {.threads = 1},
    {.threads = 2},
    {.threads = 16},
};

#define VARIANT_COUNT COUNT_OF(variants)

typedef struct work_result {
    double ms;
    uint64_t count; /* of the things that it made */
    uint64_t hash;  /* of their bits, which must be the same in every variant */
} work_result;

typedef trl_status timed_work(trl_world *world, work_result *result, trl_error *error);

/* `size` is a multiple of 8 bytes. */
static void hash_bytes(work_result *result, const void *bytes, size_t size) {
    for (size_t offset = 0; offset < size; offset += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)bytes + offset, sizeof word);
        result->hash = hash_pair(result->hash, word);
    }
}

static trl_status time_heights(trl_world *world, work_result *result, trl_error *error) {
    static double at[PLACES][2];
    static double heights[PLACES];
    uint64_t random = 1;
    for (size_t k = 0; k < PLACES; k++) {
        at[k][0] = 2 * MAX_LATITUDE * random_unit(&random) - MAX_LATITUDE;
        at[k][1] = 360 * random_unit(&random) - 180;
    }
    double start = clock_ms();
    TRY(trl_world_heights(world, PLACES, (const double(*)[2])at, heights, error));
    *result = (work_result){.ms = clock_ms() - start, .count = PLACES};
    hash_bytes(result, heights, sizeof heights);
    return TRL_OK;
}

/* A new view fills every cell of scatter in range. */
static trl_status time_first_plan(trl_world *world, trl_view *view, work_result *result,
                                  trl_error *error) {
    static const double at[2] = {40, 20};
    double ground;
    TRY(trl_world_heights(world, 1, &at, &ground, error));
    trl_frame frame = {.struct_size = sizeof frame, .cull = TRL_CULL_NONE, .settle = true};
    trl_camera_lens(&frame.camera, IMAGE_SIDE, IMAGE_SIDE, FOV_DEGREES);
    trl_camera_place(&frame.camera, trl_world_body(world), at, ground + CAMERA_ABOVE_METRES, 0, 0,
                     0);

    const trl_plan *plan;
    double start = clock_ms();
    do {
        TRY(trl_view_update(view, &frame, &plan, error));
    } while (!plan->settled);
    *result = (work_result){.ms = clock_ms() - start, .count = plan->instances_resident};

    for (size_t k = 0; k < plan->cluster_count; k++) {
        const trl_instanced_cluster *cluster = &plan->clusters[k].cluster;
        hash_bytes(result, cluster->instances, cluster->instance_count * sizeof(trl_mat4));
    }
    return TRL_OK;
}

static trl_status time_scatter(trl_world *world, work_result *result, trl_error *error) {
    trl_view *view;
    TRY(trl_view_create(world, NULL, &view, error));
    trl_status status = time_first_plan(world, view, result, error);
    trl_view_destroy(view);
    return status;
}

static trl_status make_rocky_world(world_variant variant, trl_world **world, trl_error *error) {
    trl_world_desc desc = {
        .struct_size = sizeof desc,
        .body = {.radius = TRL_EARTH_RADIUS},
        .relief = TRL_RELIEF_EARTHLIKE,
        .seed = 1,
        .threads = variant.threads,
        .scalar = variant.scalar,
    };
    TRY(trl_world_create(&desc, world, error));

    trl_builtin_desc rock = {.struct_size = sizeof rock, .name = "rock", .lod_levels = 1};
    trl_model model;
    TRY(trl_world_add_builtin_model(*world, &rock, &model, error));
    trl_scatter_desc scatter = {
        .struct_size = sizeof scatter,
        .models = &model,
        .model_count = 1,
        .per_km2 = SCATTER_PER_KM2,
        .scale = {0.7, 1.3},
        .cull_distance = SCATTER_REACH_METRES,
    };
    return trl_world_add_scatter(*world, &scatter, NULL, error);
}

static const char *vector_path(void) {
    uint32_t lanes = processor_lanes();
    return lanes == 8 ? "avx512" : lanes == 4 ? "avx2" : "scalar";
}

static double per_second(const work_result *result) {
    return (double)result->count / (result->ms / 1000);
}

/* `best` has a result for each variant, with the time of its fastest round. */
static void report_variant(const char *work_name, const work_result *best, size_t index,
                           json_t *results) {
    world_variant variant = variants[index];
    const work_result *result = &best[index];
    const char *path = variant.scalar ? "scalar" : vector_path();
    /* One thread is held against the scalar path, and more threads against one. */
    const work_result *baseline = &best[variant.threads > 1 ? ONE_THREAD_VARIANT : SCALAR_VARIANT];
    double gain = per_second(result) / per_second(baseline);
    const work_result *scalar = &best[SCALAR_VARIANT];
    bool same_bits = result->hash == scalar->hash && result->count == scalar->count;

    printf("%-20s %-8s %8u %10.2f %8.2f %10s\n", work_name, path, variant.threads,
           per_second(result) / 1e6, gain, same_bits ? "yes" : "NO");
    /* clang-format off */
    json_t *row = json_pack("{ss ss ss si si sI sf sf sb}",
                            "name", "queries",
                            "work", work_name,
                            "path", path,
                            "threads", (int)variant.threads,
                            "processors", (int)processor_count(),
                            "count", (json_int_t)result->count,
                            "per_second", per_second(result),
                            "gain", gain,
                            "same_bits", same_bits);
    /* clang-format on */
    json_array_append_new(results, row);
}

/* The variants take turns, so that a slow spell of the machine falls on all alike. */
static trl_status compare_variants(const char *work_name, timed_work *work,
                                   trl_world *const *worlds, json_t *results, trl_error *error) {
    work_result best[VARIANT_COUNT];
    double times[VARIANT_COUNT][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t k = 0; k < VARIANT_COUNT; k++) {
            TRY(work(worlds[k], &best[k], error));
            times[k][round] = best[k].ms;
        }
    }
    for (size_t k = 0; k < VARIANT_COUNT; k++)
        best[k].ms = spread_of(times[k], ROUNDS).best;
    for (size_t k = 0; k < VARIANT_COUNT; k++)
        report_variant(work_name, best, k, results);
    return TRL_OK;
}

/* It makes a world for each variant, which the caller destroys. */
static trl_status run_in_worlds(trl_world **worlds, json_t *results, trl_error *error) {
    for (size_t k = 0; k < VARIANT_COUNT; k++)
        TRY(make_rocky_world(variants[k], &worlds[k], error));
    printf("%-20s %-8s %8s %10s %8s %10s\n", "queries", "path", "threads", "million/s", "gain",
           "same bits");
    TRY(compare_variants("heights", time_heights, worlds, results, error));
    TRY(compare_variants("scatter", time_scatter, worlds, results, error));
    printf("    best of %d; the gain of one thread is over the scalar path, "
           "and of more, over one\n\n",
           ROUNDS);
    return TRL_OK;
}

trl_status bench_queries(const command_options *options, json_t *results, trl_error *error) {
    (void)options;
    trl_world *worlds[VARIANT_COUNT] = {0};
    trl_status status = run_in_worlds(worlds, results, error);
    for (size_t k = 0; k < VARIANT_COUNT; k++)
        trl_world_destroy(worlds[k]);
    return status;
}
