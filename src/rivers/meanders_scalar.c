/* Meanders, one site at a time. */
#define LANES 1
#define RUNNER meanders_run_scalar
#include "rivers/meander_lanes.h"
