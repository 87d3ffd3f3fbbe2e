/* The benchmarks that need no GPU. Each is in the file of its name. It prints a table of its own,
 * and appends its rows to the `results` array. */
#ifndef CLI_BENCH_CPU_H
#define CLI_BENCH_CPU_H

#include "common/options.h"

#include <terrella/base.h>

#include <jansson.h>

trl_status bench_select(const command_options *options, json_t *results, trl_error *error);
trl_status bench_buckets(const command_options *options, json_t *results, trl_error *error);
trl_status bench_layers(const command_options *options, json_t *results, trl_error *error);
trl_status bench_queries(const command_options *options, json_t *results, trl_error *error);

#endif
