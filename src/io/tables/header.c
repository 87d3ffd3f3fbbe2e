/* Finding where a table's data starts, what separates its fields, and which column is where. */
#include "io/tables/table.h"

#include "base/maths.h"
#include "io/common/number.h"
#include "io/common/text.h"

#include <ctype.h>
#include <string.h>

#define MAX_TITLE_LINES 200
#define DELIMITERS "\t;,| " /* in the order that they are tried */

typedef struct table_layout {
    column_set required, optional;
    column order[7]; /* of a table with no header; it ends in NO_COLUMN */
} table_layout;

/* clang-format off */
static const table_layout layouts[] = {
    [TRL_TABLE_POINTS] = {
        .required = PLACE_COLUMNS,
        .order = {COLUMN_LAT, COLUMN_LON, NO_COLUMN}},
    [TRL_TABLE_RAYS] = {
        .required = PLACE_COLUMNS | SET_OF(ALT) | AIM_COLUMNS,
        .order = {COLUMN_LAT, COLUMN_LON, COLUMN_ALT, COLUMN_HEADING, COLUMN_PITCH, NO_COLUMN}},
    [TRL_TABLE_INSTANCES] = {
        .required = PLACE_COLUMNS,
        .optional = SET_OF(ALT) | SET_OF(HEADING) | SET_OF(SCALE),
        .order = {COLUMN_LAT, COLUMN_LON, COLUMN_ALT, COLUMN_HEADING, COLUMN_SCALE, NO_COLUMN}},
    [TRL_TABLE_PATH] = {
        .required = PLACE_COLUMNS | SET_OF(ALT) | AIM_COLUMNS,
        .optional = SET_OF(ROLL) | SET_OF(TIME) | SUN_COLUMNS,
        .order = {COLUMN_LAT, COLUMN_LON, COLUMN_ALT, COLUMN_HEADING, COLUMN_PITCH, COLUMN_ROLL,
                  NO_COLUMN}},
};
/* clang-format on */

/* What lies above the data is a title, unless it looks like a header or a row that went wrong.
 * This is the line that looks most like one. */
typedef struct suspect_line {
    size_t line;
    unsigned score;     /* 0 if there is none */
    column_set missing; /* what it lacks as a header; empty if it looks like a row */
} suspect_line;

bool table_kind_is_known(trl_table_kind kind) {
    return (size_t)kind < COUNT_OF(layouts);
}

static column_set missing_columns(const trl_table *table) {
    return table->required & ~table->present;
}

static trl_status refuse_unit(const trl_table *table, column foreign, trl_error *error) {
    return FAIL(error, TRL_ERROR_FORMAT,
                "line %zu: %s has another unit; tables are in metres, degrees and seconds",
                table->lines.line, table_column_name(table, foreign));
}

/* A camera path has several forms, and the columns that are there say which this is. */
static column_set path_needs(column_set present) {
    column_set required = layouts[TRL_TABLE_PATH].required;
    if (present & SET_OF(QW)) {
        required = POSE_COLUMNS;
    } else if (present & SET_OF(ABOVE)) {
        required &= ~SET_OF(ALT);
        required |= present & (SET_OF(ABOVE) | SET_OF(ALT));
    }
    if (present & SUN_COLUMNS)
        required |= SUN_COLUMNS;
    return required | (present & SET_OF(TIME));
}

static column_set with_x_and_y_as_place(column_set set) {
    if (set & SET_OF(X))
        set |= SET_OF(LAT);
    if (set & SET_OF(Y))
        set |= SET_OF(LON);
    return set;
}

/* Takes the record for a header: notes which columns it names, and which the table then needs.
 * It can fail only if all of those are there, since otherwise the record may be a title. */
static trl_status read_header(trl_table *table, trl_error *error) {
    column_set named = 0;
    column_set repeated = 0;
    column_set foreign = 0;
    for (size_t k = 0; k < table->lines.fields.count; k++) {
        bool has_foreign_unit;
        column found = column_named(lines_field(&table->lines, k), &has_foreign_unit);
        if (found == NO_COLUMN || (table->flat && set_has(PLACE_COLUMNS, found)))
            continue;
        if (set_has(named, found))
            repeated = set_with(repeated, found);
        if (has_foreign_unit)
            foreign = set_with(foreign, found);
        named = set_with(named, found);
        table->field_index[found] = k;
    }

    const table_layout *layout = &layouts[table->kind];
    table->required = table->kind == TRL_TABLE_PATH ? path_needs(named) : layout->required;
    if (table->flat && table->required & PLACE_COLUMNS) {
        named = with_x_and_y_as_place(named);
        repeated = with_x_and_y_as_place(repeated);
        table->field_index[COLUMN_LAT] = table->field_index[COLUMN_X];
        table->field_index[COLUMN_LON] = table->field_index[COLUMN_Y];
    }
    table->present = named & (table->required | layout->optional);
    if (missing_columns(table))
        return TRL_OK;

    if (repeated & table->present)
        return FAIL(error, TRL_ERROR_FORMAT, "line %zu: two columns could be %s", table->lines.line,
                    table_column_name(table, set_first(repeated & table->present)));
    if (foreign & table->present)
        return refuse_unit(table, set_first(foreign & table->present), error);
    if (table->required & SET_OF(ALT) && table->required & SET_OF(ABOVE))
        return FAIL(error, TRL_ERROR_FORMAT, "line %zu: give alt or above, not both",
                    table->lines.line);
    return TRL_OK;
}

/* After read_header. The words of a title can happen to include the names of columns, so between
 * spaces there must be no others. */
static bool is_header(const trl_table *table) {
    bool only_names = table->lines.fields.count == set_size(table->present);
    return !missing_columns(table) && (table->delimiter != ' ' || only_names);
}

