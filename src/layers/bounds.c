#include "layers/bounds.h"

#include "layers/landform_sizes.h"

#define DEGREES_PER_RADIAN (1 / DEGREE)
/* A value strays from a triangle's plane by this share of its second derivative times the square of
 * the triangle's diameter. */
#define SHARE_OF_BEND (1.0 / 6)
/* Spreads are held under this, so that products of them stay finite. */
#define VAST 1e30
/* A step with so many of its own cells in one strays by its whole range, whatever samples show. */
#define UNSAMPLED_CELLS 3

/* The most that a step of amount 1 does, with cells of size 1. They are estimates.
 * tests/layers/stack_test.c holds the ranges and the steepness against samples. */
typedef struct shape_limits {
    double low, high, steep, bend;
    double likely; /* the share of those that 99% of cells stay within */
} shape_limits;

static const shape_limits of_noise[] = {
    [NOISE_SMOOTH] = {-1, 1, 2.7, 17, 0.36},
    [NOISE_RIDGES] = {-1.45, FOLD_GAIN *(FOLD_MEAN - FOLD_SOFTNESS), 4.6, 300, 0.3},
    [NOISE_BILLOWS] = {-FOLD_GAIN * (FOLD_MEAN - FOLD_SOFTNESS), 1.45, 4.6, 300, 0.3},
    [NOISE_BLOCKS] = {-BLOCK_GAIN, BLOCK_GAIN, 5.5, 60, 0.55}};
static const shape_limits of_warp = {-1.74, 1.74, 5, 18, 0.4};
static const shape_limits of_dunes = {0, 1, 30, 4000, 0.35};
static const shape_limits of_gullies = {-1, 1, 12, 200, 0.5};
/* In depths of a fresh crater, and for a lattice whose points all have one. */
static const shape_limits of_craters = {-1.7, 0.85, 6, 300, 0.4};
static const shape_limits of_ejecta = {0, 5, 30, 2000, 0.4};
/* How much of the turning of the slope shows in gullies, at the most. */
#define GULLY_STEERING 0.25

static double largest(const spread *v) {
    return greater(fabs(v->low), fabs(v->high));
}

static bool is_constant(const spread *v) {
    return v->low == v->high;
}

/* Errors that have nothing to do with each other seldom peak together. */
static double together(const spreads *all, double a, double b) {
    return all->are_likely ? sqrt(a * a + b * b) : a + b;
}

static spread capped(spread v) {
    if (is_constant(&v))
        return (spread){.low = v.low, .high = v.high, .turn = v.turn};
    v.change = lesser(v.change, v.high - v.low);
    v.stray = lesser(v.stray, v.change);
    v.low = greater(v.low, -VAST);
    v.high = lesser(v.high, VAST);
    v.steep = lesser(v.steep, VAST);
    v.bend = lesser(v.bend, VAST);
    v.crease = lesser(v.crease, VAST);
    v.turn = lesser(v.turn, VAST);
    return v;
}

static spread sum_of(const spreads *all, spread a, spread b) {
    return capped((spread){a.low + b.low, a.high + b.high, together(all, a.change, b.change),
                           together(all, a.stray, b.stray), a.steep + b.steep, a.bend + b.bend,
                           a.crease + b.crease, a.turn + b.turn, a.is_vector || b.is_vector});
}

static spread scaled_by(spread v, double factor) {
    double size = fabs(factor);
    return (spread){lesser(v.low * factor, v.high * factor),
                    greater(v.low * factor, v.high * factor),
                    v.change * size,
                    v.stray * size,
                    v.steep * size,
                    v.bend * size,
                    v.crease * size,
                    v.turn * size,
                    v.is_vector};
}

static spread product_of(const spreads *all, spread a, spread b) {
    spread one = scaled_by(a, largest(&b));
    spread other = scaled_by(b, largest(&a));
    spread v = sum_of(all, one, other);
    v.low = lesser(lesser(a.low * b.low, a.low * b.high), lesser(a.high * b.low, a.high * b.high));
    v.high =
        greater(greater(a.low * b.low, a.low * b.high), greater(a.high * b.low, a.high * b.high));
    v.stray = together(all, v.stray, a.change * b.change / 3);
    v.bend += 2 * a.steep * b.steep;
    v.turn += 2 * a.steep * b.steep;
    return capped(v);
}

