/* A buffer that the CPU writes anew for each frame. A camera that stands still makes the same bytes
 * again, and then they are not sent. */
#ifndef VULKAN_GPU_LIST_BUFFER_H
#define VULKAN_GPU_LIST_BUFFER_H

#include "vulkan/gpu/recorder.h"

typedef ARRAY(uint8_t) byte_array;

/* Its owner registers `buffer`. */
typedef struct list_buffer {
    gpu_buffer buffer;
    byte_array next; /* what is being written */
    byte_array sent; /* what the buffer holds, if it is filled */
} list_buffer;

/* Empties it, and makes room for `size` bytes both here and on the GPU. */
trl_status list_buffer_need(list_buffer *l, const trl_host *host, size_t size, trl_error *error);

/* There must be room. */
void list_buffer_append(list_buffer *l, const void *bytes, size_t size);

trl_status list_buffer_record(list_buffer *l, recorder *to, trl_error *error);
void list_buffer_free(list_buffer *l, const trl_host *host);

#endif
