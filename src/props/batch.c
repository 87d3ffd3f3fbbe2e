#include "props/layer.h"

trl_status transform_check(const trl_transform *t, trl_error *error) {
    basis b = basis_of_floats(t->axes);
    double volume = dot(b.x, cross(b.y, b.z)),
           largest = greater(length(b.x), greater(length(b.y), length(b.z)));
    if (!(length(vector_of(t->position)) < 1e10) || !isfinite(volume))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "its transform has a value that is NaN, infinite or far too large");
    if (!(fabs(volume) > 1e-9 * largest * largest * largest && largest > 1e-9))
        return FAIL(error, TRL_ERROR_ARGUMENT, "its transform is singular: it flattens the model");
    return largest < 1e7
               ? TRL_OK
               : FAIL(error, TRL_ERROR_LIMIT, "its scale is %g; the limit is ten million", largest);
}

trl_transform trl_transform_from_place(const trl_body *body, const double at[2], double height,
                                       double heading, double scale) {
    trl_transform t;
    double ahead[3];
    trl_position_from_place(body, at, height, t.position);
    trl_direction_from_angles(body, at, heading, 0, ahead);
    vector up = place_axes(body, at).z;
    vector_store_floats(scaled(cross(vector_of(ahead), up), scale), t.axes[0]);
    vector_store_floats(scaled(vector_of(ahead), fabs(scale)), t.axes[1]);
    vector_store_floats(scaled(up, fabs(scale)), t.axes[2]);
    return t;
}

void batch_start(batch *b, const layer *l, size_t variant, vector origin, uint64_t key) {
    *b = (batch){.model = l->models[variant],
                 .shape = l->shapes[variant],
                 .origin = origin,
                 .bounds = box_empty(),
                 .key = key,
                 .instances = b->instances,
                 .ids = b->ids};
    b->instances.count = b->ids.count = 0;
}

bool batch_reserve(const trl_host *host, batch *b, size_t count) {
    return ARRAY_RESERVE(host, &b->instances, count) && ARRAY_RESERVE(host, &b->ids, count);
}

/* Never less than the matrix's largest stretch, and equal to it unless there is shear. */
static double stretch_of(const basis *b) {
    double xy = fabs(dot(b->x, b->y)), yz = fabs(dot(b->y, b->z)), zx = fabs(dot(b->z, b->x));
    return sqrt(greater(dot(b->x, b->x) + xy + zx,
                        greater(dot(b->y, b->y) + xy + yz, dot(b->z, b->z) + yz + zx)));
}

void batch_put(batch *b, size_t index, const trl_transform *t, uint32_t id) {
    if (index == b->instances.count)
        b->instances.count++, b->ids.count++;
    const float(*a)[3] = t->axes;
    vector foot = subtract(vector_of(t->position), b->origin);
    b->instances.items[index] = (trl_mat4){{{a[0][0], a[0][1], a[0][2], 0},
                                            {a[1][0], a[1][1], a[1][2], 0},
                                            {a[2][0], a[2][1], a[2][2], 0},
                                            {(float)foot.x, (float)foot.y, (float)foot.z, 1}}};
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
}
