#include "surface/layered_bounds.h"

#include "layers/climate.h"

#include <string.h>

/* In a source's cells, or a valley's: spacings between which samples begin to miss what it does. */
#define SAMPLES_MISS 0.1, 0.5
#define STEEP_PER_CREASE 3.0
/* Probes past this many of a source's cells would read too many of them. */
#define MOST_SAMPLED_CELLS 16
/* The disc lies within the probes' square by this factor, clear of its outermost cells. */
#define PROBE_MARGIN 1.2
#define HIGHEST_GROUND 1e5 /* metres, that measured ground is taken to stay within */

/* What is known of an input with no sample. */
static spread unsampled(double low, double high, double crease) {
    return (spread){low, high, .steep = STEEP_PER_CREASE * crease, .crease = crease,
                    .is_hidden = crease > 0};
}

static void guess_rivers(const river_net *net, double spacing, probed_area *in) {
    const double steeper_in_canyons = 3;
    const double steepest_shore = 8;
    river_limits l = rivers_limits(net, in->area.centre, in->area.radius);
    double per_cell = smoothstep(SAMPLES_MISS, spacing / rivers_cell(net)) / rivers_cell(net);
    double rise = STEEPEST_RISE * (1 + steeper_in_canyons * l.plateau) * per_cell;
    /* Outlets change from one stream's to the next's over a few cells. */
    double outlets = per_cell / 2;
    in->drained = unsampled(l.low, l.high + HIGHEST_RISE * l.hills,
                            l.hills * rise + (l.high - l.low) * outlets);
    in->drained.turn = in->drained.steep / rivers_cell(net);
    in->inputs[INPUT_RAIN] =
        unsampled(l.driest, l.wettest, (l.wettest - l.driest) * per_cell * 2 / VALLEY_STEPS);
    in->inputs[INPUT_RIVER] = unsampled(-rivers_reach(net), rivers_reach(net),
                                        steepest_shore * per_cell * rivers_cell(net));
    in->inputs[INPUT_HILLS] = unsampled(0, l.hills, l.hills * outlets);
    in->inputs[INPUT_UPLAND] = unsampled(0, HIGHEST_RISE, rise);
}

/* Rivers give way to measured ground over one of its cells. */
static void widen_to(spread *v, double measured_value, double per_cell) {
    v->low = lesser(v->low, measured_value);
    v->high = greater(v->high, measured_value);
    v->crease += (v->high - v->low) * per_cell;
    v->is_hidden |= per_cell > 0;
    v->steep += (v->high - v->low) * per_cell * STEEP_PER_CREASE;
}

static void guess_inputs(const surface *ground, double spacing, const source_range *range,
                         probed_area *in) {
    const layered_ground *l = ground->layers;
    const double measured_values[INPUT_RASTER] = {0, 0, NO_RIVER, MEASURED_HILLS, MEASURED_UPLAND};
    in->cutoff = (spread){.low = range->least_cutoff, .high = range->cutoff};
    in->drained = (spread){0};
    memset(in->inputs, 0, sizeof in->inputs);
    for (uint32_t k = 0; k < INPUT_RASTER; k++)
        in->inputs[k] = unsampled(measured_values[k], measured_values[k], 0);
    if (l->rivers && !range->covered)
        guess_rivers(l->rivers, spacing, in);
    double per_cell =
        range->any ? smoothstep(SAMPLES_MISS, spacing / range->cell_size) / range->cell_size : 0;
    if (range->any) {
        widen_to(&in->drained, 0, per_cell);
        for (uint32_t k = INPUT_RAIN; k < INPUT_RASTER; k++)
            widen_to(&in->inputs[k], measured_values[k], per_cell);
        in->cutoff.steep = (range->cutoff - range->least_cutoff) * range->fade / range->cell_size;
    }
    spread *base = &in->inputs[INPUT_BASE];
    *base = unsampled(range->low + in->drained.low, range->high + in->drained.high,
                      in->drained.crease + (range->high - range->low) * per_cell);
    base->turn = in->drained.turn + (range->any ? base->steep / range->cell_size : 0);
    for (uint32_t k = 0; k < TRL_MAX_RASTER_LAYERS && l->rasters[k]; k++) {
        double cell = l->rasters[k]->cell_size;
        if (discs_touch(l->rasters[k]->extent, in->area))
            in->inputs[INPUT_RASTER + k] =
                unsampled(0, 1, smoothstep(SAMPLES_MISS, spacing / cell) / cell);
    }
}

static void add_probes(spread *v, const probe_set *probes, const double *values) {
    if (spread_is_constant(v))
        return;
    probed_value seen = probes_measure(probes, values);
    v->crease += seen.crease;
    v->steep += seen.steep;
    double stray = v->crease * probes->diameter;
    v->low = clamp(seen.low - stray, v->low, v->high);
    v->high = clamp(seen.high + stray, v->low, v->high);
}

