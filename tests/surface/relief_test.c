/* Relief's evaluators and its bounds, against sampled ground. No height is pinned. */
#include "support/worlds.h"
#include "surface/relief.h"

typedef struct subject {
    const char *name;
    relief r;
    double cutoff, least_rugged;
} subject;

enum { SUBJECTS = 6 };
static subject subjects[SUBJECTS] = {
    {.name = "earth", .cutoff = NO_CUTOFF},
    {.name = "earth detail", .cutoff = 9.5},
    {.name = "moon", .cutoff = NO_CUTOFF},
    {.name = "moon detail", .cutoff = 9.5},
    {.name = "island", .cutoff = NO_CUTOFF},
    {.name = "mountains", .cutoff = NO_CUTOFF, .least_rugged = 0.7}};

static void make_subjects(uint32_t seed) {
    relief unused;
    relief_tables(TRL_RELIEF_EARTHLIKE, &EARTH_BODY, seed, &subjects[0].r, &subjects[1].r);
    relief_tables(TRL_RELIEF_MOONLIKE, &(trl_body){TRL_MOON_RADIUS, 0}, seed, &subjects[2].r,
                  &subjects[3].r);
    relief_tables(TRL_RELIEF_ISLAND, &FLAT_BODY, seed, &subjects[4].r, &unused);
    subjects[5].r = subjects[0].r;
}

static vector random_site(const subject *s, uint64_t *random) {
    for (;;) {
        vector d = random_direction(random),
               site = site_through(&s->r.body, scaled(d, 7000 * random_unit(random) + 1));
        relief_value shape = {0};
        if (s->least_rugged > 0)
            relief_run(&s->r, 0, s->r.shaped, 1, &site, NULL, &shape);
        if (shape.rugged >= s->least_rugged)
            return site;
    }
}

/* Four sites along two level axes from `site`, in metres. */
static void sample(const subject *s, vector site, uint64_t *random, const double offsets[4][2],
                   relief_value values[4]) {
    vector up = site_up(&s->r.body, site), x = normalised(cross(up, random_direction(random))),
           y = cross(up, x), sites[4];
    for (int k = 0; k < 4; k++)
        sites[k] = site_through(&s->r.body,
                                add_scaled(add_scaled(site, x, offsets[k][0]), y, offsets[k][1]));
    memset(values, 0, 4 * sizeof *values);
    relief_run(&s->r, 0, s->r.count, 4, sites,
               (double[]){s->cutoff, s->cutoff, s->cutoff, s->cutoff}, values);
}

TEST(all_evaluators_give_the_same_bits) {
    make_subjects(1);
    if (subjects[0].r.lanes == 1)
        skip();
#ifdef __x86_64__
    enum { COUNT = 2003 };
    static vector sites[COUNT];
    static double cutoffs[COUNT];
    static relief_value values[2][COUNT];
    uint64_t random = 1;
    for (const subject *s = subjects; s < subjects + SUBJECTS; s++) {
        for (int k = 0; k < COUNT; k++) {
            sites[k] = random_site(s, &random);
            /* The finest lattices overflow 32 bits this far out. */
            if (body_is_flat(&s->r.body) && k % 2)
                sites[k] = scaled(sites[k], 14000);
            /* The second half come in crowds, which share the cells of long octaves. */
            if (k > COUNT / 2 && k % 50)
                sites[k] =
                    site_through(&s->r.body, add_scaled(sites[k - 1], random_direction(&random),
                                                        exp2(k / 50 % 16 - 6)));
            cutoffs[k] = k % 3 ? NO_CUTOFF : random_between(&random, -3, 14);
        }
        memset(values, 0, sizeof values);
        relief_run_scalar(&s->r, 0, s->r.count, COUNT, sites, cutoffs, values[0]);
        relief_run_avx2(&s->r, 0, s->r.count, COUNT, sites, cutoffs, values[1]);
        assert_memory_equal(values[0], values[1], sizeof values[0]);
        if (s->r.lanes < 8)
            continue;
        memset(values[1], 0, sizeof values[1]);
        relief_run_avx512(&s->r, 0, s->r.count, COUNT, sites, cutoffs, values[1]);
        assert_memory_equal(values[0], values[1], sizeof values[0]);
    }
#endif
}

TEST(the_deviation_bounds_every_chord) {
    make_subjects(2);
    uint64_t random = 2;
    for (const subject *s = subjects; s < subjects + SUBJECTS; s++) {
        double closest = 0;
        for (int k = 0; k < 20000; k++) {
            double span = exp(random_between(&random, log(0.002), log(5e5))),
                   t = random_unit(&random);
            relief_value v[4];
            sample(s, random_site(s, &random), &random,
                   (const double[4][2]){{0, 0}, {span, 0}, {span / 2, 0}, {span * t, 0}}, v);
            double off = greater(fabs(v[2].height - mix(v[0].height, v[1].height, 0.5)),
                                 fabs(v[3].height - mix(v[0].height, v[1].height, t)));
            double bound = relief_deviation(&s->r, span, s->cutoff);
            CHECK(off <= bound, "%s strays %g m over %g m; the bound is %g", s->name, off, span,
                  bound);
            CHECK(v[0].height >= s->r.low && v[0].height <= s->r.high, "%s reaches %g m", s->name,
                  v[0].height);
            closest = greater(closest, off / bound);
        }
        print_message("%s comes to %.2f of its bound\n", s->name, closest);
    }
}

static int ascending(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

/* The error that 99% of a mesh stays within, over the estimate of it. */
static double mesh_error_ratio(const subject *s, double spacing, uint64_t *random) {
    enum { COUNT = 4000 };
    static double ratios[COUNT];
    for (int k = 0; k < COUNT; k++) {
        vector site = random_site(s, random);
        double b = random_unit(random), c = random_unit(random);
        if (b + c > 1)
            b = 1 - b, c = 1 - c;
        relief_value v[4], shape = {0};
        sample(s, site, random,
               (const double[4][2]){{0, 0},
                                    {spacing, 0},
                                    {spacing / 2, spacing * 0.866},
                                    {spacing * (b + c / 2), spacing * c * 0.866}},
               v);
        /* As a survey does, it takes the ruggedness from the octaves longer than half a chunk. */
        if (s->r.shaped)
            relief_run(&s->r, 0, MAX(s->r.shaped, relief_octaves_above(&s->r, spacing * 8)), 1,
                       &site, NULL, &shape);
        ratios[k] =
            fabs(v[3].height - (v[0].height * (1 - b - c) + v[1].height * b + v[2].height * c)) /
            relief_mesh_error(&s->r, spacing, shape.rugged, s->cutoff);
    }
    sort(ratios, COUNT, sizeof *ratios, ascending);
    return ratios[COUNT * 99 / 100];
}

TEST(the_mesh_error_is_neither_too_small_nor_twice_too_large) {
    make_subjects(3);
    uint64_t random = 3;
    bool fits = true;
    for (const subject *s = subjects; s < subjects + SUBJECTS; s++) {
        print_message("%-12s", s->name);
        for (int k = 0; k < (body_is_flat(&s->r.body) ? 10 : 13); k++) {
            double ratio = mesh_error_ratio(s, 0.02 * pow(3, k), &random);
            print_message(" %.2f", ratio);
            fits &= ratio >= 0.45 && ratio <= 1;
        }
        print_message("\n");
    }
    assert_true(fits);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_evaluators_give_the_same_bits),
        cmocka_unit_test(the_deviation_bounds_every_chord),
        cmocka_unit_test(the_mesh_error_is_neither_too_small_nor_twice_too_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
