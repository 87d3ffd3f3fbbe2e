/* Choosing the chunks to draw.
 *
 * A node splits where its need is above 1, and its children morph from its surface to their own as
 * the need grows to MORPHED. There is no hysteresis, so a settled cut depends on nothing but the
 * world and the frame; any other also depends on what has loaded, and when. The same walk makes a
 * second cut, which casts the shadows. */
#include "terrain/selection.h"

#define MORPHED 1.25f
/* Children that come a little late ease in over this many updates. */
#define LATE_UPDATES 8
/* A settled frame loads near ground first, since that may hide the rest. Nodes wait while something
 * this many times nearer is missing, unless they are larger than this share of their range. */
#define MUCH_NEARER 3
#define LARGE_SHARE 0.1f

#define FETCH_AHEAD 8 /* quads */

#define NOT_IN_CUT UINT32_MAX

#define LANES_IN_TURN 0xe4u /* 0, 1, 2 and 3, as lanes_in_order gives them */

typedef struct walk {
    judge sight;
    skyline skyline;
    float nearest_missing; /* the range of the nearest node so far whose children are */
    bool loads_near_first;
    four wanted_above; /* the need at which a node's children are loaded */
    const terrain *t;
    selection *chosen;
    bool drawn, eases;
    unsigned ignore_frustum, ignore_horizon; /* 15 or 0 */
} walk;

static void request(const walk *w, terrain_node *parent, terrain_quad *quad, float priority) {
    priority *= w->drawn ? 1 : 1e-6f;
    if (!ARRAY_PUSH(w->t->host, &w->chosen->requests, (terrain_request){parent, quad, priority}))
        w->chosen->out_of_memory = true;
}

/* A walk spends more time waiting for memory than judging. */
static void fetch_ahead(const terrain_quad *quad) {
    terrain_quad_prefetch(quad);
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
    uint32_t first_node; /* their place in the selection, or NOT_IN_CUT */
} descent;

/* Lists a caster's children, and numbers them in `below`. Its own number is there at first. */
static void add_casters(const walk *w, const terrain_quad *children, float need, descent *below) {
    selection *chosen = w->chosen;
    uint32_t place = (uint32_t)chosen->casters.count;
    uint32_t parent = below->first_caster;
    terrain_caster added = {
        children, parent, {NO_CASTER, NO_CASTER, NO_CASTER, NO_CASTER}, morph_of(need)};
    if (!ARRAY_PUSH(w->t->host, &chosen->casters, added)) {
        chosen->out_of_memory = true;
        return;
    }
    chosen->casters.items[parent / 4].children[parent % 4] = place;
    below->first_caster = 4 * place;
    below->caster_stride = 1;
}

/* Makes room for four siblings, and gives their place. */
static uint32_t add_nodes(const walk *w) {
    selection *chosen = w->chosen;
    size_t first = chosen->nodes.count;
    chosen->out_of_memory |= !ARRAY_RESERVE(w->t->host, &chosen->nodes, first + 4);
    if (!w->drawn || chosen->out_of_memory)
        return NOT_IN_CUT;
    chosen->nodes.count += 4;
    return (uint32_t)first;
}

/* Once its children have been visited. */
static void split(selection *chosen, uint32_t place, uint32_t children, float need) {
    selected_node *parent = &chosen->nodes.items[place];
    const selected_node *below = &chosen->nodes.items[children];
    parent->children = children;
    parent->morph = morph_of(need);
    parent->shown = below[0].shown | below[1].shown | below[2].shown | below[3].shown;
}

static void visit(walk *w, terrain_quad *quad, descent from);

static void request_children(walk *w, terrain_node *node, float need, float range) {
    w->chosen->missing += need > 1;
    bool can_wait = w->loads_near_first && range > MUCH_NEARER * w->nearest_missing &&
                    node->measures.edge < LARGE_SHARE * range;
    if (can_wait)
        return;
    if (need > 1)
        w->nearest_missing = MIN(w->nearest_missing, MAX(range, node->measures.edge));
    request(w, node, node->children, need);
}

