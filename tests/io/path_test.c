/* Camera paths pass through their keys, and are smooth between them. */
#include "support/scratch.h"
#include "support/worlds.h"

static trl_path *path_of(const trl_world *world, const char *text, double fps) {
    trl_path *path;
    scratch_text("path.csv", text);
    OK(trl_path_open(world, &(trl_path_desc){sizeof(trl_path_desc), .file = "path.csv", .fps = fps},
                     &path, &error));
    return path;
}

static trl_frame frame_at(const trl_path *path, size_t index) {
    trl_frame frame = TRL_INIT(trl_frame);
    OK(trl_path_frame(path, index, &frame, NULL, &error));
    return frame;
}

/* No frame turns by more than `degrees`, nor changes its step by more than a tenth of the longest.
 */
static void check_smooth(const trl_path *path, double degrees) {
    double longest = 0, change = 0;
    vector step = {0};
    for (size_t k = 1; k < trl_path_frames(path); k++) {
        trl_camera a = frame_at(path, k - 1).camera, b = frame_at(path, k).camera;
        basis from = basis_of_quaternion(a.rotation), to = basis_of_quaternion(b.rotation);
        NEAR(greater(distance(from.x, to.x), distance(from.z, to.z)), 0, degrees * DEGREE);
        vector own = subtract(vector_of(b.position), vector_of(a.position));
        change = k > 1 ? greater(change, distance(own, step)) : 0;
        longest = greater(longest, length(step = own));
    }
    NEAR(change / longest, 0, 0.1);
}

TEST(a_pole_and_the_180_degree_line_are_crossed_smoothly) {
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_path *polar = path_of(world,
                              "time,lat,lon,alt,heading,pitch\n0,88,10,900,0,-5\n4,88,-170,900,180,"
                              "-5\n8,85,-170,900,180,-5\n",
                              25);
    assert_int_equal(trl_path_frames(polar), 201);
    check_smooth(polar, 0.06);
    trl_path_close(polar);
    trl_path *seam = path_of(
        world, "time,lat,lon,alt,heading,pitch\n0,0,179,900,350,-5\n2,0,-179,900,10,-5\n", 25);
    check_smooth(seam, 0.5);
    double at[2];
    NEAR(trl_place_from_position(trl_world_body(world), frame_at(seam, 25).camera.position, at),
         900, 1e-6);
    NEAR(fabs(at[1]), 180, 1e-9);
    trl_path_close(seam);
    trl_world_destroy(world);
}

TEST(a_descent_from_orbit_slows_as_it_nears_and_never_dips) {
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_EARTHLIKE, NULL, 0);
    trl_path *path = path_of(world,
                             "time,lat,lon,above,heading,pitch\n0,45,-96,2e7,0,-90\n20,45.5,-96.3,"
                             "2,0,-5\n22,45.5,-96.3,2,90,-5\n",
                             30);
    double before = 2.1e7;
    for (size_t k = 0; k < trl_path_frames(path); k++) {
        double above = world_clearance(world, vector_of(frame_at(path, k).camera.position));
        CHECK(above > 2 - 1e-4 && above < before + 1e-4 && above > before * 0.9,
              "frame %zu goes from %g to %g m", k, before, above);
        before = above;
    }
    NEAR(before, 2, 1e-4);
    trl_path_close(path);
    trl_world_destroy(world);
}

TEST(poses_and_the_sun_are_blended_and_bad_rows_are_named) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_path *path = path_of(world,
                             "time,x,y,z,qw,qx,qy,qz,sun_x,sun_y,sun_z\n1,0,0,10,1,0,0,0,1,0,0\n3,"
                             "8,4,10,-0.70710678,0,0,-0.70710678,0,0,5\n",
                             1);
    trl_frame middle = frame_at(path, 1);
    NEAR(distance(vector_of(middle.camera.position), (vector){4, 2, 10}), 0, 1e-9);
    NEAR(distance(basis_of_quaternion(middle.camera.rotation).x, normalised((vector){1, 1, 0})), 0,
         1e-7);
    NEAR(distance(normalised(vector_of(middle.sun)), normalised((vector){1, 0, 1})), 0, 1e-9);
    trl_path_close(path);
    scratch_text("path.csv", "time,x,y,alt,heading,pitch\n0,0,0,5,0,0\n0,1,0,5,0,0\n");
    FAILS(trl_path_open(world, &(trl_path_desc){sizeof(trl_path_desc), .file = "path.csv"}, &path,
                        &error),
          TRL_ERROR_FORMAT, "path.csv: line 3: its time");
    trl_world_destroy(world);
}

TEST(timestamps_that_cannot_be_keys_leave_a_frame_a_row) {
    static const char *const third_times[] = {"1782043201", "1782043100", "", "noon", "1892043201"};
    trl_world *world = world_of(EARTH_BODY, TRL_RELIEF_NONE, NULL, 0);
    for (size_t k = 0; k < COUNT_OF(third_times); k++) {
        char text[256];
        snprintf(text, sizeof text,
                 "timestamp,lat,lon,alt,heading,pitch\n1782043200,0,0,10,0,0\n"
                 "1782043201,0,0,20,0,0\n%s,0,0,30,0,0\n1782043203,0,0,40,0,0\n",
                 third_times[k]);
        scratch_text("path.csv", text);
        trl_path *path;
        trl_path_desc desc = {sizeof desc, scratch_host(), "path.csv", .fps = 30};
        OK(trl_path_open(world, &desc, &path, &error));
        SAYS(scratch_heard.log, "path.csv: line 4");
        assert_int_equal(trl_path_frames(path), 4);
        double at[2];
        trl_frame third = frame_at(path, 2);
        NEAR(trl_place_from_position(trl_world_body(world), third.camera.position, at), 30, 1e-6);
        trl_path_close(path);
    }
    /* Microseconds since a logger started, and a spreadsheet's days. */
    static const char *const others[] = {
        "timestamp,lat,lon,alt,heading,pitch\n7000000,0,0,10,0,0\n9000000,0,0,20,0,0\n",
        "timestamp,lat,lon,alt,heading,pitch\n46194.5,0,0,10,0,0\n46194.50002,0,0,20,0,0\n"};
    for (size_t k = 0; k < COUNT_OF(others); k++) {
        trl_path *path = path_of(world, others[k], 30);
        assert_int_equal(trl_path_frames(path), 2);
        trl_path_close(path);
    }
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pole_and_the_180_degree_line_are_crossed_smoothly),
        cmocka_unit_test(a_descent_from_orbit_slows_as_it_nears_and_never_dips),
        cmocka_unit_test(poses_and_the_sun_are_blended_and_bad_rows_are_named),
        cmocka_unit_test(timestamps_that_cannot_be_keys_leave_a_frame_a_row)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
