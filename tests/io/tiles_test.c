/* Tiles in folders, in archives, and from a server that misbehaves. */
#include "base/urls.h"
#include "support/scratch.h"
#include "support/web_server.h"
#include "support/worlds.h"

#include "base/system.h"

#define SIDE 64
#define SERVED "{z}-{x}-{y}.png?key=SECRET"
#define REPLY(status, rest) "HTTP/1.1 " status "\r\nConnection: close\r\n" rest

static int port;

/* By the share of the map to the east and to the south. The higher zoom has something added. */
static double ground(double east, double south, int zoom) {
    return 300 + 2000 * east + 900 * south + 7 * zoom;
}

static double ground_at(double lat, double lon, int zoom) {
    return ground(0.5 + lon / 360, 0.5 - asinh(tan(lat * DEGREE)) / (2 * PI), zoom);
}

static void write_tile(const char *name, int z, int x, int y, bool is_terrarium) {
    uint8_t pixels[SIDE * SIDE][4];
    for (int k = 0; k < SIDE * SIDE; k++) {
        int row = k / SIDE;
        double height =
            ground(ldexp(x + (k % SIDE + 0.5) / SIDE, -z), ldexp(y + (row + 0.5) / SIDE, -z), z);
        long code = lround(is_terrarium ? (height + 32768) * 256 : (height + 10000) * 10);
        for (int c = 0; c < 3; c++)
            pixels[k][c] = (uint8_t)(code >> (16 - 8 * c));
    }
    OK(trl_write_image(name, &(trl_image){pixels[0], SIDE, SIDE}, &error));
}

/* Zoom 1 has only its north-east tile. */
static int write_tiles(void **state) {
    int status = scratch_enter(state);
    scratch_run("mkdir -p a/0/0 a/1/1 b/0/0 b/1/1");
    write_tile("a/0/0/0.png", 0, 0, 0, true);
    write_tile("a/1/1/0.png", 1, 1, 0, true);
    write_tile("b/0/0/0.png", 0, 0, 0, false);
    write_tile("b/1/1/1.png", 1, 1, 0, false);
    scratch_run("cp a/0/0/0.png 0-0-0.png; cp a/1/1/0.png 1-1-0.png");
    port = web_server_start();
    return status;
}

static int stop_server(void **state) {
    web_server_stop();
    return scratch_leave(state);
}

static void check_heights(trl_scene *scene, double tolerance) {
    NEAR(scratch_height(scene, 46, 77), ground_at(46, 77, 1), tolerance);
    NEAR(scratch_height(scene, -33, -70), ground_at(-33, -70, 0), tolerance);
    trl_scene_close(scene);
}

TEST(a_folder_gives_heights_and_a_missing_tile_its_parents) {
    check_heights(scratch_scene("'elevation': [{'file': 'a/{z}/{x}/{y}.png', 'encoding': "
                                "'terrarium', 'credit': 'Us'}]"),
                  0.01);
    check_heights(
        scratch_scene("'elevation': [{'file': 'b/{z}/{x}/{-y}.png', 'encoding': 'terrain-rgb'}]"),
        0.1);
    check_heights(scratch_open("a/{z}/{x}/{y}.png"), 0.01);
    SAYS(scratch_heard.log, "terrarium is assumed");
    scratch_refused("'elevation': ['a/{z}/{x}.png']", "{y}");
    scratch_refused("'elevation': ['gone/{z}/{x}/{y}.png']", "gone/{z}");
    scratch_refused("'radius': 0, 'elevation': ['a/{z}/{x}/{y}.png']", "flat");
}

static trl_status ask_height(const char *name, double *height, trl_error *error) {
    trl_scene_desc desc = {sizeof desc, scratch_host(), name, .threads = 1, .allow_network = true};
    trl_scene *scene;
    TRY(trl_scene_open(&desc, &scene, error));
    trl_status status =
        trl_world_heights(trl_scene_world(scene), 1, (const double[][2]){{46, 77}}, height, error);
    trl_scene_close(scene);
    return status;
}

TEST(a_damaged_tile_is_an_error_that_names_it) {
    scratch_run("cp -r a c");
    scratch_cut("c/1/1/0.png", 0.6);
    double height;
    FAILS(ask_height("c/{z}/{x}/{y}.png", &height, &error), TRL_ERROR_FORMAT, "1/1/0");
}