/* For a node whose children are wanted. Its needs have been capped. */
static void descend(walk *w, terrain_quad *quad, uint32_t k, const verdict *v,
                    const descent *from) {
    terrain_node *node = &quad->nodes[k];
    terrain_quad *children = node->children;
    if (!(quad->resident_children >> k & 1)) {
        request_children(w, node, v->caster_need[k], v->range[k]);
    } else if (v->caster_need[k] > 1) {
        float need = eased(w, children, v->caster_need[k]);
        float drawn_need = MIN(v->need[k], need);
        descent below = {.most = drawn_need > 1 ? drawn_need / MORPHED : 0,
                         .most_as_caster = need / MORPHED,
                         .parent_error = quad->measures.vertical_error[k],
                         .first_caster = from->first_caster + k * from->caster_stride,
                         .first_node = drawn_need > 1 ? add_nodes(w) : NOT_IN_CUT};
        if (from->caster_stride && v->casters >> k & 1)
            add_casters(w, children, need, &below);
        visit(w, children, below);
        if (below.first_node != NOT_IN_CUT)
            split(w->chosen, from->first_node + k, below.first_node, drawn_need);
    }
    /* After its children, so that they are evicted first. */
    if (children && !ARRAY_PUSH(w->t->host, &w->chosen->used, children))
        w->chosen->out_of_memory = true;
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
    if (quad->stale || quad->load) {
        w->chosen->missing++;
        request(w, quad->parent, quad, 1e3f);
    }
    outlines outlined;
    verdict v =
        judge_siblings(&w->sight, &w->skyline, &quad->measures, from.parent_error, &outlined);
    v.need = four_min(v.need, four_of(from.most));
    v.caster_need = four_min(v.caster_need, four_of(from.most_as_caster));
    unsigned wanted = four_bits(v.caster_need > w->wanted_above) & quad->splittable;
    unsigned entered = four_bits(v.caster_need > 1) & wanted & quad->resident_children;
    for (; entered; entered &= entered - 1)
        fetch_ahead(quad->nodes[__builtin_ctz(entered)].children);
    unsigned shown = (v.in_view | w->ignore_frustum) & (~v.hidden | w->ignore_horizon);
    for (uint32_t k = 0; k < 4 && from.first_node != NOT_IN_CUT; k++)
        w->chosen->nodes.items[from.first_node + k] =
            (selected_node){.node = &quad->nodes[k],
                            .caster = from.first_caster + k * from.caster_stride,
                            .in_view = v.in_view >> k & 1,
                            .seen = v.seen >> k & 1,
                            .shown = shown >> k & 1};

    unsigned order = w->skyline.is_on ? lanes_in_order(outlined.level_range2) : LANES_IN_TURN;
    for (int turn = 0; turn < 4; turn++, order >>= 2) {
        int k = (int)(order & 3);
        if (wanted >> k & 1)
            descend(w, quad, (uint32_t)k, &v, &from);
        bool is_split = (wanted & quad->resident_children) >> k & 1 && v.need[k] > 1;
        if (w->skyline.is_on && !is_split && from.most > 0 && k < quad->count &&
            !(v.hidden >> k & 1))
            skyline_add(&w->skyline, &outlined, k, quad->holes >> k & 1);
    }
}

/* With shadows, starts the list of casters with the roots. False if it has none. */
static bool start_casters(selection *chosen, const terrain *t) {
    const terrain_caster root = {NULL, NO_CASTER, {NO_CASTER, NO_CASTER, NO_CASTER, NO_CASTER}, 1};
    if (!chosen->sight.shadows)
        return false;
    chosen->out_of_memory |= !ARRAY_RESERVE(t->host, &chosen->casters, t->faces->count);
    while (!chosen->out_of_memory && chosen->casters.count < t->faces->count)
        chosen->casters.items[chosen->casters.count++] = root;
    return !chosen->out_of_memory;
}

static uint32_t nearest_face(terrain *t, vector site) {
    uint32_t nearest = 0;
    for (uint32_t face = 1; face < t->faces->count; face++)
        if (distance(terrain_root(t, face)->measures.area.centre, site) <
            distance(terrain_root(t, nearest)->measures.area.centre, site))
            nearest = face;
    return nearest;
}

static void empty(selection *chosen) {
    chosen->nodes.count = 0;
    chosen->casters.count = 0;
    chosen->used.count = 0;
    chosen->requests.count = 0;
    chosen->missing = 0;
    chosen->out_of_memory = false;
}

