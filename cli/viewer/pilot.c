#include "viewer/pilot.h"

#include "base/status.h"
#include "common/places.h"

#define EYE_HEIGHT_METRES 1.7
#define MIN_HEIGHT_METRES 0.5
#define MAX_ALTITUDE_METRES 1e9
#define WALKING_METRES_PER_SECOND 2.5
#define MIN_FLYING_METRES_PER_SECOND 3
#define MAX_FLAT_SLIDE_METRES 1e6
#define STRAIGHT_DOWN_DEGREES (-89)

/* A zoom descends at least this steeply, or a level view would send it to the horizon. */
#define SHALLOWEST_ZOOM_DEGREES (-20)

pilot_state pilot_from(const trl_body *body, const trl_camera *camera) {
    pilot_state pilot = {0};
    pilot.altitude = trl_place_from_position(body, camera->position, pilot.at);
    basis axes = basis_of_quaternion(camera->rotation);
    vector ahead = axes.z;
    pilot.pitch = pitch_of(body, pilot.at, ahead);
    /* Looking straight down, the heading is that of the top of the image. */
    if (pilot.pitch < STRAIGHT_DOWN_DEGREES)
        ahead = subtract(axes.z, axes.y);
    pilot.heading = heading_of(body, pilot.at, ahead);
    return pilot;
}

void pilot_slide(pilot_state *pilot, const trl_body *body, double ahead, double right) {
    if (ahead == 0 && right == 0)
        return;
    vector facing = direction_at(body, pilot->at, pilot->heading, 0);
    vector side = direction_at(body, pilot->at, pilot->heading + 90, 0);
    vector step = add(scaled(facing, ahead), scaled(side, right));

    /* The step is a straight line, so it follows a globe only while it is short. */
    double longest = is_globe(body) ? body->radius / 2 : MAX_FLAT_SLIDE_METRES;
    double share = fmin(1, longest / hypot(ahead, right));

    double position[3];
    trl_position_from_place(body, pilot->at, 0, position);
    vector_store(add_scaled(vector_of(position), step, share), position);
    trl_place_from_position(body, position, pilot->at);
    pilot->heading = heading_of(body, pilot->at, facing);
}

void pilot_fly(pilot_state *pilot, const trl_body *body, double ahead, double right, double up,
               double seconds) {
    /* A flyer covers its own height each second, so the ground seems to pass at one rate. */
    double flying_speed = fmax(MIN_FLYING_METRES_PER_SECOND, pilot->above);
    double speed = pilot->walking ? WALKING_METRES_PER_SECOND : flying_speed;
    double pitch = pilot->walking ? 0 : pilot->pitch * DEGREE;
    double step = speed * seconds;
    pilot_slide(pilot, body, step * ahead * cos(pitch), step * right);
    pilot->altitude += step * (ahead * sin(pitch) + up);
}

void pilot_zoom(pilot_state *pilot, const trl_body *body, double notches) {
    if (notches <= 0)
        pilot->walking = false;
    double drop = pilot->above * (1 - pow(ZOOM_PER_NOTCH, notches));
    double pitch = fmin(pilot->pitch, SHALLOWEST_ZOOM_DEGREES) * DEGREE;
    pilot_slide(pilot, body, drop / tan(-pitch), 0);
    pilot->altitude -= drop;
    pilot->above -= drop;
}

trl_status pilot_place_camera(pilot_state *pilot, const trl_world *world, trl_camera *camera,
                              trl_error *error) {
    double ground;
    TRY(surface_height(world, pilot->at, &ground, error));
    if (pilot->walking)
        pilot->altitude = ground + EYE_HEIGHT_METRES;
    else
        pilot->altitude = clamp(pilot->altitude, ground + MIN_HEIGHT_METRES, MAX_ALTITUDE_METRES);
    pilot->above = pilot->altitude - ground;
    pilot->pitch = clamp(pilot->pitch, -90, 90);
    trl_camera_place(camera, trl_world_body(world), pilot->at, pilot->altitude, pilot->heading,
                     pilot->pitch, 0);
    return TRL_OK;
}
