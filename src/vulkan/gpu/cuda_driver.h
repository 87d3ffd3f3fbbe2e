/* The few functions of NVIDIA's CUDA driver that sharing pictures needs. The driver is opened at
 * its first use, so nothing of CUDA's is needed to build, to link, or to run without it. */
#ifndef VULKAN_GPU_CUDA_DRIVER_H
#define VULKAN_GPU_CUDA_DRIVER_H

#include "base/status.h"

#define CUDA_UUID_BYTES 16
#define CUDA_OPAQUE_FD 1

/* The layouts of CUDA_EXTERNAL_MEMORY_HANDLE_DESC and CUDA_EXTERNAL_MEMORY_BUFFER_DESC. */
typedef struct cuda_import {
    int type;
    union {
        int fd;
        void *widest[2];
    } handle;
    uint64_t size;
    unsigned flags, reserved[16];
} cuda_import;

typedef struct cuda_range {
    uint64_t offset, size;
    unsigned flags, reserved[16];
} cuda_range;

/* Each gives 0 or an error. Addresses on the GPU are as wide as pointers, and are held in them. */
typedef struct cuda_functions {
    int (*init)(unsigned flags);
    int (*error_name)(int error, const char **name);
    int (*device_count)(int *count);
    int (*device_uuid)(uint8_t uuid[CUDA_UUID_BYTES], int device);
    int (*retain_context)(void **context, int device);
    int (*push_context)(void *context);
    int (*pop_context)(void **context);
    int (*import_memory)(void **memory, const cuda_import *desc);
    int (*map_memory)(void **address, void *memory, const cuda_range *range);
    int (*destroy_memory)(void *memory);
    int (*allocate)(void **address, size_t size);
    int (*free)(void *address);
    int (*start_copy)(void *to, const void *from, size_t size, void *stream);
    int (*wait_for_stream)(void *stream);
    int (*wait_for_context)(void);
} cuda_functions;

extern cuda_functions cuda;

/* A failure is TRL_ERROR_DEVICE, and says what was being done. */
trl_status cuda_check(int result, const char *doing, trl_error *error);

/* CUDA's number for the device with that UUID. */
trl_status cuda_find_device(const uint8_t uuid[CUDA_UUID_BYTES], int *device, trl_error *error);

/* Between these two, the calling thread has the device's primary context, which is the one that
 * PyTorch uses. The context is kept until the process ends. */
trl_status cuda_enter(int device, trl_error *error);
void cuda_leave(void);

#endif