void selection_walk(selection *chosen, terrain *t) {
    const sight *s = &chosen->sight;
    bool drawn = chosen->is_drawn;
    empty(chosen);
    walk w = {.wanted_above = four_of(s->settle || !drawn ? 1 : LEAST_NEED_THAT_LOADS),
              .nearest_missing = INFINITY,
              .t = t,
              .chosen = chosen,
              .drawn = drawn,
              .eases = drawn && !s->settle,
              .ignore_frustum = s->cull == TRL_CULL_NONE ? 15 : 0,
              .ignore_horizon = s->cull != TRL_CULL_FULL ? 15 : 0};
    double lowest = INFINITY;
    for (uint32_t face = 0; face < t->faces->count; face++)
        lowest = lesser(lowest, terrain_root(t, face)->measures.low);
    judge_init(&w.sight, s, s->settle ? 1 : t->coarsening, ldexp(1, -(int)t->caster_halvings),
               lowest);
    bool lists_casters = drawn && start_casters(chosen, t);
    skyline_init(&w.skyline, s, turning_margin(s));
    w.loads_near_first = w.skyline.is_on && s->settle;
    uint32_t quads = divide_up(t->faces->count, 4);
    bool lists_nodes = true;
    for (uint32_t k = 0; k < quads; k++)
        lists_nodes &= add_nodes(&w) != NOT_IN_CUT;
    /* The face under the eye comes first. */
    uint32_t first = nearest_face(t, s->site) / 4;
    for (uint32_t turn = 0; turn < quads; turn++) {
        uint32_t face = 4 * ((first + turn) % quads);
        descent roots = {.most = INFINITY,
                         .most_as_caster = INFINITY,
                         .first_node = lists_nodes ? face : NOT_IN_CUT};
        if (lists_casters) {
            roots.first_caster = 4 * face + 3;
            roots.caster_stride = 4;
        }
        visit(&w, &t->roots[face / 4], roots);
    }
}

static void touch(terrain *t, terrain_quad *quad) {
    if (quad->used == t->update)
        return;
    t->quads_of_round += quad->used < t->round_began;
    quad->used = t->update;
    t->quads_used++;
    list_move_last(&t->recent, &quad->recent);
}

/* The first camera to ask for some children gives them their priority. */
static void ask(terrain *t, const terrain_request *asked) {
    if (asked->parent && asked->parent->requested == t->update)
        return;
    if (asked->parent)
        asked->parent->requested = t->update;
    if (asked->quad)
        asked->quad->priority = asked->priority;
    if (!asked->quad || !asked->quad->load)
        t->out_of_memory |= !ARRAY_PUSH(t->host, &t->requests, *asked);
}

void selection_claim(const selection *chosen, terrain *t) {
    for (size_t k = 0; k < chosen->used.count; k++) {
        __builtin_prefetch(chosen->used.items[MIN(k + FETCH_AHEAD, chosen->used.count - 1)]);
        touch(t, chosen->used.items[k]);
    }
    for (size_t k = 0; k < chosen->requests.count; k++)
        ask(t, &chosen->requests.items[k]);
    t->missing += chosen->missing;
    t->out_of_memory |= chosen->out_of_memory;
}

static double top_in(const selection *chosen, uint32_t first, uint32_t count, disc area) {
    double top = -INFINITY;
    for (uint32_t k = first; k < first + count; k++) {
        const selected_node *own = &chosen->nodes.items[k];
        const chunk_measures *m = &own->node->measures;
        if (m->high <= top || !discs_touch(m->area, area))
            continue;
        bool looks_below = own->children && m->area.radius > area.radius / 3;
        top = greater(top, looks_below ? top_in(chosen, own->children, 4, area) : m->high);
    }
    return top;
}

double selection_top(const selection *chosen, const terrain *t, disc area) {
    double top = -INFINITY;
    for (uint32_t face = 0; face < t->faces->count; face += 4)
        top = greater(top, top_in(chosen, face, t->roots[face / 4].count, area));
    return top;
}

void selection_free(selection *chosen, const trl_host *host) {
    ARRAY_FREE(host, &chosen->nodes);
    ARRAY_FREE(host, &chosen->casters);
    ARRAY_FREE(host, &chosen->used);
    ARRAY_FREE(host, &chosen->requests);
    ARRAY_FREE(host, &chosen->leaves);
}
