/* Frames that are recorded into a host's command buffers. */
#include "vulkan/renderer.h"

#include "vulkan/points/points.h"

#define PARALLEL_DEPTH_SCALE 1e-12 /* no camera is farther away than its inverse */

static bool is_embedded(const trl_renderer *r) {
    return !gpu_may_submit(&r->gpu);
}

static trl_status read_recording(trl_renderer *r, const trl_recording *recording,
                                 trl_error *error) {
    trl_recording *own = &r->embedding.recording;
    if (!is_embedded(r))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the renderer has a device of its own; make it with trl_renderer_embed");
    if (r->gpu.commands.open)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the last frame has no shading yet; record it, or drop the frame");
    TRY(DESC_READ(trl_recording, own, recording, error));
    if (!own->commands || own->slot >= TRL_FRAMES_IN_FLIGHT)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "a recording needs a command buffer, and a slot below %d",
                    TRL_FRAMES_IN_FLIGHT);
    if ((own->depth[1] == 0 && own->depth[0] != 0) ||
        !isfinite(own->depth[0] + own->depth[1] + own->nearest_object) || own->nearest_object < 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the recording's depth or nearest_object is not valid");
    return TRL_OK;
}

trl_status trl_renderer_record_geometry(trl_renderer *r, const trl_frame *frame,
                                        const trl_draw *draw, const trl_recording *recording,
                                        const trl_recorded **recorded, trl_error *error) {
    embedding *e = &r->embedding;
    TRY(read_recording(r, recording, error));

    /* The host has waited for the frame that had this slot before. */
    frame_in_flight *f = &r->flights.slots[e->recording.slot];
    bool had_frame = f->serial != 0;
    bool overflowed;
    if (had_frame)
        TRY(flight_finish(r, f, &overflowed, error));
    e->finished = f->figures;
    f->serial = 0;

    TRY(flight_read(r, f, frame, draw, error));
    if (e->recording.depth[1] == 0)
        e->recording.depth[1] =
            f->frame.lens.kind == TRL_LENS_ORTHOGRAPHIC ? PARALLEL_DEPTH_SCALE : TRL_NEAR_PLANE;
    commands_adopt(&r->gpu.commands, e->recording.slot, e->recording.commands);
    TRY(flight_begin(r, f, &e->recording, error));
    recorder_hand_over(&r->own.recorder);

    e->shadow_maps = raster_shadow_maps(&r->own.raster, &r->own.shot);
    e->recorded = (trl_recorded){.shadows = &e->shadow_maps,
                                 .picture = &f->figures,
                                 .finished = had_frame ? &e->finished : NULL};
    outputs_describe_targets(&r->own.picture.outputs, &e->recorded);
    *recorded = &e->recorded;
    return TRL_OK;
}

trl_status trl_renderer_record_light_probes(trl_renderer *r, const trl_light_probes_desc *desc,
                                            trl_error *error) {
    trl_light_probes_desc own;
    TRY(DESC_READ(trl_light_probes_desc, &own, desc, error));
    if (!is_embedded(r) || !r->gpu.commands.open || !own.commands)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "sunlit points need a command buffer, and a frame whose geometry is recorded "
                    "and whose shading is not");
    bool is_aligned =
        (own.points | own.lights) % sizeof(vec4) == 0 && own.shares % sizeof(float) == 0;
    if (own.count && !(own.points && (own.shares || own.lights) && is_aligned))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the points need an address, and so do the shares or the lights. That of the "
                    "shares must be a multiple of 4, and the others a multiple of 16");
    recorder_take_back(&r->own.recorder, own.commands);
    trl_status status = points_record(&own, &r->own.recorder, error);
    recorder_hand_over(&r->own.recorder);
    return status;
}

trl_status trl_renderer_record_shading(trl_renderer *r, VkCommandBuffer commands,
                                       trl_error *error) {
    if (!is_embedded(r) || !r->gpu.commands.open || !commands)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "shading needs a command buffer, and a frame whose geometry is recorded");
    recorder_take_back(&r->own.recorder, commands);
    record_time(&r->own.recorder, TRL_PASS_SHADOWS); /* the host's own casters */
    return flight_end(r, error);
}

trl_status trl_renderer_record(trl_renderer *r, const trl_frame *frame, const trl_draw *draw,
                               const trl_recording *recording, const trl_recorded **recorded,
                               trl_error *error) {
    TRY(trl_renderer_record_geometry(r, frame, draw, recording, recorded, error));
    return trl_renderer_record_shading(r, r->embedding.recording.commands, error);
}

void trl_renderer_drop_frame(trl_renderer *r) {
    frame_in_flight *f = r->flights.now;
    if (!is_embedded(r) || !f)
        return;
    f->serial = 0;
    commands_doubt(&r->gpu.commands, (uint32_t)(f - r->flights.slots));
    flight_drop(r);
}
