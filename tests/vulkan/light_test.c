/* Shadows, reflectance, the sky and the sea. */
#include "support/pictures.h"

static double wall(double lon, double lat) {
    return (void)lon, 640 * exp(-square((lat + 0.18) / 0.012));
}

TEST(a_ridge_20_km_behind_the_camera_shades_what_rays_say_it_does) {
    formula f = formula_around(wall, 0, 0, 1024, 0.001);
    trl_world *world = formula_world(EARTH_BODY, &f);
    const double at[2] = {0, 0};
    trl_frame frame = shot_of(world, 33, 720, at, 2500, 0, -35);
    set_sun(&frame, world, at, 180, 1.5);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_picture *unshaded = keep(draw(renderer, frame));
    set_shadows(world, 0.01);
    const trl_picture *p = draw(renderer, frame);
    size_t dark = 0, lit = 0;
    for (size_t k = 16; k < pixel_count(p); k += 33) {
        /* A tenth of a degree may go either way. */
        vector point = pixel_point(&frame.camera, p, k), sun = vector_of(frame.sun),
               up = normalised(point);
        point = add_scaled(point, up, 0.5 - world_clearance(world, point));
        bool blocked =
            world_hit(world, point, add_scaled(sun, up, 0.1 * DEGREE), 0).kind != TRL_HIT_NOTHING;
        bool open =
            world_hit(world, point, add_scaled(sun, up, -0.1 * DEGREE), 0).kind == TRL_HIT_NOTHING;
        double light = 0, full_light = 0;
        for (size_t i = k - 16; i <= k + 16; i++)
            light += p->radiance[3 * i], full_light += unshaded->radiance[3 * i];
        double share = light / full_light;
        CHECK(!(blocked && share > 0.9) && !(open && share < 0.999),
              "row %zu keeps %g of its light", k / 33, share);
        dark += blocked, lit += open;
    }
    CHECK(dark > 20 && lit > 20, "%zu rows are dark and %zu lit", dark, lit);
    free(unshaded);
    finish(renderer, world);
}

TEST(a_smooth_sphere_under_a_grazing_sun_has_no_acne_and_no_outlines) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    paint_ground(world, 128);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    const double at[2] = {58.2825, 90}, heights[] = {2, 500, 2e5};
    for (size_t step = 0; step < COUNT_OF(heights); step++) {
        trl_frame frame = shot_of(world, 240, 135, at, heights[step], 0, -50);
        set_sun(&frame, world, at, 20, 2);
        set_effects(world, false, false, false);
        trl_picture *unshaded = keep(draw(renderer, frame));
        set_effects(world, true, false, false);
        const trl_picture *p = draw(renderer, frame);
        assert_true(identical(p, unshaded));
        for (size_t k = 240; step == 2 && k < pixel_count(p) - 240; k++)
            NEAR((p->radiance[3 * (k - 240)] + p->radiance[3 * (k + 240)]) /
                     (2 * p->radiance[3 * k]),
                 1, 0.005);
        free(unshaded);
    }
    finish(renderer, world);
}

TEST(a_ground_texture_gives_the_ground_its_colours) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    uint8_t stripes[16][16][4];
    for (int k = 0; k < 256; k++)
        memcpy(stripes[k / 16][k % 16],
               k % 16 < 8 ? (uint8_t[]){200, 20, 20, 255} : (uint8_t[]){20, 20, 200, 255}, 4);
    OK(trl_world_set_ground_texture(world, TRL_GROUND_GRASS, &(trl_image){stripes[0][0], 16, 16}, 2,
                                    &error));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 96, 96, (double[]){0, 0}, 10, 0, -90);
    const trl_picture *p = draw(renderer, frame);
    size_t red = 0, blue = 0;
    for (size_t k = 0; k < pixel_count(p); k++)
        red += p->radiance[3 * k] > 4 * p->radiance[3 * k + 2],
            blue += p->radiance[3 * k + 2] > 4 * p->radiance[3 * k];
    CHECK(red > pixel_count(p) / 5 && blue > pixel_count(p) / 5, "%zu pixels are red and %zu blue",
          red, blue);
    OK(trl_world_set_ground_texture(world, TRL_GROUND_GRASS, NULL, 0, &error));
    p = draw(renderer, frame);
    assert_true(p->radiance[1] > 2 * p->radiance[2]);
    finish(renderer, world);
}

/* Blue light scattered once toward an eye at height 0 that looks straight up at thin air. */
static double zenith_by_single_scattering(const trl_environment *e, double sun_cosine) {
    double depth = e->rayleigh[2] * e->rayleigh_height, slant = 1 / sun_cosine;
    return 3.0 / 16 * (1 + square(sun_cosine)) * (exp(-depth) - exp(-depth * slant)) / (slant - 1);
}

