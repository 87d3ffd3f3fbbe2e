/* The benchmarks of maps. Each prints rows, and appends them to the `results` array. */
#ifndef CLI_BENCH_TOWNS_H
#define CLI_BENCH_TOWNS_H

#include "common/options.h"

#include <terrella/base.h>

#include <jansson.h>

/* Andorra from its files, after the same ground and plants with no map. It needs --data. */
trl_status bench_town(const command_options *options, json_t *results, trl_error *error);

/* A quarter of a million invented buildings, and then a million. */
trl_status bench_city(const command_options *options, json_t *results, trl_error *error);

#endif
