/* A chunk's part of generator 2: the inputs that the CPU samples for it, and its programs. */
#include "terrain/survey.h"

#include <string.h>

/* An input is folded if a quadratic misses its probes by less than this, for each metre of the
 * chunk's edge. */
static const double fold_tolerances[SAMPLED_INPUTS] = {4e-4, 1e-5, 4e-4, 4e-4, 2e-7,
                                                       2e-7, 2e-7, 2e-7, 2e-7};
#define SLOPE_TOLERANCE 2e-6
/* In a valley's cells: no wider chunk is probed alone, since the probes could miss a whole stream.
 */
#define WIDEST_PROBED 0.125
/* The mesh's error is taken as this many times the most that it is off on so many of its edges. */
#define ERROR_PER_TRIAL 1.25
#define TRIAL_EDGES 16
/* Of the hills' height: what a mesh is likely to miss where the valleys have faded from it. */
#define FADED_ERROR 0.3

#define EACH_PROBE(k, i, j)                                                                        \
    for (uint32_t(i) = 0, (k) = 0; (i) <= PROBE_STEPS; (i)++)                                      \
        for (uint32_t(j) = 0; (i) + (j) <= PROBE_STEPS; (j)++, (k)++)

static uint32_t sample_of_probe(const survey *v, uint32_t i, uint32_t j) {
    return grid_index(v->res + 3, i * v->res / PROBE_STEPS + 1, j * v->res / PROBE_STEPS + 1);
}

/* By how much a quadratic through the fold points misses the other probes. */
static double misfit(const double values[TRIANGLE_PROBES]) {
    double folds[FOLD_POINTS];
    for (size_t k = 0; k < FOLD_POINTS; k++)
        folds[k] = values[fold_probes[k]];
    double worst = 0;
    EACH_PROBE(k, i, j) {
        double fitted = quadratic(folds, (double)i / PROBE_STEPS, (double)j / PROBE_STEPS);
        worst = greater(worst, fabs(values[k] - fitted));
    }
    return worst;
}

static uint32_t smooth_inputs(const survey *v) {
    const surface *ground = v->s->ground;
    const layered_ground *l = ground->layers;
    const probed_area *in = &v->scratch->layers.in;
    double widest =
        l->rivers && !v->range.covered ? WIDEST_PROBED * rivers_cell(l->rivers) : INFINITY;
    widest = lesser(widest, WIDEST_PROBED * v->range.cell_size);
    uint32_t smooth = 0;
    double values[3][TRIANGLE_PROBES];
    for (uint32_t input = 0; input < SAMPLED_INPUTS; input++) {
        const spread *known = &in->inputs[input];
        const grid *raster = input >= INPUT_RASTER ? l->rasters[input - INPUT_RASTER] : NULL;
        for (size_t k = 0; k < TRIANGLE_PROBES; k++)
            values[0][k] = in->at[k].values[input];
        bool is_narrow = v->edge < (raster ? WIDEST_PROBED * raster->cell_size : widest);
        if (known->low == known->high ||
            (is_narrow && misfit(values[0]) <= fold_tolerances[input] * v->edge))
            smooth |= 1u << input;
    }
    for (size_t k = 0; k < TRIANGLE_PROBES; k++) {
        values[0][k] = in->at[k].slope.x;
        values[1][k] = in->at[k].slope.y;
        values[2][k] = in->at[k].slope.z;
    }
    for (int axis = 0; axis < 3 && ground_inputs(l) & WANTS_BASE_SLOPE; axis++)
        if (misfit(values[axis]) > SLOPE_TOLERANCE * v->edge)
            smooth &= ~(1u << INPUT_BASE);
    return smooth;
}

