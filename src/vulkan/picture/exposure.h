/* The exposure that suits the light. It goes by the sun, the moon and the weather, never by the
 * picture, so tiles agree and a flight does not flicker. */
#ifndef VULKAN_PICTURE_EXPOSURE_H
#define VULKAN_PICTURE_EXPOSURE_H

#include "vulkan/shot/shot.h"

/* Once the shot has its features. */
double exposure_to_suit(const shot *s);

/* How much of the night's tone curve it takes, from 0 to 1. A fixed exposure takes none. */
double exposure_night_share(const shot *s);

/* How far the picture brightens under trees, from 0 to 1. A fixed exposure never does. */
double exposure_adapting_share(const shot *s);

#endif