/* Of a function with those limits, taken of `x`. */
static spread function_of(const spreads *all, spread x, shape_limits f) {
    double share = all->are_likely ? f.likely : 1;
    double curving = lesser(f.bend * square(x.change) * SHARE_OF_BEND, f.steep * x.change / 2);
    return capped((spread){f.low, f.high, share * lesser(f.steep * x.change, f.high - f.low),
                           share * lesser(together(all, f.steep * x.stray, curving),
                                          (f.high - f.low) * (all->are_likely ? 0.5 : 1)),
                           f.steep * x.steep, f.steep * x.bend + f.bend * square(x.steep),
                           f.steep * x.crease, f.steep * x.turn + f.bend * square(x.steep), false});
}

spread spread_of_input(spread v, double diameter) {
    v.change = v.steep * diameter;
    v.stray = lesser(v.crease * diameter + v.bend * square(diameter) * SHARE_OF_BEND,
                     v.steep * diameter / 2);
    return capped(v);
}

void spreads_start(spreads *all, vector centre, double radius, double diameter, bool are_likely) {
    all->centre = centre;
    all->radius = radius;
    all->diameter = diameter;
    all->are_likely = are_likely;
    all->cutoff = (spread){.low = NO_LAYER_CUTOFF, .high = NO_LAYER_CUTOFF};
    all->registers[REGISTER_ONE] = (spread){.low = 1, .high = 1};
}

/* ---- Lattices ---- */

/* Of the place at which a step reads its lattice, in cells. */
static spread place_in_cells(const spreads *all, const layer_step *s) {
    spread place = s->warp != REGISTER_ONE ? all->registers[s->warp] : (spread){0};
    place.change += all->diameter;
    place.steep += 1;
    return scaled_by(place, 1 / s->size);
}

static spread share_of_step(const spreads *all, const layer_step *s) {
    if (!(s->flags & STEP_FADES))
        return all->registers[REGISTER_ONE];
    return spread_of_input((spread){clamp(all->cutoff.low - s->more.w, 0, 1),
                                    clamp(all->cutoff.high - s->more.w, 0, 1),
                                    .steep = all->cutoff.steep, .crease = all->cutoff.steep / 2},
                           all->diameter);
}

bool step_is_idle(const spreads *all, const layer_step *s) {
    return reads_lattice(s) &&
           (largest(&all->registers[s->gate]) == 0 || share_of_step(all, s).high == 0);
}

static spread gullies_of(const spreads *all, const layer_step *s, spread *place) {
    const spread *ground = &all->registers[s->from];
    double own_turn =
        s->flags & STEP_FIRST ? 0 : all->registers[s->to].turn * largest(&all->registers[s->by]);
    double steering =
        all->are_likely ? 0 : GULLY_STEERING * (ground->turn + own_turn) / LEVEL_SLOPE;
    place->change += steering * all->diameter;
    place->steep += steering;
    /* The amplitude follows the slope. */
    spread amplitude = {0, lesser(ground->steep + 0.002, sqrt(0.5)), .steep = ground->turn,
                        .crease = ground->turn / 4};
    amplitude = spread_of_input(amplitude, all->diameter);
    spread waves = function_of(all, *place, of_gullies);
    if (!(s->flags & STEP_FIRST)) {
        const shape_limits of_before = {-1, 1, 1 / (s->size * BEFORE_SOFTNESS),
                                        1 / square(s->size * BEFORE_SOFTNESS), 0.1};
        waves = sum_of(all, waves, function_of(all, all->registers[s->to], of_before));
        waves.low = -1;
        waves.high = 1;
    }
    spread v = scaled_by(product_of(all, capped(waves), amplitude), s->amount);
    v.turn = amplitude.high * s->amount * GULLY_SIDES / s->size * 2 * PI / s->size;
    return v;
}

static spread craters_of(spreads *all, const layer_step *s, spread place, spread share) {
    spread ejecta = scaled_by(function_of(all, place, of_ejecta), s->y.w < FRESH_AGE);
    ejecta = product_of(all, product_of(all, ejecta, share), all->registers[s->by]);
    all->registers[s->from] = sum_of(all, all->registers[s->from], ejecta);
    shape_limits limits = of_craters;
    limits.likely *= lesser(1, sqrt((double)s->origin / 65536 * 8));
    /* Flat floors make steep walls, and the young have sharp rims. */
    limits.steep /= 1 - s->more.y;
    limits.bend /= square(1 - s->more.y) * (1 + 8 * s->y.w);
    return scaled_by(function_of(all, place, limits),
                     s->more.x * (1 - s->y.w * DEPTH_LOST_WITH_AGE) * s->amount * s->size);
}

