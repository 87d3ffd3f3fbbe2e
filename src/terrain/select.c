/* Choosing the chunks to draw.
 *
 * A node splits where its need is above 1, and its children morph from its surface to their own as
 * the need grows to MORPHED. The need depends only on the camera, so there is no hysteresis and a
 * settled cut has no history. */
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

/* A node's need is at most `most`, so that it splits only once its own morph is over. */
static void visit(const walk *w, terrain_quad *quad, float most, float parent_error) {
    terrain *t = w->t;
    if (quad->stale || quad->load) {
        t->missing++;
        request(w, quad->parent, quad, 1e3f);
    }
    for (int k = 0; k < 4; k++)
        __builtin_prefetch(quad->nodes[k].children);
    verdict v = judge_siblings(&w->sight, &quad->measures, parent_error);
    four needs = four_min(v.need, four_of(most));
    unsigned wanted = four_bits(needs > w->wanted_above) & quad->splittable;
    for (unsigned rest = four_bits(needs > 1) & wanted; rest; rest &= rest - 1)
        if (quad->nodes[__builtin_ctz(rest)].children)
            fetch_ahead(quad->nodes[__builtin_ctz(rest)].children);
    unsigned shown = (v.in_view | w->ignore_frustum) & (~v.hidden | w->ignore_horizon);
    for (int k = 0; k < 4 && w->drawn; k++) {
        terrain_node *node = &quad->nodes[k];
        node->split = false, node->in_view = v.in_view >> k & 1, node->hidden = v.hidden >> k & 1;
    }
    for (; wanted; wanted &= wanted - 1) {
        int k = __builtin_ctz(wanted);
        terrain_node *node = &quad->nodes[k];
        terrain_quad *children = node->children;
        float need = needs[k];
        if (!children || !children->resident) {
            t->missing += need > 1;
            request(w, node, children, need);
        } else if (need > 1) {
            need = eased(w, children, need);
            visit(w, children, need / MORPHED, quad->measures.vertical_error[k]);
            if (w->drawn) {
                node->split = true;
                node->morph = MIN(1, (need - 1) / (MORPHED - 1));
                shown = (shown & ~(1u << k)) | (unsigned)(children->shown != 0) << k;
            }
        }
        /* After its children, so that they are evicted first. */
        touch(t, children);
    }
    if (w->drawn)
        quad->shown = (uint8_t)shown;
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
    for (uint32_t k = 0; 4 * k < t->faces->count; k++)
        visit(&w, &t->roots[k], INFINITY, 0);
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
