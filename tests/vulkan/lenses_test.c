/* Every lens and every output, against each pixel's own ray. */
#include "support/pictures.h"

#define WIDTH 144
#define HEIGHT 80
/* Edges pass this near a few pixels' centres, and those may fall either way. */
#define MOST_ON_EDGES 6

typedef struct named_lens {
    const char *name;
    trl_lens lens;
    double focal;
    double pitch;
} named_lens;

static const named_lens lenses[] = {
    {"170 degrees", {.kind = TRL_LENS_PINHOLE}, 3.5, -20},
    {"barrel", {.kind = TRL_LENS_DISTORTED, .coefficients = {-0.28, 0.07, 0.002, 0.001}}, 70, -20},
    {"rational",
     {.kind = TRL_LENS_DISTORTED, .coefficients = {0.3, 0.1, 0, 0, 0.01, 0.1, 0.02, 0.003}},
     60,
     -20},
    {"fisheye", {.kind = TRL_LENS_FISHEYE, .coefficients = {0.02, -0.003}}, 36, -20},
    {"whole fisheye", {.kind = TRL_LENS_FISHEYE}, 20, 10},
    {"panorama", {.kind = TRL_LENS_PANORAMA}, 0, -35},
    {"orthographic", {.kind = TRL_LENS_ORTHOGRAPHIC}, 14, -50}};

static trl_frame through(const trl_world *world, const named_lens *l, uint32_t times) {
    bool is_parallel = l->lens.kind == TRL_LENS_ORTHOGRAPHIC;
    trl_frame frame = shot_of(world, WIDTH * times, HEIGHT * times, (double[]){0.13, 0.07},
                              is_parallel ? 6 : 1.3, 11, l->pitch);
    frame.lens = l->lens;
    frame.camera.fx = l->focal * times;
    frame.camera.fy = l->focal * times * 1.03;
    frame.camera.cx += 1.7;
    if (l->lens.kind == TRL_LENS_PANORAMA)
        trl_camera_panorama(&frame.camera, WIDTH * times, HEIGHT * times);
    return frame;
}

/* Cubes all around, and one over the camera. */
static trl_world *yard(void) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_layer layer =
        add_one(world, world_cube(world),
                trl_transform_from_place(&FLAT_BODY, (double[]){0, -0.5}, 2, 40, 1.5));
    uint64_t random = 4;
    for (int k = 0; k < 60; k++) {
        double range = random_between(&random, 2.2, 12);
        double at[2] = {range * sin(k), range * cos(k)};
        trl_transform t =
            trl_transform_from_place(&FLAT_BODY, at, 0, k * 37, random_between(&random, 0.3, 1.6));
        OK(trl_world_add_instances(world, layer, 1, &t, NULL, &error));
    }
    return world;
}

static trl_hit hit_at(const trl_world *world, const trl_frame *frame, size_t pixel) {
    size_t row = pixel / frame->camera.width;
    trl_ray ray = pixel_ray(frame, (double)(pixel % frame->camera.width), (double)row);
    if (isnan(ray.direction[0]))
        return (trl_hit){0};
    return world_hit(world, vector_of(ray.origin), vector_of(ray.direction), TRL_RAY_PROPS);
}

static bool has_ids_of(const uint32_t *ids, const trl_hit *hit) {
    if (hit->kind == TRL_HIT_PROP)
        return ids[0] == TRL_ID_FIRST_LAYER + hit->layer && ids[1] == hit->id;
    return ids[0] == (hit->kind == TRL_HIT_GROUND ? TRL_ID_GROUND : TRL_ID_SKY);
}

/* Depth and motion. */
static bool is_placed(const trl_frame *frame, const trl_camera *before, const trl_picture *p,
                      size_t k, const trl_hit *hit) {
    double now[2];
    double then[2];
    double depth;
    trl_lens_project(&frame->lens, &frame->camera, 1, &hit->position, &now, &depth);
    trl_lens_project(&frame->lens, before, 1, &hit->position, &then, NULL);
    double moved[2] = {then[0] - now[0], then[1] - now[1]};
    if (frame->lens.kind == TRL_LENS_PANORAMA)
        moved[0] = remainder(moved[0], p->width);
    double missed = hypot(p->motion[2 * k] - moved[0], p->motion[2 * k + 1] - moved[1]);
    /* A pinhole's vertices snap to 1/256 of a pixel. */
    double snapped = frame->lens.kind == TRL_LENS_PINHOLE ? 0.01 : 1e-4;
    return fabs(p->depth[k] - depth) < 0.002 + snapped * depth &&
           !(missed > 0.02 + 0.01 * hypot(moved[0], moved[1]));
}

static void check_lens(trl_world *world, trl_renderer *renderer, const named_lens *l) {
    trl_frame frame = through(world, l, 1);
    trl_camera before = frame.camera;
    before.position[0] += 0.02;
    trl_draw how = {.struct_size = sizeof how,
                    .outputs = ALL_OUTPUTS | SURFACE_OUTPUTS | TRL_OUTPUT_MOTION,
                    .previous = &before,
                    .samples = 2};
    const trl_picture *p;
    OK(trl_renderer_render(renderer, &frame, &how, &p, &error));
    basis axes = basis_of_quaternion(frame.camera.rotation);
    size_t wrong = 0;
    for (size_t k = 0; k < pixel_count(p); k++) {
        trl_hit hit = hit_at(world, &frame, k);
        if (!has_ids_of(p->ids + 3 * k, &hit)) {
            wrong++;
        } else if (hit.kind == TRL_HIT_NOTHING) {
            assert_true(isnan(p->depth[k]) && isnan(p->sunlit[k]) && isnan(p->normals[3 * k]));
        } else {
            double facing =
                dot(from_basis(&axes, vector_of_floats(p->normals + 3 * k)), vector_of(hit.normal));
            /* The ground is shaded with fine bumps, and the cubes as if they were round. */
            wrong += !is_placed(&frame, &before, p, k, &hit) || p->sunlit[k] != 1 || facing < 0.3;
        }
    }
    CHECK(wrong <= MOST_ON_EDGES && count_ids(p, TRL_ID_FIRST_LAYER) > 500 &&
              count_ids(p, TRL_ID_GROUND) > 500,
          "%s: %zu pixels are wrong, and %zu are props", l->name, wrong,
          count_ids(p, TRL_ID_FIRST_LAYER));
}

