/* A scene's time, weather, dust and regolith. */
#include "support/scratch.h"
#include "world/world.h"

#define FLAT "'radius': 0, "

static trl_weather weather_of(const char *keys) {
    trl_scene *scene = scratch_scene(FLAT "%s", keys);
    trl_weather weather = TRL_INIT(trl_weather);
    trl_world_get_weather(trl_scene_world(scene), &weather);
    trl_scene_close(scene);
    return weather;
}

static trl_environment environment_of(const char *keys) {
    trl_scene *scene = scratch_scene(FLAT "%s", keys);
    trl_environment environment = trl_scene_world(scene)->environment;
    trl_scene_close(scene);
    return environment;
}

static void check_layer(trl_cloud_layer layer, trl_cloud_kind kind, double cover, double base,
                        double top) {
    assert_int_equal(layer.kind, kind);
    NEAR(layer.cover, cover, 0);
    NEAR(layer.base, base, 1e-3);
    NEAR(layer.top, top, 1e-3);
}

TEST(weather_keys_reach_the_world) {
    trl_weather w = weather_of(
        "'clouds': [{'kind': 'cirrus', 'cover': 0.2, 'base': 8000, 'top': 9000, 'systems': 0.7},"
        " {'kind': 'cumulus', 'cover': 0.4, 'base': 1500, 'top': 4000, 'density': 2, 'seed': 9}],"
        " 'fog': {'visibility': 800, 'top': 1200}, 'wind': {'from': 30, 'speed': 6},"
        " 'rain': 3, 'snow': 0.5, 'wetness': 0.25, 'snow_cover': 0.125");
    check_layer(w.clouds[0], TRL_CLOUD_CUMULUS, 0.4, 1500, 4000);
    check_layer(w.clouds[1], TRL_CLOUD_CIRRUS, 0.2, 8000, 9000);
    const double pairs[][2] = {{w.clouds[0].density, 2},
                               {w.clouds[2].cover, 0},
                               {w.systems, 0.7},
                               {w.seed, 9},
                               {w.visibility, 800},
                               {w.fog_top, 1200},
                               {w.wind_from, 30},
                               {w.wind_speed, 6},
                               {w.rain, 3},
                               {w.snow, 0.5},
                               {w.wetness, 0.25},
                               {w.snow_cover, 0.125}};
    for (size_t k = 0; k < COUNT_OF(pairs); k++)
        CHECK(pairs[k][0] == pairs[k][1], "value %zu is %g", k, pairs[k][0]);
}

TEST(rain_brings_clouds_and_wets_the_ground) {
    trl_weather w = weather_of("'rain': 5");
    assert_true(w.clouds[0].kind == TRL_CLOUD_STRATUS && w.clouds[0].cover > 0.9);
    assert_true(w.wetness == 1 && w.snow_cover == 0);
    w = weather_of("'snow': 5, 'clouds': null");
    assert_true(w.clouds[0].cover == 0 && w.wetness == 0 && w.snow_cover == 1);
    assert_true(weather_of("'rain': 5, 'clouds': false").clouds[0].cover == 0);
}

static double plateau(double x, double y) {
    (void)x;
    (void)y;
    return 4000;
}

TEST(clouds_and_fog_with_no_heights_lie_over_the_ground) {
    scratch_raster("high.tif", (fixture){8, 8, plateau, .transform = {-400, 100, 0, 400, 0, -100}});
    trl_weather w = weather_of("'elevation': [{'file': 'high.tif'}], 'clouds': {},"
                               " 'fog': {'visibility': 90}, 'camera': {'above': [0, 0, 2]}");
    assert_true(w.clouds[0].base > 4500 && w.clouds[0].top > w.clouds[0].base);
    assert_true(w.fog_top > 4500);
}

TEST(a_top_alone_has_a_base_under_it) {
    check_layer(weather_of("'clouds': {'top': 600}").clouds[0], TRL_CLOUD_CUMULUS, 0.5, 300, 600);
    NEAR(weather_of("'fog': {'visibility': 50, 'top': 0}").fog_top, 0, 1e-6);
    trl_cloud_layer in_a_basin = weather_of("'clouds': {'top': -2000}").clouds[0];
    assert_true(in_a_basin.top == -2000 && in_a_basin.base < -2000);
}

