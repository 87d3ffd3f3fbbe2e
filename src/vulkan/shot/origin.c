#include "vulkan/shot/origin.h"

/* At this focal length, in pixels, a float's rounding is a thousandth of a pixel. */
#define LONG_FOCAL 2e4
#define DEEP_SPACE 3e7 /* metres */

static void include_sphere(distance_range *depths, const shot *s, vector axis, vector centre,
                           double radius) {
    double depth = dot(axis, subtract(centre, s->eye));
    depths->nearest = lesser(depths->nearest, depth - radius);
    depths->farthest = greater(depths->farthest, depth + radius);
}

/* Of all that may be drawn, along the optical axis. */
static distance_range depths_in_view(const shot *s, vector axis) {
    distance_range depths = {INFINITY, 0};
    const terrain *t = s->drawn.terrain;
    for (size_t k = 0; k < t->leaves.count; k++) {
        const chunk_measures *m = &t->leaves.items[k].node->measures;
        if (leaf_is_drawn(&t->leaves.items[k], TRL_CULL_FULL))
            include_sphere(&depths, s, axis, m->centre, hypot(m->radius, m->half_height));
    }
    for (size_t k = 0; k < s->drawn.batch_count; k++) {
        const plan_batch *b = &s->drawn.batches[k];
        if (batch_may_be_seen(b, s->drawn.sight))
            include_sphere(&depths, s, axis, b->centre, b->radius);
    }
    return depths;
}

void shot_choose_origin(shot *s) {
    bool is_parallel = s->frame->lens.kind == TRL_LENS_ORTHOGRAPHIC;
    bool is_long = greater(s->camera->fx, s->camera->fy) > LONG_FOCAL;
    s->origin = s->eye;
    s->origin_depth = 0;
    if (!is_parallel && !is_long && s->altitude < DEEP_SPACE)
        return;
    vector axis = basis_of_quaternion(s->camera->rotation).z;
    distance_range depths = depths_in_view(s, axis);
    /* With nothing solid in view, there may still be air. */
    double nearest = isfinite(depths.nearest) ? depths.nearest : s->altitude;
    if (!s->draw->observer)
        s->origin_depth = (float)greater(nearest, 0);
    s->origin = add_scaled(s->eye, axis, s->origin_depth);
    /* A power of two changes seldom, and divides exactly. */
    s->far_depth = exp2(ceil(log2(greater(depths.farthest, 1))) + 1);
}
