/* The headers of release 1.0 but for embed.h, in one file and without comments. Never edit it. */
/* NOLINTBEGIN */
#ifndef TERRELLA_LIMITS_H
#define TERRELLA_LIMITS_H
#define TRL_MAX_THREADS 256
#define TRL_MAX_IMAGE_SIDE 16384
#define TRL_MAX_CHUNK_SLOTS 4194304
#define TRL_MAX_CHUNKS_PER_UPDATE 32768
#define TRL_MAX_SOURCES 4096
#define TRL_MAX_SOURCE_SIDE 536870912
#define TRL_MAX_SOURCE_CELLS 1099511627776
#define TRL_MAX_EDIT_POINTS 1000000
#define TRL_MAX_COLLIDER_SIDE 4097
#define TRL_MAX_TRIANGLES 16000000
#define TRL_MAX_LOD_LEVELS 12
#define TRL_MAX_PARTS 256
#define TRL_MAX_TEXTURE_IMAGE_SIDE 32768
#define TRL_MAX_LAYERS 60000
#define TRL_MAX_INSTANCES 200000000
#define TRL_MAX_VARIANTS 8
#define TRL_MAX_PER_KM2 200000000
#define TRL_MAX_SCATTER_IN_RANGE 64000000
#endif
#ifndef TERRELLA_BASE_H
#define TERRELLA_BASE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#ifdef __cplusplus
#define TRL_BEGIN_DECLS extern "C" {
#define TRL_END_DECLS }
#else
#define TRL_BEGIN_DECLS
#define TRL_END_DECLS
#endif
#if defined(__GNUC__)
#define TRL_API __attribute__((visibility("default")))
#else
#define TRL_API
#endif
#ifdef __cplusplus
#define TRL_INIT(type)                                                                             \
    ([] {                                                                                          \
        type made{};                                                                               \
        made.struct_size = sizeof made;                                                            \
        return made;                                                                               \
    }())
#else
#define TRL_INIT(type)                                                                             \
    { .struct_size = sizeof(type) }
#endif
TRL_BEGIN_DECLS
typedef enum trl_status {
    TRL_OK = 0,
    TRL_ERROR_ARGUMENT = -1,
    TRL_ERROR_MEMORY = -2,
    TRL_ERROR_FILE = -3,
    TRL_ERROR_FORMAT = -4,
    TRL_ERROR_LIMIT = -5,
    TRL_ERROR_HANDLE = -6,
    TRL_ERROR_BUDGET = -7,
    TRL_ERROR_DEVICE = -8,
    TRL_ERROR_DEVICE_LOST = -9
} trl_status;
typedef struct trl_error {
    trl_status status;
    char message[1020];
} trl_error;
typedef enum trl_log_level {
    TRL_LOG_NOTE,
    TRL_LOG_WARNING,
    TRL_LOG_ERROR
} trl_log_level;
typedef struct trl_host {
    size_t struct_size;
    void *user;
    void *(*reallocate)(void *user, void *block, size_t size);
    void (*log)(void *user, trl_log_level level, const char *message);
    void (*progress)(void *user, const char *task, double fraction);
    bool (*start_task)(void *user, void (*task)(void *argument), void *argument);
} trl_host;
TRL_API const char *trl_version(void);
TRL_API const char *trl_status_name(trl_status status);
TRL_END_DECLS
#endif
#ifndef TERRELLA_SPACE_H
#define TERRELLA_SPACE_H
TRL_BEGIN_DECLS
#define TRL_EARTH_RADIUS 6371000.0
#define TRL_MOON_RADIUS 1737400.0
#define TRL_MARS_RADIUS 3396190.0
#define TRL_WGS84_RADIUS 6378137.0
#define TRL_WGS84_POLAR_RADIUS 6356752.314245179
#define TRL_NEAR_PLANE 0.02
typedef struct trl_body {
    double radius;
    double polar_radius;
} trl_body;
typedef struct trl_camera {
    double position[3];
    double rotation[4];
    double fx, fy, cx, cy;
    uint32_t width, height;
} trl_camera;
TRL_API void trl_position_from_place(const trl_body *body, const double at[2], double height,
                                     double position[3]);
TRL_API double trl_place_from_position(const trl_body *body, const double position[3],
                                       double at[2]);
