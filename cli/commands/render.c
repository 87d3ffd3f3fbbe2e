/* terrella render: one settled picture from each camera. */
#include "commands/commands.h"

#include "base/host.h"
#include "base/system.h"
#include "common/camera.h"
#include "common/files.h"
#include "common/rig.h"
#include "common/setup.h"

#include <stdlib.h>
#include <string.h>

/* A larger image is not worth the memory for a copy. */
#define MOST_COPIED_BYTES (64 * MEBIBYTE)

/* The image is slow to compress, so it has a thread of its own. */
typedef struct image_job {
    const char *file;
    trl_picture picture;
    uint8_t *copy; /* of its colour, which outlasts the renderer; or NULL */
    system_thread thread;
    bool running;
    trl_status status;
    trl_error error;
} image_job;

static void run_image_job(void *argument) {
    image_job *job = argument;
    job->status = write_colour(job->file, &job->picture, &job->error);
}

static void start_image_job(image_job *job, const char *file, const trl_picture *picture) {
    if (!file || is_device(file) || picture->levels)
        return;
    job->file = file;
    job->picture = *picture;
    size_t bytes = (size_t)COLOUR_BYTES * picture->width * picture->height;
    job->copy = bytes <= MOST_COPIED_BYTES ? malloc(bytes) : NULL;
    if (job->copy)
        job->picture.colour = memcpy(job->copy, picture->colour, bytes);
    job->running = thread_start(&job->thread, run_image_job, job);
}

static void wait_for_image_job(image_job *job) {
    if (job->running)
        thread_join(&job->thread);
    job->running = false;
}

/* Destroying the renderer takes about as long as the image does. */
static trl_status write_and_destroy(trl_renderer **renderer, output_names names,
                                    const trl_picture *picture, const picture_origin *origin,
                                    trl_error *error) {
    image_job image = {0};
    start_image_job(&image, names.files[OUTPUT_IMAGE], picture);
    if (image.running)
        names.files[OUTPUT_IMAGE] = NULL;
    trl_status status = write_outputs(&names, picture, origin, error);
    if (!image.copy)
        wait_for_image_job(&image);
    trl_renderer_destroy(*renderer);
    *renderer = NULL;
    wait_for_image_job(&image);
    free(image.copy);
    return image.status == TRL_OK ? status : error_copy(error, &image.error);
}

typedef struct render_state {
    const command_options *options;
    camera_rig rig;
    trl_scene *scene;
    trl_renderer *renderer;
    trl_frame frame; /* at the rig's pose */
} render_state;

/* The camera stands still while its shutter is open, and the scene's movers do not. */
static trl_status move_scene(void *scene, double seconds, trl_frame *frame, trl_error *error) {
    (void)frame;
    return trl_scene_place_movers(scene, seconds, error);
}

static trl_status render_camera(render_state *state, size_t index, trl_error *error) {
    const mounted_camera *camera = &state->rig.cameras[index];
    trl_frame frame = state->frame;
    TRY(rig_place(&state->rig, index, &frame, error));
    picture_origin origin = {.scene = state->scene};
    rig_describe(&state->rig, index, &frame, camera->names.files[OUTPUT_IMAGE], &origin);
    TRY(rig_add_pose(&state->rig, index, &origin, error));

    trl_draw draw = draw_from(state->options, state->scene);
    draw.outputs = outputs_wanted(&camera->names);
    trl_capture capture = {.struct_size = sizeof capture,
                           .sensor = camera->sensor,
                           .move = trl_scene_mover_count(state->scene) ? move_scene : NULL,
                           .user = state->scene};
    const trl_picture *picture;
    TRY(camera->sensor
            ? trl_renderer_capture(state->renderer, &frame, &draw, &capture, &picture, error)
            : trl_renderer_render(state->renderer, &frame, &draw, &picture, error));
    if (index + 1 < state->rig.count)
        return write_outputs(&camera->names, picture, &origin, error);
    return write_and_destroy(&state->renderer, camera->names, picture, &origin, error);
}

static trl_status check_files(const render_state *state, trl_error *error) {
    for (size_t k = 0; k < state->rig.count; k++) {
        const mounted_camera *camera = &state->rig.cameras[k];
        /* Its name may be a folder's. */
        for (int kind = 0; kind < OUTPUT_COUNT && *camera->name; kind++)
            if (camera->names.files[kind])
                make_folder_of(camera->names.files[kind]);
        TRY(check_output_flags(state->options, &camera->names, "IMAGE.png", error));
    }
    return TRL_OK;
}

/* The caller closes what this opens, whatever comes of it. */
static trl_status render_scene(render_state *state, trl_error *error) {
    const command_options *options = state->options;
    if (image_is_video(options))
        return FAIL_USAGE(error, "%s: -o writes .png or .jpg; terrella fly writes a video",
                          options->output);
    output_names names = output_names_from(options);
    if (image_is_piped(options))
        names.files[OUTPUT_IMAGE] = STANDARD_OUTPUT;
    TRY(rig_open(options, names, &state->rig, error));
    TRY(check_files(state, error));
    TRY(open_scene(options, FOR_PICTURES, &state->scene, error));

    trl_world *world = trl_scene_world(state->scene);
    state->frame = frame_from(options);
    TRY(place_camera(options, state->scene, &state->frame.camera, error));
    /* The cameras of a rig share one sun. */
    if (options->sensor)
        fix_sun(options, trl_world_body(world), &state->frame);
    else
        aim_sun(options, trl_world_body(world), &state->frame);
    TRY(follow_time(options, state->scene, trl_scene_date(state->scene), &state->frame, error));
    TRY(open_renderer(world, renderer_desc_from(options), &state->renderer, error));
    for (size_t k = 0; k < state->rig.count; k++)
        TRY(render_camera(state, k, error));
    return TRL_OK;
}

static trl_status run(const command_options *options, trl_error *error) {
    TRY(check_camera_flags(options, error));
    render_state state = {.options = options};
    trl_status status = render_scene(&state, error);
    trl_renderer_destroy(state.renderer);
    trl_scene_close(state.scene);
    return rig_close(&state.rig, status, error);
}

const command_desc render_command = {
    .name = "render",
    .arguments = "[SCENE] [flags] -o IMAGE.png",
    .summary = "Draw one settled picture, with depth and ids if asked",
    .example = "terrella render island --above 2000,-3000,300 --look 330,-10 -o island.png",
    .flags = FLAGS_SCENE | FLAGS_POSE | FLAGS_LENS | FLAGS_DRAW | FLAGS_GPU | FLAGS_OUTPUT |
             FLAGS_LAYERS,
    .max_names = MAX_NAMES,
    .run = run,
};
