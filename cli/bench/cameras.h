/* The benchmarks of lenses and of a large picture, all on earthlike as users get it. Each prints
 * rows of the GPU's table, and appends them to the `results` array. */
#ifndef CLI_BENCH_CAMERAS_H
#define CLI_BENCH_CAMERAS_H

#include "common/options.h"

#include <terrella/base.h>

#include <jansson.h>

/* These two fly each of their lenses after a baseline of 45 degrees, and pass over the options'
 * own lens. */
trl_status bench_wide(const command_options *options, json_t *results, trl_error *error);
trl_status bench_tele(const command_options *options, json_t *results, trl_error *error);

trl_status bench_4k(const command_options *options, json_t *results, trl_error *error);

/* The options, with the size that bench_4k draws at. */
command_options options_for_4k(const command_options *given);

#endif
