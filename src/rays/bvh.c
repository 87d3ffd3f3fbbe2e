#include "rays/bvh.h"

#define BINS 12
/* Below this depth items are simply halved, which bounds the depth whatever their boxes are. */
#define MOST_JUDGED_DEPTH (BVH_MOST_DEPTH - 18)

/* The fourth lane means nothing. */
typedef struct bounds {
    four low, high;
} bounds;

static bounds no_bounds(void) {
    return (bounds){four_of(INFINITY), four_of(-INFINITY)};
}

static bounds bounds_of(const bvh_item *item) {
    return (bounds){{item->low[0], item->low[1], item->low[2], 0},
                    {item->high[0], item->high[1], item->high[2], 0}};
}

static bounds joined(bounds a, bounds b) {
    return (bounds){four_min(a.low, b.low), four_max(a.high, b.high)};
}

static double half_area(bounds b) {
    four size = four_max(b.high - b.low, four_of(0));
    return (double)size[0] * size[1] + (double)size[1] * size[2] + (double)size[2] * size[0];
}

typedef struct group {
    bvh_item *items;
    size_t count;
    bounds around;
} group;

static group group_of(bvh_item *items, size_t count) {
    group g = {items, count, no_bounds()};
    for (size_t k = 0; k < count; k++)
        g.around = joined(g.around, bounds_of(&items[k]));
    return g;
}

/* Bins along the axis on which the items' centres spread the most. */
typedef struct binning {
    int axis;
    double first, per_metre;
} binning;

static binning binning_of(const group *g) {
    bounds centres = no_bounds();
    for (size_t k = 0; k < g->count; k++) {
        bounds b = bounds_of(&g->items[k]);
        centres = joined(centres, (bounds){b.low + b.high, b.low + b.high});
    }
    four spread = centres.high - centres.low;
    int axis = spread[0] > spread[1] ? 0 : 1;
    axis = spread[2] > spread[axis] ? 2 : axis;
    return (binning){axis, centres.low[axis], spread[axis] > 0 ? BINS / (double)spread[axis] : 0};
}

static int bin_of(const binning *bins, const bvh_item *item) {
    float centre = item->low[bins->axis] + item->high[bins->axis];
    return (int)clamp((centre - bins->first) * bins->per_metre, 0, BINS - 1);
}

/* The first bin of the far side, or 0 if the items cannot be told apart. */
static int cheapest_cut(const group *g, const binning *bins) {
    bounds around[BINS];
    size_t counts[BINS] = {0};
    for (int k = 0; k < BINS; k++)
        around[k] = no_bounds();
    for (size_t k = 0; k < g->count; k++) {
        int bin = bin_of(bins, &g->items[k]);
        around[bin] = joined(around[bin], bounds_of(&g->items[k]));
        counts[bin]++;
    }
    double far_areas[BINS];
    bounds side = no_bounds();
    for (int k = BINS - 1; k > 0; k--) {
        side = joined(side, around[k]);
        far_areas[k] = half_area(side);
    }
    int cut = 0;
    double cheapest = INFINITY;
    size_t near = 0;
    side = no_bounds();
    for (int k = 1; k < BINS; k++) {
        side = joined(side, around[k - 1]);
        near += counts[k - 1];
        double cost = half_area(side) * (double)near + far_areas[k] * (double)(g->count - near);
        if (near > 0 && near < g->count && cost < cheapest) {
            cheapest = cost;
            cut = k;
        }
    }
    return cut;
}

/* Moves the near side's items to the front, and says how many they are. */
static size_t partition(const group *g) {
    binning bins = binning_of(g);
    int cut = cheapest_cut(g, &bins);
    if (!cut)
        return g->count / 2;
    size_t near = 0;
    for (size_t k = 0; k < g->count; k++) {
        bvh_item item = g->items[k];
        if (bin_of(&bins, &item) >= cut)
            continue;
        g->items[k] = g->items[near];
        g->items[near++] = item;
    }
    return near;
}

/* Cuts the first of `parts` into up to four, and says how many. */
static size_t cut_in_four(group parts[4], bool by_area) {
    if (parts->count <= 4) {
        group whole = parts[0];
        for (size_t k = 0; k < whole.count; k++)
            parts[k] = group_of(whole.items + k, 1);
        return whole.count;
    }
    for (size_t count = 1; count < 4; count++) {
        group *largest = parts;
        for (group *part = parts + 1; part < parts + count; part++)
            largest = part->count > largest->count ? part : largest;
        size_t near = by_area ? partition(largest) : largest->count / 2;
        parts[count] = group_of(largest->items + near, largest->count - near);
        *largest = group_of(largest->items, near);
    }
    return 4;
}

static uint32_t add_node(bvh *tree, uint32_t *node_count, group g, int depth) {
    uint32_t number = (*node_count)++;
    bvh_node *node = &tree->nodes[number];
    group parts[4] = {g};
    size_t count = cut_in_four(parts, depth < MOST_JUDGED_DEPTH);
    for (size_t k = 0; k < 4; k++) {
        bounds around = k < count ? parts[k].around : no_bounds();
        for (int axis = 0; axis < 3; axis++) {
            node->sides[0][axis][k] = around.low[axis];
            node->sides[1][axis][k] = around.high[axis];
        }
        node->children[k] = 0;
        if (k < count && parts[k].count == 1)
            node->children[k] = BVH_ITEM | parts[k].items->number;
        else if (k < count)
            node->children[k] = add_node(tree, node_count, parts[k], depth + 1);
    }
    return number;
}

bvh *bvh_build(const trl_host *host, const bvh_frame *frame, bvh_item *items, size_t count) {
    /* A node has four children, or else two or more items and nothing else. */
    size_t most_nodes = count / 2 + count / 6 + 2;
    bvh *tree = host_resize(host, NULL, 1, sizeof(bvh) + most_nodes * sizeof(bvh_node));
    if (!tree)
        return NULL;
    group all = group_of(items, count);
    four reach = four_max(four_abs(all.around.low), four_abs(all.around.high));
    uint32_t node_count = 0;
    add_node(tree, &node_count, all, 0);
    tree->frame = *frame;
    tree->extent = count ? length((vector){reach[0], reach[1], reach[2]}) : 0;
    tree->bytes = sizeof(bvh) + node_count * sizeof(bvh_node);
    bvh *shrunk = host_resize(host, tree, 1, tree->bytes);
    return shrunk ? shrunk : tree;
}
