/* The maps of the ground's materials, and the colours of the seasons. */
#include "support/pictures.h"
#include "support/stacks.h"

#define RULES 6
#define RING 10.0 /* metres */
#define PLAIN(...) ((trl_image){(uint8_t[]){__VA_ARGS__, 255}, 1, 1})

/* Level ground in rings around the origin, each with a material. Each fades in over 4 m. */
static trl_world *world_of_rings(void) {
    trl_relief_layer far = LAYER(.name = "far", .kind = TRL_LANDFORM_DISTANCE);
    trl_mask masks[RULES];
    trl_material_rule rules[RULES];
    for (int k = 0; k < RULES; k++) {
        masks[k] = (trl_mask){.by = "far", .from = k * RING - 2, .to = k * RING + 2};
        rules[k] = (trl_material_rule){sizeof rules[k], .masks = &masks[k], .mask_count = k > 0};
    }
    trl_world_desc desc = {.host = complaining_host(), .materials = rules, .material_count = RULES};
    trl_world *world = world_of_layers(desc, &far, 1);
    set_effects(world, false, false, false);
    set_bounce(world, false);
    return world;
}

static void set_maps(trl_world *world, uint32_t rule, trl_ground_maps maps) {
    maps.struct_size = sizeof maps;
    maps.size = 4;
    /* In place of the built-in bumps. */
    const trl_image level = PLAIN(128, 128, 255);
    maps.normal = maps.normal.pixels ? maps.normal : level;
    OK(trl_world_set_ground_maps(world, TRL_GROUND_FIRST_RULE + rule, &maps, &error));
}

TEST(only_built_in_materials_and_rules_take_maps) {
    trl_world *world = world_of_rings();
    for (uint32_t material = 0; material <= 16 + RULES; material++) {
        bool exists = material <= TRL_GROUND_SNOW || (material >= 16 && material < 16 + RULES);
        assert_int_equal(trl_world_set_ground_maps(world, material, NULL, NULL),
                         exists ? TRL_OK : TRL_ERROR_ARGUMENT);
    }
    trl_world_destroy(world);
}

/* The radiance straight below a point east of the origin. */
static vector seen_at(trl_world *world, trl_renderer *renderer, double x, double sun_azimuth,
                      double sun_elevation) {
    const double at[2] = {x, 0};
    trl_frame frame = shot_of(world, 9, 9, at, 3, 0, -90);
    frame.camera.fx = frame.camera.fy = 100;
    set_sun(&frame, world, at, sun_azimuth, sun_elevation);
    const float *middle = &draw(renderer, frame)->radiance[(size_t)3 * 40];
    return (vector){middle[0], middle[1], middle[2]};
}

TEST(each_of_many_materials_has_its_own_texture) {
    trl_world *world = world_of_rings();
    for (uint32_t k = 0; k < RULES; k++)
        set_maps(world, k, (trl_ground_maps){.colour = PLAIN((uint8_t)(80 + 30 * k), 200, 200)});
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    vector white = seen_at(world, renderer, 4.5 * RING, 0, 40);
    for (int k = 0; k < RULES; k++) {
        vector seen = seen_at(world, renderer, (k + 0.5) * RING, 0, 40);
        double share = pow((80 + 30 * k + 14.025) / (200 + 14.025), 2.4); /* by sRGB's curve */
        NEAR(seen.x / white.x, share, 0.03);
        NEAR(seen.y / white.y, 1, 0.02);
    }
    finish(renderer, world);
}

TEST(a_normal_map_tilts_the_ground_toward_the_sun_or_away) {
    trl_world *world = world_of_rings();
    set_maps(world, 0, (trl_ground_maps){.colour = PLAIN(180, 180, 180)});
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    const double azimuths[] = {90, 0};
    /* By 20 degrees: toward the image's right, which is east, and toward its top. */
    const trl_image maps[] = {PLAIN(171, 128, 247), PLAIN(128, 171, 247)};
    for (size_t k = 0; k < COUNT_OF(maps); k++) {
        set_maps(world, 0, (trl_ground_maps){.colour = PLAIN(180, 180, 180), .normal = maps[k]});
        double facing = seen_at(world, renderer, 3, azimuths[k], 40).y;
        double across = seen_at(world, renderer, 3, azimuths[k] + 90, 40).y;
        double away = seen_at(world, renderer, 3, azimuths[k] + 180, 40).y;
        /* Lambert's law makes the light from the side the mean of the two. */
        double lambert = sin(60 * DEGREE) / sin(20 * DEGREE);
        NEAR(across, (facing + away) / 2, 0.05 * across);
        NEAR(facing / away, lambert, 0.2 * lambert);
    }
    finish(renderer, world);
}

