/* Bounds on what a program does between its probes. Each register has a `spread`. A step that is
 * smooth from probe to probe takes its own from their differences. Any other works it out from the
 * spreads that it reads, in the manner of interval arithmetic. Ranges are then narrowed to those of
 * the probes, so a layer that is masked out in an area costs nothing there. */
#ifndef LAYERS_BOUNDS_H
#define LAYERS_BOUNDS_H

#include "layers/probes.h"
#include "layers/spread.h"

typedef struct spreads {
    vector centre;           /* of the area */
    double radius, diameter; /* the area's, and a cell's */
    spread cutoff;           /* of which only the range and the steepness count */
    spread added;            /* by the last step */
    spread inputs[INPUT_COUNT];
    spread registers[REGISTERS];
    spread outputs[OUTPUT_COUNT_OF_LAYERS];
} spreads;

/* The inputs are the caller's to fill in. */
void spreads_start(spreads *all, vector centre, double radius, double diameter);

/* Whether a step adds nothing that is used, anywhere in the area. */
bool step_is_idle(const spreads *all, const layer_step *s);

/* Runs a step on the probes, and takes the spreads through it. `finer` has smaller cells in the
 * same area, or is NULL. Gives about how many of the step's features lie across a cell. */
double step_bound(const layer_program *p, const layer_step *s, probe_set *probes, spreads *all,
                  spreads *finer);

/* The same for all its steps. With no probes, the result holds everywhere. */
void program_bound(const layer_program *p, probe_set *probes, spreads *all, spreads *finer);

/* step_spreads.c: what a step adds, with no help from probes. */
typedef struct step_spread {
    spread added;
    double features;
    /* If the probes follow what it reads, it strays from them by at most this crease more than they
     * show. It is infinite if they cannot follow the step. */
    double hidden;
} step_spread;

step_spread spread_of_step(spreads *all, const layer_step *s, const trl_body *body);

#endif
