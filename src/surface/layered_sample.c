/* Generator 2's ground at some sites. */
#include "surface/layered.h"

#define FROM_RIVERS ((1u << INPUT_RASTER) - 1)

static void add_rivers(const river_net *net, size_t count, const vector *sites,
                       const measured *found, double texel, layer_inputs *inputs) {
    river_sample samples[SAMPLE_BATCH];
    rivers_sample(net, count, sites, texel, samples);
    for (size_t k = 0; k < count; k++) {
        const river_sample *r = &samples[k];
        layer_inputs *to = &inputs[k];
        double share = found ? 1 - found[k].cover : 1;
        to->drained = share * r->height;
        to->slope = scaled(r->slope, share);
        to->values[INPUT_BASE] += to->drained;
        to->values[INPUT_RAIN] = share * r->moisture;
        to->values[INPUT_RIVER] = mix(r->shore, NO_RIVER, 1 - share);
        to->values[INPUT_HILLS] = mix(r->hills, MEASURED_HILLS, 1 - share);
        to->values[INPUT_UPLAND] = mix(r->upland, MEASURED_UPLAND, 1 - share);
        to->outline = (float)mix(r->outline, NO_RIVER + 2 * texel, 1 - share);
        to->tint = (float)share * r->tint;
    }
}

static void add_raster(sampler *s, uint32_t input, size_t count, const vector *sites, double texel,
                       layer_inputs *inputs) {
    grid *g = s->ground->layers->rasters[input - INPUT_RASTER];
    grid_detail detail = texel > 0 ? (grid_detail){grid_level(g, texel), 0} : FULL_DETAIL;
    grid_point points[SAMPLE_BATCH];
    grid_locate(&s->reader, g, count, sites, points);
    for (size_t k = 0; k < count; k++)
        inputs[k].values[input] = grid_mask(&s->reader, g, detail, points[k]);
}

static void find_batch(sampler *s, size_t count, const vector *sites, const measured *found,
                       double texel, uint32_t wanted, layer_inputs *inputs) {
    bool is_covered = found != NULL;
    for (size_t k = 0; k < count; k++) {
        inputs[k] = (layer_inputs){.values = {[INPUT_BASE] = found ? found[k].height : 0,
                                              [INPUT_RIVER] = NO_RIVER,
                                              [INPUT_HILLS] = MEASURED_HILLS,
                                              [INPUT_UPLAND] = MEASURED_UPLAND},
                                   .cutoff = found ? measured_cutoff(&found[k]) : 0,
                                   .outline = (float)(NO_RIVER + 2 * texel)};
        is_covered = is_covered && found[k].cover == 1;
    }
    const river_net *net = s->ground->layers->rivers;
    if (net && wanted & FROM_RIVERS && !is_covered)
        add_rivers(net, count, sites, found, texel, inputs);
    for (uint32_t input = INPUT_RASTER; input < SAMPLED_INPUTS; input++)
        if (wanted >> input & 1)
            add_raster(s, input, count, sites, texel, inputs);
}

void layered_inputs(sampler *s, size_t count, const vector *sites, const measured *found,
                    double texel, uint32_t wanted, layer_inputs *inputs) {
    for (size_t k = 0; k < count; k += SAMPLE_BATCH)
        find_batch(s, MIN(SAMPLE_BATCH, count - k), sites + k, found ? found + k : NULL, texel,
                   wanted, inputs + k);
}

static void add_measured_slopes(sampler *s, size_t count, const vector *sites,
                                const measured *found, layer_inputs *inputs) {
    const trl_body *body = &s->ground->body;
    for (int axis = 0; axis < 2; axis++) {
        vector ways[SAMPLE_BATCH];
        vector beside[SAMPLE_BATCH] = {0};
        measured there[SAMPLE_BATCH] = {0};
        for (size_t k = 0; k < count; k++) {
            basis axes = site_axes(body, sites[k]);
            ways[k] = axis ? axes.y : axes.x;
            beside[k] = site_through(body, add_scaled(sites[k], ways[k], NORMAL_STEP));
        }
        surface_measure(s, count, beside, there);
        for (size_t k = 0; k < count; k++)
            inputs[k].slope = add_scaled(inputs[k].slope, ways[k],
                                         (there[k].height - found[k].height) / NORMAL_STEP);
    }
}

