#include "rivers/meanders.h"

#define LONGEST_WAVE 1.3 /* in the mesh's spacings, from one turn to the next */
#define WAVE_RATIO 1.58
#define WIDEST_LANES 8

/* Of each wave's length. The long ones hide the mesh, and the short ones wind the streams. Those
 * between would only smear the hills. */
static const double strengths[SHEARS] = {0.14, 0.2, 0.24, 0.24, 0.2,  0.18, 0.17, 0.17,
                                         0.18, 0.2, 0.22, 0.25, 0.29, 0.27, 0.16};

void meanders_init(meanders *m, double radius, double spacing, uint32_t lanes, uint64_t random) {
    m->lanes = lanes;
    m->per_radius = radius > 0 ? 1 / radius : 0;
    double wave = LONGEST_WAVE * spacing;
    vector before[2] = {{1, 0, 0}, {0, 1, 0}};
    for (int k = 0; k < SHEARS; k++) {
        /* Well apart from the two before, so that any three bend every way. */
        vector way = normalised(
            add_scaled(normalised(cross(before[0], before[1])), random_direction(&random), 0.5));
        before[k % 2] = way;
        /* On a small globe a long move would leave the surface. */
        double strength = 4 * wave < radius || radius == 0 ? strengths[k] : 0;
        m->shears[k] = (shear){scaled(way, 1 / wave), scaled(way, strength * wave),
                               random_between(&random, 100, 1000)};
        wave /= WAVE_RATIO;
    }
}

static void run(const meanders *m, meander_batch *batch, bool turns_back) {
    meander_runner *runner = meanders_run_scalar;
#ifdef __x86_64__
    if (m->lanes >= 4)
        runner = m->lanes >= 8 && batch->count > 4 ? meanders_run_avx512 : meanders_run_avx2;
#endif
    runner(m, batch, turns_back);
}

void meanders_move(const meanders *m, size_t count, const vector *sites, meander_batch *batch) {
    batch->count = count;
    for (size_t k = 0; k < (size_t)divide_up(count, WIDEST_LANES) * WIDEST_LANES; k++) {
        double site[3];
        vector_store(sites[MIN(k, count - 1)], site);
        for (int axis = 0; axis < 3; axis++) {
            batch->sites[axis][k] = site[axis];
            batch->ups[axis][k] = m->per_radius > 0 ? site[axis] * m->per_radius : axis == 2;
            batch->gradients[axis][k] = 0;
        }
    }
    run(m, batch, false);
}

void meanders_turn_back(const meanders *m, meander_batch *batch) {
    run(m, batch, true);
}
