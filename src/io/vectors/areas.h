/* Making a file's polygons into areas that a world takes, through GEOS: sound, not too wide, and
 * for buildings with triangles. */
#ifndef IO_VECTORS_AREAS_H
#define IO_VECTORS_AREAS_H

#include "io/vectors/batch.h"

typedef struct area_maker {
    const trl_host *host;
    bool is_flat;
    trl_status (*take)(void *user, outline *area, trl_error *error);
    void *user;

    void *geos; /* made at its first use */
    outline made;
} area_maker;

/* Gives `take` each area that the rings make, which may be none. `mended` is set if they were not
 * sound, and is otherwise left alone. */
trl_status areas_make(area_maker *maker, outline *rings, bool with_triangles, bool *mended,
                      trl_error *error);

void area_maker_free(area_maker *maker);

#endif
