#include "surface/layered_bounds.h"

#include "layers/climate.h"

/* Between samples, a value strays and climbs by at most so many times their differences. */
#define STRAY_PER_DIFFERENCE 1.5
#define STEEP_PER_DIFFERENCE 2.0
/* In a source's cells, or a valley's: spacings between which samples begin to miss what it does. */
#define SAMPLES_MISS 0.1, 0.5
#define STEEP_PER_CREASE 3.0
/* Probes past this many of a source's cells would read too many of them. */
#define MOST_SAMPLED_CELLS 16
/* The disc lies within the probes' square by this factor, clear of its outermost cells. */
#define PROBE_MARGIN 1.2
#define HIGHEST_GROUND 1e5 /* metres, that measured ground is taken to stay within */

typedef struct differences {
    double low, high, first, second;
} differences;

/* -1 outside the lattice. */
static int probe_number(const probe_lattice *l, int i, int j) {
    if (i < 0 || j < 0 || i > PROBE_STEPS || j > PROBE_STEPS - (l->is_triangle ? i : 0))
        return -1;
    return l->is_triangle ? (int)lattice_index(PROBE_STEPS, (uint32_t)i, (uint32_t)j)
                          : i * PROBE_ROW + j;
}

/* Three probes in a line. */
typedef struct probe_runs {
    size_t count;
    uint8_t runs[4 * SQUARE_PROBES][3];
    double spacing, diameter; /* the shortest step, and the longest */
} probe_runs;

static void find_runs(const probe_lattice *l, probe_runs *r) {
    static const int ways[4][2] = {{1, 0}, {0, 1}, {1, -1}, {1, 1}};
    *r = (probe_runs){.spacing = INFINITY};
    for (int way = 0; way < (l->is_triangle ? 3 : 4); way++)
        for (int i = 0; i <= PROBE_STEPS; i++)
            for (int j = 0; probe_number(l, i, j) >= 0; j++) {
                int before = probe_number(l, i - ways[way][0], j - ways[way][1]);
                int here = probe_number(l, i, j);
                int after = probe_number(l, i + ways[way][0], j + ways[way][1]);
                if (before < 0 || after < 0)
                    continue;
                uint8_t *run = r->runs[r->count++];
                run[0] = (uint8_t)before;
                run[1] = (uint8_t)here;
                run[2] = (uint8_t)after;
                double step = distance(l->sites[before], l->sites[after]) / 2;
                r->spacing = lesser(r->spacing, step);
                r->diameter = greater(r->diameter, step);
            }
    r->spacing = greater(r->spacing, 1e-9);
}

static differences differences_of(const probe_runs *r, const double *values) {
    differences d = {INFINITY, -INFINITY, 0, 0};
    for (size_t k = 0; k < r->count; k++) {
        double one = values[r->runs[k][1]] - values[r->runs[k][0]];
        double other = values[r->runs[k][2]] - values[r->runs[k][1]];
        d.first = greater(d.first, greater(fabs(one), fabs(other)));
        d.second = greater(d.second, fabs(other - one));
    }
    return d;
}

/* What is known of an input with no sample. */
static spread unsampled(double low, double high, double crease) {
    return (spread){low, high, .steep = STEEP_PER_CREASE * crease, .crease = crease};
}

static void guess_rivers(const river_net *net, disc area, double spacing, area_inputs *in) {
    const double steeper_in_canyons = 3;
    const double steepest_shore = 8;
    river_limits l = rivers_limits(net, area.centre, area.radius);
    double per_cell = smoothstep(SAMPLES_MISS, spacing / rivers_cell(net)) / rivers_cell(net);
    double rise = STEEPEST_RISE * (1 + steeper_in_canyons * l.plateau) * per_cell;
    /* Outlets change from one stream's to the next's over a few cells. */
    double outlets = per_cell / 2;
    in->drained = unsampled(l.low, l.high + HIGHEST_RISE * l.hills,
                            l.hills * rise + (l.high - l.low) * outlets);
    in->drained.turn = in->drained.steep / rivers_cell(net);
    in->of[INPUT_RAIN] =
        unsampled(l.driest, l.wettest, (l.wettest - l.driest) * per_cell * 2 / VALLEY_STEPS);
    in->of[INPUT_RIVER] = unsampled(-rivers_reach(net), rivers_reach(net),
                                    steepest_shore * per_cell * rivers_cell(net));
    in->of[INPUT_HILLS] = unsampled(0, l.hills, l.hills * outlets);
    in->of[INPUT_UPLAND] = unsampled(0, HIGHEST_RISE, rise);
}

/* Rivers give way to measured ground over one of its cells. */
static void widen_to(spread *v, double measured_value, double per_cell) {
    v->low = lesser(v->low, measured_value);
    v->high = greater(v->high, measured_value);
    v->crease += (v->high - v->low) * per_cell;
    v->steep += (v->high - v->low) * per_cell * STEEP_PER_CREASE;
}

