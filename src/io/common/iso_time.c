#include "io/common/iso_time.h"

#include "io/common/text.h"

#include <ctype.h>
#include <erfa.h>
#include <string.h>

#define SECONDS_IN_MINUTE 60
#define MINUTES_IN_HOUR 60
#define HOURS_IN_DAY 24
#define SECONDS_PER_DAY 86400
#define MODIFIED_JULIAN_DATE_OF_1970 40587
#define MAX_FRACTION_DIGITS 15 /* a double holds these exactly */

/* Each function here moves `*next` past what it takes. */

static bool take_one_of(const char **next, const char *characters) {
    if (!**next || !strchr(characters, **next))
        return false;
    ++*next;
    return true;
}

static bool take_digits(const char **next, size_t count, int *value) {
    if (strspn(*next, DIGITS) < count)
        return false;
    *value = 0;
    for (size_t k = 0; k < count; k++)
        *value = *value * 10 + ((*next)[k] - '0');
    *next += count;
    return true;
}

/* Two digits, or one where punctuation ends it, as spreadsheets write 9:05:00. */
static bool take_field(const char **next, int *value) {
    return take_digits(next, 2, value) || take_digits(next, 1, value);
}

static bool take_date(const char **next, iso_time *time) {
    int year;
    int month;
    int day;
    if (!take_digits(next, 4, &year))
        return false;
    if (take_one_of(next, "-/:")) {
        if (!take_field(next, &month) || !take_one_of(next, "-/:") || !take_field(next, &day))
            return false;
    } else if (!take_digits(next, 2, &month) || !take_digits(next, 2, &day)) {
        return false;
    }
    double start;
    double days;
    if (eraCal2jd(year, month, day, &start, &days) != 0)
        return false;
    time->seconds = ((int64_t)days - MODIFIED_JULIAN_DATE_OF_1970) * SECONDS_PER_DAY;
    return true;
}

static bool take_fraction(const char **next, double *fraction) {
    size_t count = strspn(*next, DIGITS);
    double numerator = 0;
    double denominator = 1;
    for (size_t k = 0; k < count && k < MAX_FRACTION_DIGITS; k++) {
        numerator = numerator * 10 + ((*next)[k] - '0');
        denominator *= 10;
    }
    *fraction = numerator / denominator;
    *next += count;
    return count > 0;
}

static bool take_clock(const char **next, iso_time *time) {
    int hour;
    int minute;
    int second = 0;
    if (!take_field(next, &hour))
        return false;
    bool has_colons = take_one_of(next, ":");
    if (!take_digits(next, 2, &minute))
        return false;
    bool has_seconds = has_colons ? take_one_of(next, ":") : isdigit((unsigned char)**next);
    if (has_seconds && !take_digits(next, 2, &second))
        return false;
    if (has_seconds && take_one_of(next, ".,") && !take_fraction(next, &time->fraction))
        return false;
    time->seconds += (hour * MINUTES_IN_HOUR + minute) * SECONDS_IN_MINUTE + second;
    if (time->has_date && hour == HOURS_IN_DAY && (minute || second))
        return false;
    /* Alone, 12:30 could be minutes and seconds. 24:00 ends a day, and 60 is a leap second. */
    return (time->has_date || has_seconds) && hour <= HOURS_IN_DAY && minute < MINUTES_IN_HOUR &&
           second <= SECONDS_IN_MINUTE;
}

static bool take_zone(const char **next, iso_time *time) {
    take_one_of(next, " ");
    time->has_zone = true;
    if (take_one_of(next, "Zz"))
        return true;
    if (starts_with(*next, "UTC") || starts_with(*next, "GMT")) {
        *next += strlen("UTC");
        if (!**next)
            return true;
    }
    int sign = **next == '-' ? -1 : 1;
    int hours;
    int minutes = 0;
    if (!take_one_of(next, "+-") || !take_field(next, &hours))
        return false;
    if ((take_one_of(next, ":") || **next) && !take_digits(next, 2, &minutes))
        return false;
    time->seconds -= (int64_t)sign * (hours * MINUTES_IN_HOUR + minutes) * SECONDS_IN_MINUTE;
    return hours < HOURS_IN_DAY && minutes < MINUTES_IN_HOUR;
}

bool iso_time_parse(const char *text, iso_time *parsed) {
    *parsed = (iso_time){0};
    const char *next = text;
    size_t digits = strspn(text, DIGITS);
    parsed->has_date = digits > 2 || text[digits] != ':';
    if (parsed->has_date) {
        if (!take_date(&next, parsed))
            return false;
        if (!take_one_of(&next, "Tt "))
            return !*next;
    }
    if (!take_clock(&next, parsed))
        return false;
    return !*next || (take_zone(&next, parsed) && !*next);
}
