/* Ground of your own design: layers that shape it, and rules that give it biomes and materials.
 * docs/layers.md has examples. All of these are needed only during the call that takes them. */
#ifndef TERRELLA_LAYERS_H
#define TERRELLA_LAYERS_H

#include <terrella/base.h>
#include <terrella/source.h>

TRL_BEGIN_DECLS

/* A factor that goes smoothly from 0, where a value is `from`, to 1, where it is `to`. If both are
 * 0, the factor is the value itself. The value is a layer's, a biome's, or one of these:
 *
 *   height, slope        of the ground so far, in metres and in degrees
 *   latitude             in degrees; abs_latitude is the same north and south
 *   temperature          the yearly mean in degrees Celsius, from latitude and height
 *   moisture             0 is desert, 1 is rainforest
 *   crest                -1 in a gully, +1 on a ridge; among craters, 1 on fresh ejecta
 *   river, hills, upland from a layer of rivers: metres to water, how high the hills are, and how
 *                        far up them it is, from 0 to about 1 */
typedef struct trl_mask {
    const char *by;
    double from, to;
    uint64_t _spare[2];
} trl_mask;

typedef enum trl_landform {
    /* Noise, mostly from -1 to 1, with features from `size` down to `smallest`. */
    TRL_LANDFORM_NOISE,
    TRL_LANDFORM_RIDGES,  /* with sharp crests */
    TRL_LANDFORM_BILLOWS, /* with sharp valleys */
    TRL_LANDFORM_BLOCKS,  /* with flat tops and steep sides */

    TRL_LANDFORM_WARP,     /* has no value; it bends the layers that name it, by `amount` metres */
    TRL_LANDFORM_DUNES,    /* from 0 to 1, `size` apart, under a wind from `heading` */
    TRL_LANDFORM_STRATA,   /* from -1 to 1, in beds of height that are `size` thick */
    TRL_LANDFORM_SUM,      /* of `of`, or 1 if there is none */
    TRL_LANDFORM_CURVE,    /* of that sum, through `points` */
    TRL_LANDFORM_DISTANCE, /* metres from `at`, less `size`, over which it is rounded */
    TRL_LANDFORM_RASTER,   /* from 0 to 1, as a scatter layer's mask is */

    /* These shape the ground by themselves. Their value is the metres that they add. */
    TRL_LANDFORM_TERRACES, /* steps that are `size` high */
    TRL_LANDFORM_EROSION,  /* gullies that run down the slope, from `size` to `smallest` apart */
    TRL_LANDFORM_CRATERS,  /* from `size` to `smallest` across */
    TRL_LANDFORM_RIVERS    /* drains the ground so far. It has no value, and there is at most one */
} trl_landform;

/* Zeros are defaults, and a kind ignores what it has no use for. Lengths are metres. */
typedef struct trl_relief_layer {
    size_t struct_size;
    const char *name; /* by which others use its value; or NULL */
    trl_landform kind;
    uint32_t seed;
    const trl_mask *masks; /* they multiply its value */
    size_t mask_count;
    /* Its value times these is added to the ground. For rivers, `height` is that of the hills
     * between them, times `of`; and `moisture` is how much the wind's rain changes the land's. */
    double height, moisture;

    double size, smallest; /* a `smallest` of 0 is a 32nd of the size */
    double roughness;      /* each half size is this share as high, up to 1; 0: 0.5 */
    double amount;         /* for the three that shape the ground, a factor; 0: 1 */
    const char *warp;      /* the name of one, for noise and dunes; or NULL */
    /* Names of values, which are added up. For strata and terraces they tilt the beds. */
    const char *const *of;
    size_t of_count;
    const double (*points)[2]; /* x must rise; corners are rounded, and the ends are level */
    size_t point_count;
    double heading;
    double at[2];
    const trl_source *raster; /* the world releases it, even if creation fails */

    /* A square kilometre has density * (D / 1 km)^-exponent craters that are wider than D. */
    double density, exponent; /* an exponent of 0 is 2 */
    double ages[2];           /* from 0, which is fresh, to 1; zeros: all of them */

    /* Of rivers, whose main valleys are `size` apart. */
    const char *plateau; /* a value from 0 to 1 that gives hills flat tops; or NULL */
    double lakes;        /* the share of the main valleys' junctions that have one */
    double width;        /* a factor; 0: 1 */
    double sea_level;
} trl_relief_layer;

/* A name for where its masks hold. Each biome lies over those before it, so their values add up to
 * at most 1. Their masks, and those of materials and scatter, see the finished ground. */
typedef struct trl_biome {
    size_t struct_size;
    const char *name;
    const trl_mask *masks;
    size_t mask_count;
} trl_biome;

typedef enum trl_ground_material {
    TRL_GROUND_SOIL,
    TRL_GROUND_GRASS,
    TRL_GROUND_ROCK,
    TRL_GROUND_SNOW,
    TRL_GROUND_FIRST_RULE = 16 /* the materials of a world's rules are numbered from here */
} trl_ground_material;

/* Each lies over the built-in cover, and over those before it. */
typedef struct trl_material_rule {
    size_t struct_size;
    const char *name; /* for messages; or NULL */
    const trl_mask *masks;
    size_t mask_count;
    double opacity;           /* up to 1; 0: 1 */
    trl_ground_material like; /* a built-in one, for its grain and its class */
    uint8_t colour[3];        /* sRGB */
    uint8_t _pad;
} trl_material_rule;

typedef struct trl_crater {
    uint64_t id;
    double at[2];
    double diameter, depth; /* of its rim, and from there down to its floor */
    double age;             /* from 0, which is fresh, to 1 */
} trl_crater;

TRL_END_DECLS
#endif
