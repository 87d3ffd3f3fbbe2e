/* Checking the files that a command will read and write, and writing JSON. */
#ifndef CLI_COMMON_FILES_H
#define CLI_COMMON_FILES_H

#include <terrella/base.h>

#include <jansson.h>

/* Finds out before the work is done, not after, that a file cannot be made or is named twice.
 * Entries that are NULL are passed over. */
trl_status check_writable(const char *const *files, size_t count, trl_error *error);

/* The same for a file that is to be read. It is not opened, since it may be a pipe. */
trl_status check_readable(const char *file, trl_error *error);

/* In upper or lower case. Each ending starts with its dot. */
bool has_one_of_endings(const char *file, const char *const *endings, size_t count);

bool is_jpeg(const char *file);

/* Such as /dev/stdout. It may be a pipe that another output shares. */
bool is_device(const char *file);

/* A folder that cannot be made shows as an error when the file is checked or written. */
void make_folder_of(const char *file);

/* Whole or not at all. It releases `root`, which may be NULL for lack of memory. */
trl_status write_json(const char *file, json_t *root, trl_error *error);

#endif
