/* Timing a flight on the GPU. */
#ifndef CLI_BENCH_GPU_H
#define CLI_BENCH_GPU_H

#include "bench/flights.h"
#include "common/options.h"

#include <jansson.h>

/* A software driver takes seconds a frame, so unless --frames is given, a run is cut short. */
#define BENCH_MOST_MS 20000
#define BENCH_FRAMES_IN_FLIGHT 2

/* The options, with this size unless they give one. */
command_options with_size(const command_options *given, uint32_t width, uint32_t height);

/* Flies it with a renderer of its own, prints a row, and appends that to the `results` array. The
 * options have a size. */
trl_status fly_once(const bench_flight *flight, const bench_scene *scene,
                    const command_options *options, json_t *results, trl_error *error);

/* Flies it, and then its baseline, unless the flags chose how to draw. Prints a row for each, and
 * appends them to the `results` array. */
trl_status bench_on_gpu(const bench_flight *flight, const command_options *options, json_t *results,
                        trl_error *error);

/* Flies the baseline and then the flight, and prints the ratios between them too. */
trl_status bench_beside(const bench_flight *flight, const bench_flight *baseline,
                        const command_options *options, json_t *results, trl_error *error);

#endif
