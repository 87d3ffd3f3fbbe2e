/* Roads, water and land use, from their tags. */
#include "io/vectors/tags.h"

#include "base/host.h"
#include "base/maths.h"
#include "io/common/number.h"
#include "io/common/text.h"

#include <stdio.h>

#define METRES_PER_FOOT 0.3048
#define LANE_WIDTH 3.2
#define WIDEST_ROAD 80
#define WIDEST_RIVER 2000
#define STREET_WITH_ITS_HOUSES 60

bool tag_is(const tag_values *tags, tag which, const char *words) {
    const char *value = tags->of[which];
    return *value && is_word_of(words, value, strlen(value));
}

double length_in(const char *text) {
    text += strspn(text, " ");
    char digits[TAG_SIZE];
    int size = (int)strspn(text, DIGITS "-+.,eE");
    snprintf(digits, sizeof digits, "%.*s", size, text);
    number parsed;
    if (!size || !number_parse(digits, &parsed))
        return NAN;
    const char *unit = text + size + strspn(text + size, " ");
    return parsed.value * (*unit == '\'' || *unit == 'f' ? METRES_PER_FOOT : 1);
}

bool is_underground(const tag_values *tags) {
    /* A road through a building goes on at either side of it. */
    return (*tags->of[TAG_TUNNEL] && !tag_is(tags, TAG_TUNNEL, "building_passage")) ||
           tag_is(tags, TAG_LOCATION, "underground") || tag_is(tags, TAG_PARKING, "underground");
}

/* ---- Lines ---- */

typedef struct road_class {
    tag key;
    trl_road_surface surface;
    const char *values;
    double width;
} road_class;

/* Earlier ones lie over later ones. */
static const road_class road_classes[] = {
    {TAG_AEROWAY, TRL_ROAD_MARKED, "runway", 45},
    {TAG_AEROWAY, TRL_ROAD_PAVED, "taxiway", 18},
    {TAG_HIGHWAY, TRL_ROAD_MARKED, "motorway", 10},
    {TAG_HIGHWAY, TRL_ROAD_MARKED, "trunk", 9},
    {TAG_HIGHWAY, TRL_ROAD_MARKED, "primary", 8},
    {TAG_HIGHWAY, TRL_ROAD_MARKED, "secondary", 7},
    {TAG_HIGHWAY, TRL_ROAD_MARKED, "tertiary", 6.5},
    {TAG_HIGHWAY, TRL_ROAD_PAVED, "raceway", 10},
    {TAG_HIGHWAY, TRL_ROAD_PAVED, "residential unclassified road busway", 5.5},
    {TAG_HIGHWAY, TRL_ROAD_PAVED,
     "motorway_link trunk_link primary_link secondary_link tertiary_link living_street pedestrian",
     5},
    {TAG_HIGHWAY, TRL_ROAD_PAVED, "service", 3.5},
    {TAG_RAILWAY, TRL_ROAD_RAILS, "rail light_rail narrow_gauge subway funicular preserved", 4},
    {TAG_HIGHWAY, TRL_ROAD_DIRT, "track", 3},
    {TAG_HIGHWAY, TRL_ROAD_PAVED, "cycleway footway steps", 2},
    {TAG_HIGHWAY, TRL_ROAD_DIRT, "path bridleway", 1},
    {TAG_MAN_MADE, TRL_ROAD_PAVED, "pier", 3},
    {TAG_MAN_MADE, TRL_ROAD_PAVED, "breakwater groyne", 4}};

#define UNPAVED "unpaved gravel fine_gravel compacted dirt earth ground sand grass mud pebblestone"
#define PAVED "paved asphalt concrete paving_stones sett cobblestone"

/* To half a metre, and more coarsely if it is wide, since a world takes only so many widths. */
static double width_of(const tag_values *tags, double usual, double most) {
    double stated = length_in(tags->of[TAG_WIDTH]);
    double width = stated >= 0.3 && stated <= most ? stated : usual;
    double step = width > 100 ? 50 : width > 15 ? 5 : 0.5;
    return greater(0.5, round(width / step) * step);
}

bool road_from_tags(const tag_values *tags, trl_map_feature *f) {
    const road_class *class = road_classes;
    while (class < road_classes + COUNT_OF(road_classes) &&
           !tag_is(tags, class->key, class->values))
        class ++;
    if (class == road_classes + COUNT_OF(road_classes))
        return false;
    f->kind =
        *tags->of[TAG_BRIDGE] || tag_is(tags, TAG_MAN_MADE, "pier") ? TRL_MAP_BRIDGE : TRL_MAP_ROAD;
    f->rank = -(int32_t)(class - road_classes);
    f->surface = class->surface;
    double lanes = length_in(tags->of[TAG_LANES]);
    double usual = class->width;
    if (class->key == TAG_HIGHWAY && class->surface == TRL_ROAD_MARKED) {
        bool is_single = lanes == 1 || (*tags->of[TAG_ONEWAY] && isnan(lanes) && usual < 9);
        usual = is_single ? 5 : lanes > 2 && lanes < 12 ? lanes * LANE_WIDTH + 1 : usual;
        f->surface = is_single ? TRL_ROAD_PAVED : f->surface;
    }
    f->width = width_of(tags, usual, WIDEST_ROAD);
    if (class->key != TAG_RAILWAY && tag_is(tags, TAG_SURFACE, UNPAVED))
        f->surface = TRL_ROAD_DIRT;
    if (class->surface == TRL_ROAD_DIRT && tag_is(tags, TAG_SURFACE, PAVED))
        f->surface = TRL_ROAD_PAVED;
    return true;
}

