/* Sensor files: what their keys do to a frame, and what is refused. */
#include "support/scratch.h"
#include "support/worlds.h"

#include <terrella/dataset.h>

static trl_status try_rig(const char *json, trl_rig **rig, trl_error *error) {
    scratch_json("rig.json", "%s", json);
    return trl_rig_open(&(trl_rig_desc){sizeof(trl_rig_desc), .file = "rig.json"}, rig, error);
}

/* From a rig of 200 by 100 pixels that is 50 m over the origin and looks east. */
static trl_frame placed(const trl_rig *rig, size_t index) {
    trl_frame frame = TRL_INIT(trl_frame);
    trl_camera_lens(&frame.camera, 200, 100, 90);
    trl_camera_place(&frame.camera, &FLAT_BODY, (double[]){0, 0}, 50, 90, 0, 0);
    OK(trl_rig_place(rig, index, &frame, &error));
    return frame;
}

TEST(cameras_share_keys_and_have_their_own) {
    trl_rig *rig;
    OK(try_rig("{'version': 1, 'fov': 60, 'bits': 12, 'seed': 4, 'cameras': {"
               " 'left': {'offset': [-0.5, 1, 2], 'size': [40, 30]},"
               " 'right': {'intrinsics': [9, 8, 7, 6], 'turn': [30, -10, 5], 'bits': 10},"
               " 'all': {'panorama': true}}}",
               &rig, &error));
    assert_int_equal(trl_rig_count(rig), 3);
    assert_null(trl_rig_camera_at(rig, 3));
    const trl_rig_camera *left = trl_rig_camera_at(rig, 0);
    const trl_rig_camera *right = trl_rig_camera_at(rig, 1);
    assert_string_equal(left->name, "left");
    assert_true(left->sensor->bits == 12 && right->sensor->bits == 10);
    assert_true(left->sensor->seed != right->sensor->seed);

    trl_camera camera = placed(rig, 0).camera;
    NEAR(distance(vector_of(camera.position), (vector){2, 0.5, 49}), 0, 1e-12);
    assert_true(camera.width == 40 && camera.cx == 19.5);
    NEAR(camera.fy, 15 / tan(30 * DEGREE), 1e-9);

    camera = placed(rig, 1).camera;
    double angles[3];
    trl_camera_angles(&camera, &FLAT_BODY, angles);
    NEAR(distance(vector_of(angles), (vector){120, -10, 5}), 0, 1e-9);
    assert_true(camera.fx == 9 && camera.cy == 6 && camera.width == 200);
    assert_int_equal(placed(rig, 2).lens.kind, TRL_LENS_PANORAMA);
    trl_rig_close(rig);
}

TEST(a_lens_alone_is_no_sensor_and_a_new_size_keeps_the_angle) {
    trl_rig *rig;
    OK(try_rig("{'size': [30, 20], 'distortion': [0.1, 0, 0, 0]}", &rig, &error));
    assert_null(trl_rig_camera_at(rig, 0)->sensor);
    assert_string_equal(trl_rig_camera_at(rig, 0)->name, "");
    trl_frame frame = placed(rig, 0);
    NEAR(frame.camera.fy, 10, 1e-9);
    assert_true(frame.lens.kind == TRL_LENS_DISTORTED && frame.lens.coefficients[0] == 0.1);
    trl_rig_close(rig);
}

TEST(mistakes_are_named) {
    static const char *const cases[][2] = {
        {"{'version': 2}", "rig.json: it is a sensor of version 2"},
        {"{'exposure_tim': 1}", "exposure_time"},
        {"{'exposure_time': -1}", "exposure_time"},
        {"{'bits': 7}", "bits"},
        {"{'blur': 33}", "blur"},
        {"{'vignetting': 1}", "vignetting"},
        {"{'read_noise': 2}", "full_well"},
        {"{'kernel': [[1, 1], [1, 1]]}", "odd"},
        {"{'kernel': [[1], [1], [1]]}", "square"},
        {"{'kernel': [[0]]}", "kernel"},
        {"{'size': [0.5, 3]}", "whole pixels"},
        {"{'fov': 50, 'intrinsics': [1, 1, 0, 0]}", "only one of"},
        {"{'distortion': [1, 2, 3]}", "has 3 numbers"},
        {"{'cameras': {}}", "at least one"},
        {"{'cameras': {'../up': {}}}", "camera \"../up\": a camera's name"},
        {"{'cameras': {'a': {'blur': 1}, 'b': {'fov': 200}}}", "camera \"b\": \"fov\" is 200"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        trl_rig *rig;
        trl_error error;
        CHECK(try_rig(cases[k][0], &rig, &error) != TRL_OK, "%s is taken", cases[k][0]);
        SAYS(error.message, cases[k][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cameras_share_keys_and_have_their_own),
        cmocka_unit_test(a_lens_alone_is_no_sensor_and_a_new_size_keeps_the_angle),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
