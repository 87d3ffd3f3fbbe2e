/* The transforms of instances. */
#ifndef PROPS_TRANSFORM_H
#define PROPS_TRANSFORM_H

#include "base/maths.h"
#include "base/status.h"

#include <terrella/cluster.h>
#include <terrella/props.h>

trl_status transform_check(const trl_transform *t, trl_error *error);

/* Axes of zeros hide a mover, and the lights that it carries. */
static inline bool transform_hides(const trl_transform *t) {
    for (int k = 0; k < 3; k++)
        if (t->axes[k][0] != 0 || t->axes[k][1] != 0 || t->axes[k][2] != 0)
            return false;
    return true;
}

/* Never less than the matrix's largest stretch, and equal to it unless there is shear. */
static inline double stretch_of(const basis *b) {
    double xy = fabs(dot(b->x, b->y)), yz = fabs(dot(b->y, b->z)), zx = fabs(dot(b->z, b->x));
    return sqrt(greater(dot(b->x, b->x) + xy + zx,
                        greater(dot(b->y, b->y) + xy + yz, dot(b->z, b->z) + yz + zx)));
}

static inline trl_mat4 matrix_of(const trl_transform *t, vector origin) {
    const float(*a)[3] = t->axes;
    vector foot = subtract(vector_of(t->position), origin);
    return (trl_mat4){{{a[0][0], a[0][1], a[0][2], 0},
                       {a[1][0], a[1][1], a[1][2], 0},
                       {a[2][0], a[2][1], a[2][2], 0},
                       {(float)foot.x, (float)foot.y, (float)foot.z, 1}}};
}

/* The same matrix, relative to another origin. */
static inline trl_mat4 matrix_moved(trl_mat4 m, vector from, vector to) {
    vector_store_floats(add(vector_of_floats(m.m[3]), subtract(from, to)), m.m[3]);
    return m;
}

#endif
