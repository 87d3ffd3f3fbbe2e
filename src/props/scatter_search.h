/* Finding the scatter cells that lie in some discs of ground. */
#ifndef PROPS_SCATTER_SEARCH_H
#define PROPS_SCATTER_SEARCH_H

#include "props/layer.h"

/* `touched` has a bit for each of the discs that the cell touches. False stops the search. */
typedef bool cell_visitor(void *user, const trl_chunk *cell, disc extent, uint64_t touched);

/* Visits each cell once, in the order of their numbers. There are at most 64 discs, and one with a
 * negative radius touches nothing. False if it was stopped. */
bool scatter_cells(const prop_set *props, const layer *l, const disc *areas, size_t count,
                   cell_visitor *visit, void *user);

#endif
