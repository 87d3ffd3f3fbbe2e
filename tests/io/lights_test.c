/* A scene's lamps, those of its streets, and its catalogue of stars. */
#include "io/tables/stars.h"
#include "support/scratch.h"
#include "support/worlds.h"
#include "world/world.h"

#define FLAT "'radius': 0, "
#define LAMP "'lights': [{'at': [0, 0], 'candela': 1, "

static vector xyz(vec4 v) {
    return (vector){v.x, v.y, v.z};
}

static vector position_of(const packed_lamp *lamp) {
    return add(xyz(lamp->coarse_and_range), xyz(lamp->fine_and_radius));
}

static const world_lights *lights_of(const trl_scene *scene) {
    return &trl_scene_world(scene)->lights;
}

static packed_lamp lamp_at(const light_group *group, vector position) {
    size_t k = 0;
    while (k < group->count && distance(position_of(&group->lamps[k]), position) > 1e-3)
        k++;
    CHECK(k < group->count, "no lamp is at %g, %g, %g", position.x, position.y, position.z);
    return group->lamps[k];
}

static void check_spot(packed_lamp lamp, vector axis, double degrees) {
    NEAR(distance(normalised(xyz(lamp.cone)), normalised(axis)), 0, 1e-5);
    NEAR(acos(-lamp.cone.w / length(xyz(lamp.cone))) / DEGREE, degrees, 1e-3);
}

static double ramp(double x, double y) {
    return 100 + 0.2 * x + 0.1 * y;
}

TEST(lamps_stand_and_shine_as_their_keys_say) {
    scratch_raster("ramp.tif", (fixture){16, 16, ramp, .transform = {-80, 10, 0, 80, 0, -10}});
    trl_scene *scene = scratch_scene(
        FLAT "'elevation': [{'file': 'ramp.tif'}], 'lights': ["
             "{'at': [10, 20], 'above': 8, 'candela': 4000, 'range': 50, 'radius': 0.5},"
             "{'at': [1, 2], 'alt': 300, 'candela': 9, 'colour': '#ff0000', 'heading': 90,"
             " 'pitch': 45, 'cone': 20, 'spill': 0.25},"
             "{'at': [3, 4], 'alt': 200, 'candela': 9, 'kelvin': 2500, 'cone': 60,"
             " 'only_at_night': true}]");
    const light_group *groups = lights_of(scene)->groups;
    assert_true(groups[0].count == 2 && !groups[0].only_at_night);
    assert_true(groups[1].count == 1 && groups[1].only_at_night);

    packed_lamp white = lamp_at(&groups[0], (vector){10, 20, 112});
    NEAR(distance(xyz(white.candelas_and_spill), (vector){4000, 4000, 4000}), 0, 1e-3);
    assert_true(white.coarse_and_range.w == 50 && white.fine_and_radius.w == 0.5);
    NEAR(length(xyz(white.cone)), 0, 0);

    packed_lamp red = lamp_at(&groups[0], (vector){1, 2, 300});
    /* Red is 0.2126 of white's luminance. */
    NEAR(distance(xyz(red.candelas_and_spill), (vector){9 / 0.2126, 0, 0}), 0, 0.1);
    NEAR(red.candelas_and_spill.w, 0.25, 0);
    check_spot(red, (vector){1, 0, 1}, 20);

    packed_lamp warm = lamp_at(&groups[1], (vector){3, 4, 200});
    assert_true(warm.candelas_and_spill.x > 3 * warm.candelas_and_spill.z);
    check_spot(warm, (vector){0, 0, -1}, 60);
    trl_scene_close(scene);
}

