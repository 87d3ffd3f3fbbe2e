/* Props that move: their colours, classes, shadows and motion, and what they leave behind. */
#include "support/pictures.h"

#define WIDTH 96
#define HEIGHT 64
#define SIDE 6.0 /* metres, of a cube */

typedef struct stage {
    trl_world *world;
    trl_renderer *renderer;
    trl_layer listed, moving;
    trl_frame frame;
} stage;

static trl_transform cube_at(double x, double y, double heading, double roll) {
    return trl_transform_from_angles(&FLAT_BODY, (double[]){x, y}, 2, heading, 0, roll, SIDE);
}

/* Straight down from 60 m, with one listed cube to the north. */
static stage stage_of(trl_renderer_desc desc) {
    stage s = {.world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL)};
    set_shadows(s.world, 0);
    trl_model cube = world_cube(s.world);
    s.listed = add_one(s.world, cube, cube_at(0, 14, 0, 0));
    OK(trl_world_add_movers(s.world, cube, 0, &s.moving, &error));
    OK(trl_world_set_class(s.world, s.moving, "crate", &error));
    s.renderer = renderer_of(s.world, desc);
    s.frame = shot_of(s.world, WIDTH, HEIGHT, (double[]){0, 0}, 60, 0, -90);
    set_sun(&s.frame, s.world, (double[]){0, 0}, 270, 45);
    return s;
}

#define OUTPUTS (ALL_OUTPUTS | TRL_OUTPUT_MOTION | TRL_OUTPUT_CLASSES | TRL_OUTPUT_SUNLIT)

static const trl_picture *draw_from(const stage *s, const trl_camera *previous, bool temporal) {
    trl_draw with = {
        .struct_size = sizeof with, .outputs = OUTPUTS, .previous = previous, .temporal = temporal};
    const trl_picture *p;
    OK(trl_renderer_render(s->renderer, &s->frame, &with, &p, &error));
    return p;
}

static size_t pixel_at(const stage *s, double x, double y, double z) {
    double pixel[1][2];
    trl_lens_project(NULL, &s->frame.camera, 1, (const double[1][3]){{x, y, z}}, pixel, NULL);
    return (size_t)lround(pixel[0][1]) * WIDTH + (size_t)lround(pixel[0][0]);
}

/* Each pixel of that instance must point at where `previous` saw the same point of the model. */
static void check_motion(const stage *s, const trl_picture *p, const trl_camera *previous,
                         trl_layer layer, uint32_t id, trl_transform was, trl_transform is) {
    basis now = basis_of_floats(is.axes);
    basis inverse = basis_inverse(&now);
    basis before = basis_of_floats(was.axes);
    size_t checked = 0;
    for (size_t k = 0; k < pixel_count(p); k++) {
        if (p->ids[3 * k] != TRL_ID_FIRST_LAYER + layer || p->ids[3 * k + 1] != id)
            continue;
        vector point = subtract(pixel_point(&s->frame.camera, p, k), vector_of(is.position));
        vector earlier =
            add(vector_of(was.position), from_basis(&before, into_basis(&inverse, point)));
        double pixel[1][2];
        trl_lens_project(NULL, previous, 1, (const double[1][3]){{earlier.x, earlier.y, earlier.z}},
                         pixel, NULL);
        size_t row = k / WIDTH;
        NEAR(p->motion[2 * k], pixel[0][0] - (double)(k % WIDTH), 0.01);
        NEAR(p->motion[2 * k + 1], pixel[0][1] - (double)row, 0.01);
        checked++;
    }
    assert_true(checked > 40);
}