/* From its neighbours, as far as it has them. */
static vector measured_slope(survey *v, int i, int j) {
    const int last = (int)v->res + 1;
    const vector *sites = survey_sites(v);
    vector sides[2];
    double rises[2];
    /* The ring's corners have too few, and take those of a sample farther in. */
    if (i + j == last && (i < 0 || j < 0)) {
        i -= i > 0;
        j -= j > 0;
    }
    for (int axis = 0; axis < 2; axis++) {
        int back = (axis ? j : i) > -1;
        int ahead = i + j < last;
        uint32_t from = grid_index(v->res + 3, (uint32_t)(i + 1 - back * !axis),
                                   (uint32_t)(j + 1 - back * axis));
        uint32_t to = grid_index(v->res + 3, (uint32_t)(i + 1 + ahead * !axis),
                                 (uint32_t)(j + 1 + ahead * axis));
        sides[axis] = subtract(sites[to], sites[from]);
        rises[axis] = v->scratch->found[to].height - v->scratch->found[from].height;
    }
    vector up = cross(sides[0], sides[1]);
    return scaled(cross(add_scaled(scaled(sides[1], rises[0]), sides[0], -rises[1]), up),
                  1 / dot(up, up));
}

static void take_probes(survey *v, uint32_t wanted) {
    const trl_body *body = &v->s->ground->body;
    probed_area *in = &v->scratch->layers.in;
    probe_set *probes = &in->probes;
    in->area = v->area;
    probes->count = TRIANGLE_PROBES;
    measured found[TRIANGLE_PROBES];
    EACH_PROBE(k, i, j) {
        probes->sites[k] =
            chunk_site(body, &v->plane, (double)i / PROBE_STEPS, (double)j / PROBE_STEPS);
        found[k] = v->range.any ? v->scratch->found[sample_of_probe(v, i, j)] : (measured){0};
    }
    layered_inputs(v->s, TRIANGLE_PROBES, probes->sites, found, v->spacing, wanted, in->at);
    EACH_PROBE(k, i, j) {
        if (v->range.any && wanted & WANTS_BASE_SLOPE)
            in->at[k].slope =
                add(in->at[k].slope, measured_slope(v, (int)(i * v->res / PROBE_STEPS),
                                                    (int)(j * v->res / PROBE_STEPS)));
    }
    probed_area_settle(v->s->ground, &v->range, in);
}

/* The probes alone bound a wide chunk's inputs very loosely. */
static void narrow_inputs(survey *v) {
    layer_scratch *own = &v->scratch->layers;
    for (uint32_t input = 0; input <= SAMPLED_INPUTS; input++) {
        bool is_input = input < SAMPLED_INPUTS;
        spread *known = is_input ? &own->in.inputs[input] : &own->in.drained;
        if (known->low == known->high)
            continue;
        double low = INFINITY;
        double high = -INFINITY;
        for (const layer_inputs *at = own->samples; at < own->samples + v->count; at++) {
            low = lesser(low, is_input ? at->values[input] : at->drained);
            high = greater(high, is_input ? at->values[input] : at->drained);
        }
        double stray = spread_over(*known, survey_texel(v)).stray;
        known->low = clamp(low - stray, known->low, known->high);
        known->high = clamp(high + stray, known->low, known->high);
    }
}

static void take_samples(survey *v, uint32_t wanted) {
    layer_scratch *own = &v->scratch->layers;
    layered_inputs(v->s, v->count, survey_sites(v), v->range.any ? v->scratch->found : NULL,
                   v->spacing, wanted, own->samples);
    EACH_SAMPLE(v, k, i, j) {
        if (v->range.any && wanted & WANTS_BASE_SLOPE)
            own->samples[k].slope = add(own->samples[k].slope, measured_slope(v, i, j));
    }
    narrow_inputs(v);
}

static void add_drained(survey *v) {
    layer_scratch *own = &v->scratch->layers;
    if (!v->has_heights)
        memset(v->scratch->found, 0, v->count * sizeof *v->scratch->found);
    v->has_heights = true;
    double folds[FOLD_POINTS];
    for (size_t k = 0; k < FOLD_POINTS; k++)
        folds[k] = own->in.at[fold_probes[k]].drained;
    double step = 1.0 / v->res;
    EACH_SAMPLE(v, k, i, j) {
        v->scratch->found[k].height +=
            own->is_sampled ? own->samples[k].drained : quadratic(folds, i * step, j * step);
    }
    v->range.low += own->in.drained.low;
    v->range.high += own->in.drained.high;
}

