/* The viewer's loop: draw, show, take input, and load the scene again when its file changes. */
#include "viewer/view.h"

#include "base/system.h"
#include "common/camera.h"
#include "common/lens.h"
#include "common/outputs.h"
#include "common/setup.h"
#include "viewer/display.h"
#include "viewer/input.h"
#include "viewer/pointer.h"

#define RELOAD_CHECK_MS 100
/* A slower frame moves the pilot only this far, so that a stall does not fling it. */
#define MAX_STEP_SECONDS 0.1
#define MINIMISED_WAIT_SECONDS 0.1
/* A number that changes when the scene's file does, or 0 if there is no such file. */
static uint64_t scene_file_stamp(const command_options *options) {
    file_facts facts;
    if (options->name_count == 0 || !file_facts_of(options->names[0], &facts))
        return 0;
    return facts.modified + facts.size;
}

/* It stays on the screen, and is printed unless it is there already. */
static void report_problem(viewer_state *viewer, const trl_error *error) {
    if (strcmp(error->message, viewer->problem) != 0)
        fprintf(stderr, "terrella: %s\n", error->message);
    snprintf(viewer->problem, sizeof viewer->problem, "%s", error->message);
}

static trl_status render_frame(viewer_state *viewer, trl_renderer *renderer,
                               const trl_picture **picture, trl_error *error) {
    if (viewer->culling_frozen) {
        viewer->frame.camera = viewer->frozen_camera;
        viewer->draw.observer = &viewer->camera;
    } else {
        viewer->frame.camera = viewer->camera;
        viewer->draw.observer = NULL;
    }
    viewer->draw.time = glfw.glfwGetTime();
    return trl_renderer_render(renderer, &viewer->frame, &viewer->draw, picture, error);
}

/* Puts the camera and the sun where the flags or the scene have them. */
static trl_status reset_view(viewer_state *viewer, const trl_scene *scene, trl_error *error) {
    const command_options *options = viewer->options;
    viewer->draw = draw_from(options, scene);
    viewer->draw.outputs = TRL_OUTPUT_COLOUR;
    viewer->draw.temporal = !is_given(options->samples);
    viewer->culling_frozen = false;
    viewer->frame = frame_from(options);
    viewer->frame.settle = viewer->frame.quality == TRL_QUALITY_EXACT;
    TRY(place_camera(options, scene, &viewer->frame.camera, error));

    const trl_body *body = trl_world_body(trl_scene_world(scene));
    fix_sun(options, body, &viewer->frame);
    TRY(follow_time(options, scene, trl_scene_date(scene), &viewer->frame, error));
    viewer->camera = viewer->frame.camera;
    viewer->pilot = pilot_from(body, &viewer->camera);
    viewer->home = viewer->pilot;
    viewer->glide.seconds_left = 0;
    viewer->focus = vector_of(viewer->camera.position);
    point_in_pixel(trl_scene_world(scene), &viewer->frame.lens, &viewer->camera,
                   (double[]){viewer->camera.cx, viewer->camera.cy}, &viewer->focus);
    viewer->overhead_width = ortho_width(options);
    return TRL_OK;
}

/* The pilot stays where it is, unless the scene is the first or has a body of another size. */
static trl_status draw_first_frame(viewer_state *viewer, const trl_scene *scene,
                                   trl_renderer *renderer, trl_error *error) {
    const trl_body *body = trl_world_body(trl_scene_world(scene));
    if (!viewer->scene || body->radius != viewer_body(viewer)->radius)
        TRY(reset_view(viewer, scene, error));
    const trl_picture *unused;
    return render_frame(viewer, renderer, &unused, error);
}

/* The scene that is up stays until the new one has drawn a frame. */
static trl_status load_scene(viewer_state *viewer, trl_error *error) {
    const command_options *options = viewer->options;
    viewer->scene_stamp = scene_file_stamp(options);
    trl_scene *scene;
    TRY(open_scene(options, FOR_PICTURES, &scene, error));
    trl_renderer *renderer = NULL;
    trl_status status =
        open_renderer(trl_scene_world(scene), renderer_desc_from(options), &renderer, error);
    if (status == TRL_OK)
        status = draw_first_frame(viewer, scene, renderer, error);
    if (status != TRL_OK) {
        trl_renderer_destroy(renderer);
        trl_scene_close(scene);
        return status;
    }

    trl_renderer_destroy(viewer->renderer);
    trl_scene_close(viewer->scene);
    viewer->scene = scene;
    viewer->renderer = renderer;
    viewer->loaded_ms = clock_ms();
    viewer->date = is_given(options->sun[0]) ? NAN : trl_scene_date(scene);
    viewer->draw.exposure = draw_from(options, scene).exposure;
    viewer->problem[0] = '\0';
    return TRL_OK;
}

static void reload_if_changed(viewer_state *viewer) {
    if (scene_file_stamp(viewer->options) == viewer->scene_stamp)
        return;
    trl_error error;
    if (load_scene(viewer, &error) != TRL_OK)
        report_problem(viewer, &error);
}

