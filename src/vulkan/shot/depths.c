#include "vulkan/shot/depths.h"

distance_range depths_of_chunk(const chunk_measures *m, vector eye, vector axis) {
    double depth = dot(axis, subtract(m->centre, eye));
    double cosine = fabs(dot(axis, vector_of_floats(m->up)));
    double reach =
        cosine * m->likely_half_height + sqrt(greater(1 - cosine * cosine, 0)) * m->radius;
    return (distance_range){depth - reach, depth + reach};
}

distance_range depths_of_shadow(const sight *s, vector centre, double radius, double run) {
    centre = subtract(centre, s->eye);
    double reach[FRUSTUM_PLANES];
    for (int k = 0; k < FRUSTUM_PLANES; k++)
        reach[k] = radius;
    shadow_span span = shadow_in_frustum(s, centre, reach, run);
    if (span.enters > span.leaves)
        return (distance_range){INFINITY, 0};
    double first = dot(s->axes.z, add_scaled(centre, s->sun, -span.enters));
    double last = dot(s->axes.z, add_scaled(centre, s->sun, -span.leaves));
    return (distance_range){lesser(first, last) - radius, greater(first, last) + radius};
}

static void include(distance_range *all, distance_range more) {
    all->nearest = lesser(all->nearest, more.nearest);
    all->farthest = greater(all->farthest, more.farthest);
}

distance_range depths_in_view(const drawing *drawn, vector eye, vector axis) {
    distance_range all = {INFINITY, 0};
    for (size_t k = 0; k < drawn->chosen->leaves.count; k++) {
        const terrain_leaf *leaf = &drawn->chosen->leaves.items[k];
        if (leaf->seen)
            include(&all, depths_of_chunk(&leaf->node->measures, eye, axis));
    }
    for (size_t k = 0; k < drawn->batch_count; k++) {
        const plan_batch *b = &drawn->batches[k];
        double depth = dot(axis, subtract(b->centre, eye));
        if (drawing_takes(drawn, k) && batch_may_be_seen(b, drawn->sight))
            include(&all, (distance_range){depth - b->radius, depth + b->radius});
    }
    return all;
}