static double quarter(double x, double y) {
    return plateau(x, y) / 16000;
}

TEST(a_raster_gives_the_cover) {
    scratch_raster("cover.tif",
                   (fixture){8, 8, quarter, .transform = {-400, 100, 0, 400, 0, -100}});
    trl_scene *scene = scratch_scene(FLAT "'clouds': {'cover': 'cover.tif'}");
    const world_weather *w = &trl_scene_world(scene)->weather;
    NEAR(w->given.clouds[0].cover, 1, 0);
    size_t middle = (w->map.side + 1) * w->map.side / 2;
    NEAR(w->map.texels[middle], 255 / 4.0, 1);
    trl_scene_close(scene);
}

TEST(a_globe_warns_that_its_location_is_unused) {
    trl_scene_close(scratch_scene(FLAT "'location': [10, 20]"));
    DOES_NOT_SAY(scratch_heard.log, "location");
    trl_scene_close(scratch_scene("'radius': 1000, 'location': [10, 20]"));
    SAYS(scratch_heard.log, "\"location\" is unused");
}

TEST(a_time_and_a_location_place_the_sun) {
    trl_scene *scene =
        scratch_scene(FLAT "'location': [-33.87, 151.21], 'time': '%s'", "2025-03-09T18:30+11:00");
    NEAR(trl_scene_date(scene), 1741505400, 0);
    trl_frame frame = TRL_INIT(trl_frame);
    OK(trl_scene_sky_at(scene, trl_scene_date(scene), &frame, &error));
    NEAR(asin(frame.sun[2]) / DEGREE, 9.8212, 0.01); /* by Skyfield */
    trl_scene_close(scene);

    trl_scene_desc desc = {sizeof desc, .name = "scene.json", .time = "1970-01-02"};
    OK(trl_scene_open(&desc, &scene, &error));
    NEAR(trl_scene_date(scene), 86400, 0);
    trl_scene_close(scene);
    scene = scratch_scene("'radius': 0");
    assert_true(isnan(trl_scene_date(scene)));
    trl_scene_close(scene);
}

TEST(keys_of_light_reach_the_environment) {
    trl_environment e = environment_of(
        "'hapke': {'w': 0.3, 'b': 0.2, 'c': 0.4, 'b0': 1, 'h': 0.05, 'theta': 25, 'absolute': true,"
        " 'phase': 'henyey-greenstein'}, 'atmosphere': {'dust': 0.5}, 'bounce': false");
    assert_true(e.hapke.w == 0.3 && e.hapke.b == 0.2 && e.hapke.c == 0.4 && e.hapke.b0 == 1);
    assert_true(e.hapke.h == 0.05 && e.hapke.theta == 25 && e.hapke.absolute);
    assert_int_equal(e.hapke.phase, TRL_PHASE_HENYEY_GREENSTEIN);
    assert_true(!e.bounce && e.plain_sky && e.lit_windows);
    for (int k = 0; k < 3; k++)
        NEAR((e.mie[k] + e.mie_absorption[k]) * e.mie_height, 0.5, 1e-9);
    e = environment_of("'hapke': null, 'plain_sky': null, 'town_lights': false");
    assert_true(e.hapke.w == 0 && e.bounce && !e.plain_sky && !e.lit_windows);
    assert_true(environment_of("'hapke': false").hapke.w == 0);
}

TEST(wind_raises_waves_unless_their_height_is_given) {
    NEAR(environment_of("'ocean': {}, 'wind': {'speed': 10}").wave_height, 2.1, 0.1);
    NEAR(environment_of("'ocean': {'wave_height': 1}, 'wind': {'speed': 10}").wave_height, 1, 0);
}

