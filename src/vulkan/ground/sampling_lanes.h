/* The body of a take_samples function, for LANES samples at a time. It follows take_sample in
 * realize.comp. The includer defines TAKE_SAMPLES. */
#include "vulkan/ground/sampling.h"

#include "layers/climate.h"

#include <string.h>

#include "surface/relief_floats.h"
#include "vulkan/ground/layer_lanes.h"

typedef struct sample_lanes {
    real b, c;    /* the weights of corners 1 and 2 */
    real x, y, z; /* from corner 0's site */
    relief_place at;
} sample_lanes;

/* As site_offset in realize.comp. */
FUNCTION sample_lanes place_lanes(const sampling *s, uint32_t first) {
    sample_lanes p;
    memcpy(&p.b, s->weights[0] + first, sizeof p.b);
    memcpy(&p.c, s->weights[1] + first, sizeof p.c);
    p.x = p.b * s->edge_1.x + p.c * s->edge_2.x;
    p.y = p.b * s->edge_1.y + p.c * s->edge_2.y;
    p.z = p.b * s->edge_1.z + p.c * s->edge_2.z;
    vec3 n = s->normal;
    p.at = (relief_place){.up_x = REAL(n.x), .up_y = REAL(n.y), .up_z = REAL(n.z)};
    if (s->radius > 0) {
        real q = (p.x * n.x + p.y * n.y + p.z * n.z) * 2.0 + (p.x * p.x + p.y * p.y + p.z * p.z);
        real size = root(1.0 + q);
        real drop = q / (1.0 + size);
        real turn_x = (p.x - drop * n.x) / size;
        real turn_y = (p.y - drop * n.y) / size;
        real turn_z = (p.z - drop * n.z) / size;
        p.at.up_x += turn_x;
        p.at.up_y += turn_y;
        p.at.up_z += turn_z;
        p.x = turn_x * s->radius;
        p.y = turn_y * s->radius;
        p.z = turn_z * s->radius;
    }
    p.at.x = p.x + s->job->site.x;
    p.at.y = p.y + s->job->site.y;
    return p;
}

FUNCTION void find_fold_weights(real b, real c, real weights[FOLD_POINTS]) {
    const real corners[3] = {1.0 - b - c, b, c};
    for (int k = 0; k < 3; k++) {
        weights[k] = corners[k] * (2.0 * corners[k] - 1.0);
        weights[3 + k] = 4.0 * corners[k] * corners[(k + 1) % 3];
    }
}

FUNCTION void start_layers(const sampling *s, const sample_lanes *p, uint32_t first, uint32_t count,
                           layer_lanes *at) {
    at->planes = (const float *)s->job + first;
    at->count = count;
    find_fold_weights(p->b, p->c, at->folds);
    at->offset = field_of(REAL(0.0), p->x, p->y, p->z);
    at->up = field_of(REAL(0.0), p->at.up_x, p->at.up_y, p->at.up_z);
    at->cutoff = p->at.cutoff;
}

/* As in relief.glsl. */
FUNCTION relief_state unfold(const vec4 *fold, real b, real c) {
    real weights[FOLD_POINTS];
    find_fold_weights(b, c, weights);
    relief_state s = {0};
#pragma GCC unroll 6
    for (size_t k = 0; k < FOLD_POINTS; k++) {
        s.height += weights[k] * fold[2 * k].x;
        s.slope_x += weights[k] * fold[2 * k].y;
        s.slope_y += weights[k] * fold[2 * k].z;
        s.slope_z += weights[k] * fold[2 * k].w;
        s.rugged += weights[k] * fold[2 * k + 1].x;
        s.moisture += weights[k] * fold[2 * k + 1].y;
        s.crest += weights[k] * fold[2 * k + 1].z;
        s.room += weights[k] * fold[2 * k + 1].w;
    }
    return s;
}

/* `offset` is that of a relief_job in the chunk's. */
static relief_state run_relief(const sampling *chunk, uint32_t offset, const relief_octave *table,
                               sample_lanes *p) {
    const relief_job *job = (const relief_job *)((const uint32_t *)chunk->job + offset);
    const lattice_anchor *anchor = (const lattice_anchor *)(job + 1);
    relief_state s = unfold(job->fold, p->b, p->c);
    p->at.datum = REAL(job->datum);
    for (const relief_octave *o = table + job->first; o < table + job->last; o++, anchor++)
        s = add_octave(s, o, point_in(anchor, o, p->x, p->y, p->z), p->at);
    return s;
}

