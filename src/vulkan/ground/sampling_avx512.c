/* A chunk's relief, sixteen samples at a time. Built for AVX-512 F and VL, and only for x86-64. */
#include "vulkan/ground/sampling.h"

#include <immintrin.h>

#define LANES 16
#include "vulkan/ground/sampling_floats.h"

#define REAL(x) _mm512_set1_ps((float)(x))
#define TAKE_SAMPLES take_samples_avx512

FUNCTION real whole(real x) {
    return _mm512_floor_ps(x);
}
FUNCTION real root(real x) {
    return _mm512_sqrt_ps(x);
}
FUNCTION real lower(real a, real b) {
    return _mm512_min_ps(a, b);
}
FUNCTION real upper(real a, real b) {
    return _mm512_max_ps(a, b);
}

#include "vulkan/ground/sampling_lanes.h"
