/* Thinning loose cards, such as leaves, which quadric simplification would simply erase. Some are
 * dropped and the rest enlarged until the whole covers what it did (Cook et al., "Stochastic
 * Simplification of Aggregate Detail", 2007). */
#ifndef PROPS_FOLIAGE_H
#define PROPS_FOLIAGE_H

#include "props/sketch.h"

typedef struct card {
    uint64_t rank;       /* those of the lowest stay longest */
    size_t first, count; /* in the foliage's indices */
    vector centre;
} card;

typedef struct foliage {
    ARRAY(card) cards;
    index_array indices;
    double card_radius; /* the mean */
    sketch picture;
    size_t coverage; /* with every card */
} foliage;

/* Moves the cards, if there are many, out of `solid`. All are false when out of memory. */
bool foliage_find(const mesh_data *mesh, const uint32_t *weld, const cutout *cut,
                  index_array *solid, foliage *leaves);

/* Appends enlarged copies of the first `keep` cards to the mesh's vertices and indices. */
bool foliage_thin(foliage *leaves, mesh_data *mesh, const cutout *cut, size_t keep, double *error);

void foliage_free(const trl_host *host, foliage *leaves);

#endif
