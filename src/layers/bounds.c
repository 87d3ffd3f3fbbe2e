#include "layers/bounds.h"

/* A step with so many of its own cells in one strays by its whole range, whatever probes show. */
#define UNPROBED_CELLS 3

void spreads_start(spreads *all, vector centre, double radius, double diameter) {
    all->centre = centre;
    all->radius = radius;
    all->diameter = diameter;
    all->cutoff = (spread){.low = NO_LAYER_CUTOFF, .high = NO_LAYER_CUTOFF};
    all->registers[REGISTER_ONE] = (spread){.low = 1, .high = 1};
}

static void run_on_probes(const layer_program *p, const spreads *all, const layer_step *s,
                          probe_set *probes) {
    /* A gate that is shut at the probes may be open between them. */
    layer_step own = *s;
    own.gate = REGISTER_ONE;
    if (step_is_idle(all, s) || (reads_lattice(s) && s->size * UNPROBED_CELLS < all->diameter))
        own = (layer_step){.op = OP_ADD, .to = s->to, .flags = s->flags};
    steps_run(p->lanes, &own, 1, &probes->block);
}

static void narrow(spread *v, const probe_set *probes, const double *values) {
    if (spread_is_constant(v) || v->is_vector)
        return;
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t k = 0; k < probes->count; k++) {
        low = lesser(low, values[k]);
        high = greater(high, values[k]);
    }
    low = clamp(low - v->stray, v->low, v->high);
    v->high = clamp(high + v->stray, low, v->high);
    v->low = low;
    *v = spread_capped(*v);
}

/* `added` is what the step added at each probe. */
static spread as_probed(const layer_step *s, step_spread guess, const probe_set *probes,
                        const block_field *added) {
    const double steep_per_crease = 4;
    probed_value seen = probes_measure(probes, added->parts[0]);
    spread v = {guess.added.low, guess.added.high,
                .steep = seen.steep + steep_per_crease * guess.hidden,
                .crease = seen.crease + guess.hidden, .is_hidden = guess.hidden > 0};
    if (s->flags & STEP_SLOPED) {
        probed_gradient gradient = probes_measure_gradient(probes, added);
        v.steep = greater(v.steep, gradient.steep);
        v.turn = gradient.turn + 2 * guess.hidden / probes->diameter;
    }
    return v;
}

static spread tighter(spread guessed, spread probed, double diameter) {
    spread v = spread_over(probed, diameter);
    if (guessed.stray < v.stray) {
        v.stray = guessed.stray;
        v.bend = guessed.bend;
        v.crease = guessed.crease;
    }
    v.change = lesser(v.change, guessed.change);
    v.steep = lesser(v.steep, guessed.steep);
    return v;
}

static void accumulate(spreads *all, const layer_step *s, spread added) {
    all->added = added;
    all->registers[s->to] =
        s->flags & STEP_FIRST ? added : spread_sum(all->registers[s->to], added);
}

static bool reads_hidden(const spreads *all, const layer_step *s) {
    return all->registers[s->warp].is_hidden || all->registers[s->by].is_hidden ||
           (!reads_lattice(s) && all->registers[s->from].is_hidden);
}

double step_bound(const layer_program *p, const layer_step *s, probe_set *probes, spreads *all,
                  spreads *finer) {
    if (s->op == OP_OUTPUT) {
        run_on_probes(p, all, s, probes);
        all->outputs[s->seed] = all->registers[s->from];
        if (finer)
            finer->outputs[s->seed] = finer->registers[s->from];
        return 0;
    }
    const block_field *after = &probes->block.registers[s->to];
    block_field before = s->flags & STEP_FIRST ? (block_field){0} : *after;
    run_on_probes(p, all, s, probes);
    step_spread guess = spread_of_step(all, s, &p->body);
    spread added = guess.added;
    spread finer_added = finer ? spread_of_step(finer, s, &p->body).added : added;
    bool is_linear = s->op == OP_INPUT || (s->op == OP_ADD && s->by == REGISTER_ONE);
    if (!is_linear && !spread_is_constant(&added)) {
        added.is_hidden = !probes->count || guess.hidden > 0 || reads_hidden(all, s);
        if (probes->count && isfinite(guess.hidden) && !added.is_vector && !reads_hidden(all, s)) {
            for (size_t part = 0; part < 4; part++)
                for (size_t k = 0; k < probes->count; k++)
                    before.parts[part][k] = after->parts[part][k] - before.parts[part][k];
            spread probed = as_probed(s, guess, probes, &before);
            added = tighter(added, probed, all->diameter);
            finer_added = finer ? tighter(finer_added, probed, finer->diameter) : added;
        }
    }
    accumulate(all, s, added);
    spread *sum = &all->registers[s->to];
    if (probes->count)
        narrow(sum, probes, after->parts[0]);
    if (finer) {
        accumulate(finer, s, finer_added);
        finer->registers[s->to].low = sum->low;
        finer->registers[s->to].high = sum->high;
        finer->registers[s->to] = spread_capped(finer->registers[s->to]);
    }
    return guess.features;
}

void program_bound(const layer_program *p, probe_set *probes, spreads *all, spreads *finer) {
    for (const layer_step *s = p->steps; s < p->steps + p->count; s++)
        step_bound(p, s, probes, all, finer);
}
