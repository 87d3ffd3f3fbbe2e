/* A frame from its request to its figures, on the renderer's device or a host's. */
#include "vulkan/renderer.h"

#include "base/camera_check.h"
#include "base/clock.h"

#include <string.h>

static trl_status check_camera(const trl_camera *camera, trl_error *error) {
    TRY(camera_check(camera, error));
    if ((uint64_t)camera->width * camera->height <= TRL_MAX_PIXELS)
        return TRL_OK;
    return FAIL(error, TRL_ERROR_LIMIT, "the image's size is %ux%u; the limit is %d pixels in all",
                camera->width, camera->height, TRL_MAX_PIXELS);
}

/* The caller's camera may be gone by the time that a frame is drawn again. */
static trl_status keep_camera(const trl_camera **given, trl_camera *kept, trl_error *error) {
    if (!*given)
        return TRL_OK;
    *kept = **given;
    *given = kept;
    return check_camera(kept, error);
}

trl_status flight_read(const trl_renderer *r, flight *f, const trl_frame *frame,
                       const trl_draw *draw, trl_error *error) {
    if (r->lost)
        return FAIL(error, TRL_ERROR_DEVICE_LOST, "the GPU was lost");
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
    TRY(keep_camera(&f->frame.preload, &f->preload, error));
    TRY(keep_camera(&f->draw.previous, &f->previous, error));
    return keep_camera(&f->draw.observer, &f->observer, error);
}

/* Milliseconds that the CPU has not spent waiting for the GPU. */
static double busy_ms(const trl_renderer *r) {
    return clock_ms() - r->ring.waited_ms;
}

static trl_status begin(trl_renderer *r, trl_error *error) {
    TRY(plan_within_budget(r, error));
    trl_picture *p = &r->now->picture;
    p->settled = r->plan->settled, p->preloaded = r->plan->preloaded,
    p->coarsening = r->plan->coarsening;
    vector_store(r->view->sight.sun, p->sun);
    p->gpu_memory_bytes = resources_held(&r->memory) - r->ring.trash_bytes;
    return frame_record_geometry(r, error);
}

static trl_status end(trl_renderer *r, trl_error *error) {
    TRY(frame_record_shading(r, error));
    TRY(commands_submit(&r->ring, error));
    r->now->serial = r->ring.serial;
    r->last_camera = *r->camera;
    r->all_recorded = true;
    return TRL_OK;
}

/* After a failure, nothing is assumed of what the GPU holds. */
static trl_status take_step(trl_renderer *r, trl_status (*step)(trl_renderer *, trl_error *),
                            trl_error *error) {
    trl_picture *p = &r->now->picture;
    double start = busy_ms(r) - p->plan_ms;
    uint64_t staged_before = r->ring.staged_bytes;
    trl_status status = step(r, error);
    p->record_ms += busy_ms(r) - p->plan_ms - start;
    p->uploaded_bytes += r->ring.staged_bytes - staged_before;
    r->lost |= status == TRL_ERROR_DEVICE_LOST;
    if (status != TRL_OK)
        forget_gpu_state(r);
    return status;
}

trl_status flight_begin(trl_renderer *r, flight *f, trl_error *error) {
    r->now = f;
    r->camera = f->draw.observer ? &f->observer : &f->frame.camera;
    r->eye = vector_of(r->camera->position);
    r->frames_drawn++;
    r->timing = false;
    f->serial = f->mark_count = 0;
    f->picture = (trl_picture){.width = r->camera->width,
                               .height = r->camera->height,
                               .device = r->d.info.name,
                               .compute_raster = !r->hardware};
    return take_step(r, begin, error);
}

trl_status flight_end(trl_renderer *r, trl_error *error) {
    return take_step(r, end, error);
}

trl_status flight_land(trl_renderer *r, flight *f, bool *overflowed, trl_error *error) {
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
