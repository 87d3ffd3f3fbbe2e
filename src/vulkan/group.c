/* Many cameras in one call. They are drawn side by side where they can be, and else in turn. */
#include "vulkan/renderer.h"

static trl_status make_room(trl_renderer *r, size_t count, trl_error *error) {
    camera_group *group = &r->group;
    r->flights.now = NULL; /* it may be one of those that move */
    if (!ARRAY_RESERVE(world_host(r->world), &group->frames, count))
        return FAIL_MEMORY(error);
    while (group->frames.count < count) {
        frame_in_flight *f = &group->frames.items[group->frames.count];
        *f = (frame_in_flight){0};
        TRY(timer_init(&f->timer, &r->gpu.device, error));
        group->frames.count++;
    }
    return TRL_OK;
}

static trl_status read_frame(trl_renderer *r, size_t number, const trl_frame *frames,
                             const trl_draw *for_all, trl_error *error) {
    trl_frame frame;
    TRY(DESC_READ(trl_frame, &frame, desc_at(frames, number), error));
    frame.settle = true;
    frame.preload = NULL;
    trl_draw draw = *for_all;
    if (draw.previous)
        draw.previous += number;
    return flight_read(r, &r->group.frames.items[number], &frame, &draw, error);
}

/* Leaves *number at the camera that failed. Drawing them in turn finds which it is, or else gets
 * by with less memory. */
static trl_status launch_some(trl_renderer *r, size_t *number, trl_error *error) {
    frame_in_flight *frames = r->group.frames.items;
    size_t count = side_by_side_count(r, frames + *number, r->group.cameras - *number);
    size_t end = *number + count;
    trl_error hindrance = {0};
    if (count > 1 && side_by_side_launch(r, frames + *number, count, &hindrance) == TRL_OK)
        *number = end;
    if (r->device_lost)
        return error_copy(error, &hindrance);
    for (; *number < end; ++*number)
        TRY(flight_launch(r, &frames[*number], error));
    if (hindrance.status != TRL_OK && !r->group.told_of_turns)
        host_log(world_host(r->world), TRL_LOG_NOTE,
                 "the cameras are drawn in turn, which is slower: %s", hindrance.message);
    r->group.told_of_turns |= hindrance.status != TRL_OK;
    return TRL_OK;
}

/* What the cameras did together cannot be told apart. */
static void share_times_equally(const camera_group *group) {
    trl_picture mean = {0};
    for (size_t k = 0; k < group->cameras; k++) {
        const trl_picture *own = &group->frames.items[k].figures;
        mean.plan_ms += own->plan_ms / group->cameras;
        mean.record_ms += own->record_ms / group->cameras;
        mean.gpu_ms += own->gpu_ms / group->cameras;
        for (size_t pass = 0; pass < COUNT_OF(mean.pass_ms); pass++)
            mean.pass_ms[pass] += own->pass_ms[pass] / group->cameras;
    }
    for (size_t k = 0; k < group->cameras; k++) {
        trl_picture *own = &group->frames.items[k].figures;
        own->plan_ms = mean.plan_ms;
        own->record_ms = mean.record_ms;
        own->gpu_ms = mean.gpu_ms;
        memcpy(own->pass_ms, mean.pass_ms, sizeof mean.pass_ms);
    }
}

/* Leaves *number at the camera that failed. */
static trl_status draw_all(trl_renderer *r, const trl_frame *frames, const trl_draw *draw,
                           size_t *number, trl_error *error) {
    camera_group *group = &r->group;
    for (*number = 0; *number < group->cameras; ++*number)
        TRY(read_frame(r, *number, frames, draw, error));
    if (r->view)
        view_begin_round(r->view, group->cameras);
    for (*number = 0; *number < group->cameras;)
        TRY(launch_some(r, number, error));
    for (*number = 0; *number < group->cameras; ++*number)
        TRY(flight_land(r, &group->frames.items[*number], error));
    share_times_equally(group);
    side_by_side_trim(r, 2 * side_by_side_most_bytes(r));
    return TRL_OK;
}

static trl_status check_call(const trl_renderer *r, size_t count, const trl_frame *frames,
                             const trl_draw *draw, trl_error *error) {
    TRY(check_can_render(r, error));
    if (count > TRL_MAX_CAMERAS)
        return FAIL(error, TRL_ERROR_LIMIT, "there are %zu cameras; the limit is %d in one call",
                    count, TRL_MAX_CAMERAS);
    if (draw->observer)
        return FAIL(error, TRL_ERROR_ARGUMENT, "many cameras cannot have an observer");
    return desc_check_array(frames, count, "trl_frame", error);
}

trl_status trl_renderer_render_many(trl_renderer *r, size_t count, const trl_frame *frames,
                                    const trl_draw *draw, const trl_picture **pictures,
                                    trl_error *error) {
    trl_draw for_all;
    TRY(DESC_READ(trl_draw, &for_all, draw, error));
    if (!draw)
        for_all.outputs = TRL_OUTPUT_COLOUR;
    TRY(check_call(r, count, frames, &for_all, error));
    TRY(make_room(r, count, error));

    size_t number;
    trl_error cause;
    r->group.cameras = (uint32_t)count;
    trl_status status = draw_all(r, frames, &for_all, &number, &cause);
    r->group.cameras = 0;
    if (r->view)
        view_begin_round(r->view, 0);
    if (status != TRL_OK)
        return FAIL(error, status, "camera %zu: %s", number, cause.message);
    for (size_t k = 0; k < count; k++)
        pictures[k] = &r->group.frames.items[k].figures;
    return TRL_OK;
}

void group_free(trl_renderer *r) {
    camera_group *group = &r->group;
    for (size_t k = 0; k < group->frames.count; k++)
        flight_free(r, &group->frames.items[k]);
    ARRAY_FREE(world_host(r->world), &group->frames);
    side_by_side_trim(r, 0);
    ARRAY_FREE(world_host(r->world), &group->workspaces);
}
