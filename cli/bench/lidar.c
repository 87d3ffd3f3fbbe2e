/* bench lidar: sweeps of rays through earthlike's forest, on one thread. */
#include "bench/earthlike.h"

#include "base/host.h"
#include "base/maths.h"
#include "base/system.h"
#include "bench/flights.h"
#include "bench/spread.h"
#include "common/console.h"

#define BEAMS 16
#define COLUMNS 1024
#define RAYS ((size_t)BEAMS * COLUMNS)
#define LOWEST_BEAM_DEGREES (-25)
#define DEGREES_PER_BEAM 3
#define RANGE_METRES 200
#define ABOVE_METRES 2
#define SWEEPS 9

typedef struct lidar_motion {
    const char *name;
    double metres_per_sweep;
} lidar_motion;

/* Each begins where the one before it ended. */
static const lidar_motion motions[] = {{"at new places", 1000}, {"moving", 1}, {"standing", 0}};

static trl_status time_sweep(const bench_scene *scene, double north, double *ms, trl_error *error) {
    static trl_ray rays[RAYS];
    static trl_hit hits[RAYS];
    const trl_body *body = trl_world_body(scene->world);
    const double at[2] = {scene->at[0] + north * DEGREES_PER_METRE, scene->at[1]};
    double ground;
    TRY(trl_world_heights(scene->world, 1, &at, &ground, error));
    for (size_t beam = 0; beam < BEAMS; beam++)
        for (size_t column = 0; column < COLUMNS; column++) {
            trl_ray *ray = &rays[beam * COLUMNS + column];
            trl_position_from_place(body, at, ground + ABOVE_METRES, ray->origin);
            trl_direction_from_angles(body, at, 360.0 * (double)column / COLUMNS,
                                      LOWEST_BEAM_DEGREES + DEGREES_PER_BEAM * (double)beam,
                                      ray->direction);
            ray->max_distance = RANGE_METRES;
        }
    double start = clock_ms();
    TRY(trl_world_raycast(scene->world, RAYS, rays, TRL_RAY_PROPS, hits, error));
    *ms = clock_ms() - start;
    return TRL_OK;
}

static trl_status time_motions(bench_scene *scene, json_t *results, trl_error *error) {
    TRY(open_earthlike(scene, error));
    printf("%-14s %14s\n", "lidar", "rays a second");
    double north = -SWEEPS * motions[0].metres_per_sweep;
    for (const lidar_motion *motion = motions; motion < motions + COUNT_OF(motions); motion++) {
        double times[SWEEPS];
        for (size_t k = 0; k < SWEEPS; k++) {
            north += motion->metres_per_sweep;
            TRY(time_sweep(scene, north, &times[k], error));
        }
        double per_second = RAYS / spread_of(times, SWEEPS).median * 1000;
        printf("%-14s %14.0f\n", motion->name, per_second);
        json_array_append_new(results, json_pack("{ss ss sf}", "name", "lidar", "motion",
                                                 motion->name, "per_second", per_second));
    }
    printf("    on one thread, with props; median of %d sweeps\n\n", SWEEPS);
    return TRL_OK;
}

trl_status bench_lidar(const command_options *options, json_t *results, trl_error *error) {
    (void)options;
    bench_scene scene = {.host = console_host(), .threads = 1};
    trl_status status = time_motions(&scene, results, error);
    close_bench_scene(&scene);
    return status;
}
