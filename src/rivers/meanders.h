/* Rivers are laid out along straight edges, and bent by moving the place at which they are looked
 * up. The move is a series of wavy shears, which never folds the ground over itself. */
#ifndef RIVERS_MEANDERS_H
#define RIVERS_MEANDERS_H

#include "base/maths.h"

#include <stddef.h>

#define SHEARS 15
#define BROAD_SHEARS 11 /* slopes are taken through only these, so that they stay smooth */
#define MEANDER_SITES 32
/* They stretch no distance by more than this, but for very rare places. */
#define MOST_STRETCH 5.0

typedef struct shear {
    vector turns; /* of its wave, for a metre */
    vector push;  /* the move is up, crossed with this, times the wave */
    double phase;
} shear;

typedef struct meanders {
    double per_radius; /* 0 on flat ground */
    uint32_t lanes;    /* as in a layer_program */
    shear shears[SHEARS];
} meanders;

void meanders_init(meanders *m, double radius, double spacing, uint32_t lanes, uint64_t random);

/* Some sites on their way. Each array holds x, y and z. */
typedef struct meander_batch {
    size_t count;
    double sites[3][MEANDER_SITES], ups[3][MEANDER_SITES], gradients[3][MEANDER_SITES];
    double rates[SHEARS][MEANDER_SITES]; /* of each wave */
} meander_batch;

/* Takes up to MEANDER_SITES, and moves them. Their gradients start as zeros. */
void meanders_move(const meanders *m, size_t count, const vector *sites, meander_batch *batch);

/* Takes the gradients at the moved sites to those at the sites themselves. */
void meanders_turn_back(const meanders *m, meander_batch *batch);

static inline vector meander_vector(double parts[3][MEANDER_SITES], size_t k) {
    return (vector){parts[0][k], parts[1][k], parts[2][k]};
}

/* The forms of those two, which give the same bits. */
typedef void meander_runner(const meanders *m, meander_batch *batch, bool turns_back);
meander_runner meanders_run_scalar, meanders_run_avx2, meanders_run_avx512;

#endif
