/* Raising heights that are above a geoid to heights above the ellipsoid. */
#ifndef IO_SOURCES_GEOID_H
#define IO_SOURCES_GEOID_H

#include "io/sources/filter.h"

/* Makes a source of the geoid's heights one that other sources can share. It must be released
 * either way, here and below. */
trl_status geoid_share(const trl_host *host, const trl_body *body, trl_source *geoid,
                       trl_error *error);

/* Makes `elevation` a filter that adds the shared geoid, interpolated as PROJ does. */
trl_status geoid_add_to(const trl_source *geoid, trl_source *elevation, trl_error *error);

/* Changes a bare name to that of a file in one of PROJ's folders, if there is one. */
trl_status geoid_find_installed(const char *name, char path[PATH_SIZE], trl_error *error);

#endif
