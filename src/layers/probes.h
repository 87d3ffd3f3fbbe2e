/* Probes: a small lattice of sites in an area, at which a program is run to bound it there. */
#ifndef LAYERS_PROBES_H
#define LAYERS_PROBES_H

#include "layers/program.h"

#define PROBE_STEPS 4
#define PROBE_ROW (PROBE_STEPS + 1)
#define SQUARE_PROBES (PROBE_ROW * PROBE_ROW)
#define TRIANGLE_PROBES (PROBE_ROW * (PROBE_ROW + 1) / 2)

_Static_assert(SQUARE_PROBES <= BLOCK_SITES, "they are run together");

/* Its sites run row by row. A triangle's rows get shorter. */
typedef struct probe_set {
    size_t count; /* SQUARE_PROBES, TRIANGLE_PROBES or 0 */
    vector sites[SQUARE_PROBES];
    double spacing, diameter; /* the shortest step between two, and the longest */
    size_t run_count;
    uint8_t runs[4 * SQUARE_PROBES][3]; /* three in a line */
    site_block block;
} probe_set;

/* Given the count and the sites, it finds the spacings and the runs. */
void probes_join(probe_set *p);

/* What a value does between probes that follow it, at the most. */
typedef struct probed_value {
    double low, high; /* at the probes themselves */
    double steep, crease;
} probed_value;

probed_value probes_measure(const probe_set *p, const double *values);

/* The same for a gradient: its length, and how fast it changes. */
typedef struct probed_gradient {
    double steep, turn;
} probed_gradient;

probed_gradient probes_measure_gradient(const probe_set *p, const block_field *f);

#endif
