/* The levels of a source: read from it, averaged from a finer one, or built once and stored. */
#ifndef SURFACE_PYRAMID_H
#define SURFACE_PYRAMID_H

#include "base/cache_file.h"
#include "base/colour.h"
#include "base/jobs.h"
#include "base/system.h"

#include <terrella/source.h>

#define PYRAMID_MAX_LEVELS 30

/* Imagery keeps linear red, green and blue, times the cover, in the first three. */
typedef struct pyramid_cell {
    float mean, low, high;
    float cover; /* the share that is not void */
} pyramid_cell;

typedef struct pyramid {
    const trl_host *host;
    job_pool *jobs;
    const trl_source *source;
    const srgb_tables *colour; /* NULL for heights */
    bool has_classes;          /* a cell is then the commonest of those under it, and never void */
    uint32_t top;              /* the level with one cell */
    uint32_t first_stored;
    uint64_t offsets[PYRAMID_MAX_LEVELS + 2]; /* in cells, of each stored level and of the end */
    system_mutex lock;                        /* held while the stored levels are built */
    /* They are in one of these three. A kept file that proves damaged gives way to a made one, but
     * stays open for the threads that are reading it. */
    pyramid_cell *memory;
    cache_file kept; /* by an earlier run */
    cache_file made;
    bool built; /* in memory, or as `made` */
    bool kept_is_damaged;
} pyramid;

static inline uint32_t level_extent(uint32_t cells, uint32_t level) {
    return ((cells - 1) >> level) + 1;
}

void pyramid_init(pyramid *p, const trl_host *host, job_pool *jobs, const trl_source *source,
                  const srgb_tables *colour);
void pyramid_free(pyramid *p);

/* Whether there are stored levels, and they can be read without building them. Thread-safe. */
bool pyramid_is_stored(pyramid *p);

/* As a source's is_ready. The levels above those that it serves are always said to be. */
bool pyramid_is_ready(const pyramid *p, trl_window window);

/* Thread-safe. The first read of a stored level builds them all. */
trl_status pyramid_read(pyramid *p, trl_window window, pyramid_cell *cells, trl_error *error);

#endif
