/* The colours of roads, water, lines and areas, as C and GLSL both read them.
 *
 * Paint is not baked into a tile's colours, whose texels are wider than a pixel. Each texel has two
 * more words, which say where the nearest edges are, and a pixel finds its own side of those. */
#ifndef SURFACE_PAINT_H
#define SURFACE_PAINT_H

/* A paint is two words: its sRGB colour and opacity, and half its width as a float whose lowest
 * bits are its kind. A negative width is in pixels. Paint 0 is none. */
#define PAINTS 1024u
#define PAINT_KIND_MASK 15u
#define PAINT_PLAIN 0u
#define PAINT_PAVED 1u /* these four are roads, in the order of trl_road_surface */
#define PAINT_MARKED 2u
#define PAINT_DIRT 3u
#define PAINT_RAILS 4u
#define PAINT_LAKE 5u /* these two are water */
#define PAINT_RIVER 6u
/* It is there from the start, for the water of land cover. */
#define PAINT_OF_LAND_WATER 1u

/* A texel's first word is of the nearest line:
 *   how far away its middle is, as a share of half its width and PAINT_REACH texels (15 bits);
 *   whether the line runs to the left, as seen from its middle (1);
 *   the direction from its middle, in turns (9);
 *   how far along it that is, in PAINT_PERIODs (7). */
#define PAINT_REACH 20.0
#define PAINT_DISTANCE_STEPS 32767u
#define PAINT_RUNS_LEFT 0x8000u
#define PAINT_TURN_SHIFT 16u
#define PAINT_TURN_STEPS 512u
#define PAINT_PHASE_SHIFT 25u
#define PAINT_PHASE_STEPS 128u
#define PAINT_PERIOD 9.0 /* metres */

/* Its second has that line's paint (10), that of the area under the texel (10), and how far away
 * the area's nearest edge is, as a share of PAINT_BAND texels (8). Then come flags. */
#define PAINT_AREA_SHIFT 10u
#define PAINT_EDGE_SHIFT 20u
#define PAINT_EDGE_STEPS 255u
#define PAINT_BAND 1.6
#define PAINT_AT_POINT (1u << 28) /* the line is nearest at a corner or an end */
#define PAINT_AT_JUNCTION (1u << 29)
#define PAINT_DRY (1u << 30)

/* A chunk's texels follow so many pairs of words. They are:
 *   1 if it has texels, and their size;
 *   its first edge's length, and its second edge along that;
 *   its second edge across the first, and the geoid at corner 0;
 *   the geoid at corners 1 and 2.
 * Directions turn from the first edge toward the second. */
#define PAINT_HEADER 4u

#endif
