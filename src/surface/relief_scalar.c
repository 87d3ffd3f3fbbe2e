/* The relief rules, one site at a time. */
#include "surface/relief_schedule.h"

#include "surface/relief.h"

#define LANES 1
#define RUNNER relief_run_scalar
#define CLUMP_RUNNER clump_noise_scalar

#include "base/double_lanes.h"
#include "surface/relief_lanes.h"
