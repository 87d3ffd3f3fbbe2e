#include "base/sensor_check.h"

#include <math.h>

static trl_status check_range(const char *name, double value, double most, trl_error *error) {
    if (!(value >= 0))
        return FAIL(error, TRL_ERROR_ARGUMENT, "\"%s\" is %g; it must be 0 or more", name, value);
    if (value > most)
        return FAIL(error, TRL_ERROR_LIMIT, "\"%s\" is %g; the limit is %g", name, value, most);
    return TRL_OK;
}

static trl_status check_kernel(const trl_sensor *sensor, trl_error *error) {
    uint32_t side = sensor->kernel_side;
    if (!side && !sensor->kernel)
        return TRL_OK;
    if (sensor->blur > 0)
        return FAIL(error, TRL_ERROR_ARGUMENT, "give \"blur\" or \"kernel\", not both");
    if (side > TRL_MAX_KERNEL_SIDE)
        return FAIL(error, TRL_ERROR_LIMIT, "\"kernel\" has %u rows; the limit is %d", side,
                    TRL_MAX_KERNEL_SIDE);
    if (side % 2 == 0 || !sensor->kernel)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "\"kernel\" needs an odd number of rows, so that it has a centre");
    double sum = 0;
    for (uint32_t k = 0; k < side * side; k++)
        sum += sensor->kernel[k];
    if (!isnormal(sum) || sum < 0)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the weights of \"kernel\" must add up to over 0");
    return TRL_OK;
}

trl_status sensor_check(const trl_sensor *sensor, trl_error *error) {
    TRY(check_range("exposure_time", sensor->exposure_time, TRL_MAX_SHUTTER_TIME, error));
    TRY(check_range("readout_time", sensor->readout_time, TRL_MAX_SHUTTER_TIME, error));
    TRY(check_range("moments", sensor->moments, TRL_MAX_MOMENTS, error));
    TRY(check_range("blur", sensor->blur, TRL_MAX_BLUR, error));
    TRY(check_range("full_well", sensor->full_well, TRL_MAX_ELECTRONS, error));
    TRY(check_range("read_noise", sensor->read_noise, TRL_MAX_ELECTRONS, error));
    if (!(sensor->vignetting >= 0 && sensor->vignetting < 1))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "\"vignetting\" is %g; it is the share of light that a corner loses, from 0 to "
                    "below 1",
                    sensor->vignetting);
    if (sensor->read_noise > 0 && sensor->full_well == 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "\"read_noise\" is in electrons, so it needs a \"full_well\"");
    if (sensor->bits && (sensor->bits < 8 || sensor->bits > 16))
        return FAIL(error, TRL_ERROR_ARGUMENT, "\"bits\" is %u; it must be from 8 to 16",
                    sensor->bits);
    return check_kernel(sensor, error);
}
