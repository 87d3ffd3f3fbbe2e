/* terrella render: one settled picture. */
#include "commands/commands.h"

#include "base/host.h"
#include "base/system.h"
#include "common/camera.h"
#include "common/outputs.h"
#include "common/setup.h"

#include <stdlib.h>
#include <string.h>

#define DEVICE_FOLDER "/dev/"
#define STANDARD_OUTPUT DEVICE_FOLDER "stdout"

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
    /* A device may be a pipe that another output shares. */
    if (!file || strncmp(file, DEVICE_FOLDER, strlen(DEVICE_FOLDER)) == 0)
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
static trl_status write_and_destroy(trl_renderer *renderer, output_names names,
                                    const trl_picture *picture, const picture_origin *origin,
                                    trl_error *error) {
    image_job image = {0};
    start_image_job(&image, names.files[OUTPUT_IMAGE], picture);
    if (image.running)
        names.files[OUTPUT_IMAGE] = NULL;
    trl_status status = write_outputs(&names, picture, origin, error);
    if (!image.copy)
        wait_for_image_job(&image);
    trl_renderer_destroy(renderer);
    wait_for_image_job(&image);
    free(image.copy);
    return image.status == TRL_OK ? status : error_copy(error, &image.error);
}

static trl_status render_scene(const command_options *options, const output_names *names,
                               const trl_scene *scene, trl_error *error) {
    trl_world *world = trl_scene_world(scene);
    trl_frame frame = frame_from(options);
    TRY(place_camera(options, scene, &frame.camera, error));
    aim_sun(options, trl_world_body(world), &frame);
    trl_draw draw = draw_from(options, scene);
    draw.outputs = outputs_wanted(names);

    picture_origin origin = {scene, frame.camera, frame.lens};
    trl_renderer *renderer;
    TRY(open_renderer(world, renderer_desc_from(options), &renderer, error));
    const trl_picture *picture;
    trl_status status = trl_renderer_render(renderer, &frame, &draw, &picture, error);
    if (status == TRL_OK)
        return write_and_destroy(renderer, *names, picture, &origin, error);
    trl_renderer_destroy(renderer);
    return status;
}

static trl_status run(const command_options *options, trl_error *error) {
    output_names names = output_names_from(options);
    if (image_is_piped(options))
        names.files[OUTPUT_IMAGE] = STANDARD_OUTPUT;
    TRY(check_camera_flags(options, error));
    TRY(check_output_flags(options, &names, "IMAGE.png", error));

    trl_scene *scene;
    TRY(open_scene(options, FOR_PICTURES, &scene, error));
    trl_status status = render_scene(options, &names, scene, error);
    trl_scene_close(scene);
    return status;
}

const command_desc render_command = {
    .name = "render",
    .arguments = "[SCENE] [flags] -o IMAGE.png",
    .summary = "Draw one settled picture, with depth and ids if asked",
    .example = "terrella render island --above 2000,-3000,300 --look 330,-10 -o island.png",
    .flags = FLAGS_SCENE | FLAGS_POSE | FLAGS_LENS | FLAGS_DRAW | FLAGS_GPU | FLAGS_OUTPUT |
             FLAGS_LAYERS,
    .max_names = 1,
    .run = run,
};
