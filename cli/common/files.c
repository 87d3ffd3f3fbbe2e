#include "common/files.h"

#include "base/system.h"
#include "common/command.h"

#include <terrella/io.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static trl_status check_folder_of(const char *file, trl_error *error) {
    char folder[PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", (int)(path_last_part(file) - file), file);
    if (!path_is_writable(folder))
        return FAIL(error, TRL_ERROR_FILE, "cannot write %s: %s", file, strerror(errno));
    return TRL_OK;
}

static bool is_among(const char *file, const char *const *files, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (given_as(files[k], file))
            return true;
    return false;
}

trl_status check_writable(const char *const *files, size_t count, trl_error *error) {
    for (size_t k = 0; k < count; k++) {
        const char *file = files[k];
        if (!file)
            continue;
        file_facts facts;
        bool exists = file_facts_of(file, &facts);
        if (!exists && strcmp(file, STANDARD_OUTPUT) != 0)
            TRY(check_folder_of(file, error));
        if (exists && facts.is_folder)
            return FAIL(error, TRL_ERROR_FILE, "cannot write %s: it is a folder", file);

        /* A pipe or a device, such as /dev/null, can take several outputs. */
        bool can_be_shared = exists && !facts.is_regular;
        if (!can_be_shared && is_among(file, files, k))
            return FAIL_USAGE(error, "%s is named for two outputs", file);
    }
    return TRL_OK;
}

trl_status check_readable(const char *file, trl_error *error) {
    if (!path_is_readable(file))
        return FAIL(error, TRL_ERROR_FILE, "%s: %s", file, strerror(errno));
    return TRL_OK;
}

bool has_one_of_endings(const char *file, const char *const *endings, size_t count) {
    const char *ending = strrchr(file, '.');
    for (size_t k = 0; ending && k < count; k++)
        if (strcasecmp(ending, endings[k]) == 0)
            return true;
    return false;
}

bool is_jpeg(const char *file) {
    static const char *const endings[] = {".jpg", ".jpeg"};
    return has_one_of_endings(file, endings, 2);
}

bool is_device(const char *file) {
    return strncmp(file, "/dev/", strlen("/dev/")) == 0 &&
           strncmp(file, "/dev/shm/", strlen("/dev/shm/")) != 0;
}

void make_folder_of(const char *file) {
    char folder[PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s", (int)(path_last_part(file) - file), file);
    folder_make(folder);
}

trl_status write_json(const char *file, json_t *root, trl_error *error) {
    char *text = root ? json_dumps(root, JSON_INDENT(2)) : NULL;
    json_decref(root);
    if (!text)
        return FAIL_MEMORY(error);
    /* The last newline takes the place of the terminator. */
    size_t length = strlen(text);
    text[length] = '\n';
    trl_status status = trl_write_file(file, text, length + 1, error);
    free(text);
    return status;
}
