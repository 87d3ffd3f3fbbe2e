/* What makes a lamp usable. Names are those of a scene's keys. */
#ifndef BASE_LAMP_CHECK_H
#define BASE_LAMP_CHECK_H

#include "base/maths.h"
#include "base/status.h"
#include "base/usual_sky.h"

#include <terrella/lights.h>

#define MOST_CANDELAS 1e12
#define FARTHEST_LAMP 1e10 /* metres, of a position or a range */

static inline bool is_within(double value, double low, double high) {
    return value >= low && value <= high;
}

static inline double lamp_outer(const trl_light *l) {
    return l->outer != 0 ? l->outer : USUAL_CONE;
}

static inline trl_status lamp_check(const trl_light *l, trl_error *error) {
    TRY(SPARE_CHECK(trl_light, l, error));
    vector colour = vector_of_floats(l->colour);
    if (!(length(vector_of(l->position)) <= FARTHEST_LAMP) ||
        !vector_finite(vector_of_floats(l->direction)))
        return FAIL(error, TRL_ERROR_ARGUMENT, "its position or direction is not valid");
    if (!is_within(l->candela, 0, MOST_CANDELAS))
        return FAIL(error, TRL_ERROR_ARGUMENT, "\"candela\" is %g; it must be from 0 to %g",
                    l->candela, MOST_CANDELAS);
    if (!vector_finite(colour) || colour.x < 0 || colour.y < 0 || colour.z < 0)
        return FAIL(error, TRL_ERROR_ARGUMENT, "\"colour\" must not be negative");
    if (!is_within(l->range, 0, FARTHEST_LAMP) || !is_within(l->radius, 0, FARTHEST_LAMP))
        return FAIL(error, TRL_ERROR_ARGUMENT, "\"range\" and \"radius\" must be from 0 to %g",
                    FARTHEST_LAMP);
    if (!is_within(l->outer, 0, 180) || !is_within(l->inner, 0, lamp_outer(l)))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "its cone must be from 0 to 180 degrees, with the inner angle no wider");
    if (!is_within(l->spill, 0, 1))
        return FAIL(error, TRL_ERROR_ARGUMENT, "\"spill\" must be from 0 to 1");
    return TRL_OK;
}

#endif
