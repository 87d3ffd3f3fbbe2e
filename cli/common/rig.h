/* The cameras that render and fly draw with: those of --sensor, or else the one of the flags. */
#ifndef CLI_COMMON_RIG_H
#define CLI_COMMON_RIG_H

#include "common/outputs.h"

typedef struct mounted_camera {
    const char *name;         /* empty unless the file names it */
    const trl_sensor *sensor; /* or NULL */
    /* Those of the flags, with its name put in. They point into `text`. */
    output_names names;
    char text[OUTPUT_COUNT][PATH_SIZE];
    trl_poses *poses; /* NULL if there are none, or they go to those of the first camera */
} mounted_camera;

typedef struct camera_rig {
    const command_options *options;
    trl_rig *file; /* or NULL */
    size_t count;
    mounted_camera *cameras;
} camera_rig;

/* Refuses flags that the file contradicts. The rig is to be closed even if this fails. */
trl_status rig_open(const command_options *options, output_names names, camera_rig *rig,
                    trl_error *error);

/* Keeps the files of poses if `status` is TRL_OK, and returns the outcome. */
trl_status rig_close(camera_rig *rig, trl_status status, trl_error *error);

/* Turns a frame of the flags, at the rig's pose, into that of one camera. */
trl_status rig_place(const camera_rig *rig, size_t camera, trl_frame *frame, trl_error *error);

/* `image` is the picture's file, or NULL if it has none. */
void rig_describe(const camera_rig *rig, size_t camera, const trl_frame *frame, const char *image,
                  picture_origin *origin);

/* Does nothing without --poses. */
trl_status rig_add_pose(const camera_rig *rig, size_t camera, const picture_origin *origin,
                        trl_error *error);

#endif
