/* terrella fly along a GPX track: its pace, its rider, its sun and its credits. */
#include "support/scratch.h"

#include <jansson.h>

#define NOON 1782043200 /* 2026-06-21T12:00Z */
#define HOUR 3600
#define CREDIT "-i $(touch made) \\\\ 'a=b'; \u00a9"

/* North along the prime meridian, 111 m a leg. The first leg takes one hour, then it rests for two,
 * and the second leg takes three. */
static void write_track(const char *name, const char *day, int first_hour) {
    static const int hours[] = {0, 1, 3, 6};
    static const double latitudes[] = {0, 0.001, 0.001, 0.002};
    FILE *file = fopen(name, "w");
    fputs("<gpx version='1.1' creator='a test'><trk><trkseg>", file);
    for (size_t k = 0; k < COUNT_OF(hours); k++)
        fprintf(file, "<trkpt lat='%g' lon='0'><time>%sT%02d:00:00Z</time></trkpt>", latitudes[k],
                day, first_hour + hours[k]);
    fputs("</trkseg></trk></gpx>", file);
    fclose(file);
}

static int write_files(void **state) {
    int status = scratch_enter(state);
    write_track("ride.gpx", "2026-06-21", 9);
    scratch_json("bare.json", "{'version': 1}");
    return status;
}

static const char *said_by_fly(const char *arguments) {
    outcome result = scratch_run("terrella fly %s", arguments);
    CHECK(result.status == 0, "status %d: %s", result.status, result.err);
    return result.err;
}

static trl_path *open_ride(const trl_scene *scene, trl_path_desc desc) {
    desc.struct_size = sizeof desc;
    desc.host = scratch_host();
    desc.file = "ride.gpx";
    trl_path *path;
    OK(trl_path_open(trl_scene_world(scene), &desc, &path, &error));
    return path;
}

TEST(the_frame_rate_changes_neither_the_duration_nor_the_path) {
    trl_scene *scene = scratch_open("bare.json");
    trl_path *full = open_ride(scene, (trl_path_desc){.fps = 30});
    trl_path *preview = open_ride(scene, (trl_path_desc){.fps = 0.1});
    assert_int_equal(trl_path_frames(full), 901);
    assert_int_equal(trl_path_frames(preview), 4);
    trl_frame frames[2] = {TRL_INIT(trl_frame), TRL_INIT(trl_frame)};
    OK(trl_path_frame(full, 300, &frames[0], NULL, &error));
    OK(trl_path_frame(preview, 1, &frames[1], NULL, &error));
    NEAR(distance(vector_of(frames[0].camera.position), vector_of(frames[1].camera.position)), 0,
         0);
    trl_path_close(full);
    trl_path_close(preview);
    trl_scene_close(scene);
}

TEST(a_retimed_track_keeps_its_own_clock) {
    trl_scene *scene = scratch_open("bare.json");
    trl_path *path = open_ride(scene, (trl_path_desc){.duration = 20});
    NEAR(trl_path_date(path, -1), NOON - 3 * HOUR - 1, 0);
    NEAR(trl_path_date(path, 5), NOON - 2.5 * HOUR, 1e-3);
    NEAR(trl_path_date(path, 15), NOON + 1.5 * HOUR, 1e-3);
    NEAR(trl_path_date(path, 21), NOON + 3 * HOUR + 1, 1e-3);
    assert_true(isnan(trl_path_date(path, NAN)));
    trl_path_close(path);
    trl_scene_close(scene);
}

/* The wall is 0.0012 degrees along a track of 0.002, and the camera is 15 m behind. */
TEST(a_camera_that_meets_a_building_says_when) {
    scratch_json("house.geojson",
                 "{'type': 'Feature', 'properties': {'height': 20}, 'geometry': {'type': 'Polygon',"
                 " 'coordinates': [[[-0.001, 0.0012], [0.001, 0.0012], [0.001, 0.0015],"
                 " [-0.001, 0.0015], [-0.001, 0.0012]]]}}");
    trl_scene *scene = scratch_scene("'vectors': ['house.geojson']");
    trl_path_close(open_ride(scene, (trl_path_desc){.chase = (double[]){15, 6}, .duration = 20}));
    SAYS(scratch_heard.log, "through a building, first at 13.3 s; it is 6 m above the track");
    assert_string_equal(strchr(scratch_heard.log, '\n'), "\n");
    trl_path_close(open_ride(scene, (trl_path_desc){.chase = (double[]){15, 25}, .duration = 20}));
    assert_string_equal(scratch_heard.log, "");
    trl_scene_close(scene);
}

