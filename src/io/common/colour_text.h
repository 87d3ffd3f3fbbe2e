/* Colours as the web writes them. */
#ifndef IO_COMMON_COLOUR_TEXT_H
#define IO_COMMON_COLOUR_TEXT_H

#include "base/status.h"

/* "#rrggbb", or "#rrggbbaa" with an opacity. On failure the colour is left as it was. */
trl_status read_colour(const char *text, uint8_t colour[4], trl_error *error);

#endif
