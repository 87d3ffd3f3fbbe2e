/* The benchmarks: fixed worlds, and fixed paths through them. */
#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "cli.h"

typedef struct stage {
    const options *o;
    const trl_host *host; /* NULL: the console's */
    trl_world *world;
    double at[2]; /* where the path starts */
    const char *note;
} stage;

typedef struct bench {
    const char *name;
    uint32_t frames;
    double memory;      /* MiB */
    bool cold;          /* the path starts with an empty cache */
    bool with_baseline; /* also run with --instancing cluster --raster hardware */
    trl_status (*make)(stage *s, trl_error *error);
    /* `t` runs from 0 to 1. */
    trl_status (*pose)(const stage *s, double t, trl_camera *camera, trl_error *error);
} bench;

extern const bench benches[];
extern const size_t bench_count;

#endif
