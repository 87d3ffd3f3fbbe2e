#include "world/scatter_culling.h"

#include "layers/climate.h"
#include "rays/height_range.h"

/* A shadow is looked for at a ladder of distances, so that what is found can be kept. The first is
 * so many of the cell's radii, and every second rung halves it. */
#define TOP_RUNG 20
#define RUNGS 32
#define LOOKS 3
/* And for a sun that is rounded to so many steps, since each camera may have its own. */
#define SUN_STEPS 128.0

/* A cell that a camera may need within so many frames is filled ahead. */
#define FRAMES_AHEAD 4

/* An upright cylinder around a cell's instances. */
typedef struct cylinder {
    vector centre, up;
    double radius, half_height;
} cylinder;

static cylinder cylinder_around(const trl_body *body, const resident_cell *cell) {
    const height_range *ground = &cell->ground;
    double reach = cell->layer->scatter.reach;
    cylinder c = {site_position(body, cell->extent.centre, (ground->low + ground->high) / 2),
                  site_up(body, cell->extent.centre), cell->extent.radius,
                  (ground->high - ground->low) / 2 + reach};
    if (!body_is_flat(body)) {
        double stretch = body->polar_radius > 0 ? body->radius / body->polar_radius : 1;
        c.radius *= stretch + greater(ground->high, 0) / body->radius;
        c.half_height += c.radius * cell->extent.radius / body->radius;
    }
    c.radius += reach;
    return c;
}

static double reach_along(const cylinder *c, vector direction) {
    double cosine = dot(c->up, direction);
    double sine = sqrt(greater(dot(direction, direction) - cosine * cosine, 0));
    return fabs(cosine) * c->half_height + sine * c->radius;
}

static bool is_in_range(const sight *s, const cylinder *c, double cull_distance) {
    vector from_eye = subtract(c->centre, s->eye);
    double above = greater(fabs(dot(from_eye, c->up)) - c->half_height, 0);
    double aside = greater(length(cross(from_eye, c->up)) - c->radius, 0);
    return sight_range(s, sqrt(square(above) + square(aside))) <= cull_distance;
}

static bool ranges_overlap(const double limits[2], double low, double high) {
    return low <= limits[1] && high >= limits[0];
}

/* Whether the layer's limits on height and temperature leave it anywhere to grow. */
static bool may_have_instances(const trl_body *body, const resident_cell *cell) {
    const trl_scatter_desc *rule = &cell->layer->scatter.rule;
    double sine = FLAT_SINE_OF_LATITUDE;
    double spread = 0;
    if (!body_is_flat(body)) {
        sine = fabs(site_up(body, cell->extent.centre).z);
        spread = cell->extent.radius / body->radius;
    }
    double coldest = climate_temperature(sine + spread, cell->ground.high) - TEMPERATURE_SPREAD;
    double warmest =
        climate_temperature(greater(sine - spread, 0), cell->ground.low) + TEMPERATURE_SPREAD;
    return ranges_overlap(rule->height, cell->ground.low, cell->ground.high) &&
           (scatter_follows_land(&cell->layer->scatter) ||
            ranges_overlap(rule->temperature, coldest, warmest));
}

/* How far from the sun the cylinder must move to touch the frustum; infinity if it never does. It
 * is 0 for one that is near enough to bounce light into it. */
static double run_into_frustum(const sight *s, const cylinder *c, const resident_cell *cell) {
    double reach[FRUSTUM_PLANES];
    bool is_nearby = true;
    for (int k = 0; k < FRUSTUM_PLANES; k++) {
        reach[k] = reach_along(c, s->planes[k].normal);
        is_nearby &= beyond_plane(&s->planes[k], subtract(c->centre, s->eye)) - reach[k] <=
                     nearby_margin(s, cell->layer->scatter.reach);
    }
    if (is_nearby)
        return 0;
    shadow_span span =
        shadow_in_frustum(s, subtract(c->centre, s->eye), reach, s->shadows ? INFINITY : 0);
    return span.enters <= span.leaves ? span.enters : INFINITY;
}

