/* Choosing the chunks to draw.
 *
 * A node splits where its need is above 1, and its children morph from its surface to their own as
 * the need grows to MORPHED. The need depends only on the camera, so there is no hysteresis and a
 * settled cut has no history. The same walk makes a second cut, which casts the shadows. */
#include "terrain/tree.h"

#define MORPHED 1.25f
#define PREFETCH 0.8
/* Children that come a little late ease in over this many updates. */
#define LATE_UPDATES 8

typedef struct walk {
    judge sight;
    four wanted_above; /* the need at which a node's children are loaded */
    terrain *t;
    bool drawn, eases;
    unsigned ignore_frustum, ignore_horizon; /* 15 or 0 */
} walk;

static void request(const walk *w, terrain_node *parent, terrain_quad *quad, float priority) {
    priority *= w->drawn ? 1 : 1e-6f;
    if (quad)
        quad->priority = priority;
    if (quad && quad->load)
        return;
    if (!ARRAY_PUSH(w->t->host, &w->t->requests, (terrain_request){parent, quad, priority}))
        w->t->out_of_memory = true;
}

static void touch(terrain *t, terrain_quad *quad) {
    if (!quad || quad->used == t->update)
        return;
    quad->used = t->update;
    t->quads_used++;
    list_move_last(&t->recent, &quad->recent);
}

/* A walk spends more time waiting for memory than judging. */
static void fetch_ahead(const terrain_quad *quad) {
    for (size_t at = 0; at < offsetof(terrain_quad, nodes); at += 64)
        __builtin_prefetch((const char *)quad + at);
    for (int k = 0; k < 4; k++)
        __builtin_prefetch(&quad->nodes[k]);
}

static float eased(const walk *w, const terrain_quad *quad, float need) {
    uint64_t age = w->t->update - quad->admitted;
    return w->eases && age < LATE_UPDATES && need < 2
               ? MIN(need, 1 + (MORPHED - 1) * (float)age / LATE_UPDATES)
               : need;
}

static float morph_of(float need) {
    return MIN(1, (need - 1) / (MORPHED - 1));
}

/* What a quad is told by its parent. */
typedef struct descent {
    /* Its needs are at most these, so that it splits only once its own morph is over. The first is
     * 0 below the cut that is drawn. */
    float most, most_as_caster;
    float parent_error;
    /* Each node's number as a caster is the first plus its lane times the second. That is 0 for
     * nodes that are not listed, which take an ancestor's. */
    uint32_t first_caster, caster_stride;
} descent;

/* Lists a caster's children, and numbers them in `below`. */
static void add_casters(terrain *t, const terrain_node *parent, float need, descent *below) {
    uint32_t place = (uint32_t)t->casters.count;
    terrain_caster added = {parent->children,
                            parent->caster,
                            {NO_CASTER, NO_CASTER, NO_CASTER, NO_CASTER},
                            morph_of(need)};
    if (!ARRAY_PUSH(t->host, &t->casters, added)) {
        t->out_of_memory = true;
        return;
    }
    t->casters.items[parent->caster / 4].children[parent->caster % 4] = place;
    below->first_caster = 4 * place;
    below->caster_stride = 1;
}

