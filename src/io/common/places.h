/* Asking a world or a body about a place, for the cameras of scenes and paths. */
#ifndef IO_COMMON_PLACES_H
#define IO_COMMON_PLACES_H

#include "base/maths.h"

#include <terrella/terrella.h>

/* trl_direction_from_angles, as a vector. The angles are in degrees. */
vector direction_at(const trl_body *body, const double at[2], double heading, double pitch);

vector position_at(const trl_body *body, const double at[2], double height);

/* The place `east` and `north` metres from another. */
void place_beside(const trl_body *body, const double at[2], double east, double north,
                  double beside[2]);

/* The heading and the pitch of a way, from a place. Straight up or down, the heading is 0. */
void angles_of(const trl_body *body, const double at[2], vector way, double angles[2]);

#endif
