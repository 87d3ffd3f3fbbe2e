/* What makes a sensor usable. The names in its messages are also the keys of a sensor file. */
#ifndef BASE_SENSOR_CHECK_H
#define BASE_SENSOR_CHECK_H

#include "base/status.h"

#include <terrella/sensor.h>

trl_status sensor_check(const trl_sensor *sensor, trl_error *error);

#endif
