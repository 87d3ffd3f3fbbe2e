/* Cutting a program from a graph: only the steps that its outputs need, on registers that are used
 * again once their values are dead. */
#include "layers/graph.h"

#include <string.h>

typedef struct register_use {
    bool is_needed, needs_slope;
    size_t last_write; /* in the graph, plus 1 */
    size_t last_use;   /* in the program */
    uint32_t given;    /* 0 until it has one */
} register_use;

typedef struct slicing {
    const layer_graph *g;
    register_use *uses;
    step_array steps; /* from the last, until they are turned round */
} slicing;

static void note_needs(slicing *c, layer_step *s) {
    bool is_sloped = s->op != OP_OUTPUT && c->uses[s->to].needs_slope;
    bool reads_slope = s->op == OP_GULLIES || s->op == OP_SLOPE;
    bool passes_slope = is_sloped && !reads_lattice(s);
    s->flags |= is_sloped ? STEP_SLOPED : 0;
    c->uses[s->from].needs_slope |= reads_slope || passes_slope;
    c->uses[s->by].needs_slope |= passes_slope;
    c->uses[s->warp].needs_slope = true;
    const uint32_t all[] = {s->to, s->from, s->by, s->warp, s->gate};
    for (size_t k = 0; k < COUNT_OF(all); k++)
        c->uses[all[k]].is_needed = true;
}

/* An output comes as soon as its value is whole, and those before it have come. */
static size_t place_of_output(const slicing *c, const layer_step *outputs, size_t index) {
    size_t place = 0;
    for (size_t k = 0; k <= index; k++)
        place = MAX(place, c->uses[outputs[k].from].last_write);
    return place;
}

static bool keep(slicing *c, layer_step s) {
    note_needs(c, &s);
    return ARRAY_PUSH(c->g->host, &c->steps, s);
}

static bool keep_needed(slicing *c, const layer_step *outputs, size_t count) {
    const step_array *all = &c->g->steps;
    for (size_t k = 0; k < all->count; k++) {
        c->uses[all->items[k].to].last_write = k + 1;
        if (all->items[k].op == OP_CRATERS)
            c->uses[all->items[k].from].last_write = k + 1;
    }
    for (size_t k = all->count + 1; k--;) {
        for (; count && place_of_output(c, outputs, count - 1) == k; count--)
            if (!keep(c, outputs[count - 1]))
                return false;
        const layer_step *s = k ? &all->items[k - 1] : NULL;
        bool is_needed =
            s && (c->uses[s->to].is_needed || (s->op == OP_CRATERS && c->uses[s->from].is_needed));
        if (is_needed && !keep(c, *s))
            return false;
    }
    return true;
}

/* False if there is none free. */
static bool give_register(register_use *use, uint64_t *taken) {
    use->given = (uint32_t)__builtin_ctzll(~*taken);
    *taken |= (uint64_t)1 << use->given;
    return use->given < REGISTERS;
}

static bool give_registers(slicing *c, layer_program *p) {
    for (size_t k = 0; k < p->count; k++) {
        const layer_step *s = &p->steps[k];
        const uint32_t all[] = {s->to, s->from, s->by, s->warp, s->gate};
        for (size_t n = 0; n < COUNT_OF(all); n++)
            c->uses[all[n]].last_use = k;
    }
    uint64_t taken = 1u << REGISTER_ONE;
    for (size_t k = 0; k < p->count; k++) {
        layer_step *s = &p->steps[k];
        register_use *to = &c->uses[s->to];
        if (s->op != OP_OUTPUT && !to->given) {
            s->flags |= STEP_FIRST;
            if (!give_register(to, &taken))
                return false;
        }
        uint32_t *all[] = {&s->to, &s->from, &s->by, &s->warp, &s->gate};
        for (size_t n = 0; n < COUNT_OF(all); n++) {
            const register_use *use = &c->uses[*all[n]];
            *all[n] = use->given;
            if (use->last_use == k && use->given != REGISTER_ONE)
                taken &= ~((uint64_t)1 << use->given);
        }
    }
    return true;
}

static trl_status finish(slicing *c, layer_program **made, trl_error *error) {
    size_t count = c->steps.count;
    if (count > MOST_PROGRAM_STEPS)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "this takes %zu steps, about one for each octave and mask; the limit is %d",
                    count, MOST_PROGRAM_STEPS);
    layer_program *p = host_new(c->g->host, 1, sizeof *p + count * sizeof(layer_step));
    if (!p)
        return FAIL_MEMORY(error);
    p->body = c->g->body;
    p->lanes = c->g->lanes;
    p->count = (uint32_t)count;
    for (size_t k = 0; k < count; k++) {
        p->steps[k] = c->steps.items[count - 1 - k];
        const layer_step *s = &p->steps[k];
        if (s->op == OP_INPUT)
            p->inputs |= 1u << s->seed |
                         (s->seed == INPUT_BASE && s->flags & STEP_SLOPED ? WANTS_BASE_SLOPE : 0);
    }
    if (give_registers(c, p)) {
        *made = p;
        return TRL_OK;
    }
    host_free(c->g->host, p);
    return FAIL(error, TRL_ERROR_LIMIT,
                "more than %u values are needed at once; put layers nearer to those that name them",
                REGISTERS - 1);
}

trl_status program_make(const layer_graph *g, const layer_step *outputs, size_t count,
                        layer_program **made, trl_error *error) {
    slicing c = {g, NEW(g->host, register_use, g->register_count), {0}};
    trl_status status = c.uses && !g->is_out_of_memory && keep_needed(&c, outputs, count)
                            ? finish(&c, made, error)
                            : FAIL_MEMORY(error);
    host_free(g->host, c.uses);
    ARRAY_FREE(g->host, &c.steps);
    return status;
}
