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
    const bvh *tree;
    /* Floats count from the ray's nearest point to the frame's origin, which is this far along. */
    double start;
    float earliest;
    unsigned entry_side[3]; /* 0 if the ray comes in by the low side, and else 1 */
    four entry_origin[3], exit_origin[3], per_metre[3];
    size_t waiting;
    struct bvh_waiting {
        uint32_t child;
        float entry;
    } stack[3 * BVH_MOST_DEPTH + 1];
} bvh_walk;

/* Starts on the items whose boxes a ray may meet, once they have grown by `margin` on each of the
 * frame's axes. Distances count in lengths of `direction`. */
static inline void bvh_start(bvh_walk *w, const bvh *tree, vector origin, vector direction,
                             vector margin) {
    const double rounding = 2e-6;
    const double least_slope = 1e-20;
    origin = subtract(origin, tree->frame.origin);
    w->tree = tree;
    w->start = -dot(origin, direction) / dot(direction, direction);
    w->earliest = (float)(-w->start - fabs(w->start) * rounding);
    double from[3], along[3], grown[3];
    vector_store(into_basis(&tree->frame.axes, add_scaled(origin, direction, w->start)), from);
    vector_store(into_basis(&tree->frame.axes, direction), along);
    vector_store(margin, grown);
    for (int k = 0; k < 3; k++) {
        double slack = grown[k] * (1 + rounding) + tree->extent * rounding;
        slack = copysign(slack, along[k]);
        w->entry_side[k] = signbit(along[k]) ? 1 : 0;
        w->entry_origin[k] = four_of(from[k] + slack);
        w->exit_origin[k] = four_of(from[k] - slack);
        w->per_metre[k] = four_of(1 / copysign(greater(fabs(along[k]), least_slope), along[k]));
    }
    w->stack[0] = (struct bvh_waiting){0, w->earliest};
    w->waiting = 1;
}

/* Gives the next item that the ray may meet between 0 and `far`, or returns false. */
static inline bool bvh_next(bvh_walk *w, double far, uint32_t *item) {
    double left = lesser(far - w->start, 1e37);
    float latest = (float)(left + fabs(left) * 2e-6);
    size_t waiting = w->waiting;
    while (waiting) {
        struct bvh_waiting next = w->stack[--waiting];
        if (next.entry > latest)
            continue;
        if (next.child & BVH_ITEM) {
            w->waiting = waiting;
            *item = next.child & ~BVH_ITEM;
            return true;
        }
        const bvh_node *node = &w->tree->nodes[next.child];
        four entry = four_of(w->earliest);
        four exit = four_of(latest);
        for (int k = 0; k < 3; k++) {
            four in = four_load(node->sides[w->entry_side[k]][k]) - w->entry_origin[k];
            four out = four_load(node->sides[1 - w->entry_side[k]][k]) - w->exit_origin[k];
            entry = four_max(entry, in * w->per_metre[k]);
            exit = four_min(exit, out * w->per_metre[k]);
        }
        /* The nearest ends up on top. */
        size_t first = waiting;
        for (unsigned met = four_bits(entry <= exit); met; met &= met - 1) {
            int child = __builtin_ctz(met);
            size_t to = waiting++;
            for (; to > first && w->stack[to - 1].entry < entry[child]; to--)
                w->stack[to] = w->stack[to - 1];
            w->stack[to] = (struct bvh_waiting){node->children[child], entry[child]};
        }
    }
    w->waiting = 0;
    return false;
}

#endif
