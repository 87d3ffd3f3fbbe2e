/* A table of points, rays, instances or camera poses. Whatever is ambiguous in one is an error.
 *
 * header.c finds where its data starts and which column is where, row.c reads the numbers of a row,
 * and table.c takes the records in turn. */
#ifndef IO_TABLES_TABLE_H
#define IO_TABLES_TABLE_H

#include "io/tables/columns.h"
#include "io/tables/lines.h"

/* A table that was pasted from a chat or a web page has this line above and below it. */
#define MARKDOWN_FENCE "```"

struct trl_table {
    trl_host host;
    char name[PATH_SIZE];
    trl_table_kind kind;
    bool flat; /* a place is x and y, which are kept in COLUMN_LAT and COLUMN_LON */
    line_reader lines;
    bool row_waiting; /* the record in `lines` is a row that has not been handed out */

    /* Set by table_find_start. */
    char delimiter;
    size_t header_line; /* 0 if there is no header */
    size_t width;       /* how many fields a row is expected to have */
    column_set present, required;
    size_t field_index[COLUMN_COUNT]; /* where each column that is present is in a record */

    /* Learnt from the rows. Each mark is a point, a comma, or 0 so far. */
    char decimal_mark;
    char guessed_mark;   /* in the first number such as 1,234 to come before that was known */
    size_t guessed_line; /* where that was */

    trl_row row;
};

/* The column that a header names, for one that is kept: on flat ground, x for COLUMN_LAT. */
static inline column table_column_as_written(const trl_table *table, column kept) {
    if (table->flat && kept == COLUMN_LAT)
        return COLUMN_X;
    if (table->flat && kept == COLUMN_LON)
        return COLUMN_Y;
    return kept;
}

static inline const char *table_column_name(const trl_table *table, column kept) {
    return column_name(table_column_as_written(table, kept));
}

/* The text of a column that is present, in the record that was last split. */
static inline const char *table_field(const trl_table *table, column kept) {
    return lines_field(&table->lines, table->field_index[kept]);
}

/* header.c */

bool table_kind_is_known(trl_table_kind kind);

/* Reads past any title. It stops after the header, or with the first row waiting, or at the end of
 * a file that is empty. */
trl_status table_find_start(trl_table *table, trl_error *error);

/* Whether the record is the header again, as where tables were joined end to end. */
bool table_repeats_header(const trl_table *table);

/* Whether the record is a row of units right under the header. Fails if one is foreign. */
trl_status table_check_units(const trl_table *table, bool *is_units, trl_error *error);

/* row.c */

/* Fills in table->row from the record. */
trl_status table_read_row(trl_table *table, trl_error *error);

#endif
