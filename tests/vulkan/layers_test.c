/* Generator 2's ground is drawn where queries say it is, and as what they say it is. */
#include "support/pictures.h"
#include "support/stacks.h"

static void quieten(trl_world *world) {
    set_effects(world, false, false, false);
    set_bounce(world, false);
}

static void check_underfoot(trl_world *world, trl_renderer *renderer, const double at[2]) {
    trl_frame frame = shot_of(world, 48, 48, at, 1.7, 0, -90);
    frame.camera.fx = frame.camera.fy = 869;
    accuracy found = accuracy_of(world, &frame.camera, draw(renderer, frame));
    CHECK(found.near_pixels > 1000 && found.worst_near <= 0.01 && !found.holes,
          "at %.9g, %.9g: %zu near pixels, off by %g m; %zu holes", at[0], at[1], found.near_pixels,
          found.worst_near, found.holes);
}

static void check_view(trl_world *world, trl_renderer *renderer, const double at[2], double above) {
    trl_frame frame = shot_of(world, 96, 54, at, above, at[1] * 7, -16);
    accuracy found = accuracy_of(world, &frame.camera, draw(renderer, frame));
    CHECK(found.within_pixel >= 0.99 && !found.holes,
          "from %g m over %.9g, %.9g: %g within a pixel; %zu holes", above, at[0], at[1],
          found.within_pixel, found.holes);
}

TEST(the_shader_agrees_with_queries_on_random_stacks) {
    const trl_body bodies[] = {EARTH_BODY, FLAT_BODY, {TRL_MOON_RADIUS, 0}};
    const char *asked = getenv("STACKS");
    uint64_t random = 3;
    for (uint64_t seed = 0; seed < (asked ? strtoul(asked, NULL, 10) : 6); seed++) {
        trl_world_desc desc = {.body = bodies[seed % 3], .host = complaining_host()};
        trl_world *world = world_of_stack(desc, seed);
        quieten(world);
        trl_renderer *renderer = renderer_shaped_for(world, false);
        double at[2];
        place_above(world, -1e5, &random, at);
        check_underfoot(world, renderer, at);
        check_view(world, renderer, at, exp(random_between(&random, 1, 8)));
        finish(renderer, world);
    }
}

TEST(both_forms_of_each_preset_agree_with_queries_and_with_each_other) {
    static const char *const presets[] = {"earthlike2", "moonlike2", "marslike"};
    uint64_t random = 8;
    for (size_t k = 0; k < COUNT_OF(presets); k++) {
        trl_world *world = world_of_preset(presets[k], false, complaining_host());
        OK(trl_world_set_weather(world, NULL, &error));
        quieten(world);
        trl_renderer *for_gpu = renderer_shaped_for(world, false);
        trl_renderer *for_software = renderer_shaped_for(world, true);
        double at[2];
        place_above(world, 900, &random, at);
        check_underfoot(world, for_gpu, at);
        check_underfoot(world, for_software, at);
        check_view(world, for_software, at, 1.7);
        check_view(world, for_software, at, 4e5);
        check_view(world, for_gpu, at, 700);

        trl_frame frame = shot_of(world, 96, 54, at, 700, at[1] * 7, -16);
        const trl_picture *one = draw(for_gpu, frame);
        const trl_picture *other = draw(for_software, frame);
        NEAR(agreement(one, other), 1, 0.01);
        NEAR(mean_difference(one->colour, other->colour, 4 * pixel_count(one)), 0, 1);
        finish(for_software, NULL);
        finish(for_gpu, world);
    }
}

TEST(pixels_have_the_classes_that_rays_find_by_a_river) {
    trl_world *world = world_of_stack((trl_world_desc){.host = complaining_host()}, 4);
    quieten(world);
    trl_renderer *renderer = renderer_shaped_for(world, false);
    size_t agreed[TRL_CLASS_WATER + 1] = {0};
    size_t found[TRL_CLASS_WATER + 1] = {0};
    uint64_t random = 5;
    for (int place = 0; place < 6; place++) {
        double at[2];
        do {
            at[0] = random_between(&random, -1e5, 1e5);
            at[1] = random_between(&random, -1e5, 1e5);
        } while (place % 2 &&
                 world_hit(world, world_point(world, at[0], at[1], 9), (vector){0, 0, -1}, 0)
                         .class_number != TRL_CLASS_WATER);
        trl_frame frame = shot_of(world, 48, 48, at, 150, 0, -90);
        const trl_picture *p;
        trl_draw wanted = {.struct_size = sizeof wanted, .outputs = TRL_OUTPUT_CLASSES};
        OK(trl_renderer_render(renderer, &frame, &wanted, &p, &error));
        for (size_t k = 0; k < pixel_count(p); k += 7) {
            trl_hit hit = world_hit(world, vector_of(frame.camera.position),
                                    pixel_direction(&frame.camera, k), 0);
            found[hit.class_number]++;
            agreed[hit.class_number] += p->classes[k] == hit.class_number;
        }
    }
    const trl_class wanted[] = {TRL_CLASS_GRASS, TRL_CLASS_ROCK, TRL_CLASS_WATER};
    for (const trl_class *k = wanted; k < wanted + COUNT_OF(wanted); k++)
        CHECK(found[*k] > 20 && agreed[*k] >= found[*k] * 95 / 100, "%s: %zu of %zu pixels agree",
              trl_world_class_name(world, *k), agreed[*k], found[*k]);
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shader_agrees_with_queries_on_random_stacks),
        cmocka_unit_test(both_forms_of_each_preset_agree_with_queries_and_with_each_other),
        cmocka_unit_test(pixels_have_the_classes_that_rays_find_by_a_river)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
