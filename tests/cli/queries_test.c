/* The commands that need no GPU, on ground that rises 1 m for every 10 m eastward. */
#include "support/scratch.h"

/* As a format. */
#define ODD "\u00c9t\u00e9 %%s%%n%%20"

#include "io/models/model.h"

static double eastward(double x, double y) {
    return (void)y, x / 10;
}

static int enter(void **state) {
    if (scratch_enter(state) != 0)
        return -1;
    scratch_raster("slope.tif",
                   (fixture){100, 100, eastward, {0, 10, 0, 1000, 0, -10}, .unit = "m"});
    scratch_text("wall.obj", "v -2 0 0\nv 2 0 0\nv 2 4 0\nv -2 4 0\nf 1 2 3 4\n");
    scratch_text("walls.csv", "x,y,heading,scale\n300,300,45,-1.5\n500,600,0,1\n");
    scratch_json("site.json", "{'version': 1, 'elevation': ['slope.tif'],"
                              "'edits': [{'hole': {'at': [800, 800], 'radius': 5}}],"
                              "'props': [{'model': 'wall.obj', 'instances': 'walls.csv'}]}");
    scratch_json("ball.json", "{'version': 1, 'radius': 6371000}");
    return setenv("VK_ICD_FILENAMES", "absent.json", 1) |
           setenv("VK_DRIVER_FILES", "absent.json", 1);
}

static const char *printed(outcome o) {
    CHECK(o.status == 0, "status %d: %s", o.status, o.err);
    return o.out;
}

/* The number in a field of CSV; both count from 0. */
static double field_at(const char *text, int row, int column) {
    for (int k = 0; k < row + column; k++) {
        text = strchr(text, k < row ? '\n' : ',');
        CHECK(text, "there is no field %d in row %d", column, row);
        text++;
    }
    char *end;
    double value = strtod(text, &end);
    return end == text ? NAN : value;
}

TEST(height_prints_the_ground) {
    const char *out =
        printed(scratch_run("printf '250,400\\n800,800\\n' | terrella height site.json"));
    assert_string_equal(out, "x,y,height,slope,normal_x,normal_y,normal_z,hole\n"
                             "250.0000,400.0000,25.0000,5.7106,-0.099504,0.000000,0.995037,0\n"
                             "800.0000,800.0000,80.0000,5.7106,-0.099504,0.000000,0.995037,1\n");
    scratch_text("points.csv", "lon;lat\n7,5;46,25\n");
    SAYS(printed(scratch_run("terrella height ball.json --points points.csv")),
         "\n46.250000000,7.500000000,0.0000,");
    double first = field_at(printed(scratch_run("terrella height --points points.csv")), 1, 2);
    assert_true(
        first !=
        field_at(printed(scratch_run("terrella height --seed 2 --points points.csv")), 1, 2));
}

TEST(a_place_outside_every_raster_draws_one_warning) {
    scratch_raster(
        "alps.tif",
        (fixture){10, 10, eastward, {7, 0.1, 0, 47, 0, -0.1}, .crs = "EPSG:4326", .unit = "m"});
    outcome o = scratch_run("printf '46.5,7.5\\n7.5,46.5\\n0,0\\n' | terrella height alps.tif");
    NEAR(field_at(printed(o), 2, 2), 0, 0);
    SAYS(o.err, "warning: line 2: 7.5,46.5 is outside every elevation raster");
    assert_string_equal(strrchr(o.err, ';'),
                        "; it would lie inside with latitude and longitude swapped\n");
    o = scratch_run("echo 46.5,170 | terrella height alps.tif");
    SAYS(o.err, "is outside");
    assert_null(strstr(o.err, "swapped"));

    scratch_json("relief.json",
                 "{'version': 1, 'elevation': ['alps.tif'], 'relief': {'kind': 'earthlike'}}");
    assert_string_equal(scratch_run("echo 7.5,46.5 | terrella height relief.json").err, "");
    assert_string_equal(scratch_run("echo 7.5,46.5 | terrella height ball.json").err, "");
}