static void check_movers(stage *s) {
    /* The first crosses from one cube of space to another, and the last is new. */
    const trl_transform was[2] = {cube_at(-3, -9, 0, 0), cube_at(-20, 2, 10, 0)};
    const trl_transform is[3] = {cube_at(2, -8, 30, 0), cube_at(-21, 2, 10, 25),
                                 cube_at(20, -5, 0, 0)};
    const uint8_t colours[3][3] = {{255, 0, 0}, {255, 255, 255}, {0, 0, 188}};
    OK(trl_world_set_movers(s->world, s->moving, 2, was, NULL, &error));
    OK(trl_world_set_movers(s->world, s->moving, 3, is, colours, &error));
    trl_camera previous = s->frame.camera;
    previous.position[1] -= 1.5;
    const trl_picture *p = NULL;
    for (int again = 0; again < 2; again++) {
        p = draw_from(s, &previous, false);
        for (uint32_t k = 0; k < 3; k++)
            check_motion(s, p, &previous, s->moving, k, k < 2 ? was[k] : is[k], is[k]);
    }

    size_t red = pixel_at(s, 2, -8, 2 + SIDE);
    size_t blue = pixel_at(s, 20, -5, 2 + SIDE);
    size_t white = pixel_at(s, 0, 14, 2 + SIDE);
    assert_int_equal(p->classes[red], TRL_CLASS_FIRST_NAMED);
    assert_int_equal(p->classes[white], TRL_CLASS_PROP);
    NEAR(p->sunlit[pixel_at(s, 9, -8, 0)], 0, 0.01);
    NEAR(p->sunlit[pixel_at(s, -6, -8, 0)], 1, 0.01);

    /* A channel that is 0 has only the sheen, which no colour changes. 188 is half of white. */
    const float reds[2] = {p->radiance[3 * red], p->radiance[3 * red + 1]};
    const float blues[2] = {p->radiance[3 * blue + 2], p->radiance[3 * blue]};
    OK(trl_world_set_movers(s->world, s->moving, 3, is, NULL, &error));
    p = draw_from(s, &previous, false);
    assert_true(reds[1] < 0.1 * reds[0]);
    NEAR(reds[0], p->radiance[3 * red], 1e-6);
    NEAR((blues[0] - blues[1]) / (p->radiance[3 * blue + 2] - blues[1]), 0.5, 0.02);
}

static void check_hiding(stage *s) {
    const trl_transform was[2] = {cube_at(-3, -9, 0, 0), cube_at(-20, 2, 10, 0)};
    const trl_transform first_hidden[2] = {{{0}, {{0}}}, cube_at(-21, 2, 10, 0)};
    const trl_transform is[2] = {cube_at(2, -8, 30, 0), cube_at(-22, 2, 10, 0)};
    const trl_camera *camera = &s->frame.camera;
    OK(trl_world_set_movers(s->world, s->moving, 2, was, NULL, &error));
    OK(trl_world_set_movers(s->world, s->moving, 2, first_hidden, NULL, &error));
    const trl_picture *p = draw_from(s, camera, false);
    assert_int_equal(p->ids[3 * pixel_at(s, -3, -9, 2 + SIDE)], TRL_ID_GROUND);
    check_motion(s, p, camera, s->moving, 1, was[1], first_hidden[1]);

    OK(trl_world_set_movers(s->world, s->moving, 2, is, NULL, &error));
    p = draw_from(s, camera, false);
    check_motion(s, p, camera, s->moving, 0, is[0], is[0]);
    check_motion(s, p, camera, s->moving, 1, first_hidden[1], is[1]);

    OK(trl_world_set_movers(s->world, s->moving, 1, first_hidden, NULL, &error));
    assert_int_equal(draw_from(s, camera, false)->ids[3 * pixel_at(s, 2, -8, 2 + SIDE)],
                     TRL_ID_GROUND);
}

static void check_listed_move(stage *s) {
    trl_transform was = cube_at(0, 14, 0, 0);
    trl_transform is = cube_at(-4, 13, 20, 0);
    OK(trl_world_move_instance(s->world, s->listed, 0, &is, &error));
    const trl_camera *camera = &s->frame.camera;
    check_motion(s, draw_from(s, camera, false), camera, s->listed, 0, was, is);
    check_motion(s, draw_from(s, camera, false), camera, s->listed, 0, is, is);
}

