/* A program is the steps that some outputs need, on few registers. This runs it in double. */
#ifndef LAYERS_PROGRAM_H
#define LAYERS_PROGRAM_H

#include "base/host.h"
#include "base/maths.h"
#include "layers/step.h"

#include <terrella/space.h>

#define MOST_PROGRAM_STEPS 512
#define NO_REGISTER UINT32_MAX

typedef ARRAY(layer_step) step_array;

/* Among a program's inputs. */
#define WANTS_BASE_SLOPE (1u << INPUT_COUNT)

typedef struct layer_program {
    trl_body body;
    uint32_t lanes;  /* the sites that it may run at once: 1, 4 with AVX2, or 8 with AVX-512 */
    uint32_t inputs; /* a bit for each INPUT_* that it reads */
    uint32_t count;
    layer_step steps[];
} layer_program;

/* Some sites as a program runs on them. */
#define BLOCK_SITES 32
typedef struct block_field {
    _Alignas(64) double parts[4][BLOCK_SITES]; /* the value, and then its gradient */
} block_field;

typedef struct site_block {
    block_field sites, ups;          /* the sites' values are their cutoffs */
    block_field inputs[INPUT_COUNT]; /* only the base has a gradient */
    block_field registers[REGISTERS];
    _Alignas(64) double outputs[OUTPUT_COUNT_OF_LAYERS][BLOCK_SITES];
    size_t count;
} site_block;

#define NO_LAYER_CUTOFF 100.0

/* The places that its lanes read. Those past its sites repeat the last, and so must its inputs. */
static inline size_t block_places(const site_block *block) {
    const size_t widest_lanes = 8;
    return divide_up(block->count, widest_lanes) * widest_lanes;
}

/* Takes up to BLOCK_SITES. */
void block_start(site_block *block, const trl_body *body, size_t count, const vector *sites);

static inline void block_set(block_field *f, size_t k, double value, vector gradient) {
    f->parts[0][k] = value;
    f->parts[1][k] = gradient.x;
    f->parts[2][k] = gradient.y;
    f->parts[3][k] = gradient.z;
}

/* Runs some steps, in as many lanes as it may. The forms give the same bits. */
void steps_run(uint32_t lanes, const layer_step *steps, size_t count, site_block *block);
typedef void step_runner(const layer_step *steps, size_t count, site_block *block);
step_runner steps_run_scalar, steps_run_avx2, steps_run_avx512;

static inline void program_run(const layer_program *p, site_block *block) {
    steps_run(p->lanes, p->steps, p->count, block);
}

static inline bool reads_lattice(const layer_step *s) {
    return s->op < LATTICE_OPS;
}

#endif
