#include "vulkan/gpu/gpu.h"

trl_status gpu_open(gpu *g, const gpu_desc *desc, trl_error *error) {
    device *d = &g->device;
    g->jobs = desc->jobs;
    g->memory = (gpu_memory){.commands = &g->commands, .cap = desc->memory_cap};
    if (desc->lent)
        TRY(device_borrow(d, desc->host, desc->lent, &desc->device, error));
    else
        TRY(device_open(d, desc->host, &desc->device, error));

    VkPipelineCache cache = desc->lent ? desc->lent->pipeline_cache : VK_NULL_HANDLE;
    if (!cache && desc->cache_folder) {
        TRY(pipeline_cache_open(&g->cache, d, desc->cache_folder, error));
        cache = g->cache.handle;
    }
    TRY(descriptors_init(&g->descriptors, d, desc->bindings, error));
    TRY(pipelines_init(&g->pipelines, d, desc->jobs, cache, g->descriptors.layout, error));
    /* A cap could not be kept to with memory that is on its way in or out. */
    return commands_init(&g->commands, d, desc->memory_cap ? NULL : desc->jobs, error);
}

void gpu_wait_idle(gpu *g) {
    const device *d = &g->device;
    if (d->handle && !d->borrowed)
        d->vk.DeviceWaitIdle(d->handle);
}

void gpu_close(gpu *g) {
    device *d = &g->device;
    if (d->handle) {
        memory_free(&g->memory); /* first, since its orders need the ring's workers */
        commands_free(&g->commands);
        pipelines_free(&g->pipelines);
        descriptors_free(&g->descriptors, d);
        pipeline_cache_close(&g->cache, d);
    }
    device_close(d);
}
