/* The sea as something to hit: a level surface, with no waves. */
#ifndef RAYS_SEA_H
#define RAYS_SEA_H

#include "rays/sphere.h"
#include "surface/body.h"

/* If a ray or a sphere meets it from either side, at or before its `far`, lowers that and says
 * where. The normal is toward the probe. */
bool sea_meets(const trl_body *body, double level, probe *p, contact *touch);

#endif
