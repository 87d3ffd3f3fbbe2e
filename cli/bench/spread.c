#include "bench/spread.h"

#include "base/host.h"

static int compare_times(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

static double quantile(const double *sorted, size_t count, double share) {
    return sorted[(size_t)((double)(count - 1) * share)];
}

time_spread spread_of(double *times, size_t count) {
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += times[k];
    sort(times, count, sizeof *times, compare_times);
    return (time_spread){
        .best = times[0],
        .median = quantile(times, count, 0.5),
        .p99 = quantile(times, count, 0.99),
        .worst = times[count - 1],
        .mean = sum / (double)count,
    };
}