TEST(thin_air_matches_single_scattering_and_thick_air_adds_more) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 9, 9, (double[]){10, 10}, 1, 0, 90);
    set_sun(&frame, world, (double[]){10, 10}, 0, 45);
    trl_environment e = {
        .struct_size = sizeof e, .atmosphere = true, .rayleigh_height = 8000, .mie_height = 1200};
    for (int thick = 0; thick < 2; thick++) {
        e.rayleigh[2] = thick ? 3e-5 : 3e-7;
        OK(trl_world_set_environment(world, &e, &error));
        double ratio = draw(renderer, frame)->radiance[3 * 40 + 2] /
                       zenith_by_single_scattering(&e, sin(45 * DEGREE));
        /* Even thin air also scatters the light that the ground sends back up. */
        CHECK(thick ? ratio > 1.4 && ratio < 2.2 : ratio > 1.05 && ratio < 1.25,
              "the sky is %g times single scattering", ratio);
    }
    finish(renderer, world);
}

static double shore(double lon, double lat) {
    return (void)lat, clamp(lon * 1e4, -50, 50);
}

TEST(a_forest_is_green_from_orbit_though_its_radiance_is_blue) {
    const double lowland[2] = {44, -90};
    trl_scene *scene = scene_of("earthlike", true);
    trl_world *world = trl_scene_world(scene);
    set_effects(world, false, false, true);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 9, 9, lowland, 4e5, 0, -90);
    trl_camera_lens(&frame.camera, 9, 9, 2);
    set_sun(&frame, world, lowland, 255, 35);
    const size_t centre = 4 * 9 + 4;
    for (uint32_t samples = 1; samples <= 4; samples += 3) {
        const trl_draw asked = {
            .struct_size = sizeof asked, .outputs = ALL_OUTPUTS, .samples = samples};
        const trl_picture *p;
        OK(trl_renderer_render(renderer, &frame, &asked, &p, &error));
        const uint8_t *colour = p->colour + 4 * centre;
        CHECK(p->radiance[3 * centre + 2] > p->radiance[3 * centre + 1], "the air is not blue");
        CHECK(colour[1] > colour[2] + 10, "the land is %d %d %d", colour[0], colour[1], colour[2]);
    }
    finish(renderer, NULL);
    trl_scene_close(scene);
}

TEST(the_ocean_is_in_depth_and_ids_at_its_level) {
    for (int ellipsoid = 0; ellipsoid < 2; ellipsoid++) {
        formula f = formula_around(shore, 0, 40, 256, 0.01);
        trl_world *world = formula_world(ellipsoid ? WGS84_BODY : EARTH_BODY, &f);
        set_effects(world, false, true, false);
        trl_renderer *renderer = renderer_of(world, COMPUTE);
        trl_frame frame = shot_of(world, 160, 90, (double[]){40, 0}, 30, 0, -30);
        const trl_picture *p = draw(renderer, frame);
        for (size_t k = 0; k < pixel_count(p); k++) {
            double position[3], at[2];
            vector_store(pixel_point(&frame.camera, p, k), position);
            double height = trl_place_from_position(trl_world_body(world), position, at),
                   ground = world_height(world, at[0], at[1]);
            if (fabs(ground) > 0.3)
                assert_int_equal(p->ids[3 * k], ground < 0 ? TRL_ID_WATER : TRL_ID_GROUND);
            if (p->ids[3 * k] == TRL_ID_WATER)
                NEAR(height, 0, 0.002);
        }
        assert_true(count_ids(p, TRL_ID_WATER) > 5000 && count_ids(p, TRL_ID_GROUND) > 5000);
        finish(renderer, world);
    }
}

TEST(samples_and_earlier_frames_smooth_colour_and_leave_depth) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_model cube = world_cube(world);
    for (int k = 0; k < 12; k++)
        add_one(world, cube,
                trl_transform_from_place(trl_world_body(world), (double[]){k * 2.0 - 11, 20}, 0,
                                         k * 20, 1.3));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 96, 54, (double[]){0, 0}, 12, 0, -30);
    trl_picture *single = keep(draw(renderer, frame));
    const trl_picture *p;
    OK(trl_renderer_render(
        renderer, &frame,
        &(trl_draw){.struct_size = sizeof(trl_draw), .outputs = ALL_OUTPUTS, .samples = 32}, &p,
        &error));
    trl_picture *smooth = keep(p);
    size_t bytes = 4 * pixel_count(p);
    assert_memory_equal(smooth->depth, single->depth, bytes);
    assert_memory_equal(smooth->ids, single->ids, 3 * bytes);
    frame.settle = false;
    for (int k = 0; k < 32; k++)
        OK(trl_renderer_render(renderer, &frame,
                               &(trl_draw){.struct_size = sizeof(trl_draw),
                                           .outputs = TRL_OUTPUT_COLOUR,
                                           .temporal = true},
                               &p, &error));
    double aliased = mean_difference(single->colour, smooth->colour, bytes),
           temporal = mean_difference(p->colour, smooth->colour, bytes);
    CHECK(aliased > 0.5 && temporal < 0.7 * aliased,
          "one sample is off by %g, and the temporal picture by %g", aliased, temporal);
    free(single), free(smooth);
    finish(renderer, world);
}

