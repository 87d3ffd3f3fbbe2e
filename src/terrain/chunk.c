/* The chunk descriptor's public functions. */
#include "terrain/faces.h"

#include <stdio.h>
#include <string.h>

#define LIES_AT(field, offset)                                                                     \
    _Static_assert(offsetof(trl_chunk_gpu, field) == (offset),                                     \
                   "the realize shader reads " #field " here")
LIES_AT(frame_a, 0);
LIES_AT(frame_b, 16);
LIES_AT(frame_c, 32);
LIES_AT(bary0, 48);
LIES_AT(bary1, 56);
LIES_AT(bary2, 64);
LIES_AT(slot, 72);
LIES_AT(level, 76);
LIES_AT(res, 80);
LIES_AT(_pad, 84);
_Static_assert(sizeof(trl_chunk_gpu) == 96, "the std430 array stride");

trl_chunk trl_chunk_root(uint32_t face) {
    return (trl_chunk){.face = face, .bary = {{0, 0}, {1, 0}, {0, 1}}};
}

trl_chunk trl_chunk_child(const trl_chunk *parent, uint32_t k) {
    /* Each corner of a child is the midpoint of two of the parent's. */
    static const uint8_t pairs[4][3][2] = {{{0, 0}, {0, 1}, {2, 0}},
                                           {{0, 1}, {1, 1}, {1, 2}},
                                           {{2, 0}, {1, 2}, {2, 2}},
                                           {{0, 1}, {1, 2}, {2, 0}}};
    k &= 3;
    trl_chunk child = {
        .path = parent->path * 4 + k, .face = parent->face, .level = parent->level + 1};
    for (int corner = 0; corner < 3; corner++)
        for (int w = 0; w < 2; w++)
            child.bary[corner][w] = (float)(((double)parent->bary[pairs[k][corner][0]][w] +
                                             parent->bary[pairs[k][corner][1]][w]) /
                                            2);
    return child;
}

uint32_t trl_verts_per_chunk(uint32_t res) {
    return (res + 1) * (res + 2) / 2 + 3 * (res + 1);
}

uint32_t trl_indices_per_chunk(uint32_t res) {
    return 3 * res * (res + 6);
}

trl_chunk_gpu trl_chunk_gpu_from_chunk(const trl_face_frame *frame, const trl_chunk *chunk,
                                       uint32_t slot, uint32_t res) {
    trl_chunk_gpu made;
    chunk_describe(&made, frame, chunk, slot, res);
    return made;
}

bool trl_chunk_gpu_equal(const trl_chunk_gpu *a, const trl_chunk_gpu *b) {
    bool equal = a->slot == b->slot && a->level == b->level && a->res == b->res;
    for (int k = 0; k < 4; k++)
        equal &= a->frame_a[k] == b->frame_a[k] && a->frame_b[k] == b->frame_b[k] &&
                 a->frame_c[k] == b->frame_c[k];
    for (int k = 0; k < 2; k++)
        equal &=
            a->bary0[k] == b->bary0[k] && a->bary1[k] == b->bary1[k] && a->bary2[k] == b->bary2[k];
    return equal && memcmp(a->_pad, b->_pad, sizeof a->_pad) == 0;
}

int trl_chunk_gpu_format(const trl_chunk_gpu *chunk, char *text, size_t size) {
    const float *a = chunk->frame_a, *b = chunk->frame_b, *c = chunk->frame_c;
    return snprintf(
        text, size,
        "trl_chunk_gpu{frame_a (%.9g, %.9g, %.9g, %.9g), frame_b (%.9g, %.9g, %.9g, %.9g), "
        "frame_c (%.9g, %.9g, %.9g, %.9g), bary0 (%.9g, %.9g), bary1 (%.9g, %.9g), "
        "bary2 (%.9g, %.9g), slot %u, level %u, res %u}",
        a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3], c[0], c[1], c[2], c[3], chunk->bary0[0],
        chunk->bary0[1], chunk->bary1[0], chunk->bary1[1], chunk->bary2[0], chunk->bary2[1],
        chunk->slot, chunk->level, chunk->res);
}

static uint32_t *triangle(uint32_t *indices, uint32_t a, uint32_t b, uint32_t c) {
    indices[0] = a, indices[1] = b, indices[2] = c;
    return indices + 3;
}

void trl_chunk_indices(uint32_t res, uint32_t *indices) {
    for (uint32_t i = 0; i < res; i++)
        for (uint32_t j = 0; i + j < res; j++) {
            uint32_t here = grid_index(res, i, j), next = grid_index(res, i + 1, j);
            indices = triangle(indices, here, next, here + 1);
            if (i + j + 1 < res)
                indices = triangle(indices, next, next + 1, here + 1);
        }
    for (uint32_t edge = 0; edge < 3; edge++)
        for (uint32_t k = 0; k < res; k++) {
            uint32_t below = grid_index(res, res, 0) + 1 + edge * (res + 1) + k;
            indices =
                triangle(indices, edge_index(res, edge, k), below, edge_index(res, edge, k + 1));
            indices = triangle(indices, edge_index(res, edge, k + 1), below, below + 1);
        }
}

void trl_chunk_morph_pairs(uint32_t res, uint32_t (*pairs)[2]) {
    /* A vertex at an odd step lies midway along one of the parent's edges. */
    for (uint32_t i = 0; i <= res; i++)
        for (uint32_t j = 0; i + j <= res; j++) {
            uint32_t *pair = pairs[grid_index(res, i, j)];
            pair[0] = grid_index(res, i - i % 2, j + j % 2);
            pair[1] = grid_index(res, i + i % 2, j - j % 2);
        }
    for (uint32_t edge = 0; edge < 3; edge++)
        for (uint32_t k = 0; k <= res; k++) {
            uint32_t below = grid_index(res, res, 0) + 1 + edge * (res + 1) + k;
            pairs[below][0] = below - k % 2, pairs[below][1] = below + k % 2;
        }
}

void trl_chunk_vertices(const trl_chunk_gpu *chunk, const trl_body *body, const double *heights,
                        double skirt_depth, double (*positions)[3]) {
    trl_body own = body ? *body : (trl_body){chunk->frame_a[3], 0};
    chunk_plane plane = chunk_plane_of(chunk);
    vector a = vector_of_floats(chunk->frame_a);
    vector normal = normalised(cross(subtract(vector_of_floats(chunk->frame_b), a),
                                     subtract(vector_of_floats(chunk->frame_c), a)));
    uint32_t res = chunk->res, skirts = grid_index(res, res, 0) + 1;
    for (uint32_t i = 0; i <= res; i++)
        for (uint32_t j = 0; i + j <= res; j++) {
            uint32_t index = grid_index(res, i, j);
            vector point = add_scaled(add_scaled(plane.corner, plane.to_1, (double)i / MAX(res, 1)),
                                      plane.to_2, (double)j / MAX(res, 1)),
                   up = normal;
            if (!body_is_flat(&own)) {
                up = normalised(point);
                point = site_position(&own, site_through(&own, point), 0);
            }
            double height = heights ? heights[index] : 0;
            vector_store(add_scaled(point, up, height), positions[index]);
            const uint32_t along[3] = {i, j, res - j};
            for (uint32_t edge = 0; edge < 3; edge++)
                if (edge_index(res, edge, along[edge]) == index)
                    vector_store(add_scaled(point, up, height - skirt_depth),
                                 positions[skirts + edge * (res + 1) + along[edge]]);
        }
}
