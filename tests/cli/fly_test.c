/* terrella fly: whole, split, resumed and streamed, it gives the same frames. */
#include "support/scratch.h"

#define FLY "fly scene.json --path path.csv --fps 2 --size 48x27 --no-bounce "

static void succeeds(outcome result) {
    CHECK(result.status == 0, "status %d: %s%s", result.status, result.out, result.err);
}

static int fly_whole(void **state) {
    int status = scratch_enter(state);
    scratch_json("scene.json",
                 "{'version': 1, 'radius': 0, 'relief': {'kind': 'island'}, 'ocean': {},"
                 " 'scatter': [{'model': 'builtin:rock:0', 'per_km2': 900, 'scale': [4, 9], "
                 "'cull_distance': 500}]}");
    scratch_text("path.csv",
                 "time,x,y,above,heading,pitch\n0,3000,-3000,200,0,-20\n3,2500,-2000,60,40,-15\n");
    return status ||
           scratch_run("terrella " FLY
                       "-o 'whole/%%05d.png' --depth 'whole/%%05d.tif' --ids 'whole/ids-%%d.tif'")
               .status;
}

TEST(a_flight_split_across_gnu_parallel_equals_the_whole_one) {
    assert_int_equal(scratch_count("whole"), 3 * 7);
    succeeds(scratch_run("parallel --will-cite -q " TEST_COMMAND " " FLY
                         "--shard {}/3 --threads 1 -o 'split/%%05d.png' --depth 'split/%%05d.tif' "
                         "--ids 'split/ids-%%d.tif' ::: 0 1 2"));
    succeeds(scratch_run("diff -r whole split && ! cmp -s whole/00000.png whole/00001.png"));
}

TEST(resuming_draws_only_what_is_missing) {
    succeeds(scratch_run(
        "cp -r whole part && rm part/00002.png part/00006.tif && echo kept > part/00003.png"));
    outcome resumed =
        scratch_run("terrella " FLY "--resume -o 'part/%%05d.png' --depth 'part/%%05d.tif'");
    succeeds(resumed);
    SAYS(resumed.err, "note: drawing 2 of 7 frames, for 3.5 s of video at 2 fps\n");
    succeeds(scratch_run("grep -q kept part/00003.png && diff -r -x 00003.png whole part"));
}

TEST(a_video_holds_the_frames_and_appears_whole_or_not_at_all) {
    succeeds(scratch_run("terrella " FLY "-o './-a: b.mp4' && ffmpeg -v error -i 'file:-a: b.mp4' "
                         "-vf crop=48:26:0:0 -f rawvideo -pix_fmt gray video.raw &&"
                         " ffmpeg -v error -i 'whole/%%05d.png' -vf crop=48:26:0:0 -f rawvideo "
                         "-pix_fmt gray frames.raw"));
    static const trl_host host;
    file_bytes video, frames;
    OK(file_read(&host, "video.raw", MEBIBYTE, &video, &error));
    OK(file_read(&host, "frames.raw", MEBIBYTE, &frames, &error));
    assert_int_equal(video.size, 7 * 48 * 26);
    double difference = 0;
    for (size_t k = 0; k < video.size; k++)
        difference += abs(video.bytes[k] - frames.bytes[k]);
    NEAR(difference / (double)video.size, 0, 3);
    host_free(&host, video.bytes);
    host_free(&host, frames.bytes);

    scratch_text("kept.mp4", "earlier");
    SAYS(scratch_run("PATH=/nowhere " TEST_COMMAND " " FLY "-o kept.mp4").err, "cannot run ffmpeg");
    SAYS(scratch_run("PATH=/nowhere " TEST_COMMAND " fly absent.json --path path.csv -o kept.mp4")
             .err,
         "cannot run ffmpeg");
    scratch_text("ffmpeg", "#!/bin/sh\necho half; exit 1\n");
    SAYS(scratch_run("chmod +x ffmpeg; PATH=$PWD:$PATH " TEST_COMMAND " " FLY "-o kept.mp4").err,
         "kept.mp4: ffmpeg failed");
    assert_string_equal(scratch_read("kept.mp4"), "earlier");
}