double town_along(const tag_values *tags) {
    return tag_is(tags, TAG_HIGHWAY, "residential living_street pedestrian")
               ? STREET_WITH_ITS_HOUSES
               : 0;
}

bool river_from_tags(const tag_values *tags, trl_map_feature *f) {
    double usual = tag_is(tags, TAG_WATERWAY, "river")         ? 10
                   : tag_is(tags, TAG_WATERWAY, "canal")       ? 8
                   : tag_is(tags, TAG_WATERWAY, "stream")      ? 2
                   : tag_is(tags, TAG_WATERWAY, "ditch drain") ? 1
                                                               : 0;
    if (usual == 0 || (usual < 5 && *tags->of[TAG_INTERMITTENT]))
        return false;
    f->kind = TRL_MAP_RIVER;
    f->width = width_of(tags, usual, WIDEST_RIVER);
    return true;
}

/* ---- Areas ---- */

static const struct {
    tag key;
    trl_land land;
    const char *values;
} lands[] = {
    {TAG_NATURAL, TRL_LAND_FOREST, "wood"},
    {TAG_LANDUSE, TRL_LAND_FOREST, "forest"},
    {TAG_NATURAL, TRL_LAND_SHRUBS, "scrub"},
    {TAG_NATURAL, TRL_LAND_GRASS, "grassland"},
    {TAG_NATURAL, TRL_LAND_TUNDRA, "heath fell tundra moor"},
    {TAG_NATURAL, TRL_LAND_WETLAND, "wetland marsh mud"},
    {TAG_NATURAL, TRL_LAND_ROCK, "bare_rock scree rock stone shingle"},
    {TAG_NATURAL, TRL_LAND_SAND, "sand beach dune desert"},
    {TAG_NATURAL, TRL_LAND_SNOW, "glacier"},
    {TAG_LANDUSE, TRL_LAND_GRASS, "grass meadow village_green recreation_ground greenfield"},
    {TAG_LANDUSE, TRL_LAND_CROPS, "farmland farm vineyard allotments plant_nursery"},
    {TAG_LANDUSE, TRL_LAND_PARK, "orchard cemetery"},
    {TAG_LANDUSE, TRL_LAND_TOWN, "residential farmyard education religious"},
    {TAG_LANDUSE, TRL_LAND_INDUSTRY, "industrial commercial retail railway garages port"},
    {TAG_LANDUSE, TRL_LAND_ROCK, "quarry"},
    {TAG_LANDUSE, TRL_LAND_BARE, "construction landfill brownfield"},
    {TAG_LEISURE, TRL_LAND_PARK, "park garden"},
    {TAG_LEISURE, TRL_LAND_GRASS, "pitch golf_course common"},
    {TAG_AMENITY, TRL_LAND_TOWN, "school hospital university college"}};

static trl_land land_from_tags(const tag_values *tags) {
    for (size_t k = 0; k < COUNT_OF(lands); k++) {
        if (!tag_is(tags, lands[k].key, lands[k].values))
            continue;
        if (lands[k].land != TRL_LAND_FOREST || !*tags->of[TAG_LEAF_TYPE])
            return lands[k].land;
        return tag_is(tags, TAG_LEAF_TYPE, "needleleaved")  ? TRL_LAND_CONIFERS
               : tag_is(tags, TAG_LEAF_TYPE, "broadleaved") ? TRL_LAND_BROADLEAVES
                                                            : TRL_LAND_MIXED_FOREST;
    }
    return TRL_LAND_UNKNOWN;
}

bool area_from_tags(const tag_values *tags, trl_map_feature *f) {
    bool is_water = tag_is(tags, TAG_NATURAL, "water") || tag_is(tags, TAG_LANDUSE, "reservoir") ||
                    tag_is(tags, TAG_WATERWAY, "riverbank dock");
    bool runs = tag_is(tags, TAG_WATERWAY, "riverbank") ||
                tag_is(tags, TAG_WATER, "river stream canal rapids ditch drain");
    bool is_paved = tag_is(tags, TAG_HIGHWAY, "pedestrian footway service") ||
                    tag_is(tags, TAG_AEROWAY, "apron helipad runway taxiway") ||
                    tag_is(tags, TAG_AMENITY, "parking marketplace");
    if (*tags->of[TAG_BUILDING]) {
        f->kind = TRL_MAP_BUILDING;
    } else if (is_water) {
        f->kind = runs ? TRL_MAP_RIVER_AREA : TRL_MAP_LAKE;
    } else if (is_paved) {
        f->kind = TRL_MAP_PAVING;
        f->surface = tag_is(tags, TAG_SURFACE, UNPAVED) ? TRL_ROAD_DIRT : TRL_ROAD_PAVED;
    } else {
        f->kind = TRL_MAP_LAND;
        f->land = land_from_tags(tags);
        return f->land != TRL_LAND_UNKNOWN;
    }
    return true;
}