TEST(an_mbtiles_archive_gives_the_same_and_its_credit) {
    scratch_text("pack.py",
                 "import sqlite3\n"
                 "base = sqlite3.connect('a.mbtiles')\n"
                 "base.executescript('create table metadata (name, value); create table tiles '\n"
                 "                   '(zoom_level, tile_column, tile_row, tile_data)')\n"
                 "base.execute('insert into metadata values (?, ?)', ('attribution', '<a href=x>A "
                 "survey</a>'))\n"
                 "for z, row in (0, 0), (1, 1):\n"
                 "    tile = open(f'a/{z}/{z}/0.png', 'rb').read()\n"
                 "    base.execute('insert into tiles values (?, ?, ?, ?)', (z, z, row, tile))\n"
                 "base.commit()\n");
    assert_int_equal(scratch_run("python3 pack.py").status, 0);
    check_heights(scratch_open("a.mbtiles"), 0.01);
    SAYS(scratch_describe("a.mbtiles"), "credit: A survey\n");
    scratch_cut("a.mbtiles", 0.5);
    scratch_refused("'elevation': ['a.mbtiles']", "a.mbtiles: ");
}

TEST(a_pmtiles_archive_gives_what_its_unpacked_tiles_do) {
    scratch_run("cp %s real.pmtiles", data_file("tiles/badschandau.pmtiles"));
    char name[PATH_SIZE];
    snprintf(name, sizeof name, "%s/{z}/{x}/{y}.webp", data_file("tiles/badschandau-terrarium"));
    trl_scene *folder = scratch_open(name);
    snprintf(name, sizeof name, "http://127.0.0.1:%d/real.pmtiles", port);
    trl_scene *archives[2] = {scratch_open("real.pmtiles")};
    OK(trl_scene_open(
        &(trl_scene_desc){sizeof(trl_scene_desc), .name = name, .allow_network = true},
        &archives[1], &error));
    for (int k = 0; k < 20; k++) {
        double wanted = scratch_height(folder, 50.86 + 0.004 * k, 14.1);
        CHECK(wanted > 100, "the folder gives %g", wanted);
        NEAR(scratch_height(archives[k % 2], 50.86 + 0.004 * k, 14.1), wanted, 1e-6);
    }
    trl_scene_close(folder);
    trl_scene_close(archives[0]);
    trl_scene_close(archives[1]);
    scratch_cut("real.pmtiles", 0.5);
    scratch_refused("'elevation': ['real.pmtiles']", "truncated");
}

/* Each folder is another URL, and so has nothing in the cache. */
static const char *served_to_zoom(const char *folder, int zoom) {
    scratch_json("web.json",
                 "{'version': 1, 'elevation': [{'file': 'http://127.0.0.1:%d/%s/" SERVED
                 "', 'encoding': 'terrarium', 'max_zoom': %d}]}",
                 port, folder, zoom);
    web_server_traffic();
    return "web.json";
}

static const char *served_scene(const char *folder) {
    return served_to_zoom(folder, 1);
}

static void count_urls_with_no_key(void *count, const char *line) {
    DOES_NOT_SAY(line, "SECRET");
    *(int *)count += strstr(line, "127.0.0.1") != NULL;
}

TEST(a_server_needs_leave_is_asked_once_and_keeps_its_key) {
    trl_scene *scene;
    FAILS(scratch_try(served_scene("SECRET"), &scene, &error), TRL_ERROR_FILE, "--allow-network");
    assert_int_equal(web_server_traffic().connections, 0);
    double height;
    OK(ask_height("web.json", &height, &error));
    NEAR(height, ground_at(46, 77, 1), 0.01);
    SAYS(web_server_last_request(), "User-Agent: Terrella/");
    SAYS(web_server_last_request(), "?key=SECRET");
    CHECK(web_server_traffic().bytes > 0, "nothing was fetched");
    OK(ask_height("web.json", &height, &error));
    assert_int_equal(web_server_traffic().bytes, 0);

    assert_string_equal(scratch_run("find . -name '*.tile' | wc -l").out, "2\n");
    assert_string_equal(
        scratch_run("find . -name '*SECRET*'; grep -rl --include='*.tile' SECRET .").out, "");
    int urls = 0;
    trl_scene_desc desc = {sizeof desc, scratch_host(), "web.json", .allow_network = true};
    OK(trl_describe(&desc, count_urls_with_no_key, &urls, &error));
    assert_int_equal(urls, 1);
    DOES_NOT_SAY(scratch_heard.log, "SECRET");
}

