/* The parts of system.h that are the same on every system. */
#include "base/native.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

/* ---- Shared libraries ---- */

static trl_status cannot_load(const shared_library *library, const trl_error *why,
                              trl_error *error) {
    if (!library->purpose)
        return error_copy(error, why);
    return FAIL(error, TRL_ERROR_FILE, "%s need %s, which cannot be loaded: %s%s%s",
                library->purpose, path_last_part(library->file), why->message,
                library->remedy ? "; install " : "", library->remedy ? library->remedy : "");
}

static trl_status lacks_function(const shared_library *library, const char *name,
                                 trl_error *error) {
    const char *file = path_last_part(library->file);
    if (!library->purpose)
        return FAIL(error, TRL_ERROR_FILE, "%s: undefined symbol: %s", file, name);
    return FAIL(error, TRL_ERROR_FILE, "%s need %s, which lacks %s", library->purpose, file, name);
}

static trl_status open_library(shared_library *library, trl_error *error) {
    trl_error why = {.status = TRL_ERROR_FILE};
    void *handle = native_library_open(path_last_part(library->file), &why);
    if (!handle)
        handle = native_library_open(library->file, NULL);
    if (!handle)
        return cannot_load(library, &why, error);
    for (size_t k = 0; library->function_names[k]; k++) {
        library_function function = native_library_find(handle, library->function_names[k]);
        if (!function)
            return lacks_function(library, library->function_names[k], error);
        memcpy((char *)library->functions + k * sizeof function, &function, sizeof function);
    }
    library->handle = handle;
    return TRL_OK;
}

trl_status library_load(shared_library *library, trl_error *error) {
    mutex_lock(&library->lock);
    trl_status status = library->handle ? TRL_OK : open_library(library, error);
    mutex_unlock(&library->lock);
    return status;
}

library_function library_find(const shared_library *library, const char *name) {
    return native_library_find(library->handle, name);
}

/* ---- Paths ---- */

const char *path_last_part(const char *path) {
    const char *part = path + strlen(path);
    while (part > path && !is_path_separator(part[-1]))
        part--;
    return part;
}

void folder_make(const char *path) {
    char folder[PATH_SIZE];
    /* A separator at the start is the root, and ends no folder's name. */
    for (size_t size = 1; size <= strlen(path); size++) {
        if (path[size] && !is_path_separator(path[size]))
            continue;
        snprintf(folder, sizeof folder, "%.*s", (int)size, path);
        native_folder_make(folder);
    }
}

/* ---- Whole files ---- */

trl_status whole_file_begin(whole_file *file, const char *name, trl_error *error) {
    *file = (whole_file){.name = name, .where = WRITTEN_IN_PLACE};
    if (!name || !name[0]) {
        file->cause = ENOENT;
        return FAIL(error, TRL_ERROR_ARGUMENT, "the file's name is empty");
    }
    if (strlen(name) >= PATH_SIZE) {
        file->cause = ENAMETOOLONG;
        return FAIL(error, TRL_ERROR_LIMIT, "the path %.60s... is longer than %d bytes", name,
                    PATH_SIZE - 1);
    }
    return TRL_OK;
}

bool path_beside_target(const whole_file *file, const char *name, char path[PATH_SIZE]) {
    int folder_length = (int)(path_last_part(file->target) - file->target);
    if (snprintf(path, PATH_SIZE, "%.*s%s", folder_length, file->target, name) < PATH_SIZE)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

bool hidden_path(const whole_file *file, int attempt, char path[PATH_SIZE]) {
    char name[64];
    snprintf(name, sizeof name, ".terrella-%" PRIu32 "-%d.part", process_id(), attempt);
    return path_beside_target(file, name, path);
}

trl_status cannot_write(whole_file *file, trl_error *error) {
    file->cause = errno;
    return FAIL(error, TRL_ERROR_FILE, "cannot write %s: %s", file->name, strerror(file->cause));
}