TEST(rays_hit_ground_and_props) {
    scratch_text("rays.csv",
                 "x,y,alt,heading,pitch\n200,500,50,90,0\n200,500,500,0,10\n800,800,99,0,-90\n"
                 "500,590,52,0,0\n");
    const char *out = printed(scratch_run("terrella raycast site.json --rays rays.csv"));
    SAYS(out, "distance,x,y,height,");
    NEAR(field_at(out, 1, 0), 300, 0.01);
    NEAR(field_at(out, 1, 3), 50, 0.01);
    SAYS(out, "\n,,,,,,\n,,,,,,\n");
    out = printed(scratch_run("terrella raycast site.json --props < rays.csv"));
    SAYS(out, ",layer,id\n");
    NEAR(field_at(out, 4, 0), 10, 0.001);
    SAYS(out, ",0,1\n");

    out = printed(scratch_run("echo 0,0,100000,90,-30 | terrella raycast ball.json"));
    double from = TRL_EARTH_RADIUS + 1e5,
           along = from / 2 - sqrt(square(TRL_EARTH_RADIUS) - 0.75 * square(from));
    NEAR(field_at(out, 1, 0), along, 0.01);
    NEAR(field_at(out, 1, 2), asin(along * sqrt(0.75) / TRL_EARTH_RADIUS) / DEGREE, 1e-7);
}

TEST(cartesian_rays_are_told_by_their_header_or_by_a_flag) {
    const char *out =
        printed(scratch_run("printf 'dz;dy;dx;origin_x;origin_y;origin_z\\n0;0;-2;7000000;0;0\\n' "
                            "| terrella raycast ball.json"));
    SAYS(out, "distance,lat,lon,height,");
    NEAR(field_at(out, 1, 0), 7e6 - TRL_EARTH_RADIUS, 0.001);
    out = printed(scratch_run(
        "printf '0 0 -7e6 0 0 1\\n0 0 -7e6 0 1 0\\n' | terrella raycast ball.json --cartesian"));
    SAYS(out, "distance,x,y,z,");
    NEAR(field_at(out, 1, 3), -TRL_EARTH_RADIUS, 0.001);
    SAYS(out, "\n,,,,,,\n");
    out = printed(
        scratch_run("printf 'x,y,z,dx,dy,dz\\n200,500,50,1,0,0\\n' | terrella raycast site.json"));
    NEAR(field_at(out, 1, 0), 300, 0.01);

    SAYS(scratch_run("echo 1,2,3,0,0,0 | terrella raycast ball.json --cartesian").err,
         "line 1: dx, dy and dz are all 0");
    SAYS(scratch_run("echo x,y,z,dx,dy | terrella raycast ball.json").err, "no column dz");
}

TEST(raycast_sweeps_spheres_and_chooses_what_to_hit) {
    scratch_json("pond.json", "{'version': 1, 'radius': 0, 'ocean': {'level': 5}}");
    assert_string_equal(
        printed(scratch_run("printf '0,0,20,0,-90\\n0,0,6,0,0\\n0,0,99,0,-90\\n' | terrella "
                            "raycast pond.json --water --radius 2 --range 50")),
        "distance,x,y,height,normal_x,normal_y,normal_z,surface,depth\n"
        "13.0000,0.0000,0.0000,5.0000,0.000000,0.000000,1.000000,water,0.0000\n"
        "0.0000,0.0000,0.0000,5.0000,0.000000,0.000000,1.000000,water,1.0000\n"
        ",,,,,,,,\n");
    SAYS(printed(scratch_run("echo 0,0,20,0,-90 | terrella raycast pond.json --surface")),
         ",soil\n");
    SAYS(printed(
             scratch_run("echo 500,590,52,0,0 | terrella raycast site.json --layers 0 --surface")),
         ",0,1,prop\n");
    SAYS(scratch_run("echo 500,590,52,0,0 | terrella raycast site.json --layers 0,7").err,
         "layer 7");
}

TEST(instances_come_back_as_they_were_listed) {
    assert_string_equal(
        printed(scratch_run("terrella instances site.json --near 310,300 --within 20")),
        "layer,id,x,y,height,heading,scale\n0,0,300.0000,300.0000,30.0000,45.000,-1.5\n");
}

