/* Bounds on generator 2's ground in an area, from a small lattice of samples and from what its
 * layers can do between them. */
#ifndef SURFACE_LAYERED_BOUNDS_H
#define SURFACE_LAYERED_BOUNDS_H

#include "layers/bounds.h"
#include "surface/layered.h"

#define PROBE_STEPS 4
#define PROBE_ROW (PROBE_STEPS + 1)
#define SQUARE_PROBES (PROBE_ROW * PROBE_ROW)
#define TRIANGLE_PROBES (PROBE_ROW * (PROBE_ROW + 1) / 2)

/* Its points run row by row. A triangle's rows get shorter. */
typedef struct probe_lattice {
    disc area; /* that holds them all */
    bool is_triangle;
    size_t count; /* 0 if there are no samples */
    vector sites[SQUARE_PROBES];
    layer_inputs inputs[SQUARE_PROBES];
} probe_lattice;

/* How an input behaves at any scale, in one area. */
typedef struct area_inputs {
    spread of[SAMPLED_INPUTS];
    spread drained;
    spread cutoff;
    double diameter; /* of the lattice's cells */
} area_inputs;

void area_inputs_find(const surface *ground, const probe_lattice *lattice,
                      const source_range *range, area_inputs *found);

/* Ready for a program, with cells of that diameter. */
void spreads_start_in(spreads *all, disc area, const area_inputs *inputs, double diameter,
                      bool are_likely);

#define PROBE_BLOCKS ((SQUARE_PROBES + BLOCK_SITES - 1) / BLOCK_SITES)

/* Gives how many blocks it has started. */
size_t blocks_start_in(site_block blocks[PROBE_BLOCKS], const trl_body *body,
                       const probe_lattice *lattice, const area_inputs *inputs);

/* The finished ground, of which rules know only the ranges. */
typedef struct finished_ranges {
    double height[2], moisture[2], crest[2];
} finished_ranges;

/* Widens the last two to hold a ground program's outputs. They start as NO_FINISHED_RANGES. */
void finished_include(finished_ranges *ranges, const spreads *all);
#define NO_FINISHED_RANGES                                                                         \
    ((finished_ranges){{INFINITY, -INFINITY}, {INFINITY, -INFINITY}, {INFINITY, -INFINITY}})

void give_finished(const finished_ranges *ranges, spreads *all, site_block *blocks, size_t count);

/* Of all that is added to the sources in a disc, over cells of that diameter. `sites` are
 * SQUARE_PROBES whose own cells those are; or NULL. */
spread layered_bound(sampler *s, disc area, const source_range *range, const vector *sites,
                     double diameter);

/* The most that a scatter rule gives in a disc where no edit moves the ground. */
double rule_most(sampler *s, const layer_program *rule, disc area);

/* Sets the low and the high of the surface's two reliefs. */
trl_status layered_find_ranges(surface *ground, trl_error *error);

#endif