TRL_API void trl_direction_from_angles(const trl_body *body, const double at[2], double heading,
                                       double pitch, double direction[3]);
TRL_API void trl_camera_place(trl_camera *camera, const trl_body *body, const double at[2],
                              double height, double heading, double pitch, double roll);
TRL_API void trl_camera_lens(trl_camera *camera, uint32_t width, uint32_t height,
                             double vertical_fov);
TRL_API void trl_camera_unproject(const trl_camera *camera, double x, double y, double depth,
                                  double position[3]);
TRL_API trl_status trl_camera_from_matrices(trl_camera *camera, const double view[16],
                                            const double projection[16], uint32_t width,
                                            uint32_t height, double depth[2], trl_error *error);
TRL_API void trl_camera_to_matrix(const trl_camera *camera, const double depth[2],
                                  float matrix[16]);
TRL_API void trl_default_sun(const trl_body *body, const trl_camera *camera, double sun[3]);
TRL_END_DECLS
#endif
#ifndef TERRELLA_SOURCE_H
#define TERRELLA_SOURCE_H
TRL_BEGIN_DECLS
typedef struct trl_window {
    uint32_t level, x, y, width, height;
} trl_window;
typedef struct trl_source {
    size_t struct_size;
    const char *name;
    void *user;
    uint32_t width, height;
    trl_status (*read)(void *user, const trl_window *window, void *cells, trl_error *error);
    void (*release)(void *user);
    double origin[2], step[2];
    trl_status (*locate)(void *user, size_t count, const double (*at)[2], double (*cells)[2],
                         trl_error *error);
    double cell_size, centre[2], reach;
    bool wraps;
    double scale, offset;
    uint32_t levels;
    double max_slope;
    const char *pyramid_file;
} trl_source;
TRL_END_DECLS
#endif
#ifndef TERRELLA_CHUNK_H
#define TERRELLA_CHUNK_H
TRL_BEGIN_DECLS
#define TRL_MAX_LEVEL 24
#define TRL_GLOBE_FACES 20
typedef struct trl_chunk_gpu {
    float frame_a[4];
    float frame_b[4];
    float frame_c[4];
    float bary0[2];
    float bary1[2];
    float bary2[2];
    uint32_t slot;
    uint32_t level;
    uint32_t res;
    uint32_t _pad[3];
} trl_chunk_gpu;
typedef struct trl_face_frame {
    float a[3], b[3], c[3];
    float radius;
} trl_face_frame;
typedef struct trl_chunk {
    uint64_t path;
    uint32_t face, level;
    float bary[3][2];
} trl_chunk;
TRL_API trl_face_frame trl_icosphere_face(uint32_t face, float radius);
TRL_API trl_chunk trl_chunk_root(uint32_t face);
TRL_API trl_chunk trl_chunk_child(const trl_chunk *parent, uint32_t k);
TRL_API uint32_t trl_verts_per_chunk(uint32_t res);
TRL_API uint32_t trl_indices_per_chunk(uint32_t res);
TRL_API trl_chunk_gpu trl_chunk_gpu_from_chunk(const trl_face_frame *frame, const trl_chunk *chunk,
                                               uint32_t slot, uint32_t res);
TRL_API bool trl_chunk_gpu_equal(const trl_chunk_gpu *a, const trl_chunk_gpu *b);
TRL_API int trl_chunk_gpu_format(const trl_chunk_gpu *chunk, char *text, size_t size);
TRL_API void trl_chunk_indices(uint32_t res, uint32_t *indices);
TRL_API void trl_chunk_morph_pairs(uint32_t res, uint32_t (*pairs)[2]);
TRL_API void trl_chunk_vertices(const trl_chunk_gpu *chunk, const trl_body *body,
                                const double *heights, double skirt_depth, double (*positions)[3]);