void survey_layer_inputs(survey *v) {
    const layered_ground *l = v->s->ground->layers;
    layer_scratch *own = &v->scratch->layers;
    own->cover = l->cover;
    uint32_t wanted = ground_inputs(l) | (own->cover ? own->cover->inputs : 0);
    bool is_drained = l->rivers && !v->range.covered;
    memset(own->planes, 0, sizeof own->planes);
    own->unseen = 0;
    take_probes(v, wanted);
    own->smooth = smooth_inputs(v);
    const uint32_t sampled = (1u << SAMPLED_INPUTS) - 1;
    /* Wider texels show rivers that pass between them. */
    v->has_rivers = is_drained && (own->in.inputs[INPUT_RIVER].low < SHORE_BAND * 2 * v->spacing ||
                                   SHORE_BAND * v->spacing > rivers_reach(l->rivers));
    own->is_sampled = v->has_rivers || wanted & sampled & ~own->smooth;
    if (own->is_sampled)
        take_samples(v, wanted);
    if (is_drained)
        add_drained(v);
}

/* Each is written once, for all the programs that read it. */
static uint32_t plane_of(survey *v, uint32_t input, uint32_t part) {
    layer_scratch *own = &v->scratch->layers;
    uint32_t *offset = &own->planes[input][part];
    float *plane = *offset ? NULL : survey_reserve(v, v->count, offset);
    double at_corner = own->in.at->values[input];
    for (uint32_t k = 0; plane && k < v->count; k++) {
        const layer_inputs *at = &own->samples[k];
        plane[k] = (float)(part == 0   ? at->values[input] - at_corner
                           : part == 1 ? at->slope.x
                           : part == 2 ? at->slope.y
                                       : at->slope.z);
    }
    return *offset;
}

static void write_program(survey *v, uint32_t *offset) {
    chunk_program *c = &v->scratch->layers.program;
    for (job_step *s = c->steps; s < c->steps + c->count; s++) {
        uint32_t input = s->step.seed;
        if (s->step.op != OP_INPUT || input >= SAMPLED_INPUTS)
            continue;
        s->cell.x = plane_of(v, input, 0);
        if (input == INPUT_BASE && s->step.flags & STEP_SLOPED) {
            s->cell.y = plane_of(v, input, 1);
            s->cell.z = plane_of(v, input, 2);
            s->cell.w = plane_of(v, input, 3);
        }
    }
    uint32_t *words = survey_reserve(v, LAYER_JOB_WORDS + c->count * JOB_STEP_WORDS, offset);
    if (!words)
        return;
    words[0] = (uint32_t)c->count;
    memcpy(words + LAYER_JOB_WORDS, c->steps, c->count * sizeof *c->steps);
}

static chunk_program *start_program(survey *v, bool is_of_ground) {
    layer_scratch *own = &v->scratch->layers;
    chunk_program *c = &own->program;
    c->probes = &own->in.probes;
    spreads_start_in(&c->all, &own->in, c->probes->diameter);
    c->bounds_true_ground = is_of_ground;
    c->corner = v->fold_sites[0];
    c->least_size = v->spacing * FINEST_RATIO;
    c->smooth_inputs = own->smooth;
    return c;
}