static bool keep_transform(void *user, const trl_instance *instance) {
    trl_transform *by_id = user;
    by_id[instance->id] = instance->transform;
    return true;
}

/* `by_id` must have room for all that the table lists. */
static void place_walls(const char *table, trl_transform *by_id) {
    scratch_json("walls.json",
                 "{'version': 1, 'elevation': ['slope.tif'],"
                 "'props': [{'model': 'wall.obj', 'instances': '%s'}]}",
                 table);
    trl_scene *scene = scratch_open("walls.json");
    assert_null(strstr(scratch_heard.log, "warning"));
    OK(trl_world_instances(trl_scene_world(scene), (double[]){500, 500}, 900, keep_transform, by_id,
                           &error));
    trl_scene_close(scene);
}

static void check_axis(const trl_transform *transform, int axis, vector wanted) {
    NEAR(distance(vector_of_floats(transform->axes[axis]), wanted), 0, 1e-4);
}

TEST(instances_are_raised_and_tilted_and_their_listing_reads_back) {
    scratch_text("tilted.csv", "x,y,agl,heading,pitch,roll,scale\n300,300,5,90,30,0,2\n"
                               "301,300,,0,0,90,1\n302,300,-1,200,-50,140,-1.5\n"
                               "303,300,0,40,90,25,1\n");
    trl_transform first[4] = {0};
    place_walls("tilted.csv", first);
    NEAR(first[0].position[2], 35, 1e-3);
    check_axis(&first[0], 1, (vector){sqrt(3), 0, 1});
    check_axis(&first[0], 0, (vector){0, -2, 0});
    check_axis(&first[1], 0, (vector){0, 0, -1});
    check_axis(&first[1], 2, (vector){1, 0, 0});

    printed(scratch_run("terrella instances walls.json --near 300,300 --within 9 | sort -n -t, -k2 "
                        "-s > listing.csv"));
    trl_transform again[4] = {0};
    place_walls("listing.csv", again);
    for (size_t k = 0; k < COUNT_OF(first); k++) {
        NEAR(distance(vector_of(again[k].position), vector_of(first[k].position)), 0, 1e-3);
        for (int axis = 0; axis < 3; axis++)
            check_axis(&again[k], axis, vector_of_floats(first[k].axes[axis]));
    }
    SAYS(printed(scratch_run("terrella instances site.json --near 310,300 --within 20 --tilt")),
         "scale,pitch,roll\n0,0,300.0000,300.0000,30.0000,45.000,-1.5,0.000,0.000\n");
}

TEST(exported_meshes_lie_on_the_ground) {
    static const char *const files[] = {"ground.glb", "ground.obj"};
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        printed(scratch_run(
            "terrella export site.json --near 400,400 --within 20 --spacing 5 -o %s", files[k]));
        model_file m = {.host = scratch_host()};
        OK(model_file_read(&m, &(trl_model_file_desc){.file = files[k]}, &error));
        NEAR(distance(m.bounds.low, (vector){-20, -20, -2}), 0, 0.001);
        NEAR(distance(m.bounds.high, (vector){20, 20, 2}), 0, 0.001);
        size_t corners = 0;
        for (const model_part *p = m.parts.items; p < m.parts.items + m.parts.count; p++) {
            corners += p->indices.count;
            for (size_t n = 0; n < p->positions.count; n += 3) {
                NEAR(p->positions.items[n + 2], p->positions.items[n] / 10, 0.001);
                NEAR(p->normals.items[n + 2], 0.995037, 0.001);
            }
        }
        assert_int_equal(corners, 8 * 8 * 6);
        model_file_free(&m);
    }
    SAYS(scratch_read("ground.obj"), "# origin 400.0000 400.0000 40.0000\n");
}