TRL_END_DECLS
#endif
#ifndef TERRELLA_CLUSTER_H
#define TERRELLA_CLUSTER_H
TRL_BEGIN_DECLS
#define TRL_NO_NORMAL_MAP_SLOT SIZE_MAX
#define TRL_LOD_FOCAL_LENGTH 1000.0f
#define TRL_MATERIAL_TWO_SIDED 1u
#define TRL_MATERIAL_SURFACE_MAP 2u
#define TRL_MATERIAL_KEEP_NORMALS 4u
typedef struct trl_mat4 {
    float m[4][4];
} trl_mat4;
typedef struct trl_lod_slice {
    size_t index_offset, index_count;
    float switch_distance;
} trl_lod_slice;
typedef struct trl_material_uniforms {
    float tint[4];
    float emissive[3];
    float alpha_cutoff;
    float roughness, metallic;
    float normal_scale;
    float translucency;
    uint32_t flags;
    uint32_t surface_map_slot;
    uint32_t _spare[10];
} trl_material_uniforms;
typedef struct trl_instanced_cluster {
    size_t vertex_offset;
    size_t vertex_count;
    size_t index_offset;
    size_t index_count;
    size_t texture_slot;
    size_t normal_map_slot;
    trl_material_uniforms material;
    float cluster_bb_min[3], cluster_bb_max[3];
    float local_bb_min[3], local_bb_max[3];
    float cull_distance;
    const trl_mat4 *instances;
    size_t instance_count;
    const trl_lod_slice *lod_alternates;
    size_t lod_alternate_count;
    double origin[3];
} trl_instanced_cluster;
typedef struct trl_lod_bucket {
    size_t index_offset, index_count;
    const trl_mat4 *instances;
    size_t instance_count;
} trl_lod_bucket;
typedef struct trl_lod_buckets {
    trl_lod_bucket *buckets;
    size_t count;
    void *storage;
    size_t storage_size;
} trl_lod_buckets;
TRL_API trl_material_uniforms trl_material_default(void);
TRL_API bool trl_cluster_cullable(const trl_instanced_cluster *cluster);
TRL_API trl_status trl_cluster_lod_buckets(const trl_instanced_cluster *cluster,
                                           const float cam_pos[3], trl_lod_buckets *out);
TRL_API void trl_lod_buckets_free(trl_lod_buckets *buckets);
TRL_API int trl_cluster_try_for_each_lod_bucket(
    const trl_instanced_cluster *cluster, const float cam_pos[3], trl_lod_buckets *scratch,
    int (*visit)(void *user, size_t index_offset, size_t index_count, const trl_mat4 *instances,
                 size_t instance_count),
    void *user);
TRL_API trl_status trl_cluster_for_each_lod_bucket(
    const trl_instanced_cluster *cluster, const float cam_pos[3], trl_lod_buckets *scratch,
    void (*visit)(void *user, size_t index_offset, size_t index_count, const trl_mat4 *instances,
                  size_t instance_count),
    void *user);
TRL_END_DECLS
#endif
#ifndef TERRELLA_POOLS_H
#define TERRELLA_POOLS_H
TRL_BEGIN_DECLS
#define TRL_MAX_TEXTURE_SIDE 4096
typedef struct trl_mesh_pool trl_mesh_pool;
typedef struct trl_texture_pool trl_texture_pool;
typedef struct trl_mesh {
    uint32_t index, generation;
} trl_mesh;
typedef struct trl_vertex {
    float position[3];
    uint8_t colour[4];
    float uv[2];
    int16_t normal[4];
} trl_vertex;
typedef struct trl_authored_lod {
    const uint32_t *indices;
    size_t index_count;
    float switch_distance;
} trl_authored_lod;
typedef struct trl_mesh_desc {
    size_t struct_size;
    const float (*positions)[3];
    const float (*normals)[3];
    const float (*uvs)[2];
    const float (*colours)[4];
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
    int32_t lod_levels;
    const float *switch_distances;
    const trl_authored_lod *lods;
    size_t lod_count;
} trl_mesh_desc;
TRL_API trl_status trl_mesh_pool_create(const trl_host *host, trl_mesh_pool **pool,
                                        trl_error *error);
TRL_API void trl_mesh_pool_destroy(trl_mesh_pool *pool);
TRL_API trl_status trl_mesh_pool_append(trl_mesh_pool *pool, const trl_mesh_desc *desc,
                                        trl_mesh *mesh, trl_error *error);
TRL_API trl_status trl_mesh_pool_remove(trl_mesh_pool *pool, trl_mesh mesh, trl_error *error);
TRL_API trl_status trl_mesh_pool_describe(const trl_mesh_pool *pool, trl_mesh mesh,
                                          trl_instanced_cluster *cluster, trl_error *error);
