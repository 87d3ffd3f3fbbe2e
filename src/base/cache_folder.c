#include "base/cache_folder.h"

#include "base/system.h"

#include <stdlib.h>
#include <string.h>

#define LIMIT_VARIABLE "TERRELLA_CACHE_MIB"
#define DEFAULT_LIMIT_MIB 4096
#define KEY_DIGITS 16
#define MAX_NAME_SIZE 64

/* A part that nothing has written to for this long is from a run that was killed. */
#define ABANDONED_SECONDS (24 * 60 * 60)

typedef struct own_file {
    char name[MAX_NAME_SIZE];
    uint64_t size;
    double idle_seconds;
} own_file;

typedef struct folder_survey {
    const trl_host *host;
    const char *folder;
    ARRAY(own_file) files;
    uint64_t total_size;
} folder_survey;

static bool has_key_between(const char *name, const char *start, const char *ending) {
    if (strncmp(name, start, strlen(start)) != 0)
        return false;
    const char *key = name + strlen(start);
    return strspn(key, "0123456789abcdef") == KEY_DIGITS && strcmp(key + KEY_DIGITS, ending) == 0;
}

/* Release 1.0 kept unpacked cells as .tif. */
static bool is_cache_name(const char *name) {
    return has_key_between(name, "", ".pyramid") || has_key_between(name, "", ".cells") ||
           has_key_between(name, "", ".tif") || has_key_between(name, "", ".tile") ||
           has_key_between(name, "pipelines-", "");
}

static bool is_part_name(const char *name) {
    static const char start[] = ".terrella-";
    if (strncmp(name, start, strlen(start)) != 0)
        return false;
    const char *numbers = name + strlen(start);
    return strcmp(numbers + strspn(numbers, "0123456789-"), ".part") == 0;
}

static bool note_file(void *user, const char *name) {
    folder_survey *survey = user;
    char path[PATH_SIZE];
    file_facts facts;
    bool is_part = is_part_name(name);
    if ((!is_part && !is_cache_name(name)) ||
        snprintf(path, sizeof path, "%s/%s", survey->folder, name) >= PATH_SIZE ||
        !file_facts_of(path, &facts) || facts.is_link || !facts.is_regular)
        return true;
    if (is_part) {
        if (facts.idle_seconds > ABANDONED_SECONDS)
            file_remove_unless_held(path);
        return true;
    }
    own_file file = {.size = facts.size, .idle_seconds = facts.idle_seconds};
    snprintf(file.name, sizeof file.name, "%s", name);
    survey->total_size += file.size;
    return ARRAY_PUSH(survey->host, &survey->files, file);
}

static int idlest_first(const void *a, const void *b) {
    return COMPARE(((const own_file *)b)->idle_seconds, ((const own_file *)a)->idle_seconds);
}

static double limit_in_bytes(const trl_host *host) {
    const char *text = getenv(LIMIT_VARIABLE);
    double mebibytes = DEFAULT_LIMIT_MIB;
    if (text && text[strspn(text, "0123456789")])
        host_log(host, TRL_LOG_WARNING,
                 LIMIT_VARIABLE " is \"%.40s\", which is not a whole number, so %d is assumed",
                 text, DEFAULT_LIMIT_MIB);
    else if (text && *text)
        mebibytes = (double)strtoull(text, NULL, 10);
    return mebibytes * (double)MEBIBYTE;
}

void cache_folder_prune(const trl_host *host, const char *folder) {
    cache_folder_prune_to_share(host, folder, 1);
}

void cache_folder_prune_to_share(const trl_host *host, const char *folder, double share) {
    folder_survey survey = {.host = host, .folder = folder};
    folder_visit(folder, note_file, &survey);
    ARRAY_SORT(&survey.files, idlest_first);
    double limit = share * limit_in_bytes(host);
    for (size_t k = 0; k < survey.files.count && (double)survey.total_size > limit; k++) {
        const own_file *file = &survey.files.items[k];
        char path[PATH_SIZE];
        snprintf(path, sizeof path, "%s/%s", folder, file->name);
        if (file_remove_unless_held(path))
            survey.total_size -= file->size;
    }
    ARRAY_FREE(host, &survey.files);
}

void cache_folder_prune_beside(const trl_host *host, const char *file) {
    const char *name = path_last_part(file);
    char folder[PATH_SIZE];
    if (name == file || !is_cache_name(name) || !user_cache_folder(folder))
        return;
    size_t size = (size_t)(name - 1 - file);
    if (strlen(folder) == size && strncmp(folder, file, size) == 0)
        cache_folder_prune(host, folder);
}
