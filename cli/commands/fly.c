/* terrella fly: settled frames along a path. This file chooses them, and flight.c draws them. */
#include "commands/commands.h"

#include "base/host.h"
#include "base/system.h"
#include "commands/flight.h"
#include "commands/flight_sun.h"
#include "commands/frame_files.h"
#include "common/camera.h"
#include "common/console.h"
#include "common/files.h"
#include "common/setup.h"

#define PROGRESS_TASK "frames"
#define PATH_IS_NEEDED "--path PATH.csv is needed, or a GPX or KML track"
#define DEFAULT_FPS 30

typedef struct fly_state {
    flight flight;
    size_t first; /* of this shard's frames */
    label_check kept_frames;
    size_t started;  /* pictures that have been sent to be drawn */
    bool is_counted; /* the path has ended, so the next is known */
    size_t to_draw;  /* pictures in all, without those that --resume keeps */
} fly_state;

static bool wants_pictures(const flight *f) {
    return f->draw.outputs || f->options->stats;
}

static trl_status count_missing(const flight *f, size_t index, size_t *missing, trl_error *error) {
    *missing = f->rig.count;
    for (size_t camera = 0; f->options->resume && camera < f->rig.count; camera++) {
        frame_files files;
        TRY(frame_files_name(&f->rig.cameras[camera].names, index, &files, error));
        *missing -= frame_files_exist(&files);
    }
    return TRL_OK;
}

static void announce(const flight *f, size_t frames_to_draw) {
    size_t frames = trl_path_frames(f->path);
    double fps = given_or(f->options->fps, DEFAULT_FPS);
    char part[32] = "";
    if (frames_to_draw < frames)
        snprintf(part, sizeof part, "%zu of ", frames_to_draw);
    host_log(console_host(), TRL_LOG_NOTE, "drawing %s%zu frame%s, for %.1f s of video at %g fps",
             part, frames, frames == 1 ? "" : "s", (double)frames / fps, fps);
}

/* Counts what is left to draw from frame `next` on, and says so if nothing has been drawn yet. */
static trl_status count_work(fly_state *fly, size_t next, trl_error *error) {
    const flight *f = &fly->flight;
    size_t frames_to_draw = 0;
    fly->is_counted = true;
    fly->to_draw = fly->started;
    for (size_t index = fly->first; wants_pictures(f) && index < trl_path_frames(f->path);
         index += f->stride) {
        size_t missing = 0;
        if (index >= next)
            TRY(count_missing(f, index, &missing, error));
        fly->to_draw += missing;
        frames_to_draw += missing > 0;
    }
    if (frames_to_draw && !fly->started)
        announce(f, frames_to_draw);
    return TRL_OK;
}

/* The time left is estimated from the first report on. That waits for the first picture, whose
 * time goes mostly on loading. */
static void report_progress(const fly_state *fly, size_t index) {
    const flight *f = &fly->flight;
    if (!fly->to_draw)
        host_progress(console_host(), PROGRESS_TASK,
                      (double)index / (double)trl_path_frames(f->path));
    else if (f->delivered)
        host_progress(console_host(), PROGRESS_TASK, (double)f->delivered / (double)fly->to_draw);
}

static trl_status visit_picture(fly_state *fly, size_t index, size_t camera, trl_error *error) {
    flight *f = &fly->flight;
    /* Every shard writes the poses of the whole flight. */
    bool is_in_shard = index % f->stride == fly->first;
    if (!is_in_shard && !f->options->poses)
        return TRL_OK;
    frame_files files;
    TRY(frame_files_name(&f->rig.cameras[camera].names, index, &files, error));
    flight_picture planned;
    TRY(flight_plan(f, index, camera, files.names.files[OUTPUT_IMAGE], &planned, error));
    TRY(rig_add_pose(&f->rig, camera, &planned.origin, error));
    if (!is_in_shard || !wants_pictures(f))
        return TRL_OK;
    if (!f->options->resume || !frame_files_exist(&files)) {
        fly->started++;
        return flight_draw(f, &planned, error);
    }
    check_labels(&fly->kept_frames, &files.names, &planned.label);
    return TRL_OK;
}

