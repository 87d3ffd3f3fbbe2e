/* The light at a host's own points, as shading would find it there. */
#ifndef VULKAN_POINTS_POINTS_H
#define VULKAN_POINTS_POINTS_H

#include "vulkan/gpu/recorder.h"
#include "vulkan/shot/shot.h"

/* Once the frame's geometry is recorded. */
trl_status points_record(const trl_light_probes_desc *points, recorder *to, trl_error *error);

#endif
