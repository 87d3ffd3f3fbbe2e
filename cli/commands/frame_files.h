/* From the patterns that name fly's outputs to the files of one frame. */
#ifndef CLI_COMMANDS_FRAME_FILES_H
#define CLI_COMMANDS_FRAME_FILES_H

#include "base/system.h"
#include "common/outputs.h"

/* `names` points into `text`, so this must not be copied. */
typedef struct frame_files {
    output_names names;
    char text[OUTPUT_COUNT][PATH_SIZE];
} frame_files;

/* Puts the frame's number in place of the %d or %05d of each pattern; %% is a percent sign. A
 * pattern with no number or several, or that is too long, is a usage error. */
trl_status frame_files_name(const output_names *patterns, size_t frame, frame_files *files,
                            trl_error *error);

/* The same for one pattern. */
trl_status frame_file_name(const char *pattern, size_t frame, char name[PATH_SIZE],
                           trl_error *error);
bool has_frame_number(const char *pattern);

/* Whether all are there. A file appears whole or not at all, so the frame is then done. */
bool frame_files_exist(const frame_files *files);

/* A folder that cannot be made shows as an error when its file is checked or written. */
void frame_files_make_folders(const frame_files *files);

#endif