TEST(exported_heights_read_back) {
    static const char *const places[][2] = {{"site.json", "400,400"},
                                            {"earthlike", "46.25,-170.5"},
                                            {"moonlike", "-12,180"},
                                            {"moonlike", "-90,0"},
                                            {"earthlike", "89.9999,40"}};
    for (size_t k = 0; k < COUNT_OF(places); k++) {
        const char *scene = places[k][0], *at = places[k][1];
        printed(scratch_run("terrella export %s --near %s --within 40 --spacing 2 -o ground.tif",
                            scene, at));
        const char *before = printed(scratch_run("echo %s | terrella height %s", at, scene));
        double height = field_at(before, 1, 2), slope = field_at(before, 1, 3);
        const char *after = printed(scratch_run("echo %s | terrella height ground.tif", at));
        NEAR(field_at(after, 1, 2), height, 0.002);
        if (k == 0)
            NEAR(field_at(after, 1, 3), slope, 0.01);
    }
}

TEST(info_describes_each_kind_of_file) {
    SAYS(printed(scratch_run("terrella info slope.tif")), "size: 100 x 100 cells of Float32\n");
    SAYS(printed(scratch_run("terrella info wall.obj")),
         "model, 2 triangles\nsize: 4 m wide, 0 m deep, 4 m high");
    SAYS(printed(scratch_run("terrella info site.json")), "edits: 1\n");
    SAYS(printed(scratch_run("terrella info moonlike | terrella info /dev/stdin")), "body: Moon");
}

TEST(tables_stream) {
    /* The input stays open until the answer to its first row has come out. */
    const char *out = printed(
        scratch_run("mkfifo in; (echo 250,400; for k in $(seq 100); do grep -qs 25.0000 got && "
                    "echo 260,400 && break; "
                    "sleep 0.1; done) > in & terrella height slope.tif < in > got; wait; cat got"));
    NEAR(field_at(out, 2, 2), 26, 0);
    out = printed(scratch_run(
        "seq 200000 | sed 's/^/250,400./' | terrella height slope.tif | grep -c ,25.0000,"));
    assert_string_equal(out, "200000\n");
    assert_string_equal(
        scratch_run("yes 1,2 | terrella height ball.json | head -n 9000 | wc -l").out, "9000\n");
    outcome o = scratch_run("printf '250,400\\n1,oops\\n' | terrella height slope.tif");
    assert_int_equal(o.status, 1);
    SAYS(o.out, ",25.0000,");
    SAYS(o.err, "standard input: line 2");
}

TEST(a_failure_is_one_line_and_a_status) {
    static const struct {
        const char *arguments, *words;
        int status;
    } cases[] = {{"height absent.tif", "absent.tif: No such file", 1},
                 {"height earthlik", "the presets are", 1},
                 {"height .", ".: it is a folder", 1},
                 {"height wall.obj", "wall.obj: it is a model", 1},
                 {"height ball.json --points absent.csv", "absent.csv", 1},
                 {"height ball.json > /dev/full", "cannot write standard output", 1},
                 {"info absent.glb", "absent.glb", 1},
                 {"info", "Vulkan", 1},
                 {"render ball.json --size 16x9 -o a.png", "Vulkan", 1},
                 {"render ball.json -o absent/a.png", "absent/a.png", 1},
                 {"paint", "unknown command", 2},
                 {"height --pionts a", "--pionts", 2},
                 {"height ball.json b", "b: No such file", 1},
                 {"height --seed", "--seed needs a value", 2},
                 {"render", "-o", 2},
                 {"render -o a.png --size 0x0", "--size", 2},
                 {"render -o a.png --at 1,2", "LAT,LON,ALT", 2},
                 {"render -o a.png --at 1,2,3 --above 1,2,3", "only one", 2},
                 {"render ball.json -o a.png --at 91,2,3", "latitude", 2},
                 {"render -o a.png --raster soft", "auto|hardware", 2},
                 {"render -o a.png --depth a.png", "two outputs", 2},
                 {"render ball.json -o a.exr", "a.exr", 2},
                 {"instances ball.json --near 1,2", "--within", 2},
                 {"instances ball.json --near 91,2 --within 5", "latitude", 2},
                 {"export ball.json --near 1,2 --within 9 --spacing 1 -o a.stl", ".glb", 2}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        outcome o = scratch_run("terrella %s", cases[k].arguments);
        const char *end = strchr(o.err, '\n');
        CHECK(o.status == cases[k].status && strstr(o.err, cases[k].words) && end && !end[1] &&
                  !*o.out,
              "%s: status %d: %s%s", cases[k].arguments, o.status, o.err, o.out);
    }
}

