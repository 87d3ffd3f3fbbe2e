/* Recording the viewer's flight, as a path that terrella fly takes. */
#ifndef CLI_VIEWER_RECORDER_H
#define CLI_VIEWER_RECORDER_H

#include "base/system.h"
#include "viewer/pilot.h"

/* Zeroed, it is not recording. It must not move while it is. */
typedef struct path_recorder {
    bool is_on;
    char name[PATH_SIZE];
    whole_file file;
    double start, last; /* seconds: by the caller's clock, and since that */
} path_recorder;

/* The first name in the working folder, such as terrella-0001.png, that is free. */
void free_file_name(const char *ending, char name[PATH_SIZE]);

trl_status recorder_start(path_recorder *recorder, const trl_body *body, double now,
                          trl_error *error);

/* Both do nothing unless it is recording. */
void recorder_add(path_recorder *recorder, const pilot_state *pilot, double now);
trl_status recorder_stop(path_recorder *recorder, trl_error *error);

#endif