TEST(info_gives_the_start_the_duration_and_the_length) {
    SAYS(scratch_describe("ride.gpx"),
         "start: 2026-06-21T09:00:00Z\nduration: 6:00:00\nlength: 0.22 km\n");
    scratch_text("spot.gpx", "<gpx version='1.1'><wpt lat='1' lon='2'/></gpx>");
    DOES_NOT_SAY(scratch_describe("spot.gpx"), "length");
}

TEST(only_a_track_with_no_other_time_or_sun_sets_the_sun) {
    write_track("late.gpx", "2026-06-21", 15);
    write_track("unset.gpx", "1899-12-30", 9);
    scratch_text("dated.csv", "time,lat,lon,alt,heading,pitch\n2026-06-21T12:00Z,0,0,9,0,0\n");
    SAYS(said_by_fly("bare.json --path late.gpx --poses p.tum"),
         "at night, so for daylight give another --time");
    SAYS(said_by_fly("bare.json --path unset.gpx --poses p.tum"), "does not set the sun");
    DOES_NOT_SAY(said_by_fly("bare.json --path late.gpx --poses p.tum --sun 180,45"), "the sun");
    DOES_NOT_SAY(said_by_fly("bare.json --path late.gpx --poses p.tum --time 2026-01-01"),
                 "the sun");
    DOES_NOT_SAY(said_by_fly("bare.json --path dated.csv --poses p.tum"), "the sun");
}

static void check_sun(const char *stats_file, double date) {
    trl_frame frame = TRL_INIT(trl_frame);
    OK(trl_sky_at(&(trl_body){.radius = TRL_EARTH_RADIUS}, NULL, date, &frame, &error));
    json_t *stats = json_load_file(stats_file, 0, NULL);
    vector sun = {0};
    assert_int_equal(json_unpack(stats, "{s[FFF]}", "sun", &sun.x, &sun.y, &sun.z), 0);
    NEAR(distance(normalised(sun), normalised(vector_of(frame.sun))), 0, 1e-4);
    json_decref(stats);
}

TEST(a_short_video_shows_the_rider_under_the_sun_of_the_day_and_has_credits) {
    scratch_text("line.geojson", "{\"type\": \"Feature\", \"geometry\": {\"type\": \"LineString\","
                                 " \"coordinates\": [[1, 1], [1, 1.001]]}}");
    scratch_text(
        "ride.json",
        "{\"version\": 1, \"shadows\": false, \"vectors\": ["
        "{\"file\": \"ride.gpx\", \"as\": \"line\", \"credit\": \"" CREDIT "\"},"
        " {\"file\": \"line.geojson\", \"as\": \"line\", \"credit\": \"Two\\nlines\"}],"
        " \"movers\": [{\"model\": \"builtin:marker\", \"size\": 12, \"path\": \"ride.gpx\","
        " \"class\": \"rider\"}]}");
    const char *notes = said_by_fly("ride.json --duration 3 --fps 1 --chase 60,30 --size 32x18 "
                                    "--no-bounce -o ride.mp4 --stats %d.json --boxes boxes.json");
    SAYS(notes, "the track's date, 2026-06-21T09:00:00Z, sets the sun\n");
    SAYS(notes, "drawing 4 frames, for 4.0 s of video at 1 fps\n");
    SAYS(notes, "publish it: -i $(touch made) \\ 'a=b'; \u00a9; Two lines\n");
    check_sun("0.json", NOON - 3 * HOUR);
    check_sun("2.json", NOON + HOUR);

    json_t *boxes = json_load_file("boxes.json", 0, NULL);
    assert_int_equal(json_array_size(json_object_get(boxes, "annotations")), 4);
    json_decref(boxes);
    outcome probed = scratch_run("ffprobe -v error -show_entries format_tags=comment "
                                 "-of default=nw=1:nk=1 ride.mp4 && test ! -e made");
    assert_int_equal(probed.status, 0);
    assert_string_equal(probed.out, "-i $(touch made) \\ 'a=b'; \u00a9; Two lines\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_frame_rate_changes_neither_the_duration_nor_the_path),
        cmocka_unit_test(a_retimed_track_keeps_its_own_clock),
        cmocka_unit_test(a_camera_that_meets_a_building_says_when),
        cmocka_unit_test(info_gives_the_start_the_duration_and_the_length),
        cmocka_unit_test(only_a_track_with_no_other_time_or_sun_sets_the_sun),
        cmocka_unit_test(a_short_video_shows_the_rider_under_the_sun_of_the_day_and_has_credits)};
    return cmocka_run_group_tests(tests, write_files, scratch_leave);
}
