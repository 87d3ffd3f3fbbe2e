/* Dates as text. */
#ifndef BASE_DATE_TEXT_H
#define BASE_DATE_TEXT_H

#include <stdio.h>
#include <time.h>

#define DATE_TEXT_SIZE 32

/* Writes seconds since 1970 in ISO 8601, as --time takes it. */
static inline void date_to_text(double date, char text[DATE_TEXT_SIZE]) {
    time_t seconds = (time_t)date;
    struct tm parts;
    if (!gmtime_r(&seconds, &parts) ||
        !strftime(text, DATE_TEXT_SIZE, "%Y-%m-%dT%H:%M:%SZ", &parts))
        snprintf(text, DATE_TEXT_SIZE, "unknown");
}

#endif
