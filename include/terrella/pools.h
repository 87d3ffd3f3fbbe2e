/* The shared mesh and texture pools that clusters point into. A world has one of each; a host that
 * draws clusters itself can make its own. Calls that take a const pool may overlap each other, but
 * not a change to it, or to the world that owns it. */
#ifndef TERRELLA_POOLS_H
#define TERRELLA_POOLS_H

#include <terrella/base.h>
#include <terrella/cluster.h>

TRL_BEGIN_DECLS

#define TRL_MAX_TEXTURE_SIDE 4096 /* as a pool keeps it; larger images are scaled down */

typedef struct trl_mesh_pool trl_mesh_pool;
typedef struct trl_texture_pool trl_texture_pool;

typedef struct trl_mesh {
    uint32_t index, generation;
} trl_mesh;

/* 32 bytes, as the shared vertex buffer holds it. */
typedef struct trl_vertex {
    float position[3];
    uint8_t colour[4]; /* sRGB and alpha */
    float uv[2];       /* (0, 0) is the top left of a texture */
    int16_t normal[4]; /* 32767 is 1; the last is 0 */
} trl_vertex;

typedef struct trl_authored_lod {
    const uint32_t *indices; /* into the mesh's vertices */
    size_t index_count;
    float switch_distance; /* 0: from its measured error */
} trl_authored_lod;

typedef struct trl_mesh_desc {
    size_t struct_size;
    const float (*positions)[3];
    const float (*normals)[3]; /* NULL: smooth ones are made */
    const float (*uvs)[2];     /* or NULL */
    const float (*colours)[4]; /* linear, or NULL */
    size_t vertex_count;
    const uint32_t *indices; /* triangles, counter-clockwise from the front */
    size_t index_count;

    /* At most this many LODs, the mesh itself included; 1 or less makes none. With
     * TRL_MAX_LOD_LEVELS the chain goes on for as long as it gains. */
    int32_t lod_levels;
    const float *switch_distances; /* for LOD 1 and up, lod_levels - 1 of them; NULL: measured */
    const trl_authored_lod *lods;  /* LOD 1 and up, in place of a chain made here */
    size_t lod_count;
} trl_mesh_desc;

/* `host` may be NULL. */
TRL_API trl_status trl_mesh_pool_create(const trl_host *host, trl_mesh_pool **pool,
                                        trl_error *error);
TRL_API void trl_mesh_pool_destroy(trl_mesh_pool *pool);

/* Copies a mesh to the end of the buffers, rebases its indices, and builds its LOD chain. Loose
 * pieces such as leaf cards are thinned, and enlarged copies of those that stay join its vertices.
 */
TRL_API trl_status trl_mesh_pool_append(trl_mesh_pool *pool, const trl_mesh_desc *desc,
                                        trl_mesh *mesh, trl_error *error);

/* Leaves a gap until the pool is compacted. */
TRL_API trl_status trl_mesh_pool_remove(trl_mesh_pool *pool, trl_mesh mesh, trl_error *error);

/* Sets a cluster's vertex and index ranges, local box and alternates, and nothing else. The
 * alternates belong to the pool, and last until the mesh is removed. */
TRL_API trl_status trl_mesh_pool_describe(const trl_mesh_pool *pool, trl_mesh mesh,
                                          trl_instanced_cluster *cluster, trl_error *error);

/* Closes the gaps, shrinks the buffers, and mends the indices, the alternates and the given
 * clusters. Handles stay valid. If a cluster is not one that trl_mesh_pool_describe filled in for a
 * mesh still in the pool, it fails and changes nothing. */
TRL_API trl_status trl_mesh_pool_compact(trl_mesh_pool *pool, trl_instanced_cluster *clusters,
                                         size_t cluster_count, trl_error *error);

/* Valid until the pool next changes, when its revision does too. */
TRL_API const trl_vertex *trl_mesh_pool_vertices(const trl_mesh_pool *pool, size_t *count);
TRL_API const uint32_t *trl_mesh_pool_indices(const trl_mesh_pool *pool, size_t *count);
TRL_API uint64_t trl_mesh_pool_revision(const trl_mesh_pool *pool);

/* Four bytes a pixel, rows from the top, no padding. */
typedef struct trl_image {
    const uint8_t *pixels;
    uint32_t width, height;
} trl_image;

typedef enum trl_texture_kind {
    TRL_TEXTURE_COLOUR, /* sRGB and alpha */
    TRL_TEXTURE_DATA    /* linear: normals (green is up, as in glTF), roughness, metal */
} trl_texture_kind;

/* Slot 0 always holds white. `host` may be NULL. */
TRL_API trl_status trl_texture_pool_create(const trl_host *host, trl_texture_pool **pool,
                                           trl_error *error);
TRL_API void trl_texture_pool_destroy(trl_texture_pool *pool);

/* Resamples an image of any size to a square whose side is a power of two, at most
 * TRL_MAX_TEXTURE_SIDE, and builds its mipmaps. With an `alpha_cutoff` above 0, each keeps the
 * share of bilinear samples that pass it. The same image given again shares its slot, until each
 * use is removed. */
TRL_API trl_status trl_texture_pool_append(trl_texture_pool *pool, const trl_image *image,
                                           trl_texture_kind kind, float alpha_cutoff, size_t *slot,
                                           trl_error *error);

/* Gives up one use of a slot. */
TRL_API trl_status trl_texture_pool_remove(trl_texture_pool *pool, size_t slot, trl_error *error);

/* One more than the highest slot ever used. */
TRL_API size_t trl_texture_pool_slots(const trl_texture_pool *pool);

/* Valid until the slot is removed. No pixels if the slot is empty or has no such level. */
TRL_API trl_image trl_texture_pool_level(const trl_texture_pool *pool, size_t slot, uint32_t level);

/* Changes whenever a slot's contents do. */
TRL_API uint64_t trl_texture_pool_revision(const trl_texture_pool *pool);

TRL_END_DECLS
#endif
