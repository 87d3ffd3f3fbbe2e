/* Props: models, and layers of their instances: listed, scattered by rule, or moving. Calls that
 * take a world that is not const change it; world.h says what they may overlap. */
#ifndef TERRELLA_PROPS_H
#define TERRELLA_PROPS_H

#include <terrella/feature.h>
#include <terrella/pools.h>
#include <terrella/world.h>

TRL_BEGIN_DECLS

typedef struct trl_model {
    uint32_t index, generation;
} trl_model;

/* Layers are numbered from 0 in the order they were added, and a number is never used twice. */
typedef uint32_t trl_layer;

/* That of a building's hit, and of a lidar's point on anything but a prop. */
#define TRL_NO_LAYER UINT32_MAX

/* Buildings and bridges are in none. A plan's clusters of them have this number. */
#define TRL_LAYER_BUILDINGS 0xfffffff3u

/* One material's share of a model. Images with no pixels are absent. */
typedef struct trl_part_desc {
    size_t struct_size;
    const trl_mesh_desc *mesh;
    trl_material_uniforms material; /* start from trl_material_default() */
    trl_image albedo, normal_map, surface_map;
} trl_part_desc;

/* A model is in metres, with Z up and Y ahead. */
typedef struct trl_model_desc {
    size_t struct_size;
    const char *name; /* for messages */
    const trl_part_desc *parts;
    size_t part_count;
    /* Past this switch distance a baked impostor is drawn. 0: where it is as good as the mesh, if
     * the model has LODs at all. INFINITY: never. */
    float impostor_distance;
} trl_model_desc;

/* Copies the meshes and images, and builds the LODs and the impostor before it returns. The handle
 * lasts until the model is removed. */
TRL_API trl_status trl_world_add_model(trl_world *world, const trl_model_desc *desc,
                                       trl_model *model, trl_error *error);

#define TRL_BUILTIN_VARIANTS 3

typedef struct trl_builtin_desc {
    size_t struct_size;
    /* The trees are "conifer", "broadleaf", "birch", "palm", "acacia" and "kapok". The rest are
     * "cactus", "bush", "fern", "grass", "flowers", "log", "litter", "rock" and "marker". */
    const char *name;
    uint32_t variant;              /* below TRL_BUILTIN_VARIANTS */
    double size;                   /* its height; 0: its natural one */
    int32_t lod_levels;            /* as in trl_mesh_desc, but 0 means TRL_MAX_LOD_LEVELS */
    const float *switch_distances; /* as in trl_mesh_desc */
    float impostor_distance;       /* as in trl_model_desc */
    double tint[3]; /* multiplies the linear colour of its leaves, or of all of it; zeros: none */
    /* Makes only what queries need, which is far quicker: no LODs, no impostor, and no textures but
     * those that cut it out. */
    bool shapes_only;
} trl_builtin_desc;

/* As trl_world_add_model, with a model that the library makes. */
TRL_API trl_status trl_world_add_builtin_model(trl_world *world, const trl_builtin_desc *desc,
                                               trl_model *model, trl_error *error);

/* The same for `count` of them, which the world's threads make at once. It adds all or none. */
TRL_API trl_status trl_world_add_builtin_models(trl_world *world, size_t count,
                                                const trl_builtin_desc *descs, trl_model *models,
                                                trl_error *error);

/* Fails while a layer uses the model. Compacts the mesh pool once half of it is gaps. */
TRL_API trl_status trl_world_remove_model(trl_world *world, trl_model model, trl_error *error);

/* The pools that a plan's clusters point into. Valid as long as the world is. */
TRL_API const trl_mesh_pool *trl_world_mesh_pool(const trl_world *world);
TRL_API const trl_texture_pool *trl_world_texture_pool(const trl_world *world);

typedef struct trl_transform {
    double position[3];
    float axes[3][3]; /* the model's X, Y and Z in world axes, scale included */
} trl_transform;

/* Upright at a place, facing `heading`. A negative scale mirrors left and right. */
TRL_API trl_transform trl_transform_from_place(const trl_body *body, const double at[2],
                                               double height, double heading, double scale);

/* The same, turned as an aircraft is: by its heading, then its nose up by `pitch`, then its right
 * side down by `roll`. */
TRL_API trl_transform trl_transform_from_angles(const trl_body *body, const double at[2],
                                                double height, double heading, double pitch,
                                                double roll, double scale);

/* From a rotation that takes the model's axes to the world's: a quaternion w, x, y, z, of any
 * length but 0. */
TRL_API trl_transform trl_transform_from_pose(const double position[3], const double rotation[4],
                                              double scale);

/* Adds an empty layer of listed instances. A `cull_distance` of 0 is no limit. `layer` may be
 * NULL. */
TRL_API trl_status trl_world_add_props(trl_world *world, trl_model model, double cull_distance,
                                       trl_layer *layer, trl_error *error);

/* Adds all of them or none. Ids count up from 0 in each layer and are never used twice;
 * `first_id` may be NULL. */
TRL_API trl_status trl_world_add_instances(trl_world *world, trl_layer layer, size_t count,
                                           const trl_transform *transforms, uint64_t *first_id,
                                           trl_error *error);

/* For a listed instance, which keeps its id. A renderer's next frame gives it this move as its
 * motion. */
TRL_API trl_status trl_world_move_instance(trl_world *world, trl_layer layer, uint64_t id,
                                           const trl_transform *transform, trl_error *error);

