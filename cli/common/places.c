#include "common/places.h"

#include "common/command.h"
#include "common/lens.h"

/* The most that the library takes for either number of a place. */
#define MAX_COORDINATE 1e8

/* NaN passes both of these. */
static trl_status check_latitude(const trl_body *body, const char *flag, const double at[2],
                                 trl_error *error) {
    if (body && is_globe(body) && fabs(at[0]) > 90)
        return FAIL_USAGE(error, "%s: latitude %g is not from -90 to 90", flag, at[0]);
    return TRL_OK;
}

/* For a place whose ground will be asked for. */
static trl_status check_place(const trl_body *body, const char *flag, const double at[2],
                              trl_error *error) {
    TRY(check_latitude(body, flag, at, error));
    if (fabs(at[0]) > MAX_COORDINATE || fabs(at[1]) > MAX_COORDINATE)
        return FAIL_USAGE(error, "%s: %g, %g is not a place", flag, at[0], at[1]);
    return TRL_OK;
}

trl_status check_place_flags(const command_options *options, const trl_body *body,
                             trl_error *error) {
    TRY(check_latitude(body, "--at", options->at, error));
    TRY(check_place(body, "--above", options->above, error));
    TRY(check_place(body, "--look-at", options->look_at, error));
    if (ortho_place(options))
        TRY(check_place(body, "--ortho", options->ortho, error));
    return check_place(body, "--near", options->near, error);
}

trl_status surface_height(const trl_world *world, const double at[2], double *height,
                          trl_error *error) {
    return trl_world_surface_heights(world, 1, (const double(*)[2])at, height, error);
}

vector direction_at(const trl_body *body, const double at[2], double heading, double pitch) {
    double direction[3];
    trl_direction_from_angles(body, at, heading, pitch, direction);
    return vector_of(direction);
}

double signed_heading_of(const trl_body *body, const double at[2], vector direction) {
    double east = dot(direction, direction_at(body, at, 90, 0));
    double north = dot(direction, direction_at(body, at, 0, 0));
    return atan2(east, north) / DEGREE;
}

double heading_of(const trl_body *body, const double at[2], vector direction) {
    return fmod(signed_heading_of(body, at, direction) + 360, 360);
}

double pitch_of(const trl_body *body, const double at[2], vector direction) {
    double east = dot(direction, direction_at(body, at, 90, 0));
    double north = dot(direction, direction_at(body, at, 0, 0));
    double up = dot(direction, direction_at(body, at, 0, 90));
    return atan2(up, hypot(east, north)) / DEGREE;
}
