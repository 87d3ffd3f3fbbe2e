/* Angles, latitudes and longitudes as people and programs write them. */
#ifndef IO_COMMON_ANGLE_H
#define IO_COMMON_ANGLE_H

#include "io/common/number.h"

#include <stddef.h>

typedef struct angle {
    number degrees;    /* south and west are negative */
    char hemisphere;   /* N, S, E or W; or 0 */
    bool first_marked; /* the degrees have a mark after them */
    bool is_packed;
    size_t part_count; /* 1 for degrees alone, and up to 3 with seconds */
} angle;

/* Takes a number of degrees; or degrees, minutes and perhaps seconds, with their marks, colons or
 * spaces. A hemisphere before or after may stand in place of a sign. With one, the parts may also
 * have dashes between them, or be packed as DDMM.m and DDMMSS.s, with a third D for a longitude.
 * False for anything else. */
bool angle_parse(const char *text, angle *parsed);

/* N, S, E or W if all of the text is that letter or its word, in any case. Otherwise 0. */
char hemisphere_named(const char *text);

static inline bool is_north_or_south(char hemisphere) {
    return hemisphere == 'N' || hemisphere == 'S';
}

static inline bool is_east_or_west(char hemisphere) {
    return hemisphere == 'E' || hemisphere == 'W';
}

#endif
