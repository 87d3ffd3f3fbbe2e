/* Moving a camera by hand. */
#include "viewer/viewer.h"

#define EYE_HEIGHT 1.7
#define LOWEST 0.5
#define WALKING_SPEED 2.5

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

void angles_of(const trl_body *body, const double at[2], const double direction[3], double *heading,
               double *pitch) {
    double east[3], north[3], up[3];
    trl_direction_from_angles(body, at, 90, 0, east);
    trl_direction_from_angles(body, at, 0, 0, north);
    trl_direction_from_angles(body, at, 0, 90, up);
    *heading = fmod(atan2(dot(direction, east), dot(direction, north)) / DEGREE + 360, 360);
    *pitch = atan2(dot(direction, up), hypot(dot(direction, east), dot(direction, north))) / DEGREE;
}

pilot pilot_from(const trl_body *body, const trl_camera *camera) {
    pilot p = {0};
    trl_camera turned = *camera;
    double ahead[3], above_it[3], unused;
    memset(turned.position, 0, sizeof turned.position);
    trl_camera_unproject(&turned, camera->cx, camera->cy, 1, ahead);
    p.altitude = trl_place_from_position(body, camera->position, p.at);
    angles_of(body, p.at, ahead, &p.heading, &p.pitch);
    /* Looking straight down, the heading is that of the top of the image. */
    trl_camera_unproject(&turned, camera->cx, camera->cy - camera->fy, 1, above_it);
    if (p.pitch < -89)
        angles_of(body, p.at, above_it, &p.heading, &unused);
    return p;
}

void pilot_slide(pilot *p, const trl_body *body, double ahead, double right) {
    if (ahead == 0 && right == 0)
        return;
    double position[3], facing[3], side[3], unused,
        most = body->radius > 0 ? body->radius / 2 : 1e6,
        scale = fmin(1, most / hypot(ahead, right));
    trl_position_from_place(body, p->at, 0, position);
    trl_direction_from_angles(body, p->at, p->heading, 0, facing);
    trl_direction_from_angles(body, p->at, p->heading + 90, 0, side);
    for (int k = 0; k < 3; k++)
        position[k] += (facing[k] * ahead + side[k] * right) * scale;
    trl_place_from_position(body, position, p->at);
    angles_of(body, p->at, facing, &p->heading, &unused);
}

void pilot_fly(pilot *p, const trl_body *body, double ahead, double right, double up,
               double seconds) {
    double step = (p->walking ? WALKING_SPEED : fmax(3, p->above)) * seconds,
           pitch = p->walking ? 0 : p->pitch * DEGREE;
    pilot_slide(p, body, step * ahead * cos(pitch), step * right);
    p->altitude += step * (ahead * sin(pitch) + up);
}

void pilot_zoom(pilot *p, const trl_body *body, double notches) {
    double drop = p->above * (1 - pow(0.8, notches)), pitch = fmin(p->pitch, -20) * DEGREE;
    p->walking &= notches > 0;
    pilot_slide(p, body, drop / tan(-pitch), 0);
    p->altitude -= drop;
    p->above -= drop;
}

trl_status pilot_settle(pilot *p, const trl_world *world, trl_camera *camera, trl_error *error) {
    double ground;
    TRY(surface_height(world, p->at, &ground, error));
    p->pitch = fmax(-90, fmin(90, p->pitch));
    p->altitude = p->walking ? ground + EYE_HEIGHT : fmin(fmax(p->altitude, ground + LOWEST), 1e9);
    p->above = p->altitude - ground;
    trl_camera_place(camera, trl_world_body(world), p->at, p->altitude, p->heading, p->pitch, 0);
    return TRL_OK;
}
