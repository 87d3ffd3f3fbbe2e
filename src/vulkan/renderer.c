/* A renderer's life, and its frames in flight. */
#include "vulkan/renderer.h"

#include "base/camera_check.h"
#include "base/clock.h"

#include <string.h>

#define DEFAULT_CHUNKS_PER_UPDATE 512u
#define MAX_PIXELS (1u << 27)

const char *trl_pass_name(trl_pass pass) {
    static const char *const names[] = {"upload", "realize", "shadows", "terrain",
                                        "cull",   "props",   "shade",   "readback"};
    return (size_t)pass < COUNT_OF(names) ? names[pass] : NULL;
}

static trl_status open_renderer(trl_renderer *r, trl_error *error) {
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
    TRY(device_open(&r->d, r->host, &r->desc, error));
    r->hardware = r->desc.raster == TRL_RASTER_HARDWARE || !r->d.info.compute_raster;
    TRY(pipelines_init(&r->programs, &r->d, error));
    TRY(commands_init(&r->ring, &r->d, r->programs.set_layout, error));
    r->memory.ring = &r->ring;
    r->memory.cap = r->desc.memory;
    VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = MAX_MARKS};
    for (int k = 0; k < TRL_FRAMES_IN_FLIGHT && r->d.timestamps; k++)
        TRY_VULKAN(&r->d, CreateQueryPool, r->d.handle, &queries, NULL, &r->flights[k].queries);
    return TRL_OK;
}

trl_status trl_renderer_create(trl_world *world, const trl_renderer_desc *desc,
                               trl_renderer **renderer, trl_error *error) {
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
        status = open_renderer(r, error);
    if (status == TRL_OK)
        *renderer = r;
    else
        trl_renderer_destroy(r);
    return status;
}

