/* Pictures from far away, and through very long lenses. */
#include "support/pictures.h"

static trl_frame looking_down(const trl_world *world, const double at[2], double above,
                              uint32_t width, uint32_t height, double fov) {
    trl_frame frame = shot_of(world, width, height, at, above, 0, -90);
    trl_camera_lens(&frame.camera, width, height, fov);
    set_sun(&frame, world, at, 200, 50);
    return frame;
}

TEST(long_lenses_from_orbit_draw_the_ground_within_a_pixel) {
    const double angles[] = {0.5, 0.05, 0.01};
    trl_scene *scene = scene_of("earthlike", false);
    trl_world *world = trl_scene_world(scene);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    for (size_t k = 0; k < COUNT_OF(angles); k++) {
        trl_frame frame = looking_down(world, (double[]){45.5, -96.3}, 4e5, 160, 90, angles[k]);
        const trl_picture *p = draw(renderer, frame);
        assert_int_equal(count_ids(p, TRL_ID_GROUND), pixel_count(p));
        NEAR(accuracy_of(world, &frame.camera, p).within_pixel, 1, 0.01);
    }
    finish(renderer, NULL);
    trl_scene_close(scene);
}

/* The worst ratio of a pixel's blue to the mean of those on either side, less 1. Pixels are left
 * out within `rim` of anything that is not ground. */
static double roughness(const trl_picture *p, size_t rim) {
    const size_t steps[] = {1, p->width};
    double worst = 0;
    size_t judged = 0;
    for (size_t k = rim * p->width; k + rim * p->width < pixel_count(p); k++) {
        bool is_inside = k % p->width >= rim && k % p->width + rim < p->width;
        for (size_t i = 0; i < COUNT_OF(steps) && is_inside; i++)
            is_inside = p->ids[3 * (k - rim * steps[i])] == TRL_ID_GROUND &&
                        p->ids[3 * (k + rim * steps[i])] == TRL_ID_GROUND;
        for (size_t i = 0; i < COUNT_OF(steps) && is_inside; i++) {
            double beside =
                p->radiance[3 * (k - steps[i]) + 2] + p->radiance[3 * (k + steps[i]) + 2];
            worst = greater(worst, fabs(2 * p->radiance[3 * k + 2] / beside - 1));
        }
        judged += is_inside;
    }
    assert_true(judged > pixel_count(p) / 10);
    return worst;
}

/* With one flat colour in place of the ground's own grain. */
static trl_world *plain_world(trl_body body) {
    trl_world *world = quiet_world(body, TRL_RELIEF_NONE, NULL);
    set_effects(world, true, false, true);
    const trl_image grey = {(const uint8_t[]){128, 128, 128, 255}, 1, 1};
    for (trl_ground_material k = 0; k <= TRL_GROUND_SNOW; k++)
        OK(trl_world_set_ground_texture(world, k, &grey, 4, &error));
    return world;
}

TEST(haze_is_smooth_from_orbit_out_to_a_million_and_a_half_kilometres) {
    const struct {
        double above, fov;
    } views[] = {{2e6, 45}, {1.2e7, 45}, {3.8e8, 2.4}, {1.5e9, 0.667}};
    const double at[2] = {10, 10};
    trl_world *world = plain_world(EARTH_BODY);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    for (size_t k = 0; k < COUNT_OF(views); k++) {
        trl_frame frame = looking_down(world, at, views[k].above, 480, 270, views[k].fov);
        set_sun(&frame, world, at, 0, 90);
        double worst = roughness(draw(renderer, frame), 24);
        CHECK(worst < 0.004, "from %g m a pixel is off by %g", views[k].above, worst);
    }
    finish(renderer, world);
}

/* The same pixels see the same places from both distances, and through the same air. */
TEST(the_earth_is_as_clean_from_afar_as_from_nearer) {
    const double at[2] = {10, 10};
    trl_scene *scene = scene_of("earthlike", false);
    trl_world *world = trl_scene_world(scene);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame far = looking_down(world, at, 1.5e9, 160, 160, 0.667);
    trl_frame parallel = looking_down(world, at, 1e6, 160, 160, 45);
    parallel.lens.kind = TRL_LENS_ORTHOGRAPHIC;
    parallel.camera.fx = parallel.camera.fy = far.camera.fy / (1.5e9 + TRL_EARTH_RADIUS / 2);
    trl_picture *wanted = keep(draw(renderer, parallel));
    const trl_picture *p = draw(renderer, far);
    size_t disc = 0;
    size_t speckles = 0;
    for (size_t k = 0; k < pixel_count(p); k++) {
        bool is_lit = p->ids[3 * k] != TRL_ID_SKY && wanted->radiance[3 * k + 2] > 0.02f;
        disc += is_lit;
        speckles += is_lit && p->radiance[3 * k + 2] < 0.5f * wanted->radiance[3 * k + 2];
    }
    CHECK(disc > 5000 && speckles <= disc / 500, "%zu pixels of %zu are dark", speckles, disc);
    free(wanted);
    finish(renderer, NULL);
    trl_scene_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_lenses_from_orbit_draw_the_ground_within_a_pixel),
        cmocka_unit_test(haze_is_smooth_from_orbit_out_to_a_million_and_a_half_kilometres),
        cmocka_unit_test(the_earth_is_as_clean_from_afar_as_from_nearer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
