/* Reading the numbers of a table's row. */
#include "io/tables/table.h"

#include "io/common/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define MAX_LATITUDE 90    /* degrees */
#define MAX_LONGITUDE 720  /* degrees */
#define MAX_FLAT_PLACE 1e8 /* metres */
#define MAX_OTHER_VALUE 1e11

_Static_assert(offsetof(trl_row, sun) - offsetof(trl_row, at) == COLUMN_SUN_X * sizeof(double),
               "a row's numbers lie in the order of the columns");

static bool is_latitude(const trl_table *table, column c) {
    return c == COLUMN_LAT && !table->flat;
}

static bool is_longitude(const trl_table *table, column c) {
    return c == COLUMN_LON && !table->flat;
}

static bool is_angle(const trl_table *table, column c) {
    return is_latitude(table, c) || is_longitude(table, c) ||
           set_has(AIM_COLUMNS | SET_OF(ROLL), c);
}

static bool hemisphere_suits(const trl_table *table, column c, char hemisphere) {
    if (hemisphere == 'N' || hemisphere == 'S')
        return is_latitude(table, c);
    if (hemisphere == 'E' || hemisphere == 'W')
        return is_longitude(table, c);
    return true;
}

/* 1,234 could be one and a bit, or over a thousand. Its mark is taken for a decimal one, unless the
 * table uses the other, whether in an earlier row or in a later one. */
static trl_status check_decimal_mark(trl_table *table, column c, const number *parsed,
                                     trl_error *error) {
    if (!parsed->mark)
        return TRL_OK;
    size_t line = table->lines.line;
    /* No angle has thousands. */
    bool doubtful = parsed->ambiguous && !is_angle(table, c);
    bool unlikely_mark = table->decimal_mark ? parsed->mark != table->decimal_mark
                                             : parsed->mark == ',' && table->delimiter == ',';
    if (doubtful && unlikely_mark)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "line %zu: %s is \"%s\", which could be %g or %g; write it with no separator "
                    "of thousands, and with the table's decimal mark",
                    line, table_column_name(table, c), table_field(table, c), parsed->value,
                    parsed->value * 1000);
    if (table->decimal_mark)
        return TRL_OK;

    if (table->guessed_mark && parsed->mark != table->guessed_mark)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "line %zu: its '%c' was taken for a decimal mark, but line %zu has \"%.60s\"; "
                    "write numbers with no separator of thousands",
                    table->guessed_line, table->guessed_mark, line, table_field(table, c));
    if (!doubtful) {
        table->decimal_mark = parsed->mark;
    } else if (!table->guessed_mark) {
        table->guessed_mark = parsed->mark;
        table->guessed_line = line;
    }
    return TRL_OK;
}

static trl_status check_range(const trl_table *table, column c, double value, trl_error *error) {
    size_t line = table->lines.line;
    if (is_latitude(table, c) && fabs(value) > MAX_LATITUDE)
        return FAIL(error, TRL_ERROR_FORMAT, "line %zu: lat is %s, which is not between -90 and 90",
                    line, table_field(table, c));
    double limit = MAX_OTHER_VALUE;
    if (is_longitude(table, c))
        limit = MAX_LONGITUDE;
    else if (set_has(PLACE_COLUMNS, c))
        limit = MAX_FLAT_PLACE;
    if (fabs(value) > limit)
        return FAIL(error, TRL_ERROR_FORMAT, "line %zu: %s is %.60s, which is far too large", line,
                    table_column_name(table, c), table_field(table, c));
    return TRL_OK;
}

/* Leaves `value` as it is if the field is empty and may be. */
static trl_status read_number(trl_table *table, column c, double *value, trl_error *error) {
    const char *field = table_field(table, c);
    if (!*field && set_has(table->required, c))
        return FAIL(error, TRL_ERROR_FORMAT, "line %zu: %s is empty", table->lines.line,
                    table_column_name(table, c));
    if (!*field)
        return TRL_OK;
    number parsed;
    if (!number_parse(field, &parsed) || !hemisphere_suits(table, c, parsed.hemisphere))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "line %zu: %s is \"%.60s\", which is not a plain number", table->lines.line,
                    table_column_name(table, c), field);
    TRY(check_decimal_mark(table, c, &parsed, error));
    TRY(check_range(table, c, parsed.value, error));
    *value = parsed.value;
    return TRL_OK;
}

/* A place may really have such a name, so the row is kept. */
static void warn_of_total(const trl_table *table) {
    static const char *const labels[] = {"total", "totals", "grand total", "sum", "average"};
    const char *first = lines_field(&table->lines, 0);
    if (!isalpha((unsigned char)*first))
        return;
    for (size_t k = 0; k < COUNT_OF(labels); k++)
        if (strcasecmp(first, labels[k]) == 0)
            host_log(&table->host, TRL_LOG_WARNING,
                     "%s: line %zu is labelled \"%s\", but is read as a place; delete it if it "
                     "sums up the others",
                     table->name, table->lines.line, first);
}

trl_status table_read_row(trl_table *table, trl_error *error) {
    const line_reader *lines = &table->lines;
    if (lines->fields.count > table->width && table->delimiter == ',')
        return FAIL(error, TRL_ERROR_FORMAT,
                    "line %zu has %zu fields where %zu are expected; if its commas are decimal "
                    "marks, use semicolons between fields",
                    lines->line, lines->fields.count, table->width);
    double values[COLUMN_COUNT];
    for (column c = 0; c < COLUMN_COUNT; c++) {
        values[c] = NAN;
        if (set_has(table->present, c))
            TRY(read_number(table, c, &values[c], error));
    }
    warn_of_total(table);
    table->row.line = lines->line;
    memcpy((char *)&table->row + offsetof(trl_row, at), values, sizeof values);
    return TRL_OK;
}