TRL_API trl_status trl_mesh_pool_compact(trl_mesh_pool *pool, trl_instanced_cluster *clusters,
                                         size_t cluster_count, trl_error *error);
TRL_API const trl_vertex *trl_mesh_pool_vertices(const trl_mesh_pool *pool, size_t *count);
TRL_API const uint32_t *trl_mesh_pool_indices(const trl_mesh_pool *pool, size_t *count);
TRL_API uint64_t trl_mesh_pool_revision(const trl_mesh_pool *pool);
typedef struct trl_image {
    const uint8_t *pixels;
    uint32_t width, height;
} trl_image;
typedef enum trl_texture_kind {
    TRL_TEXTURE_COLOUR,
    TRL_TEXTURE_DATA
} trl_texture_kind;
TRL_API trl_status trl_texture_pool_create(const trl_host *host, trl_texture_pool **pool,
                                           trl_error *error);
TRL_API void trl_texture_pool_destroy(trl_texture_pool *pool);
TRL_API trl_status trl_texture_pool_append(trl_texture_pool *pool, const trl_image *image,
                                           trl_texture_kind kind, float alpha_cutoff, size_t *slot,
                                           trl_error *error);
TRL_API trl_status trl_texture_pool_remove(trl_texture_pool *pool, size_t slot, trl_error *error);
TRL_API size_t trl_texture_pool_slots(const trl_texture_pool *pool);
TRL_API trl_image trl_texture_pool_level(const trl_texture_pool *pool, size_t slot, uint32_t level);
TRL_API uint64_t trl_texture_pool_revision(const trl_texture_pool *pool);
TRL_END_DECLS
#endif
#ifndef TERRELLA_WORLD_H
#define TERRELLA_WORLD_H
TRL_BEGIN_DECLS
typedef struct trl_world trl_world;
typedef enum trl_relief {
    TRL_RELIEF_NONE,
    TRL_RELIEF_EARTHLIKE,
    TRL_RELIEF_MOONLIKE,
    TRL_RELIEF_ISLAND
} trl_relief;
typedef enum trl_cover {
    TRL_COVER_CLIMATE,
    TRL_COVER_REGOLITH
} trl_cover;
typedef struct trl_world_desc {
    size_t struct_size;
    const trl_host *host;
    trl_body body;
    double centre[2];
    const trl_source *elevation;
    size_t elevation_count;
    const trl_source *imagery;
    size_t imagery_count;
    trl_relief relief;
    trl_cover cover;
    uint32_t seed;
    uint32_t generator;
    uint32_t threads;
    bool scalar;
    size_t source_cache;
} trl_world_desc;
TRL_API trl_status trl_world_create(const trl_world_desc *desc, trl_world **world,
                                    trl_error *error);
TRL_API void trl_world_destroy(trl_world *world);
TRL_API const trl_body *trl_world_body(const trl_world *world);
typedef struct trl_environment {
    size_t struct_size;
    bool shadows, ocean, atmosphere;
    double sea_level;
    double wave_height;
    double rayleigh[3], rayleigh_height;
    double mie[3], mie_absorption[3], mie_height, mie_anisotropy;
    double ozone[3];
} trl_environment;
TRL_API void trl_environment_default(trl_environment *environment);
TRL_API trl_status trl_world_set_environment(trl_world *world, const trl_environment *environment,
                                             trl_error *error);
TRL_API void trl_world_get_environment(const trl_world *world, trl_environment *environment);
typedef enum trl_ground_material {
    TRL_GROUND_SOIL,
    TRL_GROUND_GRASS,
    TRL_GROUND_ROCK,
    TRL_GROUND_SNOW
} trl_ground_material;
TRL_API trl_status trl_world_set_ground_texture(trl_world *world, trl_ground_material material,
                                                const trl_image *image, double size,
                                                trl_error *error);
TRL_END_DECLS
#endif
#ifndef TERRELLA_PROPS_H
#define TERRELLA_PROPS_H
TRL_BEGIN_DECLS
typedef struct trl_model {
    uint32_t index, generation;
} trl_model;
typedef uint32_t trl_layer;
typedef struct trl_part_desc {
    size_t struct_size;
    const trl_mesh_desc *mesh;
    trl_material_uniforms material;
    trl_image albedo, normal_map, surface_map;
} trl_part_desc;
typedef struct trl_model_desc {
    size_t struct_size;
    const char *name;
    const trl_part_desc *parts;
    size_t part_count;
    float impostor_distance;
} trl_model_desc;
TRL_API trl_status trl_world_add_model(trl_world *world, const trl_model_desc *desc,
                                       trl_model *model, trl_error *error);