TEST(mistakes_name_their_keys) {
    static const char *const cases[][2] = {
        {"'time': '2026-02-30T12:00Z'", "time: \"2026-02-30T12:00Z\""},
        {"'time': '2100-01-01'", "time: the date"},
        {"'time': 12", "\"time\""},
        {"'location': [91, 0]", "\"location\""},
        {"'location': [0, 361]", "\"location\""},
        {"'clouds': {'base': 2000, 'top': 1500}", "clouds: \"top\" is 1500"},
        {"'clouds': {'base': 2000, 'top': 2009}", "clouds: \"top\" is 2009"},
        {"'clouds': {'top': 100001}", "clouds: \"top\""},
        {"'clouds': {'base': -20001}", "clouds: \"base\""},
        {"'clouds': true", "{\"cover\": 0.4}"},
        {"'clouds': 0.4", "{\"cover\": 0.4}"},
        {"'clouds': 'cumulus'", "or a list"},
        {"'clouds': {'cover': 40}", "clouds: \"cover\""},
        {"'clouds': {'cover': -0.1}", "clouds: \"cover\""},
        {"'clouds': {'cover': 'absent.tif'}", "clouds: cover: "},
        {"'clouds': [{'cover': 'a.tif'}, {'cover': 'b.tif'}]", "clouds[1]: only one"},
        {"'clouds': {'base': 0, 'top': 0}", "clouds: \"top\" is 0"},
        {"'clouds': {'density': 0}", "clouds: \"density\""},
        {"'clouds': {'density': 11}", "clouds: \"density\""},
        {"'clouds': {'systems': 1.1}", "clouds: \"systems\""},
        {"'clouds': {'seed': -1}", "clouds: \"seed\""},
        {"'clouds': [{}, {'kind': 'nimbus'}]", "clouds[1]: \"kind\""},
        {"'clouds': [{'base': 900, 'top': 2000}, {'base': 1999}]", "\"base\" is 1999"},
        {"'clouds': [{}, {}, {}, {}]", "clouds"},
        {"'fog': {}", "fog: \"visibility\""},
        {"'fog': {'visibility': 0}", "fog: \"visibility\""},
        {"'fog': {'visibility': 0.5}", "fog: \"visibility\""},
        {"'fog': {'visibility': 1000001}", "fog: \"visibility\""},
        {"'fog': {'visibility': 50, 'top': 100001}", "fog: \"top\""},
        {"'wind': {'from': 90}", "wind: \"speed\""},
        {"'wind': {'speed': -1}", "wind: \"speed\""},
        {"'wind': {'speed': 151}", "wind: \"speed\""},
        {"'wind': {'speed': 1, 'from': 361}", "wind: \"from\""},
        {"'rain': -1", "\"rain\""},
        {"'rain': 501", "\"rain\""},
        {"'snow': 51", "\"snow\""},
        {"'wetness': 1.1", "\"wetness\""},
        {"'snow_cover': -0.1", "\"snow_cover\""},
        {"'atmosphere': {'dust': 21}", "atmosphere: \"dust\""},
        {"'atmosphere': {'dust': -1}", "atmosphere: \"dust\""},
        {"'hapke': {'w': 1}", "hapke: \"w\" is 1; it must be"},
        {"'hapke': true", "hapke: it must be an object"},
        {"'hapke': {'c': 2.1}", "\"c\""},
        {"'hapke': {'b': 1, 'phase': 'henyey-greenstein'}", "hapke: \"b\""},
        {"'hapke': {'b0': 11}", "hapke: \"b0\""},
        {"'hapke': {'h': 0}", "\"h\""},
        {"'hapke': {'theta': 61}", "hapke: \"theta\""},
        {"'hapke': {'phase': 'full'}", "hapke: \"phase\""},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        char keys[256];
        snprintf(keys, sizeof keys, FLAT "%s", cases[k][0]);
        scratch_refused(keys, cases[k][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weather_keys_reach_the_world),
        cmocka_unit_test(rain_brings_clouds_and_wets_the_ground),
        cmocka_unit_test(clouds_and_fog_with_no_heights_lie_over_the_ground),
        cmocka_unit_test(a_top_alone_has_a_base_under_it),
        cmocka_unit_test(a_raster_gives_the_cover),
        cmocka_unit_test(a_globe_warns_that_its_location_is_unused),
        cmocka_unit_test(a_time_and_a_location_place_the_sun),
        cmocka_unit_test(keys_of_light_reach_the_environment),
        cmocka_unit_test(wind_raises_waves_unless_their_height_is_given),
        cmocka_unit_test(mistakes_name_their_keys),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
