/* The ground's shadows on the Moon, against rays in double precision.
 *
 * Given a width and the full path of moon_shoemaker_5m.tif, it prints its tables for whole pictures
 * of that size, with no validation layer. */
#include "support/pictures.h"

#include "support/scratch.h"

#define MOST_DRAWN_LIT 0.03
#define MOST_DRAWN_DARK 0.01
#define SUN_RADIUS (0.533 / 2 * DEGREE)
/* Rays to the sun start this far over the ground, in metres, to clear it. */
#define CLEARANCE 0.003
/* A shadow is shallow where a point this many pixels higher would not be in it. */
#define SHALLOW_PIXELS 0.25

static uint32_t width = 1280;
static uint32_t rows_drawn = 16; /* through the middle, to save time */
static size_t points_per_view = 400;
static const char *shoemaker;

typedef struct tally {
    size_t points, wrong;
} tally;

typedef struct score {
    tally sun, shadow, deep_shadow;
} score;

static void count(tally *t, bool applies, bool is_wrong) {
    t->points += applies;
    t->wrong += applies && is_wrong;
}

static double share_wrong(tally t) {
    return t.points ? (double)t.wrong / (double)t.points : 0;
}

/* `radii` is above the middle of the sun. */
static bool sees_sun(const trl_world *world, vector point, double lift, vector sun, double radii) {
    vector up = normalised(point);
    vector higher = normalised(add_scaled(up, sun, -dot(up, sun)));
    vector toward = add_scaled(sun, higher, radii * SUN_RADIUS);
    return world_hit(world, add_scaled(point, up, lift), toward, 0).kind == TRL_HIT_NOTHING;
}

static void judge_view(const trl_world *world, const trl_frame *frame, const trl_picture *p,
                       score *view, score *all) {
    uint64_t random = 13;
    vector sun = vector_of(frame->sun);
    for (size_t tried = 0; tried < points_per_view; tried++) {
        size_t k = (size_t)random_between(&random, 0, (double)pixel_count(p));
        trl_hit hit = world_hit(world, vector_of(frame->camera.position),
                                pixel_direction(&frame->camera, k), 0);
        if (hit.kind != TRL_HIT_GROUND || p->ids[3 * k] != TRL_ID_GROUND)
            continue;
        vector point = vector_of(hit.position);
        double shallow = CLEARANCE + SHALLOW_PIXELS * hit.distance / frame->camera.fy;
        bool in_shadow = !sees_sun(world, point, CLEARANCE, sun, 1);
        bool is_deep = in_shadow && !sees_sun(world, point, shallow, sun, 1);
        bool in_sun = !in_shadow && sees_sun(world, point, CLEARANCE, sun, -1);
        bool drawn_lit = p->sunlit[k] > 0.5f;
        score *both[] = {view, all};
        for (size_t i = 0; i < COUNT_OF(both); i++) {
            count(&both[i]->sun, in_sun, !drawn_lit);
            count(&both[i]->shadow, in_shadow, drawn_lit);
            count(&both[i]->deep_shadow, is_deep, drawn_lit);
        }
    }
}

static void print_score(const score *s) {
    print_message(
        "%5zu in sun, %5.2f%% dark; %5zu in shadow, %5.2f%% lit; %5zu deep, %5.2f%% lit\n",
        s->sun.points, 100 * share_wrong(s->sun), s->shadow.points, 100 * share_wrong(s->shadow),
        s->deep_shadow.points, 100 * share_wrong(s->deep_shadow));
}

/* Relief is rough at every scale. From high up, a low sun leaves shallow shadows all over it that
 * no picture resolves, so from there only the deep ones must show. */
static void check_scene(const char *name, const double at[2], double highest_resolved) {
    const double heights[] = {10, 200, 2000, 15000};
    const double elevations[] = {1, 3, 30};
    trl_scene *scene = scene_of(name, false);
    trl_world *world = trl_scene_world(scene);
    trl_renderer *renderer;
    trl_renderer_desc desc = {.struct_size = sizeof desc, .validate = !shoemaker};
    OK(trl_renderer_create(world, &desc, &renderer, &error));
    score all = {0};
    tally resolved = {0};
    for (size_t h = 0; h < COUNT_OF(heights); h++)
        for (size_t e = 0; e < COUNT_OF(elevations); e++) {
            trl_frame frame = shot_of(world, width, width * 9 / 16, at, heights[h], 0, -60);
            frame.camera.height = rows_drawn;
            frame.camera.cy = (rows_drawn - 1) / 2.0;
            set_sun(&frame, world, at, 100, elevations[e]);
            score view = {0};
            judge_view(world, &frame, draw_surfaces(renderer, frame), &view, &all);
            print_message("%5.0f m, sun %2.0f: ", heights[h], elevations[e]);
            print_score(&view);
            tally judged = heights[h] <= highest_resolved ? view.shadow : view.deep_shadow;
            resolved.points += judged.points;
            resolved.wrong += judged.wrong;
        }
    print_message("            All: ");
    print_score(&all);
    finish(renderer, NULL);
    trl_scene_close(scene);
    assert_true(all.sun.points > points_per_view && all.deep_shadow.points > points_per_view);
    assert_true(share_wrong(all.sun) <= MOST_DRAWN_DARK);
    assert_true(share_wrong(resolved) <= MOST_DRAWN_LIT);
}

static void check_shoemaker(const char *relief, double highest_resolved) {
    scratch_json("shoemaker.json", "{'version': 1, 'elevation': ['%s'], 'relief': {'kind': '%s'}}",
                 shoemaker ? shoemaker : data_file("elevation/moon_shoemaker_5m.tif"), relief);
    check_scene("shoemaker.json", (double[]){-87.1835145, 62.8350149}, highest_resolved);
}

TEST(measured_ground) {
    check_shoemaker("none", INFINITY);
}

TEST(measured_ground_with_relief) {
    check_shoemaker("moonlike", 2000);
}

TEST(invented_ground) {
    check_scene("moonlike", (double[]){10, 10}, 2000);
}

int main(int argc, char **argv) {
    if (argc == 3) {
        shoemaker = argv[2];
        width = (uint32_t)strtoul(argv[1], NULL, 10);
        rows_drawn = width * 9 / 16;
        points_per_view = 4000;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(measured_ground),
                                       cmocka_unit_test(measured_ground_with_relief),
                                       cmocka_unit_test(invented_ground)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