#define TRL_BUILTIN_VARIANTS 3
typedef struct trl_builtin_desc {
    size_t struct_size;
    const char *name;
    uint32_t variant;
    double size;
    int32_t lod_levels;
    const float *switch_distances;
    float impostor_distance;
} trl_builtin_desc;
TRL_API trl_status trl_world_add_builtin_model(trl_world *world, const trl_builtin_desc *desc,
                                               trl_model *model, trl_error *error);
TRL_API trl_status trl_world_remove_model(trl_world *world, trl_model model, trl_error *error);
TRL_API const trl_mesh_pool *trl_world_mesh_pool(const trl_world *world);
TRL_API const trl_texture_pool *trl_world_texture_pool(const trl_world *world);
typedef struct trl_transform {
    double position[3];
    float axes[3][3];
} trl_transform;
TRL_API trl_transform trl_transform_from_place(const trl_body *body, const double at[2],
                                               double height, double heading, double scale);
TRL_API trl_status trl_world_add_props(trl_world *world, trl_model model, double cull_distance,
                                       trl_layer *layer, trl_error *error);
TRL_API trl_status trl_world_add_instances(trl_world *world, trl_layer layer, size_t count,
                                           const trl_transform *transforms, uint64_t *first_id,
                                           trl_error *error);
TRL_API trl_status trl_world_move_instance(trl_world *world, trl_layer layer, uint64_t id,
                                           const trl_transform *transform, trl_error *error);
TRL_API trl_status trl_world_remove_instance(trl_world *world, trl_layer layer, uint64_t id,
                                             trl_error *error);
typedef struct trl_scatter_desc {
    size_t struct_size;
    const trl_model *models;
    size_t model_count;
    double per_km2;
    double height[2];
    double slope[2];
    double temperature[2];
    double moisture[2];
    double scale[2];
    double align;
    double clumping;
    double clump_size;
    const trl_source *mask;
    double cull_distance;
} trl_scatter_desc;
TRL_API trl_status trl_world_add_scatter(trl_world *world, const trl_scatter_desc *desc,
                                         trl_layer *layer, trl_error *error);
TRL_API trl_status trl_world_remove_layer(trl_world *world, trl_layer layer, trl_error *error);
typedef struct trl_instance {
    trl_layer layer;
    trl_model model;
    uint64_t id;
    trl_transform transform;
} trl_instance;
TRL_API trl_status trl_world_instances(const trl_world *world, const double at[2], double within,
                                       bool (*visit)(void *user, const trl_instance *instance),
                                       void *user, trl_error *error);
TRL_END_DECLS
#endif
#ifndef TERRELLA_EDIT_H
#define TERRELLA_EDIT_H
TRL_BEGIN_DECLS
typedef struct trl_edit {
    uint32_t index, generation;
} trl_edit;
typedef enum trl_edit_action {
    TRL_EDIT_FLATTEN,
    TRL_EDIT_RAISE,
    TRL_EDIT_HOLE
} trl_edit_action;
typedef enum trl_edit_shape {
    TRL_EDIT_CIRCLE,
    TRL_EDIT_POLYGON,
    TRL_EDIT_PATH
} trl_edit_shape;
typedef struct trl_edit_desc {
    size_t struct_size;
    trl_edit_action action;
    trl_edit_shape shape;
    const double (*points)[2];
    size_t point_count;
    double radius;
    double height;
    const double *heights;
    double blend;
} trl_edit_desc;
TRL_API trl_status trl_world_add_edit(trl_world *world, const trl_edit_desc *desc, trl_edit *edit,
                                      trl_error *error);
