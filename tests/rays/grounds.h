/* Ground of every kind that rays must cope with, and random places on it. */
#ifndef TESTS_RAYS_GROUNDS_H
#define TESTS_RAYS_GROUNDS_H

#include "support/stacks.h"
#include "world/world.h"

typedef struct test_ground {
    const char *name;
    trl_body body;
    double at[2];
    double spread; /* of places around that, in its own units */
    trl_relief relief;
    bool has_raster, has_edits;
} test_ground;

static const test_ground test_grounds[] = {
    {"the Earth",
     {TRL_WGS84_RADIUS, TRL_WGS84_POLAR_RADIUS},
     {0, 0},
     89,
     TRL_RELIEF_EARTHLIKE,
     false,
     false},
    {"mountains", {TRL_EARTH_RADIUS, 0}, {45.5, -96.3}, 0.5, TRL_RELIEF_EARTHLIKE, false, false},
    {"a corner of the planes",
     {TRL_MOON_RADIUS, 0},
     {35.2644, 45},
     0.002,
     TRL_RELIEF_MOONLIKE,
     false,
     false},
    {"a small, flattened moon", {300, 260}, {0, 0}, 89, TRL_RELIEF_MOONLIKE, false, false},
    {"the island", {0, 0}, {0, 0}, 4000, TRL_RELIEF_ISLAND, false, false},
    {"a raster and its edge", {TRL_EARTH_RADIUS, 0}, {0, 0}, 0.02, TRL_RELIEF_NONE, true, false},
    {"a raster under relief",
     {TRL_EARTH_RADIUS, 0},
     {0, 0},
     0.02,
     TRL_RELIEF_EARTHLIKE,
     true,
     false},
    {"earthlike2", {TRL_EARTH_RADIUS, 0}, {29.9, -110.2}, 1, TRL_RELIEF_LAYERS, false, false},
    {"a raster under layers", {TRL_EARTH_RADIUS, 0}, {0, 0}, 0.02, TRL_RELIEF_LAYERS, true, false},
    {"edits", {0, 0}, {0, 0}, 60, TRL_RELIEF_ISLAND, false, true},
    {"edits on bare ground", {0, 0}, {0, 0}, 60, TRL_RELIEF_NONE, false, true}};

static inline double raster_hills(double lon, double lat) {
    return 200 * sin(lon * 300) * cos(lat * 410) + 15 * sin(lon * 4000 + lat * 3000);
}

/* One at a time. */
static inline trl_world *ground_create(const test_ground *g) {
    static formula raster;
    raster = formula_around(raster_hills, 0, 0, 110, 0.0003);
    trl_source source = formula_source(&raster);
    if (g->relief == TRL_RELIEF_LAYERS && g->has_raster)
        return world_of_stack(
            (trl_world_desc){.body = g->body, .elevation = &source, .elevation_count = 1}, 7);
    if (g->relief == TRL_RELIEF_LAYERS)
        return world_of_preset(g->name, false, NULL);
    trl_world *world = world_of(g->body, g->relief, &raster, g->has_raster);
    if (!g->has_edits)
        return world;
    double level = world_height(world, 0, 0);
    world_circle(world, TRL_EDIT_FLATTEN, 20, 0, 15, level - 3, 6);
    world_circle(world, TRL_EDIT_RAISE, -20, 10, 8, 4, 0);
    world_circle(world, TRL_EDIT_RAISE, 0, -30, 1, -2, 10);
    world_circle(world, TRL_EDIT_HOLE, 0, 30, 6, 0, 0);
    trl_edit_desc road = {.struct_size = sizeof road,
                          .action = TRL_EDIT_FLATTEN,
                          .shape = TRL_EDIT_PATH,
                          .points = (const double[][2]){{-60, -40}, {-10, -45}, {50, 50}},
                          .point_count = 3,
                          .heights = (const double[]){level, level + 4, level - 2},
                          .radius = 3,
                          .blend = 2};
    OK(trl_world_add_edit(world, &road, NULL, &error));
    return world;
}

static inline void ground_place(const test_ground *g, uint64_t *random, double at[2]) {
    at[0] = g->at[0] + random_between(random, -g->spread, g->spread);
    at[1] = g->at[1] + random_between(random, -g->spread, g->spread);
}

/* Between two sizes, each tenfold as likely. */
static inline double random_size(uint64_t *random, double least, double most) {
    return exp(random_between(random, log(least), log(most)));
}

#endif
