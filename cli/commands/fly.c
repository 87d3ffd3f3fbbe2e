/* terrella fly: settled frames along a path, with drawing, read-back and encoding overlapped. */
#include "commands/commands.h"

#include "base/host.h"
#include "base/system.h"
#include "commands/frame_files.h"
#include "commands/frame_writers.h"
#include "common/camera.h"
#include "common/console.h"
#include "common/lens.h"
#include "common/setup.h"

#define FRAMES_IN_FLIGHT 2
#define PROGRESS_TASK "frames"

/* A frame that was submitted and is not yet received. */
typedef struct frame_in_flight {
    size_t index; /* along the path */
    picture_origin origin;
    frame_label label;
} frame_in_flight;

typedef struct fly_state {
    const command_options *options;
    output_names patterns;
    trl_scene *scene;
    trl_path *path;
    trl_renderer *renderer; /* NULL until a frame needs it, which under --resume none may */
    frame_writers *writers;
    trl_frame frame;
    trl_draw draw;
    frame_label label; /* what all its frames share */
    label_check kept_frames;

    /* This shard's frames are `first`, and every `stride`th after it: `total` in all. */
    size_t first, stride, total;
    size_t submitted, received, skipped;
    frame_in_flight in_flight[FRAMES_IN_FLIGHT]; /* a ring, by the counts above */
} fly_state;

/* As trl_path_frame. Under --ortho, the path gives at most the place, the time and the sun. */
static trl_status frame_on_path(const fly_state *fly, size_t index, trl_frame *frame, double *time,
                                trl_error *error) {
    TRY(trl_path_frame(fly->path, index, frame, time, error));
    if (is_ortho(fly->options))
        return place_overhead(fly->options, fly->scene, &frame->camera, error);
    return TRL_OK;
}

/* Waits for the oldest frame in flight, and sends it on its way. */
static trl_status receive_frame(fly_state *fly, trl_error *error) {
    const frame_in_flight *oldest = &fly->in_flight[fly->received % FRAMES_IN_FLIGHT];
    const trl_picture *picture;
    TRY(trl_renderer_receive(fly->renderer, &picture, error));
    fly->received++;

    if (image_is_piped(fly->options)) {
        fwrite(picture->colour, (size_t)COLOUR_BYTES * picture->width, picture->height, stdout);
        TRY(flush_standard_output(error));
    }
    size_t to_draw = fly->total - fly->skipped;
    host_progress(console_host(), PROGRESS_TASK, (double)fly->received / (double)to_draw);
    return frame_writers_submit(fly->writers, oldest->index, picture, &oldest->origin,
                                &oldest->label, error);
}

static trl_status submit_frame(fly_state *fly, size_t index, trl_error *error) {
    TRY(frame_on_path(fly, index, &fly->frame, &fly->draw.time, error));
    if (!fly->renderer)
        TRY(open_renderer(trl_scene_world(fly->scene), renderer_desc_from(fly->options),
                          &fly->renderer, error));

    /* The next frame loads while this one draws. If it is at fault, its own turn will say so. */
    trl_frame frame = fly->frame;
    trl_frame next = fly->frame;
    size_t next_index = index + fly->stride;
    if (next_index < trl_path_frames(fly->path) &&
        frame_on_path(fly, next_index, &next, NULL, NULL) == TRL_OK)
        frame.preload = &next.camera;

    TRY(trl_renderer_submit(fly->renderer, &frame, &fly->draw, error));
    picture_origin origin = {fly->scene, frame.camera, frame.lens};
    fly->in_flight[fly->submitted % FRAMES_IN_FLIGHT] =
        (frame_in_flight){index, origin, label_of_frame(&fly->label, &frame, fly->draw.time)};
    fly->submitted++;
    return TRL_OK;
}

static trl_status skip_frame(fly_state *fly, size_t index, const frame_files *files,
                             trl_error *error) {
    fly->skipped++;
    trl_frame frame = fly->frame;
    double time;
    TRY(frame_on_path(fly, index, &frame, &time, error));
    frame_label label = label_of_frame(&fly->label, &frame, time);
    check_labels(&fly->kept_frames, &files->names, &label);
    return TRL_OK;
}

