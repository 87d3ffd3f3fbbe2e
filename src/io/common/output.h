/* A file that gets its name only when it is finished. Devices and pipes are written directly. */
#ifndef IO_COMMON_OUTPUT_H
#define IO_COMMON_OUTPUT_H

#include "io/common/files.h"

typedef struct output {
    FILE *stream;
    const char *name;
    char target[PATH_SIZE];
    char partial[PATH_SIZE]; /* a path to it meanwhile; empty if it is written directly */
    bool unnamed;            /* it is in no folder yet, so even a kill leaves nothing of it */
} output;

trl_status output_open(output *out, const char *name, trl_error *error);

/* Keeps the file if `status` is TRL_OK and all of it was written. Returns the outcome. */
trl_status output_close(output *out, trl_status status, trl_error *error);

#endif
