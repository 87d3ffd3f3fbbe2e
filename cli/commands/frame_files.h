/* A frame's files, and the threads that write them. */
#ifndef CLI_FLY_H
#define CLI_FLY_H

#include "common/cli.h"

#define OUTPUT_COUNT 5
#define NAME_SIZE 4096

/* `names` points into `text`. */
typedef struct frame_files {
    output_names names;
    char text[OUTPUT_COUNT][NAME_SIZE];
} frame_files;

/* Puts the frame's number in place of the %d or %05d of each pattern; %% is a percent sign. */
trl_status name_files(const output_names *patterns, size_t frame, frame_files *files,
                      trl_error *error);
bool files_exist(const frame_files *files);
void make_folders(frame_files *files);

typedef struct writers writers;

trl_status writers_start(const output_names *patterns, unsigned threads, writers **started,
                         trl_error *error);

/* Copies the picture, and waits only if every thread is busy. Fails if an earlier frame did. */
trl_status writers_give(writers *w, size_t frame, const trl_picture *picture,
                        const trl_camera *camera, trl_error *error);

/* Finishes what was given. Passes `status` on, or the writers' own failure. */
trl_status writers_stop(writers *w, trl_status status, trl_error *error);

#endif