/* The program that sends the rows may be waiting for the last frame, so that is finished first. */
static trl_status await_frame(flight *f, size_t index, trl_error *error) {
    TRY(trl_path_read(f->path, index, false, error));
    if (index < trl_path_frames(f->path))
        return TRL_OK;
    TRY(flight_drain(f, error));
    TRY(frame_writers_wait(f->writers, error));
    return trl_path_read(f->path, index, true, error);
}

static trl_status draw_frames(fly_state *fly, trl_error *error) {
    flight *f = &fly->flight;
    for (size_t index = 0;; index++) {
        TRY(await_frame(f, index, error));
        if (index >= trl_path_frames(f->path))
            break;
        if (!fly->is_counted && trl_path_ended(f->path))
            TRY(count_work(fly, index, error));
        if (fly->is_counted)
            report_progress(fly, index);
        for (size_t camera = 0; camera < f->rig.count; camera++)
            TRY(visit_picture(fly, index, camera, error));
    }
    for (size_t camera = 0; camera < f->rig.count; camera++)
        if (f->boxes[camera])
            TRY(write_boxes(f->boxes_files[camera], f->boxes[camera], error));
    host_progress(console_host(), PROGRESS_TASK, 1);
    return TRL_OK;
}

/* A name with no frame's number is for the whole flight. The first frame's files stand for all. */
static trl_status check_files(fly_state *fly, size_t camera, trl_error *error) {
    flight *f = &fly->flight;
    const trl_sensor *sensor = f->rig.cameras[camera].sensor;
    if (image_is_streamed(f->options) && sensor && sensor->bits > 8)
        return FAIL_USAGE(error, "-o %s streams 8 bits, and %s has %u; write PNG files",
                          f->options->output, f->options->sensor, sensor->bits);
    output_names *patterns = &f->rig.cameras[camera].names;
    const char *boxes = patterns->files[OUTPUT_BOXES];
    if (boxes && !has_frame_number(boxes)) {
        if (f->options->resume || f->stride > 1)
            return FAIL_USAGE(error,
                              "with --resume or --shard, %s would lack some frames; put %%05d in "
                              "its name, for a file a frame",
                              boxes);
        f->boxes_files[camera] = boxes;
        patterns->files[OUTPUT_BOXES] = NULL;
    }
    frame_files files;
    TRY(frame_files_name(patterns, fly->first, &files, error));
    if (f->boxes_files[camera])
        files.names.files[OUTPUT_BOXES] = boxes;
    frame_files_make_folders(&files);
    return check_output_flags(f->options, &files.names, "'DIR/%05d.png'", error);
}

static trl_status prepare(flight *f, trl_error *error) {
    const command_options *options = f->options;
    TRY(open_scene(options, FOR_PICTURES, &f->scene, error));
    if (!options->table && !trl_scene_track(f->scene))
        return FAIL_USAGE(error, PATH_IS_NEEDED);
    TRY(open_path(options, f->scene, &f->path, error));
    f->frame = frame_from(options);
    TRY(flight_set_sun(f, error));
    f->draw = draw_from(options, f->scene);
    output_names names = output_names_from(options);
    f->draw.outputs = outputs_wanted(&names);
    if (image_is_streamed(options))
        f->draw.outputs |= TRL_OUTPUT_COLOUR;
    f->label = flight_label(options, f->scene, &f->frame, &f->draw);
    for (size_t camera = 0; camera < f->rig.count; camera++)
        if (f->boxes_files[camera])
            TRY(trl_boxes_create(trl_scene_world(f->scene), console_host(), &f->boxes[camera],
                                 error));
    return TRL_OK;
}

