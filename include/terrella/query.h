/* Where the ground is. Every query is thread-safe, and gives the same bits on any machine. One may
 * wait for a source to be read; large batches are shared among the world's workers. */
#ifndef TERRELLA_QUERY_H
#define TERRELLA_QUERY_H

#include <terrella/chunk.h>
#include <terrella/props.h>
#include <terrella/world.h>

TRL_BEGIN_DECLS

typedef struct trl_ground {
    double height;    /* of the solid ground, sea floor included */
    double normal[3]; /* in world axes */
    double slope;     /* degrees from level */
    bool hole;        /* an edit has cut the ground away here */
    uint32_t missing; /* 1 if the world has elevation sources, but no source or relief is here */
    /* 1 under water, whose surface is `water_depth` higher. Lakes and rivers have no bed: like the
     * elevation data that they lie on, the ground there is the water's surface. */
    uint32_t water;
    float water_depth;
    uint32_t _spare[2];
} trl_ground;

typedef struct trl_ray {
    double origin[3];
    double direction[3]; /* any length but 0 */
    double max_distance; /* 0: no limit */
} trl_ray;

typedef enum trl_hit_kind {
    TRL_HIT_NOTHING,
    TRL_HIT_GROUND,
    TRL_HIT_PROP,
    TRL_HIT_WATER,
    TRL_HIT_BUILDING /* or a bridge */
} trl_hit_kind;

/* All zeros for a miss. */
typedef struct trl_hit {
    trl_hit_kind kind;
    uint32_t layer;  /* only if `kind` is TRL_HIT_PROP; a building has TRL_NO_LAYER */
    uint64_t id;     /* of a prop or a building */
    double distance; /* in metres, whatever the direction's length; for a sphere, that it moved */
    /* The position is on what was hit. The normal faces the ray or the sphere's centre; but on the
     * ground a ray's always points up, as does a buried sphere's. */
    double position[3], normal[3];
    /* A trl_class, or one of the world's own, as in a picture. The ground's is the cover that is
     * drawn there, whatever imagery lies over it. */
    uint32_t class_number;
    uint32_t part; /* of a prop's model, which tells its material */
    double depth;  /* of a sphere that starts in it: how far along the normal would free it */
    uint64_t _spare[1];
} trl_hit;

#define TRL_RAY_PROPS 1u /* also hit props, at LOD 0. Rays pass through their cut-outs */
/* Also hit the ocean's level, from either side, if there is one. Lakes and rivers are then hit as
 * water; otherwise they are ground, with the class of water. */
#define TRL_RAY_WATER 2u
#define TRL_RAY_NO_GROUND 4u    /* pass through the ground, and its lakes and rivers */
#define TRL_RAY_NO_BUILDINGS 8u /* pass through buildings and bridges */

/* What a query can hit. A NULL one is the ground and the buildings. */
typedef struct trl_filter {
    size_t struct_size;
    uint32_t flags; /* TRL_RAY_* */
    /* With TRL_RAY_PROPS: only these layers, or with `exclude` all but these. None: every layer. */
    const trl_layer *layers;
    size_t layer_count;
    bool exclude;
} trl_filter;

/* The height of the solid ground, sea floor included, at each of `count` places. */
TRL_API trl_status trl_world_heights(const trl_world *world, size_t count, const double (*at)[2],
                                     double *heights, trl_error *error);

/* The same, but where the sea covers the ground it gives the sea's. */
TRL_API trl_status trl_world_surface_heights(const trl_world *world, size_t count,
                                             const double (*at)[2], double *heights,
                                             trl_error *error);

/* The first with normals, which costs three times as much. */
TRL_API trl_status trl_world_ground(const trl_world *world, size_t count, const double (*at)[2],
                                    trl_ground *ground, trl_error *error);

/* Plain sRGB colours, for a mesh or a small map: those of roads, paint and water, or else of the
 * imagery, or else of what covers the ground. They have none of a picture's grain or light. */
TRL_API trl_status trl_world_colours(const trl_world *world, size_t count, const double (*at)[2],
                                     uint8_t (*colours)[3], trl_error *error);

/* Finds where each ray first meets a building, or crosses the ground from above or from below. That
 * is true to a millimetre, and one that dips less than that under the ground may pass. `flags` is
 * any of TRL_RAY_*. Many rays in one call are several times as quick as one each. */
TRL_API trl_status trl_world_raycast(const trl_world *world, size_t count, const trl_ray *rays,
                                     uint32_t flags, trl_hit *hits, trl_error *error);

/* Whether nothing lies between each pair of world positions. The centimetre at each end is not
 * tested, so a point on the ground can be seen. */
TRL_API trl_status trl_world_line_of_sight(const trl_world *world, size_t count,
                                           const double (*from)[3], const double (*to)[3],
                                           uint32_t flags, bool *clear, trl_error *error);

/* The same two, with a choice of layers. */
TRL_API trl_status trl_world_raycast_filtered(const trl_world *world, size_t count,
                                              const trl_ray *rays, const trl_filter *filter,
                                              trl_hit *hits, trl_error *error);
TRL_API trl_status trl_world_line_of_sight_filtered(const trl_world *world, size_t count,
                                                    const double (*from)[3], const double (*to)[3],
                                                    const trl_filter *filter, bool *clear,
                                                    trl_error *error);

/* Moves each sphere's centre along a path, and finds what the sphere touches first. One that starts
 * in touch with something hits it at a distance of 0, with a `depth`, whichever way it goes.
 *
 * The ground is solid, and true to a centimetre or to a thousandth of the radius. Props and water
 * are only surfaces, and a prop's cut-outs count as whole. */
TRL_API trl_status trl_world_sweep_spheres(const trl_world *world, size_t count,
                                           const trl_ray *paths, const double *radii,
                                           const trl_filter *filter, trl_hit *hits,
                                           trl_error *error);

/* Finds all that a sphere touches where it is, by the same rules: a hit for the ground, the water
 * and each instance, where that is deepest in it. Writes up to `capacity`, the deepest first, and
 * sets *count to how many there are. */
TRL_API trl_status trl_world_overlap_sphere(const trl_world *world, const double centre[3],
                                            double radius, const trl_filter *filter, trl_hit *hits,
                                            size_t capacity, size_t *count, trl_error *error);

/* A height above `at` at which a level plane clears all ground, buildings and props that lie within
 * `within` metres of the vertical there. It is a bound, and may be well above them. The sea is left
 * out. */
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

/* Calls `visit` for each of generator 2's craters that is at least `larger` metres across and has
 * its middle within `within` metres of `at`, in a fixed order, until it returns false. */
TRL_API trl_status trl_world_craters(const trl_world *world, const double at[2], double within,
                                     double larger,
                                     bool (*visit)(void *user, const trl_crater *crater),
                                     void *user, trl_error *error);

TRL_END_DECLS
#endif
