/* Sixteen slopes at a time. Built for AVX-512 F and VL, and only for x86-64. */
#define GUESS_HEIGHTS guess_heights_avx512
#include "surface/slope_guess_lanes.h"