TEST(paths_may_hold_spaces_accents_and_percent_signs) {
    printed(scratch_run("mkdir '" ODD "' && cp slope.tif '" ODD "/" ODD ".tif' && cp wall.obj '" ODD
                        "/" ODD ".obj' && echo 250,400 > '" ODD "/" ODD ".csv'"));
    scratch_json("\u00c9t\u00e9 %s%n%20/a.json",
                 "{'version': 1, 'elevation': ['" ODD ".tif'], 'props': [{'model': '" ODD
                 ".obj', 'instances': '" ODD ".csv'}]}");
    SAYS(printed(scratch_run("terrella instances '" ODD "/a.json' --near 250,400 --within 1")),
         "0,0,250.0000,400.0000,25.0000");
    SAYS(printed(scratch_run("terrella export '" ODD "/a.json' --near 250,400 --within 4 --spacing "
                             "1 -o '" ODD "/" ODD "2.tif' && terrella height '" ODD "/" ODD
                             "2.tif' --points '" ODD "/" ODD ".csv'")),
         "250.0000,400.0000,25.0000");
    SAYS(scratch_run("terrella height '" ODD ".tif'").err,
         "\u00c9t\u00e9 %s%n%20.tif: No such file");
}

TEST(gdal_and_assimp_are_loaded_only_for_their_files) {
    static const char *const cases[][2] = {{"height ball.json", ""},
                                           {"height slope.tif", "libgdal\n"},
                                           {"info wall.obj", "libassimp\n"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_string_equal(
            scratch_run("LD_DEBUG=files '%s' %s 2>&1 | grep -Eo 'libgdal|libassimp' "
                        "| sort -u",
                        TEST_COMMAND, cases[k][0])
                .out,
            cases[k][1]);
}

TEST(a_failed_write_keeps_the_earlier_file) {
    static const char *const files[] = {"kept/a.glb", "kept/a.obj", "kept/a.tif"};
    printed(scratch_run("mkdir kept"));
    for (size_t k = 0; k < COUNT_OF(files); k++) {
        scratch_text(files[k], "earlier");
        outcome o = scratch_run(
            "ulimit -f 8; terrella export slope.tif --near 400,400 --within 50 --spacing 1 -o %s",
            files[k]);
        assert_int_equal(o.status, 1);
        SAYS(o.err, files[k]);
        SAYS(o.err, "File too large");
        assert_string_equal(scratch_read(files[k]), "earlier");
        assert_int_equal(scratch_count("kept"), k + 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(height_prints_the_ground),
        cmocka_unit_test(a_place_outside_every_raster_draws_one_warning),
        cmocka_unit_test(rays_hit_ground_and_props),
        cmocka_unit_test(cartesian_rays_are_told_by_their_header_or_by_a_flag),
        cmocka_unit_test(raycast_sweeps_spheres_and_chooses_what_to_hit),
        cmocka_unit_test(instances_come_back_as_they_were_listed),
        cmocka_unit_test(instances_are_raised_and_tilted_and_their_listing_reads_back),
        cmocka_unit_test(exported_meshes_lie_on_the_ground),
        cmocka_unit_test(exported_heights_read_back),
        cmocka_unit_test(info_describes_each_kind_of_file),
        cmocka_unit_test(tables_stream),
        cmocka_unit_test(a_failure_is_one_line_and_a_status),
        cmocka_unit_test(paths_may_hold_spaces_accents_and_percent_signs),
        cmocka_unit_test(gdal_and_assimp_are_loaded_only_for_their_files),
        cmocka_unit_test(a_failed_write_keeps_the_earlier_file)};
    return cmocka_run_group_tests(tests, enter, scratch_leave);
}
