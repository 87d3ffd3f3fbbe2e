/* Scatter layers as they colour the ground, which carries a forest on past its last tree. */
#ifndef VULKAN_GROUND_CANOPIES_H
#define VULKAN_GROUND_CANOPIES_H

#include "vulkan/shot/shot.h"

/* Describes the first layers that are tall and dense enough to show from afar. Says how many. */
uint32_t describe_canopies(const prop_set *props, gpu_canopy canopies[MAX_CANOPIES + CANOPY_SLOTS]);

#endif
