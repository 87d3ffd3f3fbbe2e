/* The chunk descriptor. Terrain is a forest of triangle quadtrees, and a chunk is one node. */
#ifndef TERRELLA_CHUNK_H
#define TERRELLA_CHUNK_H

#include <terrella/base.h>
#include <terrella/space.h>

TRL_BEGIN_DECLS

#define TRL_MAX_LEVEL 24 /* weights are exact in float down to here */
#define TRL_GLOBE_FACES 20

/* What the realize shader reads: 96 bytes of plain data, with no hidden padding. */
typedef struct trl_chunk_gpu {
    float frame_a[4]; /* the face's corner A; w is the sphere's radius, 0 on flat ground */
    float frame_b[4]; /* corner B; w is 0 */
    float frame_c[4]; /* corner C; w is 0 */
    float bary0[2];   /* the chunk's corner 0 as weights (wb, wc); wa = 1 - wb - wc */
    float bary1[2];
    float bary2[2];
    uint32_t slot;    /* its vertices start at slot * trl_verts_per_chunk(res) in the pool */
    uint32_t level;   /* depth below the face */
    uint32_t res;     /* segments along each edge, a power of two */
    uint32_t _pad[3]; /* zero; makes the std430 array stride 96 */
} trl_chunk_gpu;

/* Corners run counter-clockwise from outside. Widened to double, they define the mesh. */
typedef struct trl_face_frame {
    float a[3], b[3], c[3];
    float radius;
} trl_face_frame;

typedef struct trl_chunk {
    uint64_t path; /* 4 times the parent's, plus the child's number */
    uint32_t face, level;
    float bary[3][2];
} trl_chunk;

/* `face` is 0 to 19; any other gives a frame of zeros. Shared corners have the same bits. */
TRL_API trl_face_frame trl_icosphere_face(uint32_t face, float radius);

/* Level 0, with corners (0, 0), (1, 0) and (0, 1). */
TRL_API trl_chunk trl_chunk_root(uint32_t face);

/* With corners a, b, c and midpoints ab, bc, ca, child `k` is 0: (a, ab, ca), 1: (ab, b, bc),
 * 2: (ca, bc, c) or 3: (ab, bc, ca). */
TRL_API trl_chunk trl_chunk_child(const trl_chunk *parent, uint32_t k);

/* (res+1)(res+2)/2 grid vertices, then 3(res+1) skirt vertices for the edges 0-1, 1-2 and 2-0.
 * Grid vertex (i, j), i steps toward corner 1 and j toward corner 2, has index
 * i(2 res + 3 - i)/2 + j. */
TRL_API uint32_t trl_verts_per_chunk(uint32_t res);

/* Three for each of res * res grid triangles and 6 * res skirt triangles. */
TRL_API uint32_t trl_indices_per_chunk(uint32_t res);

/* `frame` is that of the chunk's face. */
TRL_API trl_chunk_gpu trl_chunk_gpu_from_chunk(const trl_face_frame *frame, const trl_chunk *chunk,
                                               uint32_t slot, uint32_t res);

/* By field value: 0 equals -0, and NaN equals nothing. */
TRL_API bool trl_chunk_gpu_equal(const trl_chunk_gpu *a, const trl_chunk_gpu *b);

/* Describes every field, and returns as snprintf does. */
TRL_API int trl_chunk_gpu_format(const trl_chunk_gpu *chunk, char *text, size_t size);

/* Writes trl_indices_per_chunk(res) indices, counter-clockwise from outside, the grid first. */
TRL_API void trl_chunk_indices(uint32_t res, uint32_t *indices);

/* For each of trl_verts_per_chunk(res) vertices, writes the two of the same chunk whose mean lies
 * under it on the parent's mesh: where it is drawn at a morph of 0. `res` is at least 2. */
TRL_API void trl_chunk_morph_pairs(uint32_t res, uint32_t (*pairs)[2]);

/* Writes trl_verts_per_chunk(chunk->res) world positions in double: the reference for the shader.
 * `heights` has one value for each grid vertex, or is NULL for 0. Skirts hang `skirt_depth` below
 * their edges. `body` is needed only for an ellipsoid; with NULL the descriptor's radius is used.
 * trl_world_chunk_vertices does the same with a world's own heights. */
TRL_API void trl_chunk_vertices(const trl_chunk_gpu *chunk, const trl_body *body,
                                const double *heights, double skirt_depth, double (*positions)[3]);

TRL_END_DECLS
#endif