TEST(a_row_of_a_table_overrides_the_keys) {
    scratch_text("lamps.csv", "x,y,alt,heading,scale,kelvin\n1,2,30,180,2.5,2000\n3,4,,,\n");
    trl_scene *scene = scratch_scene(
        FLAT "'lights': [{'file': 'lamps.csv', 'candela': 10, 'above': 6, 'heading': 90}]");
    SAYS(scratch_heard.log, "the column \"kelvin\" is not used");
    packed_lamp own = lamp_at(lights_of(scene)->groups, (vector){1, 2, 30});
    NEAR(own.candelas_and_spill.y, 25, 1e-4);
    check_spot(own, (vector){0, -1, 0}, 30);
    packed_lamp usual = lamp_at(lights_of(scene)->groups, (vector){3, 4, 6});
    NEAR(usual.candelas_and_spill.y, 10, 1e-4);
    check_spot(usual, (vector){1, 0, 0}, 30);
    trl_scene_close(scene);
}

TEST(a_mover_carries_its_lamps) {
    trl_scene *scene =
        scratch_scene(FLAT "'movers': [{'model': 'wedge.obj', 'path': 'east.csv', 'lights': "
                           "[{'offset': [0.5, 2, 1], 'candela': 900, 'heading': 0, 'cone': 15}]}]");
    OK(trl_scene_place_movers(scene, 1, &error));
    check_spot(lamp_at(lights_of(scene)->groups, (vector){12, 4.5, 1}), (vector){1, 0, 0}, 15);
    trl_scene_close(scene);
}

#define FEATURE(tag, type, coordinates)                                                            \
    "{'type': 'Feature', 'properties': {" tag "}, 'geometry': {'type': '" type                     \
    "', 'coordinates': " coordinates "}}"
#define ALONG_EQUATOR(tag) FEATURE(tag, "LineString", "[[0, 0], [0.002, 0], [0.009, 0]]")
#define HOUSE                                                                                      \
    FEATURE("'building': 'yes'", "Polygon",                                                        \
            "[[[0, 0.0002], [0.0001, 0.0002], [0.0001, 0.0003], [0, 0.0002]]]")

static trl_scene *town_of(const char *features, const char *keys) {
    scratch_json("town.geojson", "{'type': 'FeatureCollection', 'features': [%s]}", features);
    return scratch_scene("'scatter': [], 'vectors': [{'file': 'town.geojson'}]%s", keys);
}

static size_t count_lamps(const char *features, const char *keys) {
    trl_scene *scene = town_of(features, keys);
    size_t count = lights_of(scene)->groups[0].count;
    trl_scene_close(scene);
    return count;
}

TEST(a_street_has_lamps_on_both_sides) {
    trl_scene *scene = town_of(ALONG_EQUATOR("'highway': 'residential', 'width': '8'"), "");
    const light_group *group = lights_of(scene)->groups;
    assert_true(group->only_at_night);
    assert_int_equal(group->count, 31); /* every 32 m of 1,001 */
    size_t to_the_north = 0;
    for (size_t k = 0; k < group->count; k++) {
        vector position = position_of(&group->lamps[k]);
        NEAR(fabs(position.z), 4, 0.05);
        NEAR(world_clearance(trl_scene_world(scene), position), 7.5, 0.05);
        check_spot(group->lamps[k], scaled(position, -1), 88);
        to_the_north += position.z > 0;
    }
    assert_in_range(to_the_north, 15, 16);
    trl_scene_close(scene);
}

TEST(runways_and_streets_by_buildings_are_lit_and_no_others) {
    assert_in_range(count_lamps(ALONG_EQUATOR("'highway': 'residential'") ", " HOUSE, ""), 1, 3);
    assert_int_equal(count_lamps(ALONG_EQUATOR("'aeroway': 'runway'") ", " HOUSE, ""), 2 * 17);
    assert_int_equal(count_lamps(ALONG_EQUATOR("'highway': 'track'"), ""), 0);
    assert_int_equal(count_lamps(ALONG_EQUATOR("'aeroway': 'runway'"), ", 'town_lights': false"),
                     0);
}

static double white(double x, double y) {
    (void)x;
    (void)y;
    return 255;
}

