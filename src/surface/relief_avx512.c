/* The relief rules, eight sites at a time. Built for AVX-512 F and VL, and only for x86-64. */
#include "surface/relief_schedule.h"

#include "surface/relief.h"

#define LANES 8
#define RUNNER relief_run_avx512
#define CLUMP_RUNNER clump_noise_avx512

#include "base/double_lanes.h"
#include "surface/relief_lanes.h"
