/* Steps, eight sites at a time. */
#define LANES 8
#define RUNNER steps_run_avx512
#include "layers/run_lanes.h"
