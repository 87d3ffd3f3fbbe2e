#include "io/tables/lines.h"

#include "io/common/text.h"

#include <errno.h>
#include <string.h>

#define MAX_RECORD_SIZE MEBIBYTE

trl_status lines_open(line_reader *reader, const trl_host *host, const char *name,
                      trl_error *error) {
    reader->host = host;
    csv_init(&reader->parser, 0);
    reader->file = input_open(name);
    if (reader->file < 0)
        return FAIL(error, TRL_ERROR_FILE, "%s", strerror(errno));
    return TRL_OK;
}

void lines_close(line_reader *reader) {
    input_close(reader->file);
    csv_free(&reader->parser);
    ARRAY_FREE(reader->host, &reader->record);
    ARRAY_FREE(reader->host, &reader->text);
    ARRAY_FREE(reader->host, &reader->fields);
}

bool lines_ready(const line_reader *reader) {
    for (size_t k = reader->next; k < reader->end; k++)
        if ((unsigned char)reader->buffer[k] > ' ')
            return true;
    return input_is_ready(reader->file);
}

/* Leaves the buffer empty at the end of the file. */
static trl_status refill(line_reader *reader, trl_error *error) {
    int64_t size = input_read(reader->file, reader->buffer, sizeof reader->buffer);
    if (size < 0)
        return FAIL(error, TRL_ERROR_FILE, "%s", strerror(errno));
    reader->next = 0;
    reader->end = (size_t)size;
    return TRL_OK;
}

static trl_status add_to_record(line_reader *reader, char character, trl_error *error) {
    if (!character)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "line %zu: this is not UTF-8 text; if it is UTF-16 or a workbook, save it "
                    "as CSV in UTF-8",
                    reader->line);
    if (reader->record.count == MAX_RECORD_SIZE)
        return FAIL(error, TRL_ERROR_LIMIT, "line %zu is longer than the limit of 1 MiB",
                    reader->line);
    if (!ARRAY_PUSH(reader->host, &reader->record, character))
        return FAIL_MEMORY(error);
    return TRL_OK;
}

static bool record_is_byte_order_mark(const line_reader *reader) {
    return reader->record.count == BYTE_ORDER_MARK_SIZE &&
           memcmp(reader->record.items, BYTE_ORDER_MARK, BYTE_ORDER_MARK_SIZE) == 0;
}

static trl_status read_record(line_reader *reader, char delimiter, trl_error *error) {
    bool quoted = false;
    char previous = delimiter; /* the last character that was not padding */
    for (;;) {
        if (reader->next == reader->end)
            TRY(refill(reader, error));
        if (reader->end == 0)
            break;
        char character = reader->buffer[reader->next++];
        bool completes_crlf = character == '\n' && reader->after_return;
        reader->after_return = character == '\r';
        if (completes_crlf)
            continue;
        if (character == '\n' || character == '\r') {
            if (!quoted)
                return TRL_OK;
            reader->lines_read++;
        }
        TRY(add_to_record(reader, character, error));

        /* A quote opens only at the start of a field; a doubled one closes and opens again. */
        if (character == '"' && delimiter != NO_DELIMITER)
            quoted = !quoted && (previous == delimiter || previous == '"');
        if (character != ' ' || delimiter == ' ')
            previous = character;
        if (record_is_byte_order_mark(reader)) {
            reader->record.count = 0;
            previous = delimiter;
        }
    }
    reader->finished = reader->record.count == 0;
    if (quoted)
        return FAIL(error, TRL_ERROR_FORMAT, "line %zu: a quote is never closed", reader->line);
    return TRL_OK;
}

trl_status lines_next(line_reader *reader, char delimiter, trl_error *error) {
    reader->record.count = 0;
    reader->lines_read++;
    reader->line = reader->lines_read;
    TRY(read_record(reader, delimiter, error));
    if (!ARRAY_PUSH(reader->host, &reader->record, '\0'))
        return FAIL_MEMORY(error);
    reader->record.count--;
    return TRL_OK;
}

static bool is_blank(char character) {
    return (unsigned char)character <= ' ';
}

/* libcsv calls this with each field. */
static void take_field(void *bytes, size_t size, void *user) {
    line_reader *reader = user;
    const char *field = bytes;
    while (size && is_blank(field[size - 1]))
        size--;
    while (size && is_blank(field[0])) {
        field++;
        size--;
    }
    if (!size && csv_get_delim(&reader->parser) == ' ')
        return;
    if (!ARRAY_PUSH(reader->host, &reader->fields, reader->text.count) ||
        !ARRAY_RESERVE(reader->host, &reader->text, reader->text.count + size + 1)) {
        reader->out_of_memory = true;
        return;
    }
    if (size)
        memcpy(reader->text.items + reader->text.count, field, size);
    reader->text.count += size;
    reader->text.items[reader->text.count++] = 0;
}

trl_status lines_split(line_reader *reader, char delimiter, trl_error *error) {
    reader->fields.count = 0;
    reader->text.count = 0;
    csv_set_delim(&reader->parser, (unsigned char)delimiter);
    size_t parsed = csv_parse(&reader->parser, reader->record.items, reader->record.count,
                              take_field, NULL, reader);
    csv_fini(&reader->parser, take_field, NULL, reader);
    if (reader->out_of_memory || parsed != reader->record.count)
        return FAIL_MEMORY(error);
    while (reader->fields.count && !*lines_field(reader, reader->fields.count - 1))
        reader->fields.count--;
    return TRL_OK;
}

/* The fields lie one after another, so it is enough to replace the NULs between them. */
void lines_join(line_reader *reader, size_t first, size_t count) {
    size_t *starts = reader->fields.items;
    size_t end = first + count;
    for (size_t k = first + 1; k < end; k++)
        reader->text.items[starts[k] - 1] = ' ';
    memmove(starts + first + 1, starts + end, (reader->fields.count - end) * sizeof *starts);
    reader->fields.count -= count - 1;
}