static void save_screenshot(viewer_state *viewer, const trl_picture *picture) {
    char name[PATH_SIZE];
    free_file_name(".png", name);
    trl_error error;
    if (write_colour(name, picture, &error) == TRL_OK)
        fprintf(stderr, "terrella: wrote %s\n", name);
    else
        report_problem(viewer, &error);
}

static void record_path(viewer_state *viewer) {
    path_recorder *recorder = &viewer->recorder;
    double now = glfw.glfwGetTime();
    trl_error error;
    trl_status status = TRL_OK;
    if (viewer->wants_recording && !recorder->is_on)
        status = recorder_start(recorder, viewer_body(viewer), now, &error);
    recorder_add(recorder, &viewer->pilot, now);
    if (!viewer->wants_recording)
        status = recorder_stop(recorder, &error);
    viewer->wants_recording = recorder->is_on;
    if (status != TRL_OK)
        report_problem(viewer, &error);
}

static trl_status follow_pilot(viewer_state *viewer, trl_error *error) {
    pilot_state *pilot = &viewer->pilot;
    const trl_world *world = trl_scene_world(viewer->scene);
    if (!is_ortho(viewer->options))
        return pilot_place_camera(pilot, world, &viewer->camera, error);

    viewer->overhead_width =
        clamp(viewer->overhead_width, TRL_MIN_OVERHEAD_WIDTH, TRL_MAX_OVERHEAD_WIDTH);
    TRY(trl_scene_place_overhead(viewer->scene, pilot->at, viewer->overhead_width, &viewer->camera,
                                 error));
    double ground;
    TRY(surface_height(world, pilot->at, &ground, error));
    *pilot = pilot_from(viewer_body(viewer), &viewer->camera);
    pilot->above = pilot->altitude - ground;
    return TRL_OK;
}

static trl_status show_next_frame(viewer_state *viewer, trl_error *error) {
    int width, height;
    glfw.glfwGetFramebufferSize(viewer->window, &width, &height);
    if (width <= 0 || height <= 0) {
        glfw.glfwWaitEventsTimeout(MINIMISED_WAIT_SECONDS);
        return TRL_OK;
    }
    trl_camera *camera = &viewer->camera;
    if ((uint32_t)width != camera->width || (uint32_t)height != camera->height)
        resize_camera(viewer->options, (uint32_t)width, (uint32_t)height, camera);
    TRY(follow_pilot(viewer, error));
    record_path(viewer);
    TRY(trl_scene_place_movers(viewer->scene, (clock_ms() - viewer->loaded_ms) / 1000, error));
    /* Past the last date that has a sky, it stays as it was. */
    if (!isnan(viewer->date))
        trl_scene_sky_at(viewer->scene, viewer_date(viewer), &viewer->frame, NULL);

    const trl_picture *picture;
    TRY(render_frame(viewer, viewer->renderer, &picture, error));
    if (viewer->wants_screenshot) {
        save_screenshot(viewer, picture);
        viewer->wants_screenshot = false;
    }
    /* A ray would wait for ground that is still loading. */
    viewer->is_over_ground = !viewer->help_hidden && picture->settled &&
                             point_under_cursor(viewer, &viewer->under_cursor);
    return display_picture(viewer, picture, error);
}

static trl_status view_until_closed(viewer_state *viewer, trl_error *error) {
    TRY(load_scene(viewer, error));
    TRY(display_open(viewer, error));
    input_attach(viewer);

    double last_frame_ms = clock_ms();
    double last_check_ms = last_frame_ms;
    while (!glfw.glfwWindowShouldClose(viewer->window)) {
        TRY(show_next_frame(viewer, error));
        double now_ms = clock_ms();
        viewer->frame_ms = now_ms - last_frame_ms;
        last_frame_ms = now_ms;
        input_poll(viewer, fmin(viewer->frame_ms / 1000, MAX_STEP_SECONDS));
        if (now_ms - last_check_ms >= RELOAD_CHECK_MS) {
            last_check_ms = now_ms;
            reload_if_changed(viewer);
        }
    }
    return TRL_OK;
}

static trl_status run(const command_options *options, trl_error *error) {
    TRY(check_camera_flags(options, error));
    TRY(load_glfw(error));
    if (!glfw.glfwInit())
        return FAIL(error, TRL_ERROR_DEVICE,
                    "there is no display to open a window on; "
                    "terrella render draws to a file without one");
    viewer_state viewer = {.options = options};
    trl_status status = view_until_closed(&viewer, error);
    trl_status recorded = recorder_stop(&viewer.recorder, status == TRL_OK ? error : NULL);
    status = status == TRL_OK ? recorded : status;
    trl_renderer_destroy(viewer.renderer);
    trl_scene_close(viewer.scene);
    display_free(&viewer);
    glfw.glfwTerminate();
    return status;
}

const command_desc view_command = {
    .name = "view",
    .arguments = "[SCENE] [flags]",
    .summary = "Fly over a scene in a window",
    .example = "terrella view island --sun 250,20",
    .flags = FLAGS_SCENE | FLAGS_POSE | FLAGS_LENS | FLAGS_DRAW | FLAGS_GPU,
    .max_names = MAX_NAMES,
    .run = run,
};
