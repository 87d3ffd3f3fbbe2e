#include "terrain/sight.h"

#include "base/camera_check.h"

trl_status sight_init(sight *s, const trl_body *body, const trl_frame *frame, const trl_camera *c,
                      trl_error *error) {
    TRY(camera_check(c, error));
    double pixel_error = frame_pixel_error(frame);
    if (!(pixel_error >= 0.05 && pixel_error <= 1000))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the pixel error is %g; it must be from 0.05 to 1000", pixel_error);
    if (!vector_finite(vector_of(frame->sun)) || (unsigned)frame->cull > TRL_CULL_NONE)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the frame's sun or kind of culling is not valid");
    *s = (sight){.body = *body,
                 .eye = vector_of(c->position),
                 .axes = basis_of_quaternion(c->rotation),
                 .focal = greater(c->fx, c->fy) / pixel_error,
                 .settle = frame->settle,
                 .cull = frame->cull,
                 .sea_level = -INFINITY};
    s->site = site_of_position(body, s->eye, &s->altitude);
    /* A pixel wider than the image, for samples that are shifted within it. */
    double left = (-1.5 - c->cx) / c->fx, right = (c->width + 0.5 - c->cx) / c->fx;
    double top = (-1.5 - c->cy) / c->fy, bottom = (c->height + 0.5 - c->cy) / c->fy;
    const vector planes[4] = {{1, 0, -left}, {-1, 0, right}, {0, 1, -top}, {0, -1, bottom}};
    for (int k = 0; k < 4; k++)
        s->planes[k] = from_basis(&s->axes, normalised(planes[k]));
    s->least_cosine = 1 / length((vector){greater(-left, right), greater(-top, bottom), 1});
    double sun[3];
    trl_default_sun(body, c, sun);
    s->sun = normalised(vector_of(length(vector_of(frame->sun)) > 0 ? frame->sun : sun));
    return TRL_OK;
}
