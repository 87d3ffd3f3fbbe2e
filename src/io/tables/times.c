/* The time of a camera path's row: seconds, a date and time, or a count since 1970. */
#include "io/tables/table.h"

#include "io/common/text.h"

#include <math.h>
#include <string.h>

/* A count of seconds between these is since 1970: the years 1973 to 2286. */
#define MIN_UNIX_SECONDS 1e8
#define MAX_UNIX_SECONDS 1e10
#define MAX_PLAIN_SECONDS 1e11
#define MICROSECONDS_IN_SECOND 1e6
#define SECONDS_IN_DAY 86400.0

static const struct {
    const char *name;
    double in_second;
} unix_units[] = {
    {"seconds", 1}, {"milliseconds", 1e3}, {"microseconds", 1e6}, {"nanoseconds", 1e9}};

void times_read_name(trl_table *table) {
    plain_name name = plain_name_of(table_field(table, COLUMN_TIME));
    table->times.named_as_date = strstr(name.letters, "date") || starts_with(name.letters, "utc");
}

/* The first row's size shows the unit. False if it fits none, as 20260621120059 does not. */
static bool start_since_1970(trl_table *table, double count) {
    table_times *times = &table->times;
    for (size_t unit = 0; unit < COUNT_OF(unix_units); unit++) {
        double seconds = count / unix_units[unit].in_second;
        if (seconds < MIN_UNIX_SECONDS || seconds > MAX_UNIX_SECONDS)
            continue;
        times->form = TIME_SINCE_1970;
        times->first_count = count;
        times->counts_in_second = unix_units[unit].in_second;
        if (unit > 0)
            host_log(&table->host, TRL_LOG_NOTE,
                     "%s: its times are assumed to be %s since 1970; write them in seconds to "
                     "change that",
                     table->name, unix_units[unit].name);
        return true;
    }
    return false;
}

static bool start_count(trl_table *table, double count) {
    bool is_tentative = set_has(table->tentative, COLUMN_TIME);
    if (count > (is_tentative ? MIN_UNIX_SECONDS : MAX_PLAIN_SECONDS))
        return start_since_1970(table, count);
    /* It may be a spreadsheet's days, or NMEA's 120059.00. */
    if (table->times.named_as_date)
        return false;
    table->times.form = TIME_IN_SECONDS;
    if (is_tentative)
        host_log(&table->host, TRL_LOG_NOTE,
                 "%s: its times are assumed to be in seconds; name their column time to agree",
                 table->name);
    return true;
}

bool times_read(trl_table *table, number *seconds) {
    table_times *times = &table->times;
    const char *field = table_field(table, COLUMN_TIME);
    if (times->form != TIME_BY_CLOCK && number_parse(field, seconds)) {
        if (times->form == TIME_UNKNOWN && !start_count(table, seconds->value))
            return false;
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
    /* A time of day that falls by more than half a day has passed midnight. */
    if (!time.has_date)
        seconds->value +=
            SECONDS_IN_DAY * fmax(0, round((times->latest - seconds->value) / SECONDS_IN_DAY));
    times->latest = seconds->value;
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

double times_date(const trl_table *table) {
    const table_times *times = &table->times;
    if (times->form == TIME_SINCE_1970)
        return times->first_count / times->counts_in_second;
    if (times->form == TIME_BY_CLOCK && times->first.has_date)
        return (double)times->first.seconds + times->first.fraction;
    return NAN;
}
