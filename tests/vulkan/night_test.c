/* Lamps and the moon, in physical units. */
#include "base/colour.h"
#include "support/pictures.h"

#define GREY 180                      /* in sRGB */
#define LUMINANCE_A_LUX (0.4564 / PI) /* of matte ground that has it */

static const double middle[2] = {0, 0};

/* In candelas a square metre. */
static double luminance_at(const trl_picture *p, size_t pixel) {
    return luminance_of(vector_of_floats(&p->radiance[3 * pixel])) * p->luminance;
}

/* Level grey ground with no sky. */
static trl_world *bare_plain(void) {
    trl_world *world = grey_world(NULL, GREY);
    trl_environment e = TRL_INIT(trl_environment);
    trl_environment_default(&e);
    e.shadows = e.plain_sky = false;
    OK(trl_world_set_environment(world, &e, &error));
    return world;
}

TEST(many_lamps_light_the_ground_by_the_inverse_square) {
    trl_world *world = bare_plain();
    trl_light lamps[300];
    uint64_t random = 5;
    for (size_t k = 0; k < COUNT_OF(lamps); k++)
        lamps[k] = (trl_light){.position = {random_between(&random, -200, 200),
                                            random_between(&random, -200, 200),
                                            random_between(&random, 25, 40)},
                               .candela = (float)random_between(&random, 100, 5000),
                               .range = 5000};
    trl_light_group group;
    OK(trl_world_add_light_group(world, 0, &group, &error));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    OK(trl_world_set_lights(world, group, COUNT_OF(lamps), lamps, &error));
    trl_frame frame = shot_of(world, 32, 32, middle, 20, 0, -90);
    set_sun(&frame, world, middle, 0, -40);
    const trl_picture *p = draw_surfaces(renderer, frame);
    for (size_t k = 0; k < pixel_count(p); k++) {
        vector normal = pixel_normal(&frame.camera, p, k);
        double lux = 0;
        for (size_t n = 0; n < COUNT_OF(lamps); n++) {
            vector to_lamp =
                subtract(vector_of(lamps[n].position), pixel_point(&frame.camera, p, k));
            lux += lamps[n].candela * greater(dot(to_lamp, normal), 0) /
                   pow(dot(to_lamp, to_lamp), 1.5);
        }
        NEAR(luminance_at(p, k) / (lux * LUMINANCE_A_LUX), 1, 0.03);
    }
    finish(renderer, world);
}

TEST(a_lamp_20_km_off_gives_a_picture_all_of_its_light) {
    trl_world *world = bare_plain();
    const trl_light lamp = {.position = {37, 2e4, 1011}, .candela = 1e4f};
    trl_light_group group;
    OK(trl_world_add_light_group(world, 0, &group, &error));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 32, 32, middle, 1000, 0, 0);
    trl_camera_lens(&frame.camera, 32, 32, 2);
    set_sun(&frame, world, middle, 0, -40);
    double lux = 0;
    for (int is_on = 0; is_on < 2; is_on++) {
        OK(trl_world_set_lights(world, group, (size_t)is_on, &lamp, &error));
        const trl_picture *p = draw(renderer, frame);
        for (size_t k = 0; k < pixel_count(p); k++)
            lux += (is_on ? 1 : -1) * luminance_at(p, k) * square(2 * DEGREE / 32);
    }
    NEAR(lux / (lamp.candela / square(2e4)), 1, 0.03);
    finish(renderer, world);
}

TEST(a_full_moon_gives_about_a_third_of_a_lux_and_a_half_moon_a_tenth_of_that) {
    trl_world *world = bare_plain();
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 8, 8, middle, 100, 0, -90);
    vector_store((vector){0, 3.844e8 * cos(45 * DEGREE), 3.844e8 * sin(45 * DEGREE)},
                 frame.sky.moon);
    frame.sky.moon_radius = TRL_MOON_RADIUS;
    set_sun(&frame, world, middle, 180, -45);
    double full = luminance_at(draw(renderer, frame), 36) / LUMINANCE_A_LUX / sin(45 * DEGREE);
    set_sun(&frame, world, middle, 0, -45);
    double half = luminance_at(draw(renderer, frame), 36) / LUMINANCE_A_LUX / sin(45 * DEGREE);
    NEAR(full, 0.32, 0.04); /* a magnitude of -12.74 */
    NEAR(half / full, 0.1, 0.03);
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_lamps_light_the_ground_by_the_inverse_square),
        cmocka_unit_test(a_lamp_20_km_off_gives_a_picture_all_of_its_light),
        cmocka_unit_test(a_full_moon_gives_about_a_third_of_a_lux_and_a_half_moon_a_tenth_of_that)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
