/* Sky occlusion and bounced light, fast and exact, against a spherical bowl. Each part of a sphere
 * lights all the others alike, so the answer is known (Ingersoll, Svitek and Murray, 1992). */
#include "support/pictures.h"

#define SPHERE 100.0 /* metres of radius */
#define DEPTH 40.0
#define CAP (DEPTH / (2 * SPHERE)) /* the bowl's share of the sphere */
#define SUN 20.0                   /* degrees up, in the east */

static const double middle[2] = {0, 0};

static double bowl(double x, double y) {
    return lesser(SPHERE - DEPTH - sqrt(greater(square(SPHERE) - x * x - y * y, 0)), 0);
}

static void set_light(trl_world *world, bool bounce, bool plain_sky) {
    trl_environment e = TRL_INIT(trl_environment);
    trl_environment_default(&e);
    e.bounce = bounce;
    e.plain_sky = plain_sky;
    OK(trl_world_set_environment(world, &e, &error));
}

/* The mean green radiance of pixels with so much sun, whose height is between the two. */
static double mean_where(const trl_frame *frame, const trl_picture *p, float sunlit, double lowest,
                         double highest) {
    double sum = 0;
    size_t count = 0;
    for (size_t k = 0; k < pixel_count(p); k++) {
        double height = pixel_point(&frame->camera, p, k).z;
        if (p->sunlit[k] == sunlit && height > lowest && height < highest) {
            sum += p->radiance[3 * k + 1];
            count++;
        }
    }
    CHECK(count > 30, "only %zu pixels count", count);
    return sum / (double)count;
}

TEST(a_bowls_shade_glows_from_its_lit_wall) {
    formula f = formula_around(bowl, 0, 0, 512, 0.5);
    trl_world *world = grey_world(&f, 200);
    set_light(world, true, false);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 96, 96, middle, 290, 0, -90);
    set_sun(&frame, world, middle, 90, SUN);

    const trl_picture *p = draw_surfaces(renderer, frame);
    double on_plain = mean_where(&frame, p, 1, -0.01, 1);
    double albedo = on_plain / sin(SUN * DEGREE);
    double wanted = on_plain * albedo * CAP * (1 - CAP) / (1 - albedo * CAP);
    double fast = mean_where(&frame, p, 0, -DEPTH, -2);

    frame.quality = TRL_QUALITY_EXACT;
    frame.paths = 4;
    double exact = mean_where(&frame, draw_surfaces(renderer, frame), 0, -DEPTH, -2);
    print_message("of the analytic light: exact %.3f, fast %.3f\n", exact / wanted, fast / wanted);
    NEAR(exact / wanted, 1, 0.03);
    NEAR(fast / exact, 1, 0.15);
    finish(renderer, world);
}

TEST(a_bowl_hides_its_own_share_of_the_sky) {
    formula f = formula_around(bowl, 0, 0, 512, 0.5);
    trl_world *world = grey_world(&f, 40);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 16, 16, middle, 30, 0, -90);
    set_sun(&frame, world, middle, 90, SUN);
    set_light(world, true, true);
    double with_sky = mean_where(&frame, draw_surfaces(renderer, frame), 0, -DEPTH - 1, 0);
    set_light(world, true, false);
    double without = mean_where(&frame, draw_surfaces(renderer, frame), 0, -DEPTH - 1, 0);

    /* The same, on the open plain. */
    const double far_off[2] = {3000, 0};
    frame = shot_of(world, 16, 16, far_off, 30, 0, -90);
    set_sun(&frame, world, far_off, 90, SUN);
    double open = -mean_where(&frame, draw_surfaces(renderer, frame), 1, -1, 1);
    set_light(world, true, true);
    open += mean_where(&frame, draw_surfaces(renderer, frame), 1, -1, 1);
    NEAR((with_sky - without) / open, 1 - CAP, 0.03);
    finish(renderer, world);
}

/* Of the pixels in shade. */
static vector mean_shade_colour(const trl_picture *p) {
    vector sum = {0};
    double count = 0;
    for (size_t k = 0; k < pixel_count(p); k++)
        if (p->sunlit[k] == 0 && !isnan(p->depth[k])) {
            sum = add(sum, (vector){p->colour[4 * k], p->colour[4 * k + 1], p->colour[4 * k + 2]});
            count++;
        }
    return scaled(sum, 1 / count);
}

