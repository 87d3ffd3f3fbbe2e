/* A world: a body, its ground, and what stands on it. It needs no GPU and no camera.
 *
 * Calls that take a `const trl_world *` may run on any threads at any time, also while the world is
 * being changed. Calls that change it must not overlap each other, the update of a view, or the use
 * of a plan. */
#ifndef TERRELLA_WORLD_H
#define TERRELLA_WORLD_H

#include <terrella/base.h>
#include <terrella/pools.h>
#include <terrella/source.h>
#include <terrella/space.h>

TRL_BEGIN_DECLS

typedef struct trl_world trl_world;

/* Invented ground. It makes the whole landscape where no elevation source covers; over one, it adds
 * only what is finer than the source's cells. */
typedef enum trl_relief {
    TRL_RELIEF_NONE,
    TRL_RELIEF_EARTHLIKE,
    TRL_RELIEF_MOONLIKE,
    TRL_RELIEF_ISLAND /* flat ground only: one island around (0, 0) */
} trl_relief;

/* What covers the ground where there is no imagery. */
typedef enum trl_cover {
    TRL_COVER_CLIMATE, /* sand, grass, rock and snow, by latitude, height, slope and moisture */
    TRL_COVER_REGOLITH /* the dust of an airless body */
} trl_cover;

typedef struct trl_world_desc {
    size_t struct_size;
    const trl_host *host; /* or NULL */
    trl_body body;
    /* Flat ground's chunks and scatter are laid out from here. Wherever that is, its places have an
     * x and a y within 100,000 km of 0. */
    double centre[2];

    /* Later sources lie over earlier ones. The world releases each, even if creation fails. */
    const trl_source *elevation;
    size_t elevation_count;
    const trl_source *imagery;
    size_t imagery_count;

    trl_relief relief;
    trl_cover cover;
    uint32_t seed;      /* of relief and scatter */
    uint32_t generator; /* the version of their rules; 0 means 1 */

    uint32_t threads;    /* workers; 0: as many as keep every processor busy */
    bool scalar;         /* leaves AVX unused, for comparing: the same bits, more slowly */
    size_t source_cache; /* bytes of source cells kept in memory; 0: 64 MiB */
    size_t ray_cache;    /* bytes of ground and scatter kept for rays and spheres; 0: 64 MiB */
} trl_world_desc;

/* Reads no cells and starts no thread; both wait until they are needed. A NULL `desc` gives level,
 * flat ground. */
TRL_API trl_status trl_world_create(const trl_world_desc *desc, trl_world **world,
                                    trl_error *error);

/* Destroy its views and renderers first, and let its queries end. Releases its sources. */
TRL_API void trl_world_destroy(trl_world *world);

/* Valid as long as the world is. */
TRL_API const trl_body *trl_world_body(const trl_world *world);

/* What surrounds the ground. Fill it with trl_environment_default first, since a zero here means
 * zero. Each effect costs nothing while it is off. */
typedef struct trl_environment {
    size_t struct_size;
    bool shadows, ocean, atmosphere;
    double sea_level;
    double wave_height; /* from trough to crest, of the larger waves */

    /* Coefficients are per metre at height 0, for red, green and blue. Each density falls by 1/e
     * over its height; ozone's peaks at three times Rayleigh's. */
    double rayleigh[3], rayleigh_height;
    double mie[3], mie_absorption[3], mie_height, mie_anisotropy;
    double ozone[3];

    /* Of the sun's disc, in degrees, from 0.001 to 10. It sets how soft shadows are. Here 0 is the
     * body's own: 0.35 on Mars, and 0.533 on any other. */
    double sun_diameter;
} trl_environment;

/* Fills in as much as environment->struct_size holds: shadows on, the ocean and the atmosphere off,
 * and the Earth's values for both. */
TRL_API void trl_environment_default(trl_environment *environment);

/* NULL sets the default. */
TRL_API trl_status trl_world_set_environment(trl_world *world, const trl_environment *environment,
                                             trl_error *error);

/* Unlike other reads, this must not overlap a change. */
TRL_API void trl_world_get_environment(const trl_world *world, trl_environment *environment);

typedef enum trl_ground_material {
    TRL_GROUND_SOIL,
    TRL_GROUND_GRASS,
    TRL_GROUND_ROCK,
    TRL_GROUND_SNOW
} trl_ground_material;

/* Draws a material with an sRGB image that tiles, `size` metres wide, in place of the built-in
 * colour and grain. Under imagery it gives only the grain. The image is copied; NULL restores the
 * built-in one. */
TRL_API trl_status trl_world_set_ground_texture(trl_world *world, trl_ground_material material,
                                                const trl_image *image, double size,
                                                trl_error *error);

TRL_END_DECLS
#endif
