/* Listing the leaves of a walk that are drawn, each with skirts as deep as its neighbours call for.
 */
#include "terrain/tree.h"

/* A node of the cut, or above it, as its neighbour sees it. */
typedef struct neighbour {
    const terrain_node *node;
    float lag;     /* how far it may still be from its own surface, as it morphs */
    uint16_t edge; /* the one that is shared */
    bool coarser;
} neighbour;

static float lag_of_children(const terrain_node *parent) {
    return (1 - parent->morph) * parent->measures.vertical_error;
}

/* The neighbour's half that touches the start or the end of the shared edge, which it runs along
 * the other way. */
static neighbour half_of(neighbour n, bool start) {
    if (!n.node || !n.node->split)
        return (neighbour){n.node, n.lag, n.edge, true};
    return (neighbour){&n.node->children->nodes[start ? (n.edge + 1) % 3 : n.edge],
                       lag_of_children(n.node), n.edge, false};
}

/* Even matching edges round differently, and need a sliver of skirt. */
static float sliver_of(const terrain_node *node) {
    return node->measures.edge * (0.08f / CHUNK_RES);
}

static float skirt_depth(const terrain_node *own, float lag, neighbour n, bool sibling) {
    float depth = sliver_of(own);
    if (!n.node)
        return depth;
    float error = n.node->measures.vertical_error;
    depth += (float)(!sibling | n.node->split) * 1.5f * (lag + n.lag);
    depth += (float)n.node->split * 2.5f * error;
    /* Rough ground's error is a typical one, not a bound. A neighbour out of view needs no seal. */
    return depth +
           (float)(n.coarser & n.node->in_view) * 2 * (own->measures.vertical_error + error);
}

static void cut_children(terrain *t, const terrain_node *parent, const neighbour beyond[3]);

/* `siblings` has a bit for each edge that lies inside the parent. */
static inline void cut(terrain *t, terrain_leaf leaf, float lag, const neighbour around[3],
                       unsigned siblings) {
    if (leaf.node->split) {
        cut_children(t, leaf.node, around);
        return;
    }
    terrain_leaf *to = &t->leaves.items[t->leaves.count++];
    to->node = leaf.node, to->parent = leaf.parent, to->morph = leaf.morph;
    for (int edge = 0; edge < 3; edge++)
        to->skirts[edge] = skirt_depth(leaf.node, lag, around[edge], siblings >> edge & 1);
}

static void cut_children(terrain *t, const terrain_node *parent, const neighbour beyond[3]) {
    const terrain_node *children = parent->children->nodes;
    unsigned shown = parent->children->shown;
    float lag = lag_of_children(parent);
#pragma GCC unroll 3
    for (unsigned k = 0; k < 3; k++) {
        if (!(shown >> k & 1))
            continue;
        neighbour around[3];
        around[k] = half_of(beyond[k], true);
        around[(k + 1) % 3] = (neighbour){&children[3], lag, (uint16_t)((k + 2) % 3), false};
        around[(k + 2) % 3] = half_of(beyond[(k + 2) % 3], false);
        cut(t, (terrain_leaf){&children[k], parent, parent->morph, {0}}, lag, around,
            1u << (k + 1) % 3);
    }
    if (shown >> 3 & 1)
        cut(t, (terrain_leaf){&children[3], parent, parent->morph, {0}}, lag,
            (neighbour[3]){{&children[1], lag, 2, false},
                           {&children[2], lag, 0, false},
                           {&children[0], lag, 1, false}},
            7);
}

bool terrain_cut(terrain *t) {
    t->leaves.count = 0;
    if (!ARRAY_RESERVE(t->host, &t->leaves, 4 * (size_t)t->quads_used))
        return false;
    for (uint32_t face = 0; face < t->faces->count; face++) {
        const terrain_node *root = terrain_root(t, face);
        neighbour around[3] = {0};
        for (int edge = 0; edge < 3; edge++) {
            const uint8_t *across = t->across[face][edge];
            if (across[0] < t->faces->count)
                around[edge] = (neighbour){terrain_root(t, across[0]), 0, across[1], false};
        }
        if (t->roots[face / 4].shown >> face % 4 & 1)
            cut(t, (terrain_leaf){root, root, 1, {0}}, 0, around, 0);
    }
    return true;
}
