/* The CPU's end of a device's heap. It only grows, until it is emptied. */
#ifndef LIDAR_HEAP_H
#define LIDAR_HEAP_H

#include "lidar/trace_types.h"
#include "rays/bvh.h"

#include <string.h>

#define UNITS_OF(type) (sizeof(type) / sizeof(uvec4))

typedef struct trace_heap {
    const trl_host *host;
    size_t sent;        /* units that the device has */
    ARRAY(uvec4) fresh; /* those that follow */
    bool failed;        /* for lack of memory. It sticks, and what was added since is not there */
} trace_heap;

static inline size_t heap_units(const trace_heap *heap) {
    return heap->sent + heap->fresh.count;
}

static inline uint32_t child_of(uint32_t kind, size_t place) {
    return kind << CHILD_SHIFT | (uint32_t)place;
}

static inline uint32_t bits_of_float(double value) {
    float narrow = (float)value;
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

static inline float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Gives their place. With NULL for the bytes it adds zeros. */
uint32_t heap_add(trace_heap *heap, const void *bytes, size_t size);

/* What the items of a tree become: item k is the child `first` + k `step`. */
typedef struct item_children {
    uint32_t first, step;
} item_children;

/* Gives its root, as a child. Its boxes grow by `padding`, and by what floats may lose. */
uint32_t heap_add_tree(trace_heap *heap, const bvh *tree, item_children items, float padding);

#endif
