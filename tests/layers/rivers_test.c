/* The preset earthlike2 drains, and its water runs downhill. */
#include "support/stacks.h"
#include "surface/layered.h"
#include "world/world.h"

static trl_world *world;

static int open_world(void **state) {
    (void)state;
    world = world_of_preset("earthlike2", false, NULL);
    return 0;
}

static int close_world(void **state) {
    (void)state;
    trl_world_destroy(world);
    return 0;
}

enum { SIDE = 200, CELLS = SIDE * SIDE };

/* Raises each cell to where it would spill to the edge or the sea (Planchon and Darboux, 2002). */
static void fill_pits(const double *heights, double *filled) {
    for (int k = 0; k < CELLS; k++) {
        bool is_edge = k < SIDE || k >= CELLS - SIDE || k % SIDE == 0 || k % SIDE == SIDE - 1;
        filled[k] = is_edge || heights[k] < 0 ? heights[k] : INFINITY;
    }
    for (bool changed = true, backward = false; changed; backward = !backward) {
        changed = false;
        for (int n = 0; n < CELLS; n++) {
            int k = backward ? CELLS - 1 - n : n;
            for (int way = 0; way < 9 && filled[k] > heights[k]; way++) {
                double spill = greater(heights[k], filled[k + (way / 3 - 1) * SIDE + way % 3 - 1]);
                changed |= spill < filled[k];
                filled[k] = lesser(filled[k], spill);
            }
        }
    }
}

TEST(under_3_percent_of_land_is_10_m_deep_in_a_pit) {
    const double step = 100 / (TRL_EARTH_RADIUS * DEGREE);
    static double at[CELLS][2];
    static double heights[CELLS];
    static double filled[CELLS];
    uint64_t random = 1;
    double land = 0;
    double in_pits = 0;
    for (int tile = 0; tile < 24; tile++) {
        double middle[2];
        place_above(world, 0, &random, middle);
        for (int k = 0; k < CELLS; k++) {
            int row = k / SIDE;
            at[k][0] = middle[0] - copysign(row * step, middle[0]);
            at[k][1] = middle[1] + k % SIDE * step / cos(middle[0] * DEGREE);
        }
        OK(trl_world_heights(world, CELLS, at, heights, &error));
        fill_pits(heights, filled);
        for (int k = 0; k < CELLS; k++) {
            land += heights[k] > 0;
            in_pits += heights[k] > 0 && filled[k] - heights[k] > 10;
        }
    }
    print_message("%.2f%% of the land is in pits\n", 100 * in_pits / land);
    assert_true(in_pits < 0.03 * land);
}

/* The site that the meanders move to `wanted`, by Newton's method. */
static vector before_meanders(const river_net *net, vector wanted, vector guess) {
    const trl_body *body = trl_world_body(world);
    basis axes = site_axes(body, wanted);
    for (int k = 0; k < 400; k++) {
        meander_batch b;
        vector sites[3] = {guess, add_scaled(guess, axes.x, 0.01), add_scaled(guess, axes.y, 0.01)};
        meanders_move(&net->bends, 3, sites, &b);
        vector moved[3];
        for (size_t n = 0; n < 3; n++)
            moved[n] =
                into_basis(&axes, subtract(site_through(body, meander_vector(b.sites, n)), wanted));
        if (hypot(moved->x, moved->y) < 1e-5)
            return guess;
        basis jacobian = {scaled(subtract(moved[1], moved[0]), 100),
                          scaled(subtract(moved[2], moved[0]), 100),
                          {0, 0, 1}};
        basis inverse = basis_inverse(&jacobian);
        CHECK(cross(jacobian.x, jacobian.y).z > 0, "the meanders fold the ground");
        vector step = into_basis(&inverse, moved[0]);
        double share = length(step) > 20 ? 0.25 : 1;
        guess = site_through(
            body, add_scaled(guess, from_basis(&axes, (vector){step.x, step.y, 0}), -share));
    }
    check_failed(__FILE__, __LINE__, "no site is moved there");
}

typedef struct walker {
    sampler s;
    const river_net *net;
    vector corners[3], site;
    double height;
    size_t wet_steps;
} walker;

/* To a place in the triangle's lattice of valleys. */
static ground_point walk_to(walker *w, double i, double j) {
    vector wanted = add_scaled(between(w->corners[0], w->corners[1], i / VALLEY_STEPS),
                               subtract(w->corners[2], w->corners[0]), j / VALLEY_STEPS);
    w->site = before_meanders(w->net, site_through(trl_world_body(world), wanted), w->site);
    ground_point p;
    surface_sample(&w->s, 1, &w->site, &p);
    return p;
}

/* Some neighbour is joined to a point of water by water that nowhere rises on the way. */
static bool runs_on(walker *w, int i, int j, double height) {
    static const int ways[6][2] = {{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}};
    const double rounding = 1e-4;
    for (int way = 0; way < 6; way++) {
        double last = height;
        int step = 1;
        for (; step <= 5; step++) {
            ground_point p =
                walk_to(w, i + ways[way][0] * step / 5.0, j + ways[way][1] * step / 5.0);
            if ((p.shore >= 0 && p.height > 0) || p.height > last + rounding)
                break;
            last = p.height;
        }
        if (step > 5)
            return true;
    }
    return false;
}

