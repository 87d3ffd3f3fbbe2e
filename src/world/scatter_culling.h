/* Which scatter cells a settled frame can do without. At a new place, filling cells is most of such
 * a frame's work, and most cells in range can neither show nor shade. */
#ifndef WORLD_SCATTER_CULLING_H
#define WORLD_SCATTER_CULLING_H

#include "world/world.h"

/* A cell_judge, whose user is the world. */
trl_status judge_cells(void *user, const cell_question *question, resident_cell *const *cells,
                       size_t count, trl_error *error);

#endif
