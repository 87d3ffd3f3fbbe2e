/* Drawing the frames of a path, with drawing, read-back and encoding overlapped. */
#ifndef CLI_COMMANDS_FLIGHT_H
#define CLI_COMMANDS_FLIGHT_H

#include "commands/frame_writers.h"
#include "commands/video.h"
#include "common/rig.h"

#define FRAMES_IN_FLIGHT 2

/* One camera's part of a frame. */
typedef struct flight_picture {
    size_t camera;
    trl_frame frame;
    trl_draw draw;
    picture_origin origin;
    frame_label label;
} flight_picture;

typedef struct flight {
    const command_options *options;
    camera_rig rig;
    trl_scene *scene;
    trl_path *path;
    trl_renderer *renderer; /* NULL until a frame needs it, which under --resume none may */
    frame_writers *writers;
    video video;   /* closed unless -o names one */
    size_t stride; /* between the frames of this shard */

    /* What all its frames share. */
    trl_frame frame;
    trl_draw draw;
    frame_label label;
    double sky_date; /* at time 0, in seconds since 1970; NaN if no date sets the sky */

    /* For each camera, if one file is to hold the boxes of all its frames; else NULL. */
    const char *boxes_files[TRL_MAX_RIG_CAMERAS];
    trl_boxes *boxes[TRL_MAX_RIG_CAMERAS];

    size_t delivered; /* pictures that are drawn, and handed to the writers */
    size_t submitted, received;
    flight_picture in_flight[FRAMES_IN_FLIGHT]; /* a ring, by those counts */
} flight;

/* As trl_path_frame, for the rig. Under --ortho, the path gives at most the place, the time and the
 * sun. */
trl_status flight_pose(const flight *f, size_t index, trl_frame *frame, double *time,
                       trl_error *error);

/* The date that sets the sky at a time of the path, or NaN. It keeps pace with a track's clock. */
double flight_sky_date(const flight *f, double time);

/* `image` is as for rig_describe. */
trl_status flight_plan(const flight *f, size_t index, size_t camera, const char *image,
                       flight_picture *planned, trl_error *error);

/* The picture may still be on its way when this returns. */
trl_status flight_draw(flight *f, const flight_picture *planned, trl_error *error);

/* Waits for those, and hands them to the writers. */
trl_status flight_drain(flight *f, trl_error *error);

#endif
