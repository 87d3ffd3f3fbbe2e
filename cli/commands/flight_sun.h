/* What places the sun during a flight: a flag, the scene, the path, or a track's dates. */
#ifndef CLI_COMMANDS_FLIGHT_SUN_H
#define CLI_COMMANDS_FLIGHT_SUN_H

#include "commands/flight.h"

/* Sets the flight's `sky_date`, and the sun of its `frame`. Its scene and path must be open. */
trl_status flight_set_sun(flight *f, trl_error *error);

#endif
