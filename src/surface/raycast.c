/* Rays against the ground. A stretch of ray is passed only when bounds show that the ground cannot
 * reach it; otherwise it is halved, the nearer half first. So no ridge is ever stepped over. */
#include "surface/surface.h"

#define TOLERANCE 0.0005
#define FIRST_STRETCH 16.0

typedef struct ray_point {
    double t, altitude, clearance;
    vector site;
    ground_point ground;
} ray_point;

typedef struct ray_search {
    sampler *s;
    vector origin, direction;
    double hit;
} ray_search;

static ray_point point_at(const ray_search *ray, double t) {
    ray_point p = {.t = t};
    p.site = site_of_position(&ray->s->ground->body, add_scaled(ray->origin, ray->direction, t),
                              &p.altitude);
    surface_sample(ray->s, 1, &p.site, &p.ground);
    p.clearance = p.altitude - p.ground.height;
    return p;
}

typedef struct stretch_bounds {
    double low, high; /* of the ground */
    double deviation; /* of the ground from the chord between its heights at the ends */
} stretch_bounds;

static stretch_bounds bound_ground(sampler *s, const ray_point *a, const ray_point *b, disc area,
                                   const source_range *range) {
    const surface *ground = s->ground;
    double deviation = surface_deviation(s, area, range, 2 * area.radius);
    edit_bounds edited = {.low = lesser(a->ground.unedited, b->ground.unedited) - deviation,
                          .high = greater(a->ground.unedited, b->ground.unedited) + deviation};
    edited.low = greater(edited.low,
                         range->low + ground->detail.low + (range->covered ? 0 : ground->land.low));
    edited.high = lesser(edited.high, range->high + ground->detail.high +
                                          (range->covered ? 0 : ground->land.high));
    sampler_bound_changes(s, area, &edited);
    return (stretch_bounds){edited.low, edited.high,
                            lesser(deviation + edited.deviation, edited.high - edited.low)};
}

typedef struct stretch {
    disc area;
    source_range range;
    double slack; /* how far the clearance may stray from a straight line */
} stretch;

/* Whether the ray may touch the ground from a to b. `wider` is a stretch that holds this one, or
 * NULL. */
static bool may_touch(sampler *s, const ray_point *a, const ray_point *b, const stretch *wider,
                      stretch *own) {
    const trl_body *body = &s->ground->body;
    double span = distance(a->site, b->site), along = b->t - a->t;
    bool globe = !body_is_flat(body), half_the_globe = globe && span > body->radius;
    own->area = half_the_globe
                    ? (disc){a->site, INFINITY}
                    : (disc){site_through(body, between(a->site, b->site, 0.5)), span * 0.53};
    if (wider && wider->range.cells < 4 && wider->area.radius > 0 && wider->range.any) {
        own->range = wider->range;
        own->range.cells *= own->area.radius / wider->area.radius;
    } else {
        own->range = surface_range(s, own->area, span / 16);
    }
    stretch_bounds ground = bound_ground(s, a, b, own->area, &own->range);

    /* Over a globe a straight ray dips between its ends, and crosses the ground at uneven speed. */
    double dip = half_the_globe ? along : globe ? along * span / (6 * body->radius) : 0;
    double uneven = globe ? lesser(span * fabs(a->altitude - b->altitude) / body->radius,
                                   ground.high - ground.low)
                          : 0;
    own->slack = ground.deviation + dip + uneven;
    if (lesser(a->altitude, b->altitude) - dip > ground.high ||
        greater(a->altitude, b->altitude) < ground.low)
        return false;
    return (a->clearance > 0) != (b->clearance > 0) ||
           lesser(fabs(a->clearance), fabs(b->clearance)) <= own->slack;
}

double surface_ray_end(const trl_body *body, vector origin) {
    return body_is_flat(body) ? 2e7 + fabs(origin.z) : length(origin) + 1.2 * body->radius + 2e5;
}

static double crossing(const ray_point *a, const ray_point *b) {
    return mix(a->t, b->t, a->clearance / (a->clearance - b->clearance));
}

static bool search(ray_search *ray, const ray_point *a, const ray_point *b, const stretch *wider) {
    stretch own;
    if (reader_failed(&ray->s->reader) || !may_touch(ray->s, a, b, wider, &own))
        return false;
    bool crosses = (a->clearance > 0) != (b->clearance > 0);
    if (own.slack < TOLERANCE / 4 || b->t - a->t < TOLERANCE) {
        if (!crosses)
            return false;
        /* At a grazing angle a small error in height is a large one along the ray, so the point
         * that is tested for a hole also refines the answer. */
        ray_point guess = point_at(ray, crossing(a, b));
        ray->hit = crossing(&guess, (guess.clearance > 0) == (a->clearance > 0) ? b : a);
        return !guess.ground.hole;
    }
    ray_point middle = point_at(ray, mix(a->t, b->t, 0.5));
    return search(ray, a, &middle, &own) || search(ray, &middle, b, &own);
}

bool surface_raycast(sampler *s, vector origin, vector direction, double near, double far,
                     double *hit) {
    const trl_body *body = &s->ground->body;
    ray_search ray = {s, origin, direction, 0};
    far = lesser(far, surface_ray_end(body, origin));
    /* Stretches double, so that a hit close by reads only the cells close by. */
    for (ray_point a = point_at(&ray, near); a.t < far;) {
        ray_point b = point_at(&ray, lesser(far, a.t * 2 + FIRST_STRETCH));
        if (search(&ray, &a, &b, NULL)) {
            *hit = ray.hit;
            return true;
        }
        a = b;
    }
    return false;
}
