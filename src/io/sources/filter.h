/* A filter is a source that changes the cells of another. */
#ifndef IO_SOURCES_FILTER_H
#define IO_SOURCES_FILTER_H

#include "io/common/files.h"

#include <stdatomic.h>

/* It is the first member of each kind's own struct, which is the source's `user`. */
typedef struct filter {
    trl_host host;
    trl_source inner;
    atomic_uint holders;                /* sources that have yet to release it */
    void (*free_own)(struct filter *f); /* or NULL */
    char pyramid_file[PATH_SIZE];
} filter;

/* Puts a filter of `size` bytes around a source, which then stands for it. `key` tells what it does
 * from what any other does. The caller sets the source's `read`. NULL when out of memory, and the
 * source is then as it was. */
void *filter_wrap(const trl_host *host, trl_source *source, size_t size, uint64_t key);

/* The inner source's own functions. */
trl_status filter_read(void *user, const trl_window *window, void *cells, trl_error *error);
trl_status source_locate(const trl_body *body, const trl_source *source, const double at[2],
                         double cell[2], trl_error *error);

/* A source at a glance: one value for each square of `step` cells a side. */
typedef struct overview {
    uint32_t width, height, step;
    float *values; /* from the middle of each square, with the source's scale and offset */
} overview;

/* It is at most `side` values across. Free the values with the host. Its errors name the source. */
trl_status overview_read(const trl_host *host, const trl_source *source, uint32_t side,
                         overview *view, trl_error *error);

#endif