TEST(keys_are_hidden_wherever_a_url_has_them) {
    static const char *const cases[][2] = {
        {"see http://me:KEY@a.test/KEY/{z}/{x}/{y}.png?k=KEY: it",
         "see http://a.test/.../{z}/{x}/{y}.png: it"},
        {"http://a.test/{z}/{x}/{y}/THE_KEY.png: it", "http://a.test/{z}/{x}/{y}/...: it"},
        {"http://a.test/{z", "http://a.test/{z"},
        {"tiles/{z}/{x}/{y}.png", "tiles/{z}/{x}/{y}.png"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        char text[100];
        snprintf(text, sizeof text, "%s", cases[k][0]);
        redact_urls(text);
        assert_string_equal(text, cases[k][1]);
    }
}

TEST(a_server_may_have_only_a_region_at_high_zooms) {
    write_tile("9-365-182.png", 9, 365, 182, true);
    static const char *const keys[] = {
        "'tile_size': 64, 'max_zoom': 9, 'min_zoom': 9",
        "'max_zoom': 9, 'min_zoom': 9, 'bounds': [76.7, 45.7, 77.2, 46]",
        "'tile_size': 32, 'max_zoom': 10"};
    for (size_t k = 0; k < COUNT_OF(keys); k++) {
        scratch_json("web.json",
                     "{'version': 1, 'elevation': [{'file': 'http://127.0.0.1:%d/" SERVED
                     "', 'encoding': 'terrarium', %s}]}",
                     port, keys[k]);
        web_server_traffic();
        double height;
        OK(ask_height("web.json", &height, &error));
        NEAR(height, ground_at(46, 77, 9), 0.01);
        CHECK(web_server_traffic().connections < 40, "it asked too often");
    }
}

TEST(a_flaky_server_is_asked_again_and_no_sooner_than_it_says) {
    static const char *const replies[] = {
        REPLY("503 Busy", "Content-Length: 0\r\n\r\n"), "",
        REPLY("200 OK", "Content-Length: 900\r\n\r\n\x89PNG"),
        REPLY("429 Slow down", "Retry-After: 1\r\nContent-Length: 0\r\n\r\n")};
    for (size_t k = 0; k < COUNT_OF(replies); k++) {
        web_server_misbehave(1, replies[k]);
        double start = clock_ms();
        double height;
        OK(ask_height(served_scene((char[]){(char)('a' + k), 0}), &height, &error));
        NEAR(height, ground_at(46, 77, 1), 0.01);
        CHECK(!strstr(replies[k], "Retry-After") || clock_ms() - start >= 1000, "it did not wait");
    }
}

TEST(rubbish_and_refusals_are_errors_and_are_not_kept) {
    static const char *const cases[][2] = {
        {REPLY("200 OK", "Content-Length: 6\r\n\r\n<html>"), "tile 0/0/0"},
        {REPLY("403 Forbidden", "Content-Length: 0\r\n\r\n"), "HTTP status 403"},
        {REPLY("429 Slow down", "Retry-After: 9999\r\nContent-Length: 0\r\n\r\n"),
         "a pause of 9999 s"}};
    double height;
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        web_server_misbehave(100, cases[k][0]);
        trl_error error;
        assert_int_not_equal(ask_height(served_scene("bad"), &height, &error), TRL_OK);
        SAYS(error.message, cases[k][1]);
        DOES_NOT_SAY(error.message, "SECRET");
        CHECK(web_server_traffic().connections <= (k ? 1 : 5), "it asked too often");
    }
    web_server_misbehave(0, "");
    OK(ask_height("web.json", &height, &error));
    NEAR(height, ground_at(46, 77, 1), 0.01);
}

/* If a frame waited for the server, this would never end. */
TEST(a_silent_server_stalls_no_frame_and_no_worker) {
    trl_scene_desc desc = {sizeof desc, scratch_host(), served_to_zoom("slow", 7), .threads = 1,
                           .allow_network = true};
    trl_scene *scene;
    OK(trl_scene_open(&desc, &scene, &error));
    trl_world *world = trl_scene_world(scene);
    trl_view *view = view_of(world, 0, 0);
    trl_frame frame = {.struct_size = sizeof frame};
    trl_camera_lens(&frame.camera, 160, 90, 45);
    trl_camera_place(&frame.camera, &EARTH_BODY, (double[]){46, 77}, 3e5, 0, -90, 0);
    web_server_hold(true);
    bool settled = false;
    for (int k = 0; k < 30; k++)
        settled |= view_step(view, &frame)->settled;
    web_server_hold(false);
    assert_false(settled);
    view_settle(view, frame, NULL);
    trl_view_destroy(view);
    check_heights(scene, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_gives_heights_and_a_missing_tile_its_parents),
        cmocka_unit_test(a_damaged_tile_is_an_error_that_names_it),
        cmocka_unit_test(an_mbtiles_archive_gives_the_same_and_its_credit),
        cmocka_unit_test(a_pmtiles_archive_gives_what_its_unpacked_tiles_do),
        cmocka_unit_test(a_server_needs_leave_is_asked_once_and_keeps_its_key),
        cmocka_unit_test(a_server_may_have_only_a_region_at_high_zooms),
        cmocka_unit_test(keys_are_hidden_wherever_a_url_has_them),
        cmocka_unit_test(a_flaky_server_is_asked_again_and_no_sooner_than_it_says),
        cmocka_unit_test(rubbish_and_refusals_are_errors_and_are_not_kept),
        cmocka_unit_test(a_silent_server_stalls_no_frame_and_no_worker),
    };
    return cmocka_run_group_tests(tests, write_tiles, stop_server);
}
