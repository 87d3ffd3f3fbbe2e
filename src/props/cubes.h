/* The cells of a layer of listed instances or of movers: cubes of one size, found by position. */
#ifndef PROPS_CUBES_H
#define PROPS_CUBES_H

#include "props/layer.h"

/* An empty cell that is no cube's yet. NULL when out of memory, as from the next. */
listed_cell *cell_set_add(prop_set *props, const layer *l, cell_set *set, vector centre,
                          double half);

/* The cube of that side around a position, which is made if there is none. */
listed_cell *cube_at(prop_set *props, const layer *l, cell_set *set, double side, vector position);

static inline bool cube_holds(const listed_cell *cube, vector position) {
    vector low = subtract(cube->batch.origin, (vector){cube->half, cube->half, cube->half});
    double side = 2 * cube->half;
    return (position.x >= low.x) & (position.x < low.x + side) & (position.y >= low.y) &
           (position.y < low.y + side) & (position.z >= low.z) & (position.z < low.z + side);
}

/* Frees a cell's instances, and takes it from its parent or from the map of cubes. It stays in the
 * list of cells. */
void cell_unlink(const trl_host *host, cell_set *set, listed_cell *cell);

void cell_set_free(const trl_host *host, cell_set *set);

#endif
