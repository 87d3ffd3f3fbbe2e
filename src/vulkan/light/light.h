/* Light is found while shading. This finds it at a host's own points too. */
#ifndef VULKAN_LIGHT_LIGHT_H
#define VULKAN_LIGHT_LIGHT_H

#include "vulkan/gpu/recorder.h"
#include "vulkan/shot/shot.h"

/* Once the shadow maps and the horizon are recorded. */
trl_status light_record_sunlit(const trl_sunlit_points *points, recorder *to, trl_error *error);

#endif
