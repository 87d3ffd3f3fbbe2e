/* The mapping between places and world positions.
 *
 * Inside the library a place is a `site`: the body's normal times its radius on a globe, and
 * (x, y, 0) on flat ground. Sites have no poles or seams, and their distances are nearly metres. */
#ifndef SURFACE_BODY_H
#define SURFACE_BODY_H

#include "base/maths.h"
#include "base/status.h"

#include <terrella/space.h>

/* Metres: the most that x or y of a place on flat ground may be. */
#define FARTHEST_PLACE 1e8

/* Every site within `radius` of `centre`, in a straight line. */
typedef struct disc {
    vector centre;
    double radius;
} disc;

static inline bool discs_touch(disc a, disc b) {
    vector apart = subtract(a.centre, b.centre);
    return dot(apart, apart) <= square(a.radius + b.radius);
}

static inline bool body_is_flat(const trl_body *body) {
    return body->radius == 0;
}

static inline vector site_up(const trl_body *body, vector site) {
    return body_is_flat(body) ? (vector){0, 0, 1} : scaled(site, 1 / body->radius);
}

/* The site of a point on a face, or of one moved along the ground from another site. */
static inline vector site_through(const trl_body *body, vector point) {
    return body_is_flat(body) ? (vector){point.x, point.y, 0}
                              : scaled(point, body->radius / length(point));
}

vector site_of_place(const trl_body *body, const double at[2]);
void place_of_site(const trl_body *body, vector site, double at[2]);
vector site_position(const trl_body *body, vector site, double height);
vector site_of_position(const trl_body *body, vector position, double *height);

/* East, north and up. At a pole, those of the place's longitude, or of longitude 0 for a site. */
basis place_axes(const trl_body *body, const double at[2]);
basis site_axes(const trl_body *body, vector site);

/* True ground area over the area of sites: 1 except on an ellipsoid. */
double site_area_scale(const trl_body *body, vector site);

/* Metres on the ground for a metre between sites: 1 except on an ellipsoid. */
typedef struct ground_scale {
    double east, north;
} ground_scale;
ground_scale site_scale(const trl_body *body, vector site);

/* atan2 in degrees. Unlike libm's, it is the same on every machine. */
double angle_of(double y, double x);

/* Degrees between two unit vectors. */
double slope_of(vector up, vector normal);

trl_status body_check(const trl_body *body, trl_error *error);
trl_status place_check(const trl_body *body, const double at[2], trl_error *error);

#endif
