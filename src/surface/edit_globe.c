/* The shape of an edit that is large beside its globe. Its segments are arcs of great circles. */
#include "surface/edits.h"

/* Ends nearer to opposite than this sine have no one arc between them. */
#define MIN_SINE_OF_ARC 1e-9
#define SPHERE_AREA 720.0 /* degrees of spherical excess */

/* So that a ring round the equator has one inside, whichever way rounding goes. */
#define HEMISPHERE_BIAS 1e-9

/* An ellipsoid's distances change at most this much faster than those between its sites. */
#define MAX_ELLIPSOID_STRETCH 4

static vector up_of_point(const edit *e, size_t k) {
    const edit_point *point = &e->points[k < e->point_count ? k : 0];
    return site_up(e->globe, (vector){point->x, point->y, point->z});
}

/* Metres between two unit vectors, at the scale of the ground around the first. */
static double ground_distance(const trl_body *body, vector from, vector to) {
    double metres = slope_of(from, to) * DEGREE * body->radius;
    if (body->polar_radius == 0)
        return metres;
    vector site = scaled(from, body->radius);
    basis axes = site_axes(body, site);
    vector way = into_basis(&axes, to);
    ground_scale ground = site_scale(body, site);
    double level = square(way.x) + square(way.y);
    double stretched = square(way.x * ground.east) + square(way.y * ground.north);
    return level > 0 ? metres * sqrt(stretched / level) : metres;
}

double globe_segment_distance(const edit *e, size_t k, vector site, double *share) {
    vector start = up_of_point(e, k);
    vector end = up_of_point(e, k + 1);
    vector up = normalised(site);
    vector pole = cross(start, end);
    /* Between opposite ends it sets out eastward. */
    vector ahead = length(pole) > MIN_SINE_OF_ARC
                       ? normalised(cross(pole, start))
                       : site_axes(e->globe, scaled(start, e->globe->radius)).x;
    double arc = slope_of(start, end);
    double along = angle_of(dot(up, ahead), dot(up, start));
    vector foot = add_scaled(scaled(start, dot(up, start)), ahead, dot(up, ahead));
    if (along > 0 && along < arc) {
        *share = along / arc;
        return ground_distance(e->globe, up, normalised(foot));
    }
    bool nearer_end = dot(up, end) > dot(up, start);
    *share = nearer_end ? 1 : 0;
    return ground_distance(e->globe, up, nearer_end ? end : start);
}

/* Triangles from the opposite point to each side add up to the area of the part that the site is
 * not in (Van Oosterom and Strackee, 1983). The inside is the smaller part. */
bool globe_encloses(const edit *e, vector site) {
    vector apex = scaled(normalised(site), -1);
    double area = 0;
    for (size_t k = 0; k < e->point_count; k++) {
        vector a = up_of_point(e, k);
        vector b = up_of_point(e, k + 1);
        area += 2 * angle_of(dot(apex, cross(a, b)), 1 + dot(apex, a) + dot(apex, b) + dot(a, b));
    }
    double windings = floor(area / SPHERE_AREA + 0.5 + HEMISPHERE_BIAS);
    return fmod(windings, 2) != 0;
}

double globe_disc_radius(const edit *e, disc area) {
    double radius = e->globe->radius;
    /* From the site over the disc's centre, which may lie under the ground. */
    double chord = area.radius + fabs(length(area.centre) - radius);
    double half_sine = lesser(chord / (2 * radius), 1);
    double metres = 2 * angle_of(half_sine, sqrt(1 - square(half_sine))) * DEGREE * radius;
    return e->globe->polar_radius > 0 ? metres * MAX_ELLIPSOID_STRETCH : metres;
}
