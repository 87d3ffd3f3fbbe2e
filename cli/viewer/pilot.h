/* Moving a camera by hand, over a globe or flat ground. */
#ifndef CLI_VIEWER_PILOT_H
#define CLI_VIEWER_PILOT_H

#include <terrella/terrella.h>

/* The share of the height that is left after one notch of the wheel. */
#define ZOOM_PER_NOTCH 0.8

typedef struct pilot_state {
    double at[2];          /* a place */
    double altitude;       /* metres over the body */
    double above;          /* metres over the ground or the water, as of pilot_place_camera */
    double heading, pitch; /* degrees */
    bool walking;
} pilot_state;

/* The camera's roll is dropped. */
pilot_state pilot_from(const trl_body *body, const trl_camera *camera);

/* Metres along the ground. The heading is carried along, so a pole can be crossed. */
void pilot_slide(pilot_state *pilot, const trl_body *body, double ahead, double right);

/* Along the line of sight, or level when walking. The directions are from -1 to 1. */
void pilot_fly(pilot_state *pilot, const trl_body *body, double ahead, double right, double up,
               double seconds);

/* Moves toward the ground ahead by a share of the height for each notch of the wheel. Negative
 * notches move away, and end a walk. */
void pilot_zoom(pilot_state *pilot, const trl_body *body, double notches);

/* Keeps the pilot above the ground, or on it when walking, and sets the camera's pose. */
trl_status pilot_place_camera(pilot_state *pilot, const trl_world *world, trl_camera *camera,
                              trl_error *error);

#endif
