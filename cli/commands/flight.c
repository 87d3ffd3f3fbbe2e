#include "commands/flight.h"

#include "common/camera.h"
#include "common/console.h"
#include "common/lens.h"
#include "common/setup.h"

static trl_status settle_pose(const flight *f, trl_frame *frame, trl_error *error) {
    return is_ortho(f->options) ? place_overhead(f->options, f->scene, &frame->camera, error)
                                : TRL_OK;
}

trl_status flight_pose(const flight *f, size_t index, trl_frame *frame, double *time,
                       trl_error *error) {
    TRY(trl_path_frame(f->path, index, frame, time, error));
    return settle_pose(f, frame, error);
}

double flight_sky_date(const flight *f, double time) {
    double elapsed = trl_path_date(f->path, time) - trl_path_date(f->path, 0);
    return f->sky_date + given_or(elapsed, time);
}

static trl_status camera_frame(const flight *f, size_t index, size_t camera, trl_frame *frame,
                               double *time, trl_error *error) {
    *frame = f->frame;
    double date = flight_sky_date(f, trl_path_time(f->path, index));
    TRY(follow_time(f->options, f->scene, date, frame, error));
    TRY(flight_pose(f, index, frame, time, error));
    return rig_place(&f->rig, camera, frame, error);
}

trl_status flight_plan(const flight *f, size_t index, size_t camera, const char *image,
                       flight_picture *planned, trl_error *error) {
    planned->camera = camera;
    planned->draw = f->draw;
    TRY(camera_frame(f, index, camera, &planned->frame, &planned->draw.time, error));
    planned->origin.scene = f->scene;
    planned->origin.frame = index;
    planned->origin.time = trl_path_time(f->path, index);
    /* Along a path with no times, waves stand still, unless the weather moves too. */
    trl_weather weather = TRL_INIT(trl_weather);
    trl_world_get_weather(trl_scene_world(f->scene), &weather);
    if (weather.wind_speed + weather.rain + weather.snow > 0)
        planned->draw.time = planned->origin.time;
    rig_describe(&f->rig, camera, &planned->frame, image, &planned->origin);
    planned->label = label_of_frame(&f->label, &planned->frame, planned->draw.time);
    return TRL_OK;
}

static trl_status deliver(flight *f, const flight_picture *planned, const trl_picture *picture,
                          trl_error *error) {
    f->delivered++;
    if (image_is_piped(f->options)) {
        fwrite(picture->colour, (size_t)COLOUR_BYTES * picture->width, picture->height, stdout);
        TRY(flush_standard_output(error));
    }
    if (image_is_video(f->options))
        TRY(video_add(&f->video, picture, error));
    if (f->boxes[planned->camera])
        TRY(add_boxes(f->boxes[planned->camera], picture, &planned->origin, error));
    return frame_writers_submit(f->writers, &f->rig.cameras[planned->camera].names, picture,
                                &planned->origin, &planned->label, error);
}

static trl_status receive_oldest(flight *f, trl_error *error) {
    const flight_picture *oldest = &f->in_flight[f->received % FRAMES_IN_FLIGHT];
    const trl_picture *picture;
    TRY(trl_renderer_receive(f->renderer, &picture, error));
    f->received++;
    return deliver(f, oldest, picture, error);
}

trl_status flight_drain(flight *f, trl_error *error) {
    while (f->received < f->submitted)
        TRY(receive_oldest(f, error));
    return TRL_OK;
}

/* The first frame has none before it, and so no flow. */
static size_t frame_before(const flight_picture *planned) {
    return planned->origin.frame ? planned->origin.frame - 1 : 0;
}

static trl_status place_movers(flight *f, const flight_picture *planned, trl_error *error) {
    if (!trl_scene_mover_count(f->scene))
        return TRL_OK;
    /* A frame in flight may be drawn again, so the world may not change under it. */
    TRY(flight_drain(f, error));
    if (f->options->flow)
        TRY(place_movers_on_path(f->scene, f->path, trl_path_time(f->path, frame_before(planned)),
                                 error));
    return place_movers_on_path(f->scene, f->path, planned->origin.time, error);
}

static trl_status submit(flight *f, const flight_picture *planned, trl_error *error) {
    TRY(place_movers(f, planned, error));
    trl_frame frame = planned->frame;
    trl_draw draw = planned->draw;
    trl_frame before, next;
    if (f->options->flow) {
        TRY(camera_frame(f, frame_before(planned), planned->camera, &before, NULL, error));
        draw.previous = &before.camera;
        draw.interval = planned->origin.time - trl_path_time(f->path, frame_before(planned));
    }
    /* The next frame loads while this one draws. If it is at fault, its own turn will say so. */
    size_t next_index = planned->origin.frame + f->stride;
    if (next_index < trl_path_frames(f->path) &&
        camera_frame(f, next_index, planned->camera, &next, NULL, NULL) == TRL_OK)
        frame.preload = &next.camera;

    TRY(trl_renderer_submit(f->renderer, &frame, &draw, error));
    f->in_flight[f->submitted % FRAMES_IN_FLIGHT] = *planned;
    f->submitted++;
    return f->submitted - f->received == FRAMES_IN_FLIGHT ? receive_oldest(f, error) : TRL_OK;
}

typedef struct open_shutter {
    const flight *flight;
    const flight_picture *planned;
} open_shutter;

static trl_status move_along_path(void *user, double seconds, trl_frame *frame, trl_error *error) {
    const open_shutter *shutter = user;
    const flight *f = shutter->flight;
    double time = shutter->planned->origin.time + seconds;
    TRY(place_movers_on_path(f->scene, f->path, time, error));
    if (seconds == 0)
        return TRL_OK;
    *frame = f->frame;
    TRY(trl_path_at(f->path, time, frame, error));
    TRY(settle_pose(f, frame, error));
    return rig_place(&f->rig, shutter->planned->camera, frame, error);
}

static trl_status capture(flight *f, const flight_picture *planned, trl_error *error) {
    TRY(flight_drain(f, error));
    open_shutter shutter = {f, planned};
    trl_capture desc = {
        .struct_size = sizeof desc,
        .sensor = f->rig.cameras[planned->camera].sensor,
        .number = planned->origin.frame,
        .move = move_along_path,
        .user = &shutter,
    };
    trl_draw draw = planned->draw;
    draw.interval = planned->origin.time - trl_path_time(f->path, frame_before(planned));
    const trl_picture *picture;
    TRY(trl_renderer_capture(f->renderer, &planned->frame, &draw, &desc, &picture, error));
    return deliver(f, planned, picture, error);
}

trl_status flight_draw(flight *f, const flight_picture *planned, trl_error *error) {
    if (!f->renderer)
        TRY(open_renderer(trl_scene_world(f->scene), renderer_desc_from(f->options), &f->renderer,
                          error));
    return f->rig.cameras[planned->camera].sensor ? capture(f, planned, error)
                                                  : submit(f, planned, error);
}