/* The fields of a record before the first that is not a number. */
typedef struct leading_numbers {
    size_t count;
    bool any_decimal_mark;
} leading_numbers;

static leading_numbers find_leading_numbers(const line_reader *lines) {
    leading_numbers found = {0};
    number parsed;
    while (number_parse(lines_field(lines, found.count), &parsed)) {
        found.count++;
        found.any_decimal_mark |= parsed.mark != 0;
    }
    return found;
}

static trl_status start_without_header(trl_table *table, leading_numbers numbers,
                                       trl_error *error) {
    const table_layout *layout = &layouts[table->kind];
    table->required = layout->required;
    table->present = 0;
    size_t column_count = 0;
    for (; layout->order[column_count] != NO_COLUMN; column_count++) {
        column next = layout->order[column_count];
        table->present = set_with(table->present, next);
        table->field_index[next] = column_count;
    }
    if (table->delimiter == ',' && !numbers.any_decimal_mark && numbers.count > column_count)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "line %zu: its commas could be decimal marks or separators; add a header, or "
                    "use semicolons",
                    table->lines.line);
    table->width = MAX(column_count, table->lines.fields.count);
    table->row_waiting = true;
    return TRL_OK;
}

/* After read_header. The name of a column counts for more than merely having fields. */
static void update_suspect(const trl_table *table, leading_numbers numbers, suspect_line *suspect) {
    /* Any title has spaces in it. */
    if (table->delimiter == ' ')
        return;
    unsigned score = 2 * set_size(table->present);
    if (table->lines.fields.count > 1 || numbers.count)
        score++;
    if (score > suspect->score)
        *suspect = (suspect_line){.line = table->lines.line,
                                  .score = score,
                                  .missing = numbers.count ? 0 : missing_columns(table)};
}

/* Tries the record as a header and as a first row. It sets `found` if it is either, but a row that
 * follows a suspect line is not taken. */
static trl_status try_delimiter(trl_table *table, char delimiter, suspect_line *suspect,
                                bool *found, trl_error *error) {
    table->delimiter = delimiter;
    TRY(lines_split(&table->lines, delimiter, error));
    TRY(read_header(table, error));
    if (is_header(table)) {
        *found = true;
        table->width = table->lines.fields.count;
        table->header_line = table->lines.line;
        return TRL_OK;
    }
    bool is_comment = table->lines.record.items[0] == '#';
    if (is_comment)
        return TRL_OK;
    leading_numbers numbers = find_leading_numbers(&table->lines);
    if (numbers.count >= set_size(layouts[table->kind].required)) {
        *found = true;
        return suspect->score ? TRL_OK : start_without_header(table, numbers, error);
    }
    update_suspect(table, numbers, suspect);
    return TRL_OK;
}

/* An empty row, Excel's "sep=;", or a fence. */
static bool says_nothing(const char *record) {
    return !record[strspn(record, " \t,;\"")] || strncasecmp(record, "sep=", strlen("sep=")) == 0 ||
           starts_with(record, MARKDOWN_FENCE);
}

trl_status table_find_start(trl_table *table, trl_error *error) {
    line_reader *lines = &table->lines;
    suspect_line suspect = {0};
    bool found = false;
    bool any_text = false;
    while (!found && lines->lines_read < MAX_TITLE_LINES) {
        TRY(lines_next(lines, NO_DELIMITER, error));
        if (lines->finished)
            break;
        if (says_nothing(lines->record.items))
            continue;
        any_text = true;
        /* The comma is always tried, so that a line of one field is looked at too. */
        for (const char *delimiter = DELIMITERS; *delimiter && !found; delimiter++)
            if (*delimiter == ',' || strchr(lines->record.items, *delimiter))
                TRY(try_delimiter(table, *delimiter, &suspect, &found, error));
    }

    bool is_empty = lines->finished && !any_text;
    if (table->header_line || table->row_waiting || is_empty)
        return TRL_OK;
    if (suspect.missing)
        return FAIL(error, TRL_ERROR_FORMAT, "line %zu: the header has no column %s", suspect.line,
                    table_column_name(table, set_first(suspect.missing)));
    return FAIL(error, TRL_ERROR_FORMAT,
                "line %zu is neither a header with %s nor a whole row of numbers",
                MAX(suspect.line, 1), table->flat ? "x and y" : "lat and lon");
}

bool table_repeats_header(const trl_table *table) {
    if (!table->header_line)
        return false;
    for (column c = 0; c < COLUMN_COUNT; c++) {
        if (!set_has(table->required, c))
            continue;
        /* Nearly every record is a row, and its first digit settles that quickly. */
        const char *field = table_field(table, c);
        bool has_foreign_unit;
        if (isdigit((unsigned char)*field) ||
            column_named(field, &has_foreign_unit) != table_column_as_written(table, c))
            return false;
    }
    return true;
}

trl_status table_check_units(const trl_table *table, bool *is_units, trl_error *error) {
    *is_units = false;
    if (!table->header_line || table->lines.line != table->header_line + 1)
        return TRL_OK;
    column foreign = NO_COLUMN;
    bool any_text = false;
    for (column c = 0; c < COLUMN_COUNT; c++) {
        if (!set_has(table->present, c))
            continue;
        /* A dash stands for no unit. */
        const char *field = table_field(table, c);
        unit_kind unit = unit_named(field);
        if (unit == UNIT_UNKNOWN)
            return TRL_OK;
        if (unit == UNIT_FOREIGN)
            foreign = c;
        any_text |= *field != 0;
    }
    *is_units = any_text;
    return foreign == NO_COLUMN ? TRL_OK : refuse_unit(table, foreign, error);
}
