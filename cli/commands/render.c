/* terrella render: one settled picture. */
#include "commands/commands.h"

#include "base/system.h"
#include "common/camera.h"
#include "common/outputs.h"
#include "common/setup.h"

#define DEVICE_FOLDER "/dev/"
#define STANDARD_OUTPUT DEVICE_FOLDER "stdout"

typedef struct write_job {
    output_names names;
    const trl_picture *picture;
    const picture_origin *origin;
    trl_status status;
    trl_error error;
} write_job;

static void run_write_job(void *argument) {
    write_job *job = argument;
    job->status = write_outputs(&job->names, job->picture, job->origin, &job->error);
}

/* The image is slow to compress, so a second thread writes the other files meanwhile. */
static trl_status write_in_parallel(const output_names *names, const trl_picture *picture,
                                    const picture_origin *origin, trl_error *error) {
    const char *image = names->files[OUTPUT_IMAGE];
    /* A device may be a pipe that another output shares. */
    if (!image || strncmp(image, DEVICE_FOLDER, strlen(DEVICE_FOLDER)) == 0)
        return write_outputs(names, picture, origin, error);

    write_job others = {.names = *names, .picture = picture, .origin = origin};
    others.names.files[OUTPUT_IMAGE] = NULL;
    system_thread thread;
    if (!thread_start(&thread, run_write_job, &others))
        return write_outputs(names, picture, origin, error);
    trl_status status = write_colour(image, picture, error);
    thread_join(&thread);

    if (status == TRL_OK && others.status != TRL_OK)
        return error_copy(error, &others.error);
    return status;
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
        status = write_in_parallel(names, picture, &origin, error);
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
