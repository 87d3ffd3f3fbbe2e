/* A bounding volume hierarchy with four children a node, over triangles, instances or cells. It is
 * built by the binned surface area heuristic (Wald, 2007), and walked from near to far. */
#ifndef RAYS_BVH_H
#define RAYS_BVH_H

#include "base/four.h"
#include "base/host.h"

/* A child with this bit is an item, and the other bits are its number. */
#define BVH_ITEM 0x80000000u
#define BVH_MOST_DEPTH 48

typedef struct bvh_node {
    float sides[2][3][4]; /* low and high, by axis and child; an unused child's box is inside out */
    uint32_t children[4];
} bvh_node;

/* Its boxes are in a frame of its own, in which upright things fit them well. */
typedef struct bvh_frame {
    vector origin;
    basis axes;
} bvh_frame;

/* One block of memory, which may be copied. */
typedef struct bvh {
    bvh_frame frame;
    double extent; /* no box reaches farther from the frame's origin */
    size_t bytes;
    bvh_node nodes[]; /* the root is first */
} bvh;

typedef struct bvh_item {
    float low[3], high[3];
    uint32_t number;
} bvh_item;

static inline bvh_item bvh_item_of(box b, size_t number) {
    bvh_item item = {.number = (uint32_t)number};
    vector_store_floats(b.low, item.low);
    vector_store_floats(b.high, item.high);
    return item;
}

/* Reorders the items. NULL when out of memory; give it to host_free. */
bvh *bvh_build(const trl_host *host, const bvh_frame *frame, bvh_item *items, size_t count);

typedef struct bvh_walk {
    const bvh_node *nodes;
    /* Floats count from the ray's nearest point to the frame's origin, which is this far along. */
    double start;
    float earliest;
    unsigned backward; /* a bit for each axis on which the ray comes in by the high side */
    four entry_origin, exit_origin, per_metre; /* by axis */
    size_t waiting;
    struct bvh_waiting {
        uint32_t child;
        float entry;
    } stack[3 * BVH_MOST_DEPTH + 1];
} bvh_walk;

#define BVH_ROUNDING 2e-6f

/* Starts on the items whose boxes a ray may meet, once they have grown by `margin` on each axis.
 * All three are in the tree's frame. Distances count in lengths of `direction`. */
static inline void bvh_start(bvh_walk *w, const bvh *tree, vector origin, vector direction,
                             vector margin) {
    w->nodes = tree->nodes;
    w->start = -dot(origin, direction) / dot(direction, direction);
    w->earliest = (float)(-w->start - fabs(w->start) * BVH_ROUNDING);
    four from = four_of_vector(add_scaled(origin, direction, w->start));
    four along = four_away_from_zero(four_of_vector(direction));
    four slack = four_of_vector(margin) * (1 + BVH_ROUNDING) + (float)tree->extent * BVH_ROUNDING;
    slack = four_where(along < 0, -slack, slack);
    w->backward = four_bits(along < 0);
    w->entry_origin = from + slack;
    w->exit_origin = from - slack;
    w->per_metre = 1 / along;
    w->stack[0] = (struct bvh_waiting){0, w->earliest};
    w->waiting = 1;
}

/* A bit for each child that the ray meets before `latest`. */
static inline unsigned bvh_children_met(const bvh_walk *w, const bvh_node *node, float latest,
                                        four *entries) {
    four entry = four_of(w->earliest);
    four exit = four_of(latest);
    for (unsigned k = 0; k < 3; k++) {
        unsigned side = w->backward >> k & 1;
        four in = four_load(node->sides[side][k]) - w->entry_origin[k];
        four out = four_load(node->sides[side ^ 1][k]) - w->exit_origin[k];
        entry = four_max(entry, in * w->per_metre[k]);
        exit = four_min(exit, out * w->per_metre[k]);
    }
    *entries = entry;
    return four_bits(entry <= exit);
}

/* Gives the next item that the ray may meet between 0 and `far`, or returns false. */
static inline bool bvh_next(bvh_walk *w, double far, uint32_t *item) {
    float latest = (float)lesser(far - w->start, 1e37);
    latest += fabsf(latest) * BVH_ROUNDING;
    struct bvh_waiting *top = w->stack + w->waiting;
    while (top > w->stack) {
        struct bvh_waiting next = *--top;
        if (next.entry > latest)
            continue;
        /* Goes down by the nearest child, and leaves the others waiting. */
        unsigned met = 1;
        while (met && !(next.child & BVH_ITEM)) {
            const bvh_node *node = &w->nodes[next.child];
            four entries;
            met = bvh_children_met(w, node, latest, &entries);
            int first = __builtin_ctz(met | 8);
            next = (struct bvh_waiting){node->children[first], entries[first]};
            for (unsigned rest = met & (met - 1); rest; rest &= rest - 1) {
                int child = __builtin_ctz(rest);
                struct bvh_waiting other = {node->children[child], entries[child]};
                bool is_nearer = other.entry < next.entry;
                *top++ = is_nearer ? next : other;
                next = is_nearer ? other : next;
            }
        }
        if (met) {
            w->waiting = (size_t)(top - w->stack);
            *item = next.child & ~BVH_ITEM;
            return true;
        }
    }
    w->waiting = 0;
    return false;
}

#endif
