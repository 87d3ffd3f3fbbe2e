#include "vulkan/shot/origin.h"

/* At this focal length, in pixels, a float's rounding is a thousandth of a pixel. */
#define LONG_FOCAL 2e4
#define DEEP_SPACE 3e7 /* metres */

bool shot_moves_origin(const shot *s) {
    bool is_parallel = s->frame->lens.kind == TRL_LENS_ORTHOGRAPHIC;
    bool is_long = greater(s->camera->fx, s->camera->fy) > LONG_FOCAL;
    return is_parallel || is_long || s->altitude >= DEEP_SPACE;
}

void shot_choose_origin(shot *s) {
    s->origin = s->eye;
    s->origin_depth = 0;
    if (!shot_moves_origin(s))
        return;
    vector axis = basis_of_quaternion(s->camera->rotation).z;
    distance_range depths = depths_in_view(&s->drawn, s->eye, axis);
    /* With nothing solid in view, there may still be air. */
    double nearest = isfinite(depths.nearest) ? depths.nearest : s->altitude;
    if (!s->draw->observer)
        s->origin_depth = (float)greater(nearest, 0);
    s->origin = add_scaled(s->eye, axis, s->origin_depth);
    /* A power of two changes seldom, and divides exactly. */
    double farthest = greater(depths.farthest, s->drawn.sight->fixed_range);
    s->far_depth = exp2(ceil(log2(greater(farthest, 1))) + 1);
}