static spread lattice_spread(spreads *all, const layer_step *s, double *features) {
    if (step_is_idle(all, s))
        return (spread){0};
    spread place = place_in_cells(all, s);
    spread share = share_of_step(all, s);
    shape_limits limits = s->op == OP_NOISE  ? of_noise[s->flags >> STEP_STYLE_SHIFT]
                          : s->op == OP_WARP ? of_warp
                                             : of_dunes;
    spread v;
    if (s->op == OP_GULLIES)
        v = gullies_of(all, s, &place);
    else if (s->op == OP_CRATERS)
        v = craters_of(all, s, place, share);
    else
        v = scaled_by(function_of(all, place, limits), s->amount);
    v.is_vector = s->op == OP_WARP;
    *features = is_constant(&share) ? place.change * sqrt(limits.bend / of_noise->bend) : INFINITY;
    return product_of(all, v, share);
}

/* ---- Functions of one value ---- */

static double hinge_at(double t, double radius) {
    return square(clamp((t + radius) / (2 * radius), 0, 1)) * radius + greater(t - radius, 0);
}

static double ramp_at(const layer_step *s, double t) {
    t = lesser(t, 1 + (double)s->more.y);
    return hinge_at(t, s->more.x) - hinge_at(t - 1, s->more.y);
}

static shape_limits ramp_limits(const layer_step *s, const spread *t) {
    double before = s->more.x;
    double after = s->more.y;
    double bend = t->low < before ? 0.5 / before : 0;
    bend = greater(bend, t->high > 1 - after ? 0.5 / after : 0);
    double steep = lesser(clamp((t->high + before) / (2 * before), 0, 1),
                          clamp((1 + after - t->low) / (2 * after), 0, 1));
    return (shape_limits){ramp_at(s, t->low), ramp_at(s, t->high), steep, bend, 1};
}

static spread pointwise_spread(const spreads *all, const layer_step *s, double *features) {
    static const shape_limits of_terraces = {
        -0.85 * RISER_SHARE, 0.85 * RISER_SHARE, 1.875 * RISER_SHARE / NARROWEST_RISER,
        5.8 * RISER_SHARE / (NARROWEST_RISER * NARROWEST_RISER), 0.4};
    static const shape_limits of_strata = {-1, 1, 3.75 / BED_EDGE, 11.6 / (BED_EDGE * BED_EDGE),
                                           0.4};
    spread t = all->registers[s->from];
    t.low -= s->origin;
    t.high -= s->origin;
    t = scaled_by(t, s->scale);
    spread v = t;
    if (s->op != OP_ADD) {
        shape_limits limits = s->op == OP_RAMP       ? ramp_limits(s, &t)
                              : s->op == OP_TERRACES ? of_terraces
                                                     : of_strata;
        v = function_of(all, t, limits);
        *features = is_constant(&v)
                        ? 0
                        : t.change * (s->op == OP_RAMP ? 2 * limits.bend
                                                       : sqrt(limits.bend / of_noise->bend));
    }
    return product_of(all, scaled_by(v, s->amount), all->registers[s->by]);
}

/* ---- Places ---- */

static spread slope_spread(const spreads *all, const layer_step *s, double *features) {
    const spread *ground = &all->registers[s->from];
    double steep = ground->turn * DEGREES_PER_RADIAN;
    *features = ground->turn * all->diameter / LEAST_SLOPE;
    return spread_of_input((spread){0,
                                    atan(ground->steep + 1.01 * LEAST_SLOPE) * DEGREES_PER_RADIAN,
                                    .steep = steep, .crease = steep / 2}, all->diameter);
}

