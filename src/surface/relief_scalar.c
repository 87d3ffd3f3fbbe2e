/* The relief rules, one site at a time. */
#include "surface/relief_schedule.h"

#include "surface/relief.h"

typedef double real;
typedef uint32_t word;
#define REAL(x) (x)
#define LANES 1
#define RUNNER relief_run_scalar
#define CLUMP_RUNNER clump_noise_scalar

FUNCTION real whole(real x) {
    return floor(x);
}
FUNCTION real root(real x) {
    return sqrt(x);
}
FUNCTION real lower(real a, real b) {
    return lesser(a, b);
}
FUNCTION real upper(real a, real b) {
    return greater(a, b);
}
FUNCTION real real_of(word x) {
    return (int32_t)x;
}
FUNCTION word word_of(real x) {
    return (word)(int64_t)x;
}
FUNCTION bool is_zero(word x) {
    return x == 0;
}

#include "surface/relief_lanes.h"
