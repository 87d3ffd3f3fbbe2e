/* Splitting a table's text into records and fields. */
#ifndef IO_TABLES_LINES_H
#define IO_TABLES_LINES_H

#include "io/common/files.h"

#include <csv.h>

#define MAX_RECORD (1u << 20)

typedef struct line_reader {
    const trl_host *host;
    int file;
    char buffer[65536];
    size_t next, end;
    size_t line, lines_read; /* where the record starts, and ends */
    bool after_return, finished;
    ARRAY(char) record; /* with a NUL after it */

    struct csv_parser parser;
    ARRAY(char) text; /* the fields, each followed by a NUL */
    ARRAY(size_t) fields;
    bool out_of_memory;
} line_reader;

/* A NULL name is standard input. Call lines_close either way. */
trl_status lines_open(line_reader *reader, const trl_host *host, const char *name,
                      trl_error *error);
void lines_close(line_reader *reader);

/* Reads a line, or several if a quoted field runs on. Sets `finished` instead at the end. */
trl_status lines_next(line_reader *reader, char delimiter, trl_error *error);
bool lines_ready(const line_reader *reader);

/* Splits the record, trims its fields, and drops empty ones from the end. A space stands for any
 * run of blanks. */
trl_status lines_split(line_reader *reader, char delimiter, trl_error *error);

static inline char *lines_field(const line_reader *reader, size_t k) {
    return reader->text.items + reader->fields.items[k];
}

#endif
