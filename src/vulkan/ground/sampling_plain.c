/* A chunk's relief, four samples at a time, on any processor. */
#define TAKE_SAMPLES take_samples_plain
#include "vulkan/ground/sampling_lanes.h"
