/* Frames on the renderer's own device, which come back to host memory. */
#include "vulkan/renderer.h"

static trl_status launch(trl_renderer *r, flight *f, trl_error *error) {
    TRY(flight_begin(r, f, error));
    return flight_end(r, error);
}

trl_status trl_renderer_submit(trl_renderer *r, const trl_frame *frame, const trl_draw *draw,
                               trl_error *error) {
    if (r->d.borrowed)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the renderer is on a host's device; use trl_renderer_record");
    if (r->submitted - r->received == TRL_FRAMES_IN_FLIGHT)
        return FAIL(error, TRL_ERROR_ARGUMENT, "%d frames are in flight; receive one first",
                    TRL_FRAMES_IN_FLIGHT);
    flight *f = &r->flights[r->submitted % TRL_FRAMES_IN_FLIGHT];
    TRY(flight_read(r, f, frame, draw, error));
    TRY(launch(r, f, error));
    r->submitted++;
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
        TRY(flight_land(r, f, &overflowed, error));
        if (!overflowed || !f->frame.settle)
            break;
        /* The queues are now large enough. */
        trl_picture first = f->picture;
        TRY(launch(r, f, error));
        f->picture.chunks_realized += first.chunks_realized;
        f->picture.samples_realized += first.samples_realized;
        f->picture.octaves_realized += first.octaves_realized;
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
