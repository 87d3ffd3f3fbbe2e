/* What OpenStreetMap's tags mean. Other formats get the same meanings from fields of these names.
 */
#ifndef IO_VECTORS_TAGS_H
#define IO_VECTORS_TAGS_H

#include <terrella/terrella.h>

#include <string.h>

#define TAG_NAMES                                                                                  \
    "building,highway,railway,aeroway,waterway,natural,landuse,leisure,amenity,man_made,water,"    \
    "height,building:levels,levels,roof:shape,building:colour,roof:colour,width,lanes,oneway,"     \
    "surface,bridge,tunnel,layer,location,leaf_type,intermittent,parking"

/* In the same order. Those before TAG_WATER say what a thing is. */
typedef enum tag {
    TAG_BUILDING,
    TAG_HIGHWAY,
    TAG_RAILWAY,
    TAG_AEROWAY,
    TAG_WATERWAY,
    TAG_NATURAL,
    TAG_LANDUSE,
    TAG_LEISURE,
    TAG_AMENITY,
    TAG_MAN_MADE,
    TAG_WATER,
    TAG_HEIGHT,
    TAG_BUILDING_LEVELS,
    TAG_LEVELS,
    TAG_ROOF_SHAPE,
    TAG_BUILDING_COLOUR,
    TAG_ROOF_COLOUR,
    TAG_WIDTH,
    TAG_LANES,
    TAG_ONEWAY,
    TAG_SURFACE,
    TAG_BRIDGE,
    TAG_TUNNEL,
    TAG_LAYER,
    TAG_LOCATION,
    TAG_LEAF_TYPE,
    TAG_INTERMITTENT,
    TAG_PARKING,
    TAG_COUNT
} tag;

#define TAG_SIZE 40

/* A tag that is absent, or "no", is empty. */
typedef struct tag_values {
    char of[TAG_COUNT][TAG_SIZE];
} tag_values;

/* Whether a value is one of the words, which spaces separate. */
bool tag_is(const tag_values *tags, tag which, const char *words);

/* Metres, from a text such as "12", "12.5 m" or "40 ft"; or NaN. */
double length_in(const char *text);

bool is_underground(const tag_values *tags);

/* Each sets the kind and the looks of a feature, or gives false if the tags name no such thing. */
bool road_from_tags(const tag_values *tags, trl_map_feature *f);
bool river_from_tags(const tag_values *tags, trl_map_feature *f);
bool area_from_tags(const tag_values *tags, trl_map_feature *f);

/* How wide a strip of houses and gardens such a road is taken to have; or 0. */
double town_along(const tag_values *tags);

/* building_tags.c */

/* From its height or its levels; or NaN. */
double stated_height(const tag_values *tags);

/* Sets the looks of a building whose footprint has this area, and guesses a height that is NaN. */
void building_from_tags(const tag_values *tags, double area, trl_map_feature *f, double *height);

#endif