static void check_lenses(trl_renderer_desc desc, bool only_straight) {
    trl_world *world = yard();
    trl_renderer *renderer = renderer_of(world, desc);
    for (size_t k = 0; k < COUNT_OF(lenses); k++) {
        trl_lens_kind kind = lenses[k].lens.kind;
        if (!only_straight || kind == TRL_LENS_PINHOLE || kind == TRL_LENS_ORTHOGRAPHIC)
            check_lens(world, renderer, &lenses[k]);
    }
    finish(renderer, world);
}

TEST(each_pixel_shows_what_its_ray_hits) {
    check_lenses(COMPUTE, false);
}

TEST(so_it_does_with_buckets) {
    check_lenses((trl_renderer_desc){.instancing = TRL_INSTANCING_CLUSTER}, false);
}

TEST(so_it_does_in_hardware) {
    check_lenses(HARDWARE, true);
}

TEST(normals_are_in_the_cameras_axes) {
    static const float slope[3][3] = {{-90, -8, -4}, {90, -8, -4}, {0, 80, 40}};
    const vector normal = normalised((vector){0, -1, 2});
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    add_one(world, mesh_model(world, slope, 3, (uint32_t[]){0, 1, 2}, 3),
            trl_transform_from_place(&FLAT_BODY, (double[]){0, 0}, 0, 0, 1));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    for (size_t l = 0; l < COUNT_OF(lenses); l++) {
        trl_frame frame = through(world, &lenses[l], 1);
        basis axes = basis_of_quaternion(frame.camera.rotation);
        const trl_picture *p = draw_surfaces(renderer, frame);
        assert_true(count_ids(p, TRL_ID_FIRST_LAYER) > 500);
        for (size_t k = 0; k < pixel_count(p); k++)
            if (p->ids[3 * k] == TRL_ID_FIRST_LAYER)
                NEAR(distance(vector_of_floats(p->normals + 3 * k), into_basis(&axes, normal)), 0,
                     0.005);
    }
    finish(renderer, world);
}

TEST(the_widest_lens_does_not_see_a_sun_that_is_behind_it) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, WIDTH, HEIGHT, (double[]){0, 0}, 2, 0, 0);
    trl_camera_lens(&frame.camera, WIDTH, HEIGHT, 170);
    set_sun(&frame, world, (double[]){0, 0}, 95, 30);
    const trl_picture *p = draw(renderer, frame);
    for (size_t k = 0; k < pixel_count(p) / 2; k++)
        assert_true(p->radiance[3 * k] == 0);
    finish(renderer, world);
}

/* A coarse pixel error makes impostors of trees that fill much of the picture. */
static trl_world *grove(void) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_model tree;
    trl_builtin_desc desc = {.struct_size = sizeof desc, .name = "conifer"};
    OK(trl_world_add_builtin_model(world, &desc, &tree, &error));
    for (int k = 0; k < 8; k++) {
        double at[2] = {14 * sin(k * PI / 4 + 0.2), 14 * cos(k * PI / 4 + 0.2)};
        add_one(world, tree, trl_transform_from_place(&FLAT_BODY, at, 0, 0, 1));
    }
    return world;
}

/* A smaller picture's pixels are the middles of a larger one's, but its impostors need no tiles. */
TEST(a_large_impostor_covers_what_a_small_one_does) {
    const uint32_t times = 3;
    trl_world *world = grove();
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    for (size_t l = 0; l + 1 < COUNT_OF(lenses); l++) {
        trl_frame large = through(world, &lenses[l], times);
        trl_frame small = through(world, &lenses[l], 1);
        large.camera.cx = (small.camera.cx + 0.5) * times - 0.5;
        small.pixel_error = 200;
        large.pixel_error = 200 * times;
        trl_picture *few = keep(draw(renderer, small));
        const trl_picture *many = draw(renderer, large);
        size_t trees = 0;
        size_t differ = 0;
        for (size_t k = 0; k < pixel_count(few); k++) {
            size_t same = (k / WIDTH * times + 1) * many->width + k % WIDTH * times + 1;
            trees += few->ids[3 * k] >= TRL_ID_FIRST_LAYER;
            differ += few->ids[3 * k] != many->ids[3 * same];
        }
        CHECK(trees > 100 && differ <= MOST_ON_EDGES, "%s: %zu pixels differ, and %zu are trees",
              lenses[l].name, differ, trees);
        free(few);
    }
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pixel_shows_what_its_ray_hits),
        cmocka_unit_test(so_it_does_with_buckets),
        cmocka_unit_test(so_it_does_in_hardware),
        cmocka_unit_test(normals_are_in_the_cameras_axes),
        cmocka_unit_test(the_widest_lens_does_not_see_a_sun_that_is_behind_it),
        cmocka_unit_test(a_large_impostor_covers_what_a_small_one_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
