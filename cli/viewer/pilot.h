/* Moving a camera by hand, over a globe or flat ground. */
#ifndef CLI_VIEWER_PILOT_H
#define CLI_VIEWER_PILOT_H

#include "base/maths.h"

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

/* Moves along the line to a point by a share of the way for each notch, so that the point stays
 * where it is in the picture. */
void pilot_zoom_to(pilot_state *pilot, const trl_body *body, vector point, double notches);

/* From far out, tips the view down as far as is needed to keep a globe in it. */
void pilot_keep_globe(pilot_state *pilot, const trl_body *body);

/* Swings round a point, by degrees clockwise and degrees more steeply down. */
void pilot_orbit(pilot_state *pilot, const trl_body *body, vector pivot, double round, double down);

/* Where it would look at a point from a third as far. */
pilot_state pilot_approach(const pilot_state *pilot, const trl_body *body, vector point);

/* A smooth move from one pose to another. Zeroed, it is over. */
typedef struct pilot_glide {
    pilot_state from, to;
    double seconds_left;
} pilot_glide;

pilot_glide glide_between(pilot_state from, pilot_state to);
void glide_on(pilot_glide *glide, const trl_body *body, double seconds, pilot_state *pilot);

/* Keeps the pilot above the ground, or on it when walking, and sets the camera's pose. */
trl_status pilot_place_camera(pilot_state *pilot, const trl_world *world, trl_camera *camera,
                              trl_error *error);

#endif
