/* The shapes of shadows, against geometry and rays. */
#include "support/pictures.h"

#define EARTHS_SUN_RADIUS (0.533 / 2 * DEGREE)
#define REGOLITH_BLUE_OVER_RED 0.87

static const double middle[2] = {0, 0};

/* The share of a disc that is above a line, which is so many radii over its centre. */
static double share_above(double radii) {
    double x = clamp(radii, -1, 1);
    return (acos(x) - x * sqrt(1 - x * x)) / PI;
}

static bool ray_is_clear(const trl_world *world, vector from, vector toward) {
    return world_hit(world, from, toward, TRL_RAY_PROPS).kind == TRL_HIT_NOTHING;
}

TEST(a_mound_under_a_sun_of_two_degrees_casts_its_whole_shadow) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    set_shadows(world, 0);
    world_circle(world, TRL_EDIT_RAISE, 0, 0, 5, 1, 2);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 480, 271, (double[]){-15, 0}, 200, 0, -90);
    set_sun(&frame, world, middle, 90, 2);
    const trl_picture *p = draw_surfaces(renderer, frame);
    double tip = 0;
    for (size_t k = (size_t)135 * 480; k < (size_t)136 * 480; k++) {
        vector point = pixel_point(&frame.camera, p, k);
        if (p->sunlit[k] < 0.5f)
            tip = lesser(tip, point.x);
        CHECK(point.x < -30 || point.x > -7 || p->sunlit[k] == 0, "%g is lit", point.x);
    }
    /* The mound's top is 1 m high, and ends at -5. */
    NEAR(tip, -5 - 1 / tan(2 * DEGREE), 1);
    finish(renderer, world);
}

static double ridge(double x, double y) {
    (void)y;
    return greater(0, 1000 - fabs(x - 20000) / 2);
}

TEST(a_ridges_penumbra_is_the_analytic_one_at_any_size_and_for_any_sun) {
    const struct {
        uint32_t width;
        double diameter, sun_radius;
    } cases[] = {{120, 0, EARTHS_SUN_RADIUS},
                 {250, 0, EARTHS_SUN_RADIUS},
                 {1000, 0, EARTHS_SUN_RADIUS},
                 {250, 0.2, 0.1 * DEGREE}};
    formula f = formula_around(ridge, 20000, 0, 1025, 50);
    trl_world *world = formula_world(FLAT_BODY, &f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    double elevation = atan(1000.0 / 20000);
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        set_shadows(world, cases[c].diameter);
        trl_frame frame = shot_of(world, cases[c].width, 8, middle, 6000, 0, -90);
        frame.camera.fx = frame.camera.fy = cases[c].width;
        set_sun(&frame, world, middle, 90, elevation / DEGREE);
        const trl_picture *p = draw_surfaces(renderer, frame);
        for (size_t k = 0; k < pixel_count(p); k++) {
            double crest = atan(1000 / (20000 - pixel_point(&frame.camera, p, k).x));
            NEAR(p->sunlit[k], share_above((crest - elevation) / cases[c].sun_radius), 0.05);
        }
        assert_true(p->sunlit[0] == 1 && p->sunlit[cases[c].width - 1] == 0);
    }
    finish(renderer, world);
}

static double far_range(double lon, double lat) {
    (void)lat;
    return greater(0, 8000 - fabs(lon - 1.8) * 4e4);
}

TEST(a_range_200_km_away_shades_a_sphere_and_an_ellipsoid) {
    const trl_body bodies[] = {EARTH_BODY, WGS84_BODY};
    const double at[2] = {10, 0};
    for (size_t b = 0; b < COUNT_OF(bodies); b++) {
        formula f = formula_around(far_range, 1.8, 10, 513, 0.002);
        trl_world *world = formula_world(bodies[b], &f);
        set_shadows(world, 0);
        trl_renderer *renderer = renderer_of(world, COMPUTE);
        trl_frame frame = shot_of(world, 9, 9, at, 5, 0, -90);
        frame.camera.fx = frame.camera.fy = 120;
        vector here = world_point(world, at[0], at[1], 0);
        vector up = subtract(world_point(world, at[0], at[1], 1), here);
        vector to_crest = normalised(subtract(world_point(world, at[0], 1.8, 0), here));
        for (int step = -3; step <= 3; step++) {
            double radii = 0.4 * step;
            vector_store(add_scaled(to_crest, up, -radii * EARTHS_SUN_RADIUS), frame.sun);
            NEAR(draw_surfaces(renderer, frame)->sunlit[40], share_above(radii), 0.05);
        }
        finish(renderer, world);
    }
}

