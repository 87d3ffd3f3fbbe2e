#include "surface/body.h"

/* Starts from the largest component, which keeps the divisions well conditioned. */
static void quaternion_of_basis(const basis *b, double q[4]) {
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
