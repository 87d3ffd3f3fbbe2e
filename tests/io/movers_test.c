/* A scene's movers: where their paths put them, and what is refused. */
#include "support/scratch.h"
#include "support/worlds.h"

#define FLAT "'radius': 0, "
#define MOVER "{'model': 'wedge.obj', 'path': "

static int write_model(void **state) {
    int status = scratch_enter(state);
    scratch_text("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    return status;
}

typedef struct wanted_mover {
    trl_layer layer;
    uint64_t id;
    trl_transform transform;
} wanted_mover;

static bool keep_wanted(void *user, const trl_instance *instance) {
    wanted_mover *wanted = user;
    if (instance->layer == wanted->layer && instance->id == wanted->id)
        wanted->transform = instance->transform;
    return true;
}

static trl_transform mover_at(trl_scene *scene, double time, trl_layer layer, uint64_t id) {
    OK(trl_scene_place_movers(scene, time, &error));
    wanted_mover wanted = {layer, id, {.position = {NAN}}};
    OK(trl_world_instances(trl_scene_world(scene), (double[]){0, 0}, 1000, keep_wanted, &wanted,
                           &error));
    return wanted.transform;
}

static void check_at(trl_transform t, double x, double y, double z, double heading) {
    NEAR(distance(vector_of(t.position), (vector){x, y, z}), 0, 1e-3);
    NEAR(remainder(atan2((double)t.axes[1][0], t.axes[1][1]) / DEGREE - heading, 360), 0, 0.01);
}

TEST(they_face_their_way_and_wait_at_the_ends_or_loop) {
    scratch_text("east.csv", "time,x,y\n1,0,5\n3,20,5\n");
    scratch_text("south.csv", "x,y,above\n0,0,7\n0,0,7\n0,-30,7\n");
    trl_scene *scene = scratch_scene(
        FLAT "'movers': [" MOVER "'east.csv', 'class': 'car'}, " MOVER "'east.csv', 'loop': true,"
             " 'start': 0.5}, " MOVER "['south.csv', 'south.csv'], 'speed': 10}]");
    assert_int_equal(trl_scene_mover_count(scene), 4);
    check_at(mover_at(scene, 0, 0, 0), 0, 5, 0, 90);
    check_at(mover_at(scene, 2, 0, 0), 10, 5, 0, 90);
    check_at(mover_at(scene, 9, 0, 0), 20, 5, 0, 90);
    check_at(mover_at(scene, 6.5, 1, 0), 10, 5, 0, 90);
    check_at(mover_at(scene, 1.5, 2, 1), 0, -15, 7, 180);
    const trl_world *world = trl_scene_world(scene);
    assert_string_equal(trl_world_class_name(world, trl_world_class_of(world, 0)), "car");
    FAILS(trl_scene_place_movers(scene, NAN, &error), TRL_ERROR_ARGUMENT, "time");
    trl_scene_close(scene);
}

static double ramp(double x, double y) {
    return 0.2 * x + 0.1 * y;
}

TEST(one_on_the_ground_leans_with_it) {
    scratch_raster("ramp.tif", (fixture){100, 100, ramp, .transform = {-50, 1, 0, 50, 0, -1}});
    scratch_text("across.csv", "time,x,y\n0,0,0\n1,6,8\n");
    trl_scene *scene =
        scratch_scene(FLAT "'elevation': ['ramp.tif'], 'movers': [" MOVER "'across.csv'}]");
    trl_transform t = mover_at(scene, 0.5, 0, 0);
    check_at(t, 3, 4, ramp(3, 4), atan2(3, 4) / DEGREE);
    NEAR(distance(vector_of_floats(t.axes[2]), normalised((vector){-0.2, -0.1, 1})), 0, 1e-4);
    trl_scene_close(scene);
}

TEST(paths_with_dates_share_one_clock) {
    scratch_text("early.csv", "time,x,y\n2026-06-21T12:00:00Z,0,0\n2026-06-21T12:00:10Z,0,100\n");
    scratch_text("late.csv", "time,x,y\n2026-06-21T12:00:04Z,0,0\n2026-06-21T12:00:14Z,0,100\n");
    trl_scene *scene = scratch_scene(FLAT "'movers': [" MOVER "['late.csv', 'early.csv']}]");
    check_at(mover_at(scene, 5, 0, 0), 0, 10, 0, 0);
    check_at(mover_at(scene, 5, 0, 1), 0, 50, 0, 0);
    const double noon = 1782043200;
    trl_scene_set_mover_epoch(scene, noon + 2);
    check_at(mover_at(scene, 5, 0, 0), 0, 30, 0, 0);
    trl_scene_close(scene);
}

TEST(movers_are_numbered_after_scatter) {
    scratch_text("still.csv", "x,y,alt,heading\n1,2,3,40\n");
    trl_scene *scene = scratch_scene(FLAT "'movers': [" MOVER "'still.csv'}], 'scatter': "
                                          "[{'model': 'wedge.obj', 'per_km2': 1}]");
    check_at(mover_at(scene, 8, 1, 0), 1, 2, 3, 40);
    trl_scene_close(scene);
}

/* The model reaches 2 m along its own +Z. Gives how far east of the mover that end is. */
static double front_of(const char *keys) {
    trl_scene *scene = scratch_scene(FLAT "'movers': [{'model': 'nose.gltf', %s}]", keys);
    double front = NAN;
    for (int side = -1; side <= 1; side += 2) {
        trl_hit hit = world_hit(trl_scene_world(scene), (vector){side * 1.5, 0, 9},
                                (vector){0, 0, -1}, TRL_RAY_PROPS);
        front = hit.kind == TRL_HIT_PROP ? 2 * side : front;
    }
    trl_scene_close(scene);
    return front;
}

TEST(a_gltf_model_goes_front_first) {
    const float corners[3][3] = {{-1, 1, 0}, {0, 1, 2}, {1, 1, 0}};
    scratch_bytes("nose.bin", corners, sizeof corners);
    scratch_json("nose.gltf",
                 "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],"
                 " 'nodes': [{'mesh': 0}], 'buffers': [{'uri': 'nose.bin', 'byteLength': 36}],"
                 " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
                 " 'bufferViews': [{'buffer': 0, 'byteLength': 36}], 'accessors': [{'count': 3,"
                 " 'bufferView': 0, 'componentType': 5126, 'type': 'VEC3'}]}");
    scratch_text("way.csv", "time,x,y\n0,0,0\n1,9,0\n");
    scratch_text("north.csv", "x,y,heading\n0,0,0\n");
    NEAR(front_of("'path': 'way.csv'"), 2, 0);
    NEAR(front_of("'path': 'way.csv', 'turn': 0"), -2, 0);
    NEAR(front_of("'path': 'north.csv', 'turn': 90"), -2, 0);
    NEAR(front_of("'path': 'north.csv', 'turn': -90"), 2, 0);
}

TEST(mistakes_are_named) {
    scratch_text("timed.csv", "time,x,y\n0,0,0\n1,5,0\n");
    scratch_text("back.csv", "time,x,y\n1,0,0\n1,5,0\n");
    scratch_text("none.csv", "time,x,y\n");
    static const char *const cases[][2] = {
        {"'back.csv'", "back.csv: line 3: its time is not after"},
        {"'none.csv'", "none.csv: the path has no rows"},
        {"'absent.csv'", "absent.csv"},
        {"[3]", "must be a table's name"},
        {"'timed.csv', 'speed': 4", "has times of its own"},
        {"'timed.csv', 'speed': 0", "\"speed\" must be above 0"},
        {"'timed.csv', 'colour': 'red'", "write it as \"#e03020\""},
        {"'timed.csv', 'start': 1e12", "the limit"},
        {"'timed.csv', 'turn': 400", "turn must be"},
        {"'timed.csv', 'class': ''", "class"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        char keys[256];
        snprintf(keys, sizeof keys, FLAT "'movers': [" MOVER "%s}]", cases[k][0]);
        scratch_refused(keys, cases[k][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_face_their_way_and_wait_at_the_ends_or_loop),
        cmocka_unit_test(one_on_the_ground_leans_with_it),
        cmocka_unit_test(paths_with_dates_share_one_clock),
        cmocka_unit_test(movers_are_numbered_after_scatter),
        cmocka_unit_test(a_gltf_model_goes_front_first),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, write_model, scratch_leave);
}
