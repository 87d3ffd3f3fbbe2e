/* What is drawn lies where double precision says it does. */
#include "support/pictures.h"

static void check_eye_height(trl_world *world, trl_renderer *renderer, const double at[2],
                             double tolerance) {
    trl_frame frame = shot_of(world, 1280, 720, at, 1.7, at[1] * 7, -42);
    accuracy found = accuracy_of(world, &frame.camera, draw(renderer, frame));
    CHECK(found.near_pixels > 1000 && found.worst_near <= tolerance && found.within_pixel >= 0.99 &&
              !found.holes,
          "at %g, %g: %zu near pixels, off by %g m; %g within a pixel; %zu holes", at[0], at[1],
          found.near_pixels, found.worst_near, found.within_pixel, found.holes);
}

TEST(a_bare_globe_is_within_5_mm_from_eye_height) {
    /* Off every axis, both poles, the 180 degree line, and a corner where five faces meet. */
    const double places[][2] = {
        {37.123, -122.456}, {90, 0}, {-89.99999, 77}, {-3.3, 180}, {58.282525588, 90}};
    for (int ellipsoid = 0; ellipsoid < 2; ellipsoid++) {
        trl_world *world = quiet_world(ellipsoid ? WGS84_BODY : EARTH_BODY, TRL_RELIEF_NONE, NULL);
        trl_renderer *renderer = renderer_of(world, COMPUTE);
        for (size_t k = 0; k < (ellipsoid ? 2 : COUNT_OF(places)); k++)
            check_eye_height(world, renderer, places[k], 0.005);
        finish(renderer, world);
    }
}

TEST(relief_is_within_1_cm_from_eye_height) {
    const struct {
        trl_body body;
        trl_relief relief;
        double at[2];
    } cases[] = {{EARTH_BODY, TRL_RELIEF_EARTHLIKE, {45.62, -96.2}},
                 {WGS84_BODY, TRL_RELIEF_EARTHLIKE, {-33.3, 151.2}},
                 {EARTH_BODY, TRL_RELIEF_MOONLIKE, {10, 10}},
                 {FLAT_BODY, TRL_RELIEF_EARTHLIKE, {512345.678, 5123456.789}}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        trl_world *world = quiet_world(cases[k].body, cases[k].relief, NULL);
        trl_renderer *renderer = renderer_of(world, COMPUTE);
        check_eye_height(world, renderer, cases[k].at, 0.01);
        finish(renderer, world);
    }
}

static double terraces(double lon, double lat) {
    return 2600 + 40 * sin(lon * 700) + 25 * cos(lat * 900);
}

TEST(the_shader_and_the_cpu_make_the_same_ground) {
    const double at[2] = {45.62, -96.2};
    formula f = formula_around(terraces, at[1], at[0], 64, 0.0003);
    trl_source patch = formula_source(&f);
    /* The patch's edge, where the land and the detail are both run, is in view from above. */
    trl_world *worlds[] = {quiet_world(EARTH_BODY, TRL_RELIEF_EARTHLIKE, &patch),
                           quiet_world(EARTH_BODY, TRL_RELIEF_MOONLIKE, NULL)};
    for (size_t k = 0; k < COUNT_OF(worlds); k++) {
        trl_renderer *for_gpu = renderer_shaped_for(worlds[k], false);
        trl_renderer *for_software = renderer_shaped_for(worlds[k], true);
        check_eye_height(worlds[k], for_gpu, at, 0.01);

        trl_frame frame = shot_of(worlds[k], 160, 90, at, 900, 10, -35);
        const trl_picture *one = draw(for_gpu, frame);
        const trl_picture *other = draw(for_software, frame);
        assert_true(accuracy_of(worlds[k], &frame.camera, one).within_pixel >= 0.99);
        NEAR(agreement(one, other), 1, 0.001);
        for (size_t i = 0; i < 4 * pixel_count(one); i++)
            NEAR(one->colour[i], other->colour[i], 3);
        finish(for_software, NULL);
        finish(for_gpu, worlds[k]);
    }
}

