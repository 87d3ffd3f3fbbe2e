/* Opening a table, and handing out its rows in turn. */
#include "io/tables/table.h"

#include "io/common/context.h"

#include <math.h>
#include <string.h>

/* Whether the record is blank, a comment, a fence, or the header again. */
static bool is_filler(const trl_table *table) {
    const line_reader *lines = &table->lines;
    /* A row's first field can be a label such as "#3". */
    bool is_comment = lines->record.items[0] == '#' && lines->fields.count < table->width;
    return lines->fields.count == 0 || is_comment ||
           strcmp(lines->record.items, MARKDOWN_FENCE) == 0 || table_repeats_header(table);
}

/* Reads records until a row is waiting or the file ends. */
static trl_status find_row(trl_table *table, trl_error *error) {
    line_reader *lines = &table->lines;
    while (!table->row_waiting && !lines->finished) {
        TRY(lines_next(lines, table->delimiter, error));
        if (lines->finished)
            break;
        TRY(lines_split(lines, table->delimiter, error));
        if (is_filler(table))
            continue;
        bool is_units;
        TRY(table_check_units(table, &is_units, error));
        table->row_waiting = !is_units;
    }
    return TRL_OK;
}

trl_status trl_table_next(trl_table *table, const trl_row **row, trl_error *error) {
    *row = NULL;
    TRY(under_name(find_row(table, error), table->name, error));
    if (!table->row_waiting)
        return TRL_OK;
    table->row_waiting = false;
    TRY(under_name(table_read_row(table, error), table->name, error));
    *row = &table->row;
    return TRL_OK;
}

bool trl_table_ready(const trl_table *table) {
    return table->row_waiting || lines_ready(&table->lines);
}

static trl_status start_reading(trl_table *table, const char *file, trl_error *error) {
    TRY(lines_open(&table->lines, &table->host, file, error));
    TRY(table_find_start(table, error));
    if (file && !table->header_line && !table->row_waiting)
        host_log(&table->host, TRL_LOG_WARNING, "%s: it is empty", file);
    return TRL_OK;
}

trl_status trl_table_open(const trl_table_desc *given, trl_table **opened, trl_error *error) {
    trl_table_desc desc;
    trl_host host;
    TRY(DESC_READ(trl_table_desc, &desc, given, error));
    TRY(DESC_READ(trl_host, &host, desc.host, error));
    if (!table_kind_is_known(desc.kind))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the table's kind is unknown");

    trl_table *table = NEW(&host, trl_table, 1);
    if (!table)
        return FAIL_MEMORY(error);
    table->host = host;
    table->kind = desc.kind;
    table->first_layer = NAN;
    table->flat = desc.body && desc.body->radius == 0;
    snprintf(table->name, sizeof table->name, "%s", desc.file ? desc.file : "standard input");

    trl_status status = under_name(start_reading(table, desc.file, error), table->name, error);
    if (status == TRL_OK)
        *opened = table;
    else
        trl_table_close(table);
    return status;
}

void trl_table_close(trl_table *table) {
    if (!table)
        return;
    trl_host host = table->host;
    lines_close(&table->lines);
    ARRAY_FREE(&host, &table->loose_header);
    host_free(&host, table);
}
