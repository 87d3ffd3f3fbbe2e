/* Four floats at once, in whatever vector unit every processor of the target has. */
#ifndef BASE_FOUR_H
#define BASE_FOUR_H

#include "base/maths.h"

#include <string.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

typedef float four __attribute__((vector_size(16)));
typedef int32_t four_flags __attribute__((vector_size(16))); /* what comparing gives: 0 or -1 */

static inline four four_of(double x) {
    return (four){(float)x, (float)x, (float)x, (float)x};
}
/* The fourth is 0. */
static inline four four_of_vector(vector v) {
    return (four){(float)v.x, (float)v.y, (float)v.z, 0};
}
static inline four four_load(const float *from) {
    four loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}
static inline four four_where(four_flags flags, four yes, four no) {
    return (four)((flags & (four_flags)yes) | (~flags & (four_flags)no));
}
static inline four four_abs(four x) {
    return (four)((four_flags)x & INT32_MAX);
}
/* So that dividing by them gives a finite number. */
static inline four four_away_from_zero(four x) {
    const four least = four_of(1e-20);
    return four_where(four_abs(x) < least, least, x);
}

#ifdef __SSE__
static inline four four_min(four a, four b) {
    return _mm_min_ps(a, b);
}
static inline four four_max(four a, four b) {
    return _mm_max_ps(a, b);
}
static inline four four_root(four x) {
    return _mm_sqrt_ps(x);
}
/* Bit k is lane k. */
static inline unsigned four_bits(four_flags flags) {
    return (unsigned)_mm_movemask_ps((four)flags);
}
#else
static inline four four_min(four a, four b) {
    return four_where(a < b, a, b);
}
static inline four four_max(four a, four b) {
    return four_where(a > b, a, b);
}
static inline four four_root(four x) {
    return (four){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
}
static inline unsigned four_bits(four_flags flags) {
    return (unsigned)((flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8));
}
#endif

typedef struct four_vectors {
    four x, y, z;
} four_vectors;

static inline four_vectors four_vectors_of(vector v) {
    return (four_vectors){four_of(v.x), four_of(v.y), four_of(v.z)};
}
static inline four four_dot(const four_vectors *a, const four_vectors *b) {
    return a->x * b->x + a->y * b->y + a->z * b->z;
}

#endif
