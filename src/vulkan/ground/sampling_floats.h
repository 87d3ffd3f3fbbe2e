/* Included first by each form of the sampling, once it has defined LANES. The relief's rules write
 * their constants as doubles, and each compiler has its own way to round them to floats. */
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
