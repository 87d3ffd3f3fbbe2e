#include "bench/gpu.h"

#include "base/host.h"
#include "base/system.h"
#include "bench/gpu_report.h"
#include "bench/host_device.h"
#include "common/console.h"
#include "common/outputs.h"
#include "common/setup.h"

#include <stdlib.h>

#define MIN_FRAMES 3

typedef struct gpu_run {
    const bench_flight *flight;
    const bench_scene *scene;
    const command_options *options;
    uint32_t frames; /* in the whole path */
    trl_renderer *renderer;
    host_device *host; /* or NULL */
    trl_frame frame;   /* its camera is not yet placed */
} gpu_run;

/* The camera of a frame. Frame 0 is not timed, and run->frames is the last. */
static trl_status camera_of(const gpu_run *run, uint32_t number, trl_camera *camera,
                            trl_error *error) {
    *camera = run->frame.camera;
    return flight_place_camera(run->flight, run->scene, number, run->frames, camera, error);
}

static trl_draw draw_of(const bench_flight *flight) {
    return (trl_draw){
        .struct_size = sizeof(trl_draw), .outputs = flight->outputs, .temporal = flight->temporal};
}

/* `finished` gets the figures of the frame that had the slot before, or NULL. */
static trl_status submit_on_host(const gpu_run *run, const trl_frame *frame,
                                 const trl_picture **finished, trl_error *error) {
    trl_recording recording;
    TRY(host_device_begin(run->host, &recording, error));
    trl_draw draw = draw_of(run->flight);
    const trl_recorded *recorded;
    TRY(trl_renderer_record(run->renderer, frame, &draw, &recording, &recorded, error));
    *finished = recorded->finished;
    return host_device_submit(run->host, error);
}

/* This compiles the pipelines and, unless the flight starts cold, loads. It is what -o writes. */
static trl_status draw_untimed_frame(const gpu_run *run, trl_error *error) {
    const char *image = run->options->output;
    trl_frame frame = run->frame;
    frame.settle = !run->flight->starts_cold;
    trl_draw draw = draw_of(run->flight);
    if (image)
        draw.outputs |= TRL_OUTPUT_COLOUR;
    TRY(camera_of(run, 0, &frame.camera, error));

    const trl_picture *picture;
    if (run->host)
        return submit_on_host(run, &frame, &picture, error);
    TRY(trl_renderer_render(run->renderer, &frame, &draw, &picture, error));
    return image ? write_colour(image, picture, error) : TRL_OK;
}

static trl_status submit_timed_frame(const gpu_run *run, uint32_t number, trl_error *error) {
    flight_kind kind = run->flight->kind;
    trl_frame frame = run->frame;
    frame.settle = kind == FLIGHT_BATCH || kind == FLIGHT_REALIZE;
    TRY(camera_of(run, number, &frame.camera, error));
    trl_camera ahead;
    if (run->flight->preloads_ahead) {
        TRY(camera_of(run, number + run->flight->preloads_ahead, &ahead, error));
        frame.preload = &ahead;
    }
    trl_draw draw = draw_of(run->flight);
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
        while (submitted < wanted && submitted < log->count + BENCH_FRAMES_IN_FLIGHT) {
            submitted++;
            TRY(submit_timed_frame(run, submitted, error));
        }
        const trl_picture *picture;
        TRY(trl_renderer_receive(run->renderer, &picture, error));
        double now_ms = clock_ms();
        log->frames[log->count++] = (frame_record){*picture, now_ms - last_ms};
        last_ms = now_ms;
        if (may_stop_early && now_ms - start_ms > BENCH_MOST_MS && submitted >= MIN_FRAMES)
            wanted = submitted;
    }
    return TRL_OK;
}

/* A host gets a frame's figures when it next uses that slot, so a few more frames are drawn. */
static trl_status time_frames_on_host(const gpu_run *run, flight_log *log, trl_error *error) {
    bool may_stop_early = !is_given(run->options->frames);
    host_device_wait(run->host);
    double start_ms = clock_ms();
    double last_ms = start_ms;
    for (uint32_t number = 1; log->count < run->frames; number++) {
        trl_frame frame = run->frame;
        TRY(camera_of(run, number, &frame.camera, error));
        const trl_picture *finished;
        TRY(submit_on_host(run, &frame, &finished, error));
        if (number <= HOST_FRAMES)
            continue;
        double now_ms = clock_ms();
        log->frames[log->count++] = (frame_record){*finished, now_ms - last_ms};
        last_ms = now_ms;
        if (may_stop_early && now_ms - start_ms > BENCH_MOST_MS && log->count >= MIN_FRAMES)
            break;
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
        status = run->host ? time_frames_on_host(run, &log, error) : time_frames(run, &log, error);
    if (status == TRL_OK)
        status = report_flight(&log, results, error);
    free(log.frames);
    return status;
}

static trl_status open_on_host(gpu_run *run, trl_renderer_desc desc, trl_error *error) {
    TRY(host_device_open(run->host, &desc, error));
    desc.choose_gpu = false;
    desc.validate = false;
    return trl_renderer_embed(run->scene->world, &run->host->lent, &desc, &run->renderer, error);
}

trl_status fly_once(const bench_flight *flight, const bench_scene *scene,
                    const command_options *options, json_t *results, trl_error *error) {
    gpu_run run = {
        .flight = flight,
        .scene = scene,
        .options = options,
        .frame = frame_from(options),
        .frames = (uint32_t)given_or(options->frames, flight->frames),
    };
    run.frame.settle = false;
    TRY(turn_off_effects(options, scene->world, error));

    trl_renderer_desc desc = renderer_desc_from(options);
    if (!is_given(options->memory))
        desc.memory = (uint64_t)(flight->memory_mib * BYTES_PER_MIB);
    /* In one batch, so that the frame's timestamps take it all in. */
    if (flight->kind == FLIGHT_REALIZE)
        desc.chunks_per_update = TRL_MAX_CHUNKS_PER_UPDATE;
    host_device host = {0};
    run.host = flight->on_hosts_device ? &host : NULL;
    trl_status status = run.host ? open_on_host(&run, desc, error)
                                 : open_renderer(scene->world, desc, &run.renderer, error);
    if (status == TRL_OK)
        status = time_and_report(&run, results, error);
    host_device_wait(&host);
    trl_renderer_destroy(run.renderer);
    host_device_close(&host);
    return status;
}

static trl_status fly_with_baseline(const bench_flight *flight, const bench_scene *scene,
                                    const command_options *options, json_t *results,
                                    trl_error *error) {
    TRY(fly_once(flight, scene, options, results, error));
    if (options->instancing || options->raster)
        return TRL_OK;
    command_options baseline = *options;
    baseline.raster = "hardware";
    for (size_t k = 0; k < COUNT_OF(flight->baseline_instancing); k++) {
        baseline.instancing = flight->baseline_instancing[k];
        if (baseline.instancing)
            TRY(fly_once(flight, scene, &baseline, results, error));
    }
    return TRL_OK;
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

trl_status bench_beside(const bench_flight *flight, const bench_flight *baseline,
                        const command_options *options, json_t *results, trl_error *error) {
    TRY(bench_on_gpu(baseline, options, results, error));
    const json_t *baseline_row = last_row(results);
    TRY(bench_on_gpu(flight, options, results, error));
    report_against_baseline(last_row(results), baseline_row);
    return TRL_OK;
}
