/* The instanced cluster: one mesh and one material, drawn at many transforms. Threads may share a
 * cluster, each with its own trl_lod_buckets. */
#ifndef TERRELLA_CLUSTER_H
#define TERRELLA_CLUSTER_H

#include <terrella/base.h>

TRL_BEGIN_DECLS

#define TRL_NO_NORMAL_MAP_SLOT SIZE_MAX

/* A switch distance holds for this focal length in pixels, a pixel error of 1 and a scale of 1. */
#define TRL_LOD_FOCAL_LENGTH 1000.0f

#define TRL_MATERIAL_TWO_SIDED 1u   /* back faces are drawn too */
#define TRL_MATERIAL_SURFACE_MAP 2u /* `surface_map_slot` is in use */

/* Normals are not reversed on back faces. For leaves whose normals follow the shape of the crown.
 */
#define TRL_MATERIAL_KEEP_NORMALS 4u
#define TRL_MATERIAL_DECIDUOUS 8u /* its green turns with the environment's day_of_year */

typedef struct trl_mat4 {
    float m[4][4]; /* m[column][row]; m[3] is the translation */
} trl_mat4;

typedef struct trl_lod_slice {
    size_t index_offset, index_count;
    float switch_distance;
} trl_lod_slice;

/* 96 bytes. Colours are linear. */
typedef struct trl_material_uniforms {
    float tint[4];      /* multiplies the albedo texture and the vertex colours */
    float emissive[3];  /* 1 is as bright as white ground under the sun */
    float alpha_cutoff; /* texels with less alpha are cut out; 0 is opaque */
    float roughness, metallic;
    float normal_scale;        /* multiplies the normal map's x and y */
    float translucency;        /* the share of light that passes through, as in a leaf */
    uint32_t flags;            /* TRL_MATERIAL_* */
    uint32_t surface_map_slot; /* a texture whose green scales roughness, and blue metallic */
    uint32_t _spare[10];       /* zero */
} trl_material_uniforms;

typedef struct trl_instanced_cluster {
    size_t vertex_offset; /* bytes into the shared vertex buffer */
    size_t vertex_count;
    size_t index_offset;    /* elements into the shared index buffer */
    size_t index_count;     /* for one instance, at LOD 0 */
    size_t texture_slot;    /* albedo, in the shared texture pool */
    size_t normal_map_slot; /* or TRL_NO_NORMAL_MAP_SLOT */
    trl_material_uniforms material;
    float cluster_bb_min[3], cluster_bb_max[3]; /* around all instances */
    float local_bb_min[3], local_bb_max[3];     /* around the mesh, in its own space */
    float cull_distance;                        /* 0: no limit */
    const trl_mat4 *instances;
    size_t instance_count;
    const trl_lod_slice *lod_alternates; /* LOD 1 and up, by ascending distance */
    size_t lod_alternate_count;
    double origin[3]; /* matrices, cluster box and cam_pos are relative to this */
} trl_instanced_cluster;

typedef struct trl_lod_bucket {
    size_t index_offset, index_count;
    const trl_mat4 *instances;
    size_t instance_count;
} trl_lod_bucket;

typedef struct trl_lod_buckets {
    trl_lod_bucket *buckets;
    size_t count;
    void *storage; /* the library's, from malloc */
    size_t storage_size;
} trl_lod_buckets;

/* White, rough, opaque and one-sided. */
TRL_API trl_material_uniforms trl_material_default(void);

/* True if all six numbers of the cluster box are finite. A cluster that is not cullable skips the
 * frustum and distance tests, and is drawn. */
TRL_API bool trl_cluster_cullable(const trl_instanced_cluster *cluster);

/* Sorts copies of the instances by LOD: the last alternate whose switch distance is at most the
 * distance from `cam_pos` to the instance's translation, else LOD 0. Buckets come in LOD order,
 * empty ones left out, instances in their input order. `out` is zeroed, or an earlier result whose
 * memory is reused; it outlives the cluster. Fails with TRL_ERROR_ARGUMENT if the distances
 * descend or are NaN, or with TRL_ERROR_MEMORY. */
TRL_API trl_status trl_cluster_lod_buckets(const trl_instanced_cluster *cluster,
                                           const float cam_pos[3], trl_lod_buckets *out);

/* Leaves `buckets` zeroed. */
TRL_API void trl_lod_buckets_free(trl_lod_buckets *buckets);

/* Calls `visit` for each bucket, stops at its first non-zero return, and returns that, or a
 * negative trl_status of its own. With no alternates it hands over cluster->instances itself.
 * `scratch` may be NULL; a warm one spares the allocation. The instances last for the visit. */
TRL_API int trl_cluster_try_for_each_lod_bucket(
    const trl_instanced_cluster *cluster, const float cam_pos[3], trl_lod_buckets *scratch,
    int (*visit)(void *user, size_t index_offset, size_t index_count, const trl_mat4 *instances,
                 size_t instance_count),
    void *user);

/* The same, with a `visit` that cannot stop it. */
TRL_API trl_status trl_cluster_for_each_lod_bucket(
    const trl_instanced_cluster *cluster, const float cam_pos[3], trl_lod_buckets *scratch,
    void (*visit)(void *user, size_t index_offset, size_t index_count, const trl_mat4 *instances,
                  size_t instance_count),
    void *user);

TRL_END_DECLS
#endif
