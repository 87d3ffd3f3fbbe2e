/* Where soil gives way to grass, rock, sand and snow. The GPU colours the ground by these, and the
 * CPU names what a ray hit. A pair is the two edges of a smooth ramp, from none to all. */
#ifndef SURFACE_COVER_LIMITS_H
#define SURFACE_COVER_LIMITS_H

/* Measured ground has no moisture of its own. */
#define MOTTLE_SIZE 170.0 /* metres */
#define MOTTLE_SEED 3u
#define MOTTLE_MOISTURE 0.07
#define LEVEL_MOISTURE 0.02
#define DRYING_BY_SLOPE 0.17

#define TUNDRA_TEMPERATURES 1.5, -4.0 /* degrees Celsius, at half moisture */
#define WARMTH_BY_MOISTURE 2.0
#define TUNDRA_COVER 0.8
#define GRASS_MOISTURES 0.27, 0.5

#define STEEPER_ON_CRESTS 0.03
#define MOISTURE_THAT_HOLDS_SOIL 0.55
#define STEEPER_WHEN_DRY 0.25
#define STEEPER_WHEN_COLD 0.25
#define CLIFF_SLOPES 0.7, 1.05
#define LAND_CLIFF_SLOPES 1.0, 1.35 /* where the land cover is known */
#define BARREN_TEMPERATURES -3.0, -7.0
#define CREST_COOLING 0.5        /* degrees Celsius */
#define BEDROCK_SLOPES 0.55, 0.8 /* under regolith */

#define MIDDLING_MOISTURE 0.6
#define BEACH_HEIGHTS 2.2, 1.2   /* metres above the sea */
#define BEACH_LOWER_WHEN_WET 3.0 /* metres */

#define SNOW_TEMPERATURES -5.2, -6.2
#define MELT_ON_CRESTS 0.25 /* degrees Celsius, as are the next two */
#define MELT_BY_SLOPE 3.5
#define SNOW_BY_MOISTURE 9.0
#define SNOW_HOLDS 1.0, 0.8 /* slopes */

#endif
