/* Bounds on generator 2's ground in an area, from a small lattice of samples and from what its
 * layers can do between them. */
#ifndef SURFACE_LAYERED_BOUNDS_H
#define SURFACE_LAYERED_BOUNDS_H

#include "layers/bounds.h"
#include "surface/layered.h"

/* An area's probes, and what is known of the inputs there at any scale. */
typedef struct probed_area {
    disc area; /* it holds all the probes */
    probe_set probes;
    layer_inputs at[SQUARE_PROBES];
    spread inputs[SAMPLED_INPUTS];
    spread drained, cutoff;
} probed_area;

/* Given the area, and the probes' sites and inputs, it finds the rest. */
void probed_area_settle(const surface *ground, const source_range *range, probed_area *a);

/* Ready for a program, with cells of that diameter. */
void spreads_start_in(spreads *all, const probed_area *a, double diameter);

/* The finished ground, of which rules know only the ranges. */
typedef struct finished_ranges {
    double height[2], moisture[2], crest[2];
} finished_ranges;

/* Widens the last two to hold a ground program's outputs. They start as NO_FINISHED_RANGES. */
void finished_include(finished_ranges *ranges, const spreads *all);
#define NO_FINISHED_RANGES                                                                         \
    ((finished_ranges){{INFINITY, -INFINITY}, {INFINITY, -INFINITY}, {INFINITY, -INFINITY}})

void give_finished(const finished_ranges *ranges, spreads *all, probe_set *probes);

/* Of all that is added to the sources in a disc, over cells of that diameter. `sites` are
 * SQUARE_PROBES whose own cells those are; or NULL. */
spread layered_bound(sampler *s, disc area, const source_range *range, const vector *sites,
                     double diameter);

/* The most that a scatter rule gives in a disc where no edit moves the ground. */
double rule_most(sampler *s, const layer_program *rule, disc area);

/* Sets the low and the high of the surface's two reliefs. */
trl_status layered_find_ranges(surface *ground, trl_error *error);

#endif
