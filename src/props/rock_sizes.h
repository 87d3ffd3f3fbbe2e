/* The sizes of rocks, by Golombek and Rapp (1997). Where rocks cover a share k of the ground, those
 * that are wider than D cover k exp(-q D), with q = 1.79 + 0.152 / k for each metre. */
#ifndef PROPS_ROCK_SIZES_H
#define PROPS_ROCK_SIZES_H

#define ROCK_SIZE_BINS 48

typedef struct rock_sizes {
    double diameters[ROCK_SIZE_BINS + 1];
    double smaller[ROCK_SIZE_BINS + 1]; /* how many in a square metre are, within the range */
} rock_sizes;

/* Gives how many a square metre has in that range of diameters. */
double rock_sizes_init(rock_sizes *sizes, double cover, const double diameters[2]);

/* `chance` is from 0 to 1. */
double rock_diameter(const rock_sizes *sizes, double chance);

#endif
