/* Choosing the chunks to draw.
 *
 * A node splits where its need is above 1, and its children morph from its surface to their own as
 * the need grows to MORPHED. The need depends only on the camera, so there is no hysteresis and a
 * settled cut has no history. The same walk makes a second cut, which casts the shadows. */
#include "terrain/tree.h"

#define MORPHED 1.25f
/* Children that come a little late ease in over this many updates. */
#define LATE_UPDATES 8
/* A settled frame loads near ground first, since that may hide the rest. Nodes wait while something
 * this many times nearer is missing, unless they are larger than this share of their range. */
#define MUCH_NEARER 3
#define LARGE_SHARE 0.1f

#define LANES_IN_TURN 0xe4u /* 0, 1, 2 and 3, as lanes_in_order gives them */

typedef struct walk {
    judge sight;
    skyline skyline;
    float nearest_missing; /* the range of the nearest node so far whose children are */
    bool loads_near_first;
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
    t->quads_of_round += quad->used < t->round_began;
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

static void visit(walk *w, terrain_quad *quad, descent from);

static void request_children(walk *w, terrain_node *node, float need, float range) {
    w->t->missing += need > 1;
    bool can_wait = w->loads_near_first && range > MUCH_NEARER * w->nearest_missing &&
                    node->measures.edge < LARGE_SHARE * range;
    if (can_wait)
        return;
    if (need > 1)
        w->nearest_missing = MIN(w->nearest_missing, MAX(range, node->measures.edge));
    request(w, node, node->children, need);
}

/* For a node whose children are wanted. Its needs have been capped. */
static void descend(walk *w, terrain_quad *quad, int k, const verdict *v, bool is_listed) {
    terrain_node *node = &quad->nodes[k];
    terrain_quad *children = node->children;
    if (!children || !children->resident) {
        request_children(w, node, v->caster_need[k], v->range[k]);
    } else if (v->caster_need[k] > 1) {
        float need = eased(w, children, v->caster_need[k]);
        float drawn_need = MIN(v->need[k], need);
        descent below = {.most = drawn_need > 1 ? drawn_need / MORPHED : 0,
                         .most_as_caster = need / MORPHED,
                         .parent_error = quad->measures.vertical_error[k],
                         .first_caster = node->caster};
        if (is_listed && v->casters >> k & 1)
            add_casters(w->t, node, need, &below);
        visit(w, children, below);
        if (w->drawn && drawn_need > 1) {
            node->split = true;
            node->morph = morph_of(drawn_need);
        }
    }
    /* After its children, so that they are evicted first. */
    touch(w->t, children);
}

/* The lanes, nearest first, in two bits each. */
static unsigned lanes_in_order(four range2) {
    unsigned order = 0;
    for (unsigned k = 0; k < 4; k++) {
        unsigned before =
            four_bits(range2 < range2[k]) | (four_bits(range2 == range2[k]) & ((1u << k) - 1));
        order |= k << 2 * __builtin_popcount(before);
    }
    return order;
}

static void visit(walk *w, terrain_quad *quad, descent from) {
    terrain *t = w->t;
    if (quad->stale || quad->load) {
        t->missing++;
        request(w, quad->parent, quad, 1e3f);
    }
    for (int k = 0; k < 4; k++)
        __builtin_prefetch(quad->nodes[k].children);
    outlines outlined;
    verdict v =
        judge_siblings(&w->sight, &w->skyline, &quad->measures, from.parent_error, &outlined);
    v.need = four_min(v.need, four_of(from.most));
    v.caster_need = four_min(v.caster_need, four_of(from.most_as_caster));
    unsigned wanted = four_bits(v.caster_need > w->wanted_above) & quad->splittable;
    for (unsigned rest = four_bits(v.caster_need > 1) & wanted; rest; rest &= rest - 1)
        if (quad->nodes[__builtin_ctz(rest)].children)
            fetch_ahead(quad->nodes[__builtin_ctz(rest)].children);
    for (uint32_t k = 0; k < 4 && w->drawn; k++) {
        terrain_node *node = &quad->nodes[k];
        node->split = false;
        node->in_view = v.in_view >> k & 1;
        node->hidden = v.hidden >> k & 1;
        node->seen = v.seen >> k & 1;
        node->caster = from.first_caster + k * from.caster_stride;
    }

    unsigned order = w->skyline.is_on ? lanes_in_order(outlined.level_range2) : LANES_IN_TURN;
    unsigned shown = (v.in_view | w->ignore_frustum) & (~v.hidden | w->ignore_horizon);
    for (int turn = 0; turn < 4; turn++, order >>= 2) {
        int k = (int)(order & 3);
        const terrain_node *node = &quad->nodes[k];
        if (wanted >> k & 1)
            descend(w, quad, k, &v, from.caster_stride != 0);
        bool is_split =
            wanted >> k & 1 && v.need[k] > 1 && node->children && node->children->resident;
        if (w->drawn && node->split)
            shown = (shown & ~(1u << k)) | (unsigned)(node->children->shown != 0) << k;
        if (w->skyline.is_on && !is_split && from.most > 0 && k < quad->count &&
            !(v.hidden >> k & 1))
            skyline_add(&w->skyline, &outlined, k, node->measures.holes);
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

static uint32_t nearest_face(terrain *t, vector site) {
    uint32_t nearest = 0;
    for (uint32_t face = 1; face < t->faces->count; face++)
        if (distance(terrain_root(t, face)->measures.area.centre, site) <
            distance(terrain_root(t, nearest)->measures.area.centre, site))
            nearest = face;
    return nearest;
}

void terrain_walk(terrain *t, const sight *s, bool drawn) {
    walk w = {.wanted_above = four_of(s->settle || !drawn ? 1 : LEAST_NEED_THAT_LOADS),
              .nearest_missing = INFINITY,
              .t = t,
              .drawn = drawn,
              .eases = drawn && !s->settle,
              .ignore_frustum = s->cull == TRL_CULL_NONE ? 15 : 0,
              .ignore_horizon = s->cull != TRL_CULL_FULL ? 15 : 0};
    double lowest = INFINITY;
    for (uint32_t face = 0; face < t->faces->count; face++)
        lowest = lesser(lowest, terrain_root(t, face)->measures.low);
    judge_init(&w.sight, s, s->settle ? 1 : t->coarsening, ldexp(1, -(int)t->caster_halvings),
               lowest);
    bool lists_casters = drawn && start_casters(t, s);
    skyline_init(&w.skyline, s, turning_margin(s));
    w.loads_near_first = w.skyline.is_on && s->settle;
    /* The face under the eye comes first. */
    uint32_t quads = divide_up(t->faces->count, 4);
    uint32_t first = nearest_face(t, s->site) / 4;
    for (uint32_t turn = 0; turn < quads; turn++) {
        uint32_t face = 4 * ((first + turn) % quads);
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
