/* A lens as a map between directions, in the camera's axes, and points of its image plane, which
 * are pixels less the principal point, over the focal length. */
#ifndef SURFACE_LENS_H
#define SURFACE_LENS_H

#include "base/maths.h"

#include <terrella/lens.h>

typedef struct plane_point {
    double x, y;
} plane_point;

/* Both of OpenCV's models move a point from the radius r to r N(r^2) / D(r^2). Under distortion r
 * is the tangent of the angle from the axis, and in a fisheye it is that angle. */
typedef struct lens_model {
    trl_lens_kind kind;
    double numerator[4], denominator[3]; /* each after a first term of 1 */
    double tangential[2];
    double widest;       /* the r at which it folds, or else ends */
    double widest_image; /* where that is moved to */
} lens_model;

/* `lens` may be NULL. */
lens_model lens_model_of(const trl_lens *lens);

/* Whether straight lines come out bent. */
static inline bool lens_is_curved(trl_lens_kind kind) {
    return kind != TRL_LENS_PINHOLE && kind != TRL_LENS_ORTHOGRAPHIC;
}

static inline plane_point plane_point_of(const trl_camera *camera, double x, double y) {
    return (plane_point){(x - camera->cx) / camera->fx, (y - camera->cy) / camera->fy};
}

/* These two are not for an orthographic lens, and give NaN where there is no answer. A ray has a
 * depth of 1. */
vector lens_ray(const lens_model *model, plane_point point);
plane_point lens_image(const lens_model *model, vector direction);

/* The most that it magnifies within the radius `image_radius` of the image plane, against what it
 * does on its axis. The stretching of a panorama's poles, and of a fisheye's rim past 90 degrees,
 * shows nothing more, and is not counted. */
double lens_magnification(const lens_model *model, double image_radius);

/* The angle from the axis of the rays at that radius, or of the widest that there are. */
double lens_angle(const lens_model *model, double image_radius);

#endif
