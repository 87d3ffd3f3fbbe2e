#include "props/transform.h"

#include "surface/body.h"

#define FARTHEST_INSTANCE 1e10 /* metres */
#define LEAST_SCALE 1e-9
#define LARGEST_SCALE 1e7
#define LEAST_VOLUME 1e-9 /* of the cube of its longest axis */

/* It works in squares, since it is asked of every mover in every frame. */
trl_status transform_check(const trl_transform *t, trl_error *error) {
    basis b = basis_of_floats(t->axes);
    vector position = vector_of(t->position);
    double volume = dot(b.x, cross(b.y, b.z));
    double longest2 = greater(dot(b.x, b.x), greater(dot(b.y, b.y), dot(b.z, b.z)));
    if (!(dot(position, position) < square(FARTHEST_INSTANCE)) || !isfinite(volume))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "its transform has a value that is NaN, infinite or far too large");
    if (!(square(volume) > square(LEAST_VOLUME * longest2) * longest2 &&
          longest2 > square(LEAST_SCALE)))
        return FAIL(error, TRL_ERROR_ARGUMENT, "its transform is singular: it flattens the model");
    if (longest2 >= square(LARGEST_SCALE))
        return FAIL(error, TRL_ERROR_LIMIT, "its scale is %g; the limit is ten million",
                    sqrt(longest2));
    return TRL_OK;
}

static void set_axes(trl_transform *t, basis axes, double scale) {
    vector_store_floats(scaled(axes.x, scale), t->axes[0]);
    vector_store_floats(scaled(axes.y, fabs(scale)), t->axes[1]);
    vector_store_floats(scaled(axes.z, fabs(scale)), t->axes[2]);
}

static vector direction_at(const trl_body *body, const double at[2], double heading, double pitch) {
    double direction[3];
    trl_direction_from_angles(body, at, heading, pitch, direction);
    return vector_of(direction);
}

trl_transform trl_transform_from_place(const trl_body *body, const double at[2], double height,
                                       double heading, double scale) {
    trl_transform t;
    trl_position_from_place(body, at, height, t.position);
    vector ahead = direction_at(body, at, heading, 0);
    vector up = place_axes(body, at).z;
    set_axes(&t, (basis){cross(ahead, up), ahead, up}, scale);
    return t;
}

trl_transform trl_transform_from_angles(const trl_body *body, const double at[2], double height,
                                        double heading, double pitch, double roll, double scale) {
    trl_transform t = trl_transform_from_place(body, at, height, heading, scale);
    if (pitch == 0 && roll == 0)
        return t;
    vector ahead = direction_at(body, at, heading, pitch);
    vector level_right = direction_at(body, at, heading + 90, 0);
    /* Unlike libm's, this sine and cosine have the same bits on every machine. */
    vector turn = direction_at(&(trl_body){0}, at, roll, 0);
    vector right = add_scaled(scaled(level_right, turn.y), cross(ahead, level_right), turn.x);
    set_axes(&t, (basis){right, ahead, cross(right, ahead)}, scale);
    return t;
}

trl_transform trl_transform_from_pose(const double position[3], const double rotation[4],
                                      double scale) {
    trl_transform t;
    vector_store(vector_of(position), t.position);
    set_axes(&t, basis_of_quaternion(rotation), scale);
    return t;
}
