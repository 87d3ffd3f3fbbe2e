/* A Vulkan device as a lidar's ray_device. */
#ifndef VULKAN_LIDAR_TRACE_DEVICE_H
#define VULKAN_LIDAR_TRACE_DEVICE_H

#include "lidar/device.h"
#include "vulkan/gpu/recorder.h"

/* For sweeps of so many rays. It adds to the desc what its shaders need. */
trl_status trace_device_open(gpu_desc desc, uint64_t rays, ray_device **opened, trl_error *error);

#endif
