/* A chunk's relief, eight samples at a time. Built with -mavx2, and only for x86-64. */
#define TAKE_SAMPLES take_samples_avx2
#include "vulkan/ground/sampling_lanes.h"
