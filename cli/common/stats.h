/* What --stats writes of a picture. */
#ifndef CLI_COMMON_STATS_H
#define CLI_COMMON_STATS_H

#include "common/outputs.h"

#include <jansson.h>

/* NULL if out of memory. */
json_t *stats_json(const trl_picture *picture, const picture_origin *origin);

#endif
