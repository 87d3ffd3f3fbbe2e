/* What makes a camera usable. */
#ifndef BASE_CAMERA_CHECK_H
#define BASE_CAMERA_CHECK_H

#include "base/maths.h"
#include "base/status.h"

#include <terrella/view.h>

static inline trl_status camera_check(const trl_camera *c, trl_error *error) {
    if (!c->width || !c->height)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the camera's image has no pixels");
    if (c->width > TRL_MAX_IMAGE_SIDE || c->height > TRL_MAX_IMAGE_SIDE)
        return FAIL(error, TRL_ERROR_LIMIT, "the image's size is %ux%u; the limit is %d a side",
                    c->width, c->height, TRL_MAX_IMAGE_SIDE);
    if (!(c->fx > 0 && c->fy > 0 && c->fx < 1e8 && c->fy < 1e8 && fabs(c->cx) < 1e6 &&
          fabs(c->cy) < 1e6))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the camera's intrinsics %g, %g, %g, %g are not those of a pinhole", c->fx,
                    c->fy, c->cx, c->cy);
    if (!(length(vector_of(c->position)) < 1e12))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the camera's position is not a number, or is more than 1e12 m away");
    double size = square(c->rotation[0]) + square(length(vector_of(c->rotation + 1)));
    if (!(size > 1e-12 && isfinite(size)))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the camera's rotation is not a quaternion");
    return TRL_OK;
}

#endif
