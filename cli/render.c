/* terrella render */
#include "cli.h"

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
    return write_outputs(names, picture, &frame.camera, error);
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
    "terrella render valley.tif --above 46.2,7.5,300 --look 120,-15 -o valley.png",
    FLAGS_SCENE | FLAGS_POSE | FLAGS_LENS | FLAGS_DRAW | FLAGS_GPU | FLAGS_OUTPUT | FLAGS_LAYERS,
    1,
    run};
