/* Many cameras in one call. They take turns in the renderer's buffers, and wait for each other in
 * one submission. */
#include "vulkan/renderer.h"

/* A camera with several samples counts as so many. */
#define MOST_CAMERAS_PER_SUBMISSION 64u
/* None of these is given back until its submission has run. A device may allow only 4,096
 * allocations, of which each camera has two. */
#define MOST_STAGED_BYTES (128 * MEBIBYTE)
#define MOST_RETIRED_BYTES (256 * MEBIBYTE)
#define MOST_RETIRED_ALLOCATIONS 256u

static uint64_t pixels_drawn(const frame_in_flight *f) {
    trl_camera window = frame_window(&f->frame, &f->frame.camera);
    return (uint64_t)window.width * window.height * f->draw.samples;
}

bool group_holds_submission(trl_renderer *r) {
    camera_group *group = &r->group;
    const command_ring *commands = &r->gpu.commands;
    const frame_in_flight *next = group->next;
    /* A cap cannot be kept to while replaced buffers wait for a submission that is still open. */
    if (!next || r->gpu.memory.cap)
        return false;
    if (group->serial != commands->serial + 1) {
        group->serial = commands->serial + 1;
        group->pixels = 0;
        group->samples = 0;
        group->staged_before = commands->staged_bytes;
    }
    group->pixels += pixels_drawn(r->flights.now);
    group->samples += r->shot.draw->samples;
    return group->pixels + pixels_drawn(next) <= PIXELS_PER_SUBMISSION &&
           group->samples + next->draw.samples <= MOST_CAMERAS_PER_SUBMISSION &&
           commands->staged_bytes - group->staged_before < MOST_STAGED_BYTES &&
           commands->trash_bytes < MOST_RETIRED_BYTES &&
           commands->trash.count < MOST_RETIRED_ALLOCATIONS;
}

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
    trl_draw draw = *for_all;
    if (draw.previous)
        draw.previous += number;
    return flight_read(r, &r->group.frames.items[number], &frame, &draw, error);
}

/* Leaves *number at the camera that failed. */
static trl_status draw_all(trl_renderer *r, const trl_frame *frames, const trl_draw *draw,
                           size_t *number, trl_error *error) {
    camera_group *group = &r->group;
    for (*number = 0; *number < group->cameras; ++*number)
        TRY(read_frame(r, *number, frames, draw, error));
    if (r->view)
        view_begin_round(r->view, group->cameras);
    for (*number = 0; *number < group->cameras; ++*number) {
        frame_in_flight *f = &group->frames.items[*number];
        group->next = *number + 1 < group->cameras ? f + 1 : NULL;
        TRY(flight_launch(r, f, error));
    }
    for (*number = 0; *number < group->cameras; ++*number)
        TRY(flight_land(r, &group->frames.items[*number], error));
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
    r->group.next = NULL;
    if (r->view)
        view_begin_round(r->view, 0);
    if (status != TRL_OK)
        return FAIL(error, status, "camera %zu: %s", number, cause.message);
    for (size_t k = 0; k < count; k++)
        pictures[k] = &r->group.frames.items[k].figures;
    return TRL_OK;
}
