#include "io/common/paths.h"

#include "base/urls.h"
#include "io/common/text.h"

#include <terrella/io.h>

#include <stdio.h>
#include <string.h>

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
    redact_urls(bare);
    return has_ending(bare, endings);
}

bool is_remote(const char *name) {
    /* One letter alone is a Windows drive. */
    size_t scheme_size = strspn(name, SCHEME_CHARACTERS);
    if (scheme_size > 1 && starts_with(name + scheme_size, "://"))
        return true;
    return starts_with(name, "/vsi") && !path_exists(name);
}

bool is_regular_file(const char *name) {
    file_facts facts;
    return file_facts_of(name, &facts) && facts.is_regular;
}

typedef struct case_search {
    char *name;
    bool found;
} case_search;

static bool take_if_alike(void *user, const char *entry) {
    case_search *search = user;
    if (strcasecmp(entry, search->name) != 0 || (search->found && strcmp(entry, search->name) > 0))
        return true;
    memcpy(search->name, entry, strlen(entry) + 1);
    search->found = true;
    return true;
}

/* `name` is the last part of `path`. Of several matches the least is taken, so that the order of
 * the folder's entries does not matter. */
static bool match_last_part(const char *path, char *name) {
    char folder_name[PATH_SIZE];
    snprintf(folder_name, sizeof folder_name, "%.*s.", (int)(name - path), path);
    case_search search = {.name = name};
    folder_visit(folder_name, take_if_alike, &search);
    return search.found;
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
    const char *folder = beside && !path_is_absolute(name) ? beside : "";
    int folder_size = (int)(path_last_part(folder) - folder);
    if (snprintf(path, PATH_SIZE, "%.*s%s", folder_size, folder, name) >= PATH_SIZE)
        return FAIL(error, TRL_ERROR_LIMIT, "the path %.60s... is longer than %d bytes", name,
                    PATH_SIZE - 1);
    return TRL_OK;
}
