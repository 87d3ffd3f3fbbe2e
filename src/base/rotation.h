/* Rotations as quaternions w, x, y, z. */
#ifndef BASE_ROTATION_H
#define BASE_ROTATION_H

#include "base/maths.h"

/* Starts from the largest component, which keeps the divisions well conditioned. */
static inline void quaternion_of_basis(const basis *b, double q[4]) {
    double products[4][4] = {
        {1 + b->x.x + b->y.y + b->z.z, b->y.z - b->z.y, b->z.x - b->x.z, b->x.y - b->y.x},
        {b->y.z - b->z.y, 1 + b->x.x - b->y.y - b->z.z, b->x.y + b->y.x, b->z.x + b->x.z},
        {b->z.x - b->x.z, b->x.y + b->y.x, 1 - b->x.x + b->y.y - b->z.z, b->y.z + b->z.y},
        {b->x.y - b->y.x, b->z.x + b->x.z, b->y.z + b->z.y, 1 - b->x.x - b->y.y + b->z.z}};
    int best = 0;
    for (int k = 1; k < 4; k++)
        if (products[k][k] > products[best][best])
            best = k;
    double scale = copysign(0.5 / sqrt(products[best][best]), products[best][0]);
    for (int k = 0; k < 4; k++)
        q[k] = products[best][k] * scale;
}

/* `inner`, whose axes are given in those of `outer`, in the axes that `outer` is given in. */
static inline basis basis_within(const basis *outer, const basis *inner) {
    return (basis){from_basis(outer, inner->x), from_basis(outer, inner->y),
                   from_basis(outer, inner->z)};
}

/* About the direction of `turn`, by its length in radians. */
static inline basis basis_of_turn(vector turn) {
    double angle = length(turn);
    vector axis = scaled(normalised(turn), sin(angle / 2));
    return basis_of_quaternion((const double[4]){cos(angle / 2), axis.x, axis.y, axis.z});
}

#endif