/* The mesh's triangles are flat in the face's plane, and not between their own corners. */
static void enter_triangle(walker *w, const double at[2]) {
    const node_mesh *mesh = &w->net->mesh;
    w->site = site_of_place(trl_world_body(world), at);
    mesh_place p = mesh_locate(mesh, w->site, 0);
    const vector *face = mesh->faces[p.face].corners;
    for (uint32_t k = 0; k < 3; k++)
        w->corners[k] =
            add_scaled(between(face[0], face[1], (double)(p.i + (k == 1)) / mesh->steps),
                       subtract(face[2], face[0]), (double)(p.j + (k == 2)) / mesh->steps);
}

TEST(all_water_has_a_way_on_that_does_not_rise) {
    walker w = {.net = world->ground.layers->rivers};
    sampler_open(&w.s, &world->ground);
    uint64_t random = 2;
    for (int triangle = 0; triangle < 8; triangle++) {
        double at[2];
        place_above(world, 50, &random, at);
        enter_triangle(&w, at);
        for (int i = 0; i <= VALLEY_STEPS; i++)
            for (int j = 0; i + j <= VALLEY_STEPS; j++) {
                bool is_corner = i == VALLEY_STEPS || j == VALLEY_STEPS || i + j == 0;
                ground_point p = walk_to(&w, i, j);
                if (p.shore >= 0 || is_corner)
                    continue;
                w.wet_steps++;
                CHECK(runs_on(&w, i, j, p.height), "water at %d, %d of triangle %d has no way on",
                      i, j, triangle);
            }
    }
    assert_true(w.wet_steps > 500);
    OK(sampler_close(&w.s, &error));
}

TEST(every_main_river_falls_and_widens_to_the_sea) {
    const river_net *net = world->ground.layers->rivers;
    size_t land = 0;
    for (const river_node *n = net->nodes; n < net->nodes + net->mesh.node_count; n++) {
        if (n->receiver == NO_MESH_NODE) {
            assert_true(n->level <= 0);
            continue;
        }
        land++;
        assert_true(net->nodes[n->receiver].level < n->level &&
                    net->nodes[n->receiver].flow >= n->flow);
    }
    NEAR((double)land / net->mesh.node_count, 0.33, 0.12);
}

TEST(later_layers_see_the_slope_of_the_valleys) {
    const trl_relief_layer layers[] = {LAYER(.kind = TRL_LANDFORM_SUM, .height = 500),
                                       LAYER(.kind = TRL_LANDFORM_RIVERS, .height = 1200),
                                       LAYER(.kind = TRL_LANDFORM_SUM,
                                             .of = (const char *[]){"slope"}, .of_count = 1,
                                             .height = 1)};
    trl_world *plain = world_of_layers((trl_world_desc){0}, layers, 2);
    trl_world *raised = world_of_layers((trl_world_desc){0}, layers, 3);
    double seen = 0;
    double measured = 0;
    for (int k = 0; k < 1000; k++) {
        const double at[1][2] = {{k * 97.0, k * 41.0}};
        trl_ground ground;
        OK(trl_world_ground(plain, 1, at, &ground, &error));
        measured += ground.slope;
        seen += world_height(raised, at[0][0], at[0][1]) - ground.height;
    }
    /* It leaves out the shortest meanders, which steepen the ground. */
    CHECK(seen > 0.75 * measured && seen < measured, "%g of %g degrees", seen / 1000,
          measured / 1000);
    trl_world_destroy(plain);
    trl_world_destroy(raised);
}

TEST(the_wind_leaves_a_rain_shadow) {
    const trl_relief_layer layers[] = {
        LAYER(.name = "from_peak", .kind = TRL_LANDFORM_DISTANCE),
        LAYER(.kind = TRL_LANDFORM_CURVE, .of = (const char *[]){"from_peak"}, .of_count = 1,
              .height = 1,
              .points = (const double[][2]){{0, 4500}, {2e5, 100}, {4e5, 50}, {5e5, -900}},
              .point_count = 4),
        LAYER(.kind = TRL_LANDFORM_RIVERS, .height = 100, .moisture = 0.5)};
    trl_world *island = world_of_layers((trl_world_desc){0}, layers, COUNT_OF(layers));
    sampler s;
    sampler_open(&s, &island->ground);
    ground_point sides[2];
    surface_sample(&s, 2, (const vector[]){{-1.5e5, 0, 0}, {1.5e5, 0, 0}}, sides);
    CHECK(sides[0].moisture > sides[1].moisture + 0.15, "%g to windward, and %g to leeward",
          sides[0].moisture, sides[1].moisture);
    OK(sampler_close(&s, &error));
    trl_world_destroy(island);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_3_percent_of_land_is_10_m_deep_in_a_pit),
        cmocka_unit_test(all_water_has_a_way_on_that_does_not_rise),
        cmocka_unit_test(every_main_river_falls_and_widens_to_the_sea),
        cmocka_unit_test(later_layers_see_the_slope_of_the_valleys),
        cmocka_unit_test(the_wind_leaves_a_rain_shadow)};
    return cmocka_run_group_tests(tests, open_world, close_world);
}
