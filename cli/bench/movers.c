/* bench movers: 100,000 boulders that circle over earthlike's forest, each set anew in every frame;
 * beside the same standing still, and the forest alone. */
#include "bench/earthlike.h"

#include "base/host.h"
#include "base/maths.h"
#include "base/system.h"
#include "bench/gpu.h"
#include "bench/spread.h"
#include "common/console.h"
#include "common/places.h"
#include "common/setup.h"

#include <stdlib.h>

#define MOVERS 100000
#define FRAMES 600
/* Their transforms are the host's work, so so many sets are made beforehand and used in turn. */
#define POSES 8
#define FIELD_SIDE 2000.0 /* metres, ahead of the camera */
#define LOWEST 25.0
#define HIGHEST 80.0
#define CIRCLE_RADIUS 1.0

typedef enum crowd_kind { CROWD_ABSENT, CROWD_STILL, CROWD_MOVING } crowd_kind;

typedef struct crowd {
    bench_scene scene;
    const command_options *options;
    trl_layer layer;
    trl_transform (*poses)[MOVERS];
    uint8_t (*colours)[3];
    trl_renderer *renderer;
    double *times; /* of each frame, and then of each call that sets them */
} crowd;

static trl_status make_crowd_of_movers(crowd *c, trl_error *error) {
    trl_world *world = c->scene.world;
    uint64_t random = 1;
    double east_per_metre = DEGREES_PER_METRE / cos(c->scene.at[0] * DEGREE);
    for (size_t k = 0; k < MOVERS; k++) {
        double north = FIELD_SIDE * bench_random(&random);
        double east = FIELD_SIDE * (bench_random(&random) - 0.5);
        double phase = 360 * bench_random(&random);
        double height = mix(LOWEST, HIGHEST, bench_random(&random));
        for (int pose = 0; pose < POSES; pose++) {
            double angle = phase + 360.0 * pose / POSES;
            double at[2] = {
                c->scene.at[0] + (north + CIRCLE_RADIUS * cos(angle * DEGREE)) * DEGREES_PER_METRE,
                c->scene.at[1] + (east + CIRCLE_RADIUS * sin(angle * DEGREE)) * east_per_metre};
            double ground = 0;
            if (pose == 0)
                TRY(surface_height(world, at, &ground, error));
            height += ground;
            c->poses[pose][k] =
                trl_transform_from_angles(trl_world_body(world), at, height, angle, 10, 20, 1);
        }
        for (int channel = 0; channel < 3; channel++)
            c->colours[k][channel] = (uint8_t)(UINT8_MAX * bench_random(&random));
    }
    trl_builtin_desc rock = {.struct_size = sizeof rock, .name = "rock", .size = 1};
    trl_model model;
    TRY(trl_world_add_builtin_model(world, &rock, &model, error));
    return trl_world_add_movers(world, model, 0, &c->layer, error);
}

static trl_status set_poses(const crowd *c, uint32_t frame, trl_error *error) {
    return trl_world_set_movers(c->scene.world, c->layer, MOVERS, c->poses[frame % POSES],
                                (const uint8_t(*)[3])c->colours, error);
}

/* The most that the process has held, and what the GPU holds. */
static void print_memory(const char *when, const trl_picture *picture) {
    printf("    %s: %u MiB of the host's memory, and %u of the GPU's\n", when,
           divide_up(process_peak_memory(), BYTES_PER_MIB),
           divide_up(picture->gpu_memory_bytes, BYTES_PER_MIB));
}

