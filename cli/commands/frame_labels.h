/* What a frame was drawn with, kept as a label on each of its files, so that --resume can tell the
 * frames of another run from its own. */
#ifndef CLI_COMMANDS_FRAME_LABELS_H
#define CLI_COMMANDS_FRAME_LABELS_H

#include "common/outputs.h"

#include <terrella/io.h>

#define LABEL_SIZE 1024

/* A line for each setting: its name, a colon and its value. */
typedef struct frame_label {
    char text[LABEL_SIZE];
} frame_label;

/* The settings that a whole flight shares. */
frame_label flight_label(const command_options *options, const trl_scene *scene,
                         const trl_frame *frame, const trl_draw *draw);

/* Those, and the frame's own. */
frame_label label_of_frame(const frame_label *flight, const trl_frame *frame, double time);

/* Does nothing on a file system that keeps no labels. */
void label_files(const output_names *names, const frame_label *label);

/* What the kept frames showed. It starts zeroed. */
typedef struct label_check {
    bool warned, noted;
} label_check;

/* Warns of the first file that was drawn with other settings, and names them. Notes the first that
 * has no label. */
void check_labels(label_check *check, const output_names *names, const frame_label *label);

#endif
