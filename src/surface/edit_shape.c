/* What one edit does to the ground. Every shape is a set of segments with a radius. */
#include "surface/edits.h"

#define MAX_REACH 200e3
#define NARROWEST_BLEND 0.01
/* The weights of a path's segments change over about this share of its reach. See outside(). */
#define BENDS_PER_REACH 8

/* Within this share of a globe's radius, a plane is true to 3%. Past a quarter turn it folds. */
#define MAX_REACH_IN_PLANE 0.25

static trl_status check_desc(const trl_body *body, const trl_edit_desc *d, trl_error *error) {
    static const char *const needs[] = {"a circle needs exactly one point",
                                        "a polygon needs three or more points",
                                        "a path needs two or more points"};
    if ((unsigned)d->action > TRL_EDIT_PAINT || (unsigned)d->shape > TRL_EDIT_PATH)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the edit's action or shape is unknown");
    bool enough = d->shape == TRL_EDIT_CIRCLE
                      ? d->point_count == 1
                      : d->point_count >= (d->shape == TRL_EDIT_PATH ? 2u : 3u);
    if (!d->points || !enough)
        return FAIL(error, TRL_ERROR_ARGUMENT, "%s", needs[d->shape]);
    if (d->point_count > TRL_MAX_EDIT_POINTS)
        return FAIL(error, TRL_ERROR_LIMIT, "an edit takes at most %d points", TRL_MAX_EDIT_POINTS);
    if (!(d->radius >= 0 && d->blend >= 0 && d->radius + d->blend <= MAX_REACH))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "radius and blend must not be negative, nor add up to more than 200 km");
    if (d->radius == 0 && d->shape != TRL_EDIT_POLYGON &&
        (d->blend == 0 || d->action >= TRL_EDIT_HOLE))
        return FAIL(error, TRL_ERROR_ARGUMENT, "a circle or a path needs a radius");
    if (d->action == TRL_EDIT_PAINT && !d->colour[3])
        return FAIL(error, TRL_ERROR_ARGUMENT, "paint needs a colour with some opacity");
    if (d->heights && d->shape != TRL_EDIT_PATH)
        return FAIL(error, TRL_ERROR_ARGUMENT, "only a path takes a height for each point");
    for (size_t k = 0; k < d->point_count; k++) {
        TRY(place_check(body, d->points[k], error));
        if (!(fabs(d->heights ? d->heights[k] : d->height) <= 1e5))
            return FAIL(error, TRL_ERROR_ARGUMENT, "an edit's height must be within 100 km of 0");
        if (distance(site_of_place(body, d->points[k]), site_of_place(body, d->points[0])) >
            MAX_REACH)
            return FAIL(error, TRL_ERROR_LIMIT,
                        "point %zu is more than 200 km from the first; split the edit", k);
    }
    return TRL_OK;
}

static bool fits_plane(const trl_body *body, const trl_edit_desc *d) {
    vector first = site_of_place(body, d->points[0]);
    for (size_t k = 0; k < d->point_count && !body_is_flat(body); k++) {
        double reach = distance(site_of_place(body, d->points[k]), first) + d->radius + d->blend;
        if (reach > MAX_REACH_IN_PLANE * body->radius)
            return false;
    }
    return true;
}

/* A site, in the space that the edit's points are in. */
static vector in_edit(const edit *e, vector site) {
    /* The centre of a disc can be the globe's own, from which every site is as far. */
    if (e->globe)
        return length(site) > 0 ? site : e->origin;
    vector p = into_basis(&e->axes, subtract(site, e->origin));
    return (vector){p.x, p.y, 0};
}

trl_status edit_create(const trl_host *host, const trl_body *body, const trl_edit_desc *desc,
                       edit **made, trl_error *error) {
    trl_edit_desc d;
    TRY(DESC_READ(trl_edit_desc, &d, desc, error));
    TRY(check_desc(body, &d, error));
    edit *e = *made = host_new(host, 1, sizeof(edit) + d.point_count * sizeof(edit_point));
    if (!e)
        return FAIL_MEMORY(error);
    e->action = d.action;
    e->closed = d.shape == TRL_EDIT_POLYGON;
    e->keep_scatter = d.keep_scatter;
    e->radius = d.radius;
    e->blend = greater(d.action >= TRL_EDIT_HOLE ? 0 : d.blend, NARROWEST_BLEND);
    e->globe = fits_plane(body, &d) ? NULL : body;
    e->origin = site_of_place(body, d.points[0]);
    e->axes = place_axes(body, d.points[0]);
    ground_scale ground = site_scale(body, e->origin);
    e->axes.x = scaled(e->axes.x, ground.east);
    e->axes.y = scaled(e->axes.y, ground.north);
    e->point_count = d.point_count;
    e->segment_count = d.point_count - (d.shape == TRL_EDIT_PATH);
    box around = box_empty();
    for (size_t k = 0; k < d.point_count; k++) {
        vector site = site_of_place(body, d.points[k]), p = in_edit(e, site);
        e->points[k] = (edit_point){p.x, p.y, p.z, d.heights ? d.heights[k] : d.height};
        box_include(&around, site);
    }
    e->extent = (disc){box_centre(&around), (box_radius(&around) + e->radius + e->blend) *
                                                (body->polar_radius > 0 ? 1.4 : 1.01)};
    if (e->globe)
        e->extent = (disc){e->origin, 2.01 * body->radius};
    return TRL_OK;
}

