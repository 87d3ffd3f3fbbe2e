/* Cutting one of generator 2's programs down to a chunk. layer_job.h says what comes of it. */
#ifndef TERRAIN_CHUNK_PROGRAM_H
#define TERRAIN_CHUNK_PROGRAM_H

#include "surface/layered_bounds.h"
#include "terrain/chunk_job.h"
#include "terrain/layer_job.h"

/* A step can leave two sums to be folded, and each may be written in two parts. */
#define MOST_JOB_STEPS (4 * MOST_PROGRAM_STEPS)

/* The numbers of the FOLD_POINTS among a triangle's probes. */
extern const uint8_t fold_probes[FOLD_POINTS];

/* A register's value is what the device holds, if anything, plus this quadratic. */
typedef struct split_value {
    double fold[FOLD_POINTS][4];
    bool is_on_device;
    bool is_smooth; /* the whole value is as good as a quadratic */
} split_value;

typedef struct chunk_program {
    /* The caller sets these. */
    probe_set *probes;
    spreads all;
    vector corner;
    double least_size;       /* finer lattices are left out */
    bool bounds_true_ground; /* otherwise the spreads hold only what is drawn, which drops more */
    uint32_t smooth_inputs;  /* a bit for each */

    double datum; /* the height that is output is above this */
    size_t count;
    job_step steps[MOST_JOB_STEPS];

    split_value values[REGISTERS];
} chunk_program;

/* It also runs the program on the probes, and takes the spreads through it. The planes of inputs
 * are left for the caller to fill in; each must be measured from its value at corner 0. */
void chunk_program_cut(const layer_program *p, chunk_program *c);

#endif
