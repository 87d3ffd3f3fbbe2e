#include "layers/probes.h"

/* Between probes, a value strays and climbs by at most so many times their differences. */
#define STRAY_PER_DIFFERENCE 1.5
#define STEEP_PER_DIFFERENCE 1.5

/* -1 outside the lattice. */
static int probe_number(const probe_set *p, int i, int j) {
    int shorter = p->count == TRIANGLE_PROBES ? i : 0;
    if (i < 0 || j < 0 || i > PROBE_STEPS || j > PROBE_STEPS - shorter)
        return -1;
    return i * PROBE_ROW - shorter * (i - 1) / 2 + j;
}

void probes_join(probe_set *p) {
    static const int ways[4][2] = {{1, 0}, {0, 1}, {1, -1}, {1, 1}};
    double shortest = INFINITY;
    double longest = 0;
    p->run_count = 0;
    for (int way = 0; way < (p->count == TRIANGLE_PROBES ? 3 : 4); way++)
        for (int i = 0; i <= PROBE_STEPS; i++)
            for (int j = 0; probe_number(p, i, j) >= 0; j++) {
                int before = probe_number(p, i - ways[way][0], j - ways[way][1]);
                int after = probe_number(p, i + ways[way][0], j + ways[way][1]);
                if (before < 0 || after < 0)
                    continue;
                uint8_t *run = p->runs[p->run_count++];
                run[0] = (uint8_t)before;
                run[1] = (uint8_t)probe_number(p, i, j);
                run[2] = (uint8_t)after;
                vector across = subtract(p->sites[before], p->sites[after]);
                shortest = lesser(shortest, dot(across, across));
                longest = greater(longest, dot(across, across));
            }
    p->spacing = greater(sqrt(shortest) / 2, 1e-9);
    p->diameter = sqrt(longest) / 2;
}

probed_value probes_measure(const probe_set *p, const double *values) {
    probed_value v = {INFINITY, -INFINITY, 0, 0};
    for (size_t k = 0; k < p->count; k++) {
        v.low = lesser(v.low, values[k]);
        v.high = greater(v.high, values[k]);
    }
    double first = 0;
    double second = 0;
    for (size_t k = 0; k < p->run_count; k++) {
        double one = values[p->runs[k][1]] - values[p->runs[k][0]];
        double other = values[p->runs[k][2]] - values[p->runs[k][1]];
        first = greater(first, fabs(one + other));
        second = greater(second, fabs(other - one));
    }
    v.steep = STEEP_PER_DIFFERENCE * (first / 2 + second) / p->spacing;
    v.crease = STRAY_PER_DIFFERENCE * second / p->diameter;
    return v;
}

probed_gradient probes_measure_gradient(const probe_set *p, const block_field *f) {
    double steepest = 0;
    for (size_t k = 0; k < p->count; k++)
        steepest = greater(steepest, square(f->parts[1][k]) + square(f->parts[2][k]) +
                                         square(f->parts[3][k]));
    double turn = sqrt(square(probes_measure(p, f->parts[1]).steep) +
                       square(probes_measure(p, f->parts[2]).steep) +
                       square(probes_measure(p, f->parts[3]).steep));
    return (probed_gradient){sqrt(steepest) + turn * p->diameter / 2, turn};
}
