/* Floats in lanes, as wide as the includer is compiled for, for rules that are written once for C
 * and GLSL. It comes after every other header, since it makes the compiler read constants as
 * floats. */
#ifndef BASE_FLOAT_LANES_H
#define BASE_FLOAT_LANES_H

#include "base/four.h"
#include "base/shared.h"

#if defined(__AVX512F__)
#include <immintrin.h>
#define LANES 16
#elif defined(__AVX2__)
#include <immintrin.h>
#define LANES 8
#else
#define LANES 4
#endif

/* The rules write their constants as doubles, and each compiler has its own way to round them. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wimplicit-float-conversion"
typedef float real __attribute__((ext_vector_type(LANES)));
#else
#pragma GCC optimize("single-precision-constant", "schedule-insns", "sched-pressure")
#pragma GCC optimize("fp-contract=off", "no-math-errno")
typedef float real __attribute__((vector_size(4 * LANES)));
#endif
typedef float lane_number;
typedef uint32_t word __attribute__((vector_size(4 * LANES)));
typedef int32_t signed_word __attribute__((vector_size(4 * LANES)));

#if LANES > 4
#if LANES == 16
#define INTRINSIC(name) _mm512_##name##_ps
#else
#define INTRINSIC(name) _mm256_##name##_ps
#endif
#define REAL(x) ((real)INTRINSIC(set1)((float)(x)))
#define whole(x) ((real)INTRINSIC(floor)(x))
#define root(x) ((real)INTRINSIC(sqrt)(x))
#define lower(a, b) ((real)INTRINSIC(min)(a, b))
#define upper(a, b) ((real)INTRINSIC(max)(a, b))
#else
#define REAL(x) ((real){(float)(x), (float)(x), (float)(x), (float)(x)})
#define root(x) ((real)four_root(x))
#define lower(a, b) ((real)four_min(a, b))
#define upper(a, b) ((real)four_max(a, b))
/* No number here comes near 2^31. */
FUNCTION real whole(real x) {
    signed_word toward_zero = __builtin_convertvector(x, signed_word);
    signed_word overshoots = __builtin_convertvector(toward_zero, real) > x;
    return __builtin_convertvector(toward_zero + overshoots, real);
}
#endif

FUNCTION real real_of(word x) {
    return __builtin_convertvector((signed_word)x, real);
}
FUNCTION word word_of(real x) {
    return (word) __builtin_convertvector(x, signed_word);
}
FUNCTION unsigned lanes_above_zero(real x) {
#if LANES == 16
    return _mm512_cmp_ps_mask(x, REAL(0.0), _CMP_GT_OQ);
#elif LANES == 8
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(x, REAL(0.0), _CMP_GT_OQ));
#else
    return four_bits((four)x > 0);
#endif
}

#endif
