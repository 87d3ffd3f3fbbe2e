#include "rivers/meanders.h"

#define LONGEST_WAVE 1.3 /* in the mesh's spacings, from one turn to the next */
#define WAVE_RATIO 1.58
#define WHOLE_NUMBERS 0x1.8p52 /* adding this rounds a double */

/* Of each wave's length. The long ones hide the mesh, and the short ones wind the streams. Those
 * between would only smear the hills. */
static const double strengths[SHEARS] = {0.12, 0.18, 0.22, 0.22, 0.2, 0.18, 0.16, 0.14, 0.12, 0.11, 0.1, 0.1, 0.11, 0.11, 0.1};

void meanders_init(meanders *m, double radius, double spacing, uint64_t random) {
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
        m->shears[k] =
            (shear){scaled(way, 1 / wave), scaled(way, strength * wave), random_between(&random, 100, 1000)};
        wave /= WAVE_RATIO;
    }
}

static vector_pair pair_at(const vector *all, size_t count, size_t pair) {
    vector a = all[2 * pair];
    vector b = all[MIN(2 * pair + 1, count - 1)];
    return (vector_pair){{a.x, b.x}, {a.y, b.y}, {a.z, b.z}};
}

static void store_pairs(const vector_pair *pairs, size_t count, vector *all) {
    for (size_t k = 0; k < count; k++)
        all[k] = (vector){pairs[k / 2].x[k % 2], pairs[k / 2].y[k % 2], pairs[k / 2].z[k % 2]};
}

static inline vector_pair push_at(const shear *s, const vector_pair *up) {
    return (vector_pair){up->y * s->push.z - up->z * s->push.y,
                         up->z * s->push.x - up->x * s->push.z,
                         up->x * s->push.y - up->y * s->push.x};
}

static inline site_pair nearest_whole(site_pair x) {
    return (x + WHOLE_NUMBERS) - WHOLE_NUMBERS;
}

/* From -1 to 1, as if at random, for a whole number. */
static inline site_pair scramble(site_pair number) {
    site_pair x = number * 0.7548776662466927;
    x -= nearest_whole(x);
    x = x * (x * 1731.3 + 417.7);
    return 2.0 * (x - nearest_whole(x));
}

void meanders_move(const meanders *m, size_t count, vector *sites, meander_trace *trace) {
    size_t pairs = (count + 1) / 2;
    vector_pair at[MEANDER_SITES / 2] = {0};
    for (size_t k = 0; k < pairs; k++) {
        at[k] = pair_at(sites, count, k);
        trace->ups[k] = (vector_pair){at[k].x * m->per_radius, at[k].y * m->per_radius,
                                      at[k].z * m->per_radius + (m->per_radius > 0 ? 0.0 : 1.0)};
    }
    for (int n = 0; n < SHEARS; n++) {
        const shear *s = &m->shears[n];
        for (size_t k = 0; k < pairs; k++) {
            site_pair t =
                at[k].x * s->turns.x + at[k].y * s->turns.y + at[k].z * s->turns.z + s->phase;
            site_pair turn = nearest_whole(t);
            site_pair from = scramble(turn);
            site_pair swing = scramble(turn + 1.0) - from;
            t += 0.5 - turn;
            site_pair wave = from + swing * t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
            trace->rates[n][k] = swing * 30.0 * (t - t * t) * (t - t * t);
            vector_pair push = push_at(s, &trace->ups[k]);
            at[k].x += push.x * wave;
            at[k].y += push.y * wave;
            at[k].z += push.z * wave;
        }
    }
    store_pairs(at, count, sites);
}

void meanders_turn_back(const meanders *m, const meander_trace *trace, size_t count,
                        vector *gradients) {
    size_t pairs = (count + 1) / 2;
    vector_pair g[MEANDER_SITES / 2] = {0};
    for (size_t k = 0; k < pairs; k++)
        g[k] = pair_at(gradients, count, k);
    for (int n = SHEARS; n--;) {
        const shear *s = &m->shears[n];
        for (size_t k = 0; k < pairs; k++) {
            vector_pair push = push_at(s, &trace->ups[k]);
            site_pair rise = (g[k].x * push.x + g[k].y * push.y + g[k].z * push.z) * trace->rates[n][k];
            g[k].x += rise * s->turns.x;
            g[k].y += rise * s->turns.y;
            g[k].z += rise * s->turns.z;
        }
    }
    store_pairs(g, count, gradients);
}