static void check_shade_is_open_and_green(trl_renderer *renderer, trl_frame frame) {
    const trl_picture *p = draw_surfaces(renderer, frame);
    vector adapted = mean_shade_colour(p);
    CHECK(adapted.y > 40 && adapted.y > 1.2 * adapted.x && adapted.y > 1.5 * adapted.z,
          "the shade is %.0f %.0f %.0f", adapted.x, adapted.y, adapted.z);

    /* The same exposure, once it is fixed, does not adapt. Radiance never does. */
    trl_picture *automatic = keep(p);
    trl_draw fixed = {.struct_size = sizeof fixed,
                      .outputs = ALL_OUTPUTS | SURFACE_OUTPUTS,
                      .exposure = p->exposure};
    OK(trl_renderer_render(renderer, &frame, &fixed, &p, &error));
    CHECK(mean_shade_colour(p).y < 0.7 * adapted.y, "a fixed exposure adapts");
    assert_memory_equal(p->radiance, automatic->radiance, pixel_count(p) * 3 * sizeof(float));
    free(automatic);
}

TEST(a_forests_shade_is_open_and_the_same_in_a_window) {
    const double forest[2] = {45.4912, -96.3007};
    trl_scene *scene = scene_of("earthlike", true);
    trl_world *world = trl_scene_world(scene);
    set_bounce(world, true);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 48, 27, forest, 1.7, 80, 3);
    set_sun(&frame, world, forest, 200, 40);
    check_shade_is_open_and_green(renderer, frame);

    trl_picture *whole = keep(draw_surfaces(renderer, frame));
    frame.window = (trl_rectangle){.x = 30, .y = 12, .width = 18, .height = 15};
    const trl_picture *p = draw_surfaces(renderer, frame);
    double radiance_off = 0;
    double colour_off = 0;
    for (size_t k = 0; k < pixel_count(p); k++) {
        size_t in_whole = 48 * (12 + k / 18) + 30 + k % 18;
        radiance_off += fabsf(p->radiance[3 * k] / whole->radiance[3 * in_whole] - 1);
        colour_off += abs(p->colour[4 * k + 1] - whole->colour[4 * in_whole + 1]);
    }
    NEAR(radiance_off / (double)pixel_count(p), 0, 0.01);
    NEAR(colour_off / (double)pixel_count(p), 0, 0.5);
    free(whole);
    finish(renderer, NULL);
    trl_scene_close(scene);
}

static double red_over_blue(const trl_picture *p, size_t k) {
    return p->radiance[3 * k] / p->radiance[3 * k + 2];
}

/* With no bounce, every slope has the colour of the whole sky. A darker one is bluer with haze. */
TEST(at_dusk_a_slope_away_from_the_glow_is_not_pure_blue) {
    const double peaks[2] = {45.35, -96.35};
    trl_scene *scene = scene_of("earthlike", false);
    trl_world *world = trl_scene_world(scene);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 96, 54, peaks, 1000, 270, -30);
    set_sun(&frame, world, peaks, 270, -5);
    set_bounce(world, false);
    trl_picture *even = keep(draw_surfaces(renderer, frame));
    set_bounce(world, true);
    const trl_picture *p = draw_surfaces(renderer, frame);
    double least = INFINITY;
    for (size_t k = 0; k < pixel_count(p); k++)
        least = lesser(least, red_over_blue(p, k) / red_over_blue(even, k));
    CHECK(least > 0.28 && least < 1, "the bluest slope keeps %.2f of its red", least);
    free(even);
    finish(renderer, NULL);
    trl_scene_close(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bowls_shade_glows_from_its_lit_wall),
        cmocka_unit_test(a_bowl_hides_its_own_share_of_the_sky),
        cmocka_unit_test(a_forests_shade_is_open_and_the_same_in_a_window),
        cmocka_unit_test(at_dusk_a_slope_away_from_the_glow_is_not_pure_blue)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
