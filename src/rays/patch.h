/* A patch: the ground over one square of the lattice, as a small mesh with a bound on its error.
 * Its cells are patches too, so rays go down the levels only where they run close to the ground. */
#ifndef RAYS_PATCH_H
#define RAYS_PATCH_H

#include "rays/cache.h"
#include "rays/probe.h"

#define PATCH_ROW (SQUARE_SIDE + 1)
#define PATCH_VERTICES (PATCH_ROW * PATCH_ROW)
/* Cells of 4 mm, which is enough for the steepest side of an edit. */
#define FINEST_PATCH_LEVEL (-3)

/* In its own frame, the vertex in column x and row y is at (x - 2, y - 2, heights[5 y + x]). The
 * frame is sheared to fit the ground, and its third axis is a metre straight up. */
typedef struct patch {
    vector origin;
    /* What a metre along each of the world's axes is in it. The fourth of each is the most that a
     * metre any way is along that own axis. */
    float to_own[3][4];
    float slack[3]; /* how far the ground may lie outside a cell's box, on each own axis */
    float lean[3];  /* the most that a metre straight up is along each, anywhere on it */
    float heights[PATCH_VERTICES];
    float low, high;            /* of the ground's height */
    float error;                /* metres from the mesh to the ground, at the most */
    float slope, curvature;     /* as in ground_bend; not finite if they are not known */
    uint32_t vertices_in_holes; /* a bit for each, at the finest level */
    bool has_hole, is_hole;     /* some of it may be cut away, and all of it is */
} patch;

/* It lasts as in tracer_find. NULL if the tracer has failed. */
const patch *patch_at(tracer *t, const lattice_square *square);

/* Of a ray's height above it. Over a globe that bends more than the ground does. */
static inline ground_bend patch_bend(const patch *p, const trl_body *body) {
    const double globe_curvature = 1.5; /* at the most, over the radius */
    return (ground_bend){p->slope,
                         p->curvature + (body_is_flat(body) ? 0 : globe_curvature / body->radius)};
}

/* From the patch's origin, in the world's axes. */
void patch_vertices(const patch *p, vector vertices[PATCH_VERTICES]);

/* A box that may be sheared. Its corners are at the centre, plus or minus each of `half`. */
typedef struct slanted_box {
    vector centre;
    basis half;
} slanted_box;

/* How far from the ground something can be: any way, and then straight up or down. */
typedef struct ground_margin {
    double around, upright;
} ground_margin;

/* Around all that is within a margin of the ground in `side` by `side` cells, from that one on. It
 * is for a patch whose error is finite. */
slanted_box patch_box(const patch *p, int cell, int side, ground_margin margin);

/* Where a ray is in the boxes of a patch's cells. */
typedef struct cell_crossings {
    unsigned met; /* a bit for each cell */
    double start; /* along the ray; the entries and exits count from here */
    float entries[SQUARE_CELLS], exits[SQUARE_CELLS];
    float climb; /* metres above the patch's plane for each metre along */
} cell_crossings;

/* Of the probe's ray from `near` to `far`, with the boxes grown by a margin. */
void patch_cross(const patch *p, const probe *ray, double near, double far, ground_margin margin,
                 cell_crossings *crossings);

#endif