TEST(drawing_resumes_after_resizing_to_nothing_every_frame) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    for (int hardware = 0; hardware < 2; hardware++) {
        trl_renderer *renderer = renderer_of(world, hardware ? HARDWARE : COMPUTE);
        trl_frame full = shot_of(world, 64, 36, (double[]){10, 10}, 100, 0, -10), none = full,
                  one = shot_of(world, 1, 1, (double[]){10, 10}, 100, 0, -10);
        none.camera.width = none.camera.height = 0;
        trl_picture *first = keep(draw(renderer, full));
        for (int round = 0; round < 5; round++) {
            FAILS(trl_renderer_submit(renderer, &none, NULL, &error), TRL_ERROR_ARGUMENT,
                  "no pixels");
            assert_int_equal(draw(renderer, one)->ids[0], TRL_ID_GROUND);
            assert_true(identical(first, draw(renderer, full)));
        }
        free(first);
        finish(renderer, hardware ? world : NULL);
    }
}

static double summit(double x, double y) {
    return 3000 - 1.5 * hypot(x, y);
}

TEST(a_cold_start_over_a_sharp_summit_is_never_under_the_ground) {
    formula f = formula_around(summit, 0, 0, 1025, 4);
    trl_world *world = formula_world(FLAT_BODY, &f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 33, 33, (double[]){0, 0}, 2, 0, -90);
    frame.settle = false, frame.camera.fx = frame.camera.fy = 400;
    const trl_picture *p = NULL;
    for (int k = 0; k < 80; k++) {
        p = draw(renderer, frame);
        /* From below, the ground is not drawn at all. */
        assert_int_equal(count_ids(p, TRL_ID_SKY), 0);
        world_finish_jobs(world);
    }
    assert_true(p->settled);
    NEAR(p->depth[16 * 33 + 16], 2, 0.01);
    finish(renderer, world);
}

/* Each step moves the ground by exactly a pixel, and by a part of a shadow texel. */
TEST(shadows_hold_still_as_the_camera_moves) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    set_effects(world, true, false, false);
    add_one(world, world_cube(world),
            trl_transform_from_place(trl_world_body(world), (double[]){-3, -2}, 0, 25, 2));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_picture *first = NULL;
    for (size_t step = 0; step < 6; step++) {
        trl_frame frame = shot_of(world, 96, 96, (double[]){0.1 * (double)step, 0}, 20, 0, -90);
        frame.camera.fx = frame.camera.fy = 200;
        set_sun(&frame, world, (double[]){0, 0}, 235, 20);
        const trl_picture *p = draw(renderer, frame);
        first = first ? first : keep(p);
        size_t shaded = 0;
        for (size_t k = 0; k < pixel_count(p); k++) {
            if (k % 96 < 40 || k % 96 > 89)
                continue;
            NEAR(p->radiance[3 * k + 1] / first->radiance[3 * (k + step) + 1], 1, 0.03);
            shaded += p->radiance[3 * k + 1] < 0.5f * p->radiance[1];
        }
        assert_true(shaded > 200);
    }
    free(first);
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shadows_hold_still_as_the_camera_moves),
        cmocka_unit_test(a_ridge_20_km_behind_the_camera_shades_what_rays_say_it_does),
        cmocka_unit_test(a_smooth_sphere_under_a_grazing_sun_has_no_acne_and_no_outlines),
        cmocka_unit_test(a_ground_texture_gives_the_ground_its_colours),
        cmocka_unit_test(thin_air_matches_single_scattering_and_thick_air_adds_more),
        cmocka_unit_test(a_forest_is_green_from_orbit_though_its_radiance_is_blue),
        cmocka_unit_test(the_ocean_is_in_depth_and_ids_at_its_level),
        cmocka_unit_test(samples_and_earlier_frames_smooth_colour_and_leave_depth),
        cmocka_unit_test(drawing_resumes_after_resizing_to_nothing_every_frame),
        cmocka_unit_test(a_cold_start_over_a_sharp_summit_is_never_under_the_ground)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
