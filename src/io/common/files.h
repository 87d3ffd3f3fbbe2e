/* Reading whole files, and their names. */
#ifndef IO_COMMON_FILES_H
#define IO_COMMON_FILES_H

#include "base/host.h"

#include <terrella/io.h>

#include <stdio.h>

#define PATH_SIZE 4096
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MODEL_ENDINGS ".gltf .glb .obj .fbx"

typedef struct file_bytes {
    uint8_t *bytes; /* followed by a NUL */
    size_t size;
} file_bytes;

/* Whether it is a URL, or one of GDAL's virtual paths. */
bool is_remote(const char *name);

/* Reads as much as fits before a NUL, and gives how much; 0 if it cannot be read. */
size_t file_start(const char *name, char *text, size_t room);

/* Fails, saying why, unless `name` can be opened and is not a folder. */
trl_status file_check(const char *name, trl_error *error);

/* `limit` is in bytes. Only the first also takes a pipe, which may never end. */
trl_status stream_read(const trl_host *host, const char *name, size_t limit, file_bytes *contents,
                       trl_error *error);
trl_status file_read(const trl_host *host, const char *name, size_t limit, file_bytes *contents,
                     trl_error *error);

/* `name` as it is if it is absolute, else taken from the folder that `beside` is in. */
trl_status path_beside(const char *beside, const char *name, char path[PATH_SIZE],
                       trl_error *error);

/* `endings` is a list such as ".jpg .jpeg"; case does not matter. */
bool has_ending(const char *name, const char *endings);

/* A name in the user's cache folder that changes when `key` does. False if there is no such folder.
 */
bool cache_path(uint64_t key, const char *ending, char path[PATH_SIZE]);
uint64_t hash_text(uint64_t hash, const char *text);

/* Numbers are read and written with a decimal point, whatever the host's locale is. */
typedef struct plain_locale {
    void *own, *before;
} plain_locale;
plain_locale locale_enter(void);
void locale_leave(plain_locale held);

#endif
