/* A VkPipelineCache that is kept in a file between runs. Without the file it only starts empty. */
#ifndef VULKAN_GPU_PIPELINE_CACHE_H
#define VULKAN_GPU_PIPELINE_CACHE_H

#include "vulkan/gpu/device.h"

/* Zeroed, it is none. */
typedef struct pipeline_cache {
    VkPipelineCache handle;
    char *file;
    size_t loaded_size;
} pipeline_cache;

trl_status pipeline_cache_open(pipeline_cache *cache, const device *d, const char *folder,
                               trl_error *error);

/* Saves it if it has grown. */
void pipeline_cache_close(pipeline_cache *cache, const device *d);

#endif
