/* What each kind of step can do, by interval arithmetic. */
#include "layers/bounds.h"

#include "layers/landform_sizes.h"

#define DEGREES_PER_RADIAN (1 / DEGREE)

/* A step of amount 1, with cells of size 1. The tests hold these to sampled ground. */
typedef struct lattice_limits {
    shape_limits shape;
    /* Probes show all of it once they are this many to a cell. From WIDEST_PROBED to there, they
     * miss a crease of at most `hidden`. */
    double probes, hidden;
} lattice_limits;

#define WIDEST_PROBED 0.25 /* cells */

static const lattice_limits of_noise[] = {
    [NOISE_SMOOTH] = {{-1, 1, 2.7, 17}, 4, 0},
    [NOISE_RIDGES] = {{-1.45, FOLD_GAIN *(FOLD_MEAN - FOLD_SOFTNESS), 4.6, 300}, 12, 0.8},
    [NOISE_BILLOWS] = {{-FOLD_GAIN * (FOLD_MEAN - FOLD_SOFTNESS), 1.45, 4.6, 300}, 12, 0.8},
    [NOISE_BLOCKS] = {{-BLOCK_GAIN, BLOCK_GAIN, 5.5, 60}, 10, 0.5}};
static const lattice_limits of_warp = {{-1.74, 1.74, 5, 18}, 4, 0};
static const lattice_limits of_dunes = {{0, 1, 30, 4000}, 48, 4};
static const lattice_limits of_gullies = {{-1, 1, 12, 200}, 48, 1.2};
/* In depths of a fresh crater that is a cell across, and for a lattice whose points all have one.
 */
static const lattice_limits of_craters = {{-1.7, 0.85, 6, 300}, 20, 1.5};
static const shape_limits of_ejecta = {0, 5, 30, 2000};
/* How much of the turning of the slope shows in gullies, at the most. */
#define GULLY_STEERING 0.25

/* ---- Lattices ---- */

/* Of the place at which a step reads its lattice, in cells. */
static spread place_in_cells(const spreads *all, const layer_step *s) {
    spread place = s->warp != REGISTER_ONE ? all->registers[s->warp] : (spread){0};
    place.change += all->diameter;
    place.steep += 1;
    return spread_scaled(place, 1 / s->size);
}

static spread share_of_step(const spreads *all, const layer_step *s) {
    if (!(s->flags & STEP_FADES))
        return all->registers[REGISTER_ONE];
    return spread_over((spread){clamp(all->cutoff.low - s->more.w, 0, 1),
                                clamp(all->cutoff.high - s->more.w, 0, 1),
                                .steep = all->cutoff.steep, .crease = all->cutoff.steep / 2},
                       all->diameter);
}

bool step_is_idle(const spreads *all, const layer_step *s) {
    return reads_lattice(s) &&
           (spread_largest(&all->registers[s->gate]) == 0 || share_of_step(all, s).high == 0);
}

/* `cells` is how many of its cells lie between two probes. */
static step_spread lattice_result(spread added, double amplitude, double cells, double size,
                                  const lattice_limits *limits) {
    double missed = clamp((cells * limits->probes - 1) / 2, 0, 1);
    double hidden = missed * limits->hidden * fabs(amplitude) / size;
    return (step_spread){added, cells * limits->probes * WIDEST_PROBED,
                         cells <= WIDEST_PROBED ? hidden : INFINITY};
}

static step_spread gullies_of(const spreads *all, const layer_step *s, spread place) {
    const spread *ground = &all->registers[s->from];
    double own_turn = s->flags & STEP_FIRST
                          ? 0
                          : all->registers[s->to].turn * spread_largest(&all->registers[s->by]);
    double cells = greater(place.change, GULLY_STEERING * ground->turn * all->diameter);
    double steering = GULLY_STEERING * (ground->turn + own_turn) / LEVEL_SLOPE;
    place.change += steering * all->diameter;
    place.steep += steering;
    /* The amplitude follows the slope. */
    spread amplitude = {0, lesser(ground->steep + 0.002, sqrt(0.5)), .steep = ground->turn,
                        .crease = ground->turn / 4};
    amplitude = spread_over(amplitude, all->diameter);
    spread waves = spread_through(place, of_gullies.shape);
    if (!(s->flags & STEP_FIRST)) {
        const shape_limits of_before = {-1, 1, 1 / (s->size * BEFORE_SOFTNESS),
                                        1 / square(s->size * BEFORE_SOFTNESS)};
        waves = spread_sum(waves, spread_through(all->registers[s->to], of_before));
        waves.low = -1;
        waves.high = 1;
    }
    spread v = spread_scaled(spread_product(spread_capped(waves), amplitude), s->amount);
    double steep = amplitude.high * s->amount * GULLY_SIDES / s->size;
    v.turn = steep * (of_gullies.shape.steep / s->size + 2 * PI * steering) + ground->turn;
    step_spread result = lattice_result(v, amplitude.high * s->amount, cells,
                                        cells > 0 ? all->diameter / cells : s->size, &of_gullies);
    result.features = greater(result.features, place.change);
    return result;
}

