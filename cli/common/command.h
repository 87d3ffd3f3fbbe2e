/* What a command is. To add one, define it in a file of its own, and list it in main.c. */
#ifndef CLI_COMMON_COMMAND_H
#define CLI_COMMON_COMMAND_H

#include "base/status.h"
#include "common/options.h"

/* The command line is at fault. The exit code tells this from any other failure. */
#define STATUS_USAGE ((trl_status)-100)
#define FAIL_USAGE(error, ...) FAIL(error, STATUS_USAGE, __VA_ARGS__)

/* The table in flags.c puts each flag in one or more of these groups. */
enum {
    FLAGS_SCENE = 1 << 0,
    FLAGS_POSE = 1 << 1,
    FLAGS_LENS = 1 << 2,
    FLAGS_DRAW = 1 << 3,
    FLAGS_GPU = 1 << 4,
    FLAGS_OUTPUT = 1 << 5,
    FLAGS_LAYERS = 1 << 6,
    FLAGS_HEIGHT = 1 << 7,
    FLAGS_RAYCAST = 1 << 8,
    FLAGS_NEAR = 1 << 9,
    FLAGS_EXPORT = 1 << 10,
    FLAGS_FLY = 1 << 11,
    FLAGS_BENCH = 1 << 12,
    FLAGS_INSTANCES = 1 << 13,
    FLAGS_LIDAR = 1 << 14,
    FLAGS_CRATERS = 1 << 15
};

typedef struct command_desc {
    const char *name;
    const char *arguments, *summary, *example; /* for --help and the man page */
    unsigned flags;                            /* the groups that it takes */
    size_t max_names;                          /* words that are not flags; up to MAX_NAMES */
    /* `error` is never NULL, and its message is printed if this fails. */
    trl_status (*run)(const command_options *options, trl_error *error);
} command_desc;

#endif
