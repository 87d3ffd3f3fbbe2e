/* Meanders, eight sites at a time. */
#define LANES 8
#define RUNNER meanders_run_avx512
#include "rivers/meander_lanes.h"
