/* The rows of a camera's path or a mover's track, as keys in time. */
#ifndef IO_TABLES_MOTION_H
#define IO_TABLES_MOTION_H

#include "base/host.h"

#include <terrella/io.h>

#define MAX_MOTION_FRAMES 1e8
#define DEFAULT_FPS 30

/* A time of a motion that has been retimed, and the recording's own time there. */
typedef struct clock_key {
    double time, recorded;
} clock_key;

typedef struct motion {
    const trl_host *host;
    const trl_body *body;
    double fps;
    trl_table *table; /* NULL once it has ended */
    ARRAY(trl_row) rows;
    bool is_timed;          /* if not, its rows have been given times that are 1 / fps apart */
    bool is_used;           /* set by the owner, after which the rows' times may not change */
    double date;            /* of time 0, in seconds since 1970; or NaN */
    ARRAY(clock_key) clock; /* in order; empty unless it has a date and has been retimed */
} motion;

/* Opens the table, and reads no row. The host and the body must outlive the motion, which is to be
 * freed even if this fails. An `fps` of 0 is the default. */
trl_status motion_open(motion *m, const trl_table_desc *desc, double fps, trl_error *error);

/* The same with no table, for a caller that makes the rows. */
trl_status motion_start(motion *m, const trl_host *host, const trl_body *body, double fps,
                        trl_error *error);
void motion_free(motion *m);

/* Both fail at the end of a table that has no rows. */
trl_status motion_read_row(motion *m, trl_error *error);
trl_status motion_read_all(motion *m, trl_error *error);

/* How many frames there are from the first row to `time`. */
double motion_frames_until(const motion *m, double time);

/* As trl_path_date. */
double motion_date_at(const motion *m, double time);

#endif
