/* Frames that are recorded into a host's command buffers. */
#include "vulkan/renderer.h"

static trl_status read_recording(trl_renderer *r, const trl_recording *recording,
                                 trl_error *error) {
    trl_recording *own = &r->recording;
    if (!r->d.borrowed)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the renderer has a device of its own; make it with trl_renderer_embed");
    if (r->ring.open)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the last frame has no shading yet; record it, or drop the frame");
    TRY(DESC_READ(trl_recording, own, recording, error));
    if (!own->commands || own->slot >= TRL_FRAMES_IN_FLIGHT)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "a recording needs a command buffer, and a slot below %d",
                    TRL_FRAMES_IN_FLIGHT);
    if (own->depth[0] == 0 && own->depth[1] == 0)
        own->depth[1] = TRL_NEAR_PLANE;
    if (own->depth[1] == 0 || !isfinite(own->depth[0] + own->depth[1] + own->nearest_object) ||
        own->nearest_object < 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the recording's depth or nearest_object is not valid");
    return TRL_OK;
}

trl_status trl_renderer_record_geometry(trl_renderer *r, const trl_frame *frame,
                                        const trl_draw *draw, const trl_recording *recording,
                                        const trl_recorded **recorded, trl_error *error) {
    TRY(read_recording(r, recording, error));
    flight *f = &r->flights[r->recording.slot];
    bool finished = f->serial, overflowed;
    if (finished)
        TRY(flight_land(r, f, &overflowed, error));
    r->finished = f->picture;
    f->serial = 0;
    TRY(flight_read(r, f, frame, draw, error));
    commands_adopt(&r->ring, r->recording.slot, r->recording.commands);
    TRY(flight_begin(r, f, error));
    targets_describe(r);
    r->recorded.finished = finished ? &r->finished : NULL;
    *recorded = &r->recorded;
    return TRL_OK;
}

trl_status trl_renderer_record_shading(trl_renderer *r, VkCommandBuffer commands,
                                       trl_error *error) {
    if (!r->d.borrowed || !r->ring.open || !commands)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "shading needs a command buffer, and a frame whose geometry is recorded");
    r->ring.commands = commands;
    record_mark(r, TRL_PASS_SHADOWS);
    record_rebinding(r);
    return flight_end(r, error);
}

trl_status trl_renderer_record(trl_renderer *r, const trl_frame *frame, const trl_draw *draw,
                               const trl_recording *recording, const trl_recorded **recorded,
                               trl_error *error) {
    TRY(trl_renderer_record_geometry(r, frame, draw, recording, recorded, error));
    return trl_renderer_record_shading(r, r->recording.commands, error);
}

void trl_renderer_drop_frame(trl_renderer *r) {
    if (!r->d.borrowed || !r->now)
        return;
    r->now->serial = 0;
    r->ring.ring[r->now - r->flights].in_doubt = true;
    forget_gpu_state(r);
}
