/* Dates and times, as ISO 8601 and its near kin write them. */
#ifndef IO_COMMON_ISO_TIME_H
#define IO_COMMON_ISO_TIME_H

#include <stdbool.h>
#include <stdint.h>

/* The fraction is kept apart, so that the difference of two is exact. */
typedef struct iso_time {
    int64_t seconds; /* since 1970, or with no date since midnight; in UTC if it has a zone */
    double fraction; /* of a second */
    bool has_date, has_zone;
} iso_time;

/* Takes 2026-06-21T12:00:05.25+02:00, with or without its seconds, fraction, zone or punctuation.
 * A space may stand for the T, and slashes or colons for the dashes. It also takes a date alone,
 * and a time alone that has its colons and its seconds. False for anything else. */
bool iso_time_parse(const char *text, iso_time *parsed);

#endif
