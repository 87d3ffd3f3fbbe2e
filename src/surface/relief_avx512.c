/* The relief rules, eight sites at a time. Built for AVX-512 F and VL, and only for x86-64. */
#include "surface/relief_schedule.h"

#include "surface/relief.h"

#include <immintrin.h>

typedef double real __attribute__((vector_size(64)));
typedef uint32_t word __attribute__((vector_size(32)));
#define REAL(x) _mm512_set1_pd(x)
#define LANES 8
#define RUNNER relief_run_avx512
#define CLUMP_RUNNER clump_noise_avx512

FUNCTION real whole(real x) {
    return _mm512_floor_pd(x);
}
FUNCTION real root(real x) {
    return _mm512_sqrt_pd(x);
}
FUNCTION real lower(real a, real b) {
    return _mm512_min_pd(a, b);
}
FUNCTION real upper(real a, real b) {
    return _mm512_max_pd(a, b);
}
FUNCTION real real_of(word x) {
    return _mm512_cvtepi32_pd((__m256i)x);
}
FUNCTION word word_of(real x) {
    return (word)_mm512_cvttpd_epi32(x);
}
FUNCTION bool is_zero(word x) {
    return _mm256_testz_si256((__m256i)x, (__m256i)x);
}

#include "surface/relief_lanes.h"
