/* A program of generator 2, cut down to what one chunk needs, as C and GLSL both read it.
 *
 * Values that are smooth across the chunk have been found on the CPU, in double, at its
 * FOLD_POINTS. An OP_FOLDED step adds their quadratic; its six fields fill the step from `x` on.
 * Registers hold only how values differ from those at corner 0, so floats lose nothing.
 *
 * An OP_OUTPUT gives its register less its `origin`. An OP_INPUT that is sampled reads a plane of
 * floats. */
#ifndef TERRAIN_LAYER_JOB_H
#define TERRAIN_LAYER_JOB_H

#include "layers/step.h"

/* A job is a count, three spare words, and so many of these. */
#define LAYER_JOB_WORDS 4u
#define JOB_STEP_WORDS 36u
STRUCT(job_step) {
    layer_step step;
    /* For a lattice, where corner 0 lies in it. For an input, the word at which its plane starts in
     * the chunk's job, and then those of its gradient's three, or zeros. */
    uvec4 cell;
    vec4 fraction;
};

    /* In a job's sampled form, its rules have only their outputs left. The `cell.x` of each is the
     * word at which it has a byte for each sample. */

#endif