TRL_API trl_status trl_world_remove_edit(trl_world *world, trl_edit edit, trl_error *error);
TRL_END_DECLS
#endif
#ifndef TERRELLA_QUERY_H
#define TERRELLA_QUERY_H
TRL_BEGIN_DECLS
typedef struct trl_ground {
    double height;
    double normal[3];
    double slope;
    bool hole;
    uint32_t _spare[5];
} trl_ground;
typedef struct trl_ray {
    double origin[3];
    double direction[3];
    double max_distance;
} trl_ray;
typedef enum trl_hit_kind { TRL_HIT_NOTHING, TRL_HIT_GROUND, TRL_HIT_PROP } trl_hit_kind;
typedef struct trl_hit {
    trl_hit_kind kind;
    uint32_t layer;
    uint64_t id;
    double distance;
    double position[3], normal[3];
    uint64_t _spare[3];
} trl_hit;
#define TRL_RAY_PROPS 1u
TRL_API trl_status trl_world_heights(const trl_world *world, size_t count, const double (*at)[2],
                                     double *heights, trl_error *error);
TRL_API trl_status trl_world_ground(const trl_world *world, size_t count, const double (*at)[2],
                                    trl_ground *ground, trl_error *error);
TRL_API trl_status trl_world_raycast(const trl_world *world, size_t count, const trl_ray *rays,
                                     uint32_t flags, trl_hit *hits, trl_error *error);
TRL_API trl_status trl_world_line_of_sight(const trl_world *world, size_t count,
                                           const double (*from)[3], const double (*to)[3],
                                           uint32_t flags, bool *clear, trl_error *error);
typedef struct trl_collider {
    double origin[3], axes[3][3];
    uint32_t side;
    const float (*vertices)[3];
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
    double error;
} trl_collider;
TRL_API trl_status trl_world_collider(const trl_world *world, const double at[2], double within,
                                      double spacing, trl_collider **collider, trl_error *error);
TRL_API void trl_collider_free(trl_collider *collider);
TRL_API trl_status trl_world_chunk_vertices(const trl_world *world, const trl_chunk_gpu *chunk,
                                            double skirt_depth, double (*positions)[3],
                                            float (*normals)[3], trl_error *error);
TRL_END_DECLS
#endif
#ifndef TERRELLA_VIEW_H
#define TERRELLA_VIEW_H
TRL_BEGIN_DECLS
#define TRL_CHUNK_RES 16
typedef struct trl_view trl_view;
typedef struct trl_view_desc {
    size_t struct_size;
    uint32_t chunk_slots;
    uint32_t chunks_per_update;
} trl_view_desc;
typedef enum trl_cull {
    TRL_CULL_FULL,
    TRL_CULL_FRUSTUM,
    TRL_CULL_NONE
} trl_cull;
typedef struct trl_frame {
    size_t struct_size;
    trl_camera camera;
    double sun[3];
    double pixel_error;
    trl_cull cull;
    bool settle;
    const trl_camera *preload;
} trl_frame;
typedef struct trl_plan_chunk {
    trl_chunk_gpu chunk;
    double anchor[3];
    float morph;
    uint32_t parent_slot;
    float skirt_depth;
    uint32_t _spare[3];
} trl_plan_chunk;
typedef struct trl_plan_cluster {
    trl_instanced_cluster cluster;
    trl_layer layer;
    float lod_scale;
    uint64_t key, revision;
    uint64_t id_base;
    const uint32_t *ids;
    uint64_t _spare[3];
} trl_plan_cluster;
typedef struct trl_plan {
    const trl_chunk_gpu *new_chunks;
    size_t new_chunk_count;
    const trl_plan_chunk *chunks;
    size_t chunk_count;
    const trl_plan_cluster *clusters;
    size_t cluster_count;
    uint32_t deepest_level;
    size_t chunks_needed;
    size_t instances_resident;
    double coarsening;
    bool settled;
    bool preloaded;
} trl_plan;
TRL_API trl_status trl_view_create(trl_world *world, const trl_view_desc *desc, trl_view **view,
                                   trl_error *error);
TRL_API void trl_view_destroy(trl_view *view);
TRL_API trl_status trl_view_update(trl_view *view, const trl_frame *frame, const trl_plan **plan,
                                   trl_error *error);
