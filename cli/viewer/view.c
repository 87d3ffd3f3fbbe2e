/* terrella view. Frames come back to host memory and are shown through OpenGL, so the viewer works
 * on any Vulkan device, also one that cannot present. */
#include "viewer/viewer.h"

#include <GL/gl.h>
#include <sys/stat.h>
#include <unistd.h>

#define TITLE "Terrella"
#define RELOAD_CHECK_SECONDS 0.25

static long long stamp_of(const options *o) {
    struct stat info;
    return o->name_count && stat(o->names[0], &info) == 0
               ? info.st_mtim.tv_sec * 1000000000LL + info.st_mtim.tv_nsec + info.st_size
               : 0;
}

static void note_problem(viewer *v, const char *message) {
    if (*message && strcmp(message, v->problem) != 0)
        fprintf(stderr, "terrella: %s\n", message);
    snprintf(v->problem, sizeof v->problem, "%s", message);
}

static trl_status render(viewer *v, trl_renderer *renderer, const trl_picture **picture,
                         trl_error *error) {
    v->frame.camera = v->frozen ? v->frozen_camera : v->camera;
    v->draw.observer = v->frozen ? &v->camera : NULL;
    v->draw.time = glfw.GetTime();
    return trl_renderer_render(renderer, &v->frame, &v->draw, picture, error);
}

/* The scene that is up stays until the new one has drawn a frame. */
static trl_status load(viewer *v, trl_error *error) {
    trl_scene *scene = NULL;
    trl_renderer *renderer = NULL;
    const trl_picture *unused;
    v->scene_stamp = stamp_of(v->o);
    trl_status status = open_scene(v->o, FOR_PICTURES, &scene, error);
    if (status == TRL_OK)
        status = open_renderer(v->o, trl_scene_world(scene), &renderer, error);
    if (status == TRL_OK && (!v->scene || trl_world_body(trl_scene_world(scene))->radius !=
                                              trl_world_body(trl_scene_world(v->scene))->radius)) {
        const trl_body *body = trl_world_body(trl_scene_world(scene));
        frame_from(v->o, scene, &v->frame, &v->draw);
        v->frame.settle = v->frozen = false, v->draw.outputs = TRL_OUTPUT_COLOUR,
        v->draw.temporal = isnan(v->o->samples);
        v->camera = v->frame.camera;
        status = place_camera(v->o, scene, &v->camera, error);
        if (status == TRL_OK) {
            v->pilot = pilot_from(body, &v->camera);
            trl_default_sun(body, &v->camera, v->frame.sun);
            aim_sun(v->o, body, &v->camera, v->frame.sun);
        }
    }
    if (status == TRL_OK)
        status = render(v, renderer, &unused, error);
    trl_renderer_destroy(status == TRL_OK ? v->renderer : renderer);
    trl_scene_close(status == TRL_OK ? v->scene : scene);
    if (status != TRL_OK)
        return status;
    v->scene = scene, v->renderer = renderer;
    v->draw.exposure = given_or(v->o->exposure, trl_scene_exposure(scene));
    note_problem(v, "");
    return TRL_OK;
}

static void describe(const viewer *v, const trl_picture *p, char *text, size_t size) {
    const pilot *at = &v->pilot;
    double azimuth, elevation;
    sun_angles(v, &azimuth, &elevation);
    FILE *out = fmemopen(text, size - 1, "w");
    if (!out)
        return;
    if (*v->problem)
        fprintf(out, "ERROR: %s\n", v->problem);
    if (!v->help_hidden) {
        fprintf(out, "%.6f, %.6f   %.1f m up   heading %.0f   sun %.0f, %.0f%s%s\n", at->at[0],
                at->at[1], at->above, at->heading, azimuth, elevation,
                at->walking ? "   walking" : "", v->frozen ? "   culling frozen" : "");
        fprintf(out, "frame %.1f ms:   plan %.2f", v->frame_ms, p->plan_ms + p->record_ms);
        for (trl_pass k = TRL_PASS_REALIZE; k <= TRL_PASS_SHADE; k++)
            fprintf(out, "   %s %.2f", trl_pass_name(k), p->pass_ms[k]);
        fprintf(out, "\n%u chunks to level %u   %llu of %llu instances   %llu MiB%s\n%s", p->chunks,
                p->deepest_level, (unsigned long long)p->instances_drawn,
                (unsigned long long)p->instances_resident,
                (unsigned long long)(p->gpu_memory_bytes >> 20),
                p->coarsening > 1 ? "   short of memory"
                : p->settled      ? ""
                                  : "   loading",
                input_help);
    }
    fclose(out);
}