static trl_status open_video(flight *f, trl_error *error) {
    trl_frame frame = frame_from(f->options);
    trl_camera_place(&frame.camera, &(trl_body){0}, (double[]){0, 0}, 0, 0, 0, 0);
    TRY(rig_place(&f->rig, 0, &frame, error));
    return video_open(&f->video, f->options->output, frame.camera.width, frame.camera.height,
                      given_or(f->options->fps, DEFAULT_FPS), f->scene, error);
}

/* The caller closes what this opens, whatever comes of it. */
static trl_status fly_path(fly_state *fly, trl_error *error) {
    flight *f = &fly->flight;
    TRY(rig_open(f->options, output_names_from(f->options), &f->rig, error));
    for (size_t camera = 0; camera < f->rig.count; camera++)
        TRY(check_files(fly, camera, error));
    /* The scene may take minutes to open, so a missing ffmpeg is found first. */
    if (image_is_video(f->options))
        TRY(video_check(f->options->output, error));
    TRY(prepare(f, error));
    if (image_is_video(f->options))
        TRY(open_video(f, error));

    uint32_t threads = (uint32_t)given_or(f->options->threads, processor_count());
    TRY(frame_writers_start(threads, &f->writers, error));
    trl_status status = draw_frames(fly, error);
    return frame_writers_stop(f->writers, status, error);
}

static trl_status check_path_flags(const command_options *options, trl_error *error) {
    /* Only vectors can bring a track, and a preset has none. */
    bool has_files =
        options->name_count > 1 || (options->name_count && path_exists(options->names[0]));
    if (!options->table && !has_files)
        return FAIL_USAGE(error, PATH_IS_NEEDED);
    if (image_is_video(options) && options->shard[1] > 1)
        return FAIL_USAGE(error, "a video cannot be drawn in shards; write frames");
    if (options->shard[0] >= options->shard[1])
        return FAIL_USAGE(error, "--shard I/N needs I from 0 to N - 1");
    if (image_is_video(options) && options->resume)
        return FAIL_USAGE(error,
                          "a video cannot be resumed; write numbered frames with --resume -o "
                          "'frames/%%05d.png', then join them: ffmpeg -framerate %g -i "
                          "'frames/%%05d.png' -pix_fmt yuv420p flight.mp4",
                          given_or(options->fps, DEFAULT_FPS));
    if (image_is_streamed(options) && options->resume)
        return FAIL_USAGE(error, "a stream cannot be resumed; write files, or leave out --resume");
    return TRL_OK;
}

static trl_status run(const command_options *options, trl_error *error) {
    TRY(check_path_flags(options, error));
    TRY(check_camera_flags(options, error));
    fly_state fly = {
        .flight = {.options = options, .stride = (size_t)given_or(options->shard[1], 1)},
        .first = (size_t)given_or(options->shard[0], 0),
    };
    flight *f = &fly.flight;
    trl_status status = fly_path(&fly, error);
    status = video_close(&f->video, status, error);
    for (size_t camera = 0; camera < f->rig.count; camera++)
        trl_boxes_destroy(f->boxes[camera]);
    trl_renderer_destroy(f->renderer);
    trl_path_close(f->path);
    trl_scene_close(f->scene);
    return rig_close(&f->rig, status, error);
}

const command_desc fly_command = {
    .name = "fly",
    .arguments = "[SCENE] --path PATH.csv|.gpx|.kml [flags] -o 'DIR/%05d.png'|FLIGHT.mp4",
    .summary = "Draw settled frames along a path or a track, to files or a video",
    .example = "printf '%s\\n' time,x,y,above,heading,pitch"
               " 0,3000,-3000,900,330,-20 1,2500,-2500,700,330,-20 |\n"
               "    terrella fly island --path - --fps 2"
               " -o 'frames/%05d.png' --depth 'frames/%05d.tif'",
    .flags =
        FLAGS_SCENE | FLAGS_LENS | FLAGS_DRAW | FLAGS_GPU | FLAGS_OUTPUT | FLAGS_LAYERS | FLAGS_FLY,
    .max_names = MAX_NAMES,
    .run = run,
};