TRL_END_DECLS
#endif
#ifndef TERRELLA_TERRELLA_H
#define TERRELLA_TERRELLA_H
#endif
#ifndef TERRELLA_VULKAN_H
#define TERRELLA_VULKAN_H
TRL_BEGIN_DECLS
#define TRL_FRAMES_IN_FLIGHT 3
#define TRL_MAX_SAMPLES 256
#define TRL_MAX_PIXELS 134217728
typedef struct trl_renderer trl_renderer;
typedef struct trl_gpu_info {
    char name[256];
    char missing[64];
    uint64_t memory_bytes;
    bool software;
    bool compute_raster;
    uint64_t _spare[8];
} trl_gpu_info;
TRL_API trl_status trl_list_gpus(trl_gpu_info *gpus, size_t capacity, size_t *count,
                                 trl_error *error);
typedef enum trl_raster {
    TRL_RASTER_AUTO,
    TRL_RASTER_HARDWARE
} trl_raster;
typedef enum trl_instancing {
    TRL_INSTANCING_GPU,
    TRL_INSTANCING_CLUSTER
} trl_instancing;
typedef struct trl_renderer_desc {
    size_t struct_size;
    bool choose_gpu;
    uint32_t gpu;
    uint64_t memory;
    trl_raster raster;
    trl_instancing instancing;
    uint32_t chunks_per_update;
    bool validate;
    const char *cache_folder;
} trl_renderer_desc;
TRL_API trl_status trl_renderer_create(trl_world *world, const trl_renderer_desc *desc,
                                       trl_renderer **renderer, trl_error *error);
TRL_API void trl_renderer_destroy(trl_renderer *renderer);
#define TRL_OUTPUT_COLOUR 1u
#define TRL_OUTPUT_DEPTH 2u
#define TRL_OUTPUT_IDS 4u
#define TRL_OUTPUT_RADIANCE 8u
#define TRL_OUTPUT_MOTION 16u
#define TRL_ID_SKY 0u
#define TRL_ID_GROUND 1u
#define TRL_ID_WATER 2u
#define TRL_ID_FIRST_LAYER 16u
#define TRL_SHOW_LODS 1u
#define TRL_SHOW_WIREFRAME 2u
typedef struct trl_draw {
    size_t struct_size;
    uint32_t outputs;
    uint32_t samples;
    bool temporal;
    double exposure;
    double time;
    uint32_t show;
    const trl_camera *observer;
    const trl_camera *previous;
} trl_draw;
typedef enum trl_pass {
    TRL_PASS_UPLOAD,
    TRL_PASS_REALIZE,
    TRL_PASS_SHADOWS,
    TRL_PASS_TERRAIN,
    TRL_PASS_CULL,
    TRL_PASS_PROPS,
    TRL_PASS_SHADE,
    TRL_PASS_READBACK
} trl_pass;
TRL_API const char *trl_pass_name(trl_pass pass);
typedef struct trl_picture {
    uint32_t width, height;
    const uint8_t *colour;
    const float *depth;
    const uint32_t *ids;
    const float *radiance;
    const float *motion;
    const char *device;
    bool compute_raster;
    bool settled;
    bool preloaded;
    bool overflowed;
    double coarsening;
    double sun[3];
    double exposure;
    uint32_t chunks, deepest_level, draw_calls;
    uint32_t chunks_realized;
    uint64_t samples_realized;
    uint64_t octaves_realized;
    uint64_t triangles;
    uint64_t instances_resident, instances_tested, instances_drawn;
    uint64_t gpu_memory_bytes, uploaded_bytes;
    double plan_ms;
    double record_ms;
    double gpu_ms;
    double pass_ms[16];
} trl_picture;
TRL_API trl_status trl_renderer_submit(trl_renderer *renderer, const trl_frame *frame,
                                       const trl_draw *draw, trl_error *error);
TRL_API trl_status trl_renderer_receive(trl_renderer *renderer, const trl_picture **picture,
                                        trl_error *error);
TRL_API trl_status trl_renderer_render(trl_renderer *renderer, const trl_frame *frame,
                                       const trl_draw *draw, const trl_picture **picture,
                                       trl_error *error);
