#include "bench/flights.h"

#include "base/host.h"
#include "common/places.h"

#define ORBIT_METRES 2e7
/* The part of a descent in which the view lifts from straight down, as shares of the path. */
#define LIFT_START 0.1
#define LIFT_LENGTH 0.35

#define OVER_THE_FOREST                                                                            \
    { .length = 400, .above = 32, .heading = 10, .pitch = -12 }

const bench_flight bench_flights[] = {
    {
        .name = "descent",
        .kind = FLIGHT_STREAM,
        .frames = 1200,
        .memory_mib = 512,
        .starts_cold = true,
        .baseline_instancing = {"gpu"},
        .make_scene = make_hills,
        .path = {.from_orbit = true, .above = 1.7, .heading = 10, .pitch = -12},
    },
    {
        .name = "forest",
        .kind = FLIGHT_STREAM,
        .frames = 600,
        .memory_mib = 512,
        .baseline_instancing = {"gpu", "cluster"},
        .make_scene = make_forest,
        .path = OVER_THE_FOREST,
    },
    {
        .name = "descent2",
        .kind = FLIGHT_STREAM,
        .frames = 1200,
        .memory_mib = 768,
        .starts_cold = true,
        .make_scene = open_layered_hills,
        .path = {.from_orbit = true, .above = 1.7, .heading = 10, .pitch = -12},
    },
    {
        .name = "descent2-bare",
        .kind = FLIGHT_STREAM,
        .frames = 1200,
        .memory_mib = 768,
        .starts_cold = true,
        .make_scene = open_bare_layered_hills,
        .path = {.from_orbit = true, .above = 1.7, .heading = 10, .pitch = -12},
    },
    {
        .name = "rainforest",
        .kind = FLIGHT_STREAM,
        .frames = 600,
        .memory_mib = 768,
        .make_scene = open_rainforest,
        .path = {.length = 15, .above = 1.7, .pitch = -5, .turn_per_frame = 1.5},
    },
    {
        .name = "everything",
        .kind = FLIGHT_STREAM,
        .frames = 600,
        .temporal = true,
        .make_scene = open_rainforest_in_weather,
        .path = {.length = 15, .above = 1.7, .pitch = -5, .turn_per_frame = 1.5},
    },
    {
        .name = "canopy",
        .kind = FLIGHT_STREAM,
        .frames = 600,
        .memory_mib = 768,
        .make_scene = open_rainforest,
        .path = {.length = 400, .above = 60, .heading = 10, .pitch = -12},
    },
    {
        .name = "boulders",
        .kind = FLIGHT_STREAM,
        .frames = 600,
        .memory_mib = 512,
        .baseline_instancing = {"gpu", "cluster"},
        .make_scene = make_boulders,
        .path = {.start = -2900, .length = 600, .above = 60, .heading = 10, .pitch = -8},
    },
    {
        .name = "ten-million",
        .kind = FLIGHT_STREAM,
        .frames = 200,
        .memory_mib = 912,
        .make_scene = make_crowd,
        .path = {.start = -11000, .length = 600, .above = 1500, .heading = 10, .pitch = -14},
    },
    {
        .name = "cull",
        .kind = FLIGHT_CULL,
        .frames = 200,
        .memory_mib = 1024,
        .make_scene = make_wedge,
        .path = {.start = -13600, .length = 200, .above = 300, .heading = 0, .pitch = -3},
    },
    {
        .name = "realize",
        .kind = FLIGHT_REALIZE,
        .frames = 10,
        .make_scene = make_hills,
        .path = {.length = 2e6, .above = 300, .heading = 10, .pitch = -12},
    },
    {
        .name = "batch",
        .kind = FLIGHT_BATCH,
        .frames = 600,
        .outputs = TRL_OUTPUT_COLOUR | TRL_OUTPUT_DEPTH,
        .preloads_ahead = 3,
        .memory_mib = 512,
        .make_scene = make_forest,
        .path = OVER_THE_FOREST,
    },
};

const size_t bench_flight_count = COUNT_OF(bench_flights);

/* It falls by the same share each frame. */
static double descent_height(double last_height, double progress) {
    return ORBIT_METRES * pow(last_height / ORBIT_METRES, progress);
}

/* It eases in and out, by a smoothstep. */
static double descent_pitch(double last_pitch, double progress) {
    double lift = clamp((progress - LIFT_START) / LIFT_LENGTH, 0, 1);
    return -90 + (last_pitch + 90) * lift * lift * (3 - 2 * lift);
}

static trl_status place_at_random(const flight_path *path, const bench_scene *scene, uint32_t frame,
                                  trl_camera *camera, trl_error *error) {
    uint64_t random = hash_pair(1, frame);
    double at[2];
    for (int k = 0; k < 2; k++)
        at[k] = scene->at[k] + path->spread * (2 * bench_random(&random) - 1);
    double above = mix(path->above, path->highest, bench_random(&random));
    double heading = 360 * bench_random(&random);
    double pitch = path->pitch * bench_random(&random);
    double ground;
    TRY(surface_height(scene->world, at, &ground, error));
    trl_camera_place(camera, trl_world_body(scene->world), at, ground + above, heading, pitch, 0);
    return TRL_OK;
}

trl_status flight_place_camera(const bench_flight *flight, const bench_scene *scene, uint32_t frame,
                               uint32_t last, trl_camera *camera, trl_error *error) {
    const flight_path *path = &flight->path;
    if (path->spread > 0)
        return place_at_random(path, scene, frame, camera, error);
    double progress = frame * (1.0 / last);
    double north = path->start + path->length * progress;
    double at[2] = {scene->at[0] + north * DEGREES_PER_METRE, scene->at[1]};
    double ground;
    TRY(surface_height(scene->world, at, &ground, error));

    double above = path->from_orbit ? descent_height(path->above, progress) : path->above;
    double pitch = path->from_orbit ? descent_pitch(path->pitch, progress) : path->pitch;
    double heading = path->heading + path->turn_per_frame * frame;
    trl_camera_place(camera, trl_world_body(scene->world), at, ground + above, heading, pitch, 0);
    return TRL_OK;
}
