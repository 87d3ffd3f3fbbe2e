/* Telling a slip of the fingers from another word. */
#ifndef IO_COMMON_SPELLING_H
#define IO_COMMON_SPELLING_H

#include <stddef.h>

/* How many letters must be added, dropped, replaced or swapped with a neighbour to turn `typed`,
 * in any case, into `known`, which is in lower case. Only the first 40 of each are compared. */
size_t edit_distance(const char *typed, const char *known);

#endif
