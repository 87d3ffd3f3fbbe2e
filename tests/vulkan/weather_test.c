/* Fog, clouds and wind. */
#include "support/pictures.h"

static const double middle[2] = {0, 0};

static void set_weather(trl_world *world, trl_weather weather) {
    weather.struct_size = sizeof weather;
    OK(trl_world_set_weather(world, &weather, &error));
}

static const trl_picture *draw_at(trl_renderer *renderer, const trl_frame *frame, double time) {
    const trl_draw asked = {.struct_size = sizeof asked,
                            .outputs = ALL_OUTPUTS | TRL_OUTPUT_CLOUD_OPACITY | TRL_OUTPUT_MOTION,
                            .time = time,
                            .interval = 1};
    const trl_picture *p;
    OK(trl_renderer_render(renderer, frame, &asked, &p, &error));
    return p;
}

static double wall_at_500(double x, double y) {
    return x > 0 ? clamp((y - 500) * 50, 0, 40) : 0;
}

TEST(a_black_wall_keeps_a_twentieth_of_its_contrast_at_the_visibility) {
    formula f = formula_around(wall_at_500, 0, 500, 256, 0.5);
    trl_world *world = grey_world(&f, 0);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 9, 9, middle, 20, 0, 0);
    trl_camera_lens(&frame.camera, 9, 9, 2);
    set_sun(&frame, world, middle, 0, 45);
    for (int halved = 0; halved < 2; halved++) {
        set_weather(world, (trl_weather){.visibility = halved ? 1000 : 500, .fog_top = 2000});
        const trl_picture *p = draw(renderer, frame);
        const size_t sky = 4 * 9 + 2, wall = 4 * 9 + 6;
        NEAR(p->depth[wall], 500, 2);
        double contrast = 1 - p->radiance[3 * wall + 1] / p->radiance[3 * sky + 1];
        NEAR(contrast / (halved ? sqrt(0.05) : 0.05), 1, 0.1);
    }
    finish(renderer, world);
}

static trl_weather with_clouds(trl_cloud_kind kind, double cover) {
    return (trl_weather){.clouds = {{.kind = kind, .cover = cover, .base = 1000, .top = 2000}}};
}

static trl_frame frame_over_clouds(const trl_world *world) {
    trl_frame frame = shot_of(world, 48, 48, middle, 4e5, 0, -90);
    trl_camera_lens(&frame.camera, 48, 48, 12);
    set_sun(&frame, world, middle, 0, 60);
    return frame;
}

static double mean_opacity(const trl_picture *p) {
    double sum = 0;
    for (size_t k = 0; k < pixel_count(p); k++)
        sum += p->cloud_opacity[k];
    return sum / (double)pixel_count(p);
}

TEST(clouds_hide_the_share_of_the_ground_that_is_their_cover) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = frame_over_clouds(world);
    const double covers[] = {0.2, 0.6, 1};
    for (trl_cloud_kind kind = TRL_CLOUD_CUMULUS; kind <= TRL_CLOUD_STRATUS; kind++)
        for (size_t k = 0; k < COUNT_OF(covers); k++) {
            set_weather(world, with_clouds(kind, covers[k]));
            NEAR(mean_opacity(draw_at(renderer, &frame, 0)), covers[k], 0.05);
        }
    finish(renderer, world);
}

TEST(clouds_repeat_to_the_bit_and_depth_and_ids_see_through_them) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = frame_over_clouds(world);
    const trl_picture *p = draw_at(renderer, &frame, 0);
    assert_true(mean_opacity(p) == 0);
    trl_picture *clear = keep(p);
    set_weather(world, with_clouds(TRL_CLOUD_CUMULUS, 0.5));
    trl_picture *cloudy = keep(draw_at(renderer, &frame, 0));
    assert_false(identical(cloudy, clear));
    assert_memory_equal(cloudy->depth, clear->depth, 4 * pixel_count(clear));
    assert_memory_equal(cloudy->ids, clear->ids, 12 * pixel_count(clear));

    /* Neither a frame in between nor time changes them, with no wind. */
    trl_frame elsewhere = shot_of(world, 48, 48, middle, 1500, 30, 0);
    draw_at(renderer, &elsewhere, 5);
    assert_true(identical(draw_at(renderer, &frame, 600), cloudy));
    free(clear);
    free(cloudy);
    finish(renderer, world);
}

TEST(a_window_has_the_whole_pictures_fog_and_clouds) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_weather weather = with_clouds(TRL_CLOUD_CUMULUS, 0.5);
    weather.visibility = 8000;
    weather.fog_top = 900;
    set_weather(world, weather);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 32, 16, middle, 100, 0, 5);
    trl_picture *whole = keep(draw_at(renderer, &frame, 0));
    frame.window = (trl_rectangle){.x = 17, .width = 15, .height = 16};
    const trl_picture *p = draw_at(renderer, &frame, 0);
    /* Its first column has no neighbours to share shafts of light with. */
    for (size_t row = 0; row < 16; row++)
        for (size_t x = 1; x < 15; x++)
            NEAR(p->radiance[3 * (15 * row + x)] / whole->radiance[3 * (32 * row + 17 + x)], 1,
                 0.005);
    free(whole);
    finish(renderer, world);
}

