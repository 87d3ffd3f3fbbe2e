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
    if (!(c->fx > 0 && c->fy > 0 && c->fx < 1e9 && c->fy < 1e9 && fabs(c->cx) < 1e6 &&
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

static inline trl_status window_check(const trl_rectangle *w, const trl_camera *c,
                                      trl_error *error) {
    bool is_whole = !w->x && !w->y && !w->width && !w->height;
    bool is_inside = w->width && w->height && (uint64_t)w->x + w->width <= c->width &&
                     (uint64_t)w->y + w->height <= c->height;
    if (is_whole || is_inside)
        return TRL_OK;
    return FAIL(error, TRL_ERROR_ARGUMENT,
                "the window of %ux%u at %u, %u is empty, or not inside the picture of %ux%u",
                w->width, w->height, w->x, w->y, c->width, c->height);
}

/* Of a frame's sky and quality. */
static inline trl_status light_check(const trl_frame *frame, trl_error *error) {
    const trl_sky *sky = &frame->sky;
    TRY(SPARE_CHECK(trl_sky, sky, error));
    bool has_distance = sky->sun_distance >= 0.1 && sky->sun_distance <= 500;
    if (!(has_distance || sky->sun_distance == 0) || !(sky->moon_radius >= 0) ||
        !isfinite(length(vector_of(sky->moon)) + sky->moon_radius +
                  length(vector_of(sky->rotation)) + square(sky->rotation[3])))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the frame's sky must have finite numbers, and a sun_distance from 0.1 to 500");
    if ((unsigned)frame->quality > TRL_QUALITY_FASTEST)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the frame's quality is unknown");
    if (frame->paths > TRL_MAX_PATHS)
        return FAIL(error, TRL_ERROR_LIMIT, "paths is %u; the limit is %d", frame->paths,
                    TRL_MAX_PATHS);
    return TRL_OK;
}

#endif
