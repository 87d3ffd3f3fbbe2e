/* Eight slopes at a time. Built with -mavx2, and only for x86-64. */
#define GUESS_HEIGHTS guess_heights_avx2
#include "surface/slope_guess_lanes.h"
