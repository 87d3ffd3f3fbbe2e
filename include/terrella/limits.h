/* The most that a call takes. Past one of these it fails with TRL_ERROR_LIMIT, before it allocates
 * for the input. A later release may raise them, and never lowers them. */
#ifndef TERRELLA_LIMITS_H
#define TERRELLA_LIMITS_H

#define TRL_MAX_THREADS 256
#define TRL_MAX_IMAGE_SIDE 16384 /* pixels, of a camera */
#define TRL_MAX_CHUNK_SLOTS 4194304
#define TRL_MAX_CHUNKS_PER_UPDATE 32768

#define TRL_MAX_SOURCES 4096          /* elevation, imagery and masks, in a world's life */
#define TRL_MAX_SOURCE_SIDE 536870912 /* cells */
/* Cells in the coarsest level that a source serves, all of which are read for its pyramid. */
#define TRL_MAX_SOURCE_CELLS 1099511627776

#define TRL_MAX_RELIEF_LAYERS 64
#define TRL_MAX_LAYER_NAME 63 /* bytes */
#define TRL_MAX_MASKS 8       /* of one layer or rule */
#define TRL_MAX_CURVE_POINTS 16
#define TRL_MAX_RASTER_LAYERS 4
#define TRL_MAX_BIOMES 32
#define TRL_MAX_MATERIAL_RULES 28
#define TRL_MAX_SCATTER_RULES 1024     /* scatter layers that have masks, in a world's life */
#define TRL_MAX_CRATER_PLACES 50000000 /* that one listing looks in: a few for each crater */

#define TRL_MAX_EDIT_POINTS 1000000
#define TRL_MAX_FEATURE_POINTS 40000000 /* in one call, with those that are put between them */
#define TRL_MAX_FEATURE_WIDTH 10000     /* metres */
#define TRL_MAX_FEATURE_PIXELS 16
#define TRL_MAX_PAINTS 1022 /* colours, widths and surfaces that differ, in a world's life */
#define TRL_MAX_BUILDINGS 20000000
#define TRL_MAX_BUILDING_POINTS 65535
#define TRL_MAX_BUILDING_SIZE 20000 /* metres, each way */
#define TRL_MAX_COLLIDER_SIDE 4097  /* vertices */
#define TRL_MIN_SPHERE_RADIUS 0.001 /* metres, of a sweep or an overlap */
#define TRL_MAX_SPHERE_RADIUS 1000

#define TRL_MAX_TRIANGLES 16000000 /* in a mesh, which may have three times as many vertices */
#define TRL_MAX_LOD_LEVELS 12      /* of a mesh, itself included */
#define TRL_MAX_PARTS 256          /* materials in a model */
#define TRL_MAX_BUILTINS_AT_ONCE 1024
#define TRL_MAX_TEXTURE_IMAGE_SIDE 32768 /* pixels, of an image given as a texture */

#define TRL_MAX_LAYERS 60000        /* at once */
#define TRL_MAX_MOVERS 16000000     /* in a layer */
#define TRL_MAX_CLASSES 4096        /* numbers, in a world's life */
#define TRL_MAX_CLASS_NAME 255      /* bytes */
#define TRL_MAX_INSTANCES 200000000 /* in a listed layer's life */
#define TRL_MAX_VARIANTS 8          /* models in a scatter layer */
#define TRL_MAX_PER_KM2 200000000
#define TRL_MAX_SCATTER_IN_RANGE 64000000 /* one layer's instances within its cull_distance */

#define TRL_MAX_LIGHT_GROUPS 64
#define TRL_MAX_LIGHTS 2000000 /* in a group */
#define TRL_MAX_STARS 4000000
#define TRL_MAX_PATHS 65536 /* for each pixel, of exact light */

#endif