void trl_renderer_destroy(trl_renderer *r) {
    if (!r)
        return;
    trl_view_destroy(r->view);
    if (r->d.handle) {
        r->d.vk.DeviceWaitIdle(r->d.handle);
        commands_free(&r->ring);
        for (flight *f = r->flights; f < r->flights + TRL_FRAMES_IN_FLIGHT; f++) {
            allocation_free(&r->d, &f->readback);
            r->d.vk.DestroyQueryPool(r->d.handle, f->queries, NULL);
        }
        resources_free(&r->memory);
        pipelines_free(&r->programs);
    }
    device_close(&r->d);
    models_free(r);
    heap_free(r);
    trl_lod_buckets_free(&r->buckets);
    for (draw_list *list = r->lists; list < r->lists + LIST_COUNT; list++)
        ARRAY_FREE(r->host, &list->blocks);
    const void *blocks[] = {r->chunks.items,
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

static trl_status check_camera(const trl_camera *camera, trl_error *error) {
    TRY(camera_check(camera, error));
    if ((uint64_t)camera->width * camera->height <= MAX_PIXELS)
        return TRL_OK;
    return FAIL(error, TRL_ERROR_LIMIT, "the image's size is %ux%u; the limit is %u pixels in all",
                camera->width, camera->height, MAX_PIXELS);
}

static trl_status read_request(flight *f, const trl_frame *frame, const trl_draw *draw,
                               trl_error *error) {
    TRY(DESC_READ(trl_frame, &f->frame, frame, error));
    TRY(DESC_READ(trl_draw, &f->draw, draw, error));
    TRY(check_camera(&f->frame.camera, error));
    if (!draw)
        f->draw.outputs = TRL_OUTPUT_COLOUR;
    if (f->draw.samples > TRL_MAX_SAMPLES)
        return FAIL(error, TRL_ERROR_LIMIT, "samples is %u; the limit is %d", f->draw.samples,
                    TRL_MAX_SAMPLES);
    if (f->draw.outputs >> OUTPUT_KINDS || f->draw.show > (TRL_SHOW_LODS | TRL_SHOW_WIREFRAME) ||
        !(f->draw.exposure >= 0 && isfinite(f->draw.exposure + f->draw.time)))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the draw's outputs, show, exposure or time is not valid");
    f->draw.temporal &= !f->frame.settle;
    f->draw.samples = f->draw.temporal ? 1 : MAX(f->draw.samples, 1);
    if (f->frame.settle)
        f->frame.preload = NULL;
    if (!f->draw.observer)
        return TRL_OK;
    f->observer = *f->draw.observer;
    f->draw.observer = &f->observer;
    return check_camera(&f->observer, error);
}

static trl_status draw_flight(trl_renderer *r, flight *f, trl_error *error) {
    double start = clock_ms();
    uint64_t staged_before = r->ring.staged_bytes;
    r->now = f;
    r->camera = f->draw.observer ? &f->observer : &f->frame.camera;
    r->eye = vector_of(r->camera->position);
    r->frames_drawn++;
    trl_picture *p = &f->picture;
    *p = (trl_picture){.width = r->camera->width,
                       .height = r->camera->height,
                       .device = r->d.info.name,
                       .compute_raster = !r->hardware};
    TRY(plan_within_budget(r, error));
    TRY(frame_record(r, error));
    TRY(commands_submit(&r->ring, error));
    f->serial = r->ring.serial;
    r->last_camera = *r->camera;
    p->settled = r->plan->settled, p->preloaded = r->plan->preloaded,
    p->coarsening = r->plan->coarsening;
    vector_store(r->view->sight.sun, p->sun);
    p->gpu_memory_bytes = resources_held(&r->memory) - r->ring.trash_bytes;
    p->uploaded_bytes = r->ring.staged_bytes - staged_before;
    p->record_ms = clock_ms() - start - p->plan_ms - (r->ring.waited_ms - f->waited_before);
    return TRL_OK;
}

/* After a failure, nothing is assumed of what the GPU holds. */
static trl_status launch(trl_renderer *r, flight *f, trl_error *error) {
    f->waited_before = r->ring.waited_ms;
    trl_status status = draw_flight(r, f, error);
    if (status == TRL_OK)
        return TRL_OK;
    r->lost |= status == TRL_ERROR_DEVICE_LOST;
    resources_forget(&r->memory);
    if (r->view)
        r->view->slots_wanted = r->slots;
    return status;
}

trl_status trl_renderer_submit(trl_renderer *r, const trl_frame *frame, const trl_draw *draw,
                               trl_error *error) {
    if (r->lost)
        return FAIL(error, TRL_ERROR_DEVICE_LOST, "the GPU was lost");
    if (r->submitted - r->received == TRL_FRAMES_IN_FLIGHT)
        return FAIL(error, TRL_ERROR_ARGUMENT, "%d frames are in flight; receive one first",
                    TRL_FRAMES_IN_FLIGHT);
    flight *f = &r->flights[r->submitted % TRL_FRAMES_IN_FLIGHT];
    TRY(read_request(f, frame, draw, error));
    TRY(launch(r, f, error));
    r->submitted++;
    return TRL_OK;
}

static trl_status land(trl_renderer *r, flight *f, bool *overflowed, trl_error *error) {
    trl_status status = commands_wait(&r->ring, f->serial, error);
    r->lost |= status == TRL_ERROR_DEVICE_LOST;
    TRY(status);
    gpu_counters counters;
    memcpy(&counters, f->readback.mapped, sizeof counters);
    r->runs_wanted = MAX(r->runs_wanted, counters.runs_needed + (uint64_t)counters.runs_needed / 8);
    r->large_wanted =
        MAX(r->large_wanted, counters.large_needed + (uint64_t)counters.large_needed / 8);
    *overflowed = counters.runs_needed || counters.large_needed;
    trl_picture *p = &f->picture;
    p->overflowed |= *overflowed;
    p->settled &= !p->overflowed;
    p->instances_drawn += counters.instances;
    p->triangles += (uint64_t)counters.triangles_high << 32 | counters.triangles_low;
    uint64_t ticks[MAX_MARKS];
    if (!f->mark_count ||
        r->d.vk.GetQueryPoolResults(r->d.handle, f->queries, 0, f->mark_count, sizeof ticks, ticks,
                                    sizeof *ticks, VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
        return TRL_OK;
    for (uint32_t k = 1; k < f->mark_count; k++) {
        double ms =
            (double)(ticks[k] - MIN(ticks[k], ticks[k - 1])) * r->d.limits.timestampPeriod * 1e-6;
        p->pass_ms[f->marks[k]] += ms;
        p->gpu_ms += ms;
    }
    return TRL_OK;
}

trl_status trl_renderer_receive(trl_renderer *r, const trl_picture **picture, trl_error *error) {
    if (r->submitted == r->received)
        return FAIL(error, TRL_ERROR_ARGUMENT, "no frame is in flight");
    flight *f = &r->flights[r->received++ % TRL_FRAMES_IN_FLIGHT];
    if (r->lost)
        return FAIL(error, TRL_ERROR_DEVICE_LOST, "the GPU was lost");
    for (;;) {
        bool overflowed;
        TRY(land(r, f, &overflowed, error));
        if (!overflowed || !f->frame.settle)
            break;
        /* The queues are now large enough. */
        uint32_t realized = f->picture.chunks_realized;
        TRY(launch(r, f, error));
        f->picture.chunks_realized += realized;
    }
    *picture = &f->picture;
    return TRL_OK;
}

trl_status trl_renderer_render(trl_renderer *r, const trl_frame *frame, const trl_draw *draw,
                               const trl_picture **picture, trl_error *error) {
    if (r->submitted != r->received)
        return FAIL(error, TRL_ERROR_ARGUMENT, "frames are in flight; receive them first");
    /* One flight's host memory is enough for a caller that never overlaps frames. */
    r->submitted = r->received = 0;
    TRY(trl_renderer_submit(r, frame, draw, error));
    return trl_renderer_receive(r, picture, error);
}
