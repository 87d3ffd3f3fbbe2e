/* From options to a camera's pose, and the sun as seen from it. */
#ifndef CLI_COMMON_CAMERA_H
#define CLI_COMMON_CAMERA_H

#include "common/options.h"

#include <terrella/io.h>

/* Refuses flags of the camera, its lens and the sun that contradict each other, or make no sense in
 * any scene. The functions below take options that passed. */
trl_status check_camera_flags(const command_options *options, trl_error *error);

/* Sets the pose of a camera that has its lens. With no flags, the scene chooses. */
trl_status place_camera(const command_options *options, const trl_scene *scene, trl_camera *camera,
                        trl_error *error);

/* For --ortho: moves a camera to look straight down on the flag's place, or else on its own. */
trl_status place_overhead(const command_options *options, const trl_scene *scene,
                          trl_camera *camera, trl_error *error);

/* Sets frame->sun if --sun was given, as seen from frame->camera. */
void aim_sun(const command_options *options, const trl_body *body, trl_frame *frame);

/* The same, but with no --sun it sets the default one. Left unset, that would turn with a moving
 * camera. */
void fix_sun(const command_options *options, const trl_body *body, trl_frame *frame);

/* Unless the date is NaN, sets the frame's sky by it, and the sun too unless --sun has set that. */
trl_status follow_time(const command_options *options, const trl_scene *scene, double date,
                       trl_frame *frame, trl_error *error);

#endif
