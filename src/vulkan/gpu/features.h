/* The Vulkan features that the renderer needs, as chains of structs hold them. */
#ifndef VULKAN_GPU_FEATURES_H
#define VULKAN_GPU_FEATURES_H

#include "vulkan/gpu/functions.h"

#include <terrella/embed.h>

typedef struct feature_chain {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
} feature_chain;

/* With every feature off. */
void features_link(feature_chain *chain);
void features_enable(feature_chain *chain, trl_feature_use use);

/* The name of one that is off, or NULL. */
const char *feature_missing(const VkPhysicalDeviceFeatures2 *chain, trl_feature_use use);

#endif