/* Safe bounds would refine the mesh far too much, so this is measured. */
static double likely_error(survey *v, const layer_program *p) {
    static const int ways[3][2] = {{1, 0}, {-1, 1}, {0, -1}};
    const layer_scratch *own = &v->scratch->layers;
    const trl_body *body = &v->s->ground->body;
    int half = (int)MAX(v->res / CHUNK_RES / 2, 1);
    vector sites[3 * TRIAL_EDGES];
    layer_inputs inputs[3 * TRIAL_EDGES];
    for (int k = 0; k < 3 * TRIAL_EDGES; k++) {
        /* Spread evenly over the chunk, by an R2 sequence. */
        int trial = k / 3;
        double b = fmod(0.5 + trial * 0.7548776662, 1);
        double c = fmod(0.5 + trial * 0.5698402910, 1);
        int room = (int)v->res - 4 * half;
        int i =
            half + (int)(fabs((b + c > 1) - b) * room) + (k % 3 - 1) * half * ways[trial % 3][0];
        int j =
            half + (int)(fabs((b + c > 1) - c) * room) + (k % 3 - 1) * half * ways[trial % 3][1];
        sites[k] = chunk_site(body, &v->plane, (double)i / v->res, (double)j / v->res);
        inputs[k] = own->is_sampled
                        ? own->samples[grid_index(v->res + 3, (uint32_t)i + 1, (uint32_t)j + 1)]
                        : own->in.at[0];
    }
    double heights[3 * TRIAL_EDGES];
    site_block block;
    for (size_t k = 0; k < COUNT_OF(sites); k += BLOCK_SITES) {
        block_give(&block, body, MIN(BLOCK_SITES, COUNT_OF(sites) - k), sites + k, inputs + k);
        program_run(p, &block);
        memcpy(heights + k, block.outputs[OUTPUT_HEIGHT], block.count * sizeof *heights);
    }
    double worst = 0;
    for (size_t k = 0; k < COUNT_OF(sites); k += 3)
        worst = greater(worst, fabs((heights[k] + heights[k + 2]) / 2 - heights[k + 1]));
    return ERROR_PER_TRIAL * worst;
}

relief_probe survey_layers(survey *v, bool is_detail) {
    const layered_ground *l = v->s->ground->layers;
    layer_scratch *own = &v->scratch->layers;
    chunk_program *c = start_program(v, true);
    chunk_program_cut(is_detail ? l->detail : l->land, c);
    write_program(v, is_detail ? &v->job.detail : &v->job.land);
    finished_include(&v->finished, &c->all);

    relief_probe probe = {.datum = c->datum,
                          .cutoff = v->range.cutoff,
                          .least_cutoff = v->range.cutoff,
                          .rough = likely_error(v, is_detail ? l->detail : l->land),
                          .used = true};
    const double *heights = c->probes->block.outputs[OUTPUT_HEIGHT];
    const spread *height = &c->all.outputs[OUTPUT_HEIGHT];
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t k = 0; k < FOLD_POINTS; k++) {
        probe.heights[k] = heights[fold_probes[k]];
        low = lesser(low, probe.heights[k]);
        high = greater(high, probe.heights[k]);
    }
    probe.unseen = misfit(heights) + height->stray + (high - low) / 3;
    own->unseen += probe.unseen;
    if (!is_detail && l->rivers) {
        const probed_area *in = &own->in;
        probe.unseen += spread_over(in->drained, survey_texel(v)).stray;
        probe.rough +=
            FADED_ERROR * rivers_fade(l->rivers, v->spacing) * in->inputs[INPUT_HILLS].high;
    }
    return probe;
}

/* An edit that moves the ground takes the water off it. */
static void write_shores(survey *v) {
    const survey_scratch *own = v->scratch;
    uint8_t *bytes = survey_reserve(v, SHORE_WORDS, &v->job.shores);
    double per_metre = 0.5 / (SHORE_BAND * survey_texel(v));
    for (uint32_t i = 0; bytes && i <= v->res; i++)
        for (uint32_t j = 0; i + j <= v->res; j++) {
            uint32_t k = grid_index(v->res + 3, i + 1, j + 1);
            double outside = own->layers.samples[k].outline;
            outside += v->job.marks ? (1 - own->effects[k].keep) * NO_RIVER : 0;
            *bytes++ = byte_from_unit((float)(0.5 - outside * per_metre));
        }
}

void survey_rules(survey *v, double low, double high) {
    if (v->has_rivers)
        write_shores(v);
    const layer_program *cover = v->scratch->layers.cover;
    if (!cover)
        return;
    chunk_program *c = start_program(v, false);
    v->finished.height[0] = low - v->scratch->layers.unseen;
    v->finished.height[1] = high + v->scratch->layers.unseen;
    if (!v->job.land && !v->range.covered)
        finished_include(&v->finished, &(spreads){0});
    give_finished(&v->finished, &c->all, c->probes);
    chunk_program_cut(cover, c);
    write_program(v, &v->job.rules);
}
