/* Centres are joined by the cubic that joins heights, so an even slope stays even. Its tangents are
 * limited to keep it rising: Fritsch and Carlson, "Monotone piecewise cubic interpolation", 1980.
 */
#include "io/rasters/uneven.h"

#include "base/maths.h"

#define MAX_TANGENT_PER_GAP 3
#define BISECTIONS 40

static double gap_after(const uneven_axis *axis, uint32_t index) {
    return axis->centres[index + 1] - axis->centres[index];
}

static double tangent_at(const uneven_axis *axis, uint32_t index) {
    double before = gap_after(axis, index ? index - 1 : 0);
    double after = gap_after(axis, MIN(index, axis->count - 2));
    return lesser((before + after) / 2, MAX_TANGENT_PER_GAP * lesser(before, after));
}

/* From one centre to the next, as `t` goes from 0 to 1. */
typedef struct span {
    double start, linear, quadratic, cubic;
} span;

static span span_after(const uneven_axis *axis, uint32_t index) {
    double gap = gap_after(axis, index);
    double first = tangent_at(axis, index);
    double second = tangent_at(axis, index + 1);
    return (span){axis->centres[index], first, 3 * gap - 2 * first - second,
                  first + second - 2 * gap};
}

static double span_at(const span *s, double t) {
    return s->start + t * (s->linear + t * (s->quadratic + t * s->cubic));
}

double even_from_cell(const uneven_axis *axis, double cell) {
    if (!axis->centres)
        return cell;
    uint32_t last = axis->count - 1;
    double index = cell - 0.5;
    if (!(index > 0))
        return axis->centres[0] + index * gap_after(axis, 0);
    if (index >= last)
        return axis->centres[last] + (index - last) * gap_after(axis, last - 1);
    span s = span_after(axis, (uint32_t)index);
    return span_at(&s, index - floor(index));
}

double cell_from_even(const uneven_axis *axis, double even) {
    if (!axis->centres)
        return even;
    uint32_t last = axis->count - 1;
    if (!(even > axis->centres[0]))
        return 0.5 + (even - axis->centres[0]) / gap_after(axis, 0);
    if (even >= axis->centres[last])
        return 0.5 + last + (even - axis->centres[last]) / gap_after(axis, last - 1);

    uint32_t below = 0;
    uint32_t above = last;
    while (above - below > 1) {
        uint32_t middle = below + (above - below) / 2;
        if (axis->centres[middle] <= even)
            below = middle;
        else
            above = middle;
    }
    span s = span_after(axis, below);
    double t = 0;
    double step = 1;
    for (int k = 0; k < BISECTIONS; k++) {
        step /= 2;
        if (span_at(&s, t + step) <= even)
            t += step;
    }
    return 0.5 + below + t;
}
