/* What the commands share. They use only the public headers. */
#ifndef CLI_H
#define CLI_H

#include <terrella/io.h>
#include <terrella/vulkan.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXIT_USAGE 2
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define DEGREE (3.14159265358979323846 / 180)

#define TRY(call)                                                                                  \
    do {                                                                                           \
        trl_status tried = (call);                                                                 \
        if (tried != TRL_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

/* Each command takes the flags of some of these groups. */
enum {
    FLAGS_SCENE = 1,
    FLAGS_POSE = 2,
    FLAGS_LENS = 4,
    FLAGS_DRAW = 8,
    FLAGS_GPU = 16,
    FLAGS_OUTPUT = 32,
    FLAGS_LAYERS = 64,
    FLAGS_HEIGHT = 128,
    FLAGS_RAYCAST = 256,
    FLAGS_NEAR = 512,
    FLAGS_EXPORT = 1024,
    FLAGS_FLY = 2048,
    FLAGS_BENCH = 4096
};

#define MAX_NAMES 16

/* A number that was not given is NaN. */
typedef struct options {
    const char *names[MAX_NAMES];
    size_t name_count;
    const char *body, *output, *depth, *ids, *radiance, *stats, *table, *json, *data, *raster,
        *instancing, *cull;
    double at[3], above[3], look[3], pose[7], fov, intrinsics[4], size[2], sun[2], near[2],
        shard[2];
    double pixel_error, samples, exposure, gpu, threads, memory, seed, within, spacing, fps, frames;
    bool no_shadows, no_atmosphere, validate, props, resume, help;
    bool allow_network;
    uint32_t chunks_per_update; /* no flag sets it */
} options;

typedef struct command {
    const char *name, *arguments, *summary, *example;
    unsigned flags;
    size_t most_names;
    /* Returns TRL_OK, or an error to print. A usage error comes from usage_error. */
    trl_status (*run)(const options *o, trl_error *error);
} command;

extern const command render_command, fly_command, view_command, height_command, raycast_command,
    instances_command, export_command, info_command, bench_command;

/* options.c */
#define STATUS_USAGE ((trl_status)-100)
trl_status set_error(trl_error *error, trl_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define usage_error(error, ...) (set_error(error, STATUS_USAGE, __VA_ARGS__), STATUS_USAGE)
#define out_of_memory(error) (set_error(error, TRL_ERROR_MEMORY, "out of memory"), TRL_ERROR_MEMORY)
trl_status parse_options(const command *c, int count, char **words, options *o, trl_error *error);
void print_help(const command *c);
static inline double given_or(double value, double fallback) {
    return isnan(value) ? fallback : value;
}

/* console.c */
const trl_host *console_host(void);
bool console_saw_errors(void);
double seconds_now(void);
trl_status finish_output(trl_error *error);

/* setup.c: from flags to the library's descs. */
typedef enum scene_use { FOR_GROUND, FOR_PROPS, FOR_PICTURES } scene_use;
trl_status scene_desc_from(const options *o, trl_body *body, uint32_t *seed, trl_scene_desc *desc,
                           trl_error *error);
trl_status open_scene(const options *o, scene_use use, trl_scene **scene, trl_error *error);
trl_status open_renderer(const options *o, trl_world *world, trl_renderer **renderer,
                         trl_error *error);
trl_status check_camera_flags(const options *o, trl_error *error);
void frame_from(const options *o, const trl_scene *scene, trl_frame *frame, trl_draw *draw);
trl_status place_camera(const options *o, const trl_scene *scene, trl_camera *camera,
                        trl_error *error);
void aim_sun(const options *o, const trl_body *body, const trl_camera *camera, double sun[3]);
trl_status surface_height(const trl_world *world, const double at[2], double *height,
                          trl_error *error);
trl_status check_near(const options *o, trl_error *error);
const char *table_file(const options *o); /* NULL for standard input */

/* Column names and values of a place. */
const char *place_columns(const trl_body *body);
void print_place(const trl_body *body, const double at[2]);

/* rows.c */
#define ROW_BATCH 8192
typedef struct row_query {
    trl_table_kind kind;
    const char *before_place, *after_place; /* the columns that it prints */
    trl_status (*answer)(const options *o, const trl_world *world, const trl_row *rows,
                         size_t count, trl_error *error);
} row_query;
trl_status answer_rows(const options *o, const row_query *query, trl_error *error);

/* outputs.c. write_json takes over a json_t, which may be NULL for lack of memory. */
trl_status write_json(const char *file, void *root, trl_error *error);
typedef struct output_names {
    const char *image, *depth, *ids, *radiance, *stats;
} output_names;
uint32_t outputs_wanted(const output_names *names);
trl_status check_outputs(const output_names *names, trl_error *error);
/* Those checks, and the others that render and fly share. `example` is a value for -o. */
trl_status check_picture_flags(const options *o, const output_names *names, const char *example,
                               trl_error *error);
trl_status write_outputs(const output_names *names, const trl_picture *picture,
                         const trl_camera *camera, trl_error *error);

#endif
