/* The relief rules, four sites at a time. Built with -mavx2, and only for x86-64. */
#include "surface/relief_schedule.h"

#include "surface/relief.h"

#define LANES 4
#define RUNNER relief_run_avx2
#define CLUMP_RUNNER clump_noise_avx2

#include "base/double_lanes.h"
#include "surface/relief_lanes.h"
