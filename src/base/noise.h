/* Draws from the laws that a sensor's noise follows. `state` is as for random_unit. */
#ifndef BASE_NOISE_H
#define BASE_NOISE_H

#include "base/maths.h"

/* With a mean of 0 and a standard deviation of 1 (Box and Muller, 1958). */
static inline double random_normal(uint64_t *state) {
    double radius = sqrt(-2 * log(1 - random_unit(state)));
    return radius * cos(2 * PI * random_unit(state));
}

/* Past this mean, a rounded normal draw is as good. */
#define POISSON_EXACT_MEAN 64

static inline double random_poisson(uint64_t *state, double mean) {
    if (mean > POISSON_EXACT_MEAN)
        return greater(0, round(mean + sqrt(mean) * random_normal(state)));
    double left = random_unit(state);
    double chance = exp(-mean);
    int count = 0;
    while (left > chance && chance > 0) {
        left -= chance;
        count++;
        chance *= mean / count;
    }
    return count;
}

#endif
