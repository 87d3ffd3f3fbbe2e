/* The benchmarks' flights: each is a scene, a fixed path through it, and what to time. */
#ifndef CLI_BENCH_FLIGHTS_H
#define CLI_BENCH_FLIGHTS_H

#include "bench/scenes.h"

#define BENCH_WIDTH 1920
#define BENCH_HEIGHT 1080
#define BENCH_FOV_DEGREES 45

typedef enum flight_kind {
    FLIGHT_STREAM,  /* draws with the data that it has, as a game would, and reads nothing back */
    FLIGHT_CULL,    /* the same, for the time of the cull pass */
    FLIGHT_REALIZE, /* settles at a new place each frame, for the rate of the realize pass */
    FLIGHT_BATCH    /* settles each frame, and brings its colour and depth to the host */
} flight_kind;

/* Due north along the scene's meridian, following the ground or the sea. */
typedef struct flight_path {
    double start, length;  /* metres north of the scene's place, and metres flown */
    double above;          /* metres */
    double heading, pitch; /* degrees */
    bool from_orbit;       /* it starts far up, looking down, and ends at `above` and `pitch` */
} flight_path;

typedef struct bench_flight {
    const char *name;
    flight_kind kind;
    uint32_t frames;
    double memory_mib; /* 0 for no cap */
    bool starts_cold;  /* with nothing loaded */
    /* It is also flown with --raster hardware and this --instancing, unless NULL. */
    const char *baseline_instancing;
    trl_status (*make_scene)(bench_scene *scene, trl_error *error);
    flight_path path;
} bench_flight;

extern const bench_flight bench_flights[];
extern const size_t bench_flight_count;

/* Sets the camera's pose. `progress` is 0 at the path's start and 1 at its end, and may go on. */
trl_status flight_place_camera(const bench_flight *flight, const bench_scene *scene,
                               double progress, trl_camera *camera, trl_error *error);

#endif
