/* Patches carry a ray to where it may touch the ground. There it goes in steps, over the height
 * function itself, and each step is so short that the ground cannot bend into it. That function is
 * several times as quick on many sites at once, so the rays of a group step together. */
#include "rays/ground_rays.h"

#include "rays/walk.h"

#define FINEST_RAY_LEVEL 0
/* A ray that falls by m a metre takes about this over m steps to cross a patch's band of error, or
 * else it goes into the patch's cells. It takes more from so many metres on, where finer patches
 * would seldom serve another ray. */
#define MOST_EFFORT 0.44
#define SHARED_WITHIN 150.0
/* Metres: how far under the ground a ray may pass unnoticed, and how near along it a hit is. */
#define DEEPEST_GRAZE 0.0008
#define HIT_TOLERANCE 0.0005
/* A point this little under the ground stands on it, so a ray from there hits only if it sinks. */
#define ON_THE_GROUND 1e-7
/* A step aims this much past where the ground is expected, so as to cross it. */
#define OVERSHOOT 1.06
#define LEAST_OVERSHOOT 0.002
/* Past this many steps in one patch, halving is quicker. */
#define MOST_STEPS 48

typedef struct ray_sample {
    double distance, clearance;
} ray_sample;

typedef struct ground_ray {
    probe *ray;
    bool *hit;
    walk patches;

    /* The span of it that is in one patch. */
    double end;
    ground_bend bend;
    double climb; /* the clearance that it seems to gain in a metre */
    int steps;

    /* It does not cross from `clear_from` to `safe`, and has by `across`. */
    double clear_from;
    ray_sample safe, across;
    bool has_safe, has_across;
    double wanted; /* the distance of the next sample */
} ground_ray;

static void note_hit(ground_ray *r, double distance) {
    r->ray->far = distance;
    *r->hit = true;
}

static void halve_span(tracer *t, ground_ray *r, double from) {
    double distance;
    if (surface_raycast(&t->s, r->ray->origin, r->ray->direction, from, r->end, &distance))
        note_hit(r, distance);
    r->has_safe = false;
    r->has_across = false;
}

/* The ground lies under a parabola on the chord between two samples. This is the longest step at
 * which that parabola stays within DEEPEST_GRAZE of the ray, even if the step ends on the ground.
 */
static double safe_step(const ground_ray *r) {
    double room = square(sqrt(fabs(r->safe.clearance) + DEEPEST_GRAZE) + sqrt(DEEPEST_GRAZE)) / 4;
    double slope = r->bend.slope;
    double divisor = slope + sqrt(slope * slope + 4 * r->bend.curvature * room);
    return divisor > 0 ? 2 * room / divisor : INFINITY;
}

/* False at the end of the span. */
static bool plan_step(ground_ray *r) {
    if (r->safe.distance >= r->end)
        return false;
    double step = safe_step(r);
    if (r->climb * r->safe.clearance < 0)
        step = lesser(step, -r->safe.clearance / r->climb * OVERSHOOT + LEAST_OVERSHOOT);
    r->wanted = lesser(r->safe.distance + step, r->end);
    return true;
}

/* Regula falsi. False once the crossing is known well enough. */
static bool plan_closing_in(ground_ray *r) {
    const int steps_between_halvings = 6;
    double span = r->across.distance - r->safe.distance;
    double drop = r->safe.clearance - r->across.clearance;
    double share = r->safe.clearance / drop;
    double stray = 4 * share * (1 - share) * span * (r->bend.slope + r->bend.curvature * span);
    if (span <= HIT_TOLERANCE || stray * span <= HIT_TOLERANCE * fabs(drop)) {
        note_hit(r, r->safe.distance + share * span);
        r->has_safe = false;
        r->has_across = false;
        return false;
    }
    r->wanted = r->safe.distance + span * (r->steps % steps_between_halvings ? share : 0.5);
    return true;
}

/* Whether the span needs a sample. */
static bool start_span(tracer *t, ground_ray *r, const patch *p, const cell_crossings *c) {
    float entry = INFINITY;
    float exit = -INFINITY;
    for (unsigned rest = c->met; rest; rest &= rest - 1) {
        entry = MIN(entry, c->entries[__builtin_ctz(rest)]);
        exit = MAX(exit, c->exits[__builtin_ctz(rest)]);
    }
    double from = greater(c->start + entry, 0);
    r->end = lesser(c->start + exit, r->ray->far);
    if (p->has_hole || !isfinite(p->slope + p->curvature)) {
        halve_span(t, r, from);
        return false;
    }
    r->bend = patch_bend(p, tracer_body(t));
    r->steps = 0;
    r->has_safe &= r->clear_from <= from && from <= r->safe.distance;
    if (r->has_safe)
        return plan_step(r);
    r->climb = c->climb;
    r->clear_from = from;
    r->wanted = from;
    return from < r->end;
}

