/* What C and GLSL both read of a host's points. */
#ifndef VULKAN_POINTS_POINTS_TYPES_H
#define VULKAN_POINTS_POINTS_TYPES_H

#include "vulkan/gpu/shared.h"

#define VARIANT_WHOLE_LIGHT 2u /* it fills in `lights` too */
#define POINT_LIGHT_VECTORS 5u
SAME_AS(POINT_LIGHT_VECTORS, sizeof(trl_light_sample) / sizeof(vec4));

STRUCT(points_push) {
    ADDRESS points; /* trl_light_probe */
    ADDRESS shares; /* or 0 */
    ADDRESS lights; /* trl_light_sample */
    uint count;
    uint padding;
};

#endif
