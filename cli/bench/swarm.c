/* bench swarm: many small cameras in one call, beside the same cameras one at a time. */
#include "bench/earthlike.h"

#include "base/host.h"
#include "base/maths.h"
#include "base/system.h"
#include "bench/gpu.h"
#include "common/console.h"
#include "common/lens.h"
#include "common/places.h"
#include "common/setup.h"

#define CAMERAS 64
#define IMAGE_SIDE 128
#define STEPS 100
#define MOST_STEPS_ONE_AT_A_TIME 5 /* each takes a second */

/* Each camera flies a circle around the scene's place, at 10 m/s and 30 steps a second. */
#define LEAST_RADIUS 50.0
#define MOST_RADIUS 1000.0
#define METRES_PER_STEP (10 / 30.0)
#define LOWEST 5.0
#define HIGHEST 60.0
#define PITCH (-15)
#define SUN_AZIMUTH 230
#define SUN_ELEVATION 35

typedef struct swarm {
    const bench_scene *scene;
    trl_renderer *renderer;
    trl_frame frames[CAMERAS];
    /* Summed over the pictures that were timed. */
    double plan_ms, record_ms, gpu_ms;
    uint64_t pictures, peak_memory_bytes;
} swarm;

typedef trl_status swarm_drawing(swarm *s, trl_error *error);

static const trl_draw colour_and_depth = {.struct_size = sizeof(trl_draw),
                                          .outputs = TRL_OUTPUT_COLOUR | TRL_OUTPUT_DEPTH};

static trl_status place_cameras(swarm *s, uint32_t step, trl_error *error) {
    const trl_world *world = s->scene->world;
    uint64_t random = 1;
    for (size_t k = 0; k < CAMERAS; k++) {
        double radius = mix(LEAST_RADIUS, MOST_RADIUS, sqrt(bench_random(&random)));
        double bearing = 2 * PI * bench_random(&random) + step * METRES_PER_STEP / radius;
        double above = mix(LOWEST, HIGHEST, bench_random(&random));
        double degrees = radius * DEGREES_PER_METRE;
        double at[2] = {s->scene->at[0] + degrees * cos(bearing),
                        s->scene->at[1] + degrees * sin(bearing) / cos(s->scene->at[0] * DEGREE)};
        double ground;
        TRY(surface_height(world, at, &ground, error));
        trl_camera_place(&s->frames[k].camera, trl_world_body(world), at, ground + above,
                         bearing / DEGREE + 90, PITCH, 0);
    }
    return TRL_OK;
}

static void count_picture(swarm *s, const trl_picture *picture) {
    s->pictures++;
    s->plan_ms += picture->plan_ms;
    s->record_ms += picture->record_ms;
    s->gpu_ms += picture->gpu_ms;
    s->peak_memory_bytes = MAX(s->peak_memory_bytes, picture->gpu_memory_bytes);
}

static trl_status draw_in_one_call(swarm *s, trl_error *error) {
    const trl_picture *pictures[CAMERAS];
    TRY(trl_renderer_render_many(s->renderer, CAMERAS, s->frames, &colour_and_depth, pictures,
                                 error));
    for (size_t k = 0; k < CAMERAS; k++)
        count_picture(s, pictures[k]);
    return TRL_OK;
}

static trl_status draw_one_at_a_time(swarm *s, trl_error *error) {
    size_t submitted = 0;
    for (size_t received = 0; received < CAMERAS; received++) {
        for (; submitted < MIN(received + BENCH_FRAMES_IN_FLIGHT, CAMERAS); submitted++)
            TRY(trl_renderer_submit(s->renderer, &s->frames[submitted], &colour_and_depth, error));
        const trl_picture *picture;
        TRY(trl_renderer_receive(s->renderer, &picture, error));
        count_picture(s, picture);
    }
    return TRL_OK;
}

static void report(const swarm *s, const char *way, double ms, json_t *results) {
    double count = (double)s->pictures;
    double per_second = count / ms * 1000;
    printf("%-14s %8.0f %10.1f %8.3f %8.3f %8.3f %6u\n", way, count, per_second, s->plan_ms / count,
           s->record_ms / count, s->gpu_ms / count, divide_up(s->peak_memory_bytes, BYTES_PER_MIB));
    fflush(stdout);
    /* clang-format off */
    json_t *row = json_pack("{ss ss sI sf sf sf sf sI}",
                            "name", "swarm",
                            "way", way,
                            "frames", (json_int_t)s->pictures,
                            "frames_per_second", per_second,
                            "mean_plan_ms", s->plan_ms / count,
                            "mean_record_ms", s->record_ms / count,
                            "mean_gpu_ms", s->gpu_ms / count,
                            "gpu_memory_bytes", (json_int_t)s->peak_memory_bytes);
    /* clang-format on */
    json_array_append_new(results, row);
}

/* Step 0 loads the ground, and is not timed. */
static trl_status fly_swarm(swarm *s, swarm_drawing *draw, const command_options *options,
                            double *ms, trl_error *error) {
    swarm untimed = *s;
    TRY(place_cameras(&untimed, 0, error));
    TRY(draw(&untimed, error));
    uint32_t steps = (uint32_t)given_or(options->frames, STEPS);
    if (draw == draw_one_at_a_time)
        steps = MIN(steps, MOST_STEPS_ONE_AT_A_TIME);
    double start = clock_ms();
    for (uint32_t step = 1; step <= steps; step++) {
        TRY(place_cameras(s, step, error));
        TRY(draw(s, error));
        *ms = clock_ms() - start;
        if (!is_given(options->frames) && *ms > BENCH_MOST_MS)
            break;
    }
    return TRL_OK;
}

static trl_status time_way(const bench_scene *scene, const char *way, swarm_drawing *draw,
                           const command_options *options, json_t *results, trl_error *error) {
    swarm s = {.scene = scene};
    for (size_t k = 0; k < CAMERAS; k++) {
        s.frames[k] = frame_from(options);
        trl_direction_from_angles(trl_world_body(scene->world), scene->at, SUN_AZIMUTH,
                                  SUN_ELEVATION, s.frames[k].sun);
    }
    TRY(open_renderer(scene->world, renderer_desc_from(options), &s.renderer, error));
    double ms = 0;
    trl_status status = fly_swarm(&s, draw, options, &ms, error);
    trl_renderer_destroy(s.renderer);
    if (status == TRL_OK)
        report(&s, way, ms, results);
    return status;
}

static trl_status time_both_ways(bench_scene *scene, const command_options *options,
                                 json_t *results, trl_error *error) {
    TRY(open_earthlike(scene, error));
    printf("%-14s %8s %10s %8s %8s %8s %6s\n", "swarm", "frames", "a second", "plan", "record",
           "GPU", "MiB");
    TRY(time_way(scene, "in one call", draw_in_one_call, options, results, error));
    TRY(time_way(scene, "one at a time", draw_one_at_a_time, options, results, error));
    printf("    %d cameras, with colour and depth in host memory; mean ms for each picture\n\n",
           CAMERAS);
    return TRL_OK;
}

trl_status bench_swarm(const command_options *options, json_t *results, trl_error *error) {
    command_options sized = with_size(options, IMAGE_SIDE, IMAGE_SIDE);
    bench_scene scene = {.host = console_host()};
    trl_status status = time_both_ways(&scene, &sized, results, error);
    close_bench_scene(&scene);
    return status;
}
