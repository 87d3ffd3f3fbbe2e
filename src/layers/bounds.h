/* Bounds on what a program does between its samples. Each register has a `spread`, which each step
 * works out from those that it reads, in the manner of interval arithmetic. Ranges are then
 * narrowed to those of the samples, so a layer that is masked out in an area costs nothing there.
 */
#ifndef LAYERS_BOUNDS_H
#define LAYERS_BOUNDS_H

#include "layers/program.h"

/* How a value behaves over cells of some diameter, in an area. */
typedef struct spread {
    double low, high;
    double change; /* between two places in a cell */
    double stray;  /* from the plane through a cell's corners */
    /* At any scale, it strays from a chord of length L by at most crease L + bend L^2 / 8. */
    double steep, bend, crease;
    double turn;    /* how fast the gradient in its register changes, a metre */
    bool is_vector; /* a warp's, whose samples say nothing of its range */
} spread;

/* Fills in the change and the stray, from how it behaves at any scale. */
spread spread_of_input(spread known, double diameter);

typedef struct spreads {
    vector centre; /* of the area */
    double radius, diameter; /* the area's, and a cell's */
    /* Otherwise they are safe. These are about what 99% of cells stay within. */
    bool are_likely;
    spread cutoff; /* of which only the range and the steepness count */
    spread added; /* by the last step */
    spread inputs[INPUT_COUNT];
    spread registers[REGISTERS];
    spread outputs[OUTPUT_COUNT_OF_LAYERS];
} spreads;

/* The inputs are the caller's to fill in. */
void spreads_start(spreads *all, vector centre, double radius, double diameter, bool are_likely);

/* Takes them through a step. Gives about how many of its features lie across a cell: 0 if it is
 * straight there, and infinity if it has a corner. */
double spreads_step(spreads *all, const layer_step *s, const trl_body *body);

/* Whether a step adds nothing that is used, anywhere in the area. */
bool step_is_idle(const spreads *all, const layer_step *s);

/* Runs a step on the blocks, before spreads_step. One that their samples cannot follow adds 0. */
void step_probe(const layer_program *p, const spreads *all, const layer_step *s, site_block *blocks,
                size_t count);

/* Narrows a register to what its samples allow. Cells of the spreads' diameter join them. */
void spreads_narrow(spreads *all, uint32_t number, const site_block *blocks, size_t count);

/* Gives `finer`, which has smaller cells in the same area, the range that `all` has found. */
void spreads_share_range(const spreads *all, uint32_t number, spreads *finer);

/* Runs a program on the blocks, and takes the spreads through it. `finer` may be NULL. With no
 * blocks, the result holds everywhere. */
void program_bound(const layer_program *p, site_block *blocks, size_t count, spreads *all,
                   spreads *finer);

#endif
