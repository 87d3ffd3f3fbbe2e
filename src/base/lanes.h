/* Which vector instructions this processor has. */
#ifndef BASE_LANES_H
#define BASE_LANES_H

#include <stdint.h>

/* The doubles that it works on at once: 8 with AVX-512, 4 with AVX2, and else 1. */
static inline uint32_t processor_lanes(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl"))
        return 8;
    if (__builtin_cpu_supports("avx2"))
        return 4;
#endif
    return 1;
}

#endif