static bool is_fine_enough(const patch *p, int level, double distance) {
    double effort = 4 * (sqrtf(p->curvature * p->error) + 2 * p->slope);
    /* Relief's curvature is that of its finest grain, and makes steps far shorter than wide cells.
     */
    bool steps_suit_cells = p->curvature * square(level_width(level - 1)) <= 4 * p->error;
    double most = MOST_EFFORT * (steps_suit_cells ? greater(1, distance / SHARED_WITHIN) : 1);
    return !p->has_hole && (effort <= most || p->error <= DEEPEST_GRAZE);
}

/* Walks on to the next span that needs a sample. False if there is none. */
static bool plan_next_span(tracer *t, ground_ray *r) {
    for (lattice_square square; walk_next(&r->patches, &square);) {
        const patch *p = patch_at(t, &square);
        if (!p)
            return false;
        cell_crossings crossings;
        walk_cross(&r->patches, p, &crossings);
        if (square.level > FINEST_RAY_LEVEL && !is_fine_enough(p, square.level, crossings.start))
            walk_descend(&r->patches, &square, &crossings);
        else if (crossings.met && start_span(t, r, p, &crossings))
            return true;
    }
    return false;
}

/* Takes the sample that was wanted, and says whether it wants another. */
static bool advance(tracer *t, ground_ray *r, double clearance) {
    ray_sample taken = {r->wanted, clearance};
    if (r->has_safe && (clearance > 0) != (r->safe.clearance > 0)) {
        r->across = taken;
        r->has_across = true;
    } else {
        if (r->has_safe && taken.distance > r->safe.distance)
            r->climb = (clearance - r->safe.clearance) / (taken.distance - r->safe.distance);
        r->safe = taken;
        r->has_safe = true;
    }
    if (++r->steps > MOST_STEPS)
        halve_span(t, r, r->safe.distance);
    else if (r->has_across ? plan_closing_in(r) : plan_step(r))
        return true;
    return plan_next_span(t, r);
}

static void step_together(tracer *t, ground_ray **waiting, size_t count) {
    while (count && !tracer_failed(t)) {
        vector sites[MOST_RAYS_AT_ONCE];
        double altitudes[MOST_RAYS_AT_ONCE];
        ground_point points[MOST_RAYS_AT_ONCE];
        for (size_t k = 0; k < count; k++) {
            vector position = probe_point(waiting[k]->ray, waiting[k]->wanted);
            sites[k] = site_of_position(tracer_body(t), position, &altitudes[k]);
        }
        surface_sample(&t->s, count, sites, points);
        size_t left = 0;
        for (size_t k = 0; k < count; k++)
            if (advance(t, waiting[k], altitudes[k] - points[k].height + ON_THE_GROUND))
                waiting[left++] = waiting[k];
        count = left;
    }
}

/* Patches from before and after an edit may leave a gap between them. */
static void redo_if_edited(tracer *t, probe *ray, bool *hit, double far) {
    edit_set *edits = &t->s.ground->edits;
    if (t->revision == edits->revision)
        return;
    double altitude;
    disc reached = {site_of_position(tracer_body(t), ray->origin, &altitude), 2 * ray->far};
    if (!edits_reshaped_since(edits, t->revision, reached))
        return;
    ray->far = far;
    *hit = surface_raycast(&t->s, ray->origin, ray->direction, 0, far, &ray->far);
}

void ground_raycast(tracer *t, size_t count, probe *rays, bool *hits) {
    ground_ray *all = NEW_RAW(tracer_host(t), ground_ray, count);
    if (!all) {
        (void)FAIL_MEMORY(&t->s.reader.error);
        return;
    }
    ground_ray *waiting[MOST_RAYS_AT_ONCE];
    double limits[MOST_RAYS_AT_ONCE];
    size_t waiting_count = 0;
    for (size_t k = 0; k < count; k++) {
        ground_ray *r = &all[k];
        limits[k] = rays[k].far;
        r->ray = &rays[k];
        r->hit = &hits[k];
        r->clear_from = 0;
        r->safe = (ray_sample){0, 0};
        r->has_safe = false;
        r->has_across = false;
        walk_start(&r->patches, t->s.ground, r->ray, (ground_margin){0, 0}, FINEST_RAY_LEVEL);
        if (plan_next_span(t, r))
            waiting[waiting_count++] = r;
    }
    step_together(t, waiting, waiting_count);
    host_free(tracer_host(t), all);
    for (size_t k = 0; k < count; k++)
        redo_if_edited(t, &rays[k], &hits[k], limits[k]);
}
