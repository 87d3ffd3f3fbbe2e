/* Splitting a table's text into records, and a record into fields. A record is a line, or several
 * if a quoted field runs on. */
#ifndef IO_TABLES_LINES_H
#define IO_TABLES_LINES_H

#include "io/common/files.h"

#include <csv.h>

#define LINE_BUFFER_SIZE 65536

/* As a delimiter: quotes mean nothing, so a record is always one line. */
#define NO_DELIMITER '\0'

typedef struct line_reader {
    const trl_host *host;
    int file;
    char buffer[LINE_BUFFER_SIZE];
    size_t next, end;  /* the part of the buffer that is still to be read */
    bool after_return; /* the last character was a CR, so an LF would not be another line */

    /* Set by lines_next. */
    ARRAY(char) record;      /* with a NUL after it */
    size_t line, lines_read; /* the lines, from 1, on which the record starts and ends */
    bool finished;           /* there are no more records */

    /* Set by lines_split. */
    struct csv_parser parser;
    ARRAY(char) text;     /* the fields, each followed by a NUL */
    ARRAY(size_t) fields; /* where each starts in `text` */
    bool out_of_memory;
} line_reader;

/* `reader` starts zeroed, and needs lines_close either way. A NULL name is standard input. */
trl_status lines_open(line_reader *reader, const trl_host *host, const char *name,
                      trl_error *error);
void lines_close(line_reader *reader);

/* Reads a record, or at the end sets `finished`. On a pipe it may block. */
trl_status lines_next(line_reader *reader, char delimiter, trl_error *error);

/* False if nothing more has come down a pipe yet. */
bool lines_ready(const line_reader *reader);

/* Splits the record, trims its fields, and drops empty ones from the end. A space stands for any
 * run of blanks. */
trl_status lines_split(line_reader *reader, char delimiter, trl_error *error);

/* Makes one field of `count` from `first`, with spaces between. They must all be there. */
void lines_join(line_reader *reader, size_t first, size_t count);

/* A field past the last is empty. It lasts until the next split. */
static inline const char *lines_field(const line_reader *reader, size_t index) {
    return index < reader->fields.count ? reader->text.items + reader->fields.items[index] : "";
}

#endif
