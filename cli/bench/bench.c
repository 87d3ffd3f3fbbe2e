/* terrella bench: runs the benchmarks that are named, or all of them. */
#include "bench/scenes.h"

#define NAMES "descent|forest|boulders|ten-million|cull|realize|batch|select|buckets|queries"

static const struct {
    const char *name;
    cpu_bench *run;
} cpu_benches[] = {
    {"select", bench_select}, {"buckets", bench_buckets}, {"queries", bench_queries}};

#define ALL_BENCHES (bench_count + COUNT_OF(cpu_benches))

static size_t number_of(const char *name) {
    size_t k = 0;
    while (k < ALL_BENCHES &&
           strcmp(name, k < bench_count ? benches[k].name : cpu_benches[k - bench_count].name) != 0)
        k++;
    return k;
}

static trl_status run(const options *o, trl_error *error) {
    for (size_t k = 0; k < o->name_count; k++)
        if (number_of(o->names[k]) == ALL_BENCHES)
            return usage_error(error, "there is no bench \"%s\"; they are " NAMES, o->names[k]);
    TRY(check_outputs(&(output_names){.image = o->output, .stats = o->json}, error));
    json_t *results = json_array();
    trl_status status = TRL_OK;
    for (size_t k = 0; k < (o->name_count ? o->name_count : ALL_BENCHES) && status == TRL_OK; k++) {
        size_t number = o->name_count ? number_of(o->names[k]) : k;
        status = number < bench_count ? bench_flights(&benches[number], o, results, error)
                                      : cpu_benches[number - bench_count].run(o, results, error);
    }
    if (status == TRL_OK && o->json)
        return write_json(o->json, results, error);
    json_decref(results);
    return status;
}

const command bench_command = {"bench",
                               "[" NAMES "]... [--json F]",
                               "Time fixed scenes and flights, beside their baselines",
                               "terrella bench forest --json forest.json",
                               FLAGS_BENCH | FLAGS_GPU | FLAGS_LENS | FLAGS_OUTPUT,
                               MAX_NAMES,
                               run};
