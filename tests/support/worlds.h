/* Worlds, sources, cameras and models made by code. */
#ifndef TESTS_WORLDS_H
#define TESTS_WORLDS_H

#include "support/check.h"

#include <stdatomic.h>

#define FLAT_BODY ((trl_body){0, 0})
#define EARTH_BODY ((trl_body){TRL_EARTH_RADIUS, 0})
#define WGS84_BODY ((trl_body){TRL_WGS84_RADIUS, TRL_WGS84_POLAR_RADIUS})

/* A source whose cells hold a function of their centres: x and y, or longitude and latitude. */
typedef struct formula {
    double (*value)(double x, double y);
    uint32_t width, height, levels;
    double origin[2], step[2];
    atomic_bool blocked, failing;
    atomic_int reads, releases;
} formula;

/* `side` by `side` cells around (x, y), with rows from north to south. */
formula formula_around(double (*value)(double x, double y), double x, double y, uint32_t side,
                       double cell);
formula formula_global(double (*value)(double lon, double lat), uint32_t rows);

/* It is named "the formula", and `f` must outlive it. */
trl_source formula_source(formula *f);

/* A world with one worker and up to four layers of elevation. */
trl_world *world_of(trl_body body, trl_relief relief, formula *layers, size_t count);

/* Waits for every job that a world with one worker has been given. */
void world_finish_jobs(trl_world *world);

double world_height(const trl_world *world, double first, double second);

/* How far a world position is above the ground. */
double world_clearance(const trl_world *world, vector position);

/* `above` is over the ground. */
vector world_point(const trl_world *world, double first, double second, double above);

trl_hit world_hit(const trl_world *world, vector origin, vector direction, uint32_t flags);

/* For trl_world_building_faces on flat ground: adds up what faces the sky, into a double. */
bool add_roof_area(void *user, const trl_building_face *face);

trl_edit world_circle(trl_world *world, trl_edit_action action, double first, double second,
                      double radius, double height, double blend);

/* A cube with a side of 1 m that stands on its origin. */
trl_status world_try_cube(trl_world *world, trl_model *model, trl_error *error);
trl_model world_cube(trl_world *world);
void world_scatter_cubes(trl_world *world, double per_km2, double cull_distance);

trl_view *view_of(trl_world *world, uint32_t slots, uint32_t chunks_per_update);

/* A small streaming frame, `above` the ground and facing north. */
trl_frame frame_over(const trl_world *world, double first, double second, double above,
                     double pitch);

/* Updates until the plan is settled. `made`, if not NULL, gets the number of new chunks. */
const trl_plan *view_settle(trl_view *view, trl_frame frame, size_t *made);

/* One update, with the workers' results ready for the next. */
const trl_plan *view_step(trl_view *view, const trl_frame *frame);

#endif