TEST(relief_is_within_the_pixel_error_out_to_the_horizon) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_EARTHLIKE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    const double heights[] = {1.7, 900, 4e5};
    for (size_t k = 0; k < COUNT_OF(heights); k++) {
        trl_frame frame = shot_of(world, 320, 180, (double[]){45.55, -96.2}, heights[k], 10, -14);
        accuracy found = accuracy_of(world, &frame.camera, draw(renderer, frame));
        CHECK(found.within_pixel >= 0.99 && !found.holes, "from %g m: %g within a pixel, %zu holes",
              heights[k], found.within_pixel, found.holes);
    }
    finish(renderer, world);
}

/* Ground that the skyline wrongly hid would be drawn too coarse. */
TEST(ground_behind_ridges_is_true_at_any_roll_and_angle) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_EARTHLIKE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    uint64_t random = 21;
    for (int k = 0; k < 8; k++) {
        double at[2] = {random_between(&random, 45, 46), random_between(&random, -97, -96)};
        double height = world_height(world, at[0], at[1]) + exp(random_between(&random, 1, 6));
        double fov = exp(random_between(&random, 0, 4.5));
        trl_frame frame = {.struct_size = sizeof frame, .settle = true};
        trl_camera_lens(&frame.camera, 160, 90, fov);
        trl_camera_place(&frame.camera, &EARTH_BODY, at, height, k * 47, -0.2 * fov, k * 50);
        accuracy found = accuracy_of(world, &frame.camera, draw(renderer, frame));
        CHECK(found.within_pixel >= 0.99 && !found.holes, "view %d: %g within a pixel, %zu holes",
              k, found.within_pixel, found.holes);
    }
    finish(renderer, world);
}

TEST(a_line_of_centimetres_has_no_steps_by_query_or_by_depth) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_EARTHLIKE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 201, 3, (double[]){45.51, -96.23}, 5, 0, -90);
    frame.camera.fx = frame.camera.fy = 500;
    const trl_picture *p = draw(renderer, frame);
    double drawn[201], asked[201], at[2];
    for (size_t k = 0; k < 201; k++) {
        double position[3];
        vector_store(pixel_point(&frame.camera, p, 201 + k), position);
        drawn[k] = trl_place_from_position(trl_world_body(world), position, at);
        asked[k] = world_height(world, at[0], at[1]);
        NEAR(drawn[k], asked[k], 0.01);
        if (k < 2)
            continue;
        NEAR(drawn[k] - 2 * drawn[k - 1] + drawn[k - 2], 0, 0.003);
        NEAR(asked[k] - 2 * asked[k - 1] + asked[k - 2], 0, 0.001);
    }
    finish(renderer, world);
}

static double constant(double x, double y) {
    return (void)x, (void)y, 1234.56;
}