static double segment_distance(const edit *e, size_t k, vector p, double *height) {
    const edit_point *a = &e->points[k], *b = &e->points[k + 1 < e->point_count ? k + 1 : 0];
    if (e->globe) {
        double share;
        double metres = globe_segment_distance(e, k, p, &share);
        *height = mix(a->height, b->height, share);
        return metres;
    }
    vector along = {b->x - a->x, b->y - a->y, 0}, from = {p.x - a->x, p.y - a->y, 0};
    double t = dot(along, along) > 0 ? clamp(dot(from, along) / dot(along, along), 0, 1) : 0;
    *height = mix(a->height, b->height, t);
    return length(add_scaled(from, along, -t));
}

static bool encloses(const edit *e, vector p) {
    if (e->globe)
        return e->closed && globe_encloses(e, p);
    bool inside = false;
    for (size_t k = 0, before = e->point_count - 1; e->closed && k < e->point_count; before = k++) {
        const edit_point *a = &e->points[before], *b = &e->points[k];
        inside ^= (a->y > p.y) != (b->y > p.y) &&
                  p.x < a->x + (p.y - a->y) * (b->x - a->x) / (b->y - a->y);
    }
    return inside;
}

/* A disc's radius in the space of an edit's points. */
static double radius_in(const edit *e, disc area) {
    if (e->globe)
        return globe_disc_radius(e, area);
    return area.radius * greater(length(e->axes.x), length(e->axes.y));
}

bool edit_narrow(const trl_host *host, near_edits *near, near_edit *item, disc area,
                 bool *touches) {
    const edit *e = item->edit;
    vector p = in_edit(e, area.centre);
    double reach = e->radius + e->blend + radius_in(e, area), height;
    item->first = near->segments.count;
    for (uint32_t k = 0; k < e->segment_count; k++)
        if (segment_distance(e, k, p, &height) < reach && !ARRAY_PUSH(host, &near->segments, k))
            return false;
    item->count = near->segments.count - item->first;
    *touches = item->count || encloses(e, p);
    return true;
}

/* The distance outside the shape's points and lines, and its height there. Where several segments
 * are in reach their heights blend, so that the inside of a bend has no step. */
static double outside(const near_edits *near, const near_edit *item, vector p, double *height) {
    const edit *e = item->edit;
    double nearest = INFINITY, reach = e->radius + e->blend, sum = 0, total = 0,
           base = e->points[0].height;
    for (size_t k = 0; k < item->count; k++) {
        double own, d = segment_distance(e, near->segments.items[item->first + k], p, &own);
        double weight = square(square(greater(0, 1 - d / reach) / (d + 0.25 * reach)));
        nearest = lesser(nearest, d);
        sum += weight * (own - base);
        total += weight;
    }
    *height = total > 0 ? base + sum / total : base;
    return encloses(e, p) ? -nearest : nearest;
}

void edit_apply(const near_edits *near, const near_edit *item, vector site, edit_effect *effect) {
    const edit *e = item->edit;
    if (!discs_touch(e->extent, (disc){site, 0}))
        return;
    double height;
    double beyond = outside(near, item, in_edit(e, site), &height) - e->radius;
    double share = 1 - smoothstep(0, e->blend, beyond);
    effect->cleared |= share >= 0.5 && !e->keep_scatter;
    if (e->action == TRL_EDIT_HOLE) {
        effect->hole |= beyond <= 0;
    } else if (e->action == TRL_EDIT_RAISE) {
        effect->add += height * share;
    } else if (e->action == TRL_EDIT_FLATTEN) {
        effect->keep *= 1 - share;
        effect->add = effect->add * (1 - share) + height * share;
    }
}

void edits_apply(const near_edits *near, vector site, edit_effect *effect) {
    for (size_t k = 0; k < near->edits.count; k++)
        edit_apply(near, &near->edits.items[k], site, effect);
}

void edits_bound(const near_edits *near, disc area, double spacing, edit_bounds *bounds) {
    for (size_t k = 0; k < near->edits.count; k++) {
        const near_edit *item = &near->edits.items[k];
        const edit *e = item->edit;
        if (e->action == TRL_EDIT_PAINT)
            continue;
        double radius = radius_in(e, area), low, high;
        bool inside = outside(near, item, in_edit(e, area.centre), &low) + radius <= e->radius;
        if (e->action == TRL_EDIT_HOLE) {
            bounds->has_hole = true;
            bounds->is_hole |= inside;
            continue;
        }
        double per_metre = area.radius > 0 ? radius / (2 * area.radius) : 0;
        high = low = item->count ? e->points[near->segments.items[item->first]].height : low;
        for (size_t s = 0; s < 2 * item->count; s++) {
            double height =
                e->points[(near->segments.items[item->first + s / 2] + s % 2) % e->point_count]
                    .height;
            low = lesser(low, height), high = greater(high, height);
        }
        double step;
        if (e->action == TRL_EDIT_RAISE) {
            step = greater(fabs(low), fabs(high));
            bounds->low += inside ? low : lesser(low, 0);
            bounds->high += inside ? high : greater(high, 0);
        } else {
            step = greater(high - bounds->low, bounds->high - low);
            bounds->low = inside ? low : lesser(low, bounds->low);
            bounds->high = inside ? high : greater(high, bounds->high);
        }
        bounds->deviation += (high - low) * lesser(1, 4 * radius / (e->radius + e->blend));
        bounds->slope += (high - low) * 4 * per_metre / (e->radius + e->blend);
        if (high > low)
            bounds->sharpness = greater(bounds->sharpness,
                                        2 * per_metre * BENDS_PER_REACH / (e->radius + e->blend));
        if (inside)
            continue;
        bounds->sharpness = greater(bounds->sharpness, 2 * per_metre / e->blend);
        bounds->slope += step * 3 * per_metre / e->blend;
        bounds->deviation += step * lesser(1, 3 * radius / e->blend);
        if ((e->closed ? e->extent.radius : e->radius + e->blend / 2) < spacing)
            bounds->hidden = greater(bounds->hidden, step);
    }
}
