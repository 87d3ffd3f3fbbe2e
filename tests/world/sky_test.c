/* A world's weather, lamps and stars. */
#include "support/ledger.h"
#include "support/worlds.h"
#include "world/world.h"

static vector xyz(vec4 v) {
    return (vector){v.x, v.y, v.z};
}

static vector position_of(const packed_lamp *lamp) {
    return add(xyz(lamp->coarse_and_range), xyz(lamp->fine_and_radius));
}

static trl_world *bare_world(trl_body body) {
    return world_of(body, TRL_RELIEF_NONE, NULL, 0);
}

/* ---- Lamps ---- */

static void check_inside(const packed_bunch *bunch, const packed_lamp *lamp) {
    double apart = distance(xyz(bunch->sphere), position_of(lamp));
    CHECK(apart <= bunch->sphere.w * (1 + 1e-6), "a lamp is %g m from a bunch of %g m", apart,
          bunch->sphere.w);
    assert_true(lamp->coarse_and_range.w <= bunch->range);
}

/* Walks down as a shader does. A light's range is its index plus 1. */
static void check_bunches(const light_group *group, const trl_light *lights, size_t count) {
    bool *found = test_calloc(count + 1, sizeof *found);
    size_t total = 0;
    for (size_t k = 0; k < group->outer_count; k++) {
        const packed_bunch *outer = &group->bunches[group->inner_count + k];
        assert_in_range(outer->count, 1, BUNCH_SIZE);
        for (uint32_t b = 0; b < outer->count; b++) {
            const packed_bunch *inner = &group->bunches[outer->first + b];
            assert_in_range(inner->count, 1, BUNCH_SIZE);
            for (uint32_t l = 0; l < inner->count; l++) {
                const packed_lamp *lamp = &group->lamps[inner->first + l];
                size_t index = (size_t)lamp->coarse_and_range.w - 1;
                CHECK(index < count && !found[index], "lamp %zu is found twice", index);
                found[index] = true;
                NEAR(distance(position_of(lamp), vector_of(lights[index].position)), 0, 1e-6);
                check_inside(inner, lamp);
                check_inside(outer, lamp);
            }
            total += inner->count;
        }
    }
    assert_int_equal(total, count);
    test_free(found);
}

TEST(every_lamp_is_in_one_bunch_that_holds_it) {
    enum { MOST = 3000 };
    static trl_light lights[MOST];
    static const size_t counts[] = {1, 31, 32, 33, 0, 1024, 1025, MOST};
    static const double spreads[] = {0, 0.3, 5000, 6e6};
    trl_world *world = bare_world(EARTH_BODY);
    trl_light_group group;
    OK(trl_world_add_light_group(world, 0, &group, &error));
    uint64_t random = 17;
    for (size_t s = 0; s < COUNT_OF(spreads); s++)
        for (size_t c = 0; c < COUNT_OF(counts); c++) {
            vector town = scaled(random_direction(&random), TRL_EARTH_RADIUS);
            for (size_t k = 0; k < counts[c]; k++) {
                vector aside = scaled(random_direction(&random), spreads[s]);
                lights[k] = (trl_light){.candela = 1, .range = (float)(k + 1)};
                vector_store(add_scaled(town, aside, random_unit(&random)), lights[k].position);
            }
            OK(trl_world_set_lights(world, group, counts[c], lights, &error));
            check_bunches(&world->lights.groups[group], lights, counts[c]);
        }
    trl_world_destroy(world);
}

TEST(bunches_are_of_neighbours) {
    enum { COUNT = 2048 };
    static trl_light lights[COUNT];
    for (size_t k = 0; k < COUNT; k++)
        lights[k] = (trl_light){.position = {0, (double)(k * 777 % COUNT), 0}, .candela = 1};
    trl_world *world = bare_world(FLAT_BODY);
    trl_light_group group;
    OK(trl_world_add_light_group(world, 0, &group, &error));
    OK(trl_world_set_lights(world, group, COUNT, lights, &error));
    const light_group *made = &world->lights.groups[group];
    for (size_t k = 0; k < COUNT / BUNCH_SIZE; k++)
        NEAR(made->bunches[k].sphere.w, (BUNCH_SIZE - 1) / 2.0, 0.01);
    trl_world_destroy(world);
}

