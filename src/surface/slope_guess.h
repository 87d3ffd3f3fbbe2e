/* The slopes of invented ground in floats, several times as fast as surface_normals finds them.
 * They decide the cases that are far from a limit. */
#ifndef SURFACE_SLOPE_GUESS_H
#define SURFACE_SLOPE_GUESS_H

#include "surface/surface.h"

/* A guess at a slope's tangent is within this, and this share of itself. The largest error that was
 * found is under a tenth of that; see tests/surface/slope_guess_test.c. */
#define SLOPE_DOUBT 0.1

#define MOST_GUESSES 64
#define SLOPE_TERMS 6

/* The relief over a small disc. Its long octaves are folded into a quadratic of the metres east and
 * north, with the terms 1, x, y, x x, y y and x y. */
typedef struct slope_guesser {
    const relief *land;
    vector centre;
    basis axes;
    ground_scale scale;
    double datum; /* its heights are above this */
    uint32_t first_octave;
    float terms[SLOPE_TERMS][RELIEF_FIELDS];
    lattice_anchor anchors[RELIEF_MAX_OCTAVES];
} slope_guesser;

/* False unless the ground there is all invented, and the processor has wide lanes. */
bool slope_guesser_init(slope_guesser *g, sampler *s, disc area);

/* The tangents of the slopes that surface_normals would give with a step of 1 m, at up to
 * MOST_GUESSES sites in the disc. */
void guess_slopes(const slope_guesser *g, size_t count, const vector *sites,
                  const ground_point *points, double *tangents);

/* The rest is shared with the forms that work in lanes. */

typedef struct guessed_heights {
    float from_centre[3][MOST_GUESSES];                  /* of each site, along the world's axes */
    float to_east[MOST_GUESSES], to_north[MOST_GUESSES]; /* the heights a metre on */
} guessed_heights;

void guess_heights_avx2(const slope_guesser *g, size_t count, guessed_heights *h);
void guess_heights_avx512(const slope_guesser *g, size_t count, guessed_heights *h);

#endif
