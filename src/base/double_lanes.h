/* Doubles in lanes, for rules that are written once for C and GLSL. The includer defines LANES as
 * 1, 4 or 8, and is built for AVX2 or AVX-512 in the last two cases. All three give the same bits.
 */
#ifndef BASE_DOUBLE_LANES_H
#define BASE_DOUBLE_LANES_H

#include "base/maths.h"
#include "base/shared.h"

#include <string.h>

typedef double lane_number;

#if LANES == 1
typedef double real;
typedef uint32_t word;
#define REAL(x) (x)
#define whole floor
#define root sqrt
#define lower lesser
#define upper greater

FUNCTION real real_of(word x) {
    return (int32_t)x;
}
FUNCTION word word_of(real x) {
    return (word)(int64_t)x;
}
FUNCTION bool is_zero(word x) {
    return x == 0;
}
FUNCTION unsigned lanes_above_zero(real x) {
    return x > 0;
}
#else
#include <immintrin.h>

typedef double real __attribute__((vector_size(8 * LANES)));
typedef uint32_t word __attribute__((vector_size(4 * LANES)));
#if LANES == 8
#define INTRINSIC(name) _mm512_##name
typedef __m256i packed_words;
#else
#define INTRINSIC(name) _mm256_##name
typedef __m128i packed_words;
#endif
#define REAL(x) INTRINSIC(set1_pd)(x)

FUNCTION real whole(real x) {
    return INTRINSIC(floor_pd)(x);
}
FUNCTION real root(real x) {
    return INTRINSIC(sqrt_pd)(x);
}
FUNCTION real lower(real a, real b) {
    return INTRINSIC(min_pd)(a, b);
}
FUNCTION real upper(real a, real b) {
    return INTRINSIC(max_pd)(a, b);
}
FUNCTION real real_of(word x) {
    return INTRINSIC(cvtepi32_pd)((packed_words)x);
}
FUNCTION word word_of(real x) {
    return (word)INTRINSIC(cvttpd_epi32)(x);
}
FUNCTION bool is_zero(word x) {
#if LANES == 8
    return _mm256_testz_si256((packed_words)x, (packed_words)x);
#else
    return _mm_testz_si128((packed_words)x, (packed_words)x);
#endif
}
FUNCTION unsigned lanes_above_zero(real x) {
#if LANES == 8
    return _mm512_cmp_pd_mask(x, REAL(0.0), _CMP_GT_OQ);
#else
    return (unsigned)_mm256_movemask_pd(_mm256_cmp_pd(x, REAL(0.0), _CMP_GT_OQ));
#endif
}
#endif

FUNCTION real load_real(const double *from) {
    real lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

FUNCTION void store_real(double *to, real lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

#endif
