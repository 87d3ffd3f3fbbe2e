/* Where a scatter layer may grow, beyond its limits on the ground: masks, land cover and imagery.
 */
#ifndef PROPS_SCATTER_MASK_H
#define PROPS_SCATTER_MASK_H

#include "props/layer.h"

/* Takes over the desc's mask. Leaves *made NULL if the desc needs none; otherwise it is to be
 * freed, even if this fails. */
trl_status scatter_mask_create(surface *ground, const trl_scatter_desc *desc, scatter_mask **made,
                               trl_error *error);

/* As land_at, and then by the imagery. At most MOST_GUESSES at once. */
void scatter_find_lands(sampler *s, size_t count, const vector *sites, const ground_point *points,
                        trl_land *lands);

/* Gives each of a batch's plants the colour of the imagery under it. */
void scatter_tint(sampler *s, const float mean_colour[3], batch *b);

#endif
