#include "bench/gpu.h"

#include "base/system.h"
#include "bench/gpu_report.h"
#include "common/console.h"
#include "common/lens.h"
#include "common/outputs.h"
#include "common/setup.h"

#include <stdlib.h>

/* A software driver takes seconds a frame, so unless --frames is given, a run is cut short. */
#define MAX_RUN_MS 20000
#define MIN_FRAMES 3

#define FRAMES_IN_FLIGHT 2
#define PRELOAD_FRAMES_AHEAD 3

typedef struct gpu_run {
    const bench_flight *flight;
    const bench_scene *scene;
    const command_options *options;
    uint32_t frames; /* in the whole path */
    trl_renderer *renderer;
    trl_lens lens;
    trl_camera camera; /* not yet placed */
} gpu_run;

static uint32_t outputs_timed(const bench_flight *flight) {
    return flight->kind == FLIGHT_BATCH ? TRL_OUTPUT_COLOUR | TRL_OUTPUT_DEPTH : 0;
}

/* The camera of a frame. Frame 0 is not timed, and run->frames is the last. */
static trl_status camera_of(const gpu_run *run, uint32_t number, trl_camera *camera,
                            trl_error *error) {
    double progress_per_frame = 1.0 / run->frames;
    *camera = run->camera;
    return flight_place_camera(run->flight, run->scene, number * progress_per_frame, camera, error);
}

/* This compiles the pipelines and, unless the flight starts cold, loads. It is what -o writes. */
static trl_status draw_untimed_frame(const gpu_run *run, trl_error *error) {
    const char *image = run->options->output;
    trl_frame frame = {
        .struct_size = sizeof frame, .lens = run->lens, .settle = !run->flight->starts_cold};
    trl_draw draw = {.struct_size = sizeof draw, .outputs = outputs_timed(run->flight)};
    if (image)
        draw.outputs |= TRL_OUTPUT_COLOUR;
    TRY(camera_of(run, 0, &frame.camera, error));

    const trl_picture *picture;
    TRY(trl_renderer_render(run->renderer, &frame, &draw, &picture, error));
    return image ? write_colour(image, picture, error) : TRL_OK;
}

static trl_status submit_timed_frame(const gpu_run *run, uint32_t number, trl_error *error) {
    flight_kind kind = run->flight->kind;
    trl_frame frame = {
        .struct_size = sizeof frame,
        .lens = run->lens,
        .settle = kind == FLIGHT_BATCH || kind == FLIGHT_REALIZE,
    };
    TRY(camera_of(run, number, &frame.camera, error));
    trl_camera ahead;
    if (kind == FLIGHT_BATCH) {
        TRY(camera_of(run, number + PRELOAD_FRAMES_AHEAD, &ahead, error));
        frame.preload = &ahead;
    }
    trl_draw draw = {.struct_size = sizeof draw, .outputs = outputs_timed(run->flight)};
    return trl_renderer_submit(run->renderer, &frame, &draw, error);
}

/* The log has room for run->frames. */
static trl_status time_frames(const gpu_run *run, flight_log *log, trl_error *error) {
    bool may_stop_early = !is_given(run->options->frames);
    uint32_t wanted = run->frames;
    uint32_t submitted = 0;
    double start_ms = clock_ms();
    double last_ms = start_ms;
    while (log->count < wanted) {
        while (submitted < wanted && submitted < log->count + FRAMES_IN_FLIGHT) {
            submitted++;
            TRY(submit_timed_frame(run, submitted, error));
        }
        const trl_picture *picture;
        TRY(trl_renderer_receive(run->renderer, &picture, error));
        double now_ms = clock_ms();
        log->frames[log->count++] = (frame_record){*picture, now_ms - last_ms};
        last_ms = now_ms;
        if (may_stop_early && now_ms - start_ms > MAX_RUN_MS && submitted >= MIN_FRAMES)
            wanted = submitted;
    }
    return TRL_OK;
}

static trl_status time_and_report(const gpu_run *run, json_t *results, trl_error *error) {
    const command_options *options = run->options;
    flight_log log = {
        .flight = run->flight,
        .instancing = options->instancing ? options->instancing : "gpu",
        .raster = options->raster ? options->raster : "auto",
        .note = run->scene->note,
        .frames = calloc(run->frames, sizeof(frame_record)),
    };
    if (!log.frames)
        return FAIL_MEMORY(error);
    trl_status status = draw_untimed_frame(run, error);
    if (status == TRL_OK)
        status = time_frames(run, &log, error);
    if (status == TRL_OK)
        status = report_flight(&log, results, error);
    free(log.frames);
    return status;
}

trl_status fly_once(const bench_flight *flight, const bench_scene *scene,
                    const command_options *options, json_t *results, trl_error *error) {
    gpu_run run = {
        .flight = flight,
        .scene = scene,
        .options = options,
        .lens = lens_from(options),
        .frames = (uint32_t)given_or(options->frames, flight->frames),
    };
    set_intrinsics(options, &run.camera);

    trl_renderer_desc desc = renderer_desc_from(options);
    if (!is_given(options->memory))
        desc.memory = (uint64_t)(flight->memory_mib * BYTES_PER_MIB);
    /* In one batch, so that the frame's timestamps take it all in. */
    if (flight->kind == FLIGHT_REALIZE)
        desc.chunks_per_update = TRL_MAX_CHUNKS_PER_UPDATE;
    TRY(open_renderer(scene->world, desc, &run.renderer, error));
    trl_status status = time_and_report(&run, results, error);
    trl_renderer_destroy(run.renderer);
    return status;
}

static trl_status fly_with_baseline(const bench_flight *flight, const bench_scene *scene,
                                    const command_options *options, json_t *results,
                                    trl_error *error) {
    TRY(fly_once(flight, scene, options, results, error));
    if (!flight->baseline_instancing || options->instancing || options->raster)
        return TRL_OK;
    command_options baseline = *options;
    baseline.instancing = flight->baseline_instancing;
    baseline.raster = "hardware";
    return fly_once(flight, scene, &baseline, results, error);
}

command_options with_size(const command_options *given, uint32_t width, uint32_t height) {
    command_options options = *given;
    options.size[0] = given_or(given->size[0], width);
    options.size[1] = given_or(given->size[1], height);
    return options;
}

trl_status bench_on_gpu(const bench_flight *flight, const command_options *given, json_t *results,
                        trl_error *error) {
    command_options sized = with_size(given, BENCH_WIDTH, BENCH_HEIGHT);
    report_heading(results);
    bench_scene scene = {.host = console_host(), .data_folder = given->data};
    trl_status status = flight->make_scene(&scene, error);
    if (status == TRL_OK)
        status = fly_with_baseline(flight, &scene, &sized, results, error);
    close_bench_scene(&scene);
    return status;
}
