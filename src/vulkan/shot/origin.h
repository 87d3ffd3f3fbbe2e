/* Choosing the point that the GPU's positions are relative to.
 *
 * It is the eye, unless floats from there would be too coarse: under a very long lens, for its
 * pixels, or from deep space, for the air. Then it lies on the optical axis, at the nearest thing
 * in view. */
#ifndef VULKAN_SHOT_ORIGIN_H
#define VULKAN_SHOT_ORIGIN_H

#include "vulkan/shot/shot.h"

/* Sets the shot's origin, origin_depth and far_depth, once it has what is drawn. */
void shot_choose_origin(shot *s);

/* Whether that depends on what is in view. It can be asked before the view is updated. */
bool shot_moves_origin(const shot *s);

#endif
