/* What is left out for speed, and what queries say of the ground, against pictures. */
#include "base/ground_kinds.h"
#include "support/pictures.h"

static void pick_land(const trl_world *world, uint64_t *random, double at[2]) {
    do {
        at[0] = random_between(random, -75, 75);
        at[1] = random_between(random, -180, 180);
    } while (world_height(world, at[0], at[1]) < 20);
}

/* Each material is painted in a colour of its own. */
static const uint8_t paints[][4] = {[TRL_GROUND_SOIL] = {220, 0, 0, 255},
                                    [TRL_GROUND_GRASS] = {0, 220, 0, 255},
                                    [TRL_GROUND_ROCK] = {0, 0, 220, 255},
                                    [TRL_GROUND_SNOW] = {220, 220, 220, 255}};

/* NO_CLASS for a blend. */
static trl_class surface_painted(const float radiance[3]) {
    double most = greater(radiance[0], greater(radiance[1], radiance[2]));
    double least = lesser(radiance[0], lesser(radiance[1], radiance[2]));
    double middle = radiance[0] + radiance[1] + radiance[2] - most - least;
    if (least > 0.75 * most)
        return TRL_CLASS_SNOW;
    if (middle > 0.25 * most)
        return NO_CLASS;
    if (radiance[0] == most)
        return TRL_CLASS_SOIL;
    return radiance[1] == most ? TRL_CLASS_GRASS : TRL_CLASS_ROCK;
}

TEST(a_ray_names_the_surface_that_is_drawn_where_it_hits) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_EARTHLIKE, NULL);
    for (trl_ground_material k = 0; k <= TRL_GROUND_SNOW; k++)
        OK(trl_world_set_ground_texture(world, k, &(trl_image){paints[k], 1, 1}, 4, &error));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    size_t agreed[TRL_CLASS_SNOW + 1] = {0};
    size_t drawn[TRL_CLASS_SNOW + 1] = {0};
    uint64_t random = 5;
    for (int place = 0; place < 60; place++) {
        double at[2];
        pick_land(world, &random, at);
        trl_frame frame = shot_of(world, 12, 12, at, 20, 0, -90);
        set_sun(&frame, world, at, 0, 90);
        const trl_picture *p = draw(renderer, frame);
        for (size_t k = 0; k < pixel_count(p); k += 5) {
            trl_class painted = surface_painted(&p->radiance[3 * k]);
            vector eye = vector_of(frame.camera.position);
            trl_hit hit = world_hit(world, eye, pixel_direction(&frame.camera, k), 0);
            drawn[painted]++;
            agreed[painted] += hit.class_number == painted;
        }
    }
    for (trl_class k = TRL_CLASS_SOIL; k <= TRL_CLASS_SNOW; k++)
        CHECK(drawn[k] > 20 && agreed[k] >= drawn[k] * 95 / 100, "%s: %zu of %zu pixels agree",
              trl_world_class_name(world, k), agreed[k], drawn[k]);
    finish(renderer, world);
}

static trl_world *world_of_pillars(void) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_EARTHLIKE, NULL);
    set_shadows(world, 0);
    trl_model cube = world_cube(world);
    trl_scatter_desc pillars = {.struct_size = sizeof pillars,
                                .models = &cube,
                                .model_count = 1,
                                .per_km2 = 30000,
                                .scale = {1, 3},
                                .cull_distance = 700};
    OK(trl_world_add_scatter(world, &pillars, NULL, &error));
    return world;
}

