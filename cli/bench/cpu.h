/* The benchmarks that need no GPU. Each prints its own table, and appends to the `results` array.
 */
#ifndef CLI_BENCH_CPU_H
#define CLI_BENCH_CPU_H

#include "common/cli.h"

#include <jansson.h>

typedef trl_status cpu_bench(const options *o, json_t *results, trl_error *error);
cpu_bench bench_select, bench_buckets, bench_queries;

/* The time that `share` of them are no longer than. Sorts them. */
double time_at_share(double *times, size_t count, double share);

#endif