/* Stripes and saw teeth make the light change along a row more often than rays find it does. */
TEST(the_moon_has_clean_edges_and_grey_shadows) {
    const double at[2] = {10, 10};
    trl_scene *scene = scene_of("moonlike", false);
    trl_world *world = trl_scene_world(scene);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 320, 180, at, 500, 0, -25);
    set_sun(&frame, world, at, 100, 8);
    const trl_picture *p = draw_surfaces(renderer, frame);
    size_t drawn_changes = 0;
    size_t true_changes = 0;
    size_t wrong = 0;
    size_t points = 0;
    for (size_t row = 60; row < p->height; row += 15) {
        bool was_lit = false;
        for (size_t k = row * p->width; k < (row + 1) * p->width; k++) {
            trl_hit hit = world_hit(world, vector_of(frame.camera.position),
                                    pixel_direction(&frame.camera, k), 0);
            vector point = vector_of(hit.position);
            point = add_scaled(point, normalised(point), 0.1 * hit.distance / frame.camera.fy);
            bool is_lit = ray_is_clear(world, point, vector_of(frame.sun));
            true_changes += is_lit != was_lit;
            drawn_changes += (p->sunlit[k] > 0.5f) != (p->sunlit[k - 1] > 0.5f);
            wrong += is_lit != (p->sunlit[k] > 0.5f);
            points++;
            was_lit = is_lit;
            if (p->sunlit[k] == 0)
                NEAR(p->radiance[3 * k + 2] / p->radiance[3 * k], REGOLITH_BLUE_OVER_RED, 0.15);
        }
    }
    CHECK(true_changes > 50 && drawn_changes <= true_changes * 5 / 4 && wrong < points / 25,
          "%zu changes are drawn for %zu, and %zu points of %zu are wrong", drawn_changes,
          true_changes, wrong, points);
    finish(renderer, NULL);
    trl_scene_close(scene);
}

static double dunes(double x, double y) {
    return 3 * sin(x / 9 + sin(y / 13)) * cos(y / 17);
}

/* Each step moves the picture by exactly a pixel. */
TEST(the_grounds_shadows_hold_still_as_the_camera_moves_and_in_a_window) {
    formula f = formula_around(dunes, 0, 0, 1024, 1);
    trl_world *world = formula_world(FLAT_BODY, &f);
    set_shadows(world, 0);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_picture *first = NULL;
    for (size_t step = 0; step <= 40; step += 5) {
        trl_frame frame = shot_of(world, 128, 64, (double[]){0.5 * (double)step, 0}, 50, 0, -90);
        frame.lens.kind = TRL_LENS_ORTHOGRAPHIC;
        frame.camera.fx = frame.camera.fy = 2;
        set_sun(&frame, world, middle, 80, 9);
        if (step % 2)
            frame.window = (trl_rectangle){0, 0, 70, 64};
        const trl_picture *p = draw_surfaces(renderer, frame);
        first = first ? first : keep(p);
        size_t shaded = 0;
        size_t changed = 0;
        for (size_t y = 0; y < 64; y++)
            for (size_t x = 0; x < 70; x++) {
                float now = p->sunlit[y * p->width + x];
                shaded += now == 0;
                changed += fabsf(now - first->sunlit[y * 128 + x + step]) > 0.1f;
            }
        CHECK(shaded > 1000 && shaded < 4000 && changed <= 5,
              "after %zu pixels, %zu are shaded and %zu changed", step, shaded, changed);
    }
    free(first);
    finish(renderer, world);
}

/* Where rays from `margin` metres all around agree, so must the picture. */
static void check_against_rays(const trl_world *world, const trl_frame *frame, const trl_picture *p,
                               double margin) {
    size_t judged[2] = {0};
    for (size_t k = 0; k < pixel_count(p); k++) {
        if (p->ids[3 * k] != TRL_ID_GROUND)
            continue;
        vector point = pixel_point(&frame->camera, p, k);
        int lit = 0;
        for (int corner = 0; corner < 4; corner++) {
            double x = point.x + (corner & 1 ? margin : -margin);
            double y = point.y + (corner & 2 ? margin : -margin);
            lit += ray_is_clear(world, world_point(world, x, y, 0.002), vector_of(frame->sun));
        }
        if (lit % 4)
            continue;
        CHECK(fabs(p->sunlit[k] - lit / 4.0) < 0.25, "%g at %g, %g", p->sunlit[k], point.x,
              point.y);
        judged[lit / 4]++;
    }
    CHECK(judged[0] > 200 && judged[1] > 200, "%zu are shaded and %zu lit", judged[0], judged[1]);
}