TEST(each_carrier_that_shows_has_all_the_lamps) {
    const trl_light lights[] = {{{0, 2, 1}, .candela = 10, .direction = {0, 5, 0}, .outer = 60},
                                {{1, 0, 0}, .candela = 1000}};
    const trl_transform carriers[] = {
        trl_transform_from_place(&FLAT_BODY, (double[]){10, 20}, 0, 0, 1),
        trl_transform_from_place(&FLAT_BODY, (double[]){30, 40}, 0, 0, 0), /* hidden */
        trl_transform_from_place(&FLAT_BODY, (double[]){50, 60}, 7, 90, 2)};
    const vector positions[] = {{10, 22, 1}, {11, 20, 0}, {54, 60, 9}, {50, 58, 7}};
    const vector axes[] = {{0, 1, 0}, {0, 0, 0}, {1, 0, 0}, {0, 0, 0}};
    trl_world *world = bare_world(FLAT_BODY);
    trl_light_group group;
    OK(trl_world_add_light_group(world, 0, &group, &error));
    OK(trl_world_carry_lights(world, group, 2, lights, 3, carriers, &error));
    assert_int_equal(world->lights.groups[group].count, 4);
    for (size_t k = 0; k < 4; k++) {
        const packed_lamp *lamp = &world->lights.groups[group].lamps[k];
        NEAR(distance(position_of(lamp), positions[k]), 0, 1e-5);
        NEAR(distance(normalised(xyz(lamp->cone)), axes[k]), 0, 1e-5);
        NEAR(lights[k % 2].candela / square(lamp->coarse_and_range.w), 0.1, 1e-6);
    }
    trl_world_destroy(world);
}

TEST(bad_lamps_are_refused_and_the_old_ones_stay) {
    static const struct {
        trl_light light;
        const char *words;
    } cases[] = {{{.position = {NAN}}, "light 1: its position"},
                 {{.position = {2e10}}, "position"},
                 {{.direction = {INFINITY}}, "direction"},
                 {{.candela = NAN}, "candela"},
                 {{.candela = 2e12f}, "candela"},
                 {{.colour = {1, -1, 1}}, "colour"},
                 {{.colour = {NAN}}, "colour"},
                 {{.range = INFINITY}, "range"},
                 {{.radius = -1}, "radius"},
                 {{.inner = 20, .outer = 10}, "cone"},
                 {{.outer = 181}, "cone"},
                 {{.spill = NAN}, "spill"},
                 {{._spare = {[3] = 1}}, "trl_light must start from zeros"}};
    trl_world *world = bare_world(FLAT_BODY);
    trl_light lights[2] = {{.candela = 5}};
    trl_light_group group;
    FAILS(trl_world_set_lights(world, 0, 1, lights, &error), TRL_ERROR_HANDLE, "group");
    FAILS(trl_world_add_light_group(world, 2, &group, &error), TRL_ERROR_ARGUMENT, "flags");
    for (int k = 0; k < TRL_MAX_LIGHT_GROUPS; k++)
        OK(trl_world_add_light_group(world, 0, &group, &error));
    FAILS(trl_world_add_light_group(world, 0, &group, &error), TRL_ERROR_LIMIT, "groups");
    OK(trl_world_set_lights(world, group, 1, lights, &error));
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        lights[1] = cases[k].light;
        FAILS(trl_world_set_lights(world, group, 2, lights, &error), TRL_ERROR_ARGUMENT,
              cases[k].words);
    }
    const trl_transform lost = {{NAN}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    FAILS(trl_world_carry_lights(world, group, 1, lights, 1, &lost, &error), TRL_ERROR_ARGUMENT,
          "carrier 0");
    FAILS(trl_world_set_lights(world, group, TRL_MAX_LIGHTS + 1, lights, &error), TRL_ERROR_LIMIT,
          "lights");
    FAILS(trl_world_carry_lights(world, group, 2, lights, SIZE_MAX / 2 + 1, &lost, &error),
          TRL_ERROR_LIMIT, "lights");
    assert_int_equal(world->lights.groups[group].count, 1);
    NEAR(world->lights.groups[group].lamps->candelas_and_spill.y, 5, 0);
    trl_world_destroy(world);
}

TEST(bad_stars_are_refused_and_the_old_ones_stay) {
    static const trl_star bad[] = {
        {.right_ascension = NAN}, {.declination = -91}, {.magnitude = -6}, {.magnitude = NAN},
        {.kelvin = NAN},          {.kelvin = 2e5},      {._spare = {0, 1}}};
    trl_world *world = bare_world(FLAT_BODY);
    trl_star stars[2] = {{.right_ascension = 10, .declination = 20, .magnitude = 3}};
    OK(trl_world_set_stars(world, 1, stars, &error));
    for (size_t k = 0; k < COUNT_OF(bad); k++) {
        stars[1] = bad[k];
        FAILS(trl_world_set_stars(world, 2, stars, &error), TRL_ERROR_ARGUMENT, "star 1");
    }
    FAILS(trl_world_set_stars(world, TRL_MAX_STARS + 1, stars, &error), TRL_ERROR_LIMIT, "stars");
    assert_int_equal(world->lights.star_count, 1);
    OK(trl_world_set_stars(world, 0, NULL, &error));
    assert_int_equal(world->lights.star_count, 0);
    trl_world_destroy(world);
}

