#include "surface/body.h"

#include "base/camera_check.h"
#include "base/rotation.h"

void trl_camera_place(trl_camera *camera, const trl_body *body, const double at[2], double height,
                      double heading, double pitch, double roll) {
    double ahead[3], level_right[3];
    trl_position_from_place(body, at, height, camera->position);
    trl_direction_from_angles(body, at, heading, pitch, ahead);
    trl_direction_from_angles(body, at, heading + 90, 0, level_right);
    basis axes = {.z = vector_of(ahead)};
    vector level_down = cross(axes.z, vector_of(level_right));
    axes.x = add_scaled(scaled(vector_of(level_right), cos(roll * DEGREE)), level_down,
                        sin(roll * DEGREE));
    axes.y = cross(axes.z, axes.x);
    quaternion_of_basis(&axes, camera->rotation);
}

/* Below this sine of its angle from the vertical, a direction has no heading. */
#define LEAST_LEAN 1e-9

static basis axes_under(const trl_body *body, const trl_camera *camera) {
    double at[2];
    trl_place_from_position(body, camera->position, at);
    return place_axes(body, at);
}

void trl_camera_look_at(trl_camera *camera, const trl_body *body, const double target[3]) {
    basis local = axes_under(body, camera);
    basis axes = {.z = normalised(subtract(vector_of(target), vector_of(camera->position)))};
    if (length(axes.z) == 0)
        return;
    vector right = cross(axes.z, local.z);
    axes.y = normalised(cross(axes.z, length(right) > LEAST_LEAN ? right : local.x));
    axes.x = cross(axes.y, axes.z);
    quaternion_of_basis(&axes, camera->rotation);
}

void trl_camera_angles(const trl_camera *camera, const trl_body *body, double angles[3]) {
    basis local = axes_under(body, camera);
    basis axes = basis_of_quaternion(camera->rotation);
    vector right = into_basis(&local, axes.x);
    vector down = into_basis(&local, axes.y);
    vector ahead = into_basis(&local, axes.z);
    double lean = hypot(ahead.x, ahead.y);
    bool has_heading = lean > LEAST_LEAN;
    double heading = has_heading ? angle_of(ahead.x, ahead.y) : angle_of(-right.y, right.x);
    angles[0] = fmod(heading + 360, 360);
    angles[1] = angle_of(ahead.z, lean);
    angles[2] = has_heading ? angle_of(-right.z, -down.z) : 0;
}

/* A row of projection * view. */
static vector clip_row(const double view[16], const double projection[16], int row,
                       double *constant) {
    double sums[4] = {0};
    for (int column = 0; column < 4; column++)
        for (int k = 0; k < 4; k++)
            sums[column] += projection[4 * k + row] * view[4 * column + k];
    *constant = sums[3];
    return vector_of(sums);
}

trl_status trl_camera_from_matrices(trl_camera *camera, const double view[16],
                                    const double projection[16], uint32_t width, uint32_t height,
                                    double depth[2], trl_error *error) {
    double at_origin[4];
    vector x = clip_row(view, projection, 0, at_origin),
           y = clip_row(view, projection, 1, at_origin + 1),
           z = clip_row(view, projection, 2, at_origin + 2),
           w = clip_row(view, projection, 3, at_origin + 3);
    double scale = length(w), volume = dot(cross(x, y), w);
    if (!(scale > 0 &&
          isfinite(volume + at_origin[0] + at_origin[1] + at_origin[2] + at_origin[3])))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the matrices have no perspective, or are not numbers");
    if (volume <= 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the matrices mirror the world; if Y runs up in your clip space, negate the "
                    "projection's second row");
    basis axes = {.z = normalised(w)};
    vector right = add_scaled(x, axes.z, -dot(x, axes.z));
    axes.x = normalised(right), axes.y = cross(axes.z, axes.x);
    if (fabs(dot(y, axes.x)) > 1e-5 * length(y) || length(cross(z, axes.z)) > 1e-5 * scale)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the matrices skew the image or tilt the near plane");
    /* The eye is where X, Y and W are all 0. */
    vector eye = scaled(from_basis(&(basis){cross(y, w), cross(w, x), cross(x, y)},
                                   (vector){at_origin[0], at_origin[1], at_origin[3]}),
                        -1 / volume);
    trl_camera made = {.fx = length(right) / scale * width / 2,
                       .fy = dot(y, axes.y) / scale * height / 2,
                       .cx = (dot(x, axes.z) / scale + 1) * width / 2 - 0.5,
                       .cy = (dot(y, axes.z) / scale + 1) * height / 2 - 0.5,
                       .width = width,
                       .height = height};
    vector_store(eye, made.position);
    quaternion_of_basis(&axes, made.rotation);
    TRY(camera_check(&made, error));
    *camera = made;
    if (depth)
        depth[0] = dot(z, axes.z) / scale, depth[1] = (dot(z, eye) + at_origin[2]) / scale;
    return TRL_OK;
}

void trl_camera_to_matrix(const trl_camera *c, const double depth[2], float matrix[16]) {
    basis a = basis_of_quaternion(c->rotation);
    const vector rows[4] = {
        add_scaled(scaled(a.x, 2 * c->fx / c->width), a.z, (2 * c->cx + 1) / c->width - 1),
        add_scaled(scaled(a.y, 2 * c->fy / c->height), a.z, (2 * c->cy + 1) / c->height - 1),
        scaled(a.z, depth[0]), a.z};
    for (int k = 0; k < 4; k++) {
        matrix[k] = (float)rows[k].x, matrix[4 + k] = (float)rows[k].y,
        matrix[8 + k] = (float)rows[k].z;
        matrix[12 + k] = k != 2                           ? 0
                         : depth[0] == 0 && depth[1] == 0 ? (float)TRL_NEAR_PLANE
                                                          : (float)depth[1];
    }
}

void trl_default_sun(const trl_body *body, const trl_camera *camera, double sun[3]) {
    double height;
    vector up = site_up(body, site_of_position(body, vector_of(camera->position), &height)),
           right = basis_of_quaternion(camera->rotation).x;
    right = add_scaled(right, up, -dot(right, up));
    right = length(right) > 0.01 ? normalised(right) : perpendicular(up);
    /* From afar it stands higher, so that less of the globe is in night. */
    double rise = body_is_flat(body) ? 0.5 : mix(0.5, 1.3, smoothstep(0, body->radius, height));
    vector_store(
        normalised(from_basis(&(basis){right, cross(up, right), up}, (vector){-0.78, -0.25, rise})),
        sun);
}

void trl_camera_lens(trl_camera *camera, uint32_t width, uint32_t height, double vertical_fov) {
    camera->width = width;
    camera->height = height;
    camera->fx = camera->fy = height / (2 * tan(vertical_fov * DEGREE / 2));
    camera->cx = (width - 1.0) / 2;
    camera->cy = (height - 1.0) / 2;
}

void trl_camera_unproject(const trl_camera *camera, double x, double y, double depth,
                          double position[3]) {
    basis axes = basis_of_quaternion(camera->rotation);
    vector ray = {(x - camera->cx) / camera->fx, (y - camera->cy) / camera->fy, 1};
    vector_store(add_scaled(vector_of(camera->position), from_basis(&axes, ray), depth), position);
}
