#include "io/tables/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

trl_status lines_open(line_reader *reader, const trl_host *host, const char *name,
                      trl_error *error) {
    reader->host = host;
    csv_init(&reader->parser, 0);
    if (!name)
        return TRL_OK;
    reader->file = open(name, O_RDONLY | O_CLOEXEC);
    return reader->file >= 0 ? TRL_OK : FAIL(error, TRL_ERROR_FILE, "%s", strerror(errno));
}

void lines_close(line_reader *reader) {
    if (reader->file > 0)
        close(reader->file);
    csv_free(&reader->parser);
    ARRAY_FREE(reader->host, &reader->record);
    ARRAY_FREE(reader->host, &reader->text);
    ARRAY_FREE(reader->host, &reader->fields);
}

bool lines_ready(const line_reader *reader) {
    for (size_t k = reader->next; k < reader->end; k++)
        if (reader->buffer[k] > ' ')
            return true;
    return poll(&(struct pollfd){reader->file, POLLIN, 0}, 1, 0) != 0;
}

static trl_status refill(line_reader *reader, trl_error *error) {
    ssize_t size;
    do
        size = read(reader->file, reader->buffer, sizeof reader->buffer);
    while (size < 0 && errno == EINTR);
    if (size < 0)
        return FAIL(error, TRL_ERROR_FILE, "%s", strerror(errno));
    reader->next = 0, reader->end = (size_t)size;
    return TRL_OK;
}

trl_status lines_next(line_reader *reader, char delimiter, trl_error *error) {
    reader->record.count = 0;
    reader->line = ++reader->lines_read;
    bool quoted = false;
    for (char before = delimiter;;) {
        if (reader->next == reader->end)
            TRY(refill(reader, error));
        if (!reader->end) {
            reader->finished = !reader->record.count;
            if (quoted)
                return FAIL(error, TRL_ERROR_FORMAT, "line %zu: a quote is never closed",
                            reader->line);
            break;
        }
        char c = reader->buffer[reader->next++];
        bool second_half = c == '\n' && reader->after_return, ends = c == '\n' || c == '\r';
        reader->after_return = c == '\r';
        if (second_half)
            continue;
        if (ends && !quoted)
            break;
        reader->lines_read += ends;
        if (!c)
            return FAIL(error, TRL_ERROR_FORMAT,
                        "line %zu: this is not UTF-8 text; if it is UTF-16 or a workbook, save it "
                        "as CSV in UTF-8",
                        reader->line);
        if (reader->record.count == MAX_RECORD)
            return FAIL(error, TRL_ERROR_LIMIT, "line %zu is longer than the limit of 1 MiB",
                        reader->line);
        /* A quote opens only at the start of a field; a doubled one closes and opens again. */
        if (c == '"' && delimiter)
            quoted = !quoted && (before == delimiter || before == '"');
        if (c != ' ' || delimiter == ' ')
            before = c;
        if (!ARRAY_PUSH(reader->host, &reader->record, c))
            return FAIL_MEMORY(error);
        if (reader->record.count == 3 && memcmp(reader->record.items, BYTE_ORDER_MARK, 3) == 0)
            reader->record.count = 0, before = delimiter;
    }
    if (!ARRAY_PUSH(reader->host, &reader->record, '\0'))
        return FAIL_MEMORY(error);
    reader->record.count--;
    return TRL_OK;
}

static void take_field(void *bytes, size_t size, void *user) {
    line_reader *reader = user;
    const char *field = bytes;
    while (size && (unsigned char)field[size - 1] <= ' ')
        size--;
    while (size && (unsigned char)*field <= ' ')
        field++, size--;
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
    reader->fields.count = reader->text.count = 0;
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