/* ---- Weather ---- */

static trl_weather cloudy(void) {
    return (trl_weather){
        sizeof(trl_weather),
        .clouds = {{.kind = TRL_CLOUD_CIRRUS, .cover = 0.3, .base = 8000, .top = 9000},
                   {0},
                   {.kind = TRL_CLOUD_STRATUS, .cover = 0.6, .base = 500, .top = 900}}};
}

TEST(bad_weather_is_refused_and_the_old_stays) {
    trl_world *world = bare_world(FLAT_BODY);
    trl_weather w = cloudy();
    OK(trl_world_set_weather(world, &w, &error));
    trl_cloud_layer *high = w.clouds;
    const struct {
        double *value;
        const char *name;
    } numbers[] = {{&high->cover, "cover"},
                   {&high->base, "base"},
                   {&high->top, "top"},
                   {&high->density, "density"},
                   {&w.systems, "systems"},
                   {&w.visibility, "visibility"},
                   {&w.fog_top, "fog"},
                   {&w.rain, "rain"},
                   {&w.snow, "snow"},
                   {&w.wetness, "wetness"},
                   {&w.snow_cover, "snow_cover"},
                   {&w.wind_from, "from"},
                   {&w.wind_speed, "speed"},
                   {&w.drifted_for, "drifted_for"},
                   {w.drifted_at, "drifted_at"}};
    const double bad[] = {NAN, INFINITY, -1e30};
    for (size_t k = 0; k < COUNT_OF(numbers); k++)
        for (size_t b = 0; b < COUNT_OF(bad); b++) {
            w = cloudy();
            *numbers[k].value = bad[b];
            FAILS(trl_world_set_weather(world, &w, &error), TRL_ERROR_ARGUMENT, numbers[k].name);
        }
    w = cloudy();
    high->base = 899;
    FAILS(trl_world_set_weather(world, &w, &error), TRL_ERROR_ARGUMENT, "below another's");
    memset(&high->kind, 1, sizeof high->kind);
    FAILS(trl_world_set_weather(world, &w, &error), TRL_ERROR_ARGUMENT, "kind");
    FAILS(trl_world_set_weather(world, &(trl_weather){0}, &error), TRL_ERROR_ARGUMENT,
          "struct_size");

    trl_world_get_weather(world, &w);
    assert_true(w.clouds[0].base == 500 && w.clouds[1].base == 8000 && w.clouds[2].cover == 0);
    OK(trl_world_set_weather(world, NULL, &error));
    trl_world_get_weather(world, &w);
    assert_true(w.clouds[0].cover == 0 && w.struct_size == sizeof w);
    trl_world_destroy(world);
}

/* As flat_map.glsl finds it, to the nearest texel. */
static double map_at(const flat_map *map, vector up) {
    vector d = into_basis(&map->axes, up);
    d = scaled(d, 1 / (fabs(d.x) + fabs(d.y) + fabs(d.z)));
    if (d.z < 0)
        d = (vector){copysign(1 - fabs(d.y), d.x), copysign(1 - fabs(d.x), d.y), 0};
    int64_t x = llround((d.x / map->extent + 1) / 2 * (map->side - 1));
    int64_t y = llround((d.y / map->extent + 1) / 2 * (map->side - 1));
    CHECK(MIN(x, y) >= 0 && MAX(x, y) < map->side, "the place is off the map");
    return map->texels[y * map->side + x] / 255.0;
}

static double swirl(double lon, double lat) {
    return 0.5 + 0.25 * sin(lat * DEGREE) + 0.25 * cos(lat * DEGREE) * sin(lon * DEGREE);
}

static double tilt(double lon, double lat) {
    return 0.5 + 0.1 * (lon - 100) + 0.05 * (lat + 40);
}

static double clouds_at(const trl_world *world, double lat, double lon) {
    return map_at(&world->weather.map, normalised(world_point(world, lat, lon, 0)));
}

