/* What is known of real ground besides its height: its land cover, and where the sea lies. */
#ifndef SURFACE_LAND_H
#define SURFACE_LAND_H

#include "surface/surface.h"

/* How a kind of land looks. The shares are of the ground, and the rest is soil. */
typedef struct land_look {
    const char *name;
    uint8_t colour[3]; /* sRGB */
    float grass, rock, snow;
    float variety; /* how much one field or patch differs from the next, in stops */
} land_look;

const land_look *look_of_land(trl_land land);

/* The class at a point of a source of land cover. Its cells' edges wander a little, so that no
 * squares show. */
trl_land grid_land(grid_reader *reader, grid *g, uint32_t level, grid_point p);

/* A forest or bare land of no stated kind takes that of its climate. */
trl_land land_in_climate(const trl_body *body, trl_land land, vector site, double height);

/* By the sources of land cover, and then by features. */
void land_at(sampler *s, size_t count, const vector *sites, const ground_point *points,
             trl_land *lands);

/* The imagery's linear colours, and how much of the ground it covers. */
void imagery_at(sampler *s, size_t count, const vector *sites, float (*colours)[4]);

/* A guess, from a colour that imagery_at gave. */
trl_land land_in_imagery(const float colour[4]);

/* The sea's height at a site; NO_SEA if there is no ocean, or the land there is dry. */
double sea_level_at(sampler *s, vector site);

/* What a road or a building stands on: the ground, or a quay where that is under the sea. */
double footing_at(sampler *s, vector site, double height);

/* The parts of the sea's height. */
double geoid_at(sampler *s, vector site);
bool is_dry_at(sampler *s, vector site);

#endif