/* The ground behind them hardly moves, so its motion would smear them. */
TEST(clouds_leave_no_ghosts_in_a_temporal_flight) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    set_weather(world, with_clouds(TRL_CLOUD_CUMULUS, 0.4));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 48, 32, middle, 2200, 0, -25);
    trl_picture *before = NULL;
    const trl_picture *p = NULL;
    trl_draw asked = {.struct_size = sizeof asked, .outputs = ALL_OUTPUTS, .temporal = true};
    frame.settle = false;
    for (int k = 0; k < 8; k++) {
        free(before);
        before = p ? keep(p) : NULL;
        frame.camera.position[0] += 150;
        OK(trl_renderer_render(renderer, &frame, &asked, &p, &error));
    }
    trl_picture *flown = keep(p);
    asked.temporal = false;
    frame.settle = true;
    OK(trl_renderer_render(renderer, &frame, &asked, &p, &error));
    double step = mean_difference(before->colour, p->colour, 4 * pixel_count(p));
    double ghost = mean_difference(flown->colour, p->colour, 4 * pixel_count(p));
    CHECK(ghost < 0.3 * step, "it is off by %g, and a frame changes it by %g", ghost, step);
    free(before);
    free(flown);
    finish(renderer, world);
}

TEST(a_camera_that_drifts_with_the_wind_sees_the_same_clouds) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_weather weather = with_clouds(TRL_CLOUD_CUMULUS, 0.5);
    weather.wind_from = 270;
    weather.wind_speed = 10;
    set_weather(world, weather);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 32, 32, middle, 6000, 0, -90);
    float first[32 * 32];
    memcpy(first, draw_at(renderer, &frame, 0)->cloud_opacity, sizeof first);
    for (int drifts = 0; drifts < 2; drifts++) {
        frame.camera.position[0] = drifts * 10 * 200;
        const trl_picture *p = draw_at(renderer, &frame, 200);
        double change = 0;
        for (size_t k = 0; k < COUNT_OF(first); k++)
            change += fabsf(p->cloud_opacity[k] - first[k]) / (double)pixel_count(p);
        CHECK(drifts ? change < 0.005 : change > 0.1, "their opacity changed by %g", change);
    }
    finish(renderer, world);
}

/* How many of a picture's props have the same ids as another has `share` of their motion away. */
static double share_that_match(const trl_picture *now, const trl_picture *before, double share) {
    double matches = 0, count = 0;
    for (size_t k = 0; k < pixel_count(now); k++) {
        size_t row = k / now->width;
        double x = round((double)(k % now->width) + share * now->motion[2 * k]);
        double y = round((double)row + share * now->motion[2 * k + 1]);
        if (!isfinite(now->depth[k]) || x < 0 || y < 0 || x >= now->width || y >= now->height)
            continue;
        count++;
        matches += isfinite(before->depth[(size_t)y * now->width + (size_t)x]);
    }
    CHECK(count > 200, "only %g pixels count", count);
    return matches / count;
}

TEST(wind_sways_a_tree_and_its_motion_says_how) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_model tree;
    const trl_builtin_desc desc = {.struct_size = sizeof desc, .name = "conifer"};
    OK(trl_world_add_builtin_model(world, &desc, &tree, &error));
    add_one(world, tree,
            trl_transform_from_place(trl_world_body(world), (double[]){0, 40}, 0, 0, 1));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 96, 96, middle, 2, 0, 16);
    trl_camera_lens(&frame.camera, 96, 96, 10);
    trl_picture *still = keep(draw_at(renderer, &frame, 0));
    assert_true(identical(draw_at(renderer, &frame, 1), still));

    set_weather(world, (trl_weather){.wind_from = 270, .wind_speed = 25});
    trl_picture *before = keep(draw_at(renderer, &frame, 3));
    const trl_picture *now = draw_at(renderer, &frame, 4);
    double in_place = share_that_match(now, before, 0);
    double moved = share_that_match(now, before, 1);
    CHECK(1 - moved < 0.5 * (1 - in_place), "%g match in place, and %g if moved", in_place, moved);
    free(still);
    free(before);
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_black_wall_keeps_a_twentieth_of_its_contrast_at_the_visibility),
        cmocka_unit_test(clouds_hide_the_share_of_the_ground_that_is_their_cover),
        cmocka_unit_test(clouds_repeat_to_the_bit_and_depth_and_ids_see_through_them),
        cmocka_unit_test(a_window_has_the_whole_pictures_fog_and_clouds),
        cmocka_unit_test(clouds_leave_no_ghosts_in_a_temporal_flight),
        cmocka_unit_test(a_camera_that_drifts_with_the_wind_sees_the_same_clouds),
        cmocka_unit_test(wind_sways_a_tree_and_its_motion_says_how)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
