/* Reading the numbers of a table's row. */
#include "io/tables/table.h"

#include "base/maths.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define MAX_LATITUDE 90    /* degrees */
#define MAX_LONGITUDE 720  /* degrees */
#define MAX_FLAT_PLACE 1e8 /* metres */
#define MAX_OTHER_VALUE 1e11

_Static_assert(offsetof(trl_row, direction) - offsetof(trl_row, at) == COLUMN_DX * sizeof(double),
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

static bool parse_field(trl_table *table, column c, number *parsed) {
    if (is_latitude(table, c) || is_longitude(table, c))
        return place_read(table, c, parsed);
    if (c == COLUMN_TIME)
        return times_read(table, parsed);
    if (!is_angle(table, c))
        return number_parse(table_field(table, c), parsed);
    angle turn;
    if (!angle_parse(table_field(table, c), &turn) || turn.hemisphere)
        return false;
    *parsed = turn.degrees;
    return true;
}

static trl_status refuse_field(const trl_table *table, column c, trl_error *error) {
    const char *reason = "which is not a plain number";
    if (is_latitude(table, c))
        reason = "which is not a latitude; write it as -45.5, 45.5 S or 45 30 15 S";
    else if (is_longitude(table, c))
        reason = "which is not a longitude; write it as -96.3, 96.3 W or 96 18 30 W";
    else if (c == COLUMN_TIME)
        reason = "which cannot be read as a time of this table; " TIME_ADVICE;
    return FAIL(error, TRL_ERROR_FORMAT, "line %zu: %s is \"%.60s\", %s", table->lines.line,
                table_column_name(table, c), table_field(table, c), reason);
}

/* Leaves `value` as it is if the field is empty and may be. */
static trl_status read_number(trl_table *table, column c, double *value, trl_error *error) {
    const char *field = table_field(table, c);
    if (!*field && !set_has(table->required, c))
        return TRL_OK;
    if (!*field)
        return FAIL(error, TRL_ERROR_FORMAT, "line %zu: %s is empty", table->lines.line,
                    table_column_name(table, c));
    number parsed;
    if (!parse_field(table, c, &parsed))
        return refuse_field(table, c, error);
    TRY(check_decimal_mark(table, c, &parsed, error));
    TRY(check_range(table, c, parsed.value, error));
    *value = parsed.value;
    return TRL_OK;
}

/* The column may be meant for another program, so nothing in it is an error. */
static void read_tentative(trl_table *table, column c, double *value) {
    if (read_number(table, c, value, NULL) == TRL_OK)
        return;
    if (c == COLUMN_TIME)
        unused_drop_column(table, c);
    else
        unused_skip_value(table, c);
}

/* Where nothing else tells fields apart, a place or a time may be spread over several. */
static void join_spread_fields(trl_table *table) {
    line_reader *lines = &table->lines;
    if (!table->header_line) {
        if (table_starts_with_degrees(table))
            place_join_fields(lines, 0);
        return;
    }
    if (table->delimiter != ' ')
        return;
    bool has_place = !table->flat && table->present & PLACE_COLUMNS;
    size_t place_index = MIN(table->field_index[COLUMN_LAT], table->field_index[COLUMN_LON]);
    for (size_t k = 0; k < table->width && lines->fields.count > table->width; k++) {
        if (has_place && k == place_index)
            place_join_fields(lines, k);
        if (set_has(table->present, COLUMN_TIME) && k == table->field_index[COLUMN_TIME])
            times_join_fields(lines, k);
    }
}

static void check_instance(trl_table *table) {
    trl_row *row = &table->row;
    if (!isnan(row->alt) && !isnan(row->above)) {
        if (!table->warned_of_heights)
            host_log(&table->host, TRL_LOG_WARNING,
                     "%s: line %zu has both alt and above, so above is not used", table->name,
                     row->line);
        table->warned_of_heights = true;
        row->above = NAN;
    }
    number layer;
    if (table->layer_index == NO_FIELD ||
        !number_parse(lines_field(&table->lines, table->layer_index), &layer))
        return;
    if (isnan(table->first_layer))
        table->first_layer = layer.value;
    if (layer.value == table->first_layer)
        return;
    host_log(&table->host, TRL_LOG_WARNING,
             "%s: line %zu is of another layer, but every row gets the same model; give each "
             "layer a table of its own",
             table->name, row->line);
    table->layer_index = NO_FIELD;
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
    join_spread_fields(table);
    if (lines->fields.count > table->width && table->delimiter == ',')
        return FAIL(error, TRL_ERROR_FORMAT,
                    "line %zu has %zu fields where %zu are expected; if its commas are decimal "
                    "marks, use semicolons between fields",
                    lines->line, lines->fields.count, table->width);
    if (!table->hemispheres_settled && table->header_line && !table->flat &&
        table->present & PLACE_COLUMNS)
        place_find_unnamed_hemispheres(table);

    double values[COLUMN_COUNT];
    for (column c = 0; c < COLUMN_COUNT; c++) {
        values[c] = NAN;
        if (!set_has(table->present, c))
            continue;
        if (set_has(table->tentative, c))
            read_tentative(table, c, &values[c]);
        else
            TRY(read_number(table, c, &values[c], error));
    }
    if (length(vector_of(&values[COLUMN_DX])) == 0)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "line %zu: dx, dy and dz are all 0, which is no direction", lines->line);
    warn_of_total(table);
    unused_check_row(table);
    table->row.line = lines->line;
    memcpy((char *)&table->row + offsetof(trl_row, at), values, sizeof values);
    if (table->kind == TRL_TABLE_INSTANCES)
        check_instance(table);
    return TRL_OK;
}
