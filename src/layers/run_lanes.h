/* The body of a step_runner. The includer defines LANES and RUNNER. */
#include "base/double_lanes.h"
#include "layers/program.h"
#include "layers/step_rules.h"

#include <string.h>

FUNCTION real load_real(const double *from) {
    real lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

FUNCTION void store_real(double *to, real lanes) {
    memcpy(to, &lanes, sizeof lanes);
}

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

FUNCTION field lattice_step(const layer_step *s, site_block *block, size_t first, field so_far) {
    field site = load(&block->sites, first);
    field up = load(&block->ups, first);
    real share = step_share(*s, site.value);
    if (!any_above_zero(magnitude(READ(s->gate).value) * share))
        return level_field(REAL(0.0));
    cell_place p = place_in_lattice(s, plus(site, READ(s->warp)));
    uint style = s->flags >> STEP_STYLE_SHIFT;
    switch (s->op) {
    case OP_NOISE:
        if (s->flags & STEP_SLOPED)
            return times(out_of_lattice(*s, styled_noise(p, s->seed, style)), share * s->amount);
        return level_field(styled_noise(p, s->seed, style).value * (share * s->amount));
    case OP_WARP:
        return times(vector_noise(p, s->seed), REAL(s->amount));
    case OP_GULLIES:
        return times(gullies(*s, p, up, READ(s->from), so_far, READ(s->by).value), share);
    case OP_DUNES:
        return times(dunes(*s, p, up), share * s->amount);
    default:
        break;
    }
    crater_sum sum = craters_at(*s, p, up);
    field ejecta = level_field(sum.ejecta * share * READ(s->by).value);
    store(&block->registers[s->from], first, plus(READ(s->from), ejecta));
    return times(out_of_lattice(*s, sum.height), share * s->amount * s->size);
}

FUNCTION field any_step(const layer_step *s, site_block *block, size_t first, field so_far) {
    if (reads_lattice(s))
        return lattice_step(s, block, first, so_far);
    if (s->op < POINTWISE_OPS)
        return pointwise(*s, READ(s->from), READ(s->by));
    switch (s->op) {
    case OP_SLOPE:
        return slope_in_degrees(READ(s->from), load(&block->ups, first));
    case OP_LATITUDE:
        return latitude(s->flags >> STEP_STYLE_SHIFT, load(&block->ups, first));
    case OP_DISTANCE:
        return distance_to(*s, load(&block->sites, first));
    default:
        return load(&block->inputs[s->seed], first);
    }
}

void RUNNER(const layer_step *steps, size_t count, site_block *block) {
    for (size_t first = 0; first < block->count; first += LANES)
        for (const layer_step *s = steps; s < steps + count; s++) {
            if (s->op == OP_OUTPUT) {
                store_real(block->outputs[s->seed] + first, READ(s->from).value);
                continue;
            }
            field so_far = s->flags & STEP_FIRST ? level_field(REAL(0.0)) : READ(s->to);
            store(&block->registers[s->to], first, plus(so_far, any_step(s, block, first, so_far)));
        }
}