TEST(a_smooth_material_mirrors_the_sun) {
    trl_world *world = world_of_rings();
    for (uint32_t k = 0; k < 2; k++)
        set_maps(world, k,
                 (trl_ground_maps){.colour = PLAIN(90, 90, 90),
                                   .roughness = k ? PLAIN(0, 60, 0) : PLAIN(0, 255, 0)});
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    for (int sun = 30; sun <= 90; sun += 60) {
        double gain = seen_at(world, renderer, 1.5 * RING, 0, sun).y /
                      seen_at(world, renderer, 0.5 * RING, 0, sun).y;
        CHECK(sun == 90 ? gain > 4 : gain < 1.2, "with the sun at %d, it is %g as bright", sun,
              gain);
    }
    finish(renderer, world);
}

TEST(the_higher_of_two_materials_shows_where_they_meet) {
    trl_world *world = world_of_rings();
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    for (int first = 60; first < 200; first += 130) {
        set_maps(
            world, 0,
            (trl_ground_maps){.colour = PLAIN(200, 30, 30), .height = PLAIN((uint8_t)first, 0, 0)});
        set_maps(world, 1,
                 (trl_ground_maps){.colour = PLAIN(30, 200, 30), .height = PLAIN(125, 0, 0)});
        vector seen =
            seen_at(world, renderer, RING + 1, 0, 40); /* a distance is less its size of 1 */
        CHECK(first > 125 ? seen.x > 3 * seen.y : seen.y > 3 * seen.x, "red is %g, and green %g",
              seen.x, seen.y);
    }
    finish(renderer, world);
}

static double redness_of_leaves(trl_world *world, trl_renderer *renderer, const double at[2],
                                double day_of_year) {
    trl_environment environment = TRL_INIT(trl_environment);
    trl_world_get_environment(world, &environment);
    environment.day_of_year = day_of_year;
    OK(trl_world_set_environment(world, &environment, &error));
    trl_frame frame = shot_of(world, 48, 48, at, 60, 0, -90);
    set_sun(&frame, world, at, 0, 70);
    const trl_picture *p = draw(renderer, frame);
    double red = 0;
    double green = 0;
    for (size_t k = 0; k < pixel_count(p); k++) {
        bool is_tree = p->ids[3 * k] >= TRL_ID_FIRST_LAYER;
        red += is_tree ? p->radiance[3 * k] : 0;
        green += is_tree ? p->radiance[3 * k + 1] : 0;
    }
    return red / green;
}

TEST(leaves_turn_in_the_autumn_of_their_hemisphere_and_not_in_the_tropics) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    trl_model birch;
    OK(trl_world_add_builtin_model(
        world, &(trl_builtin_desc){sizeof(trl_builtin_desc), .name = "birch"}, &birch, &error));
    trl_scatter_desc woods = {sizeof woods, .models = &birch, .model_count = 1, .per_km2 = 8000,
                              .cull_distance = 100};
    OK(trl_world_add_scatter(world, &woods, NULL, &error));
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    const struct {
        double latitude, day;
        bool is_autumn;
    } cases[] = {{50, 0, false},    {50, 190, false}, {50, 290, true},
                 {-50, 350, false}, {-50, 108, true}, {5, 290, false}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        double redness =
            redness_of_leaves(world, renderer, (double[]){cases[k].latitude, 0}, cases[k].day);
        CHECK(cases[k].is_autumn ? redness > 1.2 : redness < 0.9, "case %zu: %g", k, redness);
    }
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_of_many_materials_has_its_own_texture),
        cmocka_unit_test(a_normal_map_tilts_the_ground_toward_the_sun_or_away),
        cmocka_unit_test(a_smooth_material_mirrors_the_sun),
        cmocka_unit_test(the_higher_of_two_materials_shows_where_they_meet),
        cmocka_unit_test(only_built_in_materials_and_rules_take_maps),
        cmocka_unit_test(leaves_turn_in_the_autumn_of_their_hemisphere_and_not_in_the_tropics)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
