/* Making and destroying a renderer. */
#include "vulkan/renderer.h"

#include <string.h>

#define DEFAULT_CHUNKS_PER_UPDATE 512u

const char *trl_pass_name(trl_pass pass) {
    static const char *const names[] = {"upload", "realize", "shadows", "terrain",
                                        "cull",   "props",   "shade",   "readback"};
    return (size_t)pass < COUNT_OF(names) ? names[pass] : NULL;
}

static trl_status open_renderer(trl_renderer *r, const trl_vulkan_device *lent, trl_error *error) {
    if ((unsigned)r->desc.raster > TRL_RASTER_HARDWARE ||
        (unsigned)r->desc.instancing > TRL_INSTANCING_CLUSTER)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the kind of rasteriser or of instancing is unknown");
    /* A batch of new chunks may take a thirtieth of a cap. */
    if (!r->desc.chunks_per_update)
        r->desc.chunks_per_update = r->desc.memory ? (uint32_t)clamp((double)r->desc.memory / 2.4e6,
                                                                     20, DEFAULT_CHUNKS_PER_UPDATE)
                                                   : DEFAULT_CHUNKS_PER_UPDATE;
    r->desc.chunks_per_update = MAX(r->desc.chunks_per_update, TRL_GLOBE_FACES);
    TRY(lent ? device_borrow(&r->d, r->host, lent, &r->desc, error)
             : device_open(&r->d, r->host, &r->desc, error));
    r->hardware = r->desc.raster == TRL_RASTER_HARDWARE || !r->d.info.compute_raster;
    VkPipelineCache cache = lent ? lent->pipeline_cache : VK_NULL_HANDLE;
    if (!cache && r->desc.cache_folder)
        TRY(pipeline_cache_open(&r->cache, &r->d, r->desc.cache_folder, error));
    TRY(pipelines_init(&r->programs, &r->d, r->world->jobs, cache ? cache : r->cache.handle,
                       error));
    TRY(commands_init(&r->ring, &r->d, r->programs.set_layout, error));
    r->memory.ring = &r->ring;
    r->memory.cap = r->desc.memory;
    VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = MAX_MARKS};
    for (int k = 0; k < TRL_FRAMES_IN_FLIGHT && r->d.timestamps; k++)
        TRY_VULKAN(&r->d, CreateQueryPool, r->d.handle, &queries, NULL, &r->flights[k].queries);
    return lent ? resize_pool(r, 0, error) : TRL_OK;
}

static trl_status create(trl_world *world, const trl_vulkan_device *lent,
                         const trl_renderer_desc *desc, trl_renderer **renderer, trl_error *error) {
    if (strcmp(trl_version(), TERRELLA_VERSION) != 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "libterrella-vulkan %s needs libterrella of the same version, not %s",
                    TERRELLA_VERSION, trl_version());
    trl_renderer *r = NEW(&world->host, trl_renderer, 1);
    if (!r)
        return FAIL_MEMORY(error);
    r->world = world, r->host = &world->host;
    trl_status status = DESC_READ(trl_renderer_desc, &r->desc, desc, error);
    if (status == TRL_OK)
        status = open_renderer(r, lent, error);
    if (status == TRL_OK)
        *renderer = r;
    else
        trl_renderer_destroy(r);
    return status;
}

trl_status trl_renderer_create(trl_world *world, const trl_renderer_desc *desc,
                               trl_renderer **renderer, trl_error *error) {
    return create(world, NULL, desc, renderer, error);
}

trl_status trl_renderer_embed(trl_world *world, const trl_vulkan_device *device,
                              const trl_renderer_desc *desc, trl_renderer **renderer,
                              trl_error *error) {
    trl_vulkan_device lent;
    TRY(DESC_READ(trl_vulkan_device, &lent, device, error));
    return create(world, &lent, desc, renderer, error);
}

void trl_renderer_destroy(trl_renderer *r) {
    if (!r)
        return;
    trl_view_destroy(r->view);
    if (r->d.handle) {
        if (!r->d.borrowed)
            r->d.vk.DeviceWaitIdle(r->d.handle);
        commands_free(&r->ring);
        for (flight *f = r->flights; f < r->flights + TRL_FRAMES_IN_FLIGHT; f++) {
            allocation_free(&r->d, &f->readback);
            r->d.vk.DestroyQueryPool(r->d.handle, f->queries, NULL);
        }
        resources_free(&r->memory);
        pipelines_free(&r->programs);
        pipeline_cache_close(&r->cache, &r->d);
    }
    device_close(&r->d);
    realize_clear(r);
    models_free(r);
    heap_free(r);
    trl_lod_buckets_free(&r->buckets);
    for (draw_list *list = r->lists; list < r->lists + LIST_COUNT; list++)
        ARRAY_FREE(r->host, &list->blocks), ARRAY_FREE(r->host, &list->chunks);
    const void *blocks[] = {r->unrealized.items,
                            r->clusters.items,
                            r->batches.items,
                            r->copies.items,
                            r->packed.items,
                            r->last_packed.items,
                            r};
    const trl_host *host = r->host;
    for (size_t k = 0; k < COUNT_OF(blocks); k++)
        host_free(host, blocks[k]);
}
