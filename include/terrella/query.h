/* Where the ground is. Every query is thread-safe, and gives the same bits on any machine. One may
 * wait for a source to be read; large batches are shared among the world's workers. */
#ifndef TERRELLA_QUERY_H
#define TERRELLA_QUERY_H

#include <terrella/chunk.h>
#include <terrella/world.h>

TRL_BEGIN_DECLS

typedef struct trl_ground {
    double height;    /* of the solid ground, sea floor included */
    double normal[3]; /* in world axes */
    double slope;     /* degrees from level */
    bool hole;        /* an edit has cut the ground away here */
    uint32_t missing; /* 1 if the world has elevation sources, but no source or relief is here */
    uint32_t _spare[4];
} trl_ground;

typedef struct trl_ray {
    double origin[3];
    double direction[3]; /* any length but 0 */
    double max_distance; /* 0: no limit */
} trl_ray;

typedef enum trl_hit_kind { TRL_HIT_NOTHING, TRL_HIT_GROUND, TRL_HIT_PROP } trl_hit_kind;

/* All zeros for a miss. */
typedef struct trl_hit {
    trl_hit_kind kind;
    uint32_t layer;  /* of a prop */
    uint64_t id;     /* of a prop */
    double distance; /* in metres, whatever the direction's length */
    double position[3], normal[3];
    uint64_t _spare[3];
} trl_hit;

#define TRL_RAY_PROPS 1u /* rays also hit props, at LOD 0, and pass through their cut-outs */

/* The height of the solid ground, sea floor included, at each of `count` places. */
TRL_API trl_status trl_world_heights(const trl_world *world, size_t count, const double (*at)[2],
                                     double *heights, trl_error *error);

/* The same with normals, which costs three times as much. */
TRL_API trl_status trl_world_ground(const trl_world *world, size_t count, const double (*at)[2],
                                    trl_ground *ground, trl_error *error);

/* Finds where each ray first crosses the ground, to a millimetre, from above or from below.
 * `flags` is 0 or TRL_RAY_PROPS. */
TRL_API trl_status trl_world_raycast(const trl_world *world, size_t count, const trl_ray *rays,
                                     uint32_t flags, trl_hit *hits, trl_error *error);

/* Whether nothing lies between each pair of world positions. The centimetre at each end is not
 * tested, so a point on the ground can be seen. */
TRL_API trl_status trl_world_line_of_sight(const trl_world *world, size_t count,
                                           const double (*from)[3], const double (*to)[3],
                                           uint32_t flags, bool *clear, trl_error *error);

/* A height above `at` at which a level plane clears all ground and props that lie within `within`
 * metres of the vertical there. It is a bound, and may be well above them. The sea is left out. */
TRL_API trl_status trl_world_ceiling(const trl_world *world, const double at[2], double within,
                                     double *height, trl_error *error);

/* A square grid of `side` by `side` vertices, in rows from south to north, in a local frame: X
 * east, Y north, Z up. A vertex is at origin + x axes[0] + y axes[1] + z axes[2] in the world. */
typedef struct trl_collider {
    double origin[3], axes[3][3];
    uint32_t side;
    const float (*vertices)[3];
    size_t vertex_count;
    const uint32_t *indices; /* counter-clockwise from above; triangles in holes are left out */
    size_t index_count;
    double error; /* the true ground is nowhere farther above or below the mesh */
} trl_collider;

/* Covers `within` metres each way from the ground at `at`, with vertices `spacing` apart. It is a
 * copy that later edits do not change; give it to trl_collider_free. */
TRL_API trl_status trl_world_collider(const trl_world *world, const double at[2], double within,
                                      double spacing, trl_collider **collider, trl_error *error);

/* A collider may outlive its world. */
TRL_API void trl_collider_free(trl_collider *collider);

/* trl_chunk_vertices with this world's heights, for a host that draws chunks itself. `normals`, one
 * for each vertex, are in world axes; it may be NULL. */
TRL_API trl_status trl_world_chunk_vertices(const trl_world *world, const trl_chunk_gpu *chunk,
                                            double skirt_depth, double (*positions)[3],
                                            float (*normals)[3], trl_error *error);

TRL_END_DECLS
#endif
