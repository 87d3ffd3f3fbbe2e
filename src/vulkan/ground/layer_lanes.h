/* Runs one of a chunk's programs of generator 2, for LANES samples at a time. It follows
 * layers.glsl. */
#ifndef VULKAN_GROUND_LAYER_LANES_H
#define VULKAN_GROUND_LAYER_LANES_H

#include "base/float_lanes.h"
#include "layers/step_rules.h"

typedef struct layer_lanes {
    const float *planes; /* the chunk's job, moved on by the first sample's number */
    uint32_t count;
    real folds[FOLD_POINTS]; /* the weight of each */
    field offset, up;
    real cutoff;
    real finished[INPUT_COUNT - SAMPLED_INPUTS];
    real outputs[OUTPUT_COUNT_OF_LAYERS];
} layer_lanes;

FUNCTION real plane_lanes(const float *from, uint32_t count) {
    real lanes = REAL(0.0);
    if (count == LANES)
        memcpy(&lanes, from, sizeof lanes);
    else
        memcpy(&lanes, from, count * sizeof(float));
    return lanes;
}

FUNCTION field folded_value(const job_step *j, const layer_lanes *at) {
    vec4 folds[FOLD_POINTS];
    memcpy(folds, (const char *)j + offsetof(job_step, step.x), sizeof folds);
    field sum = level_field(REAL(0.0));
    for (size_t k = 0; k < FOLD_POINTS; k++)
        sum = plus(sum, field_of(at->folds[k] * folds[k].x, at->folds[k] * folds[k].y,
                                 at->folds[k] * folds[k].z, at->folds[k] * folds[k].w));
    return sum;
}

FUNCTION field input_value(const job_step *j, const layer_lanes *at) {
    if (j->step.seed >= SAMPLED_INPUTS)
        return level_field(at->finished[j->step.seed - SAMPLED_INPUTS]);
    real value = plane_lanes(at->planes + j->cell.x, at->count);
    if (!j->cell.y)
        return level_field(value);
    return field_of(value, plane_lanes(at->planes + j->cell.y, at->count),
                    plane_lanes(at->planes + j->cell.z, at->count),
                    plane_lanes(at->planes + j->cell.w, at->count));
}

FUNCTION cell_place place_in(const job_step *j, field offset) {
    const layer_step *s = &j->step;
    real u = j->fraction.x + (offset.x * s->x.x + offset.y * s->x.y + offset.z * s->x.z);
    real v = j->fraction.y + (offset.x * s->y.x + offset.y * s->y.y + offset.z * s->y.z);
    real w = j->fraction.z + (offset.x * s->z.x + offset.y * s->z.y + offset.z * s->z.z);
    return (cell_place){word_of(whole(u)) + j->cell.x,
                        word_of(whole(v)) + j->cell.y,
                        word_of(whole(w)) + j->cell.z,
                        u - whole(u),
                        v - whole(v),
                        w - whole(w)};
}

static void run_layers(const uint32_t *job, layer_lanes *at) {
    field registers[REGISTERS];
    registers[REGISTER_ONE] = level_field(REAL(1.0));
    const job_step *steps = (const job_step *)(job + LAYER_JOB_WORDS);
    for (const job_step *j = steps; j < steps + *job; j++) {
        const layer_step *s = &j->step;
        if (s->op == OP_OUTPUT) {
            at->outputs[s->seed] = registers[s->from].value - s->origin;
            continue;
        }
        if ((s->op == OP_ADD || s->op == OP_RAMP) && !(s->flags & STEP_SLOPED)) {
            real t = (registers[s->from].value - s->origin) * s->scale;
            t = s->op == OP_RAMP ? rounded_ramp(*s, t).value : t;
            real before = s->flags & STEP_FIRST ? REAL(0.0) : registers[s->to].value;
            registers[s->to] = level_field(before + t * s->amount * registers[s->by].value);
            continue;
        }
        field sum = s->flags & STEP_FIRST ? level_field(REAL(0.0)) : registers[s->to];
        step_inputs given = {sum, registers[s->from], registers[s->by], at->offset, at->up};
        if (s->op == OP_FOLDED) {
            sum = plus(sum, folded_value(j, at));
        } else if (s->op == OP_INPUT) {
            sum = plus(sum, input_value(j, at));
        } else if (s->op >= LATTICE_OPS) {
            sum = plus(sum, plain_step(*s, given));
        } else if (lanes_above_zero(magnitude(registers[s->gate].value))) {
            cell_place p = place_in(j, plus(at->offset, registers[s->warp]));
            lattice_result r = read_lattice(*s, p, given, step_share(*s, at->cutoff));
            if (s->op == OP_CRATERS)
                registers[s->from].value += r.ejecta;
            sum = plus(sum, r.value);
        }
        registers[s->to] = sum;
    }
}

#endif
