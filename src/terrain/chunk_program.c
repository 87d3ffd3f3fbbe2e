#include "terrain/chunk_program.h"

#include "surface/relief.h"

#include <string.h>

/* A step is folded if its features are this many times as wide as a cell between probes. */
#define FOLD_RATIO (32.0 * PROBE_STEPS)
#define BED_STRIDE 0x9e3779b1u /* as in the rules' hashes of terraces and strata */

const uint8_t fold_probes[FOLD_POINTS] = {0, 14, 4, 9, 11, 2};

_Static_assert(sizeof(job_step) == JOB_STEP_WORDS * sizeof(uint32_t), "shaders count words");
_Static_assert(sizeof(job_step) - offsetof(job_step, step.x) == FOLD_POINTS * sizeof(vec4),
               "a fold fills the rest of a step");

typedef double fold_values[FOLD_POINTS][4];

static void read_probes(const chunk_program *c, uint32_t number, fold_values to) {
    for (size_t k = 0; k < FOLD_POINTS; k++) {
        const block_field *f = &c->probes->block.registers[number];
        for (size_t part = 0; part < 4; part++)
            to[k][part] = f->parts[part][fold_probes[k]];
    }
}

static job_step *emit(chunk_program *c, layer_step s) {
    s.flags &= ~STEP_FIRST;
    if (s.op != OP_OUTPUT) {
        s.flags |= c->values[s.to].is_on_device ? 0 : STEP_FIRST;
        c->values[s.to].is_on_device = true;
    }
    c->steps[c->count] = (job_step){.step = s};
    return &c->steps[c->count++];
}

/* How many of a field's parts stay on the CPU, as they are at corner 0. */
typedef enum kept_parts { KEEP_NOTHING, KEEP_VALUE, KEEP_ALL = 4 } kept_parts;

/* Gives the device the rest of a register. Returns what was kept. */
static const double *send(chunk_program *c, uint32_t number, kept_parts kept) {
    split_value *v = &c->values[number];
    if (number == REGISTER_ONE)
        return v->fold[0];
    float sent[FOLD_POINTS][4];
    bool is_needed = !v->is_on_device;
    for (size_t part = 0; part < 4; part++) {
        double stays = part < kept ? v->fold[0][part] : 0;
        for (size_t k = 0; k < FOLD_POINTS; k++) {
            sent[k][part] = (float)(v->fold[k][part] - stays);
            is_needed |= sent[k][part] != 0;
            v->fold[k][part] = stays;
        }
    }
    if (is_needed) {
        job_step *folded = emit(c, (layer_step){.op = OP_FOLDED, .to = number});
        memcpy((char *)folded + offsetof(job_step, step.x), sent, sizeof sent);
    }
    return v->fold[0];
}

static void add_constant(split_value *v, double value) {
    for (size_t k = 0; k < FOLD_POINTS; k++)
        v->fold[k][0] += value;
}

static void emit_lattice(chunk_program *c, layer_step s) {
    const spread *gate = &c->all.registers[s.gate];
    s.gate = gate->low > 0 || gate->high < 0 ? REGISTER_ONE : s.gate;
    send(c, s.gate, KEEP_NOTHING);
    send(c, s.by, KEEP_NOTHING);
    send(c, s.from, KEEP_VALUE);
    if (s.op == OP_GULLIES && !(s.flags & STEP_FIRST))
        send(c, s.to, KEEP_NOTHING);
    if (s.op == OP_CRATERS)
        c->values[s.from].is_smooth = false;
    vector site = add(c->corner, vector_of(send(c, s.warp, KEEP_ALL) + 1));
    lattice_anchor anchor = relief_anchor(&(relief_octave){.x = s.x, .y = s.y, .z = s.z}, site);
    job_step *made = emit(c, s);
    made->cell = anchor.cell;
    made->fraction = anchor.fraction;
}

/* The folded part goes straight on to the sum. */
static void emit_linear(chunk_program *c, layer_step s) {
    const split_value *from = &c->values[s.from];
    double factor = (double)s.amount * s.scale;
    for (size_t k = 0; k < FOLD_POINTS; k++)
        for (size_t part = 0; part < 4; part++)
            c->values[s.to].fold[k][part] += factor * (from->fold[k][part] - (part ? 0 : s.origin));
    s.origin = 0;
    emit(c, s);
}

static void emit_pointwise(chunk_program *c, layer_step s) {
    if (s.op == OP_ADD && spread_is_constant(&c->all.registers[s.from])) {
        s.amount *= (float)(c->all.registers[s.from].low - s.origin);
        s.origin = 0;
        s.from = s.by;
        s.by = REGISTER_ONE;
    } else if (spread_is_constant(&c->all.registers[s.by])) {
        s.amount *= (float)c->all.registers[s.by].low;
        s.by = REGISTER_ONE;
    }
    if (s.op == OP_ADD && s.by == REGISTER_ONE && c->values[s.from].is_on_device) {
        emit_linear(c, s);
        return;
    }
    send(c, s.by, KEEP_NOTHING);
    double origin = s.origin - *send(c, s.from, s.from == s.by ? KEEP_NOTHING : KEEP_VALUE);
    if (s.op == OP_TERRACES || s.op == OP_STRATA) {
        double beds = floor(-origin * s.scale);
        s.seed += (uint32_t)(int64_t)beds * BED_STRIDE;
        origin += beds / s.scale;
    }
    s.origin = (float)origin;
    emit(c, s);
}

