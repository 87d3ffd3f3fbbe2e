/* Cameras from an engine's matrices, and back. */
#include "support/check.h"

enum { WIDTH = 800, HEIGHT = 500 };

/* `m` is in columns. */
static void transform(const double m[16], const double from[4], double to[4]) {
    for (int row = 0; row < 4; row++)
        to[row] =
            m[row] * from[0] + m[4 + row] * from[1] + m[8 + row] * from[2] + m[12 + row] * from[3];
}

/* OpenGL's eye space, looking down -Z, with Y turned over for Vulkan, and off centre. */
static void make_matrices(uint64_t *random, vector eye, bool reversed, double view[16],
                          double projection[16]) {
    basis axes = {.z = random_direction(random)};
    axes.x = normalised(cross(random_direction(random), axes.z)), axes.y = cross(axes.z, axes.x);
    vector shift = into_basis(&axes, eye);
    memcpy(view,
           (double[16]){axes.x.x, axes.y.x, axes.z.x, 0, axes.x.y, axes.y.y, axes.z.y, 0, axes.x.z,
                        axes.y.z, axes.z.z, 0, -shift.x, -shift.y, -shift.z, 1},
           16 * sizeof(double));
    memcpy(projection,
           (double[16]){1.3, 0, 0, 0, 0, -2.4, 0, 0, random_between(random, -0.3, 0.3),
                        random_between(random, -0.3, 0.3), reversed ? 0 : -1.001, -1, 0, 0,
                        reversed ? 0.1 : -0.1001, 0},
           16 * sizeof(double));
}

TEST(a_camera_sees_each_point_where_its_matrices_put_it) {
    uint64_t random = 3;
    for (int k = 0; k < 200; k++) {
        double view[16], projection[16], depth[2], point[4] = {0, 0, 0, 1}, in_view[4], clip[4],
                                                   again[16];
        vector eye = scaled(random_direction(&random), TRL_EARTH_RADIUS);
        make_matrices(&random, eye, k % 2, view, projection);
        trl_camera camera;
        OK(trl_camera_from_matrices(&camera, view, projection, WIDTH, HEIGHT, depth, &error));
        NEAR(distance(vector_of(camera.position), eye), 0, 1e-7);
        double x = random_between(&random, 0, WIDTH), y = random_between(&random, 0, HEIGHT),
               z = random_between(&random, 1, 90);
        trl_camera_unproject(&camera, x, y, z, point);
        transform(view, point, in_view), transform(projection, in_view, clip);
        NEAR((clip[0] / clip[3] + 1) * WIDTH / 2, x + 0.5, 1e-4);
        NEAR((clip[1] / clip[3] + 1) * HEIGHT / 2, y + 0.5, 1e-4);
        NEAR(clip[2] / clip[3], depth[0] + depth[1] / z, 1e-7);

        float matrix[16];
        trl_camera_to_matrix(&camera, depth, matrix);
        for (int i = 0; i < 16; i++)
            again[i] = matrix[i];
        vector_store(subtract(vector_of(point), eye), point);
        transform(again, point, in_view);
        for (int i = 0; i < 4; i++)
            NEAR(in_view[i], clip[i], 1e-6 * z);
    }
}

TEST(matrices_that_no_pinhole_has_are_refused) {
    static const struct {
        int element;
        double value;
        const char *words;
    } faults[] = {{5, 2.4, "mirror"},
                  {11, 0, "no perspective"},
                  {4, 0.2, "skew"},
                  {2, 0.1, "near plane"},
                  {14, NAN, "not numbers"}};
    uint64_t random = 1;
    for (size_t k = 0; k < COUNT_OF(faults); k++) {
        double view[16], projection[16];
        trl_camera camera;
        make_matrices(&random, (vector){1, 2, 3}, false, view, projection);
        projection[faults[k].element] = faults[k].value;
        FAILS(trl_camera_from_matrices(&camera, view, projection, WIDTH, HEIGHT, NULL, &error),
              TRL_ERROR_ARGUMENT, faults[k].words);
    }
}

static const trl_body bodies[] = {{0, 0}, {TRL_WGS84_RADIUS, TRL_WGS84_POLAR_RADIUS}};

TEST(angles_come_back_from_a_camera_and_turn_a_model_alike) {
    uint64_t random = 4;
    for (int k = 0; k < 200; k++) {
        const trl_body *body = &bodies[k % 2];
        double at[2] = {random_between(&random, -89, 89), random_between(&random, -180, 180)};
        double given[3] = {random_between(&random, 1, 359), random_between(&random, -89, 89),
                           random_between(&random, -179, 179)};
        if (k < 4) {
            given[1] = k < 2 ? -90 : 90;
            given[2] = 0;
        }
        trl_camera camera;
        double found[3];
        trl_camera_place(&camera, body, at, 100, given[0], given[1], given[2]);
        trl_camera_angles(&camera, body, found);
        NEAR(distance(vector_of(found), vector_of(given)), 0, 1e-6);
        trl_transform model =
            trl_transform_from_angles(body, at, 100, given[0], given[1], given[2], 2);
        basis axes = basis_of_quaternion(camera.rotation);
        NEAR(distance(vector_of_floats(model.axes[0]), scaled(axes.x, 2)), 0, 1e-6);
        NEAR(distance(vector_of_floats(model.axes[1]), scaled(axes.z, 2)), 0, 1e-6);
        NEAR(distance(vector_of_floats(model.axes[2]), scaled(axes.y, -2)), 0, 1e-6);
    }
}

TEST(a_camera_looks_at_a_point_of_its_local_frame) {
    const double at[2] = {47, 8};
    /* East, north and up; and the heading and pitch toward each. */
    const double points[3][3] = {{30, 0, 30}, {-5, -5, 0}, {0, 0, -9}};
    const double wanted[3][3] = {{90, 45, 0}, {225, 0, 0}, {0, -90, 0}};
    for (size_t b = 0; b < COUNT_OF(bodies); b++) {
        trl_local_frame frame = trl_local_frame_at(&bodies[b], at, 500);
        double world[3][3];
        trl_local_frame_to_world(&frame, 3, points, world);
        for (int k = 0; k < 3; k++) {
            trl_camera camera;
            double found[3];
            trl_camera_place(&camera, &bodies[b], at, 500, 10, 20, 30);
            trl_camera_look_at(&camera, &bodies[b], world[k]);
            trl_camera_angles(&camera, &bodies[b], found);
            found[0] = wanted[k][0] + remainder(found[0] - wanted[k][0], 360);
            NEAR(distance(vector_of(found), vector_of(wanted[k])), 0, 1e-5);
        }
        trl_local_frame_from_world(&frame, 3, (const double(*)[3])world, world);
        NEAR(distance(vector_of(world[0]), vector_of(points[0])), 0, 1e-8);
        trl_transform level = trl_transform_from_pose(frame.origin, frame.rotation, 1);
        NEAR(distance(vector_of_floats(level.axes[1]), vector_of(frame.axes[1])), 0, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_camera_sees_each_point_where_its_matrices_put_it),
        cmocka_unit_test(angles_come_back_from_a_camera_and_turn_a_model_alike),
        cmocka_unit_test(a_camera_looks_at_a_point_of_its_local_frame),
        cmocka_unit_test(matrices_that_no_pinhole_has_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
