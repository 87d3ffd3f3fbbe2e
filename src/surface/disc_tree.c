#include "surface/disc_tree.h"

/* Below this, items are halved by their count, so that no layout makes the tree deeper. */
#define DEEPEST_SPLIT 48

static double along(vector v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/* Puts first those that lie in the lower half of the longest side, and counts them. */
static size_t split(disc_node *items, size_t count, const box *centres) {
    vector sides = subtract(centres->high, centres->low);
    int axis = sides.x >= greater(sides.y, sides.z) ? 0 : sides.y >= sides.z ? 1 : 2;
    double middle = along(box_centre(centres), axis);
    size_t lower = 0;
    for (size_t k = 0; k < count; k++) {
        if (!(along(items[k].area.centre, axis) < middle))
            continue;
        disc_node item = items[k];
        items[k] = items[lower];
        items[lower++] = item;
    }
    return lower;
}

static void build(disc_node *items, size_t count, int splits_left, disc_node *nodes, size_t at) {
    disc_node *node = &nodes[at];
    *node = items[0];
    node->next = (uint32_t)(at + disc_tree_nodes(count));
    if (count == 1)
        return;
    box centres = box_empty();
    for (size_t k = 0; k < count; k++)
        box_include(&centres, items[k].area.centre);
    node->area = (disc){box_centre(&centres), 0};
    for (const disc_node *item = items; item < items + count; item++) {
        double reach = distance(item->area.centre, node->area.centre) + item->area.radius;
        node->area.radius = greater(node->area.radius, reach);
        node->size = MAX(node->size, item->size);
        node->roles |= item->roles;
    }
    size_t first = splits_left > 0 ? split(items, count, &centres) : 0;
    if (first == 0 || first == count)
        first = count / 2;
    build(items, first, splits_left - 1, nodes, at + 1);
    build(items + first, count - first, splits_left - 1, nodes, at + 1 + disc_tree_nodes(first));
}

void disc_tree_build(disc_node *items, size_t count, bool in_order, disc_node *nodes) {
    if (count)
        build(items, count, in_order ? 0 : DEEPEST_SPLIT, nodes, 0);
}