TEST(a_constant_raster_never_drifts_down_to_the_deepest_level) {
    formula f = formula_global(constant, 180);
    trl_world *world = formula_world(EARTH_BODY, &f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    const trl_picture *p = NULL;
    for (int step = 0; step <= 6; step++) {
        double above = 1e5 / pow(10, step);
        trl_frame frame = shot_of(world, 33, 33, (double[]){41.7, 12.3}, above, 0, -90);
        frame.camera.fx = frame.camera.fy = 2000;
        p = draw(renderer, frame);
        NEAR(p->depth[16 * 33 + 16], above, 1e-4 + above / 2000);
    }
    assert_int_equal(p->deepest_level, TRL_MAX_LEVEL);
    finish(renderer, world);
}

/* The centre of a prop's pixels, to a small fraction of one. */
static vector centroid(const trl_picture *p) {
    vector sum = {0};
    for (size_t y = 0; y < p->height; y++)
        for (size_t x = 0; x < p->width; x++)
            if (p->ids[3 * (y * p->width + x)] >= TRL_ID_FIRST_LAYER)
                sum = add(sum, (vector){(double)x, (double)y, 1});
    CHECK(sum.z > 500, "the prop is not in view");
    return scaled(sum, 1 / sum.z);
}

/* A disc that faces the camera, `offset` from it along the camera's axes. */
static vector add_disc(trl_world *world, const trl_camera *camera, vector offset, double radius) {
    enum { SIDES = 61 };
    float positions[SIDES + 1][3] = {{0}};
    uint32_t indices[SIDES][3];
    for (uint32_t k = 0; k < SIDES; k++) {
        vector_store_floats(
            (vector){radius * cos(2 * PI * k / SIDES), radius * sin(2 * PI * k / SIDES), 0},
            positions[k + 1]);
        indices[k][0] = 0, indices[k][1] = (k + 1) % SIDES + 1, indices[k][2] = k + 1;
    }
    basis axes = basis_of_quaternion(camera->rotation);
    trl_transform t;
    vector_store(add(vector_of(camera->position), from_basis(&axes, offset)), t.position);
    vector_store_floats(axes.x, t.axes[0]), vector_store_floats(axes.y, t.axes[1]),
        vector_store_floats(axes.z, t.axes[2]);
    add_one(
        world,
        mesh_model(world, (const float(*)[3])positions, SIDES + 1, indices[0], (size_t)3 * SIDES),
        t);
    return vector_of(t.position);
}

static void check_projection(trl_renderer *renderer, trl_frame frame, vector landmark) {
    const trl_camera *c = &frame.camera;
    basis axes = basis_of_quaternion(c->rotation);
    vector seen = into_basis(&axes, subtract(landmark, vector_of(c->position))),
           drawn = centroid(draw(renderer, frame));
    NEAR(drawn.x, c->fx * seen.x / seen.z + c->cx, 0.1);
    NEAR(drawn.y, c->fy * seen.y / seen.z + c->cy, 0.1);
}

TEST(a_pebble_holds_still_as_the_camera_slides_by_millimetres) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    trl_frame frame = shot_of(world, 160, 120, (double[]){37.123, -122.456}, 1, 33, -50);
    frame.camera.fx = frame.camera.fy = 869;
    vector pebble = add_disc(world, &frame.camera, (vector){0.01, 0.005, 1.2}, 0.055);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    for (int step = 0; step < 20; step++) {
        check_projection(renderer, frame, pebble);
        vector_store(add_scaled(vector_of(frame.camera.position),
                                basis_of_quaternion(frame.camera.rotation).x, 0.001),
                     frame.camera.position);
    }
    finish(renderer, world);
}

TEST(landmarks_project_with_unequal_focal_lengths_off_centre) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    trl_frame frame = shot_of(world, 320, 240, (double[]){-12, 77}, 50, 200, -20);
    frame.camera.fx = 410, frame.camera.fy = 295, frame.camera.cx = 101.3, frame.camera.cy = 170.8;
    vector landmark = add_disc(world, &frame.camera, (vector){7, -6, 20}, 2.3);
    for (int hardware = 0; hardware < 2; hardware++) {
        trl_renderer *renderer = renderer_of(world, hardware ? HARDWARE : COMPUTE);
        check_projection(renderer, frame, landmark);
        finish(renderer, hardware ? world : NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bare_globe_is_within_5_mm_from_eye_height),
        cmocka_unit_test(relief_is_within_1_cm_from_eye_height),
        cmocka_unit_test(the_shader_and_the_cpu_make_the_same_ground),
        cmocka_unit_test(relief_is_within_the_pixel_error_out_to_the_horizon),
        cmocka_unit_test(ground_behind_ridges_is_true_at_any_roll_and_angle),
        cmocka_unit_test(a_line_of_centimetres_has_no_steps_by_query_or_by_depth),
        cmocka_unit_test(a_constant_raster_never_drifts_down_to_the_deepest_level),
        cmocka_unit_test(a_pebble_holds_still_as_the_camera_slides_by_millimetres),
        cmocka_unit_test(landmarks_project_with_unequal_focal_lengths_off_centre)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
