/* Listing the leaves of a walk that are drawn, each with skirts as deep as its neighbours call for.
 */
#include "terrain/selection.h"

/* A node of the cut, or above it, as its neighbour sees it. */
typedef struct neighbour {
    const selected_node *chosen;
    float lag;     /* how far it may still be from its own surface, as it morphs */
    uint16_t edge; /* the one that is shared */
    bool coarser;
} neighbour;

static float lag_of_children(const selected_node *parent) {
    return (1 - parent->morph) * parent->node->measures.vertical_error;
}

/* The neighbour's half that touches the start or the end of the shared edge, which it runs along
 * the other way. */
static neighbour half_of(const selection *all, neighbour n, bool start) {
    if (!n.chosen || !n.chosen->children)
        return (neighbour){n.chosen, n.lag, n.edge, true};
    uint32_t child = start ? (n.edge + 1u) % 3 : n.edge;
    return (neighbour){&all->nodes.items[n.chosen->children + child], lag_of_children(n.chosen),
                       n.edge, false};
}

/* Even matching edges round differently, and need a sliver of skirt. */
static float sliver_of(const terrain_node *node) {
    return node->measures.edge * (0.08f / CHUNK_RES);
}

static float skirt_depth(const terrain_node *own, float lag, neighbour n, bool sibling) {
    float depth = sliver_of(own);
    if (!n.chosen)
        return depth;
    float error = n.chosen->node->measures.vertical_error;
    bool is_split = n.chosen->children != 0;
    depth += (float)(!sibling | is_split) * 1.5f * (lag + n.lag);
    depth += (float)is_split * 2.5f * error;
    /* Rough ground's error is a typical one, not a bound. A neighbour out of view needs no seal. */
    return depth +
           (float)(n.coarser & n.chosen->in_view) * 2 * (own->measures.vertical_error + error);
}

static void cut_children(selection *all, const selected_node *parent, const neighbour beyond[3]);

/* `siblings` has a bit for each edge that lies inside the parent. */
static inline void cut(selection *all, const selected_node *own, const selected_node *parent,
                       const neighbour around[3], unsigned siblings) {
    if (!own->shown)
        return;
    if (own->children) {
        cut_children(all, own, around);
        return;
    }
    terrain_leaf *to = &all->leaves.items[all->leaves.count++];
    to->node = own->node;
    to->parent = parent->node;
    to->morph = parent->morph;
    to->caster = own->caster;
    to->seen = own->seen;
    float lag = lag_of_children(parent);
    for (int edge = 0; edge < 3; edge++)
        to->skirts[edge] = skirt_depth(own->node, lag, around[edge], siblings >> edge & 1);
}

static void cut_children(selection *all, const selected_node *parent, const neighbour beyond[3]) {
    const selected_node *children = &all->nodes.items[parent->children];
    float lag = lag_of_children(parent);
#pragma GCC unroll 3
    for (unsigned k = 0; k < 3; k++) {
        if (!children[k].shown)
            continue;
        neighbour around[3];
        around[k] = half_of(all, beyond[k], true);
        around[(k + 1) % 3] = (neighbour){&children[3], lag, (uint16_t)((k + 2) % 3), false};
        around[(k + 2) % 3] = half_of(all, beyond[(k + 2) % 3], false);
        cut(all, &children[k], parent, around, 1u << (k + 1) % 3);
    }
    const neighbour inner[3] = {{&children[1], lag, 2, false},
                                {&children[2], lag, 0, false},
                                {&children[0], lag, 1, false}};
    cut(all, &children[3], parent, inner, 7);
}

bool selection_cut(selection *chosen, const terrain *t) {
    chosen->leaves.count = 0;
    if (!ARRAY_RESERVE(t->host, &chosen->leaves, chosen->nodes.count))
        return false;
    const selected_node *roots = chosen->nodes.items;
    for (uint32_t face = 0; face < t->faces->count; face++) {
        neighbour around[3] = {0};
        for (int edge = 0; edge < 3; edge++) {
            const uint8_t *across = t->across[face][edge];
            if (across[0] < t->faces->count)
                around[edge] = (neighbour){&roots[across[0]], 0, across[1], false};
        }
        const selected_node own_parent = {.node = roots[face].node, .morph = 1};
        cut(chosen, &roots[face], &own_parent, around, 0);
    }
    return true;
}
