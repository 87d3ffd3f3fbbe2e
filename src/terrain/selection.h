/* What one camera takes of the tree of chunks. A walk writes only its own selection, so the walks
 * of many cameras can run at once. */
#ifndef TERRAIN_SELECTION_H
#define TERRAIN_SELECTION_H

#include "terrain/tree.h"

#define NO_CASTER UINT32_MAX

/* A bit for each of the cameras that a view is updated for at once. */
typedef uint64_t camera_set;
#define MOST_CAMERAS_AT_ONCE 64u
#define ALL_CAMERAS UINT64_MAX

static inline camera_set only_camera(size_t number) {
    return (camera_set)1 << number;
}

static inline size_t first_camera(camera_set cameras) {
    return (size_t)__builtin_ctzll(cameras);
}

/* A node of the cut that is drawn, or above it. */
typedef struct selected_node {
    const terrain_node *node;
    uint32_t children; /* the place of the first of its four; 0 unless it is split */
    uint32_t caster;   /* its number as a caster, or else an ancestor's */
    float morph;       /* of its children, from its own surface to theirs */
    bool in_view;
    bool seen;  /* it is probably in view, and not hidden */
    bool shown; /* it is drawn, or has a descendant that is */
} selected_node;

typedef struct terrain_leaf {
    const terrain_node *node, *parent; /* a root is its own parent */
    float morph;
    float skirts[3]; /* the depth on each edge */
    uint32_t caster; /* these two are as in selected_node */
    bool seen;
} terrain_leaf;

/* Four siblings of the cut that casts shadows, or above it. They have the numbers 4 k to 4 k + 3,
 * where k is their place in the list. It starts with one for each face, whose root is its last. */
typedef struct terrain_caster {
    const terrain_quad *quad; /* NULL for a root */
    uint32_t parent;          /* its number, or NO_CASTER */
    uint32_t children[4];     /* the places of each one's, or NO_CASTER */
    float morph;              /* from the parent's surface to their own */
} terrain_caster;

typedef struct selection {
    sight sight;
    bool is_drawn; /* otherwise it only loads */
    /* Since the frame before, if it seems to be the same camera. Otherwise 0. */
    double metres_moved, radians_turned;

    /* Of the last walk. */
    ARRAY(selected_node) nodes;    /* the roots come first, by face */
    ARRAY(terrain_caster) casters; /* none with shadows off */
    ARRAY(terrain_quad *) used;    /* children before their parents */
    ARRAY(terrain_request) requests;
    uint32_t missing;
    bool out_of_memory;

    ARRAY(terrain_leaf) leaves; /* those that the frame's culling leaves */
} selection;

/* It changes nothing in the tree. */
void selection_walk(selection *chosen, terrain *t);

/* Keeps what the walk used through this update, and asks for what it lacked. */
void selection_claim(const selection *chosen, terrain *t);

/* Lists the leaves. False when out of memory. */
bool selection_cut(selection *chosen, const terrain *t);

/* No ground in the disc is higher than this. */
double selection_top(const selection *chosen, const terrain *t, disc area);

void selection_free(selection *chosen, const trl_host *host);

#endif
