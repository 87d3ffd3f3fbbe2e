/* terrella render */
#include "common/cli.h"

#include <pthread.h>

typedef struct layers {
    output_names names;
    const trl_picture *picture;
    const trl_camera *camera;
    trl_error error;
} layers;

static void *write_layers(void *argument) {
    layers *l = argument;
    l->error.status = write_outputs(&l->names, l->picture, l->camera, &l->error);
    return NULL;
}

/* The image is packed while the rest are written, unless they could share a pipe. */
static trl_status write_side_by_side(const output_names *names, const trl_picture *picture,
                                     const trl_camera *camera, trl_error *error) {
    layers rest = {*names, picture, camera, {0}};
    rest.names.image = NULL;
    pthread_t thread;
    if (!names->image || strncmp(names->image, "/dev/", 5) == 0 ||
        pthread_create(&thread, NULL, write_layers, &rest) != 0)
        return write_outputs(names, picture, camera, error);
    trl_status status =
        write_outputs(&(output_names){.image = names->image}, picture, camera, error);
    pthread_join(thread, NULL);
    if (status == TRL_OK)
        *error = rest.error;
    return status == TRL_OK ? rest.error.status : status;
}

static trl_status draw_and_write(const options *o, const output_names *names,
                                 const trl_scene *scene, trl_renderer **renderer,
                                 trl_error *error) {
    trl_frame frame;
    trl_draw draw;
    const trl_picture *picture;
    frame_from(o, scene, &frame, &draw);
    draw.outputs = outputs_wanted(names);
    TRY(place_camera(o, scene, &frame.camera, error));
    aim_sun(o, trl_world_body(trl_scene_world(scene)), &frame.camera, frame.sun);
    TRY(open_renderer(o, trl_scene_world(scene), renderer, error));
    TRY(trl_renderer_render(*renderer, &frame, &draw, &picture, error));
    return write_side_by_side(names, picture, &frame.camera, error);
}

static trl_status run(const options *o, trl_error *error) {
    output_names names = {o->output, o->depth, o->ids, o->radiance, o->stats};
    if (o->output && strcmp(o->output, "-") == 0)
        names.image = "/dev/stdout";
    TRY(check_picture_flags(o, &names, "IMAGE.png", error));
    trl_scene *scene = NULL;
    trl_renderer *renderer = NULL;
    trl_status status = open_scene(o, FOR_PICTURES, &scene, error);
    if (status == TRL_OK)
        status = draw_and_write(o, &names, scene, &renderer, error);
    trl_renderer_destroy(renderer);
    trl_scene_close(scene);
    return status;
}

const command render_command = {
    "render",
    "[SCENE] [flags] -o IMAGE.png",
    "Draw one settled picture, with depth and ids if asked",
    "terrella render island --above 2000,-3000,300 --look 330,-10 -o island.png",
    FLAGS_SCENE | FLAGS_POSE | FLAGS_LENS | FLAGS_DRAW | FLAGS_GPU | FLAGS_OUTPUT | FLAGS_LAYERS,
    1,
    run};
