#include "io/common/files.h"

#include "base/maths.h"

#include <errno.h>
#include <string.h>

/* Room past the expected size, so that a read meets the end of a file or gets more of a pipe. */
#define SPARE_BYTES 4096

typedef ARRAY(uint8_t) byte_array;

size_t file_start(const char *name, char *text, size_t room) {
    size_t size = 0;
    FILE *stream = file_open(name);
    if (stream) {
        size = fread(text, 1, room - 1, stream);
        fclose(stream);
    }
    text[size] = 0;
    return size;
}

trl_status file_check(const char *name, trl_error *error) {
    if (!name || !*name)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the file's name is empty");
    if (is_remote(name))
        return FAIL(error, TRL_ERROR_FILE,
                    "%s: it is not a local file, and only rasters are fetched", name);
    file_facts facts;
    if (!file_facts_of(name, &facts) || !path_is_readable(name))
        return FAIL(error, TRL_ERROR_FILE, "%s: %s", name, strerror(errno));
    if (facts.is_folder)
        return FAIL(error, TRL_ERROR_FILE, "%s: it is a folder, not a file", name);
    return TRL_OK;
}

/* Leaves a NUL after what it read. */
static trl_status read_to_end(const trl_host *host, FILE *stream, const char *name, size_t limit,
                              byte_array *all, trl_error *error) {
    file_facts facts;
    size_t stated_size = file_facts_of(name, &facts) ? (size_t)facts.size : 0;
    do {
        size_t expected = MAX(stated_size, all->count);
        if (expected > limit)
            return FAIL(error, TRL_ERROR_LIMIT, "%s: it is larger than the limit of %zu MiB", name,
                        limit / MEBIBYTE);
        if (!ARRAY_RESERVE(host, all, expected + SPARE_BYTES) || !all->items)
            return FAIL_MEMORY(error);
        all->count += fread(all->items + all->count, 1, all->capacity - all->count - 1, stream);
        if (ferror(stream))
            return FAIL(error, TRL_ERROR_FILE, "%s: %s", name, strerror(errno));
    } while (!feof(stream));
    all->items[all->count] = 0;
    return TRL_OK;
}

trl_status stream_read(const trl_host *host, const char *name, size_t limit, file_bytes *contents,
                       trl_error *error) {
    TRY(file_check(name, error));
    FILE *stream = file_open(name);
    if (!stream)
        return FAIL(error, TRL_ERROR_FILE, "%s: %s", name, strerror(errno));
    byte_array all = {0};
    trl_status status = read_to_end(host, stream, name, limit, &all, error);
    fclose(stream);
    if (status == TRL_OK)
        *contents = (file_bytes){all.items, all.count};
    else
        host_free(host, all.items);
    return status;
}

trl_status file_read(const trl_host *host, const char *name, size_t limit, file_bytes *contents,
                     trl_error *error) {
    TRY(file_check(name, error));
    if (!is_regular_file(name))
        return FAIL(error, TRL_ERROR_FILE, "%s: it is a pipe or a device, not a file", name);
    return stream_read(host, name, limit, contents, error);
}

trl_status text_or_stream_read(const trl_host *host, const char *text, const char *name,
                               size_t limit, file_bytes *contents, trl_error *error) {
    if (!text)
        return stream_read(host, name, limit, contents, error);
    contents->size = strnlen(text, limit + 1);
    if (contents->size > limit)
        return FAIL(error, TRL_ERROR_LIMIT, "%s: it is over the limit of %zu MiB", name,
                    limit / MEBIBYTE);
    contents->bytes = (uint8_t *)host_string(host, text);
    return contents->bytes ? TRL_OK : FAIL_MEMORY(error);
}