/* Leaves *frames at how many were timed. */
static trl_status time_frames(crowd *c, crowd_kind kind, uint32_t *frames, trl_error *error) {
    const bench_flight hover = {.path = {.above = 40, .pitch = -5}};
    trl_frame frame = frame_from(c->options);
    TRY(flight_place_camera(&hover, &c->scene, 0, 1, &frame.camera, error));
    trl_draw draw = {.struct_size = sizeof draw, .outputs = TRL_OUTPUT_COLOUR, .temporal = true};
    const trl_picture *picture;
    TRY(trl_renderer_render(c->renderer, &frame, &draw, &picture, error));
    if (kind == CROWD_MOVING && c->options->output)
        TRY(trl_write_image(c->options->output,
                            &(trl_image){picture->colour, picture->width, picture->height}, error));
    frame.settle = false;
    TRY(trl_renderer_submit(c->renderer, &frame, &draw, error));
    double start_ms = clock_ms();
    double *setting = c->times + *frames;
    for (uint32_t k = 0; k < *frames; k++) {
        double before_ms = clock_ms();
        if (kind == CROWD_MOVING)
            TRY(set_poses(c, k + 1, error));
        setting[k] = clock_ms() - before_ms;
        TRY(trl_renderer_submit(c->renderer, &frame, &draw, error));
        TRY(trl_renderer_receive(c->renderer, &picture, error));
        c->times[k] = clock_ms() - before_ms;
        if (kind == CROWD_MOVING && k == *frames / 10)
            print_memory("after a tenth of the moving frames", picture);
        if (!is_given(c->options->frames) && clock_ms() - start_ms > BENCH_MOST_MS) {
            memmove(c->times + k + 1, setting, (k + 1) * sizeof *setting);
            *frames = k + 1;
        }
    }
    TRY(trl_renderer_receive(c->renderer, &picture, error));
    if (kind == CROWD_MOVING)
        print_memory("after them all", picture);
    return TRL_OK;
}

static trl_status time_crowds(crowd *c, uint32_t most_frames, json_t *results, trl_error *error) {
    static const char *const names[] = {"none", "standing", "moving"};
    TRY(open_earthlike(&c->scene, error));
    TRY(make_crowd_of_movers(c, error));
    TRY(open_renderer(c->scene.world, renderer_desc_from(c->options), &c->renderer, error));
    printf("%-14s %8s %8s %8s %8s\n", "movers", "frames", "median", "p99", "setting");
    for (crowd_kind kind = CROWD_ABSENT; kind <= CROWD_MOVING; kind++) {
        uint32_t frames = kind == CROWD_MOVING ? most_frames : MIN(most_frames, FRAMES);
        for (int twice = 0; twice < 2 && kind == CROWD_STILL; twice++)
            TRY(set_poses(c, 0, error));
        TRY(time_frames(c, kind, &frames, error));
        time_spread frame_ms = spread_of(c->times, frames);
        double setting_ms = spread_of(c->times + frames, frames).median;
        printf("%-14s %8u %8.2f %8.2f %8.2f\n", names[kind], frames, frame_ms.median, frame_ms.p99,
               setting_ms);
        json_array_append_new(results,
                              json_pack("{ss ss sf sf}", "name", "movers", "movers", names[kind],
                                        "median_ms", frame_ms.median, "setting_ms", setting_ms));
    }
    printf("    ms a frame by the wall clock, of which trl_world_set_movers takes the last\n\n");
    return TRL_OK;
}

trl_status bench_movers(const command_options *options, json_t *results, trl_error *error) {
    command_options sized = with_size(options, BENCH_WIDTH, BENCH_HEIGHT);
    uint32_t frames = (uint32_t)given_or(options->frames, FRAMES);
    crowd c = {.scene = {.host = console_host()},
               .options = &sized,
               .poses = malloc(POSES * sizeof *c.poses),
               .colours = malloc(MOVERS * sizeof *c.colours),
               .times = calloc(frames, 2 * sizeof *c.times)};
    trl_status status = c.poses && c.colours && c.times ? time_crowds(&c, frames, results, error)
                                                        : FAIL_MEMORY(error);
    trl_renderer_destroy(c.renderer);
    close_bench_scene(&c.scene);
    free(c.poses);
    free(c.colours);
    free(c.times);
    return status;
}
