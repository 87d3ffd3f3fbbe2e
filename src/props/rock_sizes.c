#include "props/rock_sizes.h"

#include "base/portable.h"

#define STEEPEST_FALL 600 /* past which there are as good as none */

double rock_sizes_init(rock_sizes *sizes, double cover, const double diameters[2]) {
    double fall = 1.79 + 0.152 / cover;
    double ratio = portable_power(diameters[1] / diameters[0], 1.0 / ROCK_SIZE_BINS);
    sizes->diameters[0] = diameters[0];
    sizes->smaller[0] = 0;
    for (int k = 0; k < ROCK_SIZE_BINS; k++) {
        double from = sizes->diameters[k];
        double to = from * ratio;
        double area = cover * (portable_exp(-lesser(fall * from, STEEPEST_FALL)) -
                               portable_exp(-lesser(fall * to, STEEPEST_FALL)));
        sizes->diameters[k + 1] = to;
        sizes->smaller[k + 1] = sizes->smaller[k] + area / (PI / 4 * from * to);
    }
    return sizes->smaller[ROCK_SIZE_BINS];
}

double rock_diameter(const rock_sizes *sizes, double chance) {
    double wanted = chance * sizes->smaller[ROCK_SIZE_BINS];
    int k = 0;
    while (k + 1 < ROCK_SIZE_BINS && sizes->smaller[k + 1] <= wanted)
        k++;
    return mix(sizes->diameters[k], sizes->diameters[k + 1],
               (wanted - sizes->smaller[k]) / (sizes->smaller[k + 1] - sizes->smaller[k]));
}
