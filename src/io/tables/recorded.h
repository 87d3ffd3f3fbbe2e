/* Motion along a GPX or KML track: of what made it, or of a camera that chases that. */
#ifndef IO_TABLES_RECORDED_H
#define IO_TABLES_RECORDED_H

#include "io/tables/motion.h"

/* Opens a motion that has all its rows. They have a place, a time, and `alt` if the track is in the
 * air, or else `above`. It is to be freed even if this fails. */
trl_status recorded_read(motion *m, const trl_host *host, const trl_world *world, const char *file,
                         double fps, trl_error *error);

/* chase.c: replaces those rows by a camera's. */
trl_status recorded_chase(motion *m, const trl_world *world, const trl_path_desc *desc,
                          trl_error *error);

#endif