TEST(a_cloud_map_lies_where_its_source_does) {
    trl_world *world = bare_world(EARTH_BODY);
    formula global = formula_global(swirl, 90);
    formula local = formula_around(tilt, 100, -40, 60, 0.1);
    trl_source source = formula_source(&global);
    OK(trl_world_set_cloud_map(world, &source, false, &error));
    uint64_t random = 3;
    for (int k = 0; k < 200; k++) {
        double lat = random_between(&random, -90, 90);
        double lon = random_between(&random, -180, 180);
        NEAR(clouds_at(world, lat, lon), swirl(lon, lat), 0.02);
    }
    source = formula_source(&local);
    OK(trl_world_set_cloud_map(world, &source, false, &error));
    for (int k = 0; k < 200; k++) {
        double lat = random_between(&random, -42.8, -37.2);
        double lon = random_between(&random, 97.2, 102.8);
        NEAR(clouds_at(world, lat, lon), tilt(lon, lat), 0.02);
    }
    NEAR(clouds_at(world, -40, 103.5), 0, 0);
    assert_true(global.releases == 1 && local.releases == 1);
    trl_world_destroy(world);
}

/* A layer keeps its mean cover only if they do. */
TEST(weather_systems_are_spread_evenly_over_the_globe) {
    enum { PLACES = 20000, PARTS = 5 };
    trl_world *world = bare_world(EARTH_BODY);
    trl_weather w = cloudy();
    OK(trl_world_set_weather(world, &w, &error));
    double shares[PARTS] = {0};
    uint64_t random = 5;
    for (int k = 0; k < PLACES; k++) {
        double value = map_at(&world->weather.map, random_direction(&random));
        shares[MIN((int)(value * PARTS), PARTS - 1)] += 1.0 / PLACES;
    }
    for (int k = 0; k < PARTS; k++)
        NEAR(shares[k], 1.0 / PARTS, 0.04);
    trl_world_destroy(world);
}

TEST(a_source_is_released_by_a_call_that_fails) {
    trl_world *world = bare_world(FLAT_BODY);
    formula f = formula_around(swirl, 0, 0, 8, 10);
    trl_source source = formula_source(&f);
    FAILS(trl_world_set_night_map(world, &source, NAN, &error), TRL_ERROR_ARGUMENT, "luminance");
    f.failing = true;
    assert_int_not_equal(trl_world_set_cloud_map(world, &source, false, NULL), TRL_OK);
    source.width = 0;
    assert_int_not_equal(trl_world_set_cloud_map(world, &source, true, NULL), TRL_OK);
    assert_int_equal(f.releases, 3);
    assert_null(world->weather.map.texels);
    trl_world_destroy(world);
}

/* ---- Memory ---- */

static trl_status set_everything(trl_world *world, formula *f, int *sources_given,
                                 trl_error *error) {
    static const trl_light lights[40];
    static const trl_star stars[2];
    trl_source source = formula_source(f);
    trl_weather w = cloudy();
    trl_light_group group;
    TRY(trl_world_add_light_group(world, TRL_LIGHTS_ONLY_AT_NIGHT, &group, error));
    for (size_t count = 1; count <= 2; count++) {
        trl_status status = trl_world_set_lights(world, group, 20 * count, lights, error);
        assert_int_equal(world->lights.groups[group].count, 20 * (count - (status != TRL_OK)));
        TRY(status);
        TRY(trl_world_set_stars(world, count, stars, error));
        ++*sources_given;
        TRY(trl_world_set_cloud_map(world, &source, count == 2, error));
    }
    ++*sources_given;
    TRY(trl_world_set_night_map(world, &source, 1, error));
    return trl_world_set_weather(world, &w, error);
}

TEST(each_allocation_may_fail) {
    for (long k = 1;; k++) {
        ledger l = {0};
        trl_host host = ledger_host(&l);
        trl_world_desc desc = {sizeof desc, .host = &host, .body = EARTH_BODY, .threads = 1};
        trl_world *world;
        OK(trl_world_create(&desc, &world, &error));
        l.fail_at = l.calls + k;
        formula f = formula_around(tilt, 100, -40, 8, 0.1);
        int sources_given = 0;
        trl_status status = set_everything(world, &f, &sources_given, NULL);
        trl_world_destroy(world);
        CHECK(status == TRL_OK || status == TRL_ERROR_MEMORY, "allocation %ld gave status %d", k,
              status);
        CHECK(l.blocks == 0, "allocation %ld leaked %ld blocks", k, (long)l.blocks);
        assert_int_equal(f.releases, sources_given);
        if (l.calls < l.fail_at) {
            assert_true(status == TRL_OK && k > 15);
            return;
        }
    }
}

