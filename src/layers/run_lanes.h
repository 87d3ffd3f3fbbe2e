/* The body of a step_runner. The includer defines LANES and RUNNER. */
#include "base/double_lanes.h"
#include "layers/program.h"
#include "layers/step_rules.h"

FUNCTION field load(const block_field *f, size_t first) {
    return field_of(load_real(f->parts[0] + first), load_real(f->parts[1] + first),
                    load_real(f->parts[2] + first), load_real(f->parts[3] + first));
}

FUNCTION void store(block_field *to, size_t first, field f) {
    store_real(to->parts[0] + first, f.value);
    store_real(to->parts[1] + first, f.x);
    store_real(to->parts[2] + first, f.y);
    store_real(to->parts[3] + first, f.z);
}

#define READ(number) load(&block->registers[number], first)

FUNCTION cell_place place_in_lattice(const layer_step *s, field site) {
    real u = site.x * s->x.x + site.y * s->x.y + site.z * s->x.z;
    real v = site.x * s->y.x + site.y * s->y.y + site.z * s->y.z;
    real w = site.x * s->z.x + site.y * s->z.y + site.z * s->z.z;
    return (cell_place){word_of(whole(u)), word_of(whole(v)), word_of(whole(w)),
                        u - whole(u),      v - whole(v),      w - whole(w)};
}

FUNCTION field any_step(const layer_step *s, site_block *block, size_t first, field so_far) {
    if (s->op == OP_INPUT)
        return s->seed == INPUT_BASE
                   ? load(&block->inputs[INPUT_BASE], first)
                   : level_field(load_real(block->inputs[s->seed].parts[0] + first));
    step_inputs given = {so_far, READ(s->from), READ(s->by), load(&block->sites, first),
                         load(&block->ups, first)};
    if (!reads_lattice(s))
        return plain_step(*s, given);
    real share = step_share(*s, given.site.value);
    if (!lanes_above_zero(magnitude(READ(s->gate).value) * share))
        return level_field(REAL(0.0));
    lattice_result r =
        read_lattice(*s, place_in_lattice(s, plus(given.site, READ(s->warp))), given, share);
    if (s->op == OP_CRATERS)
        store_real(block->registers[s->from].parts[0] + first, given.from.value + r.ejecta);
    return r.value;
}

/* Each call is compiled for its own kind of step. */
FUNCTION void run_as(layer_step s, uint32_t op, uint32_t flags, site_block *block) {
    bool is_first = s.flags & STEP_FIRST;
    s.op = op;
    s.flags = flags | (s.flags & STEP_FADES);
    for (size_t first = 0; first < block->count; first += LANES) {
        field so_far = is_first ? level_field(REAL(0.0)) : READ(s.to);
        field sum = plus(so_far, any_step(&s, block, first, so_far));
        bool is_sloped = flags & STEP_SLOPED || op == OP_GULLIES;
        store(&block->registers[s.to], first, is_sloped ? sum : level_field(sum.value));
    }
}

#define KIND(op, flags) ((op) << 8 | (flags))
#define RUN_IF(op, flags)                                                                          \
    case KIND(op, flags):                                                                          \
        run_as(*s, op, flags, block);                                                              \
        break

void RUNNER(const layer_step *steps, size_t count, site_block *block) {
    for (const layer_step *s = steps; s < steps + count; s++) {
        uint32_t flags = s->flags & ~(STEP_FIRST | STEP_FADES);
        switch (KIND(s->op, flags)) {
        case KIND(OP_OUTPUT, 0):
            for (size_t first = 0; first < block->count; first += LANES)
                store_real(block->outputs[s->seed] + first, READ(s->from).value);
            break;
            RUN_IF(OP_NOISE, 0);
            RUN_IF(OP_NOISE, STEP_SLOPED);
            RUN_IF(OP_CRATERS, 0);
            RUN_IF(OP_ADD, 0);
            RUN_IF(OP_ADD, STEP_SLOPED);
            RUN_IF(OP_RAMP, 0);
            RUN_IF(OP_RAMP, STEP_SLOPED);
        default:
            run_as(*s, s->op, flags, block);
        }
    }
}
