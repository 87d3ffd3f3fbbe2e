/* A world: a body, its ground, and what stands on it. It needs no GPU and no camera.
 *
 * Calls that take a `const trl_world *` may run on any threads at any time, also while the world is
 * being changed. Calls that change it must not overlap each other, the update of a view, or the use
 * of a plan. */
#ifndef TERRELLA_WORLD_H
#define TERRELLA_WORLD_H

#include <terrella/base.h>
#include <terrella/layers.h>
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
    TRL_RELIEF_ISLAND, /* flat ground only: one island around (0, 0) */
    TRL_RELIEF_DETAIL, /* only what is finer than the sources' cells, and nothing outside them */
    TRL_RELIEF_LAYERS  /* your own. TRL_RELIEF_NONE means this too, if there are layers */
} trl_relief;

/* What covers the ground where there is no imagery. */
typedef enum trl_cover {
    TRL_COVER_CLIMATE, /* sand, grass, rock and snow, by latitude, height, slope and moisture */
    TRL_COVER_REGOLITH /* the dust of an airless body */
} trl_cover;

/* What is known to grow or stand on real ground. It sets the ground's colour, and scatter can
 * follow it. */
typedef enum trl_land {
    TRL_LAND_UNKNOWN, /* imagery decides, or else the climate */
    TRL_LAND_FOREST,  /* becomes one of the next three, by the climate */
    TRL_LAND_CONIFERS,
    TRL_LAND_BROADLEAVES,
    TRL_LAND_MIXED_FOREST,
    TRL_LAND_PARK, /* grass with some trees; orchards too */
    TRL_LAND_SHRUBS,
    TRL_LAND_SAVANNA,
    TRL_LAND_GRASS,
    TRL_LAND_STEPPE,
    TRL_LAND_CROPS,
    TRL_LAND_WETLAND,
    TRL_LAND_TUNDRA, /* heath too */
    TRL_LAND_BARE,   /* becomes one of the next two, by the climate */
    TRL_LAND_ROCK,
    TRL_LAND_SAND,
    TRL_LAND_SNOW,
    TRL_LAND_TOWN,     /* houses and gardens */
    TRL_LAND_INDUSTRY, /* mostly paved */
    TRL_LAND_WATER
} trl_land;

/* A static string, such as "mixed_forest"; or NULL past the last. */
TRL_API const char *trl_land_name(trl_land land);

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
    uint32_t generator; /* the version of their rules; 0 means 1, or 2 with layers or rules */

    uint32_t threads;    /* workers; 0: as many as keep every processor busy */
    bool scalar;         /* leaves AVX unused, for comparing: the same bits, more slowly */
    size_t source_cache; /* bytes of source cells kept in memory; 0: 64 MiB */
    size_t ray_cache;    /* bytes of ground and scatter kept for rays and spheres; 0: 64 MiB */

    /* The world releases these too. The cells of land cover are the numbers of trl_land, as floats.
     * Those that are TRL_LAND_UNKNOWN show the sources before them. */
    const trl_source *land_cover;
    size_t land_cover_count;
    /* Both may be NULL. The first is how far the sea lies above its `sea_level` at each place, as
     * floats. The second is a mask of land that the sea does not cover, however low it is. */
    const trl_source *geoid, *dry_land;

    /* Generator 2's. Layers shape the ground in their order. */
    const trl_relief_layer *layers;
    size_t layer_count;
    const trl_biome *biomes;
    size_t biome_count;
    const trl_material_rule *materials;
    size_t material_count;
} trl_world_desc;

/* Reads no cells and starts no thread, unless a layer of rivers must drain the land. A NULL `desc`
 * gives level, flat ground. */
TRL_API trl_status trl_world_create(const trl_world_desc *desc, trl_world **world,
                                    trl_error *error);

/* Destroy its views and renderers first, and let its queries end. Releases its sources. */
TRL_API void trl_world_destroy(trl_world *world);

/* Valid as long as the world is. */
TRL_API const trl_body *trl_world_body(const trl_world *world);

