/* Meanders, four sites at a time. */
#define LANES 4
#define RUNNER meanders_run_avx2
#include "rivers/meander_lanes.h"
