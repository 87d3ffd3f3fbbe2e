/* Places: latitude and longitude in degrees on a globe, or x and y in metres on flat ground. */
#ifndef CLI_COMMON_PLACES_H
#define CLI_COMMON_PLACES_H

#include "base/maths.h"
#include "common/options.h"

#include <terrella/terrella.h>

static inline bool is_globe(const trl_body *body) {
    return body->radius > 0;
}

/* A usage error that names the flag, if one gives a place past a pole or out of all reach. `body`
 * is NULL while it is not known. */
trl_status check_place_flags(const command_options *options, const trl_body *body,
                             trl_error *error);

/* Of the ground, or of the sea where that is higher. */
trl_status surface_height(const trl_world *world, const double at[2], double *height,
                          trl_error *error);

/* The unit vector in world axes for a heading and a pitch at a place, in degrees. */
vector direction_at(const trl_body *body, const double at[2], double heading, double pitch);

/* Degrees clockwise from north, from -180 to 180. The direction may have any length. */
double signed_heading_of(const trl_body *body, const double at[2], vector direction);

/* The same, from 0 to 360. */
double heading_of(const trl_body *body, const double at[2], vector direction);

/* Degrees above the horizontal. */
double pitch_of(const trl_body *body, const double at[2], vector direction);

#endif
