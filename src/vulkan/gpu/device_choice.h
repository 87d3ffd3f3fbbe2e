/* Judging physical devices, and choosing one. All need the instance's functions in `d`, and fill in
 * its physical device, its queue family and what it can do. */
#ifndef VULKAN_GPU_DEVICE_CHOICE_H
#define VULKAN_GPU_DEVICE_CHOICE_H

#include "vulkan/gpu/device.h"

/* Takes the one that `desc` names, or else the fastest kind that can be used. */
trl_status device_choose(device *d, const device_desc *desc, trl_error *error);

/* Takes a host's, or names what it lacks. */
trl_status device_accept_lent(device *d, const trl_vulkan_device *lent, const device_desc *desc,
                              trl_error *error);

/* As trl_list_gpus. */
trl_status device_list(device *d, trl_gpu_info *gpus, size_t capacity, size_t *count,
                       trl_error *error);

#endif
