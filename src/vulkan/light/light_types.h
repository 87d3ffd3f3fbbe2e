/* What C and GLSL both read of a host's points. */
#ifndef VULKAN_LIGHT_LIGHT_TYPES_H
#define VULKAN_LIGHT_LIGHT_TYPES_H

#include "vulkan/gpu/shared.h"

STRUCT(sunlit_push) {
    ADDRESS points; /* trl_sunlit_point */
    ADDRESS shares;
    uint count;
    uint padding;
};

#endif
