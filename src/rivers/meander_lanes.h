/* The body of a meander_runner. The includer defines LANES and RUNNER. */
#include "base/double_lanes.h"
#include "rivers/meanders.h"

#include "base/easing_rules.h"

/* From -1 to 1, as if at random, for a whole number. */
FUNCTION real scramble(real number) {
    real x = number * 0.7548776662466927;
    x -= whole(x);
    x = x * (x * 1731.3 + 417.7);
    return 2.0 * (x - whole(x)) - 1.0;
}

typedef struct real_vector {
    real x, y, z;
} real_vector;

FUNCTION real_vector load(double parts[3][MEANDER_SITES], size_t k) {
    return (real_vector){load_real(parts[0] + k), load_real(parts[1] + k), load_real(parts[2] + k)};
}

FUNCTION void store(double parts[3][MEANDER_SITES], size_t k, real_vector v) {
    store_real(parts[0] + k, v.x);
    store_real(parts[1] + k, v.y);
    store_real(parts[2] + k, v.z);
}

FUNCTION real_vector push_at(const shear *s, real_vector up) {
    return (real_vector){up.y * s->push.z - up.z * s->push.y, up.z * s->push.x - up.x * s->push.z,
                         up.x * s->push.y - up.y * s->push.x};
}

FUNCTION void move(const shear *s, meander_batch *b, double *rates, size_t k) {
    real_vector at = load(b->sites, k);
    real t = at.x * s->turns.x + at.y * s->turns.y + at.z * s->turns.z + s->phase;
    real from = scramble(whole(t));
    real swing = scramble(whole(t) + 1.0) - from;
    real wave = from + swing * quintic(t - whole(t));
    store_real(rates + k, swing * quintic_slope(t - whole(t)));
    real_vector push = push_at(s, load(b->ups, k));
    store(b->sites, k,
          (real_vector){at.x + push.x * wave, at.y + push.y * wave, at.z + push.z * wave});
}

FUNCTION void turn_back(const shear *s, meander_batch *b, const double *rates, size_t k) {
    real_vector g = load(b->gradients, k);
    real_vector push = push_at(s, load(b->ups, k));
    real rise = (g.x * push.x + g.y * push.y + g.z * push.z) * load_real(rates + k);
    store(b->gradients, k,
          (real_vector){g.x + rise * s->turns.x, g.y + rise * s->turns.y, g.z + rise * s->turns.z});
}

void RUNNER(const meanders *m, meander_batch *b, bool turns_back) {
    for (int n = 0; n < SHEARS && !turns_back; n++)
        for (size_t k = 0; k < b->count; k += LANES)
            move(&m->shears[n], b, b->rates[n], k);
    for (int n = BROAD_SHEARS; n-- && turns_back;)
        for (size_t k = 0; k < b->count; k += LANES)
            turn_back(&m->shears[n], b, b->rates[n], k);
}
