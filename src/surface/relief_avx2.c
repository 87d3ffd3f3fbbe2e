/* The relief rules, four sites at a time. Built with -mavx2, and only for x86-64. */
#include "surface/relief_schedule.h"

#include "surface/relief.h"

#include <immintrin.h>

typedef double real __attribute__((vector_size(32)));
typedef uint32_t word __attribute__((vector_size(16)));
#define REAL(x) _mm256_set1_pd(x)
#define LANES 4
#define RUNNER relief_run_avx2
#define CLUMP_RUNNER clump_noise_avx2

FUNCTION real whole(real x) {
    return _mm256_floor_pd(x);
}
FUNCTION real root(real x) {
    return _mm256_sqrt_pd(x);
}
FUNCTION real lower(real a, real b) {
    return _mm256_min_pd(a, b);
}
FUNCTION real upper(real a, real b) {
    return _mm256_max_pd(a, b);
}
FUNCTION real real_of(word x) {
    return _mm256_cvtepi32_pd((__m128i)x);
}
FUNCTION word word_of(real x) {
    return (word)_mm256_cvttpd_epi32(x);
}
FUNCTION bool is_zero(word x) {
    return _mm_testz_si128((__m128i)x, (__m128i)x);
}

#include "surface/relief_lanes.h"
