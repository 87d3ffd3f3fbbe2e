/* Features: what a map shows. Roads, water, buildings, land use, and coloured lines and areas lie
 * on the ground, alike in pictures and queries. A collider has only the ground, as roads and water
 * shape it; trl_world_building_faces gives the buildings. A scene reads them from files.
 *
 * Features cannot be removed: they stay for the world's life. */
#ifndef TERRELLA_FEATURE_H
#define TERRELLA_FEATURE_H

#include <terrella/world.h>

TRL_BEGIN_DECLS

typedef enum trl_map_feature_kind {
    /* Lines. */
    TRL_MAP_LINE,   /* only a colour */
    TRL_MAP_ROAD,   /* level across, unless it is narrower than 2.5 m */
    TRL_MAP_BRIDGE, /* a road on a deck, from the ground at one end to that at the other */
    TRL_MAP_RIVER,  /* never rises from its higher end, and is cut into the ground if need be */
    /* Areas. */
    TRL_MAP_AREA,       /* only a colour */
    TRL_MAP_PAVING,     /* road that follows the ground, such as a square or a car park */
    TRL_MAP_LAKE,       /* level water */
    TRL_MAP_RIVER_AREA, /* water between banks, as high as the river that runs through it */
    TRL_MAP_DRY,        /* land that the sea does not cover, however low it is */
    TRL_MAP_BUILDING,
    /* An area if it has no `width`, and otherwise a line. */
    TRL_MAP_LAND /* land cover, where no source gives one. Smaller ones lie over larger */
} trl_map_feature_kind;

typedef enum trl_road_surface {
    TRL_ROAD_PAVED,
    TRL_ROAD_MARKED, /* with white lines */
    TRL_ROAD_DIRT,
    TRL_ROAD_RAILS
} trl_road_surface;

typedef enum trl_roof {
    TRL_ROOF_FLAT,
    TRL_ROOF_GABLED /* with its ridge the long way */
} trl_roof;

typedef struct trl_map_feature {
    size_t struct_size;
    trl_map_feature_kind kind;
    uint64_t id; /* of a building or a bridge, in pictures and hits */

    /* Places. They are joined by great circles. An area's lie within 45 degrees of its first. */
    const double (*points)[2];
    size_t point_count;
    /* Where each of an area's rings ends among the points: its outline, and then its holes. A ring
     * does not repeat its first point, and may run either way. With none, all are one ring. */
    const uint32_t *ring_ends;
    size_t ring_count;
    /* Three points each, that together fill a building's footprint. A convex one needs none. */
    const uint32_t (*triangles)[3];
    size_t triangle_count;

    double width;  /* of a line of any kind */
    double pixels; /* of a TRL_MAP_LINE, in place of a width: it is this wide on screen */
    /* Of a building, from the ground to the top of its roof. Of a lake, its level; with NULL, that
     * of the ground in it. */
    const double *height;

    /* sRGB, and the opacity of a line or an area. With an opacity of 0 it is the kind's own. */
    uint8_t colour[4];
    uint8_t roof_colour[4];
    int32_t rank; /* of two features of one kind, the higher lies on top; else the later */
    trl_road_surface surface;
    trl_roof roof;
    trl_land land;
    bool without_windows;
} trl_map_feature;

/* Copies them, and fits them to the ground: roads and water to that without edits, and buildings to
 * the ground as it is now. So add roads and water first, and in one call, which joins them up.
 * Roads and buildings stand clear of the sea as it is now. This changes the world; world.h says
 * what it may overlap. If it fails over a feature, none is added. */
TRL_API trl_status trl_world_add_features(trl_world *world, size_t count,
                                          const trl_map_feature *features, trl_error *error);

/* Buildings and bridges as triangles, for export and physics. */
typedef struct trl_building_face {
    uint64_t id;
    double corners[3][3]; /* world positions, counter-clockwise from outside */
    uint8_t colour[4];    /* sRGB and 255 */
} trl_building_face;

/* Calls `visit` for each triangle of those that reach within `within` metres of `at`, until it
 * returns false. It runs on the calling thread, and must not call anything of that world's. */
TRL_API trl_status trl_world_building_faces(
    const trl_world *world, const double at[2], double within,
    bool (*visit)(void *user, const trl_building_face *face), void *user, trl_error *error);

TRL_END_DECLS
#endif
