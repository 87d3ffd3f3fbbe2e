/* The factor on radiance before tone mapping. */
#ifndef VULKAN_PICTURE_EXPOSURE_H
#define VULKAN_PICTURE_EXPOSURE_H

#include "vulkan/shot/shot.h"

/* The draw's own, or else one that opens up as the sun sets, as an eye would, but with no memory of
 * earlier frames. */
double exposure_of(const shot *s);

#endif
