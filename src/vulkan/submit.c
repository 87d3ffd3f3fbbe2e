/* Frames on the renderer's own device, which come back to host memory. */
#include "vulkan/renderer.h"

static trl_status launch(trl_renderer *r, frame_in_flight *f, trl_error *error) {
    TRY(flight_begin(r, f, NULL, error));
    return flight_end(r, error);
}

/* The queues that overflowed are now large enough. */
static trl_status draw_again(trl_renderer *r, frame_in_flight *f, trl_error *error) {
    trl_picture first_try = f->figures;
    TRY(launch(r, f, error));
    f->figures.chunks_realized += first_try.chunks_realized;
    f->figures.samples_realized += first_try.samples_realized;
    f->figures.octaves_realized += first_try.octaves_realized;
    return TRL_OK;
}

/* The first has been launched. They take turns in the frame's memory. */
static trl_status draw_tiles(trl_renderer *r, frame_in_flight *f, trl_error *error) {
    for (;;) {
        bool overflowed;
        TRY(flight_finish(r, f, &overflowed, error));
        if (overflowed) {
            TRY(draw_again(r, f, error));
            continue;
        }
        TRY(tiles_join(r, error));
        if (!tiles_take_next(r))
            return TRL_OK;
        TRY(launch(r, f, error));
    }
}

trl_status flight_launch(trl_renderer *r, frame_in_flight *f, trl_error *error) {
    tiles_reset(r, f);
    TRY(launch(r, f, error));
    return r->tiles.started ? draw_tiles(r, f, error) : TRL_OK;
}

trl_status flight_land(trl_renderer *r, frame_in_flight *f, trl_error *error) {
    while (!f->is_joined) {
        bool overflowed;
        TRY(flight_finish(r, f, &overflowed, error));
        if (!overflowed || !f->frame.settle)
            break;
        tiles_reset(r, f);
        TRY(draw_again(r, f, error));
        if (r->tiles.started)
            TRY(draw_tiles(r, f, error));
    }
    return TRL_OK;
}

static trl_status check_own_device(const trl_renderer *r, trl_error *error) {
    if (gpu_may_submit(&r->gpu))
        return TRL_OK;
    return FAIL(error, TRL_ERROR_ARGUMENT,
                "the renderer is on a host's device; use trl_renderer_record");
}

trl_status check_can_render(const trl_renderer *r, trl_error *error) {
    if (r->flights.submitted != r->flights.received)
        return FAIL(error, TRL_ERROR_ARGUMENT, "frames are in flight; receive them first");
    return check_own_device(r, error);
}

trl_status trl_renderer_submit(trl_renderer *r, const trl_frame *frame, const trl_draw *draw,
                               trl_error *error) {
    flights *all = &r->flights;
    TRY(check_own_device(r, error));
    if (all->submitted - all->received == TRL_FRAMES_IN_FLIGHT)
        return FAIL(error, TRL_ERROR_ARGUMENT, "%d frames are in flight; receive one first",
                    TRL_FRAMES_IN_FLIGHT);
    frame_in_flight *f = &all->slots[all->submitted % TRL_FRAMES_IN_FLIGHT];
    TRY(flight_read(r, f, frame, draw, error));
    TRY(flight_launch(r, f, error));
    all->submitted++;
    return TRL_OK;
}

trl_status trl_renderer_receive(trl_renderer *r, const trl_picture **received, trl_error *error) {
    flights *all = &r->flights;
    if (all->submitted == all->received)
        return FAIL(error, TRL_ERROR_ARGUMENT, "no frame is in flight");
    frame_in_flight *f = &all->slots[all->received % TRL_FRAMES_IN_FLIGHT];
    all->received++;
    if (r->device_lost)
        return FAIL(error, TRL_ERROR_DEVICE_LOST, "the GPU was lost");
    TRY(flight_land(r, f, error));
    *received = &f->figures;
    return TRL_OK;
}

trl_status trl_renderer_render(trl_renderer *r, const trl_frame *frame, const trl_draw *draw,
                               const trl_picture **received, trl_error *error) {
    TRY(check_can_render(r, error));
    /* One slot's host memory is enough for a caller that never overlaps frames. */
    r->flights.submitted = 0;
    r->flights.received = 0;
    TRY(trl_renderer_submit(r, frame, draw, error));
    return trl_renderer_receive(r, received, error);
}