/* Its corners are at the poles, and perhaps the equator. */
static spread latitude_spread(const spreads *all, const layer_step *s, const trl_body *body,
                              double *features) {
    uint32_t style = s->flags >> STEP_STYLE_SHIFT;
    if (style == LATITUDE_POLAR) {
        *features = all->diameter / body->radius;
        return spread_of_input(
            (spread){0, 1, .steep = 1.01 / body->radius, .bend = 4 / square(body->radius)}, all->diameter);
    }
    double to_corner = sqrt(square(all->centre.x) + square(all->centre.y));
    if (style == LATITUDE_ABSOLUTE)
        to_corner = lesser(to_corner, fabs(all->centre.z));
    to_corner = greater(to_corner - all->radius, 0);
    *features = all->diameter / to_corner;
    spread v = {style == LATITUDE_SIGNED ? -90 : 0, 90,
                .steep = 1.6 * DEGREES_PER_RADIAN / body->radius};
    if (to_corner > all->diameter)
        v.bend = 2 * v.steep / to_corner;
    else
        v.crease = v.steep / 2;
    return spread_of_input(v, all->diameter);
}

static spread distance_spread(const spreads *all, const layer_step *s, const trl_body *body,
                              double *features) {
    const double farthest_on_flat = 3e8;
    double away = distance(all->centre, (vector){s->x.x, s->x.y, s->x.z});
    double nearest = greater(away - all->radius, s->size);
    double farthest = body->radius > 0 ? 2.01 * body->radius : farthest_on_flat;
    *features = all->diameter / nearest;
    return spread_of_input((spread){nearest - s->size, lesser(away + all->radius, farthest),
                                    .steep = 1, .bend = 2 / nearest, .turn = 1 / nearest}, all->diameter);
}

double spreads_step(spreads *all, const layer_step *s, const trl_body *body) {
    if (s->op == OP_OUTPUT) {
        all->outputs[s->seed] = all->registers[s->from];
        return 0;
    }
    double features = 0;
    spread v;
    if (reads_lattice(s))
        v = lattice_spread(all, s, &features);
    else if (s->op < POINTWISE_OPS)
        v = pointwise_spread(all, s, &features);
    else if (s->op == OP_SLOPE)
        v = slope_spread(all, s, &features);
    else if (s->op == OP_LATITUDE)
        v = latitude_spread(all, s, body, &features);
    else if (s->op == OP_DISTANCE)
        v = distance_spread(all, s, body, &features);
    else
        v = all->inputs[s->seed];
    all->added = v;
    all->registers[s->to] = s->flags & STEP_FIRST ? v : sum_of(all, all->registers[s->to], v);
    return features;
}

void spreads_narrow(spreads *all, uint32_t number, const site_block *blocks, size_t count) {
    spread *v = &all->registers[number];
    if (is_constant(v) || v->is_vector)
        return;
    double low = INFINITY;
    double high = -INFINITY;
    for (const site_block *block = blocks; block < blocks + count; block++)
        for (size_t k = 0; k < block->count; k++) {
            low = lesser(low, block->registers[number].parts[0][k]);
            high = greater(high, block->registers[number].parts[0][k]);
        }
    low = clamp(low - v->stray, v->low, v->high);
    v->high = clamp(high + v->stray, low, v->high);
    v->low = low;
    *v = capped(*v);
}

void spreads_share_range(const spreads *all, uint32_t number, spreads *finer) {
    finer->registers[number].low = all->registers[number].low;
    finer->registers[number].high = all->registers[number].high;
    finer->registers[number] = capped(finer->registers[number]);
}

void step_probe(const layer_program *p, const spreads *all, const layer_step *s, site_block *blocks,
                size_t count) {
    /* A gate that is shut at the samples may be open between them. */
    layer_step own = *s;
    own.gate = REGISTER_ONE;
    if (step_is_idle(all, s) || (reads_lattice(s) && s->size * UNSAMPLED_CELLS < all->diameter))
        own = (layer_step){.op = OP_ADD, .to = s->to, .flags = s->flags};
    for (size_t k = 0; k < count; k++)
        steps_run(p->lanes, &own, 1, &blocks[k]);
}

void program_bound(const layer_program *p, site_block *blocks, size_t count, spreads *all,
                   spreads *finer) {
    for (const layer_step *s = p->steps; s < p->steps + p->count; s++) {
        step_probe(p, all, s, blocks, count);
        spreads_step(all, s, &p->body);
        if (count && s->op != OP_OUTPUT)
            spreads_narrow(all, s->to, blocks, count);
        if (finer)
            spreads_step(finer, s, &p->body);
        if (finer && s->op != OP_OUTPUT)
            spreads_share_range(all, s->to, finer);
    }
}
