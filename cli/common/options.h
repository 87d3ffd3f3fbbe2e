/* What the user asked for on the command line. The table in flags.c fills it in. */
#ifndef CLI_COMMON_OPTIONS_H
#define CLI_COMMON_OPTIONS_H

#include <terrella/io.h>

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define MAX_NAMES (1 + TRL_MAX_SCENE_FILES)
#define MAX_FLAG_LAYERS 64

/* A field is named for its flag. A flag that was not given leaves text NULL, a switch false, and
 * numbers NaN, so that no comparison with them holds. Text points into the program's arguments. */
typedef struct command_options {
    const char *names[MAX_NAMES]; /* the words that are not flags, such as the scene */
    size_t name_count;
    bool help;

    /* The scene. */
    const char *body, *style;
    double seed, threads;
    bool allow_network;

    /* The camera. Places are latitude and longitude, or on flat ground x and y. */
    double at[3], above[3]; /* a place, and a height in metres */
    double look[3];         /* heading, pitch and roll, in degrees */
    double look_at[3];      /* a place, and perhaps a height */
    double pose[7];         /* a position, and a quaternion with w first */
    double size[2];         /* width and height, in pixels */
    double fov;             /* vertical, in degrees */
    double intrinsics[4];   /* fx, fy, cx and cy, in pixels */
    double distortion[8], fisheye[4];
    bool panorama;
    double ortho[3]; /* a place and a width in metres, or the width alone */

    /* Drawing. */
    double sun[2]; /* azimuth and elevation, in degrees */
    const char *time, *quality;
    double pixel_error, samples, exposure, paths;
    bool no_shadows, no_atmosphere, no_bounce;
    const char *cull;

    /* The device. */
    double gpu;
    double memory; /* MiB */
    const char *raster, *instancing;
    bool validate;

    /* Files. */
    const char *table;  /* --path, --points or --rays */
    const char *output; /* -o */
    const char *depth, *ids, *radiance, *sunlit, *normals, *flow, *classes, *clouds, *boxes, *poses,
        *stats;
    const char *sensor;

    /* fly */
    double fps;
    double shard[2]; /* this shard's number, and how many there are */
    bool resume;
    double chase[2], speed, duration; /* for a GPX or KML track */
    bool real_time;

    /* raycast, instances, craters and export */
    bool props, water, surface, cartesian, tilt;
    double range, radius, layers[MAX_FLAG_LAYERS];
    double near[2];                 /* a place */
    double within, spacing, larger; /* metres */

    /* lidar, which also has `range`, `layers` and `water` */
    double beams, columns, elevations[2];
    const char *directions;
    double sweep_time, noise, drop_out, noise_seed;
    bool cpu;

    /* bench */
    const char *json, *data;
    double frames;
} command_options;

static inline bool is_given(double value) {
    return !isnan(value);
}

static inline double given_or(double value, double fallback) {
    return is_given(value) ? value : fallback;
}

/* `text` may be NULL. */
static inline bool given_as(const char *text, const char *value) {
    return text && strcmp(text, value) == 0;
}

typedef struct given_flag {
    const char *name;
    bool given;
} given_flag;

/* The name of the first that was given, or NULL. */
static inline const char *first_given(const given_flag *flags, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (flags[k].given)
            return flags[k].name;
    return NULL;
}

/* The table's file, or NULL for standard input. */
static inline const char *table_file(const command_options *options) {
    return given_as(options->table, "-") ? NULL : options->table;
}

#endif
