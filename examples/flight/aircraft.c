/* An arcade flight model, and an autopilot that flies a circuit. */
#include "game.h"

#include <math.h>

#define GRAVITY 9.81
#define THRUST 4.0        /* m/s^2 */
#define DRAG 0.0012       /* m/s^2 at 1 m/s */
#define BRAKES 3.0        /* m/s^2 */
#define STALL_SPEED 26.0  /* m/s */
#define MAX_SINK_RATE 4.0 /* m/s that the landing gear survives */
#define PITCH_RATE 20.0   /* degrees a second */
#define ROLL_RATE 50.0
#define STEER_RATE 20.0

/* A right-hand circuit, in metres right of the runway's middle, ahead of it and above it. */
static const double circuit[][3] = {{0, 900, 130},   {800, 1000, 170}, {800, -1600, 150},
                                    {0, -1800, 130}, {0, -1100, 70},   {0, -370, 0},
                                    {0, 5000, -100}};
enum { FINAL_APPROACH = 4, ROLLOUT = 6 };

static double clamp(double value, double limit) {
    return fmax(-limit, fmin(value, limit));
}

aircraft aircraft_on_runway(const airfield *field) {
    aircraft a = {
        .height = field->height + GEAR_HEIGHT, .heading = field->heading, .on_ground = true};
    airfield_place(field, 0, 25 - RUNWAY_LENGTH / 2, a.at);
    return a;
}

trl_transform aircraft_pose(const aircraft *a, const airfield *field) {
    return trl_transform_from_angles(field->body, a->at, a->height, a->heading, a->pitch, a->roll,
                                     1);
}

void aircraft_step(aircraft *a, const airfield *field, controls input, double dt) {
    double acceleration =
        THRUST * input.throttle - DRAG * a->speed * a->speed - GRAVITY * sin(a->pitch * DEGREE);
    a->pitch = clamp(a->pitch + PITCH_RATE * input.pitch * dt, 45);
    if (a->on_ground) {
        acceleration -= input.throttle > 0 ? 0 : BRAKES;
        a->heading += STEER_RATE * input.roll * dt;
        a->pitch = a->speed > STALL_SPEED ? fmax(a->pitch, 0) : 0;
        a->roll = 0;
    } else {
        a->roll = clamp(a->roll + ROLL_RATE * input.roll * dt, 60);
        a->heading += GRAVITY * tan(a->roll * DEGREE) / fmax(a->speed, STALL_SPEED) / DEGREE * dt;
    }
    a->speed = fmax(a->speed + acceleration * dt, 0);

    double position[3];
    trl_transform pose = aircraft_pose(a, field);
    to_world(&pose, (double[]){0, a->speed * dt, 0}, position);
    double height = trl_place_from_position(field->body, position, a->at);
    height -= fmax(STALL_SPEED - a->speed, 0) * dt;

    /* The wheels hold it up on the airfield, if it arrives gently. Anything else is a collision. */
    double rest_height = field->height + GEAR_HEIGHT;
    bool gentle =
        a->height >= rest_height && a->height - height < MAX_SINK_RATE * dt && fabs(a->roll) < 15;
    a->on_ground = height < rest_height + 0.001 && (a->on_ground || gentle) &&
                   airfield_contains(field, position);
    a->height = a->on_ground ? rest_height : height;
}

controls autopilot(aircraft *a, const airfield *field) {
    double right, ahead;
    trl_transform pose = aircraft_pose(a, field);
    airfield_offset(field, pose.position, &right, &ahead);
    const double *target = circuit[a->waypoint];
    double distance = hypot(target[0] - right, target[1] - ahead);
    double climb = field->height + GEAR_HEIGHT + target[2] - a->height;

    /* On the final approach it steers for a point on the centre line, a little way ahead. */
    bool final = a->waypoint >= FINAL_APPROACH;
    double bearing = atan2(target[0] - right, final ? 250 : target[1] - ahead) / DEGREE;
    double turn = remainder(field->heading + bearing - a->heading, 360);
    double pitch = clamp(atan2(climb, distance) / DEGREE, 10);
    double speed = a->waypoint == ROLLOUT ? 0 : final ? 34 : 48;

    if (distance < (final ? 100 : 300))
        a->waypoint++;
    if (a->waypoint == ROLLOUT && !a->lands)
        a->waypoint = 0;
    return (controls){.pitch = clamp((pitch - a->pitch) / 5, 1),
                      .roll = clamp((clamp(2 * turn, 35) - a->roll) / 15, 1),
                      .throttle = fmax(clamp(speed - a->speed, 1), 0)};
}
