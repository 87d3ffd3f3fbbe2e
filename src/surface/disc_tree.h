/* A tree of discs, for finding the items of a fixed set that lie near a place. Its nodes are stored
 * depth first, each with the number of the one that follows its subtree, so a search needs no
 * stack.
 */
#ifndef SURFACE_DISC_TREE_H
#define SURFACE_DISC_TREE_H

#include "surface/body.h"

typedef struct disc_node {
    disc area;
    float size;     /* the largest below it */
    uint32_t roles; /* all the bits of those below it */
    uint32_t item;  /* of a leaf */
    uint32_t next;  /* one more than its own number, for a leaf */
} disc_node;

static inline size_t disc_tree_nodes(size_t items) {
    return items ? 2 * items - 1 : 0;
}

/* `items` are leaves, whose `next` is not read. They are reordered, unless `in_order` says that
 * neighbours in the list lie together already. */
void disc_tree_build(disc_node *items, size_t count, bool in_order, disc_node *nodes);

typedef struct disc_search {
    const disc_node *nodes;
    size_t node_count;
    disc area;
    uint32_t roles;    /* an item must have one of them */
    double least_size; /* smaller ones are passed over, which sets `left_out` */
    bool left_out;
    size_t at;
} disc_search;

/* False when there are no more. */
static inline bool disc_search_next(disc_search *s, uint32_t *item) {
    while (s->at < s->node_count) {
        const disc_node *node = &s->nodes[s->at];
        bool is_near = node->roles & s->roles && discs_touch(node->area, s->area);
        if (!is_near || node->size < s->least_size) {
            s->left_out |= is_near;
            s->at = node->next;
        } else if (node->next == ++s->at) {
            *item = node->item;
            return true;
        }
    }
    return false;
}

#endif