typedef enum trl_phase_function {
    TRL_PHASE_LEGENDRE, /* 1 + b cos g + c (1.5 cos^2 g - 0.5) */
    /* Two lobes of the width b. The one toward the sun has the weight (1 + c) / 2. */
    TRL_PHASE_HENYEY_GREENSTEIN
} trl_phase_function;

/* How regolith reflects, by Hapke's model. */
typedef struct trl_hapke {
    double w; /* the albedo of single scattering, below 1. 0: the ground is matte */
    double b, c;
    double b0, h; /* the height and the width of the opposition surge */
    double theta; /* the roughness, up to 60 degrees */
    trl_phase_function phase;
    /* The ground's colour is left out, and `w` alone sets how bright it is. Otherwise the model is
     * scaled to match matte ground that is seen from above, with the sun 30 degrees from there. */
    bool absolute;
    uint64_t _spare[4];
} trl_hapke;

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

    /* Colours that stand for the ground's own, under any imagery. They change nothing else. */
    uint32_t tints;         /* TRL_TINT_* */
    double tint_heights[2]; /* for TRL_TINT_HEIGHTS: those that get the first colour and the last */

    double mie_anisotropies[3]; /* for red, green and blue; zeros: all are `mie_anisotropy` */
    trl_hapke hapke;            /* of TRL_COVER_REGOLITH */
    /* Ground and props hide the sky, and light each other. It needs shadows. Without it, and under
     * a memory cap of less than 256 MiB, shade has the light of open ground. */
    bool bounce;
    /* With no atmosphere, a sky that is not drawn keeps shade readable. Regolith and exact light
     * never have it. */
    bool plain_sky;
    bool lit_windows; /* at night */

    /* From 1 to 366. It turns the colour of deciduous plants, away from the tropics. 0: it is
     * summer everywhere. */
    double day_of_year;
} trl_environment;

#define TRL_TINT_BACKDROP 1u /* a plain grey outside all elevation sources, with nothing on it */
#define TRL_TINT_SEA 2u      /* blue where the ground is exactly at sea level */
#define TRL_TINT_DEPTHS 4u   /* blue where it is lower, unless it is dry land */
#define TRL_TINT_HEIGHTS 8u  /* a map's colours, with no grain */

/* Fills in as much as environment->struct_size holds. The ocean and the atmosphere are off, and
 * have the Earth's values. The other effects are on, and regolith is the Moon's. */
TRL_API void trl_environment_default(trl_environment *environment);

/* Fills the air with dust like that of Mars, which makes the sky tan and a sunset blue. It turns
 * the atmosphere on, and replaces the fields for Mie scattering. `optical_depth` is straight up:
 * 0.5 is a usual day, and 4 a storm. */
TRL_API void trl_environment_set_dust(trl_environment *environment, double optical_depth);

/* NULL sets the default. */
TRL_API trl_status trl_world_set_environment(trl_world *world, const trl_environment *environment,
                                             trl_error *error);

/* Unlike other reads, this must not overlap a change. */
TRL_API void trl_world_get_environment(const trl_world *world, trl_environment *environment);

/* Draws a material with an sRGB image that tiles, `size` metres wide, in place of the built-in
 * colour and grain. Under imagery it gives only the grain. The image is copied; NULL restores the
 * built-in one. */
TRL_API trl_status trl_world_set_ground_texture(trl_world *world, trl_ground_material material,
                                                const trl_image *image, double size,
                                                trl_error *error);

/* Images that tile, `size` metres wide. The colour is needed; others may have no pixels. */
typedef struct trl_ground_maps {
    size_t struct_size;
    double size;
    trl_image colour;    /* sRGB */
    trl_image normal;    /* with green toward the image's top, as in glTF */
    trl_image roughness; /* in its green, so that a grey one serves, and glTF's too */
    /* In its red. Where two materials meet, the higher shows. It does not move the ground. */
    trl_image height;
} trl_ground_maps;

/* As trl_world_set_ground_texture, with more maps. `material` is a trl_ground_material, or
 * TRL_GROUND_FIRST_RULE plus the number of one of the world's rules. */
TRL_API trl_status trl_world_set_ground_maps(trl_world *world, uint32_t material,
                                             const trl_ground_maps *maps, trl_error *error);

TRL_END_DECLS
#endif
