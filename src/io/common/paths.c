#include "io/common/paths.h"

#include "io/common/text.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define SCHEME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS

bool has_ending(const char *name, const char *endings) {
    const char *dot = strrchr(name, '.');
    if (!dot)
        return false;
    while (*endings) {
        size_t size = strcspn(endings, " ");
        if (strlen(dot) == size && strncasecmp(dot, endings, size) == 0)
            return true;
        endings += size;
        endings += strspn(endings, " ");
    }
    return false;
}

bool is_remote(const char *name) {
    /* One letter alone is a Windows drive. */
    size_t scheme_size = strspn(name, SCHEME_CHARACTERS);
    if (scheme_size > 1 && starts_with(name + scheme_size, "://"))
        return true;
    return starts_with(name, "/vsi") && !path_exists(name);
}

bool path_exists(const char *name) {
    return access(name, F_OK) == 0;
}

trl_status path_copy(const char *name, char path[PATH_SIZE], trl_error *error) {
    return path_beside(NULL, name, path, error);
}

trl_status path_beside(const char *beside, const char *name, char path[PATH_SIZE],
                       trl_error *error) {
    const char *last_slash = beside && name[0] != '/' ? strrchr(beside, '/') : NULL;
    const char *folder = last_slash ? beside : "";
    int folder_size = last_slash ? (int)(last_slash - beside + 1) : 0;
    if (snprintf(path, PATH_SIZE, "%.*s%s", folder_size, folder, name) >= PATH_SIZE)
        return FAIL(error, TRL_ERROR_LIMIT, "the path %.60s... is longer than %d bytes", name,
                    PATH_SIZE - 1);
    return TRL_OK;
}
