/* From the classes of a land cover raster to trl_land. */
#ifndef IO_SOURCES_LEGEND_H
#define IO_SOURCES_LEGEND_H

#include "io/common/json_fields.h"

#include <terrella/terrella.h>

/* The legend that a file's name suggests, or NULL. */
const char *legend_in_name(const char *file);

/* `name` is that of a trl_land. */
trl_status read_land(const char *name, trl_land *land, trl_error *error);

/* `legend` is a name, or an object from classes to lands. The source must be released either way.
 */
trl_status legend_apply(const trl_host *host, json_t *legend, trl_source *source, trl_error *error);

#endif
