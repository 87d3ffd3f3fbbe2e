/* bench sweep: a large lidar that drives through earthlike's forest, on the GPU and on the CPU. */
#include "bench/earthlike.h"

#include "base/host.h"
#include "base/maths.h"
#include "base/system.h"
#include "bench/gpu.h"
#include "bench/spread.h"
#include "common/console.h"
#include "common/setup.h"

#include <stdlib.h>

#define BEAMS 128
#define COLUMNS 2048
#define RAYS ((size_t)BEAMS * COLUMNS)
#define SWEEPS 100
#define MOST_CPU_SWEEPS 10
#define METRES_PER_SWEEP 1 /* 10 m/s, at 10 sweeps a second */
#define AGREEMENT_METRES 0.02

typedef struct sweep_run {
    const bench_scene *scene;
    const char *device;
    uint32_t sweeps;
    trl_lidar *lidar;
    trl_lidar_point *points; /* of its last sweep */
    double *times;
} sweep_run;

static trl_status time_sweep(const sweep_run *run, uint32_t number, double *ms, trl_error *error) {
    const bench_flight drive = {.path = {.length = METRES_PER_SWEEP, .above = 2}};
    trl_camera from, to;
    TRY(flight_place_camera(&drive, run->scene, number, 1, &from, error));
    TRY(flight_place_camera(&drive, run->scene, number + 1, 1, &to, error));
    trl_lidar_sweep_desc sweep = {.struct_size = sizeof sweep, .from = &from, .to = &to};
    double start = clock_ms();
    TRY(trl_lidar_sweep(run->lidar, &sweep, run->points, error));
    *ms = clock_ms() - start;
    return TRL_OK;
}

/* It ends with sweep `last`. The one before its first loads the place, and is reported apart. */
static trl_status drive_to(const sweep_run *run, uint32_t last, json_t *results, trl_error *error) {
    double first_ms;
    TRY(time_sweep(run, last - run->sweeps, &first_ms, error));
    for (uint32_t k = 0; k < run->sweeps; k++)
        TRY(time_sweep(run, last - run->sweeps + 1 + k, &run->times[k], error));
    time_spread ms = spread_of(run->times, run->sweeps);
    printf("%-14s %8u %8.1f %8.1f %8.1f\n", run->device, run->sweeps, ms.median, ms.worst,
           first_ms);
    json_array_append_new(results, json_pack("{ss ss sf sf sf}", "name", "sweep", "device",
                                             run->device, "median_ms", ms.median, "worst_ms",
                                             ms.worst, "first_ms", first_ms));
    return TRL_OK;
}

static double share_agreeing(const trl_lidar_point *one, const trl_lidar_point *other) {
    size_t count = 0;
    for (size_t k = 0; k < RAYS; k++)
        count += fabs(one[k].range - other[k].range) <= AGREEMENT_METRES ||
                 (isnan(one[k].range) && isnan(other[k].range));
    return (double)count / RAYS;
}

static trl_status start_run(sweep_run *run, trl_error *error) {
    trl_lidar_desc desc = {.struct_size = sizeof desc, .beams = BEAMS, .columns = COLUMNS};
    run->points = malloc(RAYS * sizeof *run->points);
    run->times = malloc(run->sweeps * sizeof *run->times);
    if (!run->points || !run->times)
        return FAIL_MEMORY(error);
    return trl_lidar_create(run->scene->world, &desc, &run->lidar, error);
}

static trl_status compare(sweep_run *gpu, sweep_run *cpu, const command_options *options,
                          json_t *results, trl_error *error) {
    TRY(start_run(gpu, error));
    TRY(start_run(cpu, error));
    bool has_gpu;
    TRY(give_lidar_gpu(options, gpu->lidar, &has_gpu, error));
    printf("%-14s %8s %8s %8s %8s\n", "sweep", "sweeps", "median", "worst", "first");
    if (has_gpu)
        TRY(drive_to(gpu, gpu->sweeps, results, error));
    TRY(drive_to(cpu, gpu->sweeps, results, error));
    printf("    ms for %d by %d rays, with their points in host memory\n", BEAMS, COLUMNS);
    if (has_gpu)
        printf("    the last two agree to %g m on %.2f%% of the rays\n", AGREEMENT_METRES,
               100 * share_agreeing(gpu->points, cpu->points));
    putchar('\n');
    return TRL_OK;
}

trl_status bench_sweep(const command_options *options, json_t *results, trl_error *error) {
    bench_scene scene = {.host = console_host()};
    uint32_t sweeps = (uint32_t)given_or(options->frames, SWEEPS);
    sweep_run runs[] = {{.scene = &scene, .device = "GPU", .sweeps = sweeps},
                        {.scene = &scene, .device = "CPU", .sweeps = MIN(sweeps, MOST_CPU_SWEEPS)}};
    trl_status status = open_earthlike(&scene, error);
    if (status == TRL_OK)
        status = compare(&runs[0], &runs[1], options, results, error);
    for (size_t k = 0; k < COUNT_OF(runs); k++) {
        trl_lidar_destroy(runs[k].lidar);
        free(runs[k].points);
        free(runs[k].times);
    }
    close_bench_scene(&scene);
    return status;
}
