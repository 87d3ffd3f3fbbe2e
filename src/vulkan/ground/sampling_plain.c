/* A chunk's relief, four samples at a time, on any processor. */
#include "vulkan/ground/sampling.h"

#include "base/four.h"

#define LANES 4
#include "vulkan/ground/sampling_floats.h"

#define REAL(x) ((real){(float)(x), (float)(x), (float)(x), (float)(x)})
#define TAKE_SAMPLES take_samples_plain

/* No number here comes near 2^31. */
FUNCTION real whole(real x) {
    signed_word toward_zero = __builtin_convertvector(x, signed_word);
    signed_word overshoots = __builtin_convertvector(toward_zero, real) > x;
    return __builtin_convertvector(toward_zero + overshoots, real);
}
FUNCTION real root(real x) {
    return four_root(x);
}
FUNCTION real lower(real a, real b) {
    return four_min(a, b);
}
FUNCTION real upper(real a, real b) {
    return four_max(a, b);
}

#include "vulkan/ground/sampling_lanes.h"