static void visit(const walk *w, terrain_quad *quad, descent from) {
    terrain *t = w->t;
    if (quad->stale || quad->load) {
        t->missing++;
        request(w, quad->parent, quad, 1e3f);
    }
    for (int k = 0; k < 4; k++)
        __builtin_prefetch(quad->nodes[k].children);
    verdict v = judge_siblings(&w->sight, &quad->measures, from.parent_error);
    four drawn_needs = four_min(v.need, four_of(from.most));
    four needs = four_min(v.caster_need, four_of(from.most_as_caster));
    unsigned wanted = four_bits(needs > w->wanted_above) & quad->splittable;
    for (unsigned rest = four_bits(needs > 1) & wanted; rest; rest &= rest - 1)
        if (quad->nodes[__builtin_ctz(rest)].children)
            fetch_ahead(quad->nodes[__builtin_ctz(rest)].children);
    unsigned shown = (v.in_view | w->ignore_frustum) & (~v.hidden | w->ignore_horizon);
    for (uint32_t k = 0; k < 4 && w->drawn; k++) {
        terrain_node *node = &quad->nodes[k];
        node->split = false;
        node->in_view = v.in_view >> k & 1;
        node->hidden = v.hidden >> k & 1;
        node->caster = from.first_caster + k * from.caster_stride;
    }
    for (; wanted; wanted &= wanted - 1) {
        int k = __builtin_ctz(wanted);
        terrain_node *node = &quad->nodes[k];
        terrain_quad *children = node->children;
        if (!children || !children->resident) {
            t->missing += needs[k] > 1;
            request(w, node, children, needs[k]);
        } else if (needs[k] > 1) {
            float need = eased(w, children, needs[k]);
            float drawn_need = MIN(drawn_needs[k], need);
            descent below = {.most = drawn_need > 1 ? drawn_need / MORPHED : 0,
                             .most_as_caster = need / MORPHED,
                             .parent_error = quad->measures.vertical_error[k],
                             .first_caster = node->caster};
            if (from.caster_stride && v.casters >> k & 1)
                add_casters(t, node, need, &below);
            visit(w, children, below);
            if (w->drawn && drawn_need > 1) {
                node->split = true;
                node->morph = morph_of(drawn_need);
                shown = (shown & ~(1u << k)) | (unsigned)(children->shown != 0) << k;
            }
        }
        /* After its children, so that they are evicted first. */
        touch(t, children);
    }
    if (w->drawn)
        quad->shown = (uint8_t)shown;
}

/* Empties the list of casters, and with shadows starts it with the roots. False if it has none. */
static bool start_casters(terrain *t, const sight *s) {
    const terrain_caster root = {NULL, NO_CASTER, {NO_CASTER, NO_CASTER, NO_CASTER, NO_CASTER}, 1};
    t->casters.count = 0;
    if (!s->shadows)
        return false;
    t->out_of_memory |= !ARRAY_RESERVE(t->host, &t->casters, t->faces->count);
    while (!t->out_of_memory && t->casters.count < t->faces->count)
        t->casters.items[t->casters.count++] = root;
    return !t->out_of_memory;
}

void terrain_walk(terrain *t, const sight *s, bool drawn) {
    walk w = {.wanted_above = four_of(s->settle || !drawn ? 1 : PREFETCH),
              .t = t,
              .drawn = drawn,
              .eases = drawn && !s->settle,
              .ignore_frustum = s->cull == TRL_CULL_NONE ? 15 : 0,
              .ignore_horizon = s->cull != TRL_CULL_FULL ? 15 : 0};
    double lowest = INFINITY;
    for (uint32_t face = 0; face < t->faces->count; face++)
        lowest = lesser(lowest, terrain_root(t, face)->measures.low);
    judge_init(&w.sight, s, s->settle ? 1 : t->coarsening, lowest);
    bool lists_casters = drawn && start_casters(t, s);
    for (uint32_t face = 0; face < t->faces->count; face += 4) {
        descent roots = {.most = INFINITY, .most_as_caster = INFINITY};
        if (lists_casters) {
            roots.first_caster = 4 * face + 3;
            roots.caster_stride = 4;
        }
        visit(&w, &t->roots[face / 4], roots);
    }
}

static double top_in(const terrain_quad *quad, disc area) {
    double top = -INFINITY;
    for (const terrain_node *node = quad->nodes; node < quad->nodes + quad->count; node++) {
        const chunk_measures *m = &node->measures;
        if (m->high <= top || !discs_touch(m->area, area))
            continue;
        top = greater(top, node->split && m->area.radius > area.radius / 3
                               ? top_in(node->children, area)
                               : m->high);
    }
    return top;
}

double terrain_top(const terrain *t, disc area) {
    double top = -INFINITY;
    for (uint32_t k = 0; 4 * k < t->faces->count; k++)
        top = greater(top, top_in(&t->roots[k], area));
    return top;
}