/* A red cube crosses 5 pixels a frame. No red may lie two pixels or more behind it, and no ground's
 * colour on it. */
static void check_no_smear(stage *s) {
    const uint8_t red[1][3] = {{255, 0, 0}};
    const trl_picture *p = NULL;
    s->frame.settle = false;
    trl_transform was = {0};
    trl_transform is = {0};
    for (int step = 0; step < 8; step++) {
        was = is;
        is = cube_at(step * 3.5 - 15, -5, 0, 0);
        OK(trl_world_set_movers(s->world, s->moving, 1, &is, red, &error));
        p = draw_from(s, NULL, true);
    }
    assert_true(distance(vector_of(was.position), vector_of(is.position)) > 3);
    size_t middle = pixel_at(s, is.position[0], -5, 2 + SIDE);
    NEAR(p->motion[2 * middle], -3.5 * s->frame.camera.fx / (60 - 2 - SIDE), 0.01);
    size_t edge = middle;
    while (p->ids[3 * edge] != TRL_ID_GROUND)
        edge--;
    for (size_t k = edge - 12; k <= edge - 2; k++)
        CHECK(p->colour[4 * k] <= p->colour[4 * k + 1] + 8, "red is left %zu pixels behind",
              edge - k);
    assert_true(p->colour[4 * middle + 1] < 40);
    /* With no call since the last frame, it stands still. */
    NEAR(draw_from(s, NULL, true)->motion[2 * middle], 0, 0.01);
}

TEST(movers_on_the_default_path) {
    stage s = stage_of(COMPUTE);
    check_movers(&s);
    check_hiding(&s);
    check_listed_move(&s);
    check_no_smear(&s);
    finish(s.renderer, s.world);
}

TEST(movers_in_buckets_and_in_hardware) {
    stage s = stage_of(
        (trl_renderer_desc){.raster = TRL_RASTER_HARDWARE, .instancing = TRL_INSTANCING_CLUSTER});
    check_movers(&s);
    check_hiding(&s);
    check_listed_move(&s);
    finish(s.renderer, s.world);
}

TEST(the_grounds_classes_are_the_surfaces_that_rays_find) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_EARTHLIKE, NULL);
    set_effects(world, false, true, false);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    uint64_t random = 5;
    size_t seen[TRL_CLASS_PROP] = {0};
    size_t same = 0;
    size_t all = 0;
    for (int place = 0; place < 40; place++) {
        double at[2] = {random_between(&random, -75, 75), random_between(&random, -180, 180)};
        trl_frame frame =
            shot_of(world, 16, 16, at, 30 - lesser(world_height(world, at[0], at[1]), 0), 0, -70);
        trl_draw with = {.struct_size = sizeof with, .outputs = TRL_OUTPUT_CLASSES};
        const trl_picture *p;
        OK(trl_renderer_render(renderer, &frame, &with, &p, &error));
        for (size_t k = 0; k < pixel_count(p); k += 5, all++) {
            trl_hit hit = world_hit(world, vector_of(frame.camera.position),
                                    pixel_direction(&frame.camera, k), TRL_RAY_WATER);
            same += p->classes[k] == hit.class_number;
            seen[hit.class_number]++;
        }
    }
    CHECK((double)same > 0.97 * (double)all, "%zu of %zu agree", same, all);
    for (int surface = TRL_CLASS_SOIL; surface <= TRL_CLASS_WATER; surface++)
        CHECK(seen[surface], "no %s was seen", trl_world_class_name(world, (uint32_t)surface));
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(movers_on_the_default_path),
        cmocka_unit_test(movers_in_buckets_and_in_hardware),
        cmocka_unit_test(the_grounds_classes_are_the_surfaces_that_rays_find)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
