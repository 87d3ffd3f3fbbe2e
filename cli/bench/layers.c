/* bench layers: opening each preset, and its heights, beside generator 1's. */
#include "bench/cpu.h"

#include "base/host.h"
#include "base/maths.h"
#include "base/system.h"
#include "bench/spread.h"

#include <terrella/io.h>

#define ROUNDS 5
#define PLACES 200000
/* So few that a call stays on its own thread. Those of a call may lie within the second. */
#define PLACES_PER_CALL 1000
#define NEAR_DEGREES 0.02
#define OPENING_THREADS 2

static const char *const presets[] = {"earthlike", "earthlike2", "moonlike", "moonlike2",
                                      "marslike"};

enum { OPEN_GROUND, OPEN_WHOLE, HEIGHTS_APART, HEIGHTS_TOGETHER, WORKS };

static trl_status time_opening(const char *preset, bool is_whole, trl_scene **scene, double *ms,
                               trl_error *error) {
    trl_scene_desc desc = {.struct_size = sizeof desc,
                           .name = preset,
                           .threads = OPENING_THREADS,
                           .without_props = !is_whole,
                           .without_imagery = !is_whole};
    double start = clock_ms();
    TRY(trl_scene_open(&desc, scene, error));
    *ms = clock_ms() - start;
    return TRL_OK;
}

static trl_status time_heights(const trl_world *world, bool are_together, double *ns,
                               trl_error *error) {
    uint64_t random = 1;
    double ms = 0;
    for (int call = 0; call < PLACES / PLACES_PER_CALL; call++) {
        double at[PLACES_PER_CALL][2];
        double heights[PLACES_PER_CALL];
        for (int k = 0; k < PLACES_PER_CALL; k++)
            for (int axis = 0; axis < 2; axis++)
                at[k][axis] = k && are_together
                                  ? at[0][axis] + NEAR_DEGREES * random_unit(&random)
                                  : random_between(&random, -1, 1) * (axis ? 180 : 80);
        double start = clock_ms();
        TRY(trl_world_heights(world, PLACES_PER_CALL, (const double(*)[2])at, heights, error));
        ms += clock_ms() - start;
    }
    *ns = ms * 1e6 / PLACES;
    return TRL_OK;
}

static trl_status time_round(const char *preset, double times[WORKS][ROUNDS], int round,
                             trl_error *error) {
    trl_scene *scene;
    TRY(time_opening(preset, true, &scene, &times[OPEN_WHOLE][round], error));
    trl_scene_close(scene);
    TRY(time_opening(preset, false, &scene, &times[OPEN_GROUND][round], error));
    const trl_world *world = trl_scene_world(scene);
    trl_status status = time_heights(world, false, &times[HEIGHTS_APART][round], error);
    if (status == TRL_OK)
        status = time_heights(world, true, &times[HEIGHTS_TOGETHER][round], error);
    trl_scene_close(scene);
    return status;
}

trl_status bench_layers(const command_options *options, json_t *results, trl_error *error) {
    (void)options;
    double times[COUNT_OF(presets)][WORKS][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (size_t k = 0; k < COUNT_OF(presets); k++)
            TRY(time_round(presets[k], times[k], round, error));
    printf("%-20s %10s %10s %10s %12s\n", "layers", "ground ms", "whole ms", "apart ns",
           "together ns");
    for (size_t k = 0; k < COUNT_OF(presets); k++) {
        double best[WORKS];
        for (int work = 0; work < WORKS; work++)
            best[work] = spread_of(times[k][work], ROUNDS).best;
        printf("%-20s %10.0f %10.0f %10.0f %12.0f\n", presets[k], best[OPEN_GROUND],
               best[OPEN_WHOLE], best[HEIGHTS_APART], best[HEIGHTS_TOGETHER]);
        json_array_append_new(results,
                              json_pack("{ss ss sf sf sf sf}", "name", "layers", "preset",
                                        presets[k], "ground_ms", best[OPEN_GROUND], "whole_ms",
                                        best[OPEN_WHOLE], "apart_ns", best[HEIGHTS_APART],
                                        "together_ns", best[HEIGHTS_TOGETHER]));
    }
    printf("    best of %d. It opens on %d threads, for queries and then with models and clouds.\n"
           "    Heights are on one, all over the globe and then within 2 km\n\n",
           ROUNDS, OPENING_THREADS);
    return TRL_OK;
}