TEST(a_catalogue_and_a_picture_of_the_night_reach_the_world) {
    scratch_text("stars.csv", "ra,dec,mag\n90,60,5\n");
    scratch_raster("night.tif", (fixture){8, 8, white, .transform = {-400, 100, 0, 400, 0, -100},
                                          .type = GDT_Byte});
    trl_scene *scene = scratch_scene(
        FLAT "'stars': 'stars.csv', 'night_lights': {'file': 'night.tif', 'luminance': 2}");
    const world_lights *all = lights_of(scene);
    assert_int_equal(all->star_count, 1);
    NEAR(distance(xyz(all->stars->direction), (vector){0, 0.5, sqrt(0.75)}), 0, 1e-6);
    NEAR(all->stars->lux.y, 2.54e-8, 1e-10);
    NEAR(all->night_luminance, 2, 0);
    assert_int_equal(all->night_map.texels[(all->night_map.side + 1) * all->night_map.side / 2],
                     255);
    trl_scene_close(scene);
    scratch_refused(FLAT "'night_lights': {'file': 'night.tif', 'luminance': 0}",
                    "night_lights: \"luminance\"");
}

static star_array stars_of(const char *text) {
    scratch_text("stars.csv", text);
    star_array stars = {0};
    OK(stars_read(scratch_host(), "stars.csv", &stars, &error));
    return stars;
}

TEST(catalogues_are_read_as_they_are_published) {
    static const char *const of_sirius[] = {
        "hr,ra_deg,dec_deg,vmag,kelvin,name\n2491,101.2871,-16.7161,-1.46,9940,Sirius\n",
        "Bright stars\r\n\r\nMag;Dec;RA;Temperature\r\n-1,46;-16,7161;101,2871;9.940\r\n",
        "ra,dec,mag,kelvin\n0,0,-26.7,5772\n1,2,,\n1,2,NaN,null\n101.2871,-16.7161,-1.46,\"9,"
        "940\"\n",
        "RAJ2000|DEJ2000|Vmag|Teff\n\"h:m:s\"|\"d:m:s\"|mag|K\n---|---|---|---\n"
        "06 45 08.9|-16 42 58|-1.46|9940\n",
        "ra dec mag teff\n6:45:08.9 -16:42:58 -1.46 9940\n",
        "ra,dec,mag,teff\n101°17'13.5\",-16°42'58\",-1.46,9940\n"};
    for (size_t k = 0; k < COUNT_OF(of_sirius); k++) {
        star_array stars = stars_of(of_sirius[k]);
        assert_int_equal(stars.count, 1);
        NEAR(stars.items->right_ascension, 101.2871, 1e-4);
        NEAR(stars.items->declination, -16.7161, 1e-4);
        NEAR(stars.items->magnitude, -1.46, 0);
        NEAR(stars.items->kelvin, 9940, 0);
        ARRAY_FREE(scratch_host(), &stars);
    }
    star_array like_the_sun = stars_of("ra,dec,mag,B-V\n1,-00 30 00,3,0.65\n");
    NEAR(like_the_sun.items->declination, -0.5, 1e-9);
    NEAR(like_the_sun.items->kelvin, 5772, 30);
    ARRAY_FREE(scratch_host(), &like_the_sun);
}