/* Its moisture is what it adds to that of plain ground. */
FUNCTION relief_state run_either(const sampling *s, bool is_detail, uint32_t first, uint32_t count,
                                 sample_lanes *p) {
    uint32_t offset = is_detail ? s->job->detail : s->job->land;
    if (!s->has_layers) {
        relief_state state = run_relief(s, offset, is_detail ? s->detail : s->land, p);
        state.moisture -= is_detail ? 0 : (float)PLAIN_MOISTURE;
        return state;
    }
    layer_lanes at;
    start_layers(s, p, first, count, &at);
    run_layers((const uint32_t *)s->job + offset, &at);
    return (relief_state){.height = at.outputs[OUTPUT_HEIGHT],
                          .moisture = at.outputs[OUTPUT_MOISTURE],
                          .crest = at.outputs[OUTPUT_CREST]};
}

/* Every `stride`th float from `from`, or else `otherwise`. */
FUNCTION real given_lanes(const float *from, size_t stride, uint32_t count, float otherwise) {
    real values = REAL(otherwise);
    for (uint32_t lane = 0; from && lane < count; lane++)
        values[lane] = from[lane * stride];
    return values;
}

FUNCTION word trait_steps(real x) {
    real share = lower(upper(x * (1.0 / TRAIT_RANGE), REAL(-1.0)), REAL(1.0));
    return word_of(whole(share * (float)INT16_MAX + 0.5)) & UINT16_MAX;
}

FUNCTION void take_lanes(const sampling *s, uint32_t first, uint32_t count) {
    const chunk_job *job = s->job;
    const float *heights = job->heights ? (const float *)job + job->heights + first : NULL;
    const float *weights =
        job->weights ? (const float *)job + job->weights + 3 * (size_t)first : NULL;
    sample_lanes p = place_lanes(s, first);
    real height = given_lanes(heights, 1, count, job->common_values.x);
    real moisture = REAL((float)PLAIN_MOISTURE);
    real crest = REAL(0.0);
    if (job->land) {
        real share = given_lanes(weights, 3, count, job->common_values.y);
        p.at.cutoff = REAL((float)NO_CUTOFF);
        relief_state land = run_either(s, false, first, count, &p);
        height += share * land.height;
        moisture += share * land.moisture;
        crest += share * land.crest;
    }
    if (job->detail) {
        real share = given_lanes(weights ? weights + 1 : NULL, 3, count, job->common_values.z);
        p.at.cutoff = given_lanes(weights ? weights + 2 : NULL, 3, count, job->common_values.w);
        relief_state detail = run_either(s, true, first, count, &p);
        height += share * detail.height;
        moisture += share * detail.moisture;
        crest += share * detail.crest;
    }
    word traits = trait_steps(moisture) | trait_steps(crest) << 16;
    memcpy(s->heights + first, &height, count * sizeof(float));
    memcpy(s->traits + first, &traits, count * sizeof(uint32_t));
}

FUNCTION real trait_of(word steps) {
    return real_of(steps & ~(uint32_t)UINT16_MAX) * (float)(TRAIT_RANGE / 0x7fff0000);
}

/* As run_rules in realize.comp. */
static void rule_lanes(const sampling *s, uint32_t first, uint32_t count) {
    const chunk_job *job = s->job;
    sample_lanes p = place_lanes(s, first);
    const float *cutoffs =
        job->weights ? (const float *)job + job->weights + 3 * (size_t)first + 2 : NULL;
    p.at.cutoff = given_lanes(cutoffs, 3, count, job->common_values.w);
    layer_lanes at;
    start_layers(s, &p, first, count, &at);
    word traits = {0};
    memcpy(&traits, s->traits + first, count * sizeof(uint32_t));
    real *finished = at.finished;
    finished[INPUT_HEIGHT - SAMPLED_INPUTS] = plane_lanes(s->heights + first, count) + job->site.w;
    finished[INPUT_SLOPE - SAMPLED_INPUTS] = plane_lanes(s->slopes + first, count);
    finished[INPUT_MOISTURE - SAMPLED_INPUTS] = trait_of(traits << 16);
    finished[INPUT_CREST - SAMPLED_INPUTS] = trait_of(traits);
    run_layers((const uint32_t *)job + job->rules, &at);

    typedef uint8_t bytes __attribute__((vector_size(LANES)));
    const uint32_t *rules = s->sampled_job + job->rules;
    const job_step *outputs = (const job_step *)(rules + LAYER_JOB_WORDS);
    for (const job_step *j = outputs; j < outputs + *rules; j++) {
        word steps = word_of(saturated(at.outputs[j->step.seed]) * (float)UINT8_MAX + 0.5);
        bytes packed = __builtin_convertvector(steps, bytes);
        /* Planes are whole multiples of the widest lanes. */
        memcpy((uint8_t *)(s->sampled_job + j->cell.x) + first, &packed, sizeof packed);
    }
}

void TAKE_SAMPLES(const sampling *s, sampling_pass pass) {
    uint32_t first = 0;
    if (pass == SAMPLE_RULES) {
        for (; first < s->count; first += LANES)
            rule_lanes(s, first, MIN(LANES, s->count - first));
        return;
    }
    for (; first + LANES < s->count; first += LANES)
        take_lanes(s, first, LANES);
    take_lanes(s, first, s->count - first);
}
