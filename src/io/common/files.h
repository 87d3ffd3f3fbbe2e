/* Reading files into memory. */
#ifndef IO_COMMON_FILES_H
#define IO_COMMON_FILES_H

#include "base/host.h"
#include "io/common/paths.h"

#include <terrella/io.h>

#include <stdio.h>

typedef struct file_bytes {
    uint8_t *bytes; /* followed by a NUL */
    size_t size;
} file_bytes;

/* Reads as much of the file's start as fits before a NUL, and gives how much: 0 if it cannot be
 * read. */
size_t file_start(const char *name, char *text, size_t room);

/* Fails, saying why, unless `name` is local, can be opened and is not a folder. */
trl_status file_check(const char *name, trl_error *error);

/* Both read all of it, and fail if it has more than `limit` bytes. Only the first also takes a
 * pipe, which may never end. Free the bytes with the host. */
trl_status stream_read(const trl_host *host, const char *name, size_t limit, file_bytes *contents,
                       trl_error *error);
trl_status file_read(const trl_host *host, const char *name, size_t limit, file_bytes *contents,
                     trl_error *error);

/* stream_read, or a copy of `text` unless that is NULL. */
trl_status text_or_stream_read(const trl_host *host, const char *text, const char *name,
                               size_t limit, file_bytes *contents, trl_error *error);

#endif