TEST(a_props_shadow_meets_its_foot_and_keeps_its_shape_under_a_long_lens) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    set_shadows(world, 0);
    add_one(world, world_cube(world), trl_transform_from_place(&FLAT_BODY, middle, 0, 25, 1));
    const double ranges[] = {6, 400, 30000};
    for (int hardware = 0; hardware < 2; hardware++) {
        trl_renderer *renderer = renderer_of(world, hardware ? HARDWARE : COMPUTE);
        for (size_t k = 0; k < COUNT_OF(ranges); k++) {
            double side = ranges[k] / sqrt(2);
            trl_frame frame = shot_of(world, 128, 96, (double[]){0, -side}, side, 0, -45);
            frame.camera.fx = frame.camera.fy = 25 * ranges[k];
            set_sun(&frame, world, middle, 50, 25);
            check_against_rays(world, &frame, draw_surfaces(renderer, frame), 0.15);
        }
        finish(renderer, hardware ? world : NULL);
    }
}

/* From 230 m, the next full rung has texels that are wider than the post. */
TEST(a_thin_prop_keeps_its_shadow_under_a_camera_that_looks_down) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    set_shadows(world, 0);
    trl_model cube = world_cube(world);
    const double side = 2;
    for (int k = 0; k < 10; k++)
        add_one(world, cube, trl_transform_from_place(&FLAT_BODY, middle, k * side, 0, side));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 320, 240, middle, 230, 0, -90);
    set_sun(&frame, world, middle, 90, 20);
    const trl_picture *p = draw_surfaces(renderer, frame);
    double darkest = 1;
    size_t column = (size_t)(frame.camera.cx - 25 * frame.camera.fx / 230);
    for (size_t row = 0; row < p->height; row++)
        darkest = lesser(darkest, p->sunlit[row * p->width + column]);
    NEAR(darkest, 0, 0.2);
    finish(renderer, world);
}

/* The mean over a layer's pixels. */
static double mean_sunlit(const trl_picture *p, trl_layer layer) {
    double sum = 0;
    for (size_t k = 0; k < pixel_count(p); k++)
        sum += p->ids[3 * k] == TRL_ID_FIRST_LAYER + layer ? p->sunlit[k] : 0;
    size_t count = count_ids(p, TRL_ID_FIRST_LAYER + layer);
    assert_true(count > 100);
    return sum / (double)count;
}

TEST(under_a_long_level_lens_a_prop_shades_another_and_its_own_back) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    set_shadows(world, 0);
    trl_model cube = world_cube(world);
    trl_layer small = add_one(world, cube, trl_transform_from_place(&FLAT_BODY, middle, 0, 0, 2));
    add_one(world, cube, trl_transform_from_place(&FLAT_BODY, (double[]){7, -4}, 0, 0, 5));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    for (int range = 20; range <= 20000; range *= 10) {
        trl_frame frame = shot_of(world, 160, 90, (double[]){0, -range}, 1, 0, 0);
        frame.camera.fx = frame.camera.fy = 8.0 * range;
        const double shaded_lit_and_turned_away[][2] = {{125, 0}, {235, 1}, {300, 0}};
        for (size_t k = 0; k < COUNT_OF(shaded_lit_and_turned_away); k++) {
            set_sun(&frame, world, middle, shaded_lit_and_turned_away[k][0], 10);
            NEAR(mean_sunlit(draw_surfaces(renderer, frame), small),
                 shaded_lit_and_turned_away[k][1], 0.03);
        }
    }
    finish(renderer, world);
}

TEST(the_sun_shines_through_a_hole) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    set_shadows(world, 0.01);
    world_circle(world, TRL_EDIT_RAISE, 0, 0, 3, 10, 4);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 65, 65, (double[]){-15, 0}, 20, 0, -90);
    set_sun(&frame, world, middle, 90, 15);
    const size_t centre = 32 * 65 + 32;
    assert_true(draw_surfaces(renderer, frame)->sunlit[centre] == 0);
    world_circle(world, TRL_EDIT_HOLE, 0, 0, 8, 0, 0);
    assert_true(ray_is_clear(world, (vector){-15, 0, 0.01}, vector_of(frame.sun)));
    assert_true(draw_surfaces(renderer, frame)->sunlit[centre] == 1);
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mound_under_a_sun_of_two_degrees_casts_its_whole_shadow),
        cmocka_unit_test(a_ridges_penumbra_is_the_analytic_one_at_any_size_and_for_any_sun),
        cmocka_unit_test(a_range_200_km_away_shades_a_sphere_and_an_ellipsoid),
        cmocka_unit_test(the_moon_has_clean_edges_and_grey_shadows),
        cmocka_unit_test(the_grounds_shadows_hold_still_as_the_camera_moves_and_in_a_window),
        cmocka_unit_test(a_props_shadow_meets_its_foot_and_keeps_its_shape_under_a_long_lens),
        cmocka_unit_test(under_a_long_level_lens_a_prop_shades_another_and_its_own_back),
        cmocka_unit_test(a_thin_prop_keeps_its_shadow_under_a_camera_that_looks_down),
        cmocka_unit_test(the_sun_shines_through_a_hole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
