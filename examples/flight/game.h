/* The game's state and rules, which need no GPU. Lengths are in metres and angles in degrees. */
#ifndef GAME_H
#define GAME_H

#include <terrella/io.h>

#define STEP (1.0 / 60) /* seconds, where no clock sets the pace */
#define DEGREE (3.14159265358979323846 / 180)
#define GEAR_HEIGHT 1.3 /* of an aircraft's origin above its wheels */
#define RUNWAY_LENGTH 1000.0
#define TRAFFIC_COUNT 3

/* Exits with the message in `error` if a call has failed. */
extern trl_error error;
void must(trl_status status);

/* The world position of a point that is given as metres right, ahead and up from a pose. */
static inline void to_world(const trl_transform *pose, const double local[3], double world[3]) {
    for (int k = 0; k < 3; k++)
        world[k] = pose->position[k] + local[0] * pose->axes[0][k] + local[1] * pose->axes[1][k] +
                   local[2] * pose->axes[2][k];
}

/* airfield.c */

typedef struct airfield {
    const trl_body *body;
    double heading, height;
    trl_transform pose; /* at the middle of the runway, facing along it */
} airfield;

airfield airfield_build(trl_world *world, const double at[2], double heading);
/* The place that lies so many metres right of the runway's middle, and ahead of it. */
void airfield_place(const airfield *field, double right, double ahead, double at[2]);
/* The inverse, for a world position. */
void airfield_offset(const airfield *field, const double position[3], double *right, double *ahead);
/* Whether a world position is over the levelled ground. */
bool airfield_contains(const airfield *field, const double position[3]);

/* aircraft.c */

typedef struct controls {
    double pitch, roll; /* -1 to 1: nose up, and right wing down */
    double throttle;    /* 0 to 1; 0 also brakes the wheels */
} controls;

typedef struct aircraft {
    double at[2], height, heading, pitch, roll, speed;
    bool on_ground;
    bool lands;   /* under the autopilot; otherwise it flies circuits for ever */
    int waypoint; /* that the autopilot is flying to */
} aircraft;

aircraft aircraft_on_runway(const airfield *field);
trl_transform aircraft_pose(const aircraft *a, const airfield *field);
void aircraft_step(aircraft *a, const airfield *field, controls input, double dt);
controls autopilot(aircraft *a, const airfield *field);

/* model.c */

trl_model model_add(trl_world *world);
/* Puts navigation lights and a landing light on each aircraft. */
void model_carry_lights(trl_world *world, trl_light_group group, size_t count,
                        const trl_transform *poses);

/* game.c */

typedef struct game {
    trl_scene *scene;
    trl_world *world;
    airfield field;
    aircraft player, traffic[TRAFFIC_COUNT];
    trl_layer player_layer, traffic_layer;
    trl_light_group lights;
    double seconds;        /* of play */
    double camera_heading; /* lags behind the player's */
    bool has_flown, landed;
    const char *crashed_into; /* or NULL */
} game;

/* `runway` is the place of its middle, and its heading. */
void game_open(game *g, const char *file, const char *time, const double runway[3]);
void game_restart(game *g);
/* Advances by `dt` seconds, until the player has landed or crashed. Call it once a frame, since a
 * mover's motion vectors span only its last move. */
void game_step(game *g, controls input, double dt);
/* Sets the pose of the frame's camera, and its sky. */
void game_view(const game *g, trl_frame *frame);
void game_status(const game *g, char *line, size_t size);

#endif
