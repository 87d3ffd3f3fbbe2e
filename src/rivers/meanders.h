/* Rivers are laid out along straight edges, and bent by moving the place at which they are looked
 * up. The move is a series of wavy shears, which never folds the ground over itself. */
#ifndef RIVERS_MEANDERS_H
#define RIVERS_MEANDERS_H

#include "base/maths.h"

#include <stddef.h>

#define SHEARS 15
#define MEANDER_SITES 8
/* They stretch no distance by more than this, but for very rare places. */
#define MOST_STRETCH 4.0

typedef struct shear {
    vector turns; /* of its wave, for a metre */
    vector push;  /* the move is up, crossed with this, times the wave */
    double phase;
} shear;

typedef struct meanders {
    double per_radius; /* 0 on flat ground */
    shear shears[SHEARS];
} meanders;

void meanders_init(meanders *m, double radius, double spacing, uint64_t random);

typedef double site_pair __attribute__((vector_size(2 * sizeof(double))));
typedef struct vector_pair {
    site_pair x, y, z;
} vector_pair;

/* What a move did at each site, which its gradients need. */
typedef struct meander_trace {
    vector_pair ups[MEANDER_SITES / 2];
    site_pair rates[SHEARS][MEANDER_SITES / 2];
} meander_trace;

/* Moves up to MEANDER_SITES sites. */
void meanders_move(const meanders *m, size_t count, vector *sites, meander_trace *trace);

/* Takes gradients at the moved sites to those at the sites themselves. */
void meanders_turn_back(const meanders *m, const meander_trace *trace, size_t count,
                        vector *gradients);

#endif
