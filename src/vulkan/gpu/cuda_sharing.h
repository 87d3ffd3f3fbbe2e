/* Device memory that CUDA can read too. */
#ifndef VULKAN_GPU_CUDA_SHARING_H
#define VULKAN_GPU_CUDA_SHARING_H

#include "vulkan/gpu/allocation.h"

/* Sets d->cuda_device, or says why the device cannot share its memory. */
trl_status sharing_prepare(device *d, trl_error *error);

/* For allocation.c. The first sets a->mapped to CUDA's address of `size` bytes of exportable
 * memory. The second does nothing for other memory. */
trl_status sharing_map(const device *d, allocation *a, uint64_t size, trl_error *error);
void sharing_unmap(const device *d, allocation *a);

#endif
