/* The land between main rivers. Each triangle of the mesh is filled with one of a few small
 * landscapes, which have been worn down by their own streams. Landscapes agree along an edge if
 * they give it the same kind, so there is one for each three kinds. */
#ifndef RIVERS_VALLEYS_H
#define RIVERS_VALLEYS_H

#include "rivers/mesh.h"

#define VALLEY_STEPS 96
#define VALLEY_POINTS ((VALLEY_STEPS + 1) * (VALLEY_STEPS + 2) / 2)
#define VALLEY_PATTERNS 64
#define MEAN_RISE 0.5
#define HIGHEST_RISE 1.35
#define STEEPEST_RISE 0.14 /* from one point to the next, before they are roughened */

/* Edge k runs from corner k to the next, and takes bits 2k and 2k + 1 of a pattern's number. Every
 * corner lies on a main river. */
typedef enum edge_kind {
    EDGE_RIVER,
    EDGE_RIDGE,
    EDGE_VALLEY, /* a stream runs from a pass down to its start */
    EDGE_VALLEY_BACK
} edge_kind;

/* The water at a point. */
enum { ON_LAND, ON_STREAM, ON_CORNER, ON_RIVER = ON_CORNER + 3 /* each plus its number */ };

/* The three edges of a point are those of the lower half of its square, in the same order. */
typedef struct valley_point {
    float rise;     /* above its outlet, as a share of the hills' height */
    float slope[2]; /* of that, along the pattern's sides to corners 1 and 2, for a step */
    /* The weights of those corners where its water meets a main river. Heights start from there, so
     * a stream cannot rise however they vary. */
    float outlet[2];
    float bulges[3]; /* which round each edge; four times the rise at its middle */
    float stream; /* the root of the points that it drains, less a part of the least for a stream */
    uint8_t water; /* ON_* */
    uint8_t links; /* a bit for each edge that water runs along */
} valley_point;

typedef struct valley_pattern {
    valley_point points[VALLEY_POINTS];
} valley_pattern;

/* False when out of memory. */
bool valleys_make(const trl_host *host, uint32_t number, valley_pattern *pattern);

#endif