static void guess_inputs(const surface *ground, disc area, double spacing,
                         const source_range *range, area_inputs *in) {
    const layered_ground *l = ground->layers;
    const double measured_values[INPUT_RASTER] = {0, 0, NO_RIVER, MEASURED_HILLS, MEASURED_UPLAND};
    *in = (area_inputs){.cutoff = {range->least_cutoff, range->cutoff}};
    for (uint32_t k = 0; k < INPUT_RASTER; k++)
        in->of[k] = unsampled(measured_values[k], measured_values[k], 0);
    if (l->rivers && !range->covered)
        guess_rivers(l->rivers, area, spacing, in);
    double per_cell =
        range->any ? smoothstep(SAMPLES_MISS, spacing / range->cell_size) / range->cell_size : 0;
    if (range->any) {
        widen_to(&in->drained, 0, per_cell);
        for (uint32_t k = INPUT_RAIN; k < INPUT_RASTER; k++)
            widen_to(&in->of[k], measured_values[k], per_cell);
        in->cutoff.steep = (range->cutoff - range->least_cutoff) * range->fade / range->cell_size;
    }
    spread *base = &in->of[INPUT_BASE];
    *base = unsampled(range->low + in->drained.low, range->high + in->drained.high,
                      in->drained.crease + (range->high - range->low) * per_cell);
    base->turn = in->drained.turn + (range->any ? base->steep / range->cell_size : 0);
    for (uint32_t k = 0; k < TRL_MAX_RASTER_LAYERS && l->rasters[k]; k++) {
        double cell = l->rasters[k]->cell_size;
        if (discs_touch(l->rasters[k]->extent, area))
            in->of[INPUT_RASTER + k] = unsampled(0, 1, smoothstep(SAMPLES_MISS, spacing / cell) / cell);
    }
}

static void add_samples(spread *v, const probe_runs *runs, const double *values, size_t count) {
    if (v->low == v->high)
        return;
    differences d = differences_of(runs, values);
    for (size_t k = 0; k < count; k++) {
        d.low = lesser(d.low, values[k]);
        d.high = greater(d.high, values[k]);
    }
    v->crease += STRAY_PER_DIFFERENCE * d.second / runs->spacing;
    v->steep += STEEP_PER_DIFFERENCE * (d.first + d.second) / runs->spacing;
    double stray = v->crease * runs->diameter;
    v->low = clamp(d.low - stray, v->low, v->high);
    v->high = clamp(d.high + stray, v->low, v->high);
}

static void add_slopes(spread *base, const probe_runs *runs, const probe_lattice *l) {
    double steepest = 0;
    double turn = 0;
    for (size_t k = 0; k < runs->count; k++) {
        const uint8_t *run = runs->runs[k];
        for (int n = 0; n < 2; n++) {
            vector change = subtract(l->inputs[run[n]].slope, l->inputs[run[n + 1]].slope);
            turn = greater(turn, dot(change, change));
        }
    }
    for (size_t k = 0; k < l->count; k++)
        steepest = greater(steepest, dot(l->inputs[k].slope, l->inputs[k].slope));
    base->turn += STEEP_PER_DIFFERENCE * sqrt(turn) / runs->spacing;
    base->steep = greater(base->steep, sqrt(steepest) + sqrt(turn));
}

void area_inputs_find(const surface *ground, const probe_lattice *l, const source_range *range,
                      area_inputs *in) {
    if (!l->count) {
        guess_inputs(ground, l->area, INFINITY, range, in);
        in->diameter = lesser(2 * l->area.radius, 4 * FARTHEST_PLACE);
        return;
    }
    probe_runs runs;
    find_runs(l, &runs);
    guess_inputs(ground, l->area, runs.diameter, range, in);
    in->diameter = runs.diameter;
    double values[SQUARE_PROBES];
    for (uint32_t input = 0; input <= SAMPLED_INPUTS; input++) {
        bool is_input = input < SAMPLED_INPUTS;
        for (size_t k = 0; k < l->count; k++)
            values[k] = is_input ? l->inputs[k].values[input] : l->inputs[k].drained;
        add_samples(is_input ? &in->of[input] : &in->drained, &runs, values, l->count);
    }
    add_slopes(&in->of[INPUT_BASE], &runs, l);
}

void spreads_start_in(spreads *all, disc area, const area_inputs *inputs, double diameter,
                      bool are_likely) {
    spreads_start(all, area.centre, area.radius, diameter, are_likely);
    all->cutoff = inputs->cutoff;
    for (uint32_t k = 0; k < SAMPLED_INPUTS; k++)
        all->inputs[k] = spread_of_input(inputs->of[k], diameter);
}

