/* The benchmarks: fixed worlds, and fixed paths through them. */
#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "bench/cpu.h"

typedef struct stage {
    const options *o;
    const trl_host *host; /* NULL: the console's */
    trl_world *world;
    double at[2]; /* where the path starts */
    const char *note;
} stage;

typedef enum bench_kind {
    BENCH_FLIGHT,  /* streams, with two frames in flight and nothing read back */
    BENCH_CULL,    /* the same, for the time of the cull pass */
    BENCH_REALIZE, /* settles at a new place each frame, for the rate of the realize pass */
    BENCH_BATCH    /* settles each frame, and brings its colour and depth to the host */
} bench_kind;

typedef struct bench {
    const char *name;
    bench_kind kind;
    uint32_t frames;
    double memory;        /* MiB; 0 for no cap */
    bool cold;            /* the path starts with an empty cache */
    const char *baseline; /* also run with --raster hardware and this --instancing; or NULL */
    trl_status (*make)(stage *s, trl_error *error);
    /* `t` runs from 0 to 1. */
    trl_status (*pose)(const stage *s, double t, trl_camera *camera, trl_error *error);
} bench;

extern const bench benches[];
extern const size_t bench_count;

/* Prints its rows, and appends them to the `results` array. */
trl_status bench_flights(const bench *b, const options *o, json_t *results, trl_error *error);

#endif
