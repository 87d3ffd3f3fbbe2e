/* The kinds of material, land and class. The API leaves room for more than there are. */
#ifndef BASE_GROUND_KINDS_H
#define BASE_GROUND_KINDS_H

#include <terrella/props.h>

#define BUILT_IN_MATERIALS (TRL_GROUND_SNOW + 1)
#define LAND_KINDS 32 /* room for every trl_land */

#define NO_CLASS TRL_CLASS_SKY /* which nothing on the ground has */

#endif
