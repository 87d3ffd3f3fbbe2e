/* A frame in flight, from its request to its figures, on the renderer's device or a host's. */
#include "vulkan/renderer.h"

#include "base/camera_check.h"
#include "base/system.h"
#include "vulkan/gpu/cuda_sharing.h"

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

static trl_status check_draw(const trl_draw *draw, trl_error *error) {
    if (draw->samples > TRL_MAX_SAMPLES)
        return FAIL(error, TRL_ERROR_LIMIT, "samples is %u; the limit is %d", draw->samples,
                    TRL_MAX_SAMPLES);
    bool flags_are_known = !(draw->outputs & ~outputs_known()) &&
                           !(draw->show & ~(TRL_SHOW_LODS | TRL_SHOW_WIREFRAME));
    bool numbers_are_sound =
        draw->exposure >= 0 && isfinite(draw->exposure + draw->time + draw->interval);
    if (!flags_are_known || !numbers_are_sound)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the draw's outputs, show, exposure or time is not valid");
    return TRL_OK;
}

static bool is_drawn_at_half_size(const frame_in_flight *f) {
    const trl_frame *frame = &f->frame;
    /* Half of an odd size takes in a little more, which might pass the edge of a curved lens. */
    bool is_even = (frame->camera.width | frame->camera.height) % 2 == 0;
    return frame_quality(frame).streams_at_half_size && !frame->settle && !frame->window.width &&
           !f->draw.observer && (is_even || !lens_is_curved(frame->lens.kind));
}

/* Pixels' centres are at whole numbers. */
static void halve_camera(trl_camera *camera) {
    camera->width = divide_up(camera->width, 2);
    camera->height = divide_up(camera->height, 2);
    camera->fx /= 2;
    camera->fy /= 2;
    camera->cx = camera->cx / 2 - 0.25;
    camera->cy = camera->cy / 2 - 0.25;
}

/* All that follows sees only the smaller picture, until the outputs are delivered. */
static void halve_frame(frame_in_flight *f) {
    f->enlarged = (VkExtent2D){f->frame.camera.width, f->frame.camera.height};
    halve_camera(&f->frame.camera);
    if (f->frame.preload)
        halve_camera(&f->preload);
    if (f->draw.previous)
        halve_camera(&f->previous);
    double pixel_error = frame_pixel_error(&f->frame);
    if (pixel_error >= 2 * LEAST_PIXEL_ERROR && pixel_error <= MOST_PIXEL_ERROR)
        f->frame.pixel_error = pixel_error / 2;
}

trl_status flight_read(trl_renderer *r, frame_in_flight *f, const trl_frame *frame,
                       const trl_draw *draw, trl_error *error) {
    if (r->device_lost)
        return FAIL(error, TRL_ERROR_DEVICE_LOST, "the GPU was lost");
    TRY(DESC_READ(trl_frame, &f->frame, frame, error));
    TRY(DESC_READ(trl_draw, &f->draw, draw, error));
    TRY(check_camera(&f->frame.camera, error));
    TRY(trl_lens_check(&f->frame.lens, &f->frame.camera, error));
    TRY(window_check(&f->frame.window, &f->frame.camera, error));
    TRY(light_check(&f->frame, error));
    TRY(check_draw(&f->draw, error));
    if (f->draw.for_cuda)
        TRY(sharing_prepare(&r->gpu.device, error));
    f->area = f->frame.window;
    f->caster_halvings = 0;
    f->without_spare_scatter = false;
    if (!draw)
        f->draw.outputs = TRL_OUTPUT_COLOUR;
    if (f->frame.settle)
        f->draw.temporal = false;
    if (f->draw.temporal || !f->draw.samples)
        f->draw.samples = 1;
    f->moves_seen = f->frame.settle && !f->draw.previous ? UINT64_MAX : r->flights.moves_seen;
    TRY(keep_camera(&f->frame.preload, &f->preload, error));
    TRY(keep_camera(&f->draw.previous, &f->previous, error));
    TRY(keep_camera(&f->draw.observer, &f->observer, error));
    f->enlarged = (VkExtent2D){0};
    if (is_drawn_at_half_size(f))
        halve_frame(f);
    return TRL_OK;
}

