/* A large file that is kept between runs, and never trusted.
 *
 * Its bytes are followed by a checksum for each block, which also covers the block's place and the
 * file's name. A block is checked whenever it is read, so opening costs little. */
#ifndef BASE_CACHE_FILE_H
#define BASE_CACHE_FILE_H

#include "base/host.h"
#include "base/system.h"

#define CACHE_BLOCK_SIZE 4096 /* bytes */

/* Zeroed, it is closed. While it is open it is not pruned, and outlasts its name. */
typedef struct cache_file {
    const trl_host *host;
    FILE *stream;
    uint64_t seed;       /* of the checksums */
    uint32_t *checksums; /* NULL while it is being made */
} cache_file;

/* Opens one that holds `size` bytes. False if there is none. */
bool cache_file_open(cache_file *file, const trl_host *host, const char *name, uint64_t size);

/* Writes the bytes to file->stream, with file_write_at. It may read them back. */
typedef trl_status cache_filler(void *user, trl_error *error);

/* Makes one of `size` bytes, in place of any of that name, and leaves it open. Then it prunes the
 * cache folder. */
trl_status cache_file_make(cache_file *file, const trl_host *host, const char *name, uint64_t size,
                           cache_filler *fill, void *user, trl_error *error);

/* False if those bytes are damaged or cannot be read. Thread-safe. */
bool cache_file_read(const cache_file *file, uint64_t offset, void *bytes, size_t size);

void cache_file_close(cache_file *file);

#endif