TRL_END_DECLS
#endif
#ifndef TERRELLA_IO_H
#define TERRELLA_IO_H
TRL_BEGIN_DECLS
typedef enum trl_raster_use { TRL_USE_ELEVATION, TRL_USE_IMAGERY, TRL_USE_MASK } trl_raster_use;
typedef struct trl_raster_desc {
    size_t struct_size;
    const trl_host *host;
    const char *file;
    trl_raster_use use;
    bool allow_network;
    const trl_body *body;
    const char *flat_crs;
    const char *crs;
    uint32_t band;
    const char *unit;
    const double *nodata;
    bool linear;
    const double *classes;
    size_t class_count;
    double cell_size;
    double height_range[2];
    double origin[2];
    bool big_endian;
    uint32_t size[2];
    const char *type;
} trl_raster_desc;
TRL_API trl_status trl_raster_open(const trl_raster_desc *desc, trl_source *source,
                                   trl_error *error);
typedef struct trl_model_file_desc {
    size_t struct_size;
    const trl_host *host;
    const char *file;
    double size;
    const char *up;
    int32_t lod_levels;
    float impostor_distance;
    const float *switch_distances;
    const char *const *lod_files;
    size_t lod_file_count;
} trl_model_file_desc;
TRL_API trl_status trl_world_load_model(trl_world *world, const trl_model_file_desc *desc,
                                        trl_model *model, trl_error *error);
typedef struct trl_scene trl_scene;
typedef struct trl_scene_desc {
    size_t struct_size;
    const trl_host *host;
    const char *name;
    const trl_body *body;
    const uint32_t *seed;
    uint32_t threads;
    bool without_imagery, without_props;
    bool allow_network;
} trl_scene_desc;
TRL_API trl_status trl_scene_open(const trl_scene_desc *desc, trl_scene **scene, trl_error *error);
TRL_API void trl_scene_close(trl_scene *scene);
TRL_API trl_world *trl_scene_world(const trl_scene *scene);
TRL_API double trl_scene_exposure(const trl_scene *scene);
TRL_API trl_status trl_scene_place_camera(const trl_scene *scene, trl_camera *camera,
                                          trl_error *error);
TRL_API trl_status trl_describe(const trl_scene_desc *desc,
                                void (*line)(void *user, const char *text), void *user,
                                trl_error *error);
typedef struct trl_table trl_table;
typedef enum trl_table_kind {
    TRL_TABLE_POINTS,
    TRL_TABLE_RAYS,
    TRL_TABLE_INSTANCES,
    TRL_TABLE_PATH
} trl_table_kind;
typedef struct trl_table_desc {
    size_t struct_size;
    const trl_host *host;
    const char *file;
    trl_table_kind kind;
    const trl_body *body;
} trl_table_desc;
typedef struct trl_row {
    size_t line;
    double at[2];
    double alt, above;
    double heading, pitch, roll;
    double scale, time;
    double position[3], rotation[4];
    double sun[3];
} trl_row;
TRL_API trl_status trl_table_open(const trl_table_desc *desc, trl_table **table, trl_error *error);
TRL_API trl_status trl_table_next(trl_table *table, const trl_row **row, trl_error *error);
TRL_API bool trl_table_ready(const trl_table *table);
TRL_API void trl_table_close(trl_table *table);
typedef struct trl_path trl_path;
typedef struct trl_path_desc {
    size_t struct_size;
    const trl_host *host;
    const char *file;
    double fps;
} trl_path_desc;
TRL_API trl_status trl_path_open(const trl_world *world, const trl_path_desc *desc, trl_path **path,
                                 trl_error *error);
TRL_API size_t trl_path_frames(const trl_path *path);
TRL_API trl_status trl_path_frame(const trl_path *path, size_t index, trl_frame *frame,
                                  double *time, trl_error *error);
TRL_API void trl_path_close(trl_path *path);
TRL_API trl_status trl_write_image(const char *file, const trl_image *image, trl_error *error);
TRL_API trl_status trl_write_floats(const char *file, uint32_t width, uint32_t height,
                                    uint32_t bands, const float *values, trl_error *error);
TRL_API trl_status trl_write_words(const char *file, uint32_t width, uint32_t height,
                                   uint32_t bands, const uint32_t *values, trl_error *error);
TRL_API trl_status trl_write_file(const char *file, const void *bytes, size_t size,
                                  trl_error *error);
typedef struct trl_export_desc {
    size_t struct_size;
    const char *file;
    double at[2], within, spacing;
} trl_export_desc;
TRL_API trl_status trl_export_ground(const trl_scene *scene, const trl_export_desc *desc,
                                     double *bound, trl_error *error);
TRL_END_DECLS
#endif
/* NOLINTEND */