TEST(leaving_out_scatter_that_cannot_show_or_shade_changes_no_pixel) {
    trl_world *world = world_of_pillars();
    trl_renderer *culling = renderer_of(world, COMPUTE);
    trl_renderer *keeping = renderer_of(world, COMPUTE);
    const double sun_elevations[] = {2, 8, 40};
    uint64_t resident[2] = {0};
    uint64_t random = 2;
    for (size_t place = 0; place < 9; place++) {
        double at[2];
        pick_land(world, &random, at);
        double above = exp(random_between(&random, 1.5, 5));
        double pitch = random_between(&random, -70, -5);
        trl_frame frame = shot_of(world, 48, 32, at, above, 0, pitch);
        set_sun(&frame, world, at, random_between(&random, 0, 360), sun_elevations[place % 3]);
        const trl_picture *culled = draw(culling, frame);
        frame.cull = TRL_CULL_NONE;
        const trl_picture *kept = draw(keeping, frame);
        CHECK(identical(culled, kept), "place %zu differs", place);
        resident[0] += culled->instances_resident;
        resident[1] += kept->instances_resident;
    }
    assert_true(resident[0] > 0 && resident[0] < resident[1] * 2 / 3);
    finish(keeping, NULL);
    finish(culling, world);
}

/* A long or parallel lens fits its shadow maps and its origin to all the props that it is given. */
TEST(scatter_that_other_frames_loaded_changes_no_pixel_under_any_lens) {
    trl_world *world = world_of_pillars();
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    const double at[2] = {45.5, -96.3};
    const double angles[] = {45, 1.5, 0.08, 0};
    for (size_t k = 0; k < COUNT_OF(angles); k++) {
        trl_frame frame = shot_of(world, 48, 32, at, 40, 0, -12);
        if (angles[k] > 0) {
            trl_camera_lens(&frame.camera, 48, 32, angles[k]);
        } else {
            frame.lens.kind = TRL_LENS_ORTHOGRAPHIC;
            frame.camera.fx = frame.camera.fy = 0.5;
        }
        set_sun(&frame, world, at, 200, 10);
        draw(renderer, shot_of(world, 48, 32, at, 9000, 0, -90)); /* which lets go of it all */
        trl_picture *first = keep(draw(renderer, frame));
        trl_frame with_all = frame;
        with_all.cull = TRL_CULL_NONE;
        draw(renderer, with_all);
        const trl_picture *again = draw(renderer, frame);
        CHECK(identical(first, again), "lens %zu differs", k);
        assert_int_equal(again->instances_resident > first->instances_resident, angles[k] == 45);
        free(first);
    }
    finish(renderer, world);
}

static trl_world *world_with_tree(const char *name, bool shapes_only) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_builtin_desc desc = {.struct_size = sizeof desc, .name = name, .shapes_only = shapes_only};
    trl_model model;
    OK(trl_world_add_builtin_model(world, &desc, &model, &error));
    add_one(world, model, trl_transform_from_place(&FLAT_BODY, (double[]){0, 0}, 0, 0, 1));
    return world;
}

TEST(a_model_made_only_for_queries_is_hit_as_the_whole_one_is) {
    trl_world *whole = world_with_tree("conifer", false);
    trl_world *shape = world_with_tree("conifer", true);
    uint64_t random = 1;
    int hit_count = 0;
    for (int k = 0; k < 400; k++) {
        vector origin = {.x = random_between(&random, -4, 4), .y = -20};
        origin.z = random_between(&random, 1, 14);
        trl_hit wanted = world_hit(whole, origin, (vector){0, 1, 0}, TRL_RAY_PROPS);
        trl_hit hit = world_hit(shape, origin, (vector){0, 1, 0}, TRL_RAY_PROPS);
        assert_memory_equal(&hit, &wanted, sizeof hit);
        hit_count += hit.kind == TRL_HIT_PROP;
    }
    assert_in_range(hit_count, 40, 360);
    finish(NULL, whole);
    finish(NULL, shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_names_the_surface_that_is_drawn_where_it_hits),
        cmocka_unit_test(leaving_out_scatter_that_cannot_show_or_shade_changes_no_pixel),
        cmocka_unit_test(scatter_that_other_frames_loaded_changes_no_pixel_under_any_lens),
        cmocka_unit_test(a_model_made_only_for_queries_is_hit_as_the_whole_one_is)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
