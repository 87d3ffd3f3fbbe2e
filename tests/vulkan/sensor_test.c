/* A sensor: its levels from made-up radiance, and its shutter on a cube that drives by. */
#include "support/pictures.h"

#include "vulkan/sensor/levels.h"
#include "world/drawing.h"

#define SIDE 65
#define PIXELS ((size_t)SIDE * SIDE)
#define MIDDLE ((size_t)32 * SIDE + 32)
#define WHITE 65535.0

static float radiance[PIXELS][3];
static uint16_t levels[3 * PIXELS];
static uint8_t colour[PIXELS][4];

static void fill(float value) {
    for (size_t k = 0; k < 3 * PIXELS; k++)
        radiance[k / 3][k % 3] = value;
}

static void convert(trl_sensor sensor, uint64_t number) {
    trl_world *world = world_of(FLAT_BODY, TRL_RELIEF_NONE, NULL, 0);
    trl_camera camera = {0};
    trl_camera_lens(&camera, SIDE, SIDE, 45);
    levels_desc desc = {&sensor, &camera, radiance[0], 1, number, levels, colour[0]};
    OK(levels_find(world_host(world), world_workers(world), &desc, &error));
    trl_world_destroy(world);
}

#define LINEAR_GREY .grey = true, .linear = true, .bits = 16

TEST(levels_follow_the_bits_and_the_curve) {
    fill(0.5f);
    radiance[1][0] = 7;
    convert((trl_sensor){.bits = 12, .linear = true}, 0);
    assert_int_equal(levels[0], 2048);
    assert_int_equal(levels[3], 4095);
    assert_int_equal(colour[0][0], 128);
    convert((trl_sensor){0}, 0);
    assert_int_equal(levels[0], 188);
    radiance[1][0] = 1;
    convert((trl_sensor){LINEAR_GREY}, 0);
    NEAR(levels[1] / WHITE, 0.5 + 0.5 * 0.2126, 1e-4);
}

TEST(noise_has_the_variance_of_its_electrons) {
    const double electrons[] = {3, 40, 5000};
    for (size_t k = 0; k < COUNT_OF(electrons); k++) {
        double full_well = 10 * electrons[k];
        double read_noise = k ? 6 : 0;
        fill(0.1f);
        convert((trl_sensor){LINEAR_GREY, .full_well = full_well, .read_noise = read_noise}, k);
        double sum = 0, squares = 0;
        for (size_t pixel = 0; pixel < PIXELS; pixel++) {
            double off = levels[pixel] / WHITE * full_well - electrons[k];
            sum += off;
            squares += square(off);
        }
        double variance = electrons[k] + square(read_noise);
        NEAR(sum / PIXELS, 0, 4 * sqrt(variance / PIXELS));
        NEAR(squares / PIXELS / variance, 1, 0.08);
    }
    uint16_t firsts[4][16];
    for (uint64_t k = 0; k < 4; k++) {
        convert((trl_sensor){LINEAR_GREY, .full_well = 1e4, .seed = k == 2}, k == 3);
        memcpy(firsts[k], levels, sizeof firsts[k]);
        assert_int_equal(memcmp(firsts[k], firsts[0], sizeof firsts[0]) == 0, k < 2);
    }
}

TEST(a_point_becomes_the_blur_or_the_kernel) {
    fill(0);
    radiance[MIDDLE][0] = radiance[MIDDLE][1] = radiance[MIDDLE][2] = 1;
    convert((trl_sensor){LINEAR_GREY, .blur = 2}, 0);
    NEAR(levels[MIDDLE] / WHITE, 1 / (2 * PI * 4), 1e-4);
    NEAR(levels[MIDDLE + SIDE + 3] / WHITE, exp(-10 / 8.0) / (2 * PI * 4), 1e-4);

    const double kernel[3][3] = {{0, 1, 0}, {0, 4, 3}, {2, 0, 0}};
    convert((trl_sensor){LINEAR_GREY, .kernel = kernel[0], .kernel_side = 3}, 0);
    for (size_t y = 0; y < 3; y++)
        for (size_t x = 0; x < 3; x++)
            NEAR(levels[MIDDLE + (y - 1) * SIDE + x - 1] / WHITE, kernel[y][x] / 10, 1e-4);
}

TEST(vignetting_follows_the_fourth_power_of_the_cosine) {
    fill(1);
    /* With the corner at 45 degrees, the middle of an edge is at a tangent of the root of a half.
     */
    convert((trl_sensor){LINEAR_GREY, .vignetting = 0.75}, 0);
    NEAR(levels[MIDDLE] / WHITE, 1, 1e-4);
    NEAR(levels[0] / WHITE, 0.25, 1e-4);
    NEAR(levels[32] / WHITE, pow(cos(atan(sqrt(0.5))), 4), 1e-4);
}

