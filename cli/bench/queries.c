/* bench queries: batched heights and scatter filling, by instruction set and by threads. */
#include "bench/cpu.h"

#include <sched.h>

#define PLACES 200000
#define ROUNDS 5
#define SCATTER_REACH 2500.0

static const double middle[2] = {40, 20};

typedef struct variant {
    bool scalar;
    uint32_t threads;
} variant;

/* A job says how many things it made, and sums their bits. */
typedef struct outcome {
    double seconds;
    uint64_t count, hash;
} outcome;

static void add_bits(outcome *o, const void *from, size_t size) {
    for (size_t k = 0; k < size; k += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)from + k, sizeof word);
        o->hash = (o->hash << 5 | o->hash >> 59) * 0x9e3779b97f4a7c15u + word;
    }
}

static trl_status ask_heights(trl_world *world, outcome *o, trl_error *error) {
    static double at[PLACES][2], heights[PLACES];
    unsigned short random[3] = {1, 2, 3};
    for (size_t k = 0; k < PLACES; k++)
        at[k][0] = 160 * erand48(random) - 80, at[k][1] = 360 * erand48(random) - 180;
    double start = seconds_now();
    TRY(trl_world_heights(world, PLACES, (const double(*)[2])at, heights, error));
    *o = (outcome){seconds_now() - start, PLACES, 0};
    add_bits(o, heights, sizeof heights);
    return TRL_OK;
}

/* A new view fills every cell in range. Its image is so small that the ground costs little. */
static trl_status fill_view(const trl_world *world, trl_view *view, outcome *o, trl_error *error) {
    trl_frame frame = {.struct_size = sizeof frame, .cull = TRL_CULL_NONE, .settle = true};
    const trl_plan *plan;
    double ground;
    TRY(trl_world_heights(world, 1, &middle, &ground, error));
    trl_camera_lens(&frame.camera, 4, 4, 45);
    trl_camera_place(&frame.camera, trl_world_body(world), middle, ground + 30, 0, 0, 0);
    double start = seconds_now();
    do
        TRY(trl_view_update(view, &frame, &plan, error));
    while (!plan->settled);
    *o = (outcome){seconds_now() - start, plan->instances_resident, 0};
    for (const trl_plan_cluster *c = plan->clusters; c < plan->clusters + plan->cluster_count; c++)
        add_bits(o, c->cluster.instances, c->cluster.instance_count * sizeof(trl_mat4));
    return TRL_OK;
}

static trl_status fill_scatter(trl_world *world, outcome *o, trl_error *error) {
    trl_view *view;
    TRY(trl_view_create(world, NULL, &view, error));
    trl_status status = fill_view(world, view, o, error);
    trl_view_destroy(view);
    return status;
}

static trl_status open_world(variant v, trl_world **world, trl_error *error) {
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .body = {TRL_EARTH_RADIUS, 0},
                           .relief = TRL_RELIEF_EARTHLIKE,
                           .seed = 1,
                           .threads = v.threads,
                           .scalar = v.scalar};
    trl_builtin_desc rock = {.struct_size = sizeof rock, .name = "rock", .lod_levels = 1};
    trl_model model;
    trl_scatter_desc rule = {.struct_size = sizeof rule,
                             .models = &model,
                             .model_count = 1,
                             .per_km2 = 12000,
                             .scale = {0.7, 1.3},
                             .cull_distance = SCATTER_REACH};
    TRY(trl_world_create(&desc, world, error));
    TRY(trl_world_add_builtin_model(*world, &rock, &model, error));
    return trl_world_add_scatter(*world, &rule, NULL, error);
}

static const variant variants[] = {{true, 1}, {false, 1}, {false, 2}, {false, 16}};
enum { VARIANTS = COUNT_OF(variants) };

static const char *path_name(variant v) {
#ifdef __x86_64__
    if (!v.scalar && __builtin_cpu_supports("avx2"))
        return "avx2";
#endif
    (void)v;
    return "scalar";
}

/* The variants take turns, so that a slow spell of the machine falls on all alike. */
static trl_status compare(const char *name, trl_status (*work)(trl_world *, outcome *, trl_error *),
                          trl_world *const *worlds, json_t *results, trl_error *error) {
    double times[VARIANTS][ROUNDS], rates[VARIANTS];
    outcome last[VARIANTS];
    for (int round = 0; round < ROUNDS; round++)
        for (int k = 0; k < VARIANTS; k++) {
            TRY(work(worlds[k], &last[k], error));
            times[k][round] = last[k].seconds;
        }
    cpu_set_t usable;
    int processors = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
    for (int k = 0; k < VARIANTS; k++) {
        rates[k] = (double)last[k].count / time_at_share(times[k], ROUNDS, 0);
        /* One thread is held against the scalar path, and more threads against one. */
        double gain = rates[k] / rates[k > 1];
        bool same = last[k].hash == last[0].hash && last[k].count == last[0].count;
        printf("%-20s %-8s %8u %10.2f %8.2f %10s\n", name, path_name(variants[k]),
               variants[k].threads, rates[k] / 1e6, gain, same ? "yes" : "NO");
        json_array_append_new(
            results, json_pack("{ss ss ss si si sI sf sf sb}", "name", "queries", "work", name,
                               "path", path_name(variants[k]), "threads", (int)variants[k].threads,
                               "processors", processors, "count", (json_int_t)last[k].count,
                               "per_second", rates[k], "gain", gain, "same_bits", same));
    }
    return TRL_OK;
}

trl_status bench_queries(const options *o, json_t *results, trl_error *error) {
    (void)o;
    trl_world *worlds[VARIANTS] = {0};
    trl_status status = TRL_OK;
    for (int k = 0; k < VARIANTS && status == TRL_OK; k++)
        status = open_world(variants[k], &worlds[k], error);
    printf("%-20s %-8s %8s %10s %8s %10s\n", "queries", "path", "threads", "million/s", "gain",
           "same bits");
    if (status == TRL_OK)
        status = compare("heights", ask_heights, worlds, results, error);
    if (status == TRL_OK)
        status = compare("scatter", fill_scatter, worlds, results, error);
    printf(
        "    best of %d; the gain of one thread is over the scalar path, and of more, over one\n\n",
        ROUNDS);
    for (int k = 0; k < VARIANTS; k++)
        trl_world_destroy(worlds[k]);
    return status;
}
