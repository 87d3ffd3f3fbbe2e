/* Writing a mesh of the ground as GLB or OBJ. */
#ifndef IO_MODELS_WRITE_H
#define IO_MODELS_WRITE_H

#include <terrella/terrella.h>

/* Metres. Added to a bound that is printed to four decimals, so that it is rounded up. */
#define ROUND_UP_AT_4_DECIMALS 5e-5

/* GLB if the name ends in .glb, else OBJ; whole or not at all. `at` is the place that the mesh is
 * around. The calling thread must have the C locale. */
trl_status write_ground_mesh(const char *name, const trl_collider *mesh, const double at[2],
                             trl_error *error);

#endif