void flight_drop(trl_renderer *r) {
    commands_abandon(&r->gpu.commands);
    redo_submitted_work(r);
    r->flights.last_is_whole = false;
}

void flight_clear_figures(const trl_renderer *r, frame_in_flight *f) {
    f->serial = 0;
    f->figures = (trl_picture){.device = r->gpu.device.info.name, .tiles = 1};
}

void flight_note_shot(const workspace *w) {
    w->figures->width = shot_delivered_size(&w->shot).width;
    w->figures->height = shot_delivered_size(&w->shot).height;
    vector_store(w->shot.sky.sun, w->figures->sun);
    w->figures->exposure = w->shot.exposure;
    w->figures->luminance = full_sun_lux(&w->shot.sky) / PI;
}

void flight_keep_last(trl_renderer *r) {
    if (r->flights.last_is_whole)
        keep_submitted_work(r);
    r->flights.last_is_whole = false;
}

static trl_status begin(trl_renderer *r, trl_error *error) {
    flight_keep_last(r);
    TRY(plan_within_budget(r, error));
    flight_note_shot(&r->own);
    r->own.figures->gpu_memory_bytes = memory_held(&r->gpu.memory);
    return frame_record_geometry(r, error);
}

static trl_status end(trl_renderer *r, trl_error *error) {
    TRY(frame_submit_shading(r, error));
    r->flights.now->serial = r->gpu.commands.serial;
    r->flights.last_camera = *r->own.shot.camera;
    r->flights.last_time = r->own.shot.draw->time;
    r->flights.moves_seen = r->own.shot.world.props->moves;
    r->flights.last_is_whole = true;
    return TRL_OK;
}

/* A clock that stands still while the CPU waits for the GPU, or updates the view. */
static double recording_clock_ms(const trl_renderer *r) {
    return clock_ms() - r->gpu.commands.waited_ms - r->flights.now->figures.plan_ms;
}

/* Counts the step's time and uploads, and drops the frame if it fails. */
static trl_status take_step(trl_renderer *r, trl_status (*step)(trl_renderer *, trl_error *),
                            trl_error *error) {
    trl_picture *figures = &r->flights.now->figures;
    double start = recording_clock_ms(r);
    uint64_t staged_before = r->gpu.commands.staged_bytes;
    trl_status status = step(r, error);
    figures->record_ms += recording_clock_ms(r) - start;
    figures->uploaded_bytes += r->gpu.commands.staged_bytes - staged_before;
    r->device_lost |= status == TRL_ERROR_DEVICE_LOST;
    if (status != TRL_OK)
        flight_drop(r);
    return status;
}

trl_status flight_begin(trl_renderer *r, frame_in_flight *f, const trl_recording *embedded,
                        trl_error *error) {
    r->flights.now = f;
    f->drawn_in = &r->own;
    frame_make_shot(r, embedded);
    flight_clear_figures(r, f);
    return take_step(r, begin, error);
}

trl_status flight_end(trl_renderer *r, trl_error *error) {
    return take_step(r, end, error);
}

trl_status flight_finish(trl_renderer *r, frame_in_flight *f, bool *overflowed, trl_error *error) {
    trl_status status = commands_wait(&r->gpu.commands, f->serial, error);
    r->device_lost |= status == TRL_ERROR_DEVICE_LOST;
    TRY(status);
    *overflowed = raster_read_counters(&f->drawn_in->raster, &f->counters, &f->figures);
    f->figures.overflowed |= *overflowed;
    if (f->figures.overflowed)
        f->figures.settled = false;
    timer_read(&f->timer, &r->gpu.device, &f->figures);
    return TRL_OK;
}

void flight_free(trl_renderer *r, frame_in_flight *f) {
    allocation_free(&r->gpu.device, &f->counters);
    allocation_free(&r->gpu.device, &f->pixels);
    host_free(world_host(r->world), f->joined);
    timer_free(&f->timer, &r->gpu.device);
}
