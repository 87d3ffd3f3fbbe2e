/* A chunk's relief, sixteen samples at a time. Built for AVX-512, and only for x86-64. */
#define TAKE_SAMPLES take_samples_avx512
#include "vulkan/ground/sampling_lanes.h"
