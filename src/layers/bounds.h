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

/* A sampled input's, from how it behaves at any scale, and a part of that size which samples miss.
 */
spread spread_of_input(spread known, double unseen, double diameter);

typedef struct spreads {
    double diameter;
    /* Otherwise they are safe. These are about what 99% of cells stay within. */
    bool are_likely;
    double least_cutoff, most_cutoff;
    spread inputs[INPUT_COUNT];
    spread registers[REGISTERS];
    spread outputs[OUTPUT_COUNT_OF_LAYERS];
} spreads;

/* The inputs are the caller's to fill in. */
void spreads_start(spreads *all, double diameter, bool are_likely);

/* Takes them through a step. Gives about how many of its features lie across a cell: 0 if it is
 * straight there, and infinity if it has a corner. */
double spreads_step(spreads *all, const layer_step *s, const trl_body *body);

/* Whether a step adds nothing that is used, anywhere in the area. */
bool step_is_idle(const spreads *all, const layer_step *s);

/* Narrows a register to what its samples allow. Cells of the spreads' diameter join them. */
void spreads_narrow(spreads *all, uint32_t number, const site_block *blocks, size_t count);

/* Gives `finer`, which has smaller cells in the same area, the range that `all` has found. */
void spreads_share_range(const spreads *all, uint32_t number, spreads *finer);

/* Runs a program on the blocks, and takes the spreads through it. `finer` may be NULL. With no
 * blocks, the result holds everywhere. */
void program_bound(const layer_program *p, site_block *blocks, size_t count, spreads *all,
                   spreads *finer);

#endif
