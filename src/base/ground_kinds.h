/* How many kinds of material and land there are. The API leaves room for more of each. */
#ifndef BASE_GROUND_KINDS_H
#define BASE_GROUND_KINDS_H

#include <terrella/layers.h>

#define BUILT_IN_MATERIALS (TRL_GROUND_SNOW + 1)
#define LAND_KINDS 32 /* room for every trl_land */

#endif
