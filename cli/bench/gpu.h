/* Timing a flight on the GPU. */
#ifndef CLI_BENCH_GPU_H
#define CLI_BENCH_GPU_H

#include "bench/flights.h"
#include "common/options.h"

#include <jansson.h>

/* The options, with the flight's own size unless they give one. */
command_options flight_options(const bench_flight *flight, const command_options *given);

/* Flies it, and then its baseline, unless the flags chose how to draw. Prints a row for each, and
 * appends them to the `results` array. */
trl_status bench_on_gpu(const bench_flight *flight, const command_options *options, json_t *results,
                        trl_error *error);

#endif
