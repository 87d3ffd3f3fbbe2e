/* Steps, one site at a time. */
#define LANES 1
#define RUNNER steps_run_scalar
#include "layers/run_lanes.h"
