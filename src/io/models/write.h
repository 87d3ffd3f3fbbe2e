/* Writing the ground and its buildings as GLB or OBJ. */
#ifndef IO_MODELS_WRITE_H
#define IO_MODELS_WRITE_H

#include <terrella/terrella.h>

/* Metres. Added to a bound that is printed to four decimals, so that it is rounded up. */
#define ROUND_UP_AT_4_DECIMALS 5e-5

/* In a collider's frame: X east, Y north and Z up. */
typedef struct mesh_part {
    const char *name;
    const float (*positions)[3], (*normals)[3];
    const uint8_t (*colours)[3]; /* sRGB */
    size_t vertex_count;
    const uint32_t *indices;
    size_t index_count;
} mesh_part;

typedef struct mesh_file {
    const double *at;           /* the place that it is around */
    const trl_collider *ground; /* for its origin and its error */
    const char *credit;         /* or NULL */
    mesh_part parts[2];
    size_t part_count;
} mesh_file;

/* GLB if the name ends in .glb, else OBJ; whole or not at all. The calling thread must have the C
 * locale. */
trl_status write_mesh_file(const char *name, const mesh_file *mesh, trl_error *error);

#endif