static void start_block(const trl_body *body, probed_area *a) {
    probe_set *probes = &a->probes;
    for (size_t k = 0; k < probes->count; k++)
        a->at[k].cutoff = clamp(a->at[k].cutoff, a->cutoff.low, a->cutoff.high);
    block_give(&probes->block, body, probes->count, probes->sites, a->at);
}

void probed_area_settle(const surface *ground, const source_range *range, probed_area *a) {
    probe_set *probes = &a->probes;
    if (!probes->count) {
        probes->block.count = 0;
        guess_inputs(ground, INFINITY, range, a);
        probes->diameter = lesser(2 * a->area.radius, 4 * FARTHEST_PLACE);
        return;
    }
    probes_join(probes);
    guess_inputs(ground, probes->diameter, range, a);
    block_field f;
    for (uint32_t input = 0; input < SAMPLED_INPUTS; input++) {
        for (size_t k = 0; k < probes->count; k++)
            f.parts[0][k] = a->at[k].values[input];
        add_probes(&a->inputs[input], probes, f.parts[0]);
    }
    for (size_t k = 0; k < probes->count; k++) {
        f.parts[0][k] = a->at[k].drained;
        f.parts[1][k] = a->at[k].slope.x;
        f.parts[2][k] = a->at[k].slope.y;
        f.parts[3][k] = a->at[k].slope.z;
    }
    add_probes(&a->drained, probes, f.parts[0]);
    probed_gradient slope = probes_measure_gradient(probes, &f);
    a->inputs[INPUT_BASE].turn += slope.turn;
    a->inputs[INPUT_BASE].steep = greater(a->inputs[INPUT_BASE].steep, slope.steep);
    start_block(&ground->body, a);
}

void spreads_start_in(spreads *all, const probed_area *a, double diameter) {
    spreads_start(all, a->area.centre, a->area.radius, diameter);
    all->cutoff = a->cutoff;
    for (uint32_t k = 0; k < SAMPLED_INPUTS; k++)
        all->inputs[k] = spread_over(a->inputs[k], diameter);
}

static void widen_range(double range[2], double low, double high) {
    range[0] = lesser(range[0], low);
    range[1] = greater(range[1], high);
}

void finished_include(finished_ranges *ranges, const spreads *all) {
    const spread *moisture = &all->outputs[OUTPUT_MOISTURE];
    widen_range(ranges->moisture, PLAIN_MOISTURE + moisture->low, PLAIN_MOISTURE + moisture->high);
    widen_range(ranges->crest, all->outputs[OUTPUT_CREST].low, all->outputs[OUTPUT_CREST].high);
}

void give_finished(const finished_ranges *ranges, spreads *all, probe_set *probes) {
    const double any_slope[2] = {0, 90};
    const double *of[] = {ranges->height, any_slope, ranges->moisture, ranges->crest};
    for (uint32_t k = 0; k < COUNT_OF(of); k++) {
        double width = of[k][1] - of[k][0];
        all->inputs[INPUT_HEIGHT + k] = (spread){
            of[k][0], of[k][1], width, width, .steep = 1e9, .crease = 1e9, .is_hidden = true};
        for (size_t lane = 0; lane < block_places(&probes->block); lane++)
            block_set(&probes->block.inputs[INPUT_HEIGHT + k], lane, of[k][0] + width / 2,
                      (vector){0});
    }
}

typedef struct area_probe {
    probed_area in;
    spreads all, finer;
    finished_ranges finished;
} area_probe;

static void lay_probes(const trl_body *body, disc area, probe_set *l) {
    basis axes = site_axes(body, area.centre);
    double step = 2 * PROBE_MARGIN * area.radius / PROBE_STEPS;
    for (int k = 0; k < SQUARE_PROBES; k++) {
        int row = k / PROBE_ROW - PROBE_STEPS / 2;
        int column = k % PROBE_ROW - PROBE_STEPS / 2;
        vector offset = from_basis(&axes, (vector){row * step, column * step, 0});
        l->sites[k] = site_through(body, add(area.centre, offset));
    }
}

/* An area that is too wide gets no samples. */
static void start_probe(sampler *s, disc area, const source_range *range, const vector *sites,
                        uint32_t wanted, area_probe *p) {
    const trl_body *body = &s->ground->body;
    probe_set *l = &p->in.probes;
    bool is_local = area.radius < (body_is_flat(body) ? FARTHEST_PLACE : body->radius / 4);
    bool is_sampled =
        is_local && area.radius > 0 && 2 * area.radius < MOST_SAMPLED_CELLS * range->cell_size;
    p->in.area = area;
    l->count = is_sampled ? SQUARE_PROBES : 0;
    for (size_t k = 0; k < l->count && sites; k++)
        l->sites[k] = sites[k];
    if (is_sampled && !sites) {
        lay_probes(body, area, l);
        p->in.area.radius *= PROBE_MARGIN * sqrt(2);
    }
    source_range wider = *range;
    if (is_sampled && !sites && s->ground->elevation.count)
        wider = surface_range(s, p->in.area, 0);
    measured found[SQUARE_PROBES] = {0};
    if (is_sampled) {
        surface_measure(s, l->count, l->sites, found);
        layered_exact_inputs(s, l->count, l->sites, found, wanted, p->in.at);
    }
    probed_area_settle(s->ground, &wider, &p->in);
}

