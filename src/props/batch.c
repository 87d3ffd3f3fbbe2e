#include "props/layer.h"

void batch_start(batch *b, const layer *l, size_t variant, vector origin, uint64_t key) {
    *b = (batch){.model = l->models[variant],
                 .shape = l->shapes[variant],
                 .origin = origin,
                 .bounds = box_empty(),
                 .key = key,
                 .instances = b->instances,
                 .ids = b->ids,
                 .colours = b->colours};
    b->instances.count = 0;
    b->ids.count = 0;
    b->colours.count = 0;
}

bool batch_reserve(const trl_host *host, batch *b, size_t count) {
    return ARRAY_RESERVE(host, &b->instances, count) && ARRAY_RESERVE(host, &b->ids, count);
}

void batch_put(batch *b, size_t index, const trl_transform *t, uint32_t id) {
    if (index == b->instances.count)
        b->instances.count++, b->ids.count++;
    vector foot = subtract(vector_of(t->position), b->origin);
    b->instances.items[index] = matrix_of(t, b->origin);
    b->ids.items[index] = id;
    b->revision++;

    basis axes = basis_of_floats(t->axes);
    double scale = stretch_of(&axes), reach = scale * b->shape.reach * 1.001;
    vector centre = add(foot, from_basis(&axes, b->shape.centre));
    box_include(&b->bounds, add(centre, (vector){reach, reach, reach}));
    box_include(&b->bounds, subtract(centre, (vector){reach, reach, reach}));
    b->mirrors |= dot(axes.x, cross(axes.y, axes.z)) < 0;
    b->largest_scale = MAX(b->largest_scale, (float)scale);
    b->longest_arm = MAX(b->longest_arm, (float)distance(centre, foot));
}

trl_transform batch_transform(const batch *b, size_t index) {
    const trl_mat4 *m = &b->instances.items[index];
    trl_transform t;
    for (int k = 0; k < 3; k++)
        vector_store_floats(vector_of_floats(m->m[k]), t.axes[k]);
    vector_store(add(b->origin, vector_of_floats(m->m[3])), t.position);
    return t;
}

void batch_free(const trl_host *host, batch *b) {
    ARRAY_FREE(host, &b->instances);
    ARRAY_FREE(host, &b->ids);
    ARRAY_FREE(host, &b->colours);
    ARRAY_FREE(host, &b->moves);
}