static void look_at_rung(tracer *t, const sight *s, const cylinder *c, int rung,
                         shadow_findings *found) {
    const trl_body *body = &s->body;
    vector top = add_scaled(c->centre, c->up, c->half_height);
    double gone = TOP_RUNG * c->radius * exp2(-0.5 * rung);
    double altitude;
    vector site = site_of_position(body, add_scaled(top, found->sun, -gone), &altitude);
    double doubt = gone / SUN_STEPS;
    altitude += doubt;
    disc under = {site, c->radius + doubt};
    if (!body_is_flat(body)) {
        /* It leans from the vertical there, and low ground spans more sites. */
        altitude +=
            c->radius * (length(cross(c->up, site_up(body, site))) + c->radius / body->radius);
        under.radius *= body->radius / greater(0.7 * body->radius + lesser(altitude, 0), 1e-9);
    }
    height_range ground = ground_height_range(t, under);
    found->known |= (uint32_t)!tracer_failed(t) << rung;
    found->underground |= (uint32_t)(altitude < ground.low && !ground.has_hole) << rung;
    found->overhead |= (uint32_t)(altitude > ground.high) << rung;
}

/* Whether all of its shadow has gone under the ground by the end of that run. */
static bool shadow_lands_within(tracer *t, const sight *s, const cylinder *c, double run,
                                shadow_findings *found) {
    vector sun = scaled(s->sun, SUN_STEPS);
    sun = scaled((vector){rint(sun.x), rint(sun.y), rint(sun.z)}, 1 / SUN_STEPS);
    if (!found->known || found->revision != t->revision || distance(found->sun, sun) > 0)
        *found = (shadow_findings){.sun = sun, .revision = t->revision};
    /* The first that is no farther than the run. */
    int rung = 0;
    for (double gone2 = square(TOP_RUNG * c->radius); rung < RUNGS && gone2 > square(run); rung++)
        gone2 /= 2;
    for (int look = 0; look < LOOKS && rung < RUNGS; look++, rung += 2) {
        if (!(found->known >> rung & 1))
            look_at_rung(t, s, c, rung, found);
        if (found->underground >> rung & 1)
            return true;
        /* Earlier on it is higher still. */
        if (found->overhead >> rung & 1)
            return false;
    }
    return false;
}

static bool may_show_or_shade(tracer *t, const sight *s, const cylinder *c, resident_cell *cell) {
    if (s->cull == TRL_CULL_NONE)
        return true;
    if (!is_in_range(s, c, cell->layer->cull_distance))
        return false;
    double run = run_into_frustum(s, c, cell);
    return run == 0 || (isfinite(run) && !shadow_lands_within(t, s, c, run, &cell->shadow));
}

/* A guess, which decides only when it is filled. */
static bool may_soon_show_or_shade(tracer *t, const selection *camera, const cylinder *c,
                                   resident_cell *cell) {
    const sight *s = &camera->sight;
    double moves = FRAMES_AHEAD * camera->metres_moved;
    double limit = cell->layer->cull_distance;
    if (moves + camera->radians_turned == 0 || moves > CELL_LEAD * limit)
        return false;
    cylinder wider = *c;
    wider.radius += moves;
    wider.half_height += moves;
    if (!is_in_range(s, &wider, limit))
        return false;
    wider.radius += FRAMES_AHEAD * camera->radians_turned * distance(c->centre, s->eye);
    double run = run_into_frustum(s, &wider, cell);
    return run == 0 || (isfinite(run) && !shadow_lands_within(t, s, c, run, &cell->shadow));
}

static void judge_cell(tracer *t, const cell_question *question, resident_cell *cell) {
    const trl_body *body = tracer_body(t);
    if (!cell->has_ground)
        cell->ground = ground_height_range(t, cell->extent);
    cell->has_ground = !tracer_failed(t);
    if (!isfinite(cell->ground.high - cell->ground.low))
        return;
    camera_set may_have = may_have_instances(body, cell) ? ALL_CAMERAS : 0;
    camera_set left = cell->matters & may_have;
    cylinder c = cylinder_around(body, cell);
    cell->matters = 0;
    for (; left; left &= left - 1)
        if (may_show_or_shade(t, &question->cameras[first_camera(left)].sight, &c, cell))
            cell->matters |= only_camera(first_camera(left));
    if (!question->looks_ahead || cell->matters || !cell->stale)
        return;
    for (left = cell->near & may_have; left && !cell->matters_soon; left &= left - 1)
        cell->matters_soon =
            may_soon_show_or_shade(t, &question->cameras[first_camera(left)], &c, cell);
}

trl_status judge_cells(void *user, const cell_question *question, resident_cell *const *cells,
                       size_t count, trl_error *error) {
    trl_world *world = user;
    tracer t;
    tracer_open(&t, &world->rays, &world->props);
    for (size_t k = 0; k < count; k++) {
        cells[k]->matters_soon = false;
        if (cells[k]->matters || question->looks_ahead)
            judge_cell(&t, question, cells[k]);
    }
    return tracer_close(&t, error);
}