static trl_status draw_frames(fly_state *fly, trl_error *error) {
    for (size_t index = fly->first; index < trl_path_frames(fly->path); index += fly->stride) {
        frame_files files;
        TRY(frame_files_name(&fly->patterns, index, &files, error));
        if (fly->options->resume && frame_files_exist(&files)) {
            TRY(skip_frame(fly, index, &files, error));
            continue;
        }
        TRY(submit_frame(fly, index, error));
        if (fly->submitted - fly->received == FRAMES_IN_FLIGHT)
            TRY(receive_frame(fly, error));
    }
    while (fly->received < fly->submitted)
        TRY(receive_frame(fly, error));
    host_progress(console_host(), PROGRESS_TASK, 1);
    return TRL_OK;
}

/* The sun stands still unless the path moves it. Every shard takes it from the path's first row,
 * so that they agree. */
static trl_status set_sun(fly_state *fly, trl_error *error) {
    TRY(frame_on_path(fly, 0, &fly->frame, NULL, error));
    const double *sun = fly->frame.sun;
    bool path_has_sun = sun[0] != 0 || sun[1] != 0 || sun[2] != 0;
    if (path_has_sun && is_given(fly->options->sun[0]))
        return FAIL_USAGE(error, "the path has a sun of its own, so it takes no --sun");
    fix_sun(fly->options, trl_world_body(trl_scene_world(fly->scene)), &fly->frame);
    return TRL_OK;
}

/* The caller closes the scene, the path and the renderer, whatever comes of this. */
static trl_status fly_path(fly_state *fly, trl_error *error) {
    const command_options *options = fly->options;
    TRY(open_scene(options, FOR_PICTURES, &fly->scene, error));
    trl_path_desc desc = {
        .struct_size = sizeof desc,
        .host = console_host(),
        .file = table_file(options),
        .fps = given_or(options->fps, 0),
    };
    TRY(trl_path_open(trl_scene_world(fly->scene), &desc, &fly->path, error));
    size_t frames = trl_path_frames(fly->path);
    if (fly->first < frames)
        fly->total = (frames - fly->first + fly->stride - 1) / fly->stride;

    fly->frame = frame_from(options);
    TRY(set_sun(fly, error));
    fly->draw = draw_from(options, fly->scene);
    fly->draw.outputs = outputs_wanted(&fly->patterns);
    if (image_is_piped(options))
        fly->draw.outputs |= TRL_OUTPUT_COLOUR;
    fly->label = flight_label(options, fly->scene, &fly->frame, &fly->draw);

    uint32_t threads = (uint32_t)given_or(options->threads, processor_count());
    TRY(frame_writers_start(&fly->patterns, threads, &fly->writers, error));
    trl_status status = draw_frames(fly, error);
    return frame_writers_stop(fly->writers, status, error);
}

static trl_status check_path_flags(const command_options *options, trl_error *error) {
    if (!options->table)
        return FAIL_USAGE(error, "--path PATH.csv is needed");
    if (options->shard[0] >= options->shard[1])
        return FAIL_USAGE(error, "--shard I/N needs I from 0 to N - 1");
    if (image_is_piped(options) && options->resume)
        return FAIL_USAGE(error, "a stream cannot be resumed; write files, or leave out --resume");
    return TRL_OK;
}

static trl_status run(const command_options *options, trl_error *error) {
    TRY(check_path_flags(options, error));
    TRY(check_camera_flags(options, error));
    fly_state fly = {
        .options = options,
        .patterns = output_names_from(options),
        .first = (size_t)given_or(options->shard[0], 0),
        .stride = (size_t)given_or(options->shard[1], 1),
    };

    /* The first frame's files stand for all. */
    frame_files files;
    TRY(frame_files_name(&fly.patterns, fly.first, &files, error));
    frame_files_make_folders(&files);
    TRY(check_output_flags(options, &files.names, "'DIR/%05d.png'", error));

    trl_status status = fly_path(&fly, error);
    trl_renderer_destroy(fly.renderer);
    trl_path_close(fly.path);
    trl_scene_close(fly.scene);
    return status;
}

const command_desc fly_command = {
    .name = "fly",
    .arguments = "[SCENE] --path PATH.csv [flags] -o 'DIR/%05d.png'",
    .summary = "Draw settled frames along a path, to files or to ffmpeg",
    .example = "printf '%s\\n' time,x,y,above,heading,pitch"
               " 0,3000,-3000,900,330,-20 1,2500,-2500,700,330,-20 |\n"
               "    terrella fly island --path - --fps 2"
               " -o 'frames/%05d.png' --depth 'frames/%05d.tif'",
    .flags =
        FLAGS_SCENE | FLAGS_LENS | FLAGS_DRAW | FLAGS_GPU | FLAGS_OUTPUT | FLAGS_LAYERS | FLAGS_FLY,
    .max_names = 1,
    .run = run,
};
