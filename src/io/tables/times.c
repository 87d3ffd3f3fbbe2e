/* The time of a camera path's row: seconds, a date and time, or a count since 1970. */
#include "io/tables/table.h"

#include <math.h>
#include <string.h>

/* A count of seconds that is this large is since 1970. */
#define MIN_UNIX_SECONDS 1e8
#define MAX_UNIX_SECONDS 1e11
#define MICROSECONDS_IN_SECOND 1e6

static const struct {
    const char *name;
    double in_second;
} unix_units[] = {
    {"seconds", 1}, {"milliseconds", 1e3}, {"microseconds", 1e6}, {"nanoseconds", 1e9}};

/* The first row's size shows the unit. */
static void start_count(trl_table *table, double count) {
    table_times *times = &table->times;
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(unix_units) && count > MAX_UNIX_SECONDS * unix_units[unit].in_second)
        unit++;
    bool is_timestamp = set_has(table->tentative, COLUMN_TIME) && count >= MIN_UNIX_SECONDS;
    times->form = unit > 0 || is_timestamp ? TIME_SINCE_1970 : TIME_IN_SECONDS;
    times->first_count = count;
    times->counts_in_second = unix_units[unit].in_second;
    if (unit > 0)
        host_log(&table->host, TRL_LOG_NOTE,
                 "%s: its times are assumed to be %s since 1970; write them in seconds to change "
                 "that",
                 table->name, unix_units[unit].name);
}

bool times_read(trl_table *table, number *seconds) {
    table_times *times = &table->times;
    const char *field = table_field(table, COLUMN_TIME);
    if (times->form != TIME_BY_CLOCK && number_parse(field, seconds)) {
        if (times->form == TIME_UNKNOWN)
            start_count(table, seconds->value);
        if (times->form == TIME_IN_SECONDS)
            return true;
        /* So large a double is no finer than this. */
        double elapsed = (seconds->value - times->first_count) / times->counts_in_second;
        seconds->value = round(elapsed * MICROSECONDS_IN_SECOND) / MICROSECONDS_IN_SECOND;
        return true;
    }

    iso_time time;
    if (!iso_time_parse(field, &time))
        return false;
    if (times->form == TIME_UNKNOWN) {
        times->form = TIME_BY_CLOCK;
        times->first = time;
    }
    const iso_time *first = &times->first;
    *seconds = (number){.value = (double)(time.seconds - first->seconds) +
                                 (time.fraction - first->fraction)};
    return times->form == TIME_BY_CLOCK && time.has_date == first->has_date &&
           time.has_zone == first->has_zone;
}

void times_join_fields(line_reader *lines, size_t first) {
    iso_time date;
    if (!iso_time_parse(lines_field(lines, first), &date) ||
        !strchr(lines_field(lines, first + 1), ':'))
        return;
    bool has_zone = name_is_one_of(lines_field(lines, first + 2), "z utc gmt");
    lines_join(lines, first, has_zone ? 3 : 2);
}
