/* The scattered instances near a probe. They are planted a square of the lattice at a time, far
 * fewer than a scatter cell has, and only where the probe comes within their reach of the ground.
 */
#ifndef RAYS_SCATTERED_H
#define RAYS_SCATTERED_H

#include "rays/patch.h"
#include "rays/placed.h"

void search_scattered(tracer *t, const layer *l, probe *p, instance_test test);

/* The level of the squares whose plants are made and kept together. */
int planted_level(const trl_body *body, const layer *l);

/* How far from the ground a probe of that radius can touch a plant. */
ground_margin scatter_margin(const scatter *s, double radius);

/* Adds the plants of such a square, and keeps nothing. The props must not change meanwhile. */
void list_scattered(tracer *t, const layer *l, const lattice_square *square, placed_array *found);

#endif
