/* Runs the benchmarks that are named, or all of them. */
#include "bench/bench.h"

#include "base/host.h"
#include "bench/cameras.h"
#include "bench/cpu.h"
#include "bench/earthlike.h"
#include "bench/gpu.h"
#include "bench/towns.h"
#include "common/files.h"
#include "common/lens.h"
#include "common/setup.h"

/* Those of flights.c, and those below. */
#define BENCH_NAMES                                                                                \
    "descent|forest|boulders|ten-million|cull|realize|batch|wide|tele|4k|scattered|"               \
    "thumbnails|swarm|walk|embedded|movers|sweep|start|bare-vulkan|select|buckets|queries|"        \
    "lidar|town|city|clouds|bounce|lamps|descent2|descent2-bare|rainforest|canopy|"                \
    "everything|layers"

typedef struct other_bench {
    const char *name;
    trl_status (*run)(const command_options *options, json_t *results, trl_error *error);
} other_bench;

static const other_bench other_benches[] = {
    {"wide", bench_wide},
    {"tele", bench_tele},
    {"4k", bench_4k},
    {"scattered", bench_scattered},
    {"thumbnails", bench_thumbnails},
    {"swarm", bench_swarm},
    {"walk", bench_walk},
    {"embedded", bench_embedded},
    {"movers", bench_movers},
    {"sweep", bench_sweep},
    {"start", bench_start},
    {"bare-vulkan", bench_bare_vulkan},
    {"select", bench_select},
    {"buckets", bench_buckets},
    {"queries", bench_queries},
    {"layers", bench_layers},
    {"lidar", bench_lidar},
    {"town", bench_town},
    {"city", bench_city},
    {"clouds", bench_clouds},
    {"bounce", bench_bounce},
    {"lamps", bench_lamps},
};

static const bench_flight *find_flight(const char *name) {
    for (size_t k = 0; k < bench_flight_count; k++)
        if (strcmp(name, bench_flights[k].name) == 0)
            return &bench_flights[k];
    return NULL;
}

static const other_bench *find_other_bench(const char *name) {
    for (size_t k = 0; k < COUNT_OF(other_benches); k++)
        if (strcmp(name, other_benches[k].name) == 0)
            return &other_benches[k];
    return NULL;
}

static trl_status run_all(const command_options *options, json_t *results, trl_error *error) {
    for (size_t k = 0; k < bench_flight_count; k++)
        TRY(bench_on_gpu(&bench_flights[k], options, results, error));
    for (size_t k = 0; k < COUNT_OF(other_benches); k++)
        TRY(other_benches[k].run(options, results, error));
    return TRL_OK;
}

static trl_status run_named(const command_options *options, json_t *results, trl_error *error) {
    for (size_t k = 0; k < options->name_count; k++) {
        const bench_flight *flight = find_flight(options->names[k]);
        const other_bench *bench = find_other_bench(options->names[k]);
        if (flight)
            TRY(bench_on_gpu(flight, options, results, error));
        if (bench)
            TRY(bench->run(options, results, error));
    }
    return TRL_OK;
}

static bool is_named(const command_options *options, const char *bench) {
    for (size_t k = 0; k < options->name_count; k++)
        if (given_as(options->names[k], bench))
            return true;
    return false;
}

static bool will_run(const command_options *options, const char *bench) {
    return options->name_count == 0 || is_named(options, bench);
}

static trl_status check_bench_lens(const command_options *options, trl_error *error) {
    const given_flag flags[] = {
        {lens_flag(options), lens_flag(options) != NULL},
        {"--fov", is_given(options->fov)},
        {"--intrinsics", is_given(options->intrinsics[0])},
    };
    const char *flag = first_given(flags, COUNT_OF(flags));
    if (flag && (is_named(options, "wide") || is_named(options, "tele")))
        return FAIL_USAGE(error, "wide and tele have lenses of their own, so they take no %s",
                          flag);

    /* Whether given intrinsics fold inside the picture depends on its size. */
    command_options largest = will_run(options, "4k")
                                  ? options_for_4k(options)
                                  : with_size(options, BENCH_WIDTH, BENCH_HEIGHT);
    return check_lens_flags(&largest, error);
}

static trl_status check_flags(const command_options *options, trl_error *error) {
    for (size_t k = 0; k < options->name_count; k++) {
        const char *name = options->names[k];
        if (!find_flight(name) && !find_other_bench(name))
            return FAIL_USAGE(error, "there is no bench \"%s\"; they are " BENCH_NAMES, name);
    }
    if (given_as(options->quality, "exact"))
        return FAIL_USAGE(error, "--quality exact is too slow for a flight");
    TRY(check_bench_lens(options, error));
    if (options->data && (will_run(options, "boulders") || will_run(options, "select")))
        TRY(check_data_folder(options->data, error));
    return check_device_flags(options, error);
}

static trl_status run(const command_options *options, trl_error *error) {
    TRY(check_flags(options, error));
    const char *files[] = {options->output, options->json};
    TRY(check_writable(files, COUNT_OF(files), error));

    json_t *results = json_array();
    trl_status status = options->name_count > 0 ? run_named(options, results, error)
                                                : run_all(options, results, error);
    if (status == TRL_OK && options->json)
        return write_json(options->json, results, error);
    json_decref(results);
    return status;
}

const command_desc bench_command = {
    .name = "bench",
    .arguments = "[" BENCH_NAMES "]... [--json F]",
    .summary = "Time fixed scenes and flights, beside their baselines",
    .example = "terrella bench forest --json forest.json",
    .flags = FLAGS_BENCH | FLAGS_GPU | FLAGS_LENS | FLAGS_OUTPUT,
    .max_names = MAX_NAMES,
    .run = run,
};
