/* The benchmarks' worlds. They are the same on every run and in every release, so that figures can
 * be compared. */
#ifndef CLI_BENCH_SCENES_H
#define CLI_BENCH_SCENES_H

#include <terrella/io.h>

/* Set the first three fields and zero the rest. Close it afterwards, also after a failure. */
typedef struct bench_scene {
    const trl_host *host;
    const char *data_folder; /* of real rasters and models, or NULL */
    uint32_t threads;        /* of a preset; 0 for all */

    trl_scene *preset; /* that owns the world, or NULL */
    trl_world *world;
    double at[2];     /* the latitude and longitude that its props and paths are measured from */
    const char *note; /* for whoever reads the figures, or NULL */
} bench_scene;

/* From 0 to 1, by Knuth's 64-bit linear congruential generator. Another would move every prop. */
double bench_random(uint64_t *state);

void close_bench_scene(bench_scene *scene);

/* Refuses a data folder that lacks what make_boulders reads. */
trl_status check_data_folder(const char *folder, trl_error *error);

/* The preset as users get it, at a place in its forest. */
trl_status open_earthlike(bench_scene *scene, trl_error *error);
trl_status open_earthlike_without_props(bench_scene *scene, trl_error *error);

/* The preset earthlike2 as users get it, clouds included: well above the sea, and in its densest
 * rainforest. */
trl_status open_layered_hills(bench_scene *scene, trl_error *error);
trl_status open_bare_layered_hills(bench_scene *scene, trl_error *error);
trl_status open_rainforest(bench_scene *scene, trl_error *error);

/* The same, with wind and haze. */
trl_status open_rainforest_in_weather(bench_scene *scene, trl_error *error);

/* Bare ground of earthlike's relief, at a place well above the sea. */
trl_status make_hills(bench_scene *scene, trl_error *error);

/* The hills, with scattered conifers and grass. */
trl_status make_forest(bench_scene *scene, trl_error *error);

/* Listed copies of a scanned boulder on real ground, or with no data, of a rock on the hills. */
trl_status make_boulders(bench_scene *scene, trl_error *error);

/* The hills, with ten million listed conifers in a rectangle. */
trl_status make_crowd(bench_scene *scene, trl_error *error);

/* As many, in a wedge that fills the view from its southern point. No cluster is then culled whole,
 * so every instance must be tested. */
trl_status make_wedge(bench_scene *scene, trl_error *error);

#endif
