/* Runs the benchmarks that are named, or all of them. */
#include "bench/bench.h"

#include "base/host.h"
#include "bench/cpu.h"
#include "bench/gpu.h"
#include "common/files.h"
#include "common/lens.h"
#include "common/setup.h"

/* Those of flights.c, and those below. */
#define BENCH_NAMES "descent|forest|boulders|ten-million|cull|realize|batch|select|buckets|queries"

typedef struct cpu_bench {
    const char *name;
    trl_status (*run)(const command_options *options, json_t *results, trl_error *error);
} cpu_bench;

static const cpu_bench cpu_benches[] = {
    {"select", bench_select},
    {"buckets", bench_buckets},
    {"queries", bench_queries},
};

static const bench_flight *find_flight(const char *name) {
    for (size_t k = 0; k < bench_flight_count; k++)
        if (strcmp(name, bench_flights[k].name) == 0)
            return &bench_flights[k];
    return NULL;
}

static const cpu_bench *find_cpu_bench(const char *name) {
    for (size_t k = 0; k < COUNT_OF(cpu_benches); k++)
        if (strcmp(name, cpu_benches[k].name) == 0)
            return &cpu_benches[k];
    return NULL;
}

static trl_status run_all(const command_options *options, json_t *results, trl_error *error) {
    for (size_t k = 0; k < bench_flight_count; k++)
        TRY(bench_on_gpu(&bench_flights[k], options, results, error));
    for (size_t k = 0; k < COUNT_OF(cpu_benches); k++)
        TRY(cpu_benches[k].run(options, results, error));
    return TRL_OK;
}

static trl_status run_named(const command_options *options, json_t *results, trl_error *error) {
    for (size_t k = 0; k < options->name_count; k++) {
        const bench_flight *flight = find_flight(options->names[k]);
        const cpu_bench *bench = find_cpu_bench(options->names[k]);
        if (flight)
            TRY(bench_on_gpu(flight, options, results, error));
        if (bench)
            TRY(bench->run(options, results, error));
    }
    return TRL_OK;
}

static trl_status run(const command_options *options, trl_error *error) {
    for (size_t k = 0; k < options->name_count; k++) {
        const char *name = options->names[k];
        if (!find_flight(name) && !find_cpu_bench(name))
            return FAIL_USAGE(error, "there is no bench \"%s\"; they are " BENCH_NAMES, name);
    }
    command_options sized = flight_options(&bench_flights[0], options);
    TRY(check_lens_flags(&sized, error));
    TRY(check_device_flags(options, error));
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
