/* Answers as rows of CSV on standard output, and the tables of questions that they answer. */
#ifndef CLI_COMMANDS_ROWS_H
#define CLI_COMMANDS_ROWS_H

#include "common/options.h"

#include <terrella/io.h>

/* The names of a place's two columns, and their values. */
const char *place_columns(const trl_body *body);
void print_place(const trl_body *body, const double at[2]);

#define MAX_BATCH_ROWS 8192

typedef struct row_query {
    trl_table_kind kind;
    bool needs_props;
    void (*print_header)(const command_options *options, const trl_body *body);
    /* Prints a line for each row. `count` is from 0 to MAX_BATCH_ROWS. */
    trl_status (*answer)(const command_options *options, const trl_world *world,
                         const trl_row *rows, size_t count, trl_error *error);
} row_query;

/* Opens the scene and streams the table through the query. Rows that come down a pipe are answered
 * without waiting for more, and the rows before a bad one are still answered. */
trl_status answer_rows(const command_options *options, const row_query *query, trl_error *error);

#endif
