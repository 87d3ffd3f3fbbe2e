/* Finding the sea in elevation that stores it as 0 or as voids, and giving it a bed. */
#ifndef IO_SOURCES_SEA_H
#define IO_SOURCES_SEA_H

#include "io/sources/filter.h"

typedef struct sea_search {
    bool voids_may_be_sea;  /* no other source lies under them */
    bool floods_low_ground; /* the user has asked for an ocean, so depths need not be proven */
} sea_search;

/* `view` is the source's. If it shows any sea, the source becomes a filter that sinks the level
 * part of that, and `dry` becomes a mask of the land, which must be released too. */
trl_status sea_find(const trl_host *host, const overview *view, sea_search how, trl_source *source,
                    trl_source *dry, bool *found, trl_error *error);

#endif