static step_spread craters_of(spreads *all, const layer_step *s, spread place, spread share) {
    spread ejecta = spread_scaled(spread_through(place, of_ejecta), s->y.w < FRESH_AGE);
    ejecta = spread_product(spread_product(ejecta, share), all->registers[s->by]);
    ejecta.is_hidden |= place.change * of_craters.probes > 1;
    all->registers[s->from] = spread_sum(all->registers[s->from], ejecta);
    shape_limits limits = of_craters.shape;
    /* Flat floors make steep walls, and the young have sharp rims. */
    limits.steep /= 1 - s->more.y;
    limits.bend /= square(1 - s->more.y) * (1 + 8 * s->y.w);
    double depth = s->more.x * (1 - s->y.w * DEPTH_LOST_WITH_AGE) * s->amount * s->size;
    return lattice_result(spread_scaled(spread_through(place, limits), depth), depth, place.change,
                          s->size, &of_craters);
}

static step_spread lattice_spread(spreads *all, const layer_step *s) {
    if (step_is_idle(all, s))
        return (step_spread){0};
    spread place = place_in_cells(all, s);
    spread share = share_of_step(all, s);
    const lattice_limits *limits = s->op == OP_NOISE  ? &of_noise[s->flags >> STEP_STYLE_SHIFT]
                                   : s->op == OP_WARP ? &of_warp
                                                      : &of_dunes;
    step_spread v;
    if (s->op == OP_GULLIES)
        v = gullies_of(all, s, place);
    else if (s->op == OP_CRATERS)
        v = craters_of(all, s, place, share);
    else
        v = lattice_result(spread_scaled(spread_through(place, limits->shape), s->amount),
                           s->amount, place.change, 1 / place.steep, limits);
    v.added.is_vector = s->op == OP_WARP;
    v.added = spread_product(v.added, share);
    return spread_is_constant(&share) ? v : (step_spread){v.added, INFINITY, INFINITY};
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
    return (shape_limits){ramp_at(s, t->low), ramp_at(s, t->high), steep, bend};
}

static spread pointwise_spread(const spreads *all, const layer_step *s, double *features) {
    static const shape_limits of_terraces = {
        -0.85 * RISER_SHARE, 0.85 * RISER_SHARE, 1.875 * RISER_SHARE / NARROWEST_RISER,
        5.8 * RISER_SHARE / (NARROWEST_RISER * NARROWEST_RISER)};
    static const shape_limits of_strata = {-1, 1, 3.75 / BED_EDGE, 11.6 / (BED_EDGE * BED_EDGE)};
    spread t = all->registers[s->from];
    t.low -= s->origin;
    t.high -= s->origin;
    t = spread_scaled(t, s->scale);
    spread v = t;
    if (s->op != OP_ADD) {
        shape_limits limits = s->op == OP_RAMP       ? ramp_limits(s, &t)
                              : s->op == OP_TERRACES ? of_terraces
                                                     : of_strata;
        v = spread_through(t, limits);
        *features = spread_is_constant(&v)
                        ? 0
                        : t.change * (s->op == OP_RAMP ? 2 * limits.bend
                                                       : sqrt(limits.bend / of_noise->shape.bend));
    }
    return spread_product(spread_scaled(v, s->amount), all->registers[s->by]);
}

/* ---- Places ---- */

static spread slope_spread(const spreads *all, const layer_step *s, double *features) {
    const spread *ground = &all->registers[s->from];
    double steep = ground->turn * DEGREES_PER_RADIAN;
    *features = ground->turn * all->diameter / LEAST_SLOPE;
    return spread_over((spread){0, atan(ground->steep + 1.01 * LEAST_SLOPE) * DEGREES_PER_RADIAN,
                                .steep = steep, .crease = steep / 2},
                       all->diameter);
}

/* Its corners are at the poles, and perhaps the equator. */
static spread latitude_spread(const spreads *all, const layer_step *s, const trl_body *body,
                              double *features) {
    uint32_t style = s->flags >> STEP_STYLE_SHIFT;
    if (style == LATITUDE_POLAR) {
        *features = all->diameter / body->radius;
        return spread_over(
            (spread){0, 1, .steep = 1.01 / body->radius, .bend = 4 / square(body->radius)},
            all->diameter);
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
    return spread_over(v, all->diameter);
}

static spread distance_spread(const spreads *all, const layer_step *s, const trl_body *body,
                              double *features) {
    const double farthest_on_flat = 3e8;
    double away = distance(all->centre, (vector){s->x.x, s->x.y, s->x.z});
    double nearest = greater(away - all->radius, s->size);
    double farthest = body->radius > 0 ? 2.01 * body->radius : farthest_on_flat;
    *features = all->diameter / nearest;
    return spread_over((spread){nearest - s->size, lesser(away + all->radius, farthest), .steep = 1,
                                .bend = 2 / nearest, .turn = 1 / nearest},
                       all->diameter);
}

step_spread spread_of_step(spreads *all, const layer_step *s, const trl_body *body) {
    if (reads_lattice(s))
        return lattice_spread(all, s);
    step_spread v = {0};
    if (s->op < POINTWISE_OPS)
        v.added = pointwise_spread(all, s, &v.features);
    else if (s->op == OP_SLOPE)
        v.added = slope_spread(all, s, &v.features);
    else if (s->op == OP_LATITUDE)
        v.added = latitude_spread(all, s, body, &v.features);
    else if (s->op == OP_DISTANCE)
        v.added = distance_spread(all, s, body, &v.features);
    else
        v.added = all->inputs[s->seed];
    /* The others' corners show in second differences. */
    v.hidden = s->op < POINTWISE_OPS && v.features > WIDEST_PROBED ? INFINITY : 0;
    return v;
}
