/* terrella bench: fixed work, timed. docs/performance.md has the figures. */
#ifndef CLI_BENCH_BENCH_H
#define CLI_BENCH_BENCH_H

#include "common/command.h"

extern const command_desc bench_command;

#endif