/* Every frame is there, so none is drawn. */
static const char *said_on_resuming(const char *arguments) {
    outcome result = scratch_run("terrella %s --resume -o 'whole/%%05d.png'", arguments);
    succeeds(result);
    return result.err;
}

TEST(resuming_with_other_settings_names_them) {
    assert_string_equal(said_on_resuming(FLY "--threads 1 --shard 1/2"), "");
    const char *warning = said_on_resuming(FLY "--size 96x54");
    SAYS(warning,
         "warning: --resume keeps frames of another run, such as whole/00000.png; its size "
         "was 48x27, and is now 96x54; leave out");
    assert_string_equal(strchr(warning, '\n'), "\n");
    SAYS(said_on_resuming(FLY "--fov 30"), "its lens was a fov of 45,");
    SAYS(said_on_resuming(FLY "--fps 1"), "00001.png; its pose on the path was");
    scratch_text("globe.csv", "lat,lon,alt,heading,pitch\n0,0,900,0,0\n");
    warning = said_on_resuming("fly moonlike --path globe.csv --size 48x27 --no-bounce");
    SAYS(warning,
         "and is now moonlike; its body was of radii 0 and 0 m, and is now of radii 1737400");
}

TEST(a_stream_holds_the_same_pixels_and_stats_hold_each_camera) {
    succeeds(scratch_run("terrella " FLY "--shard 0/6 -o - --stats '100%%%%-%%d.json' > raw"));
    SAYS(scratch_read("100%-6.json"), "2500.0");
    uint8_t streamed[2][27][48][4], written[27][48][3];
    FILE *raw = fopen("raw", "rb");
    CHECK(raw && fread(streamed, sizeof streamed, 1, raw) == 1 && fgetc(raw) == EOF,
          "the stream is not two frames");
    fclose(raw);
    GDALAllRegister();
    GDALDatasetH png = GDALOpen("whole/00006.png", GA_ReadOnly);
    CHECK(png && GDALDatasetRasterIO(png, GF_Read, 0, 0, 48, 27, written, 48, 27, GDT_Byte, 3, NULL,
                                     3, 0, 1) == CE_None,
          "the frame cannot be read");
    GDALClose(png);
    for (int k = 0; k < 27 * 48; k++)
        assert_memory_equal(streamed[1][k / 48][k % 48], written[k / 48][k % 48], 3);
}

TEST(a_closed_stream_stops_the_flight_and_leaves_only_whole_files) {
    outcome result = scratch_run("(terrella " FLY
                                 "-o - --depth '\u00e9 %%s/%%d.tif'; echo status $? >&2) | true");
    SAYS(result.err, "cannot write standard output: Broken pipe\nstatus 1");
    succeeds(scratch_run("test -d '\u00e9 %%s' && test -z \"$(ls -A '\u00e9 %%s')\""));
}

TEST(wrong_usage_is_refused) {
    const char *const cases[][2] = {{"-o same.png", "needs one %d"},
                                    {"-o '%s%n.png'", "needs one %d"},
                                    {"-o '%d.png' --shard 3/3", "--shard"},
                                    {"-o - --resume", "resume"},
                                    {"-o a.mp4 --resume", "join them: ffmpeg -framerate 2 -i"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        outcome result = scratch_run("terrella " FLY "%s", cases[k][0]);
        assert_int_equal(result.status, 2);
        SAYS(result.err, cases[k][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flight_split_across_gnu_parallel_equals_the_whole_one),
        cmocka_unit_test(resuming_draws_only_what_is_missing),
        cmocka_unit_test(a_video_holds_the_frames_and_appears_whole_or_not_at_all),
        cmocka_unit_test(resuming_with_other_settings_names_them),
        cmocka_unit_test(a_stream_holds_the_same_pixels_and_stats_hold_each_camera),
        cmocka_unit_test(a_closed_stream_stops_the_flight_and_leaves_only_whole_files),
        cmocka_unit_test(wrong_usage_is_refused)};
    return cmocka_run_group_tests(tests, fly_whole, scratch_leave);
}
