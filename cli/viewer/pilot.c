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
#define STEEP_DEGREES (-80)

/* A zoom descends at least this steeply, or a level view would send it to the horizon. */
#define SHALLOWEST_ZOOM_DEGREES (-20)

/* Beyond these heights, in radii, the view tips toward a globe's centre, and goes no farther. */
#define TIPPING_HEIGHT 0.02
#define FARTHEST_HEIGHT 12
#define LEAST_BELOW_HORIZON_DEGREES 6

#define GLIDE_SECONDS 1.2
#define APPROACH_SHARE (1.0 / 3)
#define NEAREST_APPROACH_METRES 15

static vector position_of(const pilot_state *pilot, const trl_body *body) {
    double position[3];
    trl_position_from_place(body, pilot->at, pilot->altitude, position);
    return vector_of(position);
}

static void move_to(pilot_state *pilot, const trl_body *body, vector position) {
    double before = pilot->altitude;
    pilot->altitude =
        trl_place_from_position(body, (double[]){position.x, position.y, position.z}, pilot->at);
    pilot->above += pilot->altitude - before;
}

/* `top` is the way to the top of the picture, which gives the heading when it looks straight down.
 */
static void turn_to(pilot_state *pilot, const trl_body *body, vector ahead, vector top) {
    pilot->pitch = pitch_of(body, pilot->at, ahead);
    pilot->heading = heading_of(body, pilot->at, pilot->pitch < STEEP_DEGREES ? top : ahead);
}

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

void pilot_zoom_to(pilot_state *pilot, const trl_body *body, vector point, double notches) {
    vector ahead = direction_at(body, pilot->at, pilot->heading, pilot->pitch);
    vector top = direction_at(body, pilot->at, pilot->heading, pilot->pitch + 90);
    pilot->walking &= notches > 0;
    move_to(pilot, body, between(point, position_of(pilot, body), pow(ZOOM_PER_NOTCH, notches)));
    turn_to(pilot, body, ahead, top);
}

void pilot_keep_globe(pilot_state *pilot, const trl_body *body) {
    if (!is_globe(body) || pilot->altitude < TIPPING_HEIGHT * body->radius)
        return;
    pilot->altitude = fmin(pilot->altitude, FARTHEST_HEIGHT * body->radius);
    double dip = acos(body->radius / (body->radius + pilot->altitude)) / DEGREE;
    double shallowest = mix(dip + LEAST_BELOW_HORIZON_DEGREES, 90, smoothstep(25, 70, dip));
    pilot->pitch = fmin(pilot->pitch, -shallowest);
}

/* Rodrigues' formula. The axis has a length of 1. */
static vector turned(vector v, vector axis, double degrees) {
    vector along = scaled(axis, dot(axis, v));
    return add_scaled(add_scaled(along, subtract(v, along), cos(degrees * DEGREE)), cross(axis, v),
                      sin(degrees * DEGREE));
}

void pilot_orbit(pilot_state *pilot, const trl_body *body, vector pivot, double round,
                 double down) {
    double below[2];
    trl_place_from_position(body, (double[]){pivot.x, pivot.y, pivot.z}, below);
    vector up = direction_at(body, below, 0, 90);
    vector right = direction_at(body, pilot->at, pilot->heading + 90, 0);
    down = clamp(down, fmin(0, pilot->pitch), pilot->pitch - STRAIGHT_DOWN_DEGREES + 1);
    vector ways[] = {subtract(position_of(pilot, body), pivot),
                     direction_at(body, pilot->at, pilot->heading, pilot->pitch),
                     direction_at(body, pilot->at, pilot->heading, pilot->pitch + 90)};
    for (int k = 0; k < 3; k++)
        ways[k] = turned(turned(ways[k], right, -down), up, -round);
    pilot->walking = false;
    move_to(pilot, body, add(pivot, ways[0]));
    turn_to(pilot, body, ways[1], ways[2]);
}

pilot_state pilot_approach(const pilot_state *pilot, const trl_body *body, vector point) {
    pilot_state near = *pilot;
    vector way = subtract(point, position_of(pilot, body));
    double range = fmin(length(way), fmax(APPROACH_SHARE * length(way), NEAREST_APPROACH_METRES));
    move_to(&near, body, add_scaled(point, normalised(way), -range));
    turn_to(&near, body, way, direction_at(body, pilot->at, pilot->heading, pilot->pitch + 90));
    return near;
}

pilot_glide glide_between(pilot_state from, pilot_state to) {
    return (pilot_glide){from, to, GLIDE_SECONDS};
}

void glide_on(pilot_glide *glide, const trl_body *body, double seconds, pilot_state *pilot) {
    if (glide->seconds_left <= 0)
        return;
    glide->seconds_left -= seconds;
    *pilot = glide->to;
    if (glide->seconds_left <= 0)
        return;
    const pilot_state *from = &glide->from;
    double share = smoothstep(0, 1, 1 - glide->seconds_left / GLIDE_SECONDS);
    move_to(pilot, body, between(position_of(from, body), position_of(&glide->to, body), share));
    /* A straight line could go through a globe. */
    pilot->altitude = mix(from->altitude, glide->to.altitude, share);
    pilot->heading =
        fmod(from->heading + share * remainder(glide->to.heading - from->heading, 360) + 360, 360);
    pilot->pitch = mix(from->pitch, glide->to.pitch, share);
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
