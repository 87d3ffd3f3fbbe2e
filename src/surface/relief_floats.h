/* The relief's rules in lanes of floats, as wide as the includer is compiled for. It comes after
 * every other header, since it makes the compiler read constants as floats. */
#ifndef SURFACE_RELIEF_FLOATS_H
#define SURFACE_RELIEF_FLOATS_H

#include "base/four.h"
#include "surface/relief_octave.h"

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

#include "surface/relief_rules.h"

/* For a point that is (x, y, z) from the anchor's site. */
FUNCTION lattice_point point_in(const lattice_anchor *anchor, const relief_octave *o, real x,
                                real y, real z) {
    real u = anchor->fraction.x + (x * o->x.x + y * o->x.y + z * o->x.z);
    real v = anchor->fraction.y + (x * o->y.x + y * o->y.y + z * o->y.z);
    real w = anchor->fraction.z + (x * o->z.x + y * o->z.y + z * o->z.z);
    return (lattice_point){word_of(whole(u)) + anchor->cell.x,
                           word_of(whole(v)) + anchor->cell.y,
                           word_of(whole(w)) + anchor->cell.z,
                           u - whole(u),
                           v - whole(v),
                           w - whole(w)};
}

#endif
