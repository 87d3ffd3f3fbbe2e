/* A mover's path: where a model is, and how it is turned, at any time. */
#ifndef IO_TABLES_TRACK_H
#define IO_TABLES_TRACK_H

#include "io/tables/motion.h"

typedef struct track {
    motion keys;
    bool faces_its_way; /* the table has no heading */
    bool leans;         /* it is on the ground, and the table has no pitch or roll */
} track;

typedef struct track_desc {
    const trl_host *host; /* which must outlive the track, as the world must */
    const trl_world *world;
    const char *file;
    /* For a table with no times: metres a second, or with 0 its rows a second. */
    double speed, fps;
} track_desc;

/* It is to be freed even if this fails. */
trl_status track_read(track *t, const track_desc *desc, trl_error *error);
void track_free(track *t);

/* Before and after its times, it waits at that end; or with `loops` it goes round again. */
trl_status track_at(const track *t, const trl_world *world, double time, bool loops,
                    trl_transform *transform, trl_error *error);

#endif
