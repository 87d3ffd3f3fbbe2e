/* The lower qualities. */
#include "support/pictures.h"

static const double origin[2] = {0, 0};

static const trl_picture *stream(trl_renderer *renderer, trl_frame frame, const trl_draw *wanted) {
    frame.settle = false;
    const trl_picture *p = NULL;
    for (int k = 0; k < 5000 && !(p && p->settled); k++)
        OK(trl_renderer_render(renderer, &frame, wanted, &p, &error));
    CHECK(p->settled, "it never settled");
    return p;
}

static double hills(double x, double y) {
    return 40 * sin(x / 90) * cos(y / 70);
}

TEST(each_lower_quality_draws_less_of_much_the_same_picture) {
    formula f = formula_around(hills, 0, 0, 1024, 4);
    trl_world *world = formula_world(FLAT_BODY, &f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 160, 90, origin, 150, 30, -25);
    trl_picture *usual = keep(draw(renderer, frame));
    uint64_t triangles = usual->triangles;
    for (frame.quality = TRL_QUALITY_FASTER; frame.quality <= TRL_QUALITY_FASTEST;
         frame.quality++) {
        const trl_picture *p = draw(renderer, frame);
        CHECK(p->triangles < triangles, "quality %d draws no less", frame.quality);
        triangles = p->triangles;
        NEAR(mean_difference(p->colour, usual->colour, 4 * pixel_count(p)), 0, 4);
    }
    trl_draw colour = {.struct_size = sizeof colour, .outputs = TRL_OUTPUT_COLOUR};
    frame.quality = TRL_QUALITY_FASTEST;
    const trl_picture *enlarged = stream(renderer, frame, &colour);
    NEAR(mean_difference(enlarged->colour, usual->colour, 4 * pixel_count(usual)), 0, 4);

    frame.pixel_error = 1;
    assert_int_equal(draw(renderer, frame)->triangles, usual->triangles);
    frame.quality++;
    FAILS(trl_renderer_render(renderer, &frame, NULL, &enlarged, &error), TRL_ERROR_ARGUMENT,
          "quality");
    free(usual);
    finish(renderer, world);
}

/* Over level ground, each block of four pixels has the depth and the motion of its middle. */
TEST(an_enlarged_frame_has_the_size_and_the_geometry_that_were_asked_for) {
    const double above = 50;
    const double step = 2;
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 61, 35, origin, above, 0, -50);
    frame.quality = TRL_QUALITY_FASTEST;
    trl_camera before = frame.camera;
    before.position[0] -= step;
    trl_draw wanted = {.struct_size = sizeof wanted,
                       .outputs = ALL_OUTPUTS | TRL_OUTPUT_MOTION,
                       .previous = &before};
    const trl_picture *p = stream(renderer, frame, &wanted);
    assert_true(p->width == 61 && p->height == 35);
    for (size_t k = 0; k < pixel_count(p); k++) {
        size_t row = k / p->width;
        double down = ((double)(row - row % 2) + 0.5 - frame.camera.cy) / frame.camera.fy;
        double depth = above / (sin(50 * DEGREE) + down * cos(50 * DEGREE));
        NEAR(p->depth[k], depth, 0.01);
        NEAR(p->motion[2 * k], frame.camera.fx * step / depth, 0.01);
        assert_int_equal(p->ids[3 * k], TRL_ID_GROUND);
        assert_true(p->radiance[3 * k] > 0 && p->colour[4 * k + 3] == 255);
    }
    finish(renderer, world);
}

/* The sky changes smoothly, so repeating its pixels would be further off. */
TEST(enlarged_light_is_interpolated) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    set_effects(world, false, false, true);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 64, 36, origin, 10, 0, 40);
    trl_picture *full = keep(draw(renderer, frame));
    frame.quality = TRL_QUALITY_FASTEST;
    trl_draw wanted = {.struct_size = sizeof wanted, .outputs = TRL_OUTPUT_RADIANCE};
    const trl_picture *p = stream(renderer, frame, &wanted);
    size_t row = 3 * (size_t)p->width;
    double off = 0;
    double between_rows = 0;
    for (size_t k = 2 * row; k < (p->height - 2) * row; k++) {
        off += fabsf(p->radiance[k] - full->radiance[k]);
        between_rows += fabsf(full->radiance[k + row] - full->radiance[k]);
    }
    NEAR(off / between_rows, 0, 0.2);
    free(full);
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_lower_quality_draws_less_of_much_the_same_picture),
        cmocka_unit_test(an_enlarged_frame_has_the_size_and_the_geometry_that_were_asked_for),
        cmocka_unit_test(enlarged_light_is_interpolated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
