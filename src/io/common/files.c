#include "io/common/files.h"

#include "base/maths.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_remote(const char *name) {
    size_t scheme = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    return (scheme > 1 && strncmp(name + scheme, "://", 3) == 0) ||
           (strncmp(name, "/vsi", 4) == 0 && access(name, F_OK) != 0);
}

size_t file_start(const char *name, char *text, size_t room) {
    FILE *stream = fopen(name, "rbe");
    size_t size = stream ? fread(text, 1, room - 1, stream) : 0;
    if (stream)
        fclose(stream);
    text[size] = 0;
    return size;
}

trl_status file_check(const char *name, trl_error *error) {
    struct stat info;
    if (!name || !*name)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the file's name is empty");
    if (is_remote(name))
        return FAIL(error, TRL_ERROR_FILE,
                    "%s: it is not a local file, and only rasters are fetched", name);
    if (stat(name, &info) != 0 || access(name, R_OK) != 0)
        return FAIL(error, TRL_ERROR_FILE, "%s: %s", name, strerror(errno));
    return S_ISDIR(info.st_mode)
               ? FAIL(error, TRL_ERROR_FILE, "%s: it is a folder, not a file", name)
               : TRL_OK;
}

trl_status stream_read(const trl_host *host, const char *name, size_t limit, file_bytes *contents,
                       trl_error *error) {
    TRY(file_check(name, error));
    FILE *stream = fopen(name, "rbe");
    if (!stream)
        return FAIL(error, TRL_ERROR_FILE, "%s: %s", name, strerror(errno));
    ARRAY(uint8_t) all = {0};
    struct stat info;
    size_t expected = fstat(fileno(stream), &info) == 0 ? (size_t)info.st_size : 0;
    trl_status status = TRL_OK;
    do {
        if (MAX(expected, all.count) > limit)
            status = FAIL(error, TRL_ERROR_LIMIT, "%s: it is larger than the limit of %zu MiB",
                          name, limit >> 20);
        else if (!ARRAY_RESERVE(host, &all, MAX(expected, all.count) + 4096) || !all.items)
            status = FAIL_MEMORY(error);
        else
            all.count += fread(all.items + all.count, 1, all.capacity - all.count - 1, stream);
        if (ferror(stream))
            status = FAIL(error, TRL_ERROR_FILE, "%s: %s", name, strerror(errno));
    } while (status == TRL_OK && !feof(stream));
    fclose(stream);
    if (status != TRL_OK) {
        host_free(host, all.items);
        return status;
    }
    all.items[all.count] = 0;
    *contents = (file_bytes){all.items, all.count};
    return TRL_OK;
}

trl_status file_read(const trl_host *host, const char *name, size_t limit, file_bytes *contents,
                     trl_error *error) {
    struct stat info;
    TRY(file_check(name, error));
    return stat(name, &info) == 0 && !S_ISREG(info.st_mode)
               ? FAIL(error, TRL_ERROR_FILE, "%s: it is a pipe or a device, not a file", name)
               : stream_read(host, name, limit, contents, error);
}

trl_status path_beside(const char *beside, const char *name, char path[PATH_SIZE],
                       trl_error *error) {
    const char *slash = beside && name[0] != '/' ? strrchr(beside, '/') : NULL;
    int size = snprintf(path, PATH_SIZE, "%.*s%s", slash ? (int)(slash - beside + 1) : 0,
                        slash ? beside : "", name);
    return size < PATH_SIZE
               ? TRL_OK
               : FAIL(error, TRL_ERROR_LIMIT, "the path %.60s... is longer than %d bytes", name,
                      PATH_SIZE - 1);
}

bool has_ending(const char *name, const char *endings) {
    const char *dot = strrchr(name, '.');
    for (const char *next = endings; dot && *next; next += strspn(next, " ")) {
        size_t size = strcspn(next, " ");
        if (strlen(dot) == size && strncasecmp(dot, next, size) == 0)
            return true;
        next += size;
    }
    return false;
}

uint64_t hash_text(uint64_t hash, const char *text) {
    while (*text)
        hash = hash_pair(hash, (uint8_t)*text++);
    return hash;
}

bool cache_path(uint64_t key, const char *ending, char path[PATH_SIZE]) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    bool own = cache && *cache == '/';
    if (!own && !(home && *home))
        return false;
    int size = snprintf(path, PATH_SIZE - 64, "%s%s", own ? cache : home, own ? "" : "/.cache");
    if (size >= PATH_SIZE - 64)
        return false;
    mkdir(path, 0700);
    size += snprintf(path + size, 16, "/terrella");
    mkdir(path, 0700);
    if (access(path, W_OK) != 0)
        return false;
    snprintf(path + size, 48, "/%016llx%s", (unsigned long long)key, ending);
    return true;
}

plain_locale locale_enter(void) {
    locale_t own = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return (plain_locale){own, own ? uselocale(own) : NULL};
}

void locale_leave(plain_locale held) {
    if (!held.own)
        return;
    uselocale(held.before);
    freelocale(held.own);
}
