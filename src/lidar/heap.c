#include "lidar/heap.h"

_Static_assert(sizeof(gpu_trace_node) == sizeof(bvh_node), "a node is copied as it is");

uint32_t heap_add(trace_heap *heap, const void *bytes, size_t size) {
    size_t place = heap_units(heap);
    size_t units = align_16(size) / sizeof(uvec4);
    heap->failed |= !ARRAY_RESERVE(heap->host, &heap->fresh, heap->fresh.count + units);
    if (heap->failed || !size)
        return (uint32_t)place;
    uvec4 *to = heap->fresh.items + heap->fresh.count;
    if (bytes)
        memcpy(to, bytes, size);
    else
        memset(to, 0, units * sizeof *to);
    heap->fresh.count += units;
    return (uint32_t)place;
}

static void pad_boxes(bvh_node *node, float padding) {
    for (int axis = 0; axis < 3; axis++) {
        four low = four_load(node->sides[0][axis]);
        four high = four_load(node->sides[1][axis]);
        four growth = padding + BVH_ROUNDING * four_max(four_abs(low), four_abs(high));
        growth = four_where(low <= high, growth, four_of(0));
        low -= growth;
        high += growth;
        memcpy(node->sides[0][axis], &low, sizeof low);
        memcpy(node->sides[1][axis], &high, sizeof high);
    }
}

uint32_t heap_add_tree(trace_heap *heap, const bvh *tree, item_children items, float padding) {
    size_t first = heap_units(heap);
    for (size_t k = 0; k < (tree->bytes - sizeof *tree) / sizeof(bvh_node); k++) {
        bvh_node node = tree->nodes[k];
        pad_boxes(&node, padding);
        for (uint32_t *child = node.children; child < node.children + 4; child++) {
            if (*child & BVH_ITEM)
                *child = items.first + (*child & ~BVH_ITEM) * items.step;
            else if (*child)
                *child = child_of(CHILD_NODE, first + *child * UNITS_OF(bvh_node));
            else
                *child = CHILD_EMPTY;
        }
        heap_add(heap, &node, sizeof node);
    }
    return child_of(CHILD_NODE, first);
}
