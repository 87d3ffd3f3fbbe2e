#include "vulkan/shot/shot.h"

/* The steps of the R2 sequence (Roberts, 2018), which spreads any number of samples evenly. */
#define R2_X 0.7548776662466927
#define R2_Y 0.5698402909980532
/* Temporal antialiasing repeats its offsets after this many frames. */
#define TEMPORAL_PERIOD 16
/* Flat ground is treated as a sphere of no curvature, whose centre is this far under the eye. */
#define FLAT_CENTRE_DEPTH 1e6

/* In pixels, from -0.5 to 0.5. The first sample is at the pixel's centre. */
static double jitter(const shot *s, double step) {
    uint64_t index = s->draw->temporal ? s->number % TEMPORAL_PERIOD : s->sample;
    return fmod(0.5 + (double)index * step, 1) - 0.5;
}

gpu_view shot_view(const shot *s, const trl_camera *camera) {
    basis axes = basis_of_quaternion(camera->rotation);
    vector position = subtract(vector_of(camera->position), s->eye);
    double cx = camera->cx + 0.5 - jitter(s, R2_X);
    double cy = camera->cy + 0.5 - jitter(s, R2_Y);
    vector x = add_scaled(scaled(axes.x, camera->fx), axes.z, cx);
    vector y = add_scaled(scaled(axes.y, camera->fy), axes.z, cy);
    vector corner = {-cx / camera->fx, -cy / camera->fy, 1};
    return (gpu_view){.x = vec4_of(x, -dot(x, position)),
                      .y = vec4_of(y, -dot(y, position)),
                      .z = {0, 0, 0, (float)NEAR_PLANE},
                      .w = vec4_of(axes.z, -dot(axes.z, position)),
                      .ray = vec3_of(from_basis(&axes, corner)),
                      .ray_x = vec3_of(scaled(axes.x, 1 / camera->fx)),
                      .ray_y = vec3_of(scaled(axes.y, 1 / camera->fy)),
                      .pixel_size = camera_pixel_size(camera),
                      .size = {(float)camera->width, (float)camera->height}};
}

/* The eye's power to the sea is found here in double, since floats would cancel. */
static void describe_body(const shot *s, gpu_shot *constants) {
    const trl_body *body = s->world.body;
    bool is_ellipsoid = body->polar_radius > 0;
    double stretch = is_ellipsoid ? body->radius / body->polar_radius : 1;
    double above_sea = s->altitude - s->world.environment->sea_level;
    constants->radius = (float)body->radius;
    constants->stretch = (float)stretch;
    constants->squash = is_ellipsoid ? (float)square(body->polar_radius / body->radius) : 1;
    constants->sea_level = (float)s->world.environment->sea_level;
    if (body_is_flat(body)) {
        constants->eye = vec3_of((vector){0, 0, FLAT_CENTRE_DEPTH});
        constants->sea_power = (float)(2 * FLAT_CENTRE_DEPTH * above_sea);
        return;
    }
    vector eye = {s->eye.x, s->eye.y, s->eye.z * stretch};
    vector up = {s->up.x, s->up.y, s->up.z * stretch};
    double sea_radius = length(eye) - above_sea * length(up);
    constants->eye = vec3_of(eye);
    constants->sea_power = (float)((length(eye) - sea_radius) * (length(eye) + sea_radius));
}

void shot_describe(const shot *s, gpu_shot *constants) {
    describe_body(s, constants);
    constants->sun = vec3_of(s->drawn.sight->sun);
    constants->altitude = (float)s->altitude;
    constants->pixel_error = (float)(frame_pixel_error(s->frame) * s->drawn.coarsening);
    constants->sample_index = s->sample;
    constants->views[CAMERA_VIEW] = shot_view(s, s->camera);
    trl_camera culling = frame_window(s->frame, &s->frame->camera);
    constants->views[CULL_VIEW] = shot_view(s, &culling);
    constants->cull_eye = vec3_of(subtract(s->drawn.sight->eye, s->eye));
    constants->cascade_count = s->cascades.count;
    for (uint32_t k = 0; k < s->cascades.count; k++) {
        constants->views[FIRST_CASCADE_VIEW + k] = s->cascades.items[k].view;
        constants->cascade_spheres[k] = s->cascades.items[k].sphere;
    }
}