static void emit_step(chunk_program *c, layer_step s) {
    if (reads_lattice(&s)) {
        emit_lattice(c, s);
    } else if (s.op < POINTWISE_OPS) {
        emit_pointwise(c, s);
    } else {
        send(c, s.from, KEEP_VALUE);
        if (s.op == OP_DISTANCE)
            s.x = (vec4){(float)(s.x.x - c->corner.x), (float)(s.x.y - c->corner.y),
                         (float)(s.x.z - c->corner.z), 0};
        if (s.op == OP_INPUT && s.seed < SAMPLED_INPUTS)
            add_constant(&c->values[s.to], c->probes->block.inputs[s.seed].parts[0][0]);
        emit(c, s);
    }
    c->values[s.to].is_smooth = false;
}

static void emit_output(chunk_program *c, layer_step s) {
    const spread *v = &c->all.registers[s.from];
    if (s.seed >= OUTPUT_MATERIAL && v->high <= 0)
        return;
    double kept = v->low - 1;
    if (spread_is_constant(v))
        s.from = REGISTER_ONE;
    else
        kept = *send(c, s.from, KEEP_VALUE);
    if (s.seed == OUTPUT_HEIGHT)
        c->datum = kept;
    s.origin = s.seed == OUTPUT_HEIGHT ? 0 : (float)-kept;
    /* The last pass drops the materials that this one hides. */
    s.scale = (float)(s.seed >= OUTPUT_MATERIAL && s.seed < OUTPUT_CANOPY && v->low * s.x.w >= 1);
    emit(c, s);
}

static bool is_smooth(const chunk_program *c, const layer_step *s, double features) {
    if (s->op == OP_INPUT)
        return c->smooth_inputs >> s->seed & 1;
    bool reads_smooth = c->values[s->by].is_smooth && c->values[s->warp].is_smooth &&
                        (s->op == OP_CRATERS || c->values[s->from].is_smooth) &&
                        (s->op != OP_GULLIES || c->values[s->to].is_smooth);
    return reads_smooth && features * FOLD_RATIO <= 1;
}

static void fold_change(chunk_program *c, uint32_t number, fold_values before) {
    fold_values after;
    read_probes(c, number, after);
    for (size_t k = 0; k < FOLD_POINTS; k++)
        for (size_t part = 0; part < 4; part++)
            c->values[number].fold[k][part] += after[k][part] - before[k][part];
}

static void cut_step(const layer_program *p, const layer_step *s, chunk_program *c) {
    fold_values before = {0};
    fold_values ejecta_before;
    if (s->flags & STEP_FIRST)
        c->values[s->to] = (split_value){.is_smooth = true};
    else
        read_probes(c, s->to, before);
    if (s->op == OP_CRATERS)
        read_probes(c, s->from, ejecta_before);
    bool is_left_out = step_is_idle(&c->all, s) || (reads_lattice(s) && s->size < c->least_size);
    layer_step nothing = {.op = OP_ADD, .to = s->to, .flags = s->flags & STEP_FIRST};
    double features = step_bound(p, is_left_out && !c->bounds_true_ground ? &nothing : s, c->probes,
                                 &c->all, NULL);
    if (is_left_out)
        return;
    if (spread_is_constant(&c->all.added)) {
        add_constant(&c->values[s->to], c->all.added.low);
    } else if (is_smooth(c, s, features)) {
        fold_change(c, s->to, before);
        if (s->op == OP_CRATERS)
            fold_change(c, s->from, ejecta_before);
    } else {
        emit_step(c, *s);
    }
}

static void drop_unused(chunk_program *c) {
    uint64_t live = 0;
    bool is_hidden = false;
    size_t first = c->count;
    for (size_t k = c->count; k--;) {
        const layer_step *s = &c->steps[k].step;
        bool is_material =
            s->op == OP_OUTPUT && s->seed >= OUTPUT_MATERIAL && s->seed < OUTPUT_CANOPY;
        bool is_used = s->op == OP_OUTPUT
                           ? !(is_material && is_hidden)
                           : live >> s->to & 1 || (s->op == OP_CRATERS && live >> s->from & 1);
        if (!is_used)
            continue;
        is_hidden |= is_material && s->scale != 0;
        live = s->flags & STEP_FIRST ? live & ~(UINT64_C(1) << s->to) : live | UINT64_C(1) << s->to;
        const uint32_t read[] = {s->from, s->by, s->warp, s->gate};
        for (size_t n = 0; n < COUNT_OF(read); n++)
            live |= UINT64_C(1) << read[n];
        c->steps[--first] = c->steps[k];
    }
    c->count -= first;
    memmove(c->steps, c->steps + first, c->count * sizeof *c->steps);
}

void chunk_program_cut(const layer_program *p, chunk_program *c) {
    c->count = 0;
    c->values[REGISTER_ONE] = (split_value){.is_on_device = true, .is_smooth = true};
    for (const layer_step *s = p->steps; s < p->steps + p->count; s++) {
        if (s->op != OP_OUTPUT) {
            cut_step(p, s, c);
            continue;
        }
        step_bound(p, s, c->probes, &c->all, NULL);
        emit_output(c, *s);
    }
    drop_unused(c);
}
