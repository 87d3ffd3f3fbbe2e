/* The faces that a body's quadtrees grow from, and points on them. */
#ifndef TERRAIN_FACES_H
#define TERRAIN_FACES_H

#include "surface/body.h"

#include <terrella/chunk.h>

#include <string.h>

/* Flat ground is drawn as a hexagon of six faces. A world's own lies around its centre, and has
 * edges of this many metres. */
#define FLAT_FACES 6
#define FLAT_EDGE 0x1p23
/* Its rows of triangles are this share of an edge high: nearly equilateral, and exact in float. */
#define FLAT_ROW 0.875

typedef struct face_set {
    trl_body body;
    uint32_t count;
    double edge; /* a typical one's length */
    trl_face_frame frames[TRL_GLOBE_FACES];
} face_set;

void faces_init(face_set *faces, const trl_body *body, const double centre[2]);

/* The faces to draw from `eye`, given the world's own. On flat ground they move in large steps to
 * stay around it, and grow with `range`, the distance that it sees the ground from. Their chunks
 * line up with the world's, and depend on nothing that came before.
 */
face_set faces_for_view(const face_set *own, vector eye, double range);

/* Of two that came from one world's own. */
bool faces_equal(const face_set *a, const face_set *b);

/* One of the six faces of a hexagon on flat ground. */
trl_face_frame flat_face(uint32_t face, vector middle, double edge);

/* Of a hexagon. */
static inline vector faces_middle(const face_set *faces) {
    return vector_of_floats(faces->frames[0].a);
}

/* The length of a typical chunk's edge. */
static inline double faces_edge(const face_set *faces, uint32_t level) {
    return ldexp(faces->edge, -(int)level);
}

/* trl_chunk_gpu_from_chunk, for loops. */
static inline void chunk_describe(trl_chunk_gpu *to, const trl_face_frame *frame,
                                  const trl_chunk *chunk, uint32_t slot, uint32_t res) {
    memcpy(to->frame_a, frame->a, sizeof frame->a);
    memcpy(to->frame_b, frame->b, sizeof frame->b);
    memcpy(to->frame_c, frame->c, sizeof frame->c);
    to->frame_a[3] = frame->radius;
    to->frame_b[3] = 0;
    to->frame_c[3] = 0;
    memcpy(to->bary0, chunk->bary[0], sizeof to->bary0);
    memcpy(to->bary1, chunk->bary[1], sizeof to->bary1);
    memcpy(to->bary2, chunk->bary[2], sizeof to->bary2);
    to->slot = slot;
    to->level = chunk->level;
    to->res = res;
    memset(to->_pad, 0, sizeof to->_pad);
}

/* A chunk on its flat face: corner 0, and the steps to the other two. */
typedef struct chunk_plane {
    vector corner, to_1, to_2;
} chunk_plane;

chunk_plane chunk_plane_of(const trl_chunk_gpu *chunk);

static inline chunk_plane chunk_plane_on(const trl_face_frame *face, const trl_chunk *chunk) {
    trl_chunk_gpu described;
    chunk_describe(&described, face, chunk, 0, 0);
    return chunk_plane_of(&described);
}

static inline vector chunk_site(const trl_body *body, const chunk_plane *plane, double toward_1,
                                double toward_2) {
    return site_through(
        body, add_scaled(add_scaled(plane->corner, plane->to_1, toward_1), plane->to_2, toward_2));
}

/* A square of a chunk's weights, toward its corners 1 and 2. */
typedef struct weight_square {
    double toward_1, toward_2;
    double half; /* infinity if it may be anywhere */
} weight_square;

/* Around the sites of a disc that is on the chunk or near it. */
weight_square chunk_weights_around(const trl_body *body, const chunk_plane *plane, disc area);

disc chunk_disc(const trl_body *body, const chunk_plane *plane);

static inline uint32_t grid_index(uint32_t res, uint32_t i, uint32_t j) {
    return i * (2 * res + 3 - i) / 2 + j;
}

/* The grid vertex that skirt vertex `k` of an edge hangs from. */
static inline uint32_t edge_index(uint32_t res, uint32_t edge, uint32_t k) {
    return edge == 0   ? grid_index(res, k, 0)
           : edge == 1 ? grid_index(res, res - k, k)
                       : grid_index(res, 0, res - k);
}

#endif