/* Seen from above at a metre a pixel, a red cube drives east. */
#define CUBE_SIDE 24.0
#define SPEED 100.0

typedef struct street {
    trl_world *world;
    trl_renderer *renderer;
    trl_layer layer;
    trl_frame frame;
} street;

static trl_status drive(void *user, double seconds, trl_frame *frame, trl_error *error) {
    (void)frame;
    const street *s = user;
    trl_transform cube = trl_transform_from_place(&FLAT_BODY, (double[]){0.25 + SPEED * seconds, 0},
                                                  0, 0, CUBE_SIDE);
    return trl_world_set_movers(s->world, s->layer, 1, &cube, (const uint8_t[1][3]){{255, 0, 0}},
                                error);
}

static const trl_picture *capture_of(street *s, trl_sensor sensor) {
    sensor.struct_size = sizeof sensor;
    trl_capture capture = {sizeof capture, &sensor, .move = drive, .user = s};
    trl_draw with = {
        .struct_size = sizeof with, .outputs = ALL_OUTPUTS | TRL_OUTPUT_MOTION, .interval = 0.03};
    const trl_picture *p;
    OK(trl_renderer_capture(s->renderer, &s->frame, &with, &capture, &p, &error));
    return p;
}

/* In pixels east of the middle. */
static double cube_in_row(const trl_picture *p, size_t row) {
    double sum = 0, count = 0;
    for (size_t x = 0; x < SIDE; x++) {
        size_t pixel = row * SIDE + x;
        if (p->ids[3 * pixel] != TRL_ID_FIRST_LAYER)
            continue;
        NEAR(p->motion[2 * pixel], -SPEED * 0.03, 0.02);
        sum += (double)x - (SIDE - 1) / 2.0;
        count++;
    }
    NEAR(count, CUBE_SIDE, 1);
    return sum / count;
}

static void check_shutters(street *s) {
    const trl_picture *p = capture_of(s, (trl_sensor){0});
    assert_int_equal(p->moments, 1);
    const size_t green = 3 * MIDDLE + 1;
    double on_cube = p->radiance[green];
    OK(drive(s, 10, NULL, &error));
    trl_picture *empty = keep(draw(s->renderer, s->frame));

    /* Its east side sweeps from 7.25 m to 17.25, and covers each pixel for part of that time. */
    p = capture_of(s, (trl_sensor){.exposure_time = 0.1});
    assert_int_equal(p->moments, 21);
    NEAR(cube_in_row(p, SIDE / 2), 0.25, 0.5);
    for (size_t x = 5; x < 20; x++) {
        double on_ground = empty->radiance[green + 3 * x];
        NEAR((p->radiance[green + 3 * x] - on_ground) / (on_cube - on_ground),
             clamp((17.25 - (double)x) / 10, 0, 1), 0.05);
    }
    free(empty);

    /* Each row is 1/320 s after the one above it. */
    p = capture_of(s, (trl_sensor){.readout_time = 0.2});
    for (int down = -10; down <= 10; down += 5)
        NEAR(cube_in_row(p, (size_t)(SIDE / 2 + down)), 0.25 + SPEED * down / 320, 0.8);
    assert_int_equal(capture_of(s, (trl_sensor){.readout_time = 0.2, .moments = 4})->moments, 3);
}

TEST(the_shutter_smears_and_shears_what_moves) {
    street s = {.world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL)};
    OK(trl_world_add_movers(s.world, world_cube(s.world), 0, &s.layer, &error));
    s.renderer = renderer_of(s.world, COMPUTE);
    s.frame = shot_of(s.world, SIDE, SIDE, (double[]){0, 0}, 5000 + CUBE_SIDE, 0, -90);
    s.frame.camera.fx = s.frame.camera.fy = 5000;
    check_shutters(&s);

    trl_sensor sensor = {.struct_size = sizeof sensor, .bits = 17};
    const trl_picture *p;
    FAILS(trl_renderer_capture(s.renderer, &s.frame, NULL,
                               &(trl_capture){sizeof(trl_capture), .sensor = &sensor}, &p, &error),
          TRL_ERROR_ARGUMENT, "bits");
    finish(s.renderer, s.world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_follow_the_bits_and_the_curve),
        cmocka_unit_test(noise_has_the_variance_of_its_electrons),
        cmocka_unit_test(a_point_becomes_the_blur_or_the_kernel),
        cmocka_unit_test(vignetting_follows_the_fourth_power_of_the_cosine),
        cmocka_unit_test(the_shutter_smears_and_shears_what_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