/* Where two blend, the result lies between them, and each may stray. */
static void add_bound(spread *sum, spread part, bool is_whole) {
    sum->low += is_whole ? part.low : lesser(part.low, 0);
    sum->high += is_whole ? part.high : greater(part.high, 0);
    sum->stray += part.stray;
    sum->crease += part.crease;
    sum->bend += part.bend;
}

static spread bound_ground(const layered_ground *l, const source_range *range, double diameter,
                           area_probe *p) {
    const layer_program *programs[2] = {range->covered ? NULL : l->land,
                                        range->any ? l->detail : NULL};
    bool is_finer = diameter > 0;
    spread sum = spread_over(p->in.drained, is_finer ? diameter : p->in.probes.diameter);
    p->finished = NO_FINISHED_RANGES;
    if (!range->covered && !l->land) {
        widen_range(p->finished.moisture, PLAIN_MOISTURE, PLAIN_MOISTURE);
        widen_range(p->finished.crest, 0, 0);
    }
    for (int k = 0; k < 2; k++) {
        if (!programs[k])
            continue;
        spreads_start_in(&p->all, &p->in, p->in.probes.diameter);
        if (is_finer)
            spreads_start_in(&p->finer, &p->in, diameter);
        program_bound(programs[k], &p->in.probes, &p->all, is_finer ? &p->finer : NULL);
        add_bound(&sum, (is_finer ? &p->finer : &p->all)->outputs[OUTPUT_HEIGHT],
                  range->covered || !range->any);
        finished_include(&p->finished, &p->all);
    }
    return sum;
}

spread layered_bound(sampler *s, disc area, const source_range *range, const vector *sites,
                     double diameter) {
    const layered_ground *l = s->ground->layers;
    area_probe p;
    start_probe(s, area, range, sites, ground_inputs(l), &p);
    return bound_ground(l, range, sites && p.in.probes.count ? 0 : greater(diameter, 1e-9), &p);
}

double rule_most(sampler *s, const layer_program *rule, disc area) {
    const layered_ground *l = s->ground->layers;
    source_range range = surface_range(s, area, area.radius / MOST_SAMPLED_CELLS);
    area_probe p;
    start_probe(s, area, &range, NULL, ground_inputs(l) | rule->inputs, &p);
    spread added = bound_ground(l, &range, 0, &p);
    widen_range(p.finished.height, range.low + added.low, range.high + added.high);
    spreads_start_in(&p.all, &p.in, p.in.probes.diameter);
    give_finished(&p.finished, &p.all, &p.in.probes);
    program_bound(rule, &p.in.probes, &p.all, NULL);
    return p.all.outputs[OUTPUT_SHARE].high;
}

trl_status layered_find_ranges(surface *ground, trl_error *error) {
    const double highest_allowed = 1e6;
    const disc everywhere = {.radius = INFINITY};
    const source_range unmeasured = {.cell_size = INFINITY};
    source_range measured_range = {-HIGHEST_GROUND,       HIGHEST_GROUND,
                                   .cell_size = INFINITY, .least_cutoff = -NO_CUTOFF,
                                   .any = true,           .covered = true};
    for (size_t k = 0; k < ground->elevation.count; k++) {
        const grid *g = ground->elevation.items[k];
        measured_range.cell_size = lesser(measured_range.cell_size, g->cell_size);
        measured_range.cutoff = greater(measured_range.cutoff, g->log_cell_size);
    }
    sampler s;
    sampler_open(&s, ground);
    spread land = layered_bound(&s, everywhere, &unmeasured, NULL, FARTHEST_PLACE);
    spread detail = ground->elevation.count
                        ? layered_bound(&s, everywhere, &measured_range, NULL, FARTHEST_PLACE)
                        : (spread){0};
    TRY(sampler_close(&s, error));
    ground->land.low = lesser(land.low, 0);
    ground->land.high = greater(land.high, 0);
    ground->detail.low = lesser(detail.low, 0);
    ground->detail.high = greater(detail.high, 0);
    double farthest = greater(-land.low - detail.low, land.high + detail.high);
    if (!(farthest <= highest_allowed))
        return FAIL(error, TRL_ERROR_LIMIT,
                    "layers: together they could reach %.3g m up or down; the limit is %.0f km",
                    farthest, highest_allowed / 1000);
    return TRL_OK;
}
