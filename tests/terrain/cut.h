/* Where a plan's chunks lie in the tree, worked out from their descriptors alone. */
#ifndef TESTS_TERRAIN_CUT_H
#define TESTS_TERRAIN_CUT_H

#include "support/worlds.h"
#include "world/world.h"

/* How many chunks of the deepest level it covers. */
static inline uint64_t cut_span(const trl_chunk_gpu *chunk) {
    return (uint64_t)1 << 2 * (TRL_MAX_LEVEL - chunk->level);
}

/* A point of a face, as the weights of a chunk's corners 1 and 2. */
static inline vector weights_in(const float a[2], const float b[2], const float c[2], vector p) {
    vector u = {(double)b[0] - a[0], (double)b[1] - a[1], 0},
           v = {(double)c[0] - a[0], (double)c[1] - a[1], 0};
    p = subtract(p, (vector){a[0], a[1], 0});
    return (vector){cross(p, v).z / cross(u, v).z, cross(u, p).z / cross(u, v).z, 0};
}

static inline vector point_on_face(const trl_chunk_gpu *chunk, double b, double c) {
    return (vector){chunk->bary0[0] * (1 - b - c) + chunk->bary1[0] * b + chunk->bary2[0] * c,
                    chunk->bary0[1] * (1 - b - c) + chunk->bary1[1] * b + chunk->bary2[1] * c, 0};
}

/* The first of those that it covers, counted in the order of face and path. */
static inline uint64_t cut_start(const trl_world *world, const trl_chunk_gpu *chunk) {
    uint32_t face = 0;
    for (const trl_face_frame *f = world->faces.frames;
         distance(vector_of_floats(f->a), vector_of_floats(chunk->frame_a)) +
             distance(vector_of_floats(f->b), vector_of_floats(chunk->frame_b)) >
         0;
         f++)
        CHECK(++face < world->faces.count, "the chunk is on no face");
    vector middle = point_on_face(chunk, 1.0 / 3, 1.0 / 3);
    trl_chunk node = trl_chunk_root(face);
    while (node.level < chunk->level) {
        vector w = weights_in(node.bary[0], node.bary[1], node.bary[2], middle);
        node = trl_chunk_child(&node, w.x + w.y < 0.5 ? 0 : w.x > 0.5 ? 1 : w.y > 0.5 ? 2 : 3);
    }
    return ((uint64_t)face << 2 * TRL_MAX_LEVEL) + node.path * cut_span(chunk);
}

#endif
