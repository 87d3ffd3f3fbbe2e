/* Checking and packing one star, for a catalogue, a world, or those that the renderer invents. */
#ifndef BASE_STAR_H
#define BASE_STAR_H

#include "base/colour.h"
#include "base/packed_lights.h"
#include "base/status.h"

#include <terrella/lights.h>

#define LUX_OF_MAGNITUDE_0 2.54e-6

static inline packed_star star_packed(vector direction, double magnitude, double kelvin) {
    vector colour = kelvin > 0 ? colour_of_kelvin(kelvin) : (vector){1, 1, 1};
    vector lux = scaled(colour, LUX_OF_MAGNITUDE_0 * pow(10, -0.4 * magnitude));
    return (packed_star){{(float)direction.x, (float)direction.y, (float)direction.z, 0},
                         {(float)lux.x, (float)lux.y, (float)lux.z, 0}};
}

static inline trl_status star_check(const trl_star *s, trl_error *error) {
    TRY(SPARE_CHECK(trl_star, s, error));
    if (!(fabs(s->right_ascension) <= 360 && fabs(s->declination) <= 90))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "its right ascension must be within 360 degrees of 0, and its declination "
                    "within 90");
    if (!(s->magnitude >= -5 && s->magnitude <= 30))
        return FAIL(error, TRL_ERROR_ARGUMENT, "its magnitude is %g; it must be from -5 to 30",
                    s->magnitude);
    if (s->kelvin != 0 && !(s->kelvin >= 1e3 && s->kelvin <= 1e5))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "its temperature is %g; it must be from 1,000 to 100,000 K", s->kelvin);
    return TRL_OK;
}

#endif
