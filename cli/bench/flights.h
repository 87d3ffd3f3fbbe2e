/* The benchmarks' flights: each is a scene, a fixed path through it, and what to time. */
#ifndef CLI_BENCH_FLIGHTS_H
#define CLI_BENCH_FLIGHTS_H

#include "bench/scenes.h"

#include <terrella/vulkan.h>

#define BENCH_WIDTH 1920
#define BENCH_HEIGHT 1080
#define BENCH_FOV_DEGREES 45

#define DEGREES_PER_METRE (1 / (TRL_EARTH_RADIUS * DEGREE))

typedef enum flight_kind {
    FLIGHT_STREAM,  /* draws with the data that it has, as a game would */
    FLIGHT_CULL,    /* the same, for the time of the cull pass */
    FLIGHT_REALIZE, /* settles at a new place each frame, for the rate of the realize pass */
    FLIGHT_BATCH    /* settles each frame, for the rate of pictures */
} flight_kind;

/* Due north along the scene's meridian, following the ground or the sea. */
typedef struct flight_path {
    double start, length;  /* metres north of the scene's place, and metres flown */
    double above;          /* metres */
    double heading, pitch; /* degrees */
    bool from_orbit;       /* it starts far up, looking down, and ends at `above` and `pitch` */
    double turn_per_frame; /* degrees */
    /* If this is not 0 there is no path. Each frame is at random: within so many degrees of the
     * scene's place, from `above` to `highest`, facing any way, and from `pitch` to level. */
    double spread, highest;
} flight_path;

typedef struct bench_flight {
    const char *name;
    flight_kind kind;
    uint32_t frames;
    double memory_mib;       /* 0 for no cap */
    bool starts_cold;        /* with nothing loaded */
    uint32_t outputs;        /* TRL_OUTPUT_* that each frame delivers */
    uint32_t preloads_ahead; /* frames */
    bool temporal, on_hosts_device;
    /* It is also flown with --raster hardware and each of these --instancing that is not NULL. */
    const char *baseline_instancing[2];
    trl_status (*make_scene)(bench_scene *scene, trl_error *error);
    flight_path path;
} bench_flight;

extern const bench_flight bench_flights[];
extern const size_t bench_flight_count;

/* Sets the camera's pose. The path ends at frame `last`, and `frame` may go on past that. */
trl_status flight_place_camera(const bench_flight *flight, const bench_scene *scene, uint32_t frame,
                               uint32_t last, trl_camera *camera, trl_error *error);

#endif