/* Removes a listed instance, or hides a scattered one for as long as the world lasts. */
TRL_API trl_status trl_world_remove_instance(trl_world *world, trl_layer layer, uint64_t id,
                                             trl_error *error);

/* Adds an empty layer for instances that move in every frame. The arguments are as for
 * trl_world_add_props. */
TRL_API trl_status trl_world_add_movers(trl_world *world, trl_model model, double cull_distance,
                                        trl_layer *layer, trl_error *error);

/* Replaces all of such a layer's instances. Mover k has the id k, and its motion is from where the
 * call before put mover k; so a second call with the same transforms makes them stand still.
 * `colours` are sRGB, and multiply the model's own; they may be NULL. If it fails, the movers stay
 * where they were.
 *
 * A transform whose axes are all zero hides that mover from pictures and queries, so that the
 * others keep their ids. It has no motion in the call that brings it back. */
TRL_API trl_status trl_world_set_movers(trl_world *world, trl_layer layer, size_t count,
                                        const trl_transform *transforms,
                                        const uint8_t (*colours)[3], trl_error *error);

/* A range {low, high} of {0, 0} is no limit. */
typedef struct trl_scatter_desc {
    size_t struct_size;
    const trl_model *models; /* variants, picked evenly; at most TRL_MAX_VARIANTS */
    size_t model_count;
    double per_km2;        /* on ground that every limit below allows */
    double height[2];      /* of the ground */
    double slope[2];       /* degrees, measured over a metre */
    double temperature[2]; /* yearly mean in degrees Celsius, from latitude and height */
    double moisture[2];    /* 0 is desert, 1 is rainforest */
    double scale[2];       /* {0, 0}: 1 */
    double align;          /* 0 stands upright, 1 along the ground's normal */
    double clumping;       /* 0 is even, 1 leaves half the ground bare; the mean density holds */
    double clump_size;     /* 0: 200 m */
    /* Its values, 0 to 1, scale the density, which is 0 in voids and outside it. Or NULL. The world
     * releases it, even if the call fails. */
    const trl_source *mask;
    double cull_distance; /* 0: as far as a million instances reach, and at most 8 km */

    /* With a count, it follows the land cover. These are shares of the density, from 0 to 1, by
     * trl_land; kinds past the count get none. Temperature, moisture and clumping then count only
     * where the land is unknown. Over imagery, its plants take the image's colour. */
    const double *land_shares;
    size_t land_share_count;
    /* It grows only in these areas, and within these lines' widths. Only their shapes are used. */
    const trl_map_feature *mask_features;
    size_t mask_feature_count;

    /* Generator 2's. The masks multiply the density. */
    const trl_mask *masks;
    size_t mask_count;
    /* If not 0, the instances are rocks that follow Golombek and Rapp's law, and those of all sizes
     * would cover this share of the ground. `scale` is then their diameters, and `per_km2` is 0. */
    double rock_cover;
} trl_scatter_desc;

/* The instances depend only on the desc, the layer's place among the scatter layers, the world's
 * seed and generator, and the ground. `layer` may be NULL. */
TRL_API trl_status trl_world_add_scatter(trl_world *world, const trl_scatter_desc *desc,
                                         trl_layer *layer, trl_error *error);

/* Removes a layer of any kind, with its instances. Its models stay. */
TRL_API trl_status trl_world_remove_layer(trl_world *world, trl_layer layer, trl_error *error);

/* What a pixel, a hit or a lidar's point shows. */
typedef enum trl_class {
    TRL_CLASS_SKY,
    TRL_CLASS_SOIL, /* sand and regolith too */
    TRL_CLASS_GRASS,
    TRL_CLASS_ROCK,
    TRL_CLASS_SNOW,
    TRL_CLASS_WATER,
    TRL_CLASS_PROP, /* of a layer that has been given no class */
    TRL_CLASS_ROAD,
    TRL_CLASS_BUILDING,
    TRL_CLASS_FIRST_NAMED = 16
} trl_class;

/* Gives a layer the class of that name, which is UTF-8. Names other than those of trl_class are
 * numbered from TRL_CLASS_FIRST_NAMED, as they are first given. NULL makes it a plain prop again.
 */
TRL_API trl_status trl_world_set_class(trl_world *world, trl_layer layer, const char *name,
                                       trl_error *error);

/* TRL_CLASS_SKY if there is no such layer. */
TRL_API uint32_t trl_world_class_of(const trl_world *world, trl_layer layer);

/* One more than the highest number that a class has. */
TRL_API uint32_t trl_world_class_count(const trl_world *world);

/* It lasts as long as the world. NULL if no class has that number. */
TRL_API const char *trl_world_class_name(const trl_world *world, uint32_t number);

/* Writes the numbers of up to `capacity` layers, in order, and returns how many there are. */
TRL_API size_t trl_world_layers(const trl_world *world, trl_layer *layers, size_t capacity);

typedef struct trl_instance {
    trl_layer layer;
    trl_model model;
    uint64_t id;
    trl_transform transform;
} trl_instance;

/* Calls `visit` for every instance within `within` metres of `at`, whatever its height, by layer
 * and in a fixed order, until it returns false. `visit` runs on the calling thread, must not change
 * the world, and must not keep `instance`. */
TRL_API trl_status trl_world_instances(const trl_world *world, const double at[2], double within,
                                       bool (*visit)(void *user, const trl_instance *instance),
                                       void *user, trl_error *error);

TRL_END_DECLS
#endif
