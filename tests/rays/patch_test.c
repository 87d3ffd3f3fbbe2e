/* A patch's bounds, against the height function. */
#include "rays/grounds.h"
#include "rays/patch.h"

#define POINTS 32

static lattice_square square_at(const trl_body *body, const double at[2], int level) {
    vector site = site_of_place(body, at);
    int plane = plane_over(body, site);
    lattice_place place = lattice_place_of(body, plane, site);
    return (lattice_square){plane, level, (int64_t)floor(place.u / level_width(level)),
                            (int64_t)floor(place.v / level_width(level))};
}

/* A point of the ground is a ray of no length, which must be in the box of its own cell. */
static void check_boxes(tracer *t, const char *name, const lattice_square *square, const patch *p,
                        uint64_t *random) {
    vector sites[POINTS];
    int cells[POINTS];
    ground_point points[POINTS];
    for (int k = 0; k < POINTS; k++) {
        double x = random_unit(random);
        double y = random_unit(random);
        sites[k] = square_site(tracer_body(t), square, x, y);
        cells[k] = (int)(y * SQUARE_SIDE) * SQUARE_SIDE + (int)(x * SQUARE_SIDE);
    }
    surface_sample(&t->s, POINTS, sites, points);
    for (int k = 0; k < POINTS; k++) {
        probe still = {
            site_position(tracer_body(t), sites[k], points[k].height), {0.6, 0, 0.8}, 0, 0};
        cell_crossings crossings;
        patch_cross(p, &still, 0, 0, (ground_margin){0, 0}, &crossings);
        CHECK(p->has_hole || !points[k].hole, "%s has a hole that it does not know of", name);
        CHECK(points[k].hole || crossings.met >> cells[k] & 1, "%s leaves a patch of level %d",
              name, square->level);
    }
}

/* Returns the share of its bound that a chord comes to. */
static double check_bend(tracer *t, const lattice_square *square, const patch *p,
                         uint64_t *random) {
    const trl_body *body = tracer_body(t);
    double along = random_size(random, 0.01, 0.25);
    double x = random_between(random, 0.25, 0.75);
    double y = random_between(random, 0.25, 0.75);
    double turn = random_between(random, 0, 2 * PI);
    vector sites[3] = {square_site(body, square, x, y),
                       square_site(body, square, x + along * cos(turn), y + along * sin(turn))};
    sites[2] = site_through(body, between(sites[0], sites[1], 0.5));
    ground_point points[3];
    surface_sample(&t->s, 3, sites, points);
    double span = distance(sites[0], sites[1]);
    double stray = fabs(points[2].height - (points[0].height + points[1].height) / 2);
    return stray / (p->slope * span + p->curvature * span * span + 1e-9);
}

TEST(the_ground_stays_in_its_boxes_and_bends_no_more_than_is_said) {
    uint64_t random = 1;
    for (const test_ground *g = test_grounds; g < test_grounds + COUNT_OF(test_grounds); g++) {
        trl_world *world = ground_create(g);
        tracer t;
        tracer_open(&t, &world->rays, &world->props);
        int coarsest = body_is_flat(&g->body) ? 9 : (int)(log2(g->body.radius) / 2);
        double most_bent = 0;
        for (int k = 0; k < 1500; k++) {
            double at[2];
            ground_place(g, &random, at);
            int level = FINEST_PATCH_LEVEL + k % (coarsest - FINEST_PATCH_LEVEL + 1);
            lattice_square square = square_at(&g->body, at, level);
            const patch *p = patch_at(&t, &square);
            assert_non_null(p);
            check_boxes(&t, g->name, &square, p, &random);
            bool is_stepped_over = level >= 0 && isfinite(p->curvature);
            for (int chord = 0; chord < 4 && is_stepped_over; chord++)
                most_bent = greater(most_bent, check_bend(&t, &square, p, &random));
        }
        print_message("%s bends by %.2f of its bound\n", g->name, most_bent);
        assert_true(most_bent <= 1);
        OK(tracer_close(&t, &error));
        trl_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ground_stays_in_its_boxes_and_bends_no_more_than_is_said)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
