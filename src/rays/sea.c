#include "rays/sea.h"

#define MOST_NEWTON_STEPS 64
#define TOLERANCE 1e-6 /* metres of height */

/* How far a probe goes before it first has a height, from above or below; or infinity. Along a line
 * over a globe the height is convex, so Newton's method from above never passes the crossing. A
 * probe that starts below is followed back from where it has surely left. */
static double reaches_height(const trl_body *body, const probe *p, double height, bool from_above) {
    if (body_is_flat(body)) {
        bool is_closing = from_above ? p->direction.z < 0 : p->direction.z > 0;
        return is_closing ? (height - p->origin.z) / p->direction.z : INFINITY;
    }
    double gone = 0;
    if (!from_above) {
        double outermost = greater(body->radius, body->polar_radius) + height;
        double nearest = -dot(p->origin, p->direction);
        gone =
            nearest + sqrt(greater(square(outermost) - square(length(probe_point(p, nearest))), 0));
    }
    for (int step = 0; step < MOST_NEWTON_STEPS; step++) {
        double altitude;
        vector up = site_up(body, site_of_position(body, probe_point(p, gone), &altitude));
        double climb = dot(up, p->direction);
        if (from_above ? climb >= 0 : climb <= 0)
            return from_above ? INFINITY : greater(gone, 0);
        gone -= (altitude - height) / climb;
        if (altitude - height <= TOLERANCE)
            break;
    }
    return greater(gone, 0);
}

bool sea_meets(const trl_body *body, double level, probe *p, contact *touch) {
    double altitude;
    site_of_position(body, p->origin, &altitude);
    double side = altitude >= level ? 1 : -1;
    double gap = fabs(altitude - level) - p->radius;
    double gone = gap <= 0 && p->radius > 0
                      ? gap
                      : reaches_height(body, p, level + side * p->radius, side > 0);
    if (gone > p->far || gone == INFINITY)
        return false;
    p->far = gone;
    vector site = site_of_position(body, probe_point(p, greater(gone, 0)), &altitude);
    *touch = (contact){site_position(body, site, level), scaled(site_up(body, site), side)};
    return true;
}
