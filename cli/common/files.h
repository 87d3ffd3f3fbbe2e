/* Checking the files that a command will write, and writing JSON. */
#ifndef CLI_COMMON_FILES_H
#define CLI_COMMON_FILES_H

#include <terrella/base.h>

#include <jansson.h>

/* Finds out before the work is done, not after, that a file cannot be made or is named twice.
 * Entries that are NULL are passed over. */
trl_status check_writable(const char *const *files, size_t count, trl_error *error);

/* Whole or not at all. It releases `root`, which may be NULL for lack of memory. */
trl_status write_json(const char *file, json_t *root, trl_error *error);

#endif