TEST(a_whole_sky_within_24_is_in_hours) {
    char text[4096] = "ra,dec,mag\n";
    for (int k = 0; k < 120; k++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%d,%d,4\n", k % 24, k - 60);
    star_array stars = stars_of(text);
    SAYS(scratch_heard.log, "hours");
    NEAR(stars.items[18].right_ascension, 270, 0);
    ARRAY_FREE(scratch_host(), &stars);
}

TEST(mistakes_in_a_catalogue_name_their_lines) {
    static const char *const cases[][2] = {
        {"1,2,3\n", "no header with the columns ra, dec and mag"},
        {"ra,dec,mag\n", "stars.csv: it has no stars"},
        {"ra,dec,mag\n1,2,3\n1,2,dim\n", "stars.csv: line 3: mag is \"dim\""},
        {"ra,dec,mag\n101,3,16,7,1,5\n", "line 2: it has 6 fields where 3"},
        {"ra dec mag\n06 45 08.9 -16 42 58 -1.46\n", "line 2: it has 7 fields where 3"},
        {"ra,dec,mag\nrad,rad,mag\n1,1,3\n", "line 2: ra is \"rad\""},
        {"ra,dec,mag\n361,2,3\n", "line 2: its right ascension"},
        {"ra,dec,mag\n1,91,3\n", "declination"},
        {"ra,dec,mag\n1,2,31\n", "line 2: its magnitude is 31"},
        {"ra,dec,mag,kelvin\n1,2,3,999\n", "line 2: its temperature is 999"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        scratch_text("stars.csv", cases[k][0]);
        scratch_refused(FLAT "'stars': 'stars.csv'", cases[k][1]);
    }
}

TEST(mistakes_name_their_keys) {
    static const char *const cases[][2] = {
        {"'stars': 'absent.csv'", "stars: "},
        {"'night_lights': 'absent.png'", "night_lights: "},
        {"'night_lights': 3", "night_lights: "},
        {"'lights': [{'at': [0, 0]}]", "lights[0]: \"candela\""},
        {"'lights': [{'at': [0, 0], 'candela': -1}]", "lights[0]: \"candela\""},
        {"'lights': [{'at': [0, 0], 'candela': 1e300}]", "lights[0]: \"candela\""},
        {"'lights': [{'candela': 1}]", "\"at\""},
        {"'lights': [{'file': 'dim.csv', 'candela': 1}]", "dim.csv: line 3: \"candela\""},
        {LAMP "'file': 'dim.csv'}]", "\"file\""},
        {LAMP "'alt': 1, 'above': 1}]", "\"alt\" or \"above\""},
        {LAMP "'colour': '#ffffff', 'kelvin': 3000}]", "\"colour\" or \"kelvin\""},
        {LAMP "'colour': '#000000'}]", "\"colour\""},
        {LAMP "'colour': 'warm'}]", "colour"},
        {LAMP "'kelvin': 999}]", "\"kelvin\""},
        {LAMP "'kelvin': 100001}]", "\"kelvin\""},
        {LAMP "'cone': 0}]", "\"cone\""},
        {LAMP "'cone': 181}]", "\"cone\""},
        {LAMP "'pitch': 91}]", "\"pitch\""},
        {LAMP "'spill': 1.1}]", "\"spill\""},
        {LAMP "'range': -1}]", "\"range\""},
        {LAMP "'radius': -1}]", "\"radius\""},
        {"'movers': [{'model': 'wedge.obj', 'path': 'east.csv', 'lights': [{'candela': -1}]}]",
         "movers[0]: lights[0]: \"candela\""},
    };
    scratch_text("dim.csv", "x,y,scale\n0,0,1\n0,0,-1\n");
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        char keys[256];
        snprintf(keys, sizeof keys, FLAT "%s", cases[k][0]);
        scratch_refused(keys, cases[k][1]);
    }
    scratch_refused("'lights': [{'at': [91, 0], 'candela': 1}]", "lights[0]: ");
}

static int write_mover(void **state) {
    int status = scratch_enter(state);
    scratch_text("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    scratch_text("east.csv", "time,x,y\n0,0,5\n2,20,5\n");
    return status;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lamps_stand_and_shine_as_their_keys_say),
        cmocka_unit_test(a_row_of_a_table_overrides_the_keys),
        cmocka_unit_test(a_mover_carries_its_lamps),
        cmocka_unit_test(a_street_has_lamps_on_both_sides),
        cmocka_unit_test(runways_and_streets_by_buildings_are_lit_and_no_others),
        cmocka_unit_test(a_catalogue_and_a_picture_of_the_night_reach_the_world),
        cmocka_unit_test(catalogues_are_read_as_they_are_published),
        cmocka_unit_test(a_whole_sky_within_24_is_in_hours),
        cmocka_unit_test(mistakes_in_a_catalogue_name_their_lines),
        cmocka_unit_test(mistakes_name_their_keys),
    };
    return cmocka_run_group_tests(tests, write_mover, scratch_leave);
}
