#include "rays/sea.h"

#define NEWTON_STEPS 4

/* How far a probe goes before it first has a height, from above or below; or infinity. */
static double reaches_height(const trl_body *body, const probe *p, double height, bool from_above) {
    if (body_is_flat(body)) {
        bool is_closing = from_above ? p->direction.z < 0 : p->direction.z > 0;
        return is_closing ? (height - p->origin.z) / p->direction.z : INFINITY;
    }
    /* A level surface is very nearly an ellipsoid, which a stretch makes a sphere. */
    double radius = body->radius + height;
    double polar_radius = body->polar_radius > 0 ? body->polar_radius + height : radius;
    if (polar_radius <= 0)
        return INFINITY;
    vector from = {p->origin.x, p->origin.y, p->origin.z * radius / polar_radius};
    vector along = {p->direction.x, p->direction.y, p->direction.z * radius / polar_radius};
    double nearest = -dot(from, along) / dot(along, along);
    double aside = length(add_scaled(from, along, nearest));
    if (aside > radius || (from_above && nearest <= 0))
        return INFINITY;
    double half_chord = sqrt((radius - aside) * (radius + aside) / dot(along, along));
    double gone = from_above ? nearest - half_chord : nearest + half_chord;
    for (int step = 0; step < NEWTON_STEPS && body->polar_radius > 0; step++) {
        double altitude;
        vector up = site_up(body, site_of_position(body, probe_point(p, gone), &altitude));
        double correction = (height - altitude) / dot(up, p->direction);
        if (fabs(correction) < half_chord)
            gone += correction;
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
