/* Slopes in floats, against those in double. TRIES in the environment sets how many discs each
 * world gets, and then the largest errors are printed. */
#include "support/worlds.h"
#include "surface/slope_guess.h"
#include "world/world.h"

/* Of the doubt that scatter allows. */
#define MOST_ERROR 0.1

static vector random_site(const trl_body *body, uint64_t *random) {
    if (!body_is_flat(body))
        return scaled(random_direction(random), body->radius);
    double reach = random_unit(random) < 0.9 ? 7000 : 1e7;
    return (vector){random_between(random, -reach, reach), random_between(random, -reach, reach),
                    0};
}

/* The largest, as a share of the doubt; or -1 if it makes no guess there. */
static double error_in_disc(sampler *s, disc area, uint64_t *random) {
    const trl_body *body = &s->ground->body;
    slope_guesser guesser;
    if (!slope_guesser_init(&guesser, s, area))
        return -1;
    vector sites[MOST_GUESSES];
    for (size_t k = 0; k < MOST_GUESSES; k++)
        sites[k] =
            site_through(body, add_scaled(area.centre, random_direction(random), area.radius));
    ground_point points[MOST_GUESSES];
    vector normals[MOST_GUESSES];
    double tangents[MOST_GUESSES];
    surface_sample(s, MOST_GUESSES, sites, points);
    surface_normals(s, MOST_GUESSES, sites, points, 1, normals);
    guess_slopes(&guesser, MOST_GUESSES, sites, points, tangents);
    double worst = 0;
    for (size_t k = 0; k < MOST_GUESSES; k++) {
        double truth = tan(slope_of(site_up(body, sites[k]), normals[k]) * DEGREE);
        assert_true(isfinite(tangents[k]));
        worst = greater(worst, fabs(tangents[k] - truth) / (SLOPE_DOUBT * (1 + tangents[k])));
    }
    return worst;
}

static void check_world(trl_body body, trl_relief kind) {
    const char *asked = getenv("TRIES");
    long tries = asked ? strtol(asked, NULL, 10) : 300;
    trl_world *world = world_of(body, kind, NULL, 0);
    uint32_t most_lanes = world->ground.land.lanes;
    sampler s;
    sampler_open(&s, &world->ground);
    uint64_t random = 5;
    double worst = 0;
    long guessed = 0;
    for (long k = 0; k < tries; k++) {
        world->ground.land.lanes = MIN(most_lanes, k % 2 ? 4 : 8);
        disc area = {random_site(&body, &random), exp(random_between(&random, log(2), log(1500)))};
        double share = error_in_disc(&s, area, &random);
        CHECK(asked || share < MOST_ERROR, "%g of the doubt, in a disc of %g m", share,
              area.radius);
        worst = greater(worst, share);
        guessed += share >= 0;
    }
    assert_true(guessed > tries * 9 / 10 || most_lanes < 4);
    if (asked)
        printf("relief %d, radius %g: %g of the doubt\n", kind, body.radius, worst);
    OK(sampler_close(&s, &error));
    trl_world_destroy(world);
}

TEST(guesses_are_far_within_their_doubt) {
    const trl_body bodies[] = {EARTH_BODY, {TRL_MOON_RADIUS, 0}, {1e5, 0.86e5}, FLAT_BODY};
    for (size_t k = 0; k < COUNT_OF(bodies); k++) {
        check_world(bodies[k], TRL_RELIEF_EARTHLIKE);
        check_world(bodies[k], TRL_RELIEF_MOONLIKE);
    }
    check_world(FLAT_BODY, TRL_RELIEF_ISLAND);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(guesses_are_far_within_their_doubt)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
