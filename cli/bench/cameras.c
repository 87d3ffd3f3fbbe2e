#include "bench/cameras.h"

#include "base/host.h"
#include "bench/gpu.h"
#include "bench/gpu_report.h"
#include "common/console.h"

#include <stdio.h>

#define WIDTH_4K 3840
#define HEIGHT_4K 2160
#define FRAMES_4K 600
#define FRAMES_PER_LENS 300

/* An orthographic picture is drawn as from this many of its longer sides away. */
#define ORTHO_HEIGHT_IN_SIDES 1.2

typedef struct bench_lens {
    const char *name; /* NULL ends a list */
    trl_lens_kind kind;
    double fov; /* degrees; 0 for a lens that has none */
} bench_lens;

typedef struct viewpoint {
    const char *name;
    flight_path path;
    const bench_lens *lenses;
} viewpoint;

/* The barrel of a common machine-vision lens. */
static const double distortion[] = {-0.28, 0.07, 0.0002, 0.00002};

static const bench_lens baseline_lens = {"45 degrees", TRL_LENS_PINHOLE, BENCH_FOV_DEGREES};

static const bench_lens wide_lenses[] = {
    {"170 degrees", TRL_LENS_PINHOLE, 170},
    {"fisheye", TRL_LENS_FISHEYE, 180},
    {"panorama", TRL_LENS_PANORAMA, 0},
    {"distorted", TRL_LENS_DISTORTED, 55},
    {0},
};

static const bench_lens long_lenses[] = {
    {"5 degrees", TRL_LENS_PINHOLE, 5},
    {"0.5 degrees", TRL_LENS_PINHOLE, 0.5},
    {"0.01 degrees", TRL_LENS_PINHOLE, 0.01},
    {0},
};

static const bench_lens orbit_lenses[] = {
    {"5 degrees", TRL_LENS_PINHOLE, 5},
    {"0.5 degrees", TRL_LENS_PINHOLE, 0.5},
    {"0.01 degrees", TRL_LENS_PINHOLE, 0.01},
    {"orthographic", TRL_LENS_ORTHOGRAPHIC, 0},
    {0},
};

static const bench_lens map_lenses[] = {{"orthographic", TRL_LENS_ORTHOGRAPHIC, 0}, {0}};

#define WALKING                                                                                    \
    { .length = 30, .above = 1.7, .pitch = -5 }
#define OVER_THE_TREES                                                                             \
    { .start = -1100, .length = 60, .above = 300, .heading = 358, .pitch = -4 }

static const viewpoint wide_viewpoints[] = {
    {"walking", WALKING, wide_lenses},
    {"from 300 m", OVER_THE_TREES, wide_lenses},
};

static const viewpoint tele_viewpoints[] = {
    {"from 300 m", OVER_THE_TREES, long_lenses},
    {"from orbit", {.length = 300, .above = 400000, .pitch = -90}, orbit_lenses},
    {"down from 1200 m", {.length = 300, .above = 1200, .pitch = -90}, map_lenses},
};

/* The options that would ask for the lens. `sized` has a size. */
static command_options options_for_lens(const command_options *sized, const bench_lens *lens,
                                        const flight_path *path) {
    command_options options = *sized;
    options.fov = lens->fov > 0 ? lens->fov : NAN;
    options.intrinsics[0] = NAN;
    options.panorama = lens->kind == TRL_LENS_PANORAMA;
    for (size_t k = 0; k < COUNT_OF(options.fisheye); k++)
        options.fisheye[k] = lens->kind == TRL_LENS_FISHEYE ? 0 : NAN;
    for (size_t k = 0; k < COUNT_OF(options.distortion); k++)
        options.distortion[k] = NAN;
    if (lens->kind == TRL_LENS_DISTORTED)
        memcpy(options.distortion, distortion, sizeof distortion);
    if (lens->kind == TRL_LENS_ORTHOGRAPHIC) {
        double width_over_longer_side = fmin(1, options.size[0] / options.size[1]);
        options.ortho[0] = path->above / ORTHO_HEIGHT_IN_SIDES * width_over_longer_side;
    }
    return options;
}

static trl_status fly_lens(const char *bench, const viewpoint *view, const bench_lens *lens,
                           const bench_scene *scene, const command_options *sized, json_t *results,
                           trl_error *error) {
    bench_flight flight = {
        .name = bench, .kind = FLIGHT_STREAM, .frames = FRAMES_PER_LENS, .path = view->path};
    command_options options = options_for_lens(sized, lens, &view->path);
    printf("  %s, %s:\n", view->name, lens->name);
    fflush(stdout);
    TRY(fly_once(&flight, scene, &options, results, error));
    json_object_set_new(last_row(results), "viewpoint", json_string(view->name));
    json_object_set_new(last_row(results), "lens", json_string(lens->name));
    return TRL_OK;
}

static trl_status fly_viewpoint(const char *bench, const viewpoint *view, const bench_scene *scene,
                                const command_options *sized, json_t *results, trl_error *error) {
    TRY(fly_lens(bench, view, &baseline_lens, scene, sized, results, error));
    const json_t *baseline = last_row(results);
    for (const bench_lens *lens = view->lenses; lens->name; lens++) {
        TRY(fly_lens(bench, view, lens, scene, sized, results, error));
        report_against_baseline(last_row(results), baseline);
    }
    return TRL_OK;
}

static trl_status compare_lenses(const char *bench, const viewpoint *views, size_t count,
                                 const command_options *options, json_t *results,
                                 trl_error *error) {
    report_heading(results);
    command_options sized = with_size(options, BENCH_WIDTH, BENCH_HEIGHT);
    bench_scene scene = {.host = console_host()};
    trl_status status = open_earthlike(&scene, error);
    for (size_t k = 0; k < count && status == TRL_OK; k++)
        status = fly_viewpoint(bench, &views[k], &scene, &sized, results, error);
    close_bench_scene(&scene);
    return status;
}

trl_status bench_wide(const command_options *options, json_t *results, trl_error *error) {
    return compare_lenses("wide", wide_viewpoints, COUNT_OF(wide_viewpoints), options, results,
                          error);
}

trl_status bench_tele(const command_options *options, json_t *results, trl_error *error) {
    return compare_lenses("tele", tele_viewpoints, COUNT_OF(tele_viewpoints), options, results,
                          error);
}

command_options options_for_4k(const command_options *given) {
    return with_size(given, WIDTH_4K, HEIGHT_4K);
}

trl_status bench_4k(const command_options *options, json_t *results, trl_error *error) {
    static const bench_flight flight = {
        .name = "4k",
        .kind = FLIGHT_STREAM,
        .frames = FRAMES_4K,
        .make_scene = open_earthlike,
        .path = WALKING,
    };
    command_options sized = options_for_4k(options);
    return bench_on_gpu(&flight, &sized, results, error);
}