void layered_exact_inputs(sampler *s, size_t count, const vector *sites, const measured *found,
                          uint32_t wanted, layer_inputs *inputs) {
    find_batch(s, count, sites, found, 0, wanted, inputs);
    bool is_measured = false;
    for (size_t k = 0; k < count; k++)
        is_measured |= found[k].cover > 0;
    if (is_measured && wanted & WANTS_BASE_SLOPE)
        add_measured_slopes(s, count, sites, found, inputs);
}

static void give_numbered(site_block *block, const trl_body *body, size_t count,
                          const uint8_t *numbers, const vector *sites, const layer_inputs *inputs) {
    vector chosen[BLOCK_SITES];
    chosen[0] = sites[numbers[0]];
    for (size_t k = 1; k < count; k++)
        chosen[k] = sites[numbers[k]];
    block_start(block, body, count, chosen);
    for (size_t lane = 0; lane < block_places(block); lane++) {
        const layer_inputs *own = &inputs[numbers[MIN(lane, count - 1)]];
        block->sites.parts[0][lane] = own->cutoff;
        for (uint32_t k = 0; k < SAMPLED_INPUTS; k++)
            block->inputs[k].parts[0][lane] = own->values[k];
        block_set(&block->inputs[INPUT_BASE], lane, own->values[INPUT_BASE], own->slope);
    }
}

void block_give(site_block *block, const trl_body *body, size_t count, const vector *sites,
                const layer_inputs *inputs) {
    uint8_t in_order[BLOCK_SITES];
    for (uint8_t k = 0; k < BLOCK_SITES; k++)
        in_order[k] = k;
    give_numbered(block, body, count, in_order, sites, inputs);
}

/* The block's sites have those numbers. */
static void add_program(const layer_program *p, bool is_detail, const uint8_t *numbers,
                        const measured *found, site_block *block, ground_point *points) {
    double shares[BLOCK_SITES] = {0};
    double total = 0;
    for (size_t k = 0; k < block->count; k++) {
        shares[k] = is_detail ? found[numbers[k]].cover : 1 - found[numbers[k]].cover;
        total += shares[k];
    }
    if (!p || total == 0)
        return;
    program_run(p, block);
    for (size_t k = 0; k < block->count; k++) {
        ground_point *to = &points[numbers[k]];
        to->relief += shares[k] * block->outputs[OUTPUT_HEIGHT][k];
        to->moisture += shares[k] * block->outputs[OUTPUT_MOISTURE][k];
        to->crest += (float)(shares[k] * block->outputs[OUTPUT_CREST][k]);
    }
}

void layered_add(sampler *s, size_t count, const vector *sites, const measured *found,
                 ground_point *points) {
    const layered_ground *l = s->ground->layers;
    layer_inputs inputs[SAMPLE_BATCH];
    layered_exact_inputs(s, count, sites, found, ground_inputs(l), inputs);
    /* A block skips the layers that are masked out at all its sites, so the sea's go together. */
    double sea_level = l->rivers ? l->rivers->sea_level : -INFINITY;
    uint8_t order[SAMPLE_BATCH] = {0};
    size_t ends[2] = {0, count - 1};
    for (size_t k = 0; k < count; k++) {
        bool is_sea = inputs[k].drained < sea_level;
        order[ends[is_sea]] = (uint8_t)k;
        ends[0] += !is_sea;
        ends[1] -= is_sea;
        points[k].relief = inputs[k].drained;
        points[k].shore = (float)inputs[k].values[INPUT_RIVER];
        points[k].hills = (float)inputs[k].values[INPUT_HILLS];
        points[k].upland = (float)inputs[k].values[INPUT_UPLAND];
    }
    site_block block;
    for (size_t k = 0; k < count; k += BLOCK_SITES) {
        give_numbered(&block, &s->ground->body, MIN(BLOCK_SITES, count - k), order + k, sites,
                      inputs);
        add_program(l->land, false, order + k, found, &block, points);
        add_program(l->detail, true, order + k, found, &block, points);
    }
}
