/* How a set of times is spread. */
#ifndef CLI_BENCH_SPREAD_H
#define CLI_BENCH_SPREAD_H

#include <stddef.h>

/* All but the mean are times of the set: where one falls between two, it is the shorter. */
typedef struct time_spread {
    double best, median, p99, worst, mean;
} time_spread;

/* Sorts the times. There must be at least one. */
time_spread spread_of(double *times, size_t count);

#endif