static void save_screenshot(viewer *v, const trl_picture *p) {
    char name[64];
    trl_error error;
    int number = 1;
    do
        snprintf(name, sizeof name, "terrella-%04d.png", number++);
    while (access(name, F_OK) == 0);
    if (trl_write_image(name, &(trl_image){p->colour, p->width, p->height}, &error) == TRL_OK)
        fprintf(stderr, "terrella: wrote %s\n", name);
    else
        note_problem(v, error.message);
    v->wants_screenshot = false;
}

/* OpenGL is found at run time, so that the other commands need none. */
#define GL(name, ...) ((__typeof__(&(name)))glfw.GetProcAddress(#name))(__VA_ARGS__)

static trl_status show(viewer *v, const trl_picture *p, trl_error *error) {
    size_t bytes = (size_t)4 * p->width * p->height;
    if (bytes > v->pixel_bytes) {
        free(v->pixels);
        v->pixels = malloc(v->pixel_bytes = bytes);
    }
    if (!v->pixels)
        return out_of_memory(error);
    char text[2048] = "";
    describe(v, p, text, sizeof text);
    overlay_text(memcpy(v->pixels, p->colour, bytes), p->width, p->height, text);
    GL(glViewport, 0, 0, (GLsizei)p->width, (GLsizei)p->height);
    GL(glRasterPos2f, -1, 1);
    GL(glPixelZoom, 1, -1);
    GL(glDrawPixels, (GLsizei)p->width, (GLsizei)p->height, GL_RGBA, GL_UNSIGNED_BYTE, v->pixels);
    glfw.SwapBuffers(v->window);
    return TRL_OK;
}

static trl_status step(viewer *v, trl_error *error) {
    int width, height;
    glfw.GetFramebufferSize(v->window, &width, &height);
    if (width <= 0 || height <= 0)
        return glfw.WaitEventsTimeout(0.1), TRL_OK;
    if ((uint32_t)width != v->camera.width || (uint32_t)height != v->camera.height)
        trl_camera_lens(&v->camera, (uint32_t)width, (uint32_t)height, given_or(v->o->fov, 45));
    const trl_picture *picture = NULL;
    trl_status status = pilot_settle(&v->pilot, trl_scene_world(v->scene), &v->camera, error);
    if (status == TRL_OK)
        status = render(v, v->renderer, &picture, error);
    TRY(status);
    if (v->wants_screenshot)
        save_screenshot(v, picture);
    return show(v, picture, error);
}

static trl_status loop(viewer *v, trl_error *error) {
    TRY(load(v, error));
    glfw.WindowHint(GLFW_DEPTH_BITS, 0);
    v->window = glfw.CreateWindow((int)v->camera.width, (int)v->camera.height, TITLE, NULL, NULL);
    if (!v->window)
        return set_error(
            error, TRL_ERROR_DEVICE,
            "no window with OpenGL could be opened; terrella render draws to a file without one");
    glfw.MakeContextCurrent(v->window);
    glfw.SwapInterval(1);
    input_attach(v);
    for (double last = seconds_now(), checked = last; !glfw.WindowShouldClose(v->window);) {
        TRY(step(v, error));
        double now = seconds_now();
        v->frame_ms = (now - last) * 1000;
        input_poll(v, fmin(now - last, 0.1));
        last = now;
        if (now - checked < RELOAD_CHECK_SECONDS)
            continue;
        checked = now;
        if (stamp_of(v->o) != v->scene_stamp && load(v, error) != TRL_OK)
            note_problem(v, error->message);
    }
    return TRL_OK;
}

static trl_status run(const options *o, trl_error *error) {
    TRY(check_camera_flags(o, error));
    TRY(load_glfw(error));
    if (!glfw.Init())
        return set_error(
            error, TRL_ERROR_DEVICE,
            "there is no display to open a window on; terrella render draws to a file without one");
    viewer v = {.o = o};
    trl_status status = loop(&v, error);
    trl_renderer_destroy(v.renderer);
    trl_scene_close(v.scene);
    free(v.pixels);
    glfw.Terminate();
    return status;
}

const command view_command = {"view",
                              "[SCENE] [flags]",
                              "Fly over a scene in a window",
                              "terrella view island --sun 250,20",
                              FLAGS_SCENE | FLAGS_POSE | FLAGS_LENS | FLAGS_DRAW | FLAGS_GPU,
                              1,
                              run};
