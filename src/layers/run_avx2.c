/* Steps, four sites at a time. */
#define LANES 4
#define RUNNER steps_run_avx2
#include "layers/run_lanes.h"
