#include "io/common/paths.h"

#include "io/common/text.h"

#include <terrella/io.h>

#include <dirent.h>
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

bool has_bare_ending(const char *name, const char *endings) {
    char bare[PATH_SIZE];
    snprintf(bare, sizeof bare, "%s", name);
    trl_hide_keys(bare);
    return has_ending(bare, endings);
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

/* `name` is the last part of `path`. Of several matches the least is taken, so that the order of
 * the folder's entries does not matter. */
static bool match_last_part(const char *path, char *name) {
    char folder_name[PATH_SIZE];
    snprintf(folder_name, sizeof folder_name, "%.*s.", (int)(name - path), path);
    DIR *folder = opendir(folder_name);
    if (!folder)
        return false;
    bool found = false;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (strcasecmp(entry->d_name, name) != 0 || (found && strcmp(entry->d_name, name) > 0))
            continue;
        memcpy(name, entry->d_name, strlen(name) + 1);
        found = true;
    }
    closedir(folder);
    return found;
}

bool path_match_case(char *path) {
    char *part = path + strspn(path, "/");
    while (*part) {
        char *end = part + strcspn(part, "/");
        char separator = *end;
        *end = 0;
        bool found = path_exists(path) || match_last_part(path, part);
        *end = separator;
        if (!found)
            return false;
        part = end + strspn(end, "/");
    }
    return true;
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