size_t blocks_start_in(site_block blocks[PROBE_BLOCKS], const trl_body *body,
                       const probe_lattice *l, const area_inputs *inputs) {
    size_t count = 0;
    for (size_t k = 0; k < l->count; k += BLOCK_SITES) {
        site_block *block = &blocks[count++];
        block_give(block, body, MIN(BLOCK_SITES, l->count - k), l->sites + k, l->inputs + k);
        for (size_t lane = 0; lane < BLOCK_SITES; lane++)
            block->sites.parts[0][lane] =
                clamp(block->sites.parts[0][lane], inputs->cutoff.low, inputs->cutoff.high);
    }
    return count;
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

void give_finished(const finished_ranges *ranges, spreads *all, site_block *blocks, size_t count) {
    const double any_slope[2] = {0, 90};
    const double *of[] = {ranges->height, any_slope, ranges->moisture, ranges->crest};
    for (uint32_t k = 0; k < COUNT_OF(of); k++) {
        double width = of[k][1] - of[k][0];
        all->inputs[INPUT_HEIGHT + k] = (spread){of[k][0], of[k][1], width, width, .steep = 1e9};
        for (size_t lane = 0; lane < count * BLOCK_SITES; lane++)
            block_set(&blocks[lane / BLOCK_SITES].inputs[INPUT_HEIGHT + k], lane % BLOCK_SITES,
                      of[k][0] + width / 2, (vector){0});
    }
}

typedef struct area_probe {
    probe_lattice lattice;
    area_inputs inputs;
    site_block blocks[PROBE_BLOCKS];
    size_t block_count;
    spreads all, finer;
    finished_ranges finished;
} area_probe;

static void lay_probes(const trl_body *body, disc area, probe_lattice *l) {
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
    probe_lattice *l = &p->lattice;
    bool is_local = area.radius < (body_is_flat(body) ? FARTHEST_PLACE : body->radius / 4);
    bool is_sampled = is_local && area.radius > 0 &&
                      2 * area.radius < MOST_SAMPLED_CELLS * range->cell_size;
    l->area = area;
    l->is_triangle = false;
    l->count = is_sampled ? SQUARE_PROBES : 0;
    for (size_t k = 0; k < l->count && sites; k++)
        l->sites[k] = sites[k];
    if (is_sampled && !sites) {
        lay_probes(body, area, l);
        l->area.radius *= PROBE_MARGIN * sqrt(2);
    }
    source_range wider = *range;
    if (is_sampled && !sites && s->ground->elevation.count)
        wider = surface_range(s, l->area, 0);
    measured found[SQUARE_PROBES] = {0};
    if (is_sampled) {
        surface_measure(s, l->count, l->sites, found);
        layered_exact_inputs(s, l->count, l->sites, found, wanted, l->inputs);
    }
    area_inputs_find(s->ground, l, &wider, &p->inputs);
    p->block_count = blocks_start_in(p->blocks, body, l, &p->inputs);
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
    spread sum = spread_of_input(p->inputs.drained, is_finer ? diameter : p->inputs.diameter);
    p->finished = NO_FINISHED_RANGES;
    if (!range->covered && !l->land) {
        widen_range(p->finished.moisture, PLAIN_MOISTURE, PLAIN_MOISTURE);
        widen_range(p->finished.crest, 0, 0);
    }
    for (int k = 0; k < 2; k++) {
        if (!programs[k])
            continue;
        spreads_start_in(&p->all, p->lattice.area, &p->inputs, p->inputs.diameter, false);
        if (is_finer)
            spreads_start_in(&p->finer, p->lattice.area, &p->inputs, diameter, false);
        program_bound(programs[k], p->blocks, p->block_count, &p->all, is_finer ? &p->finer : NULL);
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
    return bound_ground(l, range, sites && p.lattice.count ? 0 : greater(diameter, 1e-9), &p);
}

double rule_most(sampler *s, const layer_program *rule, disc area) {
    const layered_ground *l = s->ground->layers;
    source_range range = surface_range(s, area, area.radius / MOST_SAMPLED_CELLS);
    area_probe p;
    start_probe(s, area, &range, NULL, ground_inputs(l) | rule->inputs, &p);
    spread added = bound_ground(l, &range, 0, &p);
    widen_range(p.finished.height, range.low + added.low, range.high + added.high);
    spreads_start_in(&p.all, p.lattice.area, &p.inputs, p.inputs.diameter, false);
    give_finished(&p.finished, &p.all, p.blocks, p.block_count);
    program_bound(rule, p.blocks, p.block_count, &p.all, NULL);
    return p.all.outputs[OUTPUT_SHARE].high;
}

trl_status layered_find_ranges(surface *ground, trl_error *error) {
    const double highest_allowed = 1e6;
    const disc everywhere = {.radius = INFINITY};
    const source_range unmeasured = {.cell_size = INFINITY};
    source_range measured_range = {-HIGHEST_GROUND, HIGHEST_GROUND, .cell_size = INFINITY,
                                   .least_cutoff = -NO_CUTOFF, .any = true, .covered = true};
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