TEST(spare_words_must_be_zeros) {
    trl_world *world = bare_world(FLAT_BODY);
    trl_weather w = cloudy();
    w.clouds[2]._spare[3] = 1;
    FAILS(trl_world_set_weather(world, &w, &error), TRL_ERROR_ARGUMENT, "trl_cloud_layer must");
    trl_environment e = {sizeof e, .hapke._spare = {[3] = 1}};
    FAILS(trl_world_set_environment(world, &e, &error), TRL_ERROR_ARGUMENT, "trl_hapke must");

    trl_frame frame = {sizeof frame, .sky._spare = {[7] = 1}};
    trl_camera_lens(&frame.camera, 16, 16, 45);
    trl_camera_place(&frame.camera, &FLAT_BODY, (double[]){0, 0}, 100, 0, 0, 0);
    FAILS(trl_lens_check(&(trl_lens){._pad = 1}, &frame.camera, &error), TRL_ERROR_ARGUMENT,
          "trl_lens must");
    FAILS(trl_lens_check(&(trl_lens){._spare = {[7] = 1}}, &frame.camera, &error),
          TRL_ERROR_ARGUMENT, "trl_lens must");
    trl_view *view;
    const trl_plan *plan;
    OK(trl_view_create(world, NULL, &view, &error));
    FAILS(trl_view_update(view, &frame, &plan, &error), TRL_ERROR_ARGUMENT, "trl_sky must");
    trl_view_destroy(view);
    trl_world_destroy(world);

    const trl_mask mask = {.by = "height", ._spare = {0, 1}};
    const trl_relief_layer layer = {sizeof layer, .masks = &mask, .mask_count = 1, .size = 100};
    trl_world_desc desc = {sizeof desc, .layers = &layer, .layer_count = 1};
    FAILS(trl_world_create(&desc, &world, &error), TRL_ERROR_ARGUMENT, "trl_mask must");
}

TEST(any_three_of_the_cloud_layers_may_have_a_cover) {
    trl_world *world = bare_world(FLAT_BODY);
    trl_weather w = cloudy();
    w.clouds[7] = (trl_cloud_layer){.cover = 0.1, .base = 2000, .top = 3000};
    OK(trl_world_set_weather(world, &w, &error));
    trl_world_get_weather(world, &w);
    assert_true(w.clouds[1].base == 2000 && w.clouds[2].base == 8000 && w.clouds[7].cover == 0);
    w.clouds[5] = (trl_cloud_layer){.cover = 0.1, .base = 4000, .top = 5000};
    FAILS(trl_world_set_weather(world, &w, &error), TRL_ERROR_LIMIT, "at most 3");
    trl_world_destroy(world);
}

TEST(zeros_give_the_usual_clouds_and_cone_but_no_fog) {
    trl_world *world = bare_world(FLAT_BODY);
    trl_weather w = {sizeof w, .clouds = {{.cover = 0.4}, {TRL_CLOUD_STRATUS, .cover = 0.2}}};
    OK(trl_world_set_weather(world, &w, &error));
    trl_world_get_weather(world, &w);
    assert_true(w.clouds[0].base == 700 && w.clouds[0].top == 1300);
    assert_true(w.clouds[1].base == 1500 && w.clouds[1].top == 3800);
    w.visibility = 500;
    FAILS(trl_world_set_weather(world, &w, &error), TRL_ERROR_ARGUMENT, "fog_top");

    const trl_light spot = {.candela = 1, .direction = {0, 0, 1}, .inner = 10};
    trl_light_group group;
    OK(trl_world_add_light_group(world, 0, &group, &error));
    OK(trl_world_set_lights(world, group, 1, &spot, &error));
    vec4 cone = world->lights.groups[group].lamps->cone;
    NEAR(-cone.w / cone.z, cos(30 * DEGREE), 1e-6);
    trl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_lamp_is_in_one_bunch_that_holds_it),
        cmocka_unit_test(bunches_are_of_neighbours),
        cmocka_unit_test(each_carrier_that_shows_has_all_the_lamps),
        cmocka_unit_test(bad_lamps_are_refused_and_the_old_ones_stay),
        cmocka_unit_test(bad_stars_are_refused_and_the_old_ones_stay),
        cmocka_unit_test(bad_weather_is_refused_and_the_old_stays),
        cmocka_unit_test(a_cloud_map_lies_where_its_source_does),
        cmocka_unit_test(weather_systems_are_spread_evenly_over_the_globe),
        cmocka_unit_test(a_source_is_released_by_a_call_that_fails),
        cmocka_unit_test(spare_words_must_be_zeros),
        cmocka_unit_test(any_three_of_the_cloud_layers_may_have_a_cover),
        cmocka_unit_test(zeros_give_the_usual_clouds_and_cone_but_no_fog),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
