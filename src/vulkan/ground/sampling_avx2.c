/* A chunk's relief, eight samples at a time. Built with -mavx2, and only for x86-64. */
#include "vulkan/ground/sampling.h"

#include <immintrin.h>

#define LANES 8
#include "vulkan/ground/sampling_floats.h"

#define REAL(x) _mm256_set1_ps((float)(x))
#define TAKE_SAMPLES take_samples_avx2

FUNCTION real whole(real x) {
    return _mm256_floor_ps(x);
}
FUNCTION real root(real x) {
    return _mm256_sqrt_ps(x);
}
FUNCTION real lower(real a, real b) {
    return _mm256_min_ps(a, b);
}
FUNCTION real upper(real a, real b) {
    return _mm256_max_ps(a, b);
}

#include "vulkan/ground/sampling_lanes.h"
