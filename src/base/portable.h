/* Powers that have the same bits on every machine, which libm's do not. They are true to 1e-13. */
#ifndef BASE_PORTABLE_H
#define BASE_PORTABLE_H

#include "base/maths.h"

#define LN_2 0.69314718055994530942

/* `x` is within 700 of 0. */
static inline double portable_exp(double x) {
    double halvings = floor(x / LN_2 + 0.5);
    double rest = x - halvings * LN_2;
    double sum = 1;
    for (int k = 12; k > 0; k--)
        sum = 1 + sum * rest / k;
    return ldexp(sum, (int)halvings);
}

/* `x` is above 0. */
static inline double portable_log(double x) {
    int halvings = ilogb(x * 1.4142);
    double rest = ldexp(x, -halvings);
    double ratio = (rest - 1) / (rest + 1);
    double sum = 0;
    for (int k = 19; k > 0; k -= 2)
        sum = sum * ratio * ratio + 1.0 / k;
    return 2 * ratio * sum + halvings * LN_2;
}

static inline double portable_power(double x, double exponent) {
    return portable_exp(exponent * portable_log(x));
}

#endif
